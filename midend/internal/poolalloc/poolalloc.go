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
// In a closed program, the structures that can have no pool of their own share a common one.
type Pass struct {
	Heuristic Heuristic
	// Alone says that the module becomes an executable with nothing but the C library.
	Alone bool
}

// A Heuristic chooses among the structures that can safely be pooled.
type Heuristic interface {
	// Reject returns why the objects of n are better left to malloc, or "".
	Reject(n *dsa.Node) string
}

// Collections is the heuristic that pools all but single objects.
type Collections struct{}

// Reject implements [Heuristic]. The callers of what makes a Global or External node's objects are not known, so
// those may always be many.
func (Collections) Reject(n *dsa.Node) string {
	if n.Flags&(dsa.Many|dsa.Global|dsa.External) == 0 {
		return "it is a single object"
	}
	return ""
}

// maxPoolParams bounds the descriptors that a function is passed. Its other structures have no pool of their own.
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
	// opening says why the program is not closed, and is empty if it is.
	opening string
	// shares says that some allocation needs the common pool.
	shares bool

	params   map[*dsa.Graph][]*dsa.Node // the nodes whose pools a graph's functions are passed
	locals   map[*dsa.Graph]int         // how many pools a graph's function holds
	rigid    map[*dsa.Graph]bool        // its functions can neither hold pools nor be passed any
	verdicts map[*dsa.Node][]verdict    // one for each node, but for an Export one for each kind of caller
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
		locals:   map[*dsa.Graph]int{},
		rigid:    map[*dsa.Graph]bool{},
		opening:  p.findOpening(m, am),
		verdicts: map[*dsa.Node][]verdict{},
		decided:  map[*dsa.Node]bool{},
		statics:  map[*dsa.Node]*ir.Value{},
		reported: map[pass.Remark]bool{},
		variants: map[*ir.Func]*ir.Func{},
	}
	if t.opening == "" {
		t.fallbackAlignment = mallocAlignment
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
	if pools == 0 && !t.shares {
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

// isStatic reports whether the pool of n would last as long as the program.
func (t *transformer) isStatic(n *dsa.Node) bool { return n.Flags&dsa.Global != 0 || t.jumps }

func allocates(v *ir.Value) bool {
	known := libc.Lookup(analysis.LibraryCall(v))
	return known != nil && known.Traits&libc.Allocates != 0
}
