// Llirdemo builds a program with github.com/llir/llvm, and optimizes and compiles
// it with gocc's packages. It prints assembly, so to run the program:
//
//	go run ./midend/examples/llirdemo | gocc -x assembler - && ./a.out
package main

import (
	"log"
	"os"

	ll "github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/types"

	"gocc/codegen"
	"gocc/ir/llir"
	"gocc/ir/pass"
	"gocc/midend"
)

// program prints the greatest common divisor of 1071 and 462.
func program() *ll.Module {
	m := ll.NewModule()
	number := func(n int64) constant.Constant { return constant.NewInt(types.I32, n) }

	a, b := ll.NewParam("a", types.I32), ll.NewParam("b", types.I32)
	gcd := m.NewFunc("gcd", types.I32, a, b)
	entry, done, again := gcd.NewBlock("entry"), gcd.NewBlock("done"), gcd.NewBlock("again")
	entry.NewCondBr(entry.NewICmp(enum.IPredEQ, b, number(0)), done, again)
	done.NewRet(a)
	again.NewRet(again.NewCall(gcd, b, again.NewURem(a, b)))

	printf := m.NewFunc("printf", types.I32, ll.NewParam("format", types.I8Ptr))
	printf.Sig.Variadic = true
	format := m.NewGlobalDef("format", constant.NewCharArrayFromString("%d\n\x00"))
	body := m.NewFunc("main", types.I32).NewBlock("entry")
	body.NewCall(printf, body.NewBitCast(format, types.I8Ptr), body.NewCall(gcd, number(1071), number(462)))
	body.NewRet(number(0))
	return m
}

func compile(source *ll.Module) error {
	m, err := llir.From(source)
	if err != nil {
		return err
	}
	optimize := midend.NewPassBuilder(midend.Options{}).DefaultPipeline(midend.O2)
	generate, err := codegen.NewPassBuilder(codegen.Options{OptLevel: 2, Relocation: codegen.PIE}).BuildPipeline(os.Stdout)
	if err != nil {
		return err
	}
	return pass.Run(pass.Sequence(optimize, generate), m, pass.Config{})
}

func main() {
	if err := compile(program()); err != nil {
		log.Fatal(err)
	}
}
