package llir

import (
	"strings"
	"testing"

	ll "github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/types"

	"gocc/ir/diag"
	"gocc/ir/text"
)

func TestRoundTrip(t *testing.T) {
	const function = `define ptr @f(ptr byval({ i32, ptr }) %s, i1 %c) {
entry:
  %field = getelementptr inbounds { i32, ptr }, ptr %s, i64 0, i32 1
  store x86_fp80 0xK7FFFC000000000000123, ptr %field, align 8
  br i1 %c, label %load, label %join

load:                                             ; preds = %entry
  %p = load ptr, ptr %field, align 8
  br label %join

join:                                             ; preds = %entry, %load
  %r = phi ptr [ %field, %entry ], [ %p, %load ]
  ret ptr %r
}
`
	m, err := text.Parse("t.ll", function, new(diag.Reporter))
	if err != nil {
		t.Fatal(err)
	}
	typed, err := To(m)
	if err != nil {
		t.Fatal(err)
	}
	if got := typed.String(); !strings.Contains(got, "%p = load i8*, i8** %field") || strings.Contains(got, " ptr ") {
		t.Errorf("the pointers are not typed:\n%s", got)
	}
	if m, err = From(typed); err != nil {
		t.Fatal(err)
	}
	var back strings.Builder
	if err := text.PrintFunc(&back, m.Lookup("f").Func); err != nil || back.String() != function {
		t.Errorf("got %v\n%s", err, &back)
	}
}

func TestFaultsBecomeErrors(t *testing.T) {
	m := ll.NewModule()
	entry := m.NewFunc("f", types.I32).NewBlock("")
	if _, err := From(m); err == nil || !strings.Contains(err.Error(), "terminator") {
		t.Errorf("a block without a terminator gives %v", err)
	}
	entry.NewRet(constant.NewInt(types.I64, 1))
	if _, err := From(m); err == nil || !strings.Contains(err.Error(), "ret i64 1") {
		t.Errorf("a return of the wrong type gives %v", err)
	}
}
