package lower

import (
	"slices"

	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/types"
	"gocc/ir"
)

// cleanup is something to do when a variable goes out of scope.
type cleanup struct {
	kind   cleanupKind
	object *ast.Object
	guard  *ast.Guard
	stack  *ir.Value // a slot with the stack pointer to restore
	// ways has, for each destination, the block that does this cleanup and all the others on the way there.
	ways map[*ir.Block]*ir.Block
	// shared does this cleanup for every numbered exit. It ends in dispatch, a switch on the exit's number.
	shared   *ir.Block
	dispatch *ir.Value
	// protection does a call's work when an exception passes.
	protection *protection
}

// cleanupKind is a set of kinds. A lifetime need not end on every path: the
// variable then merely keeps its space for longer.
type cleanupKind uint8

const (
	endLifetime cleanupKind = 1 << iota
	restoreStack
	callCleanup
	allCleanups = endLifetime | restoreStack | callCleanup
)

// unwind runs the cleanups of the given kinds, but for the outermost keep of them.
func (f *function) unwind(keep int, kinds cleanupKind) {
	for _, c := range slices.Backward(f.cleanups[keep:]) {
		if c.kind&kinds != 0 && f.isLive() {
			f.runCleanup(c)
		}
	}
}

// unwindTowards is unwind on the way to a block, or with nil to the caller. The jumps to one
// place share their calls, or n variables with a jump after each would need n*n/2 of them.
func (f *function) unwindTowards(destination *ir.Block, keep int, kinds cleanupKind) {
	for _, c := range slices.Backward(f.cleanups[keep:]) {
		if c.kind&kinds == 0 || !f.isLive() {
			continue
		}
		if way := c.ways[destination]; way != nil {
			f.goTo(way)
			return
		}
		if c.kind == callCleanup {
			c.ways[destination] = f.fn.NewBlock("cleanup")
			f.enter(c.ways[destination])
		}
		f.runCleanup(c)
	}
}

// maxCopiedCleanups is the most cleanups of which a jump gets copies. It keeps the code linear in the number of jumps.
const maxCopiedCleanups = 32

// exit jumps to destination, by way of the cleanups.
func (f *function) exit(destination *ir.Block, keep int, kinds cleanupKind) {
	if len(f.cleanups)-keep > maxCopiedCleanups && f.isLive() {
		f.exitByNumber(destination, keep)
		return
	}
	f.unwindTowards(destination, keep, kinds)
	f.goTo(destination)
}

// exitByNumber is exit without copies, and ends no lifetime. The jump stores a number of its own and enters
// a chain that has each cleanup once. After the last one that it needs, a case for that number leads out.
func (f *function) exitByNumber(destination *ir.Block, keep int) {
	last := slices.IndexFunc(f.cleanups[keep:], func(c cleanup) bool { return c.kind != endLifetime })
	if last < 0 {
		f.goTo(destination)
		return
	}
	if f.exitNumber == nil {
		f.exitNumber = f.slot(ir.I32, ir.I32.Align(), "exit")
	}
	f.numberedExits++
	number := ir.ConstInt(ir.I32, f.numberedExits)
	f.b.Store(number, f.exitNumber, ir.I32.Align())
	f.enterSharedCleanups()
	f.cleanups[keep+last].dispatch.AddCase(number, destination)
}

// enterSharedCleanups jumps to the chain of the cleanups in force, and adds the links that it lacks.
func (f *function) enterSharedCleanups() {
	for i := range slices.Backward(f.cleanups) {
		c := &f.cleanups[i]
		if c.kind == endLifetime {
			continue
		}
		if c.shared != nil {
			f.goTo(c.shared)
			return
		}
		c.shared = f.fn.NewBlock("cleanup")
		f.enter(c.shared)
		f.runCleanup(*c)
		next := f.fn.NewBlock("cleanup.next")
		c.dispatch = f.b.Switch(f.b.Load(ir.I32, f.exitNumber, ir.I32.Align()), next)
		f.start(next)
	}
	f.b.Unreachable() // every number has had its case
	f.current = nil
}

func (f *function) runCleanup(c cleanup) {
	switch c.kind {
	case endLifetime:
		f.b.Emit(ir.OpLifetimeEnd, 0, ir.Void, f.local(c.object))
	case restoreStack:
		f.b.Emit(ir.OpStackRestore, 0, ir.Void, f.b.Load(ir.Ptr, c.stack, ir.Ptr.Align()))
	default:
		// If it throws, the variable has had its turn.
		c.protection.outer.cover(f.callCleanup(c.object))
	}
}

// callCleanup returns the call of a variable's cleanup.
func (f *function) callCleanup(object *ast.Object) *ir.Value {
	callee := object.Cleanup
	convention := f.conventionOf(callee)
	convention.Calls = callee.Type.Sig.Convention
	sig := f.newSignature(convention, callee.Type.Elem, []*types.Type{object.Type.Pointer()}, 1, false)
	return f.emitCall(sig, f.callee(callee).Address(), []value{{scalar: f.variable(object).addr}}, f.resultPlace(sig, nil))
}

// cleanupsAt returns how many of the current cleanups are in force at label too.
func (f *function) cleanupsAt(label *ast.Label) int {
	keep := len(f.cleanups)
	for i, c := range slices.Backward(f.cleanups) {
		if c.guard == nil {
			continue
		}
		if label.Guard.Within(c.guard) {
			break
		}
		keep = i
	}
	return keep
}
