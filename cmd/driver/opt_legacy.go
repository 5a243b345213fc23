package driver

import (
	"errors"
	"os"
	"slices"
	"strings"

	"gocc/cmd/internal/flags"
	"gocc/ir/pass"
	"gocc/midend"
	"gocc/midend/legacy"
)

// legacyOptions choose and watch the legacy pass manager.
type legacyOptions struct {
	newManager string // -enable-new-pm
	analyze    bool
}

func (o *legacyOptions) flags() []flags.Flag {
	return []flags.Flag{
		flags.Set("-enable-new-pm", "Use the new pass manager, as by default.", &o.newManager, "1"),
		flags.Choice("-enable-new-pm=<0,1,false,true>", "With 0, run the passes given as flags under the legacy pass manager.", &o.newManager),
		flags.Set("-analyze", "Use the legacy manager, and print the named analyses in place of the module.", &o.analyze, true),
	}
}

func (o *legacyOptions) enabled() bool {
	return o.newManager == "0" || o.newManager == "false" || o.analyze
}

func legacyRegistry(pb *midend.PassBuilder, plugins []Plugin) *legacy.Registry {
	registry := legacy.NewRegistry(pb)
	for _, p := range plugins {
		if p.Legacy != nil {
			p.Legacy(registry)
		}
	}
	return registry
}

// legacyOnlyPass returns the first of the chosen passes that a plugin has registered for the legacy manager alone, or "".
func (o *opt) legacyOnlyPass(pb *midend.PassBuilder) string {
	own, all := legacyRegistry(pb, nil), legacyRegistry(pb, o.plugins)
	for _, name := range o.passes {
		if hasLegacyPass(all, name) && !hasLegacyPass(own, name) {
			return name
		}
	}
	return ""
}

func hasLegacyPass(registry *legacy.Registry, name string) bool {
	return slices.ContainsFunc(registry.Passes(), func(info legacy.Info) bool { return info.Name == name })
}

func (o *opt) legacyPipeline(pb *midend.PassBuilder) (pass.ModulePass, error) {
	manager := legacy.NewManager(legacyRegistry(pb, o.plugins))
	if o.legacy.analyze {
		manager.Analyze = os.Stdout
	}
	for _, name := range o.passes {
		if strings.ContainsAny(name, ",(<") {
			return nil, errors.New("the legacy pass manager takes neither pipeline text nor a level; give each pass as a flag, as in -mem2reg")
		}
		if err := manager.Add(name); err != nil {
			return nil, err
		}
	}
	o.watch.Structure = manager.Structure()
	return manager.Pipeline()
}
