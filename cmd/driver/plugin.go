package driver

import (
	"debug/buildinfo"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"plugin"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"

	"gocc/cmd/internal/flags"
	"gocc/codegen"
	"gocc/midend"
	"gocc/midend/legacy"
)

// PluginAPIVersion is the version of the interface that plugins are written against.
const PluginAPIVersion = 1

// A Plugin is a set of passes from outside gocc. Either hand it to [CC], [Opt]
// or [LLC] in a main of your own, or declare it as the variable Plugin of a
// package built with go build -buildmode=plugin, and load that by a flag.
//
// Any callback may be nil. Each but Flags is called once for each builder, of which a run may make several.
type Plugin struct {
	APIVersion    int // PluginAPIVersion, as it was when the plugin was built
	Name, Version string

	// Midend registers passes, analyses and callbacks at extension points.
	Midend func(*midend.PassBuilder)
	// CodeGen adds passes to the back end.
	CodeGen func(*codegen.PassBuilder)
	// Legacy registers passes for the legacy pass manager.
	Legacy func(*legacy.Registry)
	// Flags defines flags of the plugin's own, once. gocc-opt and gocc-llc
	// take them after the flag that loads the plugin, and gocc after -mllvm.
	Flags func(*flag.FlagSet)
}

// addFlags adds the plugin's flags to a table.
func (p Plugin) addFlags(c *flags.Command) (err error) {
	if p.Flags == nil {
		return nil
	}
	set := flag.NewFlagSet(p.Name, flag.ContinueOnError)
	p.Flags(set)
	section := flags.Section{Title: "Flags of the plugin " + p.Name}
	set.VisitAll(func(f *flag.Flag) {
		if c.Lookup("-"+f.Name) != nil {
			err = fmt.Errorf("plugin %s defines the flag -%s, which is taken", p.Name, f.Name)
		}
		section.Flags = append(section.Flags, flags.Standard(set, f))
	})
	c.Sections = append(c.Sections, section)
	return err
}

func (o *pipelineOptions) addPlugins(plugins []Plugin) error {
	for _, p := range plugins {
		if p.APIVersion != PluginAPIVersion {
			return fmt.Errorf("plugin %s has API version %d, not %d; rebuild it against gocc %s", p.Name, p.APIVersion, PluginAPIVersion, version)
		}
		o.plugins = append(o.plugins, p)
		if o.table == nil {
			continue
		}
		if err := p.addFlags(o.table); err != nil {
			return err
		}
	}
	return nil
}

func (o *pipelineOptions) loadPlugin(_, path string) error {
	p, err := openPlugin(path)
	if err != nil {
		return fmt.Errorf("cannot load plugin '%s': %w", path, err)
	}
	return o.addPlugins([]Plugin{*p})
}

func openPlugin(path string) (*Plugin, error) {
	if _, err := os.Stat(path); err != nil {
		return nil, errors.Unwrap(err)
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if !isGoPlugin(path) {
		// Go's loader would run the library's constructors, and then end the process.
		return nil, errors.New("it is no Go plugin; gocc loads what go build -buildmode=plugin makes, and not LLVM's C++ plugins")
	}
	library, err := plugin.Open(path)
	switch {
	case err == nil:
	case strings.Contains(err.Error(), "not implemented"):
		return nil, errors.New("this gocc is a static build; loading a plugin needs one built from source with go install")
	case strings.Contains(err.Error(), "different version of package"):
		_, which, _ := strings.Cut(err.Error(), "different version of ")
		return nil, fmt.Errorf("it was built with another version of %s; rebuild the plugin and gocc from one checkout, "+
			"with the same Go (this gocc used %s) and the same build flags", which, runtime.Version())
	default:
		return nil, err
	}
	symbol, _ := library.Lookup("Plugin")
	p, ok := symbol.(*Plugin)
	if !ok {
		return nil, errors.New("it does not declare var Plugin driver.Plugin")
	}
	return p, nil
}

func isGoPlugin(path string) bool {
	info, err := buildinfo.ReadFile(path)
	return err == nil && slices.Contains(info.Settings, debug.BuildSetting{Key: "-buildmode", Value: "plugin"})
}
