package analysis_test

import (
	"fmt"
	"log"

	"gocc/ir"
	"gocc/ir/diag"
	"gocc/ir/pass"
	"gocc/ir/text"
	"gocc/midend/analysis"
)

type describeLoops struct{}

func (describeLoops) Name() string { return "describe-loops" }

func (describeLoops) Run(f *ir.Func, am *pass.FunctionAnalyses) pass.Preserved {
	for _, l := range analysis.Loops.Result(f, am).Loops {
		fmt.Println("entered from", analysis.DomTree.Result(f, am).Idom(l.Header).Name)
		if evolution, ok := analysis.EvolutionOf(l, l.Header.First()); ok {
			fmt.Println("the counter steps by", evolution.Step.Const)
		}
		if count, ok := analysis.BackEdgeCount(l); ok {
			n, _ := count.Constant()
			fmt.Println("goes back", n, "times")
		}
	}
	return pass.PreserveAll()
}

func Example() {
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
	if err := pass.Run(pass.ForEachFunction(describeLoops{}), m, pass.Config{}); err != nil {
		log.Fatal(err)
	}
	// Output:
	// entered from entry
	// the counter steps by 2
	// goes back 4 times
}
