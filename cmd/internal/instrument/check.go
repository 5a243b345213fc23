package instrument

import (
	"fmt"
	"slices"
	"strings"

	"gocc/ir"
	"gocc/ir/diag"
	"gocc/ir/pass"
)

// A checker is -check-each. It finds out what each pass changed, and has that run: as part of
// the whole program if there is one, and function by function.
type checker struct {
	module    *ir.Module
	versions  map[*ir.Global]version
	program   *programChecker
	functions *functionChecker
	tally     tally
	// deferring holds the component passes of the running round. What they defer happens when it ends.
	deferring []string
}

func newChecker(m *ir.Module, rep *diag.Reporter) *checker {
	c := &checker{module: m, versions: map[*ir.Global]version{}, program: newProgramChecker(m, rep), functions: newFunctionChecker(m)}
	for _, g := range m.Globals() {
		c.versions[g] = versionOf(g)
	}
	return c
}

// A version is the state of a symbol, as far as that bears on what it does.
type version struct {
	text string
	tags []*ir.AliasTag // of which the text has only numbers
	init *ir.Value
}

func versionOf(g *ir.Global) version {
	if g.Func == nil {
		return version{text: fmt.Sprintf("@%s: constant %t, align %d\n", g.Name(), g.Constant, g.Align), init: g.Init}
	}
	v := version{text: textOf(g.Func, nil)}
	for i := range g.Func.Instrs() {
		if tag := i.AliasTag(); tag != nil {
			v.tags = append(v.tags, tag)
		}
	}
	return v
}

func (v version) equal(other version) bool {
	return v.text == other.text && v.init == other.init && slices.Equal(v.tags, other.tags)
}

// A change is what one run of a pass did.
type change struct {
	pass          string
	event         pass.Event
	symbols       []*ir.Global
	before, after map[*ir.Global]version
}

func (ch *change) includes(g *ir.Global) bool {
	_, changed := ch.before[g]
	return changed
}

func (ch *change) names() string {
	var names []string
	for _, g := range ch.symbols {
		names = append(names, g.Name())
	}
	return strings.Join(names, ", ")
}

// diff shows the change to some of the symbols.
func (ch *change) diff(symbols []*ir.Global) string {
	var diffs strings.Builder
	for _, g := range symbols {
		diffs.WriteString(diffOf(ch.before[g].text, ch.after[g].text))
	}
	return strings.TrimSuffix(diffs.String(), "\n")
}

func (c *checker) prepare(e pass.Event) {
	if e.Container {
		return
	}
	if _, ok := e.Unit.(*pass.Component); ok && !slices.Contains(c.deferring, e.Pass) {
		c.deferring = append(c.deferring, e.Pass)
	}
	c.functions.prepare(e)
}

func (c *checker) check(e pass.Event, _ pass.Preserved) {
	ch := &change{pass: e.Pass, event: e, before: map[*ir.Global]version{}, after: c.versions}
	if e.Container {
		if _, ok := e.Unit.(*ir.Module); !ok || c.deferring == nil {
			return
		}
		ch.pass = strings.Join(c.deferring, " or ")
		c.deferring = nil
	}
	for _, g := range symbolsOf(e.Unit) {
		before, known := c.versions[g]
		c.versions[g] = versionOf(g)
		if known && !before.equal(c.versions[g]) {
			ch.symbols = append(ch.symbols, g)
			ch.before[g] = before
		}
	}
	if ch.symbols == nil {
		return
	}
	if err := faultIn(e.Unit); err != nil {
		panic(fmt.Sprint("it left invalid IR: ", err))
	}
	inProgram := c.program.check(ch)
	alone := c.functions.check(ch, &c.tally)
	for _, g := range ch.symbols {
		if f := g.Func; f != nil && !f.IsDeclaration() {
			c.tally.noteChange(f, inProgram[f] || alone[f])
		}
	}
}

// symbolsOf returns the symbols that a pass on a unit may change.
func symbolsOf(unit any) (symbols []*ir.Global) {
	if m, ok := unit.(*ir.Module); ok {
		return m.Globals()
	}
	for _, f := range functionsOf(unit) {
		symbols = append(symbols, &f.Global)
	}
	return symbols
}

// A tally counts how much was checked.
type tally struct {
	functions             []*ir.Func // those that have changed
	checked               map[*ir.Func]bool
	changes, compared     int
	blocks, blocksReached int // summed over the changes that were run on generated inputs
}

func (t *tally) noteChange(f *ir.Func, compared bool) {
	if t.checked == nil {
		t.checked = map[*ir.Func]bool{}
	}
	if _, known := t.checked[f]; !known {
		t.functions = append(t.functions, f)
	}
	t.checked[f] = t.checked[f] || compared
	t.changes++
	if compared {
		t.compared++
	}
}

// report says how much was checked. If all is wanted, each function that was not is an error.
func (t *tally) report(rep *diag.Reporter, wantAll bool) error {
	unchecked := slices.DeleteFunc(slices.Clone(t.functions), func(f *ir.Func) bool { return t.checked[f] })
	summary := fmt.Sprintf("-check-each checked %d of %d changed functions, and %d of %d changes",
		len(t.functions)-len(unchecked), len(t.functions), t.compared, t.changes)
	if t.blocks > 0 {
		summary += fmt.Sprintf("; generated inputs reached %d%% of the blocks", 100*t.blocksReached/t.blocks)
	}
	rep.ReportAt(diag.Position{}, diag.Remark, "%s", summary)
	if !wantAll || len(unchecked) == 0 {
		return nil
	}
	for _, f := range unchecked {
		rep.ReportAt(PositionOf(f.Loc), diag.Error, "-check-each could not check %s: it found no input on which that has one defined outcome", f.Name())
	}
	return diag.ErrReported
}
