package instrument

import (
	"maps"
	"slices"
	"strings"

	"gocc/ir"
	"gocc/ir/interp"
	"gocc/ir/pass"
)

// A functionChecker runs each function that changes on generated inputs. It keeps no old IR:
// what a function does is recorded before a pass, and is good until something that it used changes.
type functionChecker struct {
	module   *ir.Module
	subjects map[*ir.Func]*subject
	claims   claims

	clock     int // counts changes
	changedAt map[*ir.Global]int
	// entries holds the functions that can be called from outside, as of the start of the latest module pass.
	entries map[*ir.Func]bool
}

type subject struct {
	*interp.Baseline
	uses       map[*ir.Global]bool
	recordedAt int
	thinned    bool
}

func newFunctionChecker(m *ir.Module) *functionChecker {
	return &functionChecker{module: m, subjects: map[*ir.Func]*subject{}, claims: claims{}, changedAt: map[*ir.Global]int{}}
}

// prepare records the functions through which a pass will be checked.
func (c *functionChecker) prepare(e pass.Event) {
	_, isModulePass := e.Unit.(*ir.Module)
	if isModulePass {
		c.entries = entriesOf(c.module)
	}
	for _, f := range functionsOf(e.Unit) {
		if f.IsDeclaration() || isModulePass && !c.entries[f] {
			continue
		}
		s := c.subjects[f]
		if s == nil {
			s = &subject{Baseline: interp.NewBaseline(f, c.claims.admit), thinned: true}
			c.subjects[f] = s
		}
		if !c.isStale(s) {
			continue
		}
		if err := s.Record(); err != nil {
			pass.Fail(ir.Loc{}, "before pass %s on %s, %v", e.Pass, f.Name(), err)
		}
		s.thinned = false
		c.stamp(f, s)
	}
}

func (c *functionChecker) isStale(s *subject) bool {
	for g := range s.uses {
		if c.changedAt[g] > s.recordedAt {
			return true
		}
	}
	return s.thinned
}

func (c *functionChecker) stamp(f *ir.Func, s *subject) {
	s.recordedAt = c.clock
	s.uses = map[*ir.Global]bool{&f.Global: true}
	for _, g := range s.Uses() {
		s.uses[g] = true
	}
}

// check fails if a function does not refine what it was. It returns the functions that ran in the comparisons.
func (c *functionChecker) check(ch *change, t *tally) map[*ir.Func]bool {
	c.clock++
	for _, g := range ch.symbols {
		c.changedAt[g] = c.clock
		delete(c.claims, g.Func)
	}
	ran := map[*ir.Func]bool{}
	for _, f := range functionsOf(ch.event.Unit) {
		s, scope := c.subjects[f], scopeOf(ch, f)
		if s == nil || f.IsDeclaration() {
			continue
		}
		// A module pass may know every call of a static function, so it answers only for what the entries do.
		var culprits []*ir.Global
		if scope == interp.WholeModule && c.entries[f] {
			culprits = slices.DeleteFunc(slices.Clone(ch.symbols), func(g *ir.Global) bool { return !s.uses[g] })
		} else if scope != interp.WholeModule && ch.includes(&f.Global) {
			culprits = []*ir.Global{&f.Global}
		}
		if len(culprits) == 0 {
			continue
		}
		result, err := s.Compare(scope)
		if err != nil {
			pass.Fail(ir.Loc{}, "pass %s changed what %s does: %v\n%s", ch.pass, f.Name(), err, ch.diff(culprits))
		}
		maps.Copy(ran, result.Entered)
		s.thinned = result.Thinned
		c.stamp(f, s)
		if ch.includes(&f.Global) {
			t.blocksReached += result.Blocks
			t.blocks += len(slices.Collect(f.Blocks()))
		}
	}
	return ran
}

// scopeOf returns what a change to f may have relied on.
func scopeOf(ch *change, f *ir.Func) interp.Scope {
	switch ch.event.Unit.(type) {
	case *ir.Func, *pass.Loop:
		return interp.OwnBody
	case *ir.Module:
		if !ch.event.Container {
			return interp.WholeModule
		}
	}
	// Attributes are inferred from those of the callees.
	if bodyOf(ch.before[&f.Global].text) == bodyOf(ch.after[&f.Global].text) {
		return interp.OwnBody
	}
	return interp.CalleeBodies
}

func bodyOf(definition string) string {
	_, body, _ := strings.Cut(definition, "{\n")
	return body
}

// entriesOf returns the functions that may be called other than directly from the module's own.
func entriesOf(m *ir.Module) map[*ir.Func]bool {
	entries := map[*ir.Func]bool{}
	enter := func(g *ir.Global) { entries[g.Func] = true }
	for _, s := range slices.Concat(m.Ctors, m.Dtors) {
		enter(s.Func)
	}
	for _, g := range m.Globals() {
		if !g.IsLocal() || g.Used {
			enter(g)
		}
		if g.Init != nil {
			g.Init.References(enter)
		}
	}
	for f := range m.Funcs() {
		for v := range f.Instrs() {
			for i, arg := range v.Args() {
				if arg.Op != ir.OpBlockAddress && (i > 0 || !v.Op.IsCall()) {
					arg.References(enter)
				}
			}
		}
	}
	return entries
}
