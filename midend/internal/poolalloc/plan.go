package poolalloc

import (
	"fmt"
	"slices"

	"gocc/ir"
	"gocc/ir/libc"
	"gocc/ir/pass"
	"gocc/midend/analysis"
	"gocc/midend/internal/dsa"
)

// A verdict says where the objects of a node come from.
type verdict struct {
	pool     string // a description of the pool that they have to themselves, or else
	obstacle string // why they have none
	// unwanted says that the obstacle is the heuristic's, so that the common pool would be no use either.
	unwanted bool
}

func (v verdict) hasPool() bool { return v.obstacle == "" }

// maxLocalPools bounds the pools of one function. Each takes a kilobyte of its frame, and a call at each return.
const maxLocalPools = 16

// maxVerdicts bounds the remarks of either kind on one allocation, which may serve any number of structures.
const maxVerdicts = 8

// plan decides which of a graph's nodes have pools, once its callers have said for which they would pass one.
func (t *transformer) plan(g *dsa.Graph) {
	t.rigid[g] = slices.ContainsFunc(g.Funcs, func(f *ir.Func) bool { return !canTakePools(f) })
	for _, n := range g.Exports {
		t.planParameter(g, n)
	}
	for _, f := range g.Funcs {
		for v := range f.Instrs() {
			if allocates(v) {
				t.planAllocation(g, v)
			}
			for i, n := range t.program.Exported(v) {
				for _, verdict := range t.verdictsOn(g, n) {
					t.addVerdict(t.program.GraphOf(v.Callee()).Exports[i], verdict)
				}
			}
		}
	}
}

// planParameter decides whether the functions of g are passed a pool for n, one of their Exports.
func (t *transformer) planParameter(g *dsa.Graph, n *dsa.Node) {
	name := "'" + g.Funcs[0].Name() + "'"
	switch {
	case !slices.ContainsFunc(t.verdicts[n], verdict.hasPool):
	case t.rigid[g]:
		t.verdicts[n] = []verdict{{obstacle: name + " cannot be passed a pool"}}
	case len(t.params[g]) == maxPoolParams:
		t.verdicts[n] = []verdict{{obstacle: fmt.Sprintf("%s would need more than %d pools", name, maxPoolParams)}}
	default:
		t.params[g] = append(t.params[g], n)
	}
	for _, f := range g.Funcs {
		if t.program.IsEntered(f) {
			t.addVerdict(n, verdict{obstacle: "'" + f.Name() + "' may be called from outside or through a pointer"})
		}
	}
}

func (t *transformer) addVerdict(n *dsa.Node, v verdict) {
	alike := 0
	for _, other := range t.verdicts[n] {
		if other.hasPool() == v.hasPool() {
			alike++
		}
	}
	if alike < maxVerdicts && !slices.Contains(t.verdicts[n], v) {
		t.verdicts[n] = append(t.verdicts[n], v)
	}
}

// verdictsOn returns where the objects of n come from. It decides on that if the functions of g own n.
func (t *transformer) verdictsOn(g *dsa.Graph, n *dsa.Node) []verdict {
	if t.verdicts[n] == nil && !slices.Contains(g.Exports, n) {
		v := t.decide(g, n)
		t.verdicts[n], t.decided[n] = []verdict{v}, v.hasPool()
	}
	return t.verdicts[n]
}

func (t *transformer) decide(g *dsa.Graph, n *dsa.Node) verdict {
	owner := "'" + g.Funcs[0].Name() + "'"
	switch rejection := t.Heuristic.Reject(n); {
	case rejection != "":
		return verdict{obstacle: rejection, unwanted: true}
	case n.Flags&dsa.External != 0:
		return verdict{obstacle: n.Why}
	case t.isStatic(n) && n.Flags&dsa.Concurrent != 0 && t.opening != "": // a closed program has one thread
		return verdict{obstacle: "several threads may allocate or free it"}
	case t.isStatic(n):
		return verdict{pool: "a global pool"}
	case t.rigid[g]:
		return verdict{obstacle: owner + " cannot hold a pool"}
	case g.Reentrant:
		// Each level of the recursion would have a descriptor in its frame, and chunks that it hardly uses.
		return verdict{obstacle: owner + " may be recursive through a function pointer"}
	case t.locals[g] == maxLocalPools:
		return verdict{obstacle: fmt.Sprintf("%s would hold more than %d pools", owner, maxLocalPools)}
	}
	t.locals[g]++
	return verdict{pool: "a pool that is local to " + owner}
}

// mayShare reports whether the objects of n come from the common pool where they have none of their own.
func (t *transformer) mayShare(n *dsa.Node) bool {
	return t.opening == "" && slices.ContainsFunc(t.verdicts[n], func(v verdict) bool { return !v.unwanted })
}

// planAllocation decides on what a call allocates, and says what has been decided.
func (t *transformer) planAllocation(g *dsa.Graph, call *ir.Value) {
	n := t.program.NodeOf(call)
	verdicts := t.verdictsOn(g, n)
	if isTooLarge(call) {
		t.remark(call, true, fmt.Sprintf("stays on malloc because it is larger than %d bytes", maxObjectSize))
		return
	}
	for _, v := range verdicts {
		switch {
		case v.hasPool():
			t.remark(call, false, "comes from "+v.pool)
		case t.mayShare(n):
			t.shares = true
			t.remark(call, false, "comes from the common pool")
			t.remark(call, true, "has no pool of its own because "+v.obstacle)
		case v.unwanted:
			t.remark(call, true, "stays on malloc because "+v.obstacle)
		default:
			t.remark(call, true, "stays on malloc because "+v.obstacle+"; there is no common pool, since "+t.opening)
		}
	}
}

// isTooLarge reports whether a call is sure to ask for more than a pool serves.
func isTooLarge(call *ir.Value) bool {
	size := libc.Lookup(analysis.LibraryCall(call)).Attrs.AllocSize.Size
	return size != 0 && analysis.RangeOf(call.Arg(size)).UMin > maxObjectSize
}

func (t *transformer) remark(call *ir.Value, missed bool, message string) {
	remark := pass.Remark{Loc: call.Loc, Missed: missed, Message: "what '" + call.Block().Func.Name() + "' allocates " + message}
	if !t.reported[remark] {
		t.reported[remark] = true
		t.am.Publish(func() any { return remark })
	}
}
