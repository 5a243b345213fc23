package text_test

import (
	"fmt"
	"log"
	"os"

	"gocc/ir/diag"
	"gocc/ir/text"
)

func ExampleParse() {
	var rep diag.Reporter
	_, err := text.Parse("bad.ll", "define i32 @f() {\n  ret i32 %x\n}", &rep)
	if err := rep.Flush(os.Stdout); err != nil {
		log.Fatal(err)
	}
	fmt.Println(err)
	// Output:
	// bad.ll:2:11: error: use of undefined value '%x'
	//     2 |   ret i32 %x
	//       |           ^
	// errors were reported
}
