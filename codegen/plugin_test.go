package codegen_test

import (
	"slices"
	"strings"
	"testing"

	"gocc/codegen"
	"gocc/ir/diag"
	"gocc/ir/pass"
	"gocc/ir/text"
	"gocc/mir"
)

// pack puts the code of all blocks in one array, and leaves each the rest of it as spare capacity.
type pack struct{}

func (pack) Name() string { return "pack" }

func (pack) Run(f *mir.Func, _ *mir.Analyses) pass.Preserved {
	var all []mir.Instr
	for _, b := range f.Blocks {
		all = append(all, b.Instrs...)
	}
	all = slices.Grow(all, len(all))
	for _, b := range f.Blocks {
		b.Instrs, all = all[:len(b.Instrs)], all[len(b.Instrs):]
	}
	return pass.Preserve(mir.CFG)
}

func TestPluginMayCutBlocksFromOneArray(t *testing.T) {
	const source = `
declare i64 @g(i64, i64)
define i64 @f(i64 %a, i64 %b) uwtable {
entry:
  %x = call i64 @g(i64 %b, i64 %a)
  %zero = icmp eq i64 %x, 0
  br i1 %zero, label %again, label %end
again:
  %y = call i64 @g(i64 %a, i64 %b)
  %z = sdiv i64 %y, %a
  ret i64 %z
end:
  ret i64 %b
}`
	compile := func(extend func(*codegen.PassBuilder)) string {
		m, err := text.Parse("f.ll", source, new(diag.Reporter))
		if err != nil {
			t.Fatal(err)
		}
		pb := codegen.NewPassBuilder(codegen.Options{OptLevel: 2})
		extend(pb)
		var assembly strings.Builder
		pipeline, err := pb.BuildPipeline(&assembly)
		if err == nil {
			err = pass.Run(pipeline, m, pass.Config{})
		}
		if err != nil {
			t.Fatal(err)
		}
		return assembly.String()
	}
	want := compile(func(*codegen.PassBuilder) {})
	got := compile(func(pb *codegen.PassBuilder) {
		pb.PreRegAlloc.Add(pack{})
		pb.PreEmit.Add(pack{})
	})
	if got != want {
		t.Errorf("the code is\n%s\nand not\n%s", got, want)
	}
}
