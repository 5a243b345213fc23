package driver

import (
	"errors"
	"os"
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
	debugPass  string
}

func (o *legacyOptions) flags() []flags.Flag {
	return []flags.Flag{
		flags.Set("-enable-new-pm", "Use the new pass manager, as by default.", &o.newManager, "1"),
		flags.Choice("-enable-new-pm=<0,1,false,true>", "With 0, run the passes given as flags under the legacy pass manager.", &o.newManager),
		flags.Set("-analyze", "Use the legacy manager, and print the named analyses in place of the module.", &o.analyze, true),
		flags.Choice("-debug-pass=<Structure>", "Print the legacy manager's schedule.", &o.debugPass),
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
	if o.legacy.debugPass != "" {
		say(os.Stderr, "%s", manager.Structure())
	}
	return manager.Pipeline()
}
