package diag_test

import (
	"log"
	"os"

	"gocc/ir/diag"
)

func ExampleReporter() {
	var rep diag.Reporter
	start := rep.Sources.AddFile("a.c", "int x = y;\n", diag.NoPos, false)
	rep.Errorf(start+8, "'%s' is not declared", "y")
	if err := rep.Flush(os.Stdout); err != nil {
		log.Fatal(err)
	}
	// Output:
	// a.c:1:9: error: 'y' is not declared
	//     1 | int x = y;
	//       |         ^
}
