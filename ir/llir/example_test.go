package llir_test

import (
	"fmt"
	"log"

	ll "github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/types"

	"gocc/ir/llir"
)

func ExampleFrom() {
	built := ll.NewModule()
	built.NewFunc("answer", types.I32).NewBlock("").NewRet(constant.NewInt(types.I32, 42))
	m, err := llir.From(built)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(m.Lookup("answer").Func.Entry().Terminator().Arg(0).Int())
	// Output: 42
}
