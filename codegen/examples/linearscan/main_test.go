package main

import (
	"io"
	"regexp"
	"slices"
	"testing"

	"gocc/codegen"
	"gocc/ir/diag"
	"gocc/ir/pass"
	"gocc/ir/text"
	"gocc/mir"
)

// With four registers, of which a call preserves two, some of this loop's values are spilled.
const source = `
declare i64 @g(i64)

define i64 @f(i64 %a, i64 %b, i64 %n) {
entry:
  call i64 @g(i64 0)
  br label %loop
loop:
  %x = phi i64 [ %a, %entry ], [ %y, %loop ]
  %y = phi i64 [ %b, %entry ], [ %sum, %loop ]
  %r = call i64 @g(i64 %y)
  %sum = sub i64 %r, %x
  %more = icmp slt i64 %sum, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i64 %y
}`

type allocator = func(f *mir.Func, am *mir.Analyses, registers [][]mir.Reg)

func compile(t *testing.T, with allocator) error {
	m, err := text.Parse("f.ll", source, new(diag.Reporter))
	if err != nil {
		t.Fatal(err)
	}
	pb := codegen.NewPassBuilder(codegen.Options{OptLevel: 2, RegisterLimit: 4})
	pb.RegAlloc = with
	pipeline, err := pb.BuildPipeline(io.Discard)
	if err != nil {
		t.Fatal(err)
	}
	return pass.Run(pipeline, m, pass.Config{})
}

// without allocates rightly, and then removes the instructions that match a pattern.
func without(pattern string) allocator {
	return func(f *mir.Func, am *mir.Analyses, registers [][]mir.Reg) {
		allocate(f, am, registers)
		matches := func(in mir.Instr) bool { return regexp.MustCompile(pattern).MatchString(in.String()) }
		for _, b := range f.Blocks {
			b.Instrs = slices.DeleteFunc(b.Instrs, matches)
		}
	}
}

// ignoringCalls believes that a call destroys nothing.
func ignoringCalls(f *mir.Func, am *mir.Analyses, registers [][]mir.Reg) {
	var clobbers mir.RegSet
	forEachCall := func(do func(*mir.Instr)) {
		for _, b := range f.Blocks {
			for i := range b.Instrs {
				if f.Desc(&b.Instrs[i]).Is(mir.Call) {
					do(&b.Instrs[i])
				}
			}
		}
	}
	forEachCall(func(call *mir.Instr) { clobbers, call.Clobbers = call.Clobbers, 0 })
	allocate(f, am, registers)
	forEachCall(func(call *mir.Instr) { call.Clobbers = clobbers })
}

func withEveryRegister(f *mir.Func, am *mir.Analyses, registers [][]mir.Reg) {
	registers[0] = f.Target.Classes[0].Order
	allocate(f, am, registers)
}

func withAnotherBlock(f *mir.Func, am *mir.Analyses, registers [][]mir.Reg) {
	allocate(f, am, registers)
	f.NewBlock(0)
}

func TestTheCheckerNamesPlantedFaults(t *testing.T) {
	if err := compile(t, allocate); err != nil {
		t.Fatal("without a fault: ", err)
	}
	for name, test := range map[string]struct {
		faulty allocator
		want   string
	}{
		"a value left in a register across a call": {ignoringCalls, `wrong allocation in bb\.\d at .*CALL.*: the earlier \$rdi = COPY`},
		"stores lost":                {without(`^\[slot`), `wrong allocation in bb\.\d at `},
		"reloads lost":               {without(`^\$\w+ = COPY.8 \[slot`), `wrong allocation in bb\.\d at `},
		"an argument not passed":     {without(`^\$rdi = COPY`), `at .*CALL.*: the earlier \$rdi = COPY.\d %\d+ has not been done`},
		"an instruction lost":        {without(`SUB`), `CMP.* is not .*SUB`},
		"a register that is not its": {withEveryRegister, `may not be used|may be used`},
		"a block added":              {withAnotherBlock, `the blocks or their edges have changed`},
		"nothing done":               {func(*mir.Func, *mir.Analyses, [][]mir.Reg) {}, `a virtual register is left`},
	} {
		if err := compile(t, test.faulty); err == nil || !regexp.MustCompile(test.want).MatchString(err.Error()) {
			t.Errorf("%s: got %v, want %s", name, err, test.want)
		}
	}
}
