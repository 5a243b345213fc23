// Package poolalloc is Automatic Pool Allocation (Lattner and Adve, "Automatic Pool
// Allocation: Improving Performance by Controlling Data Structure Layout in the Heap", 2005).
//
// Unlike the paper's, the runtime finds an object's pool from its address. So only
// allocation needs a descriptor, and freeing is right for any pointer: safety rests
// on no pooled object reaching unknown code, and on none outliving its pool.
package poolalloc

import (
	"slices"

	"gocc/ir"
	"gocc/ir/libc"
	"gocc/ir/pass"
	"gocc/midend/analysis"
	"gocc/midend/internal/dsa"
)

// Pass gives each data structure on the heap a pool of its own:
//
//	struct node *cons(int x, struct node *next) { ... malloc(16) ... }
//	=>   struct node *cons(int x, struct node *next, struct pool *p) { ... pool_malloc(p, 16) ... }
//
// A pool is a local variable of the function that the structure does not outlive, a
// parameter of the functions below that, and a global if a global variable reaches the structure.
type Pass struct{ Heuristic Heuristic }

// A Heuristic chooses among the structures that can safely be pooled.
type Heuristic interface {
	// Reject returns why the objects of n are better left to malloc, or "".
	Reject(n *dsa.Node) string
}

// Collections is the heuristic that pools all but single objects.
type Collections struct{}

// Reject implements [Heuristic]. The callers of what makes a Global node's objects are not known, so those may always be many.
func (Collections) Reject(n *dsa.Node) string {
	if n.Flags&(dsa.Many|dsa.Global) == 0 {
		return "it is a single object"
	}
	return ""
}

// maxPoolParams bounds the descriptors that a function is passed. Its other structures stay on malloc.
const maxPoolParams = 4

// jumpers are the library functions that leave their callers without returning, while the program goes on.
var jumpers = []string{"longjmp", "_longjmp", "siglongjmp", "__longjmp_chk", "pthread_exit", "thrd_exit", "setcontext", "swapcontext"}

func (Pass) Name() string { return "poolalloc" }

type transformer struct {
	Pass
	runtime
	program *dsa.Program
	am      *pass.ModuleAnalyses
	// jumps says that a function may be left without returning, which would leak its pools.
	jumps bool

	params   map[*dsa.Graph][]*dsa.Node // the nodes whose pools a graph's functions are passed
	wanted   map[*dsa.Node]bool         // the Exports that some caller has a pool for
	decided  map[*dsa.Node]bool
	statics  map[*dsa.Node]*ir.Value
	reported map[pass.Remark]bool
	variants map[*ir.Func]*ir.Func // the function that takes the pools
}

func (p Pass) Run(m *ir.Module, am *pass.ModuleAnalyses) pass.Preserved {
	t := &transformer{
		Pass:     p,
		runtime:  runtime{module: m},
		program:  dsa.BottomUp.Result(m, am),
		am:       am,
		jumps:    slices.ContainsFunc(jumpers, func(name string) bool { return m.Lookup(name) != nil }),
		params:   map[*dsa.Graph][]*dsa.Node{},
		wanted:   map[*dsa.Node]bool{},
		decided:  map[*dsa.Node]bool{},
		statics:  map[*dsa.Node]*ir.Value{},
		reported: map[pass.Remark]bool{},
		variants: map[*ir.Func]*ir.Func{},
	}
	for _, g := range slices.Backward(t.program.Graphs) {
		t.plan(g)
	}
	for _, g := range t.program.Graphs {
		am.Publish(func() any { return t.draw(g) })
	}
	pools := 0
	for _, pooled := range t.decided {
		if pooled {
			pools++
		}
	}
	am.Count("pools", pools)
	if pools == 0 {
		return pass.PreserveAll()
	}
	for _, g := range t.program.Graphs {
		for _, f := range g.Funcs {
			if t.params[g] != nil {
				t.variants[f] = declareVariant(f, len(t.params[g]))
			}
		}
		for _, f := range g.Funcs {
			t.rewrite(f, g)
		}
	}
	return pass.PreserveNone()
}

// plan decides which of a graph's nodes have pools, once its callers have said for which they would pass one.
func (t *transformer) plan(g *dsa.Graph) {
	if !slices.ContainsFunc(g.Funcs, func(f *ir.Func) bool { return !canTakePools(f) }) {
		for _, n := range g.Exports {
			if t.wanted[n] && len(t.params[g]) < maxPoolParams {
				t.params[g] = append(t.params[g], n)
			}
		}
	}
	for _, f := range g.Funcs {
		for v := range f.Instrs() {
			if allocates(v) {
				t.hasPool(g, t.program.NodeOf(v))
			}
			for i, n := range t.program.Exported(v) {
				if t.hasPool(g, n) {
					t.wanted[t.program.GraphOf(v.Callee()).Exports[i]] = true
				}
			}
		}
	}
}

func (t *transformer) draw(g *dsa.Graph) pass.Drawing {
	drawing := t.program.Draw(g, func(n *dsa.Node) bool { return t.decided[n] || slices.Contains(t.params[g], n) })
	drawing.Title += ". Those that have a pool are shaded."
	return drawing
}

func canTakePools(f *ir.Func) bool {
	for v := range f.Instrs() {
		if v.Block().IsAddressTaken() || v.Has(ir.MustTail) || v.Op == ir.OpReturnAddress || v.Op == ir.OpFrameAddress {
			return false
		}
	}
	return !f.Type.Variadic
}

// hasPool reports whether the functions of g can name a pool for n. It decides on that if they own n.
func (t *transformer) hasPool(g *dsa.Graph, n *dsa.Node) bool {
	if slices.Contains(g.Exports, n) {
		return slices.Contains(t.params[g], n)
	}
	pooled, decided := t.decided[n]
	if decided {
		return pooled
	}
	var obstacle string
	switch {
	case n.Flags&dsa.External != 0:
		obstacle = n.Why
	case t.isStatic(n) && n.Flags&dsa.Concurrent != 0:
		obstacle = "several threads may allocate or free it"
	case !t.isStatic(n) && !canTakePools(g.Funcs[0]):
		obstacle = "'" + g.Funcs[0].Name() + "' cannot hold a pool"
	case !t.isStatic(n) && g.Reentrant:
		// Each level of the recursion would have a descriptor in its frame, and chunks that it hardly uses.
		obstacle = "'" + g.Funcs[0].Name() + "' may be recursive through a function pointer"
	default:
		obstacle = t.Heuristic.Reject(n)
	}
	t.decided[n] = obstacle == ""
	t.report(g, n, obstacle)
	return obstacle == ""
}

// isStatic reports whether the pool of n would last as long as the program.
func (t *transformer) isStatic(n *dsa.Node) bool { return n.Flags&dsa.Global != 0 || t.jumps }

func (t *transformer) report(g *dsa.Graph, n *dsa.Node, obstacle string) {
	message := "comes from a pool that is local to '" + g.Funcs[0].Name() + "'"
	if obstacle != "" {
		message = "stays on malloc because " + obstacle
	} else if t.isStatic(n) {
		message = "comes from a global pool"
	}
	for _, site := range n.Sites {
		if allocates(site) {
			remark := pass.Remark{Loc: site.Loc, Missed: obstacle != "", Message: "what '" + site.Block().Func.Name() + "' allocates " + message}
			if !t.reported[remark] {
				t.reported[remark] = true
				t.am.Publish(func() any { return remark })
			}
		}
	}
}

func allocates(v *ir.Value) bool {
	known := libc.Lookup(analysis.LibraryCall(v))
	return known != nil && known.Traits&libc.Allocates != 0
}
