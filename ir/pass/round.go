package pass

import (
	"slices"
	"sync"

	"gocc/ir"
	"gocc/ir/graph"
)

// A round is one bottom-up walk over a module's components.
type round struct {
	components []*Component
	functions  map[*ir.Func]*functionFacts
	summaries  sync.Map
}

type functionFacts struct {
	node, component  int32
	calls, otherUses int
	caller           int32 // the component that has all the calls, if there is one
}

// The callers of a function that are not one component.
const (
	noCaller int32 = -1 - iota
	manyCallers
)

func (f *functionFacts) addCaller(component int32) {
	if f.caller == noCaller || f.caller == component {
		f.caller = component
	} else {
		f.caller = manyCallers
	}
}

// isPrivateTo reports whether the function is used only by calls from a component other than its own.
func (f *functionFacts) isPrivateTo(component int32) bool {
	return f.caller == component && f.otherUses == 0 && f.component != component
}

// newRound finds the components. One comes after those that it calls, and also
// after those whose addresses it takes, unless that would make a cycle: such a
// function is often called once its address has been propagated.
func newRound(m *ir.Module) *round {
	funcs := slices.Collect(m.Funcs())
	r := &round{functions: make(map[*ir.Func]*functionFacts, len(funcs))}
	for i, f := range funcs {
		r.functions[f] = &functionFacts{node: int32(i), caller: noCaller}
	}
	calls, mentions := r.scanUses(m, funcs)
	_, cycle := graph.New(len(funcs), func(n int32, succs []int32) []int32 {
		return append(append(succs, calls[n]...), mentions[n]...)
	}).Components()
	needs := graph.New(len(funcs), func(n int32, succs []int32) []int32 {
		succs = append(succs, calls[n]...)
		for _, to := range mentions[n] {
			if cycle[to] != cycle[n] {
				succs = append(succs, to)
			}
		}
		return succs
	})
	groups, index := needs.Components()
	for i, group := range groups {
		c := &Component{round: r, index: int32(i)}
		// The search found callers first, and callees are better simplified first.
		for _, n := range slices.Backward(group) {
			c.Funcs = append(c.Funcs, funcs[n])
			r.functions[funcs[n]].component = c.index
			for _, to := range needs.Succs(n) {
				if index[to] != c.index {
					c.after = append(c.after, index[to])
				}
			}
			for _, to := range calls[n] {
				r.functions[funcs[to]].addCaller(c.index)
			}
		}
		slices.Sort(c.after)
		c.after = slices.Compact(c.after)
		r.components = append(r.components, c)
	}
	return r
}

// scanUses counts the uses of each function, and lists those that each one calls and otherwise mentions.
func (r *round) scanUses(m *ir.Module, funcs []*ir.Func) (calls, mentions [][]int32) {
	calls, mentions = make([][]int32, len(funcs)), make([][]int32, len(funcs))
	for n, f := range funcs {
		forEachMention(f, func(g *ir.Global, isCall bool) {
			switch facts := r.functions[g.Func]; {
			case facts == nil:
			case isCall:
				facts.calls++
				calls[n] = append(calls[n], facts.node)
			default:
				facts.otherUses++
				mentions[n] = append(mentions[n], facts.node)
			}
		})
	}
	mention := func(g *ir.Global) {
		if facts := r.functions[g.Func]; facts != nil {
			facts.otherUses++
		}
	}
	for _, g := range m.Globals() {
		if g.Init != nil {
			g.Init.References(mention)
		}
	}
	for _, s := range slices.Concat(m.Ctors, m.Dtors) {
		mention(s.Func)
	}
	return calls, mentions
}

// forEachMention reports each symbol in the operands of f, and whether it is a function that is called directly there.
func forEachMention(f *ir.Func, report func(g *ir.Global, isCall bool)) {
	mention := func(g *ir.Global) { report(g, false) }
	for v := range f.Instrs() {
		for i, arg := range v.Args() {
			switch {
			case !arg.IsConst() || arg.Op == ir.OpConstInt:
			case i == 0 && v.Op.IsCall() && v.Callee() != nil:
				report(arg.Global(), true)
			default:
				arg.References(mention)
			}
		}
	}
}

// removeDeleted takes the functions that components have deleted out of m, and reports whether there were any.
func (r *round) removeDeleted(m *ir.Module) bool {
	deleted := map[*ir.Func]bool{}
	for _, c := range r.components {
		for _, f := range c.deleted {
			deleted[f] = true
			f.DeleteBody()
		}
	}
	if len(deleted) == 0 {
		return false
	}
	m.RemoveGlobals(func(g *ir.Global) bool { return deleted[g.Func] })
	return true
}
