package text_test

import (
	"fmt"
	"log"

	"gocc/ir/diag"
	"gocc/ir/text"
)

// Linking this package makes values and blocks print with fmt as they do in a dump.
func Example_fmt() {
	m, err := text.Parse("f.ll", `
define i32 @f(i32 %x, ptr %unused) {
  %1 = add nsw i32 %x, 7
  %2 = call i32 @f(i32 %1, ptr null)
  ret i32 %1
}`, new(diag.Reporter))
	if err != nil {
		log.Fatal(err)
	}
	f := m.Lookup("f").Func
	sum := f.Entry().First()
	call := sum.Next()
	fmt.Println(f.Entry(), f.Params)
	fmt.Printf("%v; %v\n", sum, sum.Arg(1))
	fmt.Println(call)
	call.Erase()
	fmt.Println(call)
	// Output:
	// %0 [i32 %x ptr %unused]
	// %1 = add nsw i32 %x, 7; i32 7
	// %2 = call i32 @f(i32 %1, ptr null)
	// <erased>
}
