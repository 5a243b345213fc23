package ir

import (
	"fmt"
	"strings"
)

// typeFault describes an instruction that is not well typed.
func typeFault(v *Value) string {
	if v.Op == OpSwitch {
		return "the cases of a switch must be distinct integers of its operand's type"
	}
	var operands []string
	for _, arg := range v.Args() {
		operands = append(operands, arg.Type.String())
	}
	return fmt.Sprintf("%s cannot take (%s) and yield %s", v.Op, strings.Join(operands, ", "), v.Type)
}

// wellTyped reports whether an instruction's operands and result fit its opcode.
func wellTyped(v *Value) bool {
	switch op := v.Op; {
	case op.is(integers):
		return v.Type.Scalar().IsInt() && takesOwnType(v)
	case op.is(floats):
		return v.Type.Scalar().IsFloat() && takesOwnType(v)
	case op == OpConstrained:
		return constrainedFits(v)
	case op.is(masked):
		return maskedAccessFits(v)
	case op.is(named):
		return v.IntrinsicName() != ""
	case op.is(cast):
		return v.NumArgs() == 1 && castFits(op, v.Arg(0).Type, v.Type)
	case op.is(call):
		return callFits(v)
	case op.is(terminator):
		return terminatorFits(v)
	case op.is(members):
		return v.NumArgs() > 0 && memberAccessFits(v)
	case op.is(memory):
		return memoryAccessFits(v)
	}
	return otherFits(v)
}

func takesOwnType(v *Value) bool {
	switch t := v.Type; {
	case v.Op.is(three):
		return v.takes(t, t, t)
	case v.Op.is(two):
		return v.takes(t, t)
	}
	return v.takes(v.Type)
}

// takes reports whether v's operands have exactly the given types; nil stands for any.
func (v *Value) takes(types ...*Type) bool {
	if v.NumArgs() != len(types) {
		return false
	}
	for i, t := range types {
		if t != nil && v.Arg(i).Type != t {
			return false
		}
	}
	return true
}

func castFits(op Op, from, to *Type) bool {
	a, b := from.Scalar(), to.Scalar()
	if op == OpBitcast {
		return from.Bits == to.Bits && from.Bits > 0 && (a == Ptr) == (b == Ptr)
	}
	if from.WithScalar(b) != to {
		return false
	}
	switch op {
	case OpTrunc:
		return a.IsInt() && b.IsInt() && a.Bits > b.Bits
	case OpZExt, OpSExt:
		return a.IsInt() && b.IsInt() && a.Bits < b.Bits
	case OpFPTrunc:
		return a.IsFloat() && b.IsFloat() && a.Bits > b.Bits
	case OpFPExt:
		return a.IsFloat() && b.IsFloat() && a.Bits < b.Bits
	case OpFPToUI, OpFPToSI:
		return a.IsFloat() && b.IsInt()
	case OpUIToFP, OpSIToFP:
		return a.IsInt() && b.IsFloat()
	case OpPtrToInt:
		return a == Ptr && b.IsInt()
	}
	return a.IsInt() && b == Ptr
}

func callFits(v *Value) bool {
	signature, n := v.ElemType, v.NumArgs()-1
	if n < len(signature.Params) || n > len(signature.Params) && !signature.Variadic {
		return false
	}
	for i, t := range signature.Params {
		if v.Arg(i+1).Type != t {
			return false
		}
	}
	return v.Arg(0).Type == Ptr && v.Type == signature.Result
}

func terminatorFits(v *Value) bool {
	switch v.Op {
	case OpRet:
		if result := v.block.Func.Type.Result; result != Void {
			return v.takes(result)
		}
	case OpCondBr:
		return v.takes(I1)
	case OpIndirectBr:
		return v.takes(Ptr)
	case OpResume:
		return v.takes(nil)
	case OpSwitch:
		seen := map[*Value]bool{}
		for i, arg := range v.Args() {
			if i > 0 && (arg.Op != OpConstInt || arg.Type != v.Arg(0).Type || seen[arg]) {
				return false
			}
			seen[arg] = i > 0
		}
		return v.Arg(0).Type.IsInt()
	}
	return v.takes()
}

func memberAccessFits(v *Value) bool {
	whole := v.Arg(0).Type
	switch v.Op {
	case OpExtractElement:
		return v.takes(nil, nil) && whole.IsVector() && v.Type == whole.Elem && v.Arg(1).Type.IsInt()
	case OpInsertElement:
		return whole.IsVector() && v.takes(v.Type, whole.Elem, nil) && v.Arg(2).Type.IsInt()
	case OpShuffleVector:
		for _, pick := range v.Mask() {
			if pick >= 2*whole.Len {
				return false
			}
		}
		return whole.IsVector() && v.takes(whole, whole) && v.Type == Vector(whole.Elem, len(v.Mask()))
	}
	member := whole
	for _, i := range v.Indices() {
		if !member.IsAggregate() || i < 0 || i >= member.NumMembers() {
			return false
		}
		member = member.Member(i)
	}
	if v.Op == OpExtractValue {
		return v.takes(whole) && v.Type == member
	}
	return v.takes(v.Type, member)
}

func memoryAccessFits(v *Value) bool {
	switch v.Op {
	case OpAlloca:
		return v.takes(nil) && v.Arg(0).Type.IsInt()
	case OpGEP:
		return v.NumArgs() > 0 && gepFits(v)
	case OpStore:
		return v.takes(nil, Ptr) && v.Arg(0).Type != Void
	case OpFence, OpStackSave:
		return v.takes()
	case OpCmpXchg:
		return v.takes(Ptr, nil, nil) && v.Arg(1).Type == v.Arg(2).Type
	case OpAtomicRMW:
		return v.takes(Ptr, v.Type)
	case OpMemcpy, OpMemmove:
		return v.takes(Ptr, Ptr, I64)
	case OpMemset:
		return v.takes(Ptr, I8, I64)
	case OpVACopy:
		return v.takes(Ptr, Ptr)
	}
	return v.takes(Ptr)
}

func gepFits(v *Value) bool {
	t := v.ElemType
	for i := 1; i < v.NumArgs(); i++ {
		index := v.Arg(i).Splat()
		switch {
		case !index.Type.Scalar().IsInt():
			return false
		case i == 1:
		case t.Kind == StructKind && index.Op == OpConstInt && index.Uint() < uint64(len(t.Fields)):
			t = t.Fields[index.Uint()]
		case t.Elem == nil:
			return false
		default:
			t = t.Elem
		}
	}
	return v.Arg(0).Type.Scalar() == Ptr
}

func otherFits(v *Value) bool {
	t := v.Type
	switch op := v.Op; {
	case op == OpICmp, op == OpFCmp:
		return v.takes(nil, nil) && v.Arg(0).Type == v.Arg(1).Type && t == v.Arg(0).Type.WithScalar(I1) &&
			v.Pred.IsFloat() == (op == OpFCmp) && v.Arg(0).Type.Scalar().IsFloat() == (op == OpFCmp)
	case op == OpSelect:
		return v.takes(I1, t, t) || v.takes(t.WithScalar(I1), t, t)
	case op == OpFreeze, op == OpPin:
		return v.takes(t)
	case op == OpTypeID:
		return v.takes(Ptr) && t == I32
	case op == OpAssume:
		return v.takes(I1)
	case op.is(overflow):
		return len(t.Fields) == 2 && v.takes(t.Fields[0], t.Fields[0])
	case op == OpReduceFAdd, op == OpReduceFMul:
		return v.takes(t, nil) && v.Arg(1).Type.IsVector() && v.Arg(1).Type.Elem == t
	case op.is(reduction):
		return v.takes(nil) && v.Arg(0).Type.IsVector() && v.Arg(0).Type.Elem == t
	case op == OpPhi:
		for _, arg := range v.Args() {
			if arg.Type != t {
				return false
			}
		}
	}
	return true
}
