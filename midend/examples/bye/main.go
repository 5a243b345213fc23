// Bye is a plugin whose pass goodbye can be named in a pipeline, and also joins
// the default pipelines at an extension point. It has flags of its own. As an ordinary
// program it is a gocc that has the pass built in.
package main

import (
	"flag"
	"fmt"
	"os"

	"gocc/cmd/driver"
	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend"
)

var (
	word  string
	waves bool
)

type goodbye struct{}

func (goodbye) Name() string { return "goodbye" }

func (goodbye) Run(f *ir.Func, _ *pass.FunctionAnalyses) pass.Preserved {
	if waves {
		fmt.Fprintf(os.Stderr, "%s: %s\n", word, f.Name())
	}
	return pass.PreserveAll()
}

// Plugin is what -load-pass-plugin and -fpass-plugin look for.
var Plugin = driver.Plugin{
	APIVersion: driver.PluginAPIVersion,
	Name:       "bye",
	Version:    "1.0",
	Flags: func(flags *flag.FlagSet) {
		flags.StringVar(&word, "bye-word", "Bye", "Say goodbye with this `word`.")
		flags.BoolVar(&waves, "wave-goodbye", true, "Say anything at all, as by default.")
	},
	Midend: func(pb *midend.PassBuilder) {
		midend.Register(pb, goodbye{}, "Says goodbye to each function")
		pb.VectorizerStart.Register(func(pm *pass.FunctionManager, _ midend.Level) { pm.Add(goodbye{}) })
	},
}

func main() { os.Exit(driver.CC(os.Args[1:], Plugin)) }
