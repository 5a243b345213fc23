package frontend_test

import (
	"fmt"
	"log"

	"gocc/frontend"
	"gocc/ir/diag"
	"gocc/runtime/include"
)

func ExampleCompile() {
	options := frontend.Options{Preprocess: frontend.PreprocessOptions{Headers: include.Headers(), Macros: []frontend.Macro{{Text: "N=3"}}}}
	m, err := frontend.Compile("table.c", "#include <stddef.h>\nsize_t table[N];", &options, new(diag.Reporter))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(m.Lookup("table").Type)
	// Output: [3 x i64]
}
