package legacy

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"gocc/ir"
	"gocc/ir/diag"
	"gocc/ir/pass"
	"gocc/ir/text"
	"gocc/midend"
	"gocc/midend/analysis"
)

const source = `define void @f(i1 %c) {
entry:
  br label %loop
loop:
  br i1 %c, label %loop, label %exit
exit:
  ret void
}`

type (
	onModule   func(*ir.Module, *Resolver) bool
	onSCC      func(*pass.Component, *Resolver) bool
	onFunction func(*ir.Func, *Resolver) bool
	onLoop     func(*pass.Loop, *Resolver) bool
	onRegion   func(*analysis.Region, *Resolver) bool
	onBlock    func(*ir.Block, *Resolver) bool
)

func (p onModule) RunOnModule(m *ir.Module, r *Resolver) bool       { return p(m, r) }
func (p onSCC) RunOnSCC(c *pass.Component, r *Resolver) bool        { return p(c, r) }
func (p onFunction) RunOnFunction(f *ir.Func, r *Resolver) bool     { return p(f, r) }
func (p onLoop) RunOnLoop(l *pass.Loop, r *Resolver) bool           { return p(l, r) }
func (p onRegion) RunOnRegion(x *analysis.Region, r *Resolver) bool { return p(x, r) }
func (p onBlock) RunOnBasicBlock(b *ir.Block, r *Resolver) bool     { return p(b, r) }

type blockCount struct{ n int }

func (c *blockCount) RunOnFunction(f *ir.Func, _ *Resolver) bool { c.n = f.NumBlocks(); return false }

func (c *blockCount) Print(w io.Writer) error {
	_, err := fmt.Fprint(w, c.n, " blocks;")
	return err
}

// newManager returns a manager whose passes, one of each kind, write to log.
func newManager(log *strings.Builder) *Manager {
	note := func(what any) bool { fmt.Fprint(log, what, ";"); return false }
	r := NewRegistry(midend.NewPassBuilder(midend.Options{}))
	add := func(name string, usage Usage, p Pass) {
		r.Register(Info{Name: name, Usage: usage, New: func() Pass { return p }})
	}
	r.Register(Info{Name: "count", Analysis: true, CFGOnly: true, New: func() Pass { return new(blockCount) }})
	r.Register(Info{Name: "cyclic", Analysis: true, Usage: Usage{Required: []string{"cyclic"}}, New: func() Pass { return new(blockCount) }})
	useCount := onFunction(func(_ *ir.Func, r *Resolver) bool { return note(r.Analysis("count").(*blockCount).n) })
	add("m", Usage{}, onModule(func(*ir.Module, *Resolver) bool { return note("module") }))
	add("greedy", Usage{Required: []string{"domtree"}}, onModule(nil))
	add("s", Usage{}, onSCC(func(*pass.Component, *Resolver) bool { return note("scc") }))
	add("f", Usage{Required: []string{"count"}}, useCount)
	add("gentle", Usage{Required: []string{"count"}, PreservesCFG: true}, useCount)
	add("forgetful", Usage{}, useCount)
	add("l", Usage{}, onLoop(func(l *pass.Loop, _ *Resolver) bool { return note("loop " + l.Header.Name) }))
	add("r", Usage{}, onRegion(func(x *analysis.Region, _ *Resolver) bool { return note("region " + x.Entry.Name) }))
	add("b", Usage{}, onBlock(func(b *ir.Block, _ *Resolver) bool { return note(b.Name) }))
	m := NewManager(r)
	m.Analyze = log
	return m
}

func runPasses(m *Manager, names string) error {
	for name := range strings.FieldsSeq(names) {
		if err := m.Add(name); err != nil {
			return err
		}
	}
	pipeline, err := m.Pipeline()
	if err != nil {
		return err
	}
	module, err := text.Parse("t.ll", source, new(diag.Reporter))
	if err != nil {
		return err
	}
	return pass.Run(pipeline, module, pass.Config{})
}

func TestSchedule(t *testing.T) {
	var log strings.Builder
	m := newManager(&log)
	if err := runPasses(m, "gentle f f m s l l r b count"); err != nil {
		t.Fatal(err)
	}
	const structure = `ModulePass Manager
  FunctionPass Manager
    count
    gentle
    f
    count
    f
  m
  Call Graph SCC Pass Manager
    s
    FunctionPass Manager
      loops
      Loop Pass Manager
        l
        l
      domtree
      postdomtree
      regions
      Region Pass Manager
        r
      BasicBlockPass Manager
        b
      count
`
	if got := m.Structure(); got != structure {
		t.Errorf("the structure is\n%s", got)
	}
	if got := log.String(); got != "3;3;3;module;scc;loop loop;loop loop;region loop;region entry;entry;loop;exit;3 blocks;" {
		t.Errorf("the run is %s", got)
	}
}

func TestMistakes(t *testing.T) {
	for names, want := range map[string]string{
		"absent":          "no pass 'absent'",
		"cyclic":          "requires itself",
		"greedy":          "not an analysis of its function, SCC or module",
		"count forgetful": "does not declare",
	} {
		if err := runPasses(newManager(new(strings.Builder)), names); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", names, err, want)
		}
	}
}
