package text

import (
	"strings"
	"testing"

	"gocc/ir"
)

func TestAssertionsLapseWhenTheBodyChanges(t *testing.T) {
	for name, edit := range map[string]func(load *ir.Value){
		"moved":           func(load *ir.Value) { load.MoveBefore(load.Block().Succs()[0].First()) },
		"another address": func(load *ir.Value) { load.SetArg(0, load.Block().Func.Params[0]) },
		"a new use":       func(load *ir.Value) { ir.Before(load.Next()).Not(load) },
	} {
		m := mustParse(t, readFile(t, "testdata/carried.ll"))
		edit(m.Lookup("f").Func.Entry().First())
		if got := printed(t, m); strings.Contains(got, "!range") || !strings.Contains(got, "align 1, !note") {
			t.Errorf("%s: the load must keep its note and lose its range:\n%s", name, got)
		}
	}
}

func TestCopiesKeepNotes(t *testing.T) {
	f := mustParse(t, readFile(t, "testdata/carried.ll")).Lookup("f").Func
	cloner := ir.NewCloner()
	cloner.Clone([]*ir.Block{f.Entry()}, f.Entry())
	copied := cloner.Value(f.Entry().First())
	if notes := copied.Metadata(); len(notes) != 1 || notes[0].Name != "note" {
		t.Errorf("the copy has %v", notes)
	}
	copied.SetMetadata("note", nil)
	if len(copied.Metadata()) != 0 || len(f.Entry().First().Metadata()) != 1 {
		t.Error("removing the copy's note must leave the original's")
	}
}

func TestWhatIsNotCarried(t *testing.T) {
	const nodes = "\n!0 = !{!1}\n!1 = distinct !{!1, !2}\n!2 = distinct !{!2}"
	for source, unwanted := range map[string]string{
		"define void @f(ptr writable readonly %p) { ret void }":                                                                                      "writable",
		"define void @f(ptr %p) { store i8 0, ptr %p, !invariant.group !{}\nret void }":                                                              "invariant.group",
		"define i8 @f(float %x) { %n = call i8 @llvm.fptoui.sat(float %x), !range !{i8 0, i8 2}\nret i8 %n }":                                        "!range",
		"define void @f(ptr %p) { call void @llvm.experimental.noalias.scope.decl(metadata !0)\nstore i8 0, ptr %p, !noalias !0\nret void }" + nodes: "!noalias",
	} {
		if got := printed(t, mustParse(t, source)); strings.Contains(got, unwanted) {
			t.Errorf("%s must not survive in:\n%s", unwanted, got)
		}
	}
	m := mustParse(t, "@gone = internal global i8 0\n!list = !{!{ptr @gone}}")
	m.RemoveGlobals(func(*ir.Global) bool { return true })
	if got := printed(t, m); !strings.Contains(got, "!0 = !{null}") {
		t.Errorf("a removed symbol must be null in:\n%s", got)
	}
}

func TestTargets(t *testing.T) {
	for line, isAccepted := range map[string]bool{
		`datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-f80:128-n8:16:32:64-S128"`:                   true,
		`datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i64:64:64-f32:32:32-v128:128:128-a0:0:64-s0:64:64-f80:128:128"`: true,
		`datalayout = ""`:                      true,
		`datalayout = "E"`:                     false,
		`datalayout = "e-p:32:32"`:             false,
		`datalayout = "e-m:o"`:                 false,
		`datalayout = "e-i64:32"`:              false,
		`datalayout = "e-f80:32"`:              false,
		`datalayout = "e-n32:64"`:              false,
		`datalayout = "e-S32"`:                 false,
		`datalayout = "e-A5"`:                  false,
		`triple = "x86_64-unknown-linux-musl"`: true,
		`triple = "x86_64-pc-linux-gnux32"`:    false,
		`triple = "x86_64-apple-macosx14.0.0"`: false,
	} {
		if m, messages := parse("target " + line); (m != nil) != isAccepted {
			t.Errorf("%s: accepted should be %v: %s", line, isAccepted, messages)
		}
	}
}
