package interp

import (
	"math/bits"
	"slices"

	"gocc/ir"
)

// compute runs an instruction that depends on its operands alone.
func (vm *machine) compute(v *ir.Value, args []value) value {
	x, operand := args[0], v.Arg(0).Type
	switch v.Op {
	case ir.OpExpect:
		return x
	case ir.OpFreeze:
		return vm.freeze(v.Type, x)
	case ir.OpBitcast:
		return bitcast(operand, v.Type, x)
	case ir.OpExtractElement, ir.OpInsertElement, ir.OpShuffleVector, ir.OpExtractValue, ir.OpInsertValue:
		if v.Op == ir.OpExtractElement || v.Op == ir.OpInsertElement {
			vm.guessed = vm.guessed || args[len(args)-1].unspecified != 0
		}
		return rearrange(v, args)
	}
	if step := v.Op.ReductionStep(); step != 0 {
		lanes := args[len(args)-1].members
		if len(args) == 1 {
			x, lanes = lanes[0], lanes[1:]
		}
		for _, lane := range lanes {
			x = vm.scalar(operation{op: step, flags: v.Flags, result: v.Type, operand: v.Type}, x, lane)
		}
		return x
	}
	if v.Type.IsVector() {
		return vm.computeLanes(v, args)
	}
	if operand.IsVector() {
		vm.unsupported("%s on vectors", v.Op)
	}
	return vm.computeLane(v, args)
}

func (vm *machine) computeLanes(v *ir.Value, args []value) value {
	operands := make([]value, len(args))
	return compose(v.Type, func(lane int) value {
		for i, arg := range args {
			if operands[i] = arg; v.Arg(i).Type.IsVector() {
				operands[i] = arg.members[lane]
			}
		}
		return vm.computeLane(v, operands)
	})
}

func (vm *machine) computeLane(v *ir.Value, args []value) value {
	op, operand := v.Op, v.Arg(0).Type.Scalar()
	switch op {
	case ir.OpGEP:
		return vm.elementAddress(v, args)
	case ir.OpSelect:
		return pick(v, args)
	case ir.OpConstrained:
		op = v.ConstrainedOp()
	case ir.OpPtrToInt:
		vm.revealAddress(args[0], value{}, false)
		args[0].loan.expose()
	case ir.OpICmp:
		if operand == ir.Ptr {
			vm.revealAddress(args[0], args[1], v.Pred.IsEquality())
			vm.revealAddress(args[1], args[0], v.Pred.IsEquality())
		}
		if vm.world != nil {
			vm.world.noteComparison(args[0].bits, args[1].bits)
		}
	}
	return vm.scalar(operation{op, v.Flags, v.Pred, v.Type.Scalar(), operand}, args...)
}

// pick runs a select, or one lane of it.
func pick(v *ir.Value, args []value) value {
	t, condition := v.Type.Scalar(), args[0]
	if condition.isPoison() {
		return poisonOf(t)
	}
	x := args[2-condition.bits]
	if condition.unspecified != 0 || v.Has(ir.NoSignedZeros) {
		return blur(t, x)
	}
	return x
}

func rearrange(v *ir.Value, args []value) value {
	x, last := args[0], args[len(args)-1]
	switch v.Op {
	case ir.OpExtractValue:
		for _, i := range v.Indices() {
			x = x.members[i]
		}
		return x
	case ir.OpInsertValue:
		return withMember(x, v.Indices(), last)
	case ir.OpShuffleVector:
		// A lane of -1 picks the poison in front.
		lanes := slices.Concat([]value{poison}, x.members, last.members)
		return compose(v.Type, func(i int) value { return lanes[1+v.Mask()[i]] })
	}
	switch {
	case last.isPoison() || last.bits >= uint64(len(x.members)):
		return poisonOf(v.Type)
	case v.Op == ir.OpExtractElement:
		return x.members[last.bits]
	}
	return withMember(x, []int{int(last.bits)}, args[1])
}

func withMember(x value, path []int, member value) value {
	if len(path) == 0 {
		return member
	}
	members := slices.Clone(x.members)
	members[path[0]] = withMember(members[path[0]], path[1:], member)
	return value{large: &large{members: members}}
}

// elementAddress runs a getelementptr.
func (vm *machine) elementAddress(v *ir.Value, args []value) value {
	address, t := args[0].bits, v.ElemType
	if args[0].isPoison() {
		return poison
	}
	for i := 1; i < len(args); i++ {
		index := int64(args[i].bits)
		if indexType := v.Arg(i).Type.Scalar(); indexType.Bits < 64 {
			index = signed(indexType, args[i].bits)
		}
		offset, stride := index*t.Size(), t.Size()
		if i > 1 {
			offset, stride, t = t.Offset(int(index)), t.Member(int(index)).Size(), t.Member(int(index))
		}
		if v.Has(ir.InBounds) && stride != 0 && index*stride/stride != index {
			return poison
		}
		next, carry := bits.Add64(address, uint64(offset), 0)
		mayBeAtNull := address == 0 && v.Block().Func.Has(ir.NullPointerIsValid)
		leaves := v.Has(ir.InBounds) && offset != 0 && !mayBeAtNull && !vm.inBounds(address, next)
		if args[i].isPoison() || v.Has(ir.NUW) && carry != 0 || leaves {
			return poison
		}
		address = next
	}
	// An access through a pointer that has strayed this far would be taken for one to another object.
	vm.guessed = vm.guessed || !sameObject(address, args[0].bits) && vm.objectAt(args[0].bits) != nil
	p := value{bits: address, loan: args[0].loan}
	if slices.ContainsFunc(args, value.isUnspecified) {
		return blur(ir.Ptr, p)
	}
	return p
}

// inBounds reports whether both addresses are in, or just past, one object. It
// gives a freed object, whose size is forgotten, the benefit of the doubt.
func (vm *machine) inBounds(a, b uint64) bool {
	o := vm.objectAt(a)
	if o == nil || o.function() != nil {
		vm.guessed = vm.guessed || a != 0
		return a != 0
	}
	return max(a-o.start, b-o.start) <= o.size
}
