package interp

import (
	"slices"

	"gocc/ir"
)

// maxDepth keeps runaway recursion within Go's own stack.
const maxDepth = 100_000

// A frame is one activation of a function.
type frame struct {
	values  []value // by ID
	varargs vaList
	ended   bool
}

func (vm *machine) operand(fr *frame, v *ir.Value) value {
	if v.IsConst() {
		return vm.constant(v)
	}
	return fr.values[v.ID]
}

// enter runs a defined function. site is the call, unless the C library makes it.
func (vm *machine) enter(f *ir.Func, args []value, site *ir.Value) value {
	if vm.depth++; vm.depth > maxDepth {
		vm.unsupported("calls nested more than %d deep", maxDepth)
	}
	vm.Called[f] = true
	fr, base, caller := &frame{values: make([]value, f.NumValues())}, len(vm.stack), vm.at
	for i, param := range f.Params {
		x := args[i]
		if attrs := f.Attrs.Param(i); attrs.Flags&ir.ByVal != 0 {
			size := uint64(attrs.Type.Size())
			x = value{bits: vm.allocate(stackObject, size, max(attrs.Align, attrs.Type.Align()))}
			vm.move(x.bits, vm.defined(args[i], "a struct is passed from"), size, 1, 1)
		}
		fr.values[param.ID] = x
	}
	if f.Type.Variadic && site != nil {
		fr.varargs = vm.layOutVarargs(site, args)
	}
	result := vm.runBody(f, fr)
	vm.popStack(base)
	fr.ended, vm.at = true, caller
	vm.depth--
	return result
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
	var room [16]value
	incoming, first := room[:0], from.Succs()[i].First()
	for phi := first; phi.Op == ir.OpPhi; phi = phi.Next() {
		incoming = append(incoming, vm.operand(fr, phi.Arg(from.SuccSlot(i))))
	}
	for _, x := range incoming {
		fr.values[first.ID], first = x, first.Next()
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
	switch v.Op {
	case ir.OpAlloca:
		return value{bits: vm.allocate(stackObject, uint64(v.ElemType.Size())*vm.defined(args[0], "the size of an alloca is"), v.Align())}
	case ir.OpLoad:
		return vm.load(v.Type, vm.defined(args[0], "load from"), v.Align())
	case ir.OpStore:
		vm.store(v.AccessType(), vm.defined(args[1], "store to"), v.Align(), args[0])
		return value{}
	case ir.OpCmpXchg, ir.OpAtomicRMW:
		return vm.atomic(v, vm.defined(args[0], "atomic access to"), args[1], args[len(args)-1])
	case ir.OpVAStart:
		vm.storeVAList(vm.defined(args[0], "va_start on"), fr.varargs)
		return value{}
	}
	if v.Op.IsPure() || v.Op.IsBinary() {
		return vm.compute(v, args)
	}
	return vm.intrinsic(v, args)
}

func (vm *machine) atomic(v *ir.Value, address uint64, operand, replacement value) value {
	t := v.AccessType()
	old := vm.load(t, address, v.Align())
	if v.Op == ir.OpCmpXchg {
		equal := vm.compare(ir.EQ, t, old, operand)
		if vm.defined(equal, "cmpxchg compares") == 1 {
			vm.store(t, address, v.Align(), replacement)
		}
		return value{large: &large{members: []value{old, equal}}}
	}
	if v.RMWOp() != ir.RMWXchg {
		op := [...]ir.Op{
			ir.RMWAdd: ir.OpAdd, ir.RMWSub: ir.OpSub, ir.RMWAnd: ir.OpAnd, ir.RMWNand: ir.OpAnd, ir.RMWOr: ir.OpOr, ir.RMWXor: ir.OpXor,
			ir.RMWMax: ir.OpSMax, ir.RMWMin: ir.OpSMin, ir.RMWUMax: ir.OpUMax, ir.RMWUMin: ir.OpUMin, ir.RMWFAdd: ir.OpFAdd, ir.RMWFSub: ir.OpFSub,
		}[v.RMWOp()]
		replacement = vm.scalar(operation{op: op, result: t, operand: t}, old, operand)
	}
	if v.RMWOp() == ir.RMWNand {
		replacement = vm.scalar(operation{op: ir.OpXor, result: t, operand: t}, replacement, fromScalar(ir.ConstInt(t, -1)))
	}
	vm.store(t, address, v.Align(), replacement)
	return old
}

// intrinsic runs what has an effect, or depends on more than its operands.
func (vm *machine) intrinsic(v *ir.Value, args []value) value {
	arg := func(i int) uint64 { return vm.defined(args[i], "an intrinsic is given") }
	switch v.Op {
	case ir.OpMemcpy, ir.OpMemmove:
		if size := arg(2); size > 0 {
			if v.Op == ir.OpMemcpy {
				vm.checkDisjoint(arg(0), arg(1), size)
			}
			vm.move(arg(0), arg(1), size, v.Align(), v.SourceAlign())
		}
	case ir.OpMemset:
		if size := arg(2); size > 0 {
			vm.fill(arg(0), size, v.Align(), args[1])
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
		vm.storeVAList(arg(0), vm.loadVAList(arg(1)))
	case ir.OpAssume:
		if arg(0) == 0 {
			vm.undefined("an assumption is false")
		}
	case ir.OpIsConstant:
		return boolean(vm.Seed != 0 && v.Arg(0).IsConst())
	case ir.OpObjectSize:
		return integer(v.Type, arg(1)-1) // unknown: 0 as a minimum, -1 as a maximum
	case ir.OpTrap:
		vm.halt(illegalInstructionStatus)
	case ir.OpFence, ir.OpVAEnd, ir.OpPrefetch:
	default:
		vm.unsupported("%s", v.Op)
	}
	return value{}
}
