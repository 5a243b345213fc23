package codegen_test

import (
	"fmt"
	"log"

	"gocc/codegen"
	"gocc/mir"
)

// Opcodes are found by name, and instructions and registers print with fmt.
func ExamplePassBuilder_Machine() {
	machine, err := codegen.NewPassBuilder(codegen.Options{}).Machine()
	if err != nil {
		log.Fatal(err)
	}
	add, _ := machine.Opcode("ADD")
	_, found := machine.Opcode("FROB")
	x, first := mir.VirtualReg(0), machine.Classes[0].Order[0]
	in := mir.Instr{Op: add, Width: 8, Ops: []mir.Operand{mir.RegOp(x).As(mir.Def), mir.RegOp(first).As(mir.Tied), mir.MemOp(1).Plus(4)}}
	fmt.Println(in)
	fmt.Println(x, first, found)
	// Output:
	// %0 = ADD.8 tied $rax, [symbol.0 + 4]
	// %0 $rax false
}
