// Helloworld is the smallest plugin: its pass hello-world prints each function's
// name and argument count. Build it with -buildmode=plugin to load it, or as an
// ordinary program to get a gocc-opt that has the pass built in.
package main

import (
	"fmt"
	"os"

	"gocc/cmd/driver"
	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend"
)

// helloWorld is required, so that it also sees functions marked optnone.
type helloWorld struct{ pass.Required }

func (helloWorld) Name() string { return "hello-world" }

func (helloWorld) Run(f *ir.Func, _ *pass.FunctionAnalyses) pass.Preserved {
	fmt.Fprintf(os.Stderr, "Hello from: %s\n  number of arguments: %d\n", f.Name(), len(f.Params))
	return pass.PreserveAll()
}

// Plugin is what -load-pass-plugin looks for.
var Plugin = driver.Plugin{
	APIVersion: driver.PluginAPIVersion,
	Name:       "helloworld",
	Version:    "1.0",
	Midend: func(pb *midend.PassBuilder) {
		midend.Register(pb, helloWorld{}, "Prints each function's name and argument count")
	},
}

func main() { os.Exit(driver.Opt(os.Args[1:], Plugin)) }
