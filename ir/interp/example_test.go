package interp_test

import (
	"errors"
	"fmt"
	"log"

	"gocc/ir"
	"gocc/ir/diag"
	"gocc/ir/interp"
	"gocc/ir/text"
)

func ExampleCall() {
	m, err := text.Parse("divide.ll", `
define i32 @divide(i32 %x) {
  %q = sdiv i32 84, %x
  ret i32 %q
}`, new(diag.Reporter))
	if err != nil {
		log.Fatal(err)
	}
	for _, x := range []int64{2, 0} {
		if result, err := interp.Call(m.Lookup("divide").Func, interp.Options{}, ir.ConstInt(ir.I32, x)); err != nil {
			fmt.Println(errors.Unwrap(err))
		} else {
			fmt.Println(result.Int())
		}
	}
	// Output:
	// 42
	// undefined behaviour
}
