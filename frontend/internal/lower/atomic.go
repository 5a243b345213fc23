package lower

import (
	"gocc/frontend/internal/abi"
	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/token"
	"gocc/frontend/internal/types"
	"gocc/ir"
)

// An atomic object of 1, 2, 4 or 8 bytes is accessed as an integer of that size.
// Any other goes through libatomic, as it does with gcc.

var (
	orderings = [...]ir.Ordering{
		ast.Relaxed: ir.Monotonic, ast.Consume: ir.Acquire, ast.Acquire: ir.Acquire,
		ast.Release: ir.Release, ast.AcquireRelease: ir.AcqRel, ast.SequentiallyConsistent: ir.SeqCst,
	}
	rmwOps = [...]ir.RMWOp{
		ast.AtomicAdd: ir.RMWAdd, ast.AtomicSub: ir.RMWSub, ast.AtomicAnd: ir.RMWAnd,
		ast.AtomicOr: ir.RMWOr, ast.AtomicXor: ir.RMWXor, ast.AtomicNand: ir.RMWNand,
		ast.AtomicMin: ir.RMWUMin, ast.AtomicMax: ir.RMWUMax,
	}
	rmwSteps = [...]ir.Op{
		ir.RMWAdd: ir.OpAdd, ir.RMWSub: ir.OpSub, ir.RMWAnd: ir.OpAnd, ir.RMWNand: ir.OpAnd, ir.RMWOr: ir.OpOr, ir.RMWXor: ir.OpXor,
		ir.RMWMin: ir.OpSMin, ir.RMWMax: ir.OpSMax, ir.RMWUMin: ir.OpUMin, ir.RMWUMax: ir.OpUMax,
	}
	rmwOperators = map[token.Kind]ir.RMWOp{
		token.Plus: ir.RMWAdd, token.Minus: ir.RMWSub, token.Amp: ir.RMWAnd, token.Pipe: ir.RMWOr, token.Caret: ir.RMWXor,
	}
)

func isLockFree(t *types.Type) bool {
	size := t.Size()
	return size > 0 && size <= 8 && size&(size-1) == 0
}

// bitsType returns the unsigned integer type that has the size of t.
func (f *function) bitsType(t *types.Type) *types.Type { return f.types.Integer(t.Size(), false) }

// toBits returns the bytes of v as one integer or pointer.
func (f *function) toBits(v value, t *types.Type) *ir.Value {
	switch {
	case t.Kind == types.Bool:
		return f.b.Cast(ir.OpZExt, v.scalar, ir.I8)
	case t.IsInteger():
		return f.b.Resize(v.scalar, cellType(t), t.IsSigned())
	case t.Kind == types.Pointer:
		return v.scalar
	}
	return f.reinterpret(v, t, f.bitsType(t)).scalar
}

func (f *function) fromBits(bits *ir.Value, t *types.Type) value {
	switch {
	case t.Kind == types.Bool:
		return value{scalar: f.isNonzero(bits)}
	case t.IsInteger():
		return value{scalar: f.b.Resize(bits, abi.Scalar(t), false)}
	case t.Kind == types.Pointer:
		return value{scalar: bits}
	}
	return f.reinterpret(value{scalar: bits}, f.bitsType(t), t.Unqualified())
}

// cellType is the type of what toBits returns.
func cellType(t *types.Type) *ir.Type {
	if t.Kind == types.Pointer {
		return ir.Ptr
	}
	return ir.Int(8 * int(t.Size()))
}

// libatomic calls a routine that takes the size and address of p, then args. It is always sequentially consistent.
func (f *function) libatomic(name string, result types.Kind, p place, args ...*ir.Value) *ir.Value {
	args = append([]*ir.Value{i64(p.typ.Size()), p.addr}, append(args, i32(int64(ast.SequentiallyConsistent)))...)
	return f.callRuntime(name, f.types.Basic(result), args...).scalar
}

// loadOrdering strengthens an ordering that a load cannot have.
func loadOrdering(ordering ir.Ordering) ir.Ordering {
	if ordering == ir.Release || ordering == ir.AcqRel {
		return ir.SeqCst
	}
	return ordering
}

func (f *function) atomicLoad(p place, ordering ir.Ordering) value {
	if !isLockFree(p.typ) {
		result := f.temporary(p.typ)
		f.libatomic("__atomic_load", types.Void, p, result.addr)
		return f.load(result)
	}
	load := f.b.Load(cellType(p.typ), p.addr, p.typ.Size())
	load.Ordering, load.Flags = loadOrdering(ordering), p.flags()
	return f.fromBits(load, p.typ)
}

func (f *function) atomicStore(p place, v value, ordering ir.Ordering) {
	if !isLockFree(p.typ) {
		f.libatomic("__atomic_store", types.Void, p, f.inMemory(v, p.typ).addr)
		return
	}
	if ordering == ir.Acquire || ordering == ir.AcqRel {
		ordering = ir.SeqCst
	}
	store := f.b.Store(f.toBits(v, p.typ), p.addr, p.typ.Size())
	store.Ordering, store.Flags = ordering, p.flags()
}

func (f *function) atomicExchange(p place, v value, ordering ir.Ordering) value {
	if !isLockFree(p.typ) {
		result := f.temporary(p.typ)
		f.libatomic("__atomic_exchange", types.Void, p, f.inMemory(v, p.typ).addr, result.addr)
		return f.load(result)
	}
	return f.fromBits(f.readModifyWrite(ir.RMWXchg, p, f.toBits(v, p.typ), ordering), p.typ)
}

func (f *function) readModifyWrite(op ir.RMWOp, p place, operand *ir.Value, ordering ir.Ordering) *ir.Value {
	rmw := f.b.AtomicRMW(op, p.addr, operand, ordering)
	rmw.Flags = p.flags()
	return rmw
}

// compareExchange stores desired if p has the bytes at expected, and otherwise
// copies p there. It returns whether it stored.
func (f *function) compareExchange(p, expected place, desired value, success, failure ir.Ordering, flags ir.Flags) *ir.Value {
	if !isLockFree(p.typ) {
		order := i32(int64(ast.SequentiallyConsistent))
		return f.libatomic("__atomic_compare_exchange", types.Bool, p, expected.addr, f.inMemory(desired, p.typ).addr, order)
	}
	pair := f.b.CmpXchg(p.addr, f.b.Load(cellType(p.typ), expected.addr, expected.align), f.toBits(desired, p.typ), success, loadOrdering(failure))
	pair.Flags = flags | p.flags()
	found, stored := f.b.ExtractValue(pair, 0), f.b.ExtractValue(pair, 1)
	f.choose(stored, func() value { return value{} }, func() value {
		f.b.Store(found, expected.addr, expected.align)
		return value{}
	})
	return stored
}

// retry replaces p by combine of its value, until no other thread has come between (C17 6.5.16.2, note 113).
func (f *function) retry(p place, combine func(value) value) (old, updated value) {
	expected := f.temporary(p.typ)
	f.store(expected, f.atomicLoad(p, ir.SeqCst))
	again, done := f.fn.NewBlock("atomic.retry"), f.fn.NewBlock("atomic.done")
	f.enter(again)
	old = f.load(expected)
	updated = combine(old)
	f.branchOn(f.compareExchange(p, expected, updated, ir.SeqCst, ir.SeqCst, 0), done, again, unknown)
	f.resume(done)
	return old, updated
}

// atomicUpdate is a compound assignment to an atomic object.
func (f *function) atomicUpdate(e *ast.Update, p place, operand value, combine func(value) value) (old, updated value) {
	op, direct := rmwOperators[e.Op]
	if from := e.Operand.Type(); direct && from.IsInteger() && p.typ.IsInteger() && p.typ.Kind != types.Bool && isLockFree(p.typ) {
		old.scalar = f.readModifyWrite(op, p, f.convertScalar(operand.scalar, from, p.typ), ir.SeqCst)
		wrapv := f.Wrapv
		f.Wrapv = true // C17 7.17.7.5p3
		updated = combine(old)
		f.Wrapv = wrapv
		return old, updated
	}
	return f.retry(p, combine)
}

func (f *function) atomic(e *ast.Atomic) value {
	var p, expected place
	var operand value
	if e.Ptr != nil {
		p = untyped(f.scalar(e.Ptr), e.Object.Qualified(e.Ptr.Type().Elem.Quals&types.Volatile), e.Object.Align())
	}
	if e.Expected != nil {
		expected = untyped(f.scalar(e.Expected), e.Object, e.Object.Align())
	} else if e.Compared != nil {
		expected = f.temporary(e.Object)
		f.initialize(expected, e.Compared)
	}
	if e.Value != nil {
		operand = f.expr(e.Value)
	}
	for _, effect := range e.Effects {
		f.discard(effect)
	}
	f.at(e.Pos)
	switch ordering := orderings[e.Order]; e.Op {
	case ast.AtomicLoad:
		return f.atomicLoad(p, ordering)
	case ast.AtomicStore:
		f.atomicStore(p, operand, ordering)
	case ast.AtomicExchange:
		return f.atomicExchange(p, operand, ordering)
	case ast.AtomicCompareExchange:
		var flags ir.Flags
		if e.Weak {
			flags = ir.Weak
		}
		stored := f.compareExchange(p, expected, operand, ordering, orderings[e.Failure], flags)
		if e.YieldOld {
			return f.load(expected)
		}
		return value{scalar: stored}
	case ast.AtomicThreadFence, ast.AtomicSignalFence:
		if ordering == ir.Monotonic {
			break
		}
		if fence := f.b.Fence(ordering); e.Op == ast.AtomicSignalFence {
			fence.Flags = ir.SingleThread
		}
	default:
		return f.fetchAndCombine(e, p, operand.scalar)
	}
	return value{}
}

func (f *function) fetchAndCombine(e *ast.Atomic, p place, operand *ir.Value) value {
	if e.Object.IsFloat() {
		return f.fetchAndAddFloat(e, p, operand)
	}
	op := rmwOps[e.Op]
	switch {
	case op == ir.RMWUMin && e.Object.IsSigned():
		op = ir.RMWMin
	case op == ir.RMWUMax && e.Object.IsSigned():
		op = ir.RMWMax
	}
	p.typ = f.bitsType(e.Object).Qualified(p.typ.Quals)
	operand = f.convertScalar(operand, e.Object, p.typ)
	combine := func(old value) value {
		result := f.b.Emit(rmwSteps[op], 0, operand.Type, old.scalar, operand)
		if op == ir.RMWNand {
			result = f.b.Not(result)
		}
		return value{scalar: result}
	}
	var result value
	if isLockFree(p.typ) {
		result.scalar = f.readModifyWrite(op, p, operand, orderings[e.Order])
	} else {
		result, _ = f.retry(p, combine)
	}
	if e.YieldNew {
		result = combine(result)
	}
	return value{scalar: f.convertScalar(result.scalar, p.typ, e.Object)}
}

func (f *function) fetchAndAddFloat(e *ast.Atomic, p place, operand *ir.Value) value {
	op := token.Plus
	if e.Op == ast.AtomicSub {
		op = token.Minus
	}
	old, updated := f.retry(p, func(old value) value { return value{scalar: f.operate(op, e.Object, old.scalar, operand)} })
	if e.YieldNew {
		return updated
	}
	return old
}
