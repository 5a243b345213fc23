package interp

import (
	"slices"

	"gocc/ir"
)

// maxDepth keeps runaway recursion within Go's own stack.
const maxDepth = 100_000

// A frame is one activation of a function.
type frame struct {
	values      []value // by ID
	varargs     vaList
	ended       bool
	firstObject int // the serial of its first alloca
}

func (vm *machine) operand(fr *frame, v *ir.Value) value {
	if v.IsConst() {
		return vm.constant(v)
	}
	return fr.values[v.ID]
}

// enter runs the body of a callee.
func (vm *machine) enter(c *call) value {
	vm.depth++
	if vm.depth > maxDepth {
		vm.unsupported("calls nested more than %d deep", maxDepth)
	}
	f, caller := c.callee, vm.at
	vm.Called[f] = true
	fr := &frame{values: vm.takeValues(f.NumValues())}
	for i, param := range f.Params {
		fr.values[param.ID] = c.args[i]
	}
	if f.Type.Variadic && c.site != nil {
		fr.varargs = vm.layOutVarargs(c.site, c.args)
	} else if f.Type.Variadic && vm.world != nil {
		fr.varargs = generatedVarargs
	}
	fr.firstObject = len(vm.objects)
	result := vm.runBody(f, fr)
	vm.spare = append(vm.spare, fr.values)
	fr.ended = true
	vm.at = caller
	vm.depth--
	return result
}

// takeValues returns room for a frame's values. It need not be clear, as each is set before it is used.
func (vm *machine) takeValues(n int) []value {
	if last := len(vm.spare) - 1; last >= 0 {
		values := vm.spare[last]
		vm.spare = vm.spare[:last]
		if cap(values) >= n {
			return values[:n]
		}
	}
	return make([]value, n)
}

func (vm *machine) runBody(f *ir.Func, fr *frame) value {
	for v := f.Entry().First(); ; {
		vm.at = v
		vm.spend(1)
		switch {
		case v.Op == ir.OpRet && v.NumArgs() == 0:
			return value{}
		case v.Op == ir.OpRet:
			return vm.operand(fr, v.Arg(0))
		case !v.Op.IsTerminator() || v.Op.IsCall():
			fr.values[v.ID] = vm.execute(fr, v)
			if vm.world != nil {
				vm.world.checkClaim(v, fr.values[v.ID])
			}
		}
		if j := vm.jump; j != nil {
			if j.frame != fr {
				return value{}
			}
			vm.popStack(min(j.stack, len(vm.stack)))
			v, vm.jump = j.call, nil
			fr.values[v.ID] = j.result
		}
		if v.Op.IsTerminator() {
			v = vm.follow(fr, v.Block(), vm.successor(fr, v))
		} else {
			v = v.Next()
		}
	}
}

// successor returns the edge that a terminator takes.
func (vm *machine) successor(fr *frame, v *ir.Value) int {
	switch v.Op {
	case ir.OpCondBr:
		return 1 - int(vm.defined(vm.operand(fr, v.Arg(0)), "branch on"))
	case ir.OpSwitch:
		x := vm.operand(fr, v.Arg(0))
		vm.defined(x, "switch on")
		if vm.world != nil {
			vm.world.noteSwitch(v, x.bits)
		}
		for i := 1; i < v.NumArgs(); i++ {
			if c := v.Arg(i); c.Uint() == x.bits && (x.large == nil || x.wide == c) {
				return i
			}
		}
	case ir.OpIndirectBr:
		address := vm.defined(vm.operand(fr, v.Arg(0)), "jump to")
		i := slices.IndexFunc(v.Block().Succs(), func(b *ir.Block) bool { return vm.blockAddress(b) == address })
		if i < 0 {
			vm.undefined("indirectbr to a block that it does not list")
		}
		return i
	case ir.OpUnreachable:
		vm.undefined("unreachable is reached")
	case ir.OpResume:
		vm.unsupported("exceptions")
	}
	return 0
}

// follow takes edge i, whose phis are assigned all at once, and returns the next instruction.
func (vm *machine) follow(fr *frame, from *ir.Block, i int) *ir.Value {
	if vm.world != nil {
		vm.world.noteEdge(from, i)
	}
	var room [8]value
	incoming, first := room[:0], from.Succs()[i].First()
	for phi := first; phi.Op == ir.OpPhi; phi = phi.Next() {
		incoming = append(incoming, vm.operand(fr, phi.Arg(from.SuccSlot(i))))
	}
	for _, x := range incoming {
		fr.values[first.ID] = x
		if vm.world != nil {
			vm.world.checkClaim(first, x)
		}
		first = first.Next()
	}
	return first
}

func (vm *machine) execute(fr *frame, v *ir.Value) value {
	if v.Op.IsCall() {
		return vm.call(fr, v)
	}
	var room [4]value
	args := room[:0]
	for i := range v.NumArgs() {
		args = append(args, vm.operand(fr, v.Arg(i)))
	}
	if vm.world != nil && (v.Op == ir.OpLoad || v.Op == ir.OpStore) {
		vm.world.checkErrnoAccess(args[len(args)-1], v.AliasTag())
	}
	if vm.world != nil && (v.Has(ir.Volatile) || v.Op == ir.OpConstrained) {
		vm.world.noteOrdered(v, slices.Clone(args))
	}
	switch v.Op {
	case ir.OpAlloca:
		return vm.alloca(v, vm.defined(args[0], "the size of an alloca is"))
	case ir.OpLoad:
		vm.defined(args[0], "load from")
		return vm.load(v.Type, args[0], v.Align(), v.AliasTag())
	case ir.OpStore:
		vm.defined(args[1], "store to")
		vm.store(v.AccessType(), args[1], v.Align(), v.AliasTag(), args[0])
		return value{}
	case ir.OpCmpXchg, ir.OpAtomicRMW:
		vm.defined(args[0], "atomic access to")
		return vm.atomic(v, args[0], args[1], args[len(args)-1])
	case ir.OpVAStart:
		vm.defined(args[0], "va_start on")
		vm.storeVAList(args[0], fr.varargs)
		return value{}
	case ir.OpConstrained:
		// Nothing that the interpreter runs changes the rounding mode, or reads the exception flags.
		return vm.compute(v, args)
	case ir.OpMaskedLoad, ir.OpGather:
		return vm.loadLanes(v.Type, args[0], args[1], args[2])
	case ir.OpMaskedStore, ir.OpScatter:
		vm.storeLanes(v.Arg(0).Type, args[1], args[2], args[0])
		return value{}
	case ir.OpNamed, ir.OpNamedAccess:
		vm.unsupported("%s", v.IntrinsicName())
	}
	if v.Op.IsPure() || v.Op.IsBinary() {
		return vm.compute(v, args)
	}
	return vm.intrinsic(v, args)
}

// alloca makes a stack object. One that a marker brings to life is dead until then.
func (vm *machine) alloca(v *ir.Value, count uint64) value {
	address := vm.allocate(stackObject, uint64(v.ElemType.Size())*min(count, maxMemory+1), v.Align())
	for user := range v.Users() {
		if user.Op == ir.OpLifetimeStart {
			vm.objectAt(address).dormant = true
			break
		}
	}
	return value{bits: address}
}

func (vm *machine) atomic(v *ir.Value, p, operand, replacement value) value {
	t := v.AccessType()
	old := vm.load(t, p, v.Align(), nil)
	if v.Op == ir.OpCmpXchg {
		equal := vm.scalar(operation{op: ir.OpICmp, pred: ir.EQ, result: ir.I1, operand: t}, old, operand)
		if vm.defined(equal, "cmpxchg compares") == 1 {
			vm.store(t, p, v.Align(), nil, replacement)
		}
		return value{large: &large{members: []value{old, equal}}}
	}
	if v.RMWOp() != ir.RMWXchg {
		op := [...]ir.Op{
			ir.RMWAdd: ir.OpAdd, ir.RMWSub: ir.OpSub, ir.RMWAnd: ir.OpAnd, ir.RMWNand: ir.OpAnd, ir.RMWOr: ir.OpOr, ir.RMWXor: ir.OpXor,
			ir.RMWMax: ir.OpSMax, ir.RMWMin: ir.OpSMin, ir.RMWUMax: ir.OpUMax, ir.RMWUMin: ir.OpUMin, ir.RMWFAdd: ir.OpFAdd, ir.RMWFSub: ir.OpFSub,
			ir.RMWFMax: ir.OpMaxNum, ir.RMWFMin: ir.OpMinNum,
		}[v.RMWOp()]
		replacement = vm.scalar(operation{op: op, result: t, operand: t}, old, operand)
	}
	if v.RMWOp() == ir.RMWNand {
		replacement = vm.scalar(operation{op: ir.OpXor, result: t, operand: t}, replacement, fromScalar(ir.ConstInt(t, -1)))
	}
	vm.store(t, p, v.Align(), nil, replacement)
	return old
}

// intrinsic runs what has an effect, or depends on more than its operands.
func (vm *machine) intrinsic(v *ir.Value, args []value) value {
	arg := func(i int) uint64 { return vm.defined(args[i], "an intrinsic is given") }
	pointer := func(i int) value { return value{bits: arg(i), loan: args[i].loan} }
	switch v.Op {
	case ir.OpMemcpy, ir.OpMemmove:
		if size := arg(2); size > 0 {
			if v.Op == ir.OpMemcpy {
				vm.checkDisjoint(arg(0), arg(1), size)
			}
			vm.move(pointer(0), pointer(1), size, v.Align(), v.SourceAlign())
		}
	case ir.OpMemset:
		if size := arg(2); size > 0 {
			vm.fill(pointer(0), size, v.Align(), args[1])
		}
	case ir.OpLifetimeStart, ir.OpLifetimeEnd:
		if o := vm.objectAt(args[0].bits); o != nil && o.storage == stackObject {
			o.dormant = v.Op == ir.OpLifetimeEnd
			vm.scramble(o)
		}
	case ir.OpStackSave:
		return value{bits: uint64(len(vm.stack))}
	case ir.OpStackRestore:
		vm.popStack(int(min(arg(0), uint64(len(vm.stack)))))
	case ir.OpVACopy:
		vm.storeVAList(pointer(0), vm.loadVAList(pointer(1)))
	case ir.OpAssume:
		if arg(0) == 0 {
			vm.undefined("an assumption is false")
		}
	case ir.OpIsConstant:
		return blur(v.Type, boolean(vm.Seed != 0))
	case ir.OpObjectSize:
		return blur(v.Type, integer(v.Type, arg(1)-1)) // unknown: 0 as a minimum, -1 as a maximum
	case ir.OpTrap:
		vm.halt(illegalInstructionStatus)
	case ir.OpFence, ir.OpVAEnd, ir.OpPrefetch:
	default:
		vm.unsupported("%s", v.Op)
	}
	return value{}
}
