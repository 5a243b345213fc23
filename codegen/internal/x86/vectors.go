package x86

import (
	"math"
	"slices"

	"gocc/codegen/internal/legalize"
	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/analysis"
	"gocc/mir"
)

// x86-lower-vectors spells the operations on legal vectors with what SSE has, which is
// irregular. It leaves only lane-wise arithmetic that is one instruction, and OpTargets,
// each of which names its instruction:
//
//	mul <4 x i32> %a, %b   =>   two PMULUDQ, for the even and the odd lanes, and shuffles
type lowerVectorsPass struct {
	pass.Required
	pass.Parallel
	target *Target
}

func (lowerVectorsPass) Name() string { return "x86-lower-vectors" }

func (p lowerVectorsPass) Run(f *ir.Func, am *pass.FunctionAnalyses) pass.Preserved {
	var work []*ir.Value
	for _, b := range analysis.DomTree.Result(f, am).Order {
		for v := range b.Instrs() {
			if v.Type.IsVector() || v.Op == ir.OpExtractElement {
				work = append(work, v)
			}
		}
	}
	l := vectorLowering{new(legalize.Builder), p.target.For(f)}
	// Users come first, so that they see their operands as they were written.
	for i := len(work) - 1; i >= 0; i-- {
		v := work[i]
		if v.IsDead() {
			v.Erase()
			continue
		}
		l.SetBefore(v)
		if result := l.lower(v); result != nil {
			v.Replace(l.as(result, v.Type))
		}
	}
	return pass.PreserveIf(len(work) > 0, analysis.CFG)
}

// A vectorLowering emits only what needs no further lowering.
type vectorLowering struct {
	*legalize.Builder
	*Subtarget
}

func vectorOf(lane *ir.Type) *ir.Type { return ir.Vector(lane, 8*xmmBytes/lane.Bits) }

func intVector(laneBytes uint8) *ir.Type { return vectorOf(ir.Int(8 * int(laneBytes))) }

// instr emits one instruction with a result of type t, in the form for registers of that size.
func (l vectorLowering) instr(op mir.Opcode, width uint8, t *ir.Type, args ...*ir.Value) *ir.Value {
	return l.exactly(forSize(op, sizeOf(t)), width, t, args...)
}

// exactly is like instr for an instruction that has only one size.
func (l vectorLowering) exactly(op mir.Opcode, width uint8, t *ir.Type, args ...*ir.Value) *ir.Value {
	unfolded := l.Builder.Builder
	unfolded.NoFold = true
	return unfolded.Emit(ir.OpTarget, 0, t, append([]*ir.Value{encodeOperation(op, width)}, args...)...)
}

// laneInstructions gives the instruction for each lane-wise operation that is one, at the widths of lane that it has.
var laneInstructions = [1 << 8]mir.Opcode{
	ir.OpAdd: PADD, ir.OpSub: PSUB, ir.OpAnd: PAND, ir.OpOr: POR, ir.OpXor: PXOR,
	ir.OpFAdd: ADDP, ir.OpFSub: SUBP, ir.OpFMul: MULP, ir.OpFDiv: DIVP, ir.OpSqrt: SQRTP, ir.OpFMA: FMAP, ir.OpFMulAdd: FMAP,
	ir.OpSAddSat: PADDS, ir.OpUAddSat: PADDUS, ir.OpSSubSat: PSUBS, ir.OpUSubSat: PSUBUS,
	ir.OpSMin: PMINS, ir.OpSMax: PMAXS, ir.OpUMin: PMINU, ir.OpUMax: PMAXU, ir.OpCtpop: PPOPCNT, ir.OpCtlz: PLZCNT,
	ir.OpFloor: ROUNDP, ir.OpCeil: ROUNDP, ir.OpFTrunc: ROUNDP, ir.OpRint: ROUNDP, ir.OpNearbyInt: ROUNDP,
}

// shiftInstructions gives the instructions that shift all lanes by one amount, and each by its own.
func shiftInstructions(op ir.Op) (uniform, variable mir.Opcode) {
	switch op {
	case ir.OpShl:
		return PSLL, PSLLV
	case ir.OpLShr:
		return PSRL, PSRLV
	}
	return PSRA, PSRAV
}

// apply emits an instruction whose width and result are those of its first operand.
func (l vectorLowering) apply(op mir.Opcode, args ...*ir.Value) *ir.Value {
	return l.instr(op, laneOf(args[0].Type), args[0].Type, args...)
}

func immediate(n int) *ir.Value { return ir.ConstInt(ir.I32, int64(n)) }

// as reinterprets x as type t.
func (l vectorLowering) as(x *ir.Value, t *ir.Type) *ir.Value {
	if x.Op == ir.OpBitcast && x.Arg(0).Type.IsVector() {
		x = x.Arg(0)
	}
	return l.Cast(ir.OpBitcast, x, t)
}

// same returns the register of x as one of type t, of which it is the start, or which is the start of it.
func (l vectorLowering) same(x *ir.Value, t *ir.Type) *ir.Value {
	return l.exactly(mir.Copy, xmmBytes, t, x)
}

// intsLike returns the type with the size of t and integer lanes of the given size.
func intsLike(t *ir.Type, laneBytes uint8) *ir.Type {
	return ir.Vector(ir.Int(8*int(laneBytes)), int(sizeOf(t)/laneBytes))
}

func (l vectorLowering) ints(x *ir.Value, laneBytes uint8) *ir.Value {
	return l.as(x, intsLike(x.Type, laneBytes))
}

// op applies a lane-wise operator that is one instruction, to y as x's type.
func (l vectorLowering) op(op ir.Op, x, y *ir.Value) *ir.Value {
	return l.Binary(op, 0, x, l.as(y, x.Type))
}

func (l vectorLowering) opConst(op ir.Op, x *ir.Value, n int64) *ir.Value {
	return l.op(op, x, ir.ConstInt(x.Type, n))
}

// blend returns the bits of x where the integer vector mask has ones, and those of y elsewhere.
func (l vectorLowering) blend(mask, x, y *ir.Value) *ir.Value {
	return l.op(ir.OpOr, l.op(ir.OpAnd, mask, x), l.op(ir.OpAnd, l.Not(mask), y))
}

func signBit(t *ir.Type) int64 { return math.MinInt64 >> (64 - t.Scalar().Bits) }

// lower returns what replaces v, as a vector of any type, or nil if v can stay.
func (l vectorLowering) lower(v *ir.Value) *ir.Value {
	if v.NumArgs() == 0 || v.Op == ir.OpPhi {
		return nil
	}
	x, y := v.Arg(0), v.Arg(min(1, v.NumArgs()-1))
	if isMask(v.Type) {
		return l.lowerMask(v)
	}
	lane := laneOf(v.Type)
	switch v.Op {
	case ir.OpAnd, ir.OpOr, ir.OpXor:
		return l.ternaryLogic(v)
	case ir.OpSelect:
		if x.Type == ir.I1 && sizeOf(v.Type) > xmmBytes {
			return l.blend(l.broadcast(intsLike(v.Type, 4), l.Cast(ir.OpSExt, x, ir.I32)), y, v.Arg(2))
		}
	case ir.OpCtpop, ir.OpCtlz:
		return l.apply(laneInstructions[v.Op], x)
	case ir.OpFloor, ir.OpCeil, ir.OpFTrunc, ir.OpRint, ir.OpNearbyInt:
		return l.round(v.Op, x)
	case ir.OpBSwap:
		return l.moveBytes(x, func(i int) int { return int(lane) - 1 - i })
	case ir.OpFShl, ir.OpFShr:
		return l.funnelShift(v)
	case ir.OpMul:
		return l.multiply(x, y)
	case ir.OpUMulHigh, ir.OpSMulHigh:
		return l.multiplyHigh(x, y, v.Op == ir.OpSMulHigh)
	case ir.OpShl, ir.OpLShr, ir.OpAShr:
		return l.shift(v.Op, x, y)
	case ir.OpSExt:
		return l.spread(x, v.Type)
	case ir.OpSMin, ir.OpSMax, ir.OpUMin, ir.OpUMax:
		return l.extreme(v.Op, x, y)
	case ir.OpAbs:
		return l.absolute(x)
	case ir.OpSAddSat, ir.OpUAddSat, ir.OpSSubSat, ir.OpUSubSat:
		return l.apply(laneInstructions[v.Op], x, y)
	case ir.OpFMA, ir.OpFMulAdd:
		return l.fused(x, y, v.Arg(2))
	case ir.OpSqrt:
		return l.apply(SQRTP, x)
	case ir.OpFNeg:
		return l.opConst(ir.OpXor, l.ints(x, lane), signBit(v.Type))
	case ir.OpFAbs:
		return l.opConst(ir.OpAnd, l.ints(x, lane), ^signBit(v.Type))
	case ir.OpCopySign:
		return l.blend(ir.ConstInt(intsLike(v.Type, lane), signBit(v.Type)), y, x)
	case ir.OpShuffleVector:
		if x.Type != v.Type {
			return l.joinOrHalve(v)
		}
		if scalar := splatOf(v); scalar != nil && !scalar.IsConst() && l.hasFor(SPLAT, v.Type) {
			return l.broadcast(v.Type, scalar)
		}
		return l.shuffle(x, y, v.Mask())
	case ir.OpExtractElement:
		return l.extract(x, int(y.Uint()))
	case ir.OpInsertElement:
		return l.lowerInsert(v)
	}
	return nil
}

// splatOf returns the scalar that all the defined lanes of v are, or nil.
func splatOf(v *ir.Value) (scalar *ir.Value) {
	for i := range v.Type.Len {
		switch lane := laneValue(v, i); {
		case lane == nil || scalar != nil && !lane.IsUndefined() && lane != scalar:
			return nil
		case !lane.IsUndefined():
			scalar = lane
		}
	}
	return scalar
}

// laneValue returns the scalar in lane i of v, if it can be seen.
func laneValue(v *ir.Value, i int) *ir.Value {
	const deepest = 20
	for range deepest {
		switch {
		case v.IsConst():
			return v.Member(i)
		case v.Op == ir.OpInsertElement && v.Arg(2).Int() == int64(i):
			return v.Arg(1)
		case v.Op == ir.OpInsertElement:
			v = v.Arg(0)
		case v.Op == ir.OpShuffleVector && v.Mask()[i] < 0:
			return ir.Poison(v.Type.Elem)
		case v.Op == ir.OpShuffleVector:
			n := v.Arg(0).Type.Len
			v, i = v.Arg(v.Mask()[i]/n), v.Mask()[i]%n
		default:
			return nil
		}
	}
	return nil
}

// compare returns all ones in the lanes where the integers x and y satisfy p.
func (l vectorLowering) compare(p ir.Pred, x, y *ir.Value) *ir.Value {
	lane := laneOf(x.Type)
	switch {
	case p == ir.NE || p == ir.SLE || p == ir.SGE:
		return l.Not(l.compare(p.Inverse(), x, y))
	case p == ir.SLT || p == ir.ULT || p == ir.UGE:
		return l.compare(p.Swapped(), y, x)
	case p.IsUnsigned() && analysis.IsNonNegative(x) && analysis.IsNonNegative(y):
		return l.compare(p.Signed(), x, y)
	case p == ir.ULE && l.hasFor(PMINU, x.Type):
		return l.compare(ir.EQ, l.apply(PMINU, x, y), x)
	case p == ir.ULE && lane <= 2:
		return l.compare(ir.EQ, l.apply(PSUBUS, x, y), ir.Zero(x.Type))
	case p.IsUnsigned():
		return l.compare(p.Signed(), l.opConst(ir.OpXor, x, signBit(x.Type)), l.opConst(ir.OpXor, y, signBit(x.Type)))
	case p == ir.EQ && l.has(PCMPEQ, lane):
		return l.apply(PCMPEQ, x, y)
	case p == ir.SGT && l.has(PCMPGT, lane):
		return l.apply(PCMPGT, x, y)
	}
	return l.ints(l.compareHalves(p, x, y), 8)
}

// compareHalves compares 64-bit lanes for EQ or SGT by their halves.
func (l vectorLowering) compareHalves(p ir.Pred, x, y *ir.Value) *ir.Value {
	equal := l.apply(PCMPEQ, l.ints(x, 4), l.ints(y, 4))
	if p == ir.EQ {
		return l.op(ir.OpAnd, equal, l.shuffle(equal, equal, []int{1, 0, 3, 2}))
	}
	// If the upper halves are equal, the borrow from the lower ones decides.
	upper := l.op(ir.OpOr, l.op(ir.OpAnd, equal, l.op(ir.OpSub, y, x)), l.apply(PCMPGT, l.ints(x, 4), l.ints(y, 4)))
	return l.shuffle(upper, upper, []int{1, 1, 3, 3})
}

func (l vectorLowering) compareFloats(p ir.Pred, x, y *ir.Value) *ir.Value {
	masks := intsLike(x.Type, laneOf(x.Type))
	code, swapped, ok := maskForm(p)
	switch {
	case l.features.includes(avx):
		code = int64(slices.Index(floatPredicates, p))
	case p == ir.FFalse:
		return ir.Zero(masks)
	case p == ir.FONE:
		return l.op(ir.OpOr, l.compareFloats(ir.FOLT, x, y), l.compareFloats(ir.FOGT, x, y))
	case !ok:
		return l.Not(l.compareFloats(p.Inverse(), x, y))
	case swapped:
		x, y = y, x
	}
	return l.instr(CMPP, laneOf(x.Type), masks, x, y, immediate(int(code)))
}

func (l vectorLowering) extreme(op ir.Op, x, y *ir.Value) *ir.Value {
	lane := laneOf(x.Type)
	switch {
	case l.hasFor(laneInstructions[op], x.Type):
		return l.apply(laneInstructions[op], x, y)
	case lane == 2 && op == ir.OpUMin:
		return l.op(ir.OpSub, x, l.apply(PSUBUS, x, y))
	case lane == 2:
		return l.op(ir.OpAdd, y, l.apply(PSUBUS, x, y))
	case op == ir.OpSMax && y.IsZero():
		return l.op(ir.OpAnd, l.compare(ir.SGT, x, y), x)
	}
	mask := l.compare(op.MinMaxPred(), x, y)
	if blended := l.Blend(l.Builder, mask, x, y); blended != nil {
		return blended
	}
	return l.blend(mask, x, y)
}

func (l vectorLowering) absolute(x *ir.Value) *ir.Value {
	switch lane := laneOf(x.Type); {
	case l.hasFor(PABS, x.Type):
		return l.apply(PABS, x)
	case lane < 4:
		return l.apply([...]mir.Opcode{PMINU, PMAXS}[lane-1], x, l.op(ir.OpSub, ir.Zero(x.Type), x))
	}
	sign := l.shiftBy(ir.OpAShr, l.ints(x, 4), 31)
	if laneOf(x.Type) == 8 {
		sign = l.apply(PSHUFD, sign, laneSelector(2, 1, 1, 3, 3))
	}
	return l.op(ir.OpSub, l.op(ir.OpXor, x, sign), sign)
}
