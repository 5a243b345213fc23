package ir

import "slices"

// Fold returns the constant that an instruction computes, or nil if an operand
// is not constant or the result is not known until run time.
func (v *Value) Fold() *Value {
	for i := range v.NumArgs() {
		if !v.Arg(i).IsConst() {
			return nil
		}
	}
	var room [4]*Value
	return v.FoldWith(v.AppendArgs(room[:0])...)
}

// FoldOp is like [Value.Fold] for an operation that needs nothing but a result
// type and operands, such as an operator, a cast or an intrinsic.
func FoldOp(op Op, t *Type, args ...*Value) *Value {
	return (&Value{Op: op, Type: t}).FoldWith(args...)
}

// FoldCmp is like [Value.Fold] for a comparison.
func FoldCmp(pred Pred, x, y *Value) *Value {
	return (&Value{Op: OpICmp, Type: x.Type.WithScalar(I1), Pred: pred}).FoldWith(x, y)
}

// FoldWith is like [Value.Fold] with args in place of the instruction's operands.
// Undefined behaviour, such as division by zero, is not folded. Flags are ignored,
// which is a refinement, and an undef operand counts as zero.
func (v *Value) FoldWith(args ...*Value) *Value {
	for _, arg := range args {
		if !arg.IsConst() {
			return nil
		}
	}
	if !v.Op.is(pure|binary) || len(args) == 0 {
		return nil
	}
	switch v.Op {
	case OpPart, OpJoin, OpTarget, OpNamed:
		return nil
	case OpExpect:
		return args[0]
	case OpFreeze:
		return foldFreeze(args[0])
	case OpBitcast:
		return foldBitcast(args[0], v.Type)
	case OpExtractElement, OpInsertElement, OpShuffleVector, OpExtractValue, OpInsertValue:
		return v.foldMembers(args)
	case OpReduceFAdd, OpReduceFMul:
		return foldReduction(v.Op, args[0], args[1], 0)
	case OpSelect:
		if args[0].Type == I1 {
			return foldSelect(args[0], args[1], args[2])
		}
	}
	if v.Op.ReductionStep() != opErased {
		return foldReduction(v.Op, args[0].Member(0), args[0], 1)
	}
	if v.Type.Kind == VectorKind {
		return v.foldLanes(args)
	}
	return v.foldScalar(v.Type, args)
}

func (v *Value) foldLanes(args []*Value) *Value {
	lanes, operands := make([]*Value, v.Type.Len), make([]*Value, len(args))
	for i := range lanes {
		for j, arg := range args {
			operands[j] = arg
			if arg.Type.Kind == VectorKind {
				operands[j] = arg.Member(i)
			}
		}
		lanes[i] = v.foldScalar(v.Type.Elem, operands)
		if lanes[i] == nil {
			return nil
		}
	}
	return ConstVector(lanes...)
}

func (v *Value) foldScalar(t *Type, operands []*Value) *Value {
	if v.Op == OpSelect {
		return foldSelect(operands[0], operands[1], operands[2])
	}
	var room [4]*Value
	args, numeric := room[:0], true
	for _, arg := range operands {
		switch {
		case arg.Type.Kind == VectorKind:
			return nil
		case arg.Op == OpPoison:
			return Poison(t)
		case arg.Op == OpUndef:
			arg = Zero(arg.Type)
		}
		numeric = numeric && (arg.Op == OpConstInt || arg.Op == OpConstFloat)
		args = append(args, arg)
	}
	switch {
	case v.Op == OpGEP:
		return foldGEP(v.ElemType, args)
	case !numeric && (v.Op == OpICmp || v.Op == OpFCmp):
		return foldAddressCmp(v.Pred, args[0], args[1])
	case !numeric:
		return nil
	case v.Op == OpICmp || v.Op == OpFCmp:
		return ConstBool(holds(v.Pred, args[0], args[1]))
	case v.Op.is(cast):
		return foldCast(v.Op, args[0], t)
	case args[0].Op == OpConstFloat:
		return foldFloat(v.Op, args)
	}
	return foldInt(v.Op, t, args)
}

func foldSelect(cond, x, y *Value) *Value {
	switch {
	case cond.Op == OpPoison:
		return Poison(x.Type)
	case cond.Op == OpUndef || cond.IsZero():
		return y
	case cond.IsOne():
		return x
	}
	return nil
}

func foldFreeze(x *Value) *Value {
	switch x.Op {
	case OpUndef, OpPoison:
		return Zero(x.Type)
	case OpConstVector, OpConstAggregate:
		members := x.AppendArgs(nil)
		for i, member := range members {
			members[i] = foldFreeze(member)
		}
		return constFromMembers(x.Type, members)
	}
	return x
}

func constFromMembers(t *Type, members []*Value) *Value {
	if t.Kind == VectorKind {
		return ConstVector(members...)
	}
	return ConstAggregate(t, members...)
}

// maxFoldedMembers keeps a chain of insertvalues into a large array from taking quadratic time.
const maxFoldedMembers = 256

func (v *Value) foldMembers(args []*Value) *Value {
	x := args[0]
	switch v.Op {
	case OpExtractValue:
		for _, i := range v.Indices() {
			x = x.Member(i)
		}
		return x
	case OpInsertValue:
		return withMember(x, v.Indices(), args[1])
	case OpShuffleVector:
		lanes := make([]*Value, v.Type.Len)
		for i, pick := range v.Mask() {
			lanes[i] = Poison(v.Type.Elem)
			if pick >= 0 {
				lanes[i] = args[pick/x.Type.Len].Member(pick % x.Type.Len)
			}
		}
		return ConstVector(lanes...)
	}
	index := args[len(args)-1]
	switch {
	case index.Op != OpConstInt:
		return nil
	case index.Uint() >= uint64(x.Type.Len):
		return Poison(v.Type)
	case v.Op == OpExtractElement:
		return x.Member(int(index.Uint()))
	}
	return withMember(x, []int{int(index.Uint())}, args[1])
}

func withMember(x *Value, path []int, member *Value) *Value {
	if len(path) == 0 {
		return member
	}
	if x.Type.NumMembers() > maxFoldedMembers {
		return nil
	}
	members := make([]*Value, x.Type.NumMembers())
	for i := range members {
		members[i] = x.Member(i)
	}
	members[path[0]] = withMember(members[path[0]], path[1:], member)
	if members[path[0]] == nil {
		return nil
	}
	return constFromMembers(x.Type, members)
}

// ReductionStep returns the binary operation that a vector reduction repeats, and 0 for other opcodes.
func (op Op) ReductionStep() Op { return reductionSteps[op] }

var reductionSteps = [1 << 8]Op{
	OpReduceAdd: OpAdd, OpReduceMul: OpMul, OpReduceAnd: OpAnd, OpReduceOr: OpOr, OpReduceXor: OpXor,
	OpReduceSMin: OpSMin, OpReduceSMax: OpSMax, OpReduceUMin: OpUMin, OpReduceUMax: OpUMax,
	OpReduceFAdd: OpFAdd, OpReduceFMul: OpFMul,
}

func foldReduction(op Op, start, vector *Value, firstLane int) *Value {
	for i := firstLane; i < vector.Type.Len && start != nil; i++ {
		start = FoldOp(op.ReductionStep(), start.Type, start, vector.Member(i))
	}
	return start
}

func foldGEP(elem *Type, args []*Value) *Value {
	if slices.ContainsFunc(args[1:], func(index *Value) bool { return index.Op != OpConstInt }) {
		return nil
	}
	gep := newConst(OpGEP, Ptr, args...)
	gep.ElemType = elem
	offset := gep.GEPOffset(nil)
	switch base := args[0]; base.Op {
	case OpConstInt:
		return ConstInt(Ptr, base.Int()+offset)
	case OpGlobal, OpAddress, OpBlockAddress:
		return ConstAddress(Ptr, base, offset)
	}
	return nil
}

// SymbolOffset splits a constant pointer into a symbol and an offset. The symbol is nil for any other value.
func (v *Value) SymbolOffset() (*Global, int64) {
	var offset int64
	if v.Op == OpAddress && v.Type == Ptr {
		v, offset = v.Arg(0), v.Offset()
	}
	if v.Op != OpGlobal {
		return nil, 0
	}
	return v.Global(), offset
}

func foldAddressCmp(pred Pred, x, y *Value) *Value {
	if x.Op == OpConstInt {
		pred, x, y = pred.Swapped(), y, x
	}
	a, aOffset := x.SymbolOffset()
	b, bOffset := y.SymbolOffset()
	switch {
	case a == nil || pred.IsSigned(): // an object may lie across the point where the sign changes
		return nil
	case a == b && (pred.IsEquality() || aOffset >= 0 && bOffset >= 0):
		// Symbols lie in the lower half of the address space, so only a step back could wrap.
		return ConstBool(holds(pred, ConstInt(I64, aOffset), ConstInt(I64, bOffset)))
	case y.IsZero() && a.Linkage != ExternWeak && a.Kind != AliasSymbol && aOffset >= 0:
		// A weak reference may stay null, and an alias may stand for one.
		return ConstBool(holds(pred, ConstInt(I64, 1), ConstInt(I64, 0)))
	case b != nil && a != b && pred.IsEquality() && a.ownsAddress(aOffset) && b.ownsAddress(bOffset):
		return ConstBool(pred == NE)
	}
	return nil
}

// ownsAddress reports whether no other symbol can cover the byte at offset in g.
func (g *Global) ownsAddress(offset int64) bool {
	// Another definition may be an alias or have another size, and an unnamed one may be merged with its like.
	if g.IsInterposable() || g.UnnamedAddr {
		return false
	}
	return g.Kind == FuncSymbol && offset == 0 || g.Kind == VarSymbol && offset >= 0 && offset < g.Type.size
}
