package midend_test

import (
	"fmt"
	"log"

	"gocc/ir/diag"
	"gocc/ir/pass"
	"gocc/ir/text"
	"gocc/midend"
)

func ExamplePassBuilder_DefaultPipeline() {
	m, err := text.Parse("count.ll", `
define i32 @count() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add nsw i32 %i, 2
  %more = icmp slt i32 %next, 10
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %next
}`, new(diag.Reporter))
	if err != nil {
		log.Fatal(err)
	}
	if err := pass.Run(midend.NewPassBuilder(midend.Options{}).DefaultPipeline(midend.O2), m, pass.Config{}); err != nil {
		log.Fatal(err)
	}
	f := m.Lookup("count").Func
	fmt.Println(text.NamesOf(f).Instr(f.Entry().First()))
	// Output: ret i32 10
}

func ExamplePassBuilder_ParsePipeline() {
	pipeline, err := midend.NewPassBuilder(midend.Options{}).ParsePipeline("mem2reg,licm,globaldce")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(pass.Text(pipeline))
	// Output: function(mem2reg,loop(licm)),globaldce
}
