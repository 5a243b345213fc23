package codegen_test

import (
	"fmt"
	"log"
	"strings"

	"gocc/codegen"
	"gocc/ir/diag"
	"gocc/ir/pass"
	"gocc/ir/text"
)

func ExamplePassBuilder() {
	m, err := text.Parse("answer.ll", "define i32 @answer() { ret i32 42 }", new(diag.Reporter))
	if err != nil {
		log.Fatal(err)
	}
	var assembly strings.Builder
	pipeline, err := codegen.NewPassBuilder(codegen.Options{OptLevel: 2}).BuildPipeline(&assembly)
	if err != nil {
		log.Fatal(err)
	}
	if err := pass.Run(pipeline, m, pass.Config{}); err != nil {
		log.Fatal(err)
	}
	for line := range strings.Lines(assembly.String()) {
		if words := strings.Fields(line); len(words) > 0 && words[0][0] != '.' {
			fmt.Println(strings.Join(words, " "))
		}
	}
	// Output:
	// answer:
	// movl $42, %eax
	// ret
}
