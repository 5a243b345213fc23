package pass_test

import (
	"fmt"
	"log"

	"gocc/ir"
	"gocc/ir/diag"
	"gocc/ir/pass"
	"gocc/ir/text"
)

var size = pass.NewAnalysis("size", nil, func(f *ir.Func, _ *pass.FunctionAnalyses) (n int) {
	fmt.Println("measuring", f.Name())
	for range f.Instrs() {
		n++
	}
	return n
})

type printSize struct{}

func (printSize) Name() string { return "print-size" }

func (printSize) Run(f *ir.Func, am *pass.FunctionAnalyses) pass.Preserved {
	fmt.Println("size", size.Result(f, am))
	return pass.PreserveAll()
}

// An analysis is computed on first use, and again only after it has been invalidated.
func Example() {
	m, err := text.Parse("f.ll", "define void @f() { ret void }", new(diag.Reporter))
	if err != nil {
		log.Fatal(err)
	}
	pipeline := pass.ForEachFunction(printSize{}, printSize{}, size.InvalidatePass(), printSize{})
	fmt.Println(pass.Text(pipeline))
	if err := pass.Run(pipeline, m, pass.Config{}); err != nil {
		log.Fatal(err)
	}
	// Output:
	// function(print-size,print-size,invalidate<size>,print-size)
	// measuring f
	// size 1
	// size 1
	// measuring f
	// size 1
}
