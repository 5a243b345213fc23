package transform_test

import (
	"fmt"
	"log"
	"slices"

	"gocc/ir"
	"gocc/ir/diag"
	"gocc/ir/pass"
	"gocc/ir/text"
	"gocc/midend"
	"gocc/midend/analysis"
	"gocc/midend/transform"
)

func parse(source string) *ir.Module {
	m, err := text.Parse("example.ll", source, new(diag.Reporter))
	if err != nil {
		log.Fatal(err)
	}
	return m
}

// A value that two blocks define needs a phi where they join.
func ExampleSSAUpdater() {
	f := parse(`
define i32 @f(i1 %c, i32 %x) {
entry:
  br i1 %c, label %then, label %join
then:
  %doubled = shl i32 %x, 1
  br label %join
join:
  ret i32 %x
}`).Lookup("f").Func
	then, join := f.Entry().Succs()[0], f.Entry().Succs()[1]
	x := f.Params[1]

	updater := transform.NewSSAUpdater(ir.I32, "merged")
	updater.Define(f.Entry(), x)
	updater.Define(then, then.First())
	for _, use := range slices.Collect(x.Uses()) {
		if use.Block() == join {
			updater.Rewrite(use)
		}
	}
	fmt.Println(updater.AtStart(join))
	fmt.Println(join.Terminator())
	// Output:
	// %merged = phi i32 [ %x, %entry ], [ %doubled, %then ]
	// ret i32 %merged
}

// exitValues computes, before a loop, the values with which its counters leave it.
type exitValues struct{}

func (exitValues) Name() string { return "exit-values" }

func (exitValues) Run(l *pass.Loop, _ *pass.LoopAnalyses) pass.Preserved {
	exiting := l.Exiting()
	if len(exiting) != 1 || exiting[0] != l.Latch() {
		return pass.PreserveAll()
	}
	count, isCounted := analysis.ExitCount(l, l.Latch())
	if !isCounted {
		return pass.PreserveAll()
	}
	changed := false
	b := ir.Before(l.Preheader().Terminator())
	// In a loop pass, whatever leaves the loop does so through a phi in an exit.
	for phi := range l.Exits()[0].Phis() {
		if evolution, ok := analysis.EvolutionOf(l, phi.Arg(0)); ok {
			inside := phi.Arg(0)
			phi.SetArg(0, transform.ExpandAt(b, evolution, transform.ExpandCount(b, count), phi.Type))
			transform.EraseIfDead(inside)
			changed = true
		}
	}
	return pass.PreserveIf(changed, analysis.CFG)
}

func ExampleExpandAt() {
	m := parse(`
define i64 @f(i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %thrice = mul i64 %i, 3
  %last = add i64 %thrice, 5
  %next = add i64 %i, 1
  %more = icmp ne i64 %i, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i64 %last
}`)
	pb := midend.NewPassBuilder(midend.Options{})
	midend.Register(pb, exitValues{}, "Computes the values that leave a loop")
	pipeline, err := pb.ParsePipeline("exit-values")
	if err != nil {
		log.Fatal(err)
	}
	if err := pass.Run(pipeline, m, pass.Config{}); err != nil {
		log.Fatal(err)
	}
	for v := range m.Lookup("f").Func.Instrs() {
		fmt.Println(v)
	}
	// Output:
	// %0 = mul i64 %n, 3
	// %1 = add i64 %0, 5
	// br label %loop
	// %i = phi i64 [ 0, %entry ], [ %next, %loop ]
	// %next = add i64 %i, 1
	// %more = icmp ne i64 %i, %n
	// br i1 %more, label %loop, label %exit
	// %last = phi i64 [ %1, %loop ]
	// ret i64 %last
}

func ExampleExpand() {
	f := parse("define i32 @f(i32 %x) {\n  ret i32 0\n}").Lookup("f").Func
	sum := analysis.Sum{Const: 1, Terms: []analysis.Term{{Value: f.Params[0], Scale: 4}}}
	result := transform.Expand(ir.Before(f.Entry().Terminator()), sum, ir.I32)
	fmt.Println(result.Arg(0))
	fmt.Println(result)
	// Output:
	// %1 = mul i32 %x, 4
	// %2 = add i32 %1, 1
}
