package ir_test

import (
	"fmt"
	"log"
	"os"

	"gocc/ir"
	"gocc/ir/text"
)

func ExampleBuilder() {
	f := ir.NewModule("abs.c").NewFunc("abs", ir.FuncType(ir.I32, []*ir.Type{ir.I32}, false))
	x, zero := f.Params[0], ir.Zero(ir.I32)
	x.Name = "x"
	entry, negate, done := f.NewBlock("entry"), f.NewBlock("negate"), f.NewBlock("done")

	b := ir.AtEnd(entry)
	b.CondBr(b.Cmp(ir.SLT, x, zero), negate, done)
	b.SetAtEnd(negate)
	negated := b.Binary(ir.OpSub, ir.NSW, zero, x)
	b.Br(done)
	b.SetAtEnd(done)
	result := b.Phi(ir.I32)
	result.SetIncoming(entry, x)
	result.SetIncoming(negate, negated)
	b.Ret(result)

	if err := ir.VerifyFunc(f); err != nil {
		log.Fatal(err)
	}
	if err := text.PrintFunc(os.Stdout, f); err != nil {
		log.Fatal(err)
	}
	// Output:
	// define i32 @abs(i32 %x) {
	// entry:
	//   %0 = icmp slt i32 %x, 0
	//   br i1 %0, label %negate, label %done
	//
	// negate:                                           ; preds = %entry
	//   %1 = sub nsw i32 0, %x
	//   br label %done
	//
	// done:                                             ; preds = %entry, %negate
	//   %2 = phi i32 [ %x, %entry ], [ %1, %negate ]
	//   ret i32 %2
	// }
}

func ExampleFoldOp() {
	fmt.Println(ir.FoldOp(ir.OpAdd, ir.I8, ir.ConstInt(ir.I8, 100), ir.ConstInt(ir.I8, 100)).Int())
	// Output: -56
}
