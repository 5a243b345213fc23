// Printfaftermain is a plugin that changes the IR: its pass printf-after-main
// makes a program greet the world as soon as main starts.
package main

import (
	"fmt"
	"os"

	"gocc/cmd/driver"
	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend"
)

type printfAfterMain struct{ pass.Required }

func (printfAfterMain) Name() string { return "printf-after-main" }

func (printfAfterMain) Run(m *ir.Module, _ *pass.ModuleAnalyses) pass.Preserved {
	main := m.Lookup("main")
	if main == nil || main.Func == nil || main.IsDeclaration() {
		fmt.Fprintln(os.Stderr, "printf-after-main: the module has no main")
		return pass.PreserveAll()
	}
	signature := ir.FuncType(ir.I32, []*ir.Type{ir.Ptr}, true)
	printf := m.Lookup("printf")
	if printf == nil {
		printf = &m.NewFunc("printf", signature).Global
	}
	text := ir.ConstData(ir.I8, []byte("hello world!\n\x00"))
	greeting := m.NewVar("greeting", text.Type)
	greeting.Init, greeting.Linkage, greeting.Constant = text, ir.Private, true

	ir.Before(main.Func.Entry().First()).Call(signature, printf.Address(), greeting.Address())
	return pass.PreserveNone()
}

// Plugin is what -load-pass-plugin looks for.
var Plugin = driver.Plugin{
	APIVersion: driver.PluginAPIVersion,
	Name:       "printfaftermain",
	Version:    "1.0",
	Midend: func(pb *midend.PassBuilder) {
		midend.Register(pb, printfAfterMain{}, "Prints a greeting at the start of main")
	},
}

func main() { os.Exit(driver.Opt(os.Args[1:], Plugin)) }
