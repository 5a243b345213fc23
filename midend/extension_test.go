package midend

import (
	"strings"
	"testing"

	"gocc/ir"
	"gocc/ir/diag"
	"gocc/ir/pass"
	"gocc/ir/text"
	"gocc/midend/analysis"
)

func TestEveryExtensionPointIsReached(t *testing.T) {
	names := ExtensionNames()
	if len(names) != 13 {
		t.Errorf("there are %d extension points, and LLVM has 13", len(names))
	}
	for _, name := range names {
		pb := NewPassBuilder(Options{})
		const marker = "loop-unroll-full<threshold=12345>" // a loop pass fits at every level
		if err := pb.Extend(name, marker); err != nil {
			t.Fatal(err)
		}
		pipeline, err := pb.ParsePipeline("lto<O2>")
		if err != nil || !strings.Contains(pass.Text(pipeline), marker) {
			t.Errorf("lto<O2> does not reach %s (%v)", name, err)
		}
	}
}

// distinctParams is an alias analysis for a language in which no two parameters overlap.
type distinctParams struct{}

func (distinctParams) Alias(a, b analysis.Location) analysis.AliasResult {
	if a.Pointer != b.Pointer && a.Pointer.Op == ir.OpParam && b.Pointer.Op == ir.OpParam {
		return analysis.NoAlias
	}
	return analysis.MayAlias
}

func TestPassesAskAnAddedAliasAnalysis(t *testing.T) {
	for _, added := range []bool{false, true} {
		m, err := text.Parse("t.ll", `define i32 @f(ptr %p, ptr %q) {
			store i32 1, ptr %p
			store i32 2, ptr %q
			%v = load i32, ptr %p
			ret i32 %v
		}`, new(diag.Reporter))
		if err != nil {
			t.Fatal(err)
		}
		pb := NewPassBuilder(Options{})
		if added {
			pb.RegisterAliasAnalysis(func(*ir.Func, *pass.FunctionAnalyses) analysis.AliasAnalysis { return distinctParams{} })
		}
		if err := pass.Run(pb.DefaultPipeline(O2), m, pass.Config{}); err != nil {
			t.Fatal(err)
		}
		if folded := strings.Contains(show(t, m), "ret i32 1"); folded != added {
			t.Errorf("with the analysis added: %t; the load is folded: %t", added, folded)
		}
	}
}
