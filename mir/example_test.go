package mir_test

import (
	"fmt"
	"io"
	"log"

	"gocc/codegen"
	"gocc/ir/diag"
	"gocc/ir/pass"
	"gocc/ir/text"
	"gocc/mir"
)

type listOpcodes struct{}

func (listOpcodes) Name() string { return "list-opcodes" }

func (listOpcodes) Run(f *mir.Func, _ *mir.Analyses) pass.Preserved {
	for _, b := range f.Blocks {
		for i := range b.Instrs {
			fmt.Println(f.Desc(&b.Instrs[i]).Name)
		}
	}
	return pass.PreserveAll()
}

// A machine pass joins the back end at one of its extension points.
func Example() {
	m, err := text.Parse("mask.ll", `
define i32 @mask(i32 %x, i32 %y) {
  %z = xor i32 %x, %y
  ret i32 %z
}`, new(diag.Reporter))
	if err != nil {
		log.Fatal(err)
	}
	pb := codegen.NewPassBuilder(codegen.Options{OptLevel: 2})
	pb.PreRegAlloc.Add(listOpcodes{})
	pipeline, err := pb.BuildPipeline(io.Discard)
	if err != nil {
		log.Fatal(err)
	}
	if err := pass.Run(pipeline, m, pass.Config{}); err != nil {
		log.Fatal(err)
	}
	// Output:
	// ENTRY
	// XOR
	// RET
}
