package driver_test

import (
	"fmt"

	"gocc/cmd/driver"
	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend"
)

type hello struct{}

func (hello) Name() string { return "hello" }

func (hello) Run(f *ir.Func, _ *pass.FunctionAnalyses) pass.Preserved {
	fmt.Println("hello,", f.Name())
	return pass.PreserveAll()
}

// A main of your own would hand os.Args[1:] to Opt, and its result to os.Exit.
func ExampleOpt() {
	plugin := driver.Plugin{
		APIVersion: driver.PluginAPIVersion, Name: "hello", Version: "1.0",
		Midend: func(pb *midend.PassBuilder) { midend.Register(pb, hello{}, "Greets each function") },
	}
	driver.Opt([]string{"-passes=mem2reg,hello", "-print-pipeline-passes"}, plugin)
	// Output: function(mem2reg,hello)
}
