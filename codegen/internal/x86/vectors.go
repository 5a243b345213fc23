package x86

import (
	"math"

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
	ir.OpSMin: PMINS, ir.OpSMax: PMAXS, ir.OpUMin: PMINU, ir.OpUMax: PMAXU,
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
	lane := laneOf(v.Type)
	switch v.Op {
	case ir.OpMul:
		return l.multiply(x, y)
	case ir.OpUMulHigh, ir.OpSMulHigh:
		return l.multiplyHigh(x, y, v.Op == ir.OpSMulHigh)
	case ir.OpShl, ir.OpLShr, ir.OpAShr:
		return l.shift(v.Op, x, y)
	case ir.OpSExt:
		if x.Op == ir.OpFCmp {
			return l.compareFloats(x.Pred, x.Arg(0), x.Arg(1))
		}
		return l.compare(x.Pred, x.Arg(0), x.Arg(1))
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
		return l.shuffle(x, y, v.Mask())
	case ir.OpExtractElement:
		return l.extract(x, int(y.Uint()))
	case ir.OpInsertElement:
		return l.lowerInsert(v)
	}
	return nil
}

// fused returns x*y + z, and takes over the negation of an operand.
func (l vectorLowering) fused(x, y, z *ir.Value) *ir.Value {
	if y.Op == ir.OpFNeg {
		x, y = y, x
	}
	switch {
	case x.Op == ir.OpFNeg:
		return l.apply(FNMAP, z, x.Arg(0), y)
	case z.Op == ir.OpFNeg:
		return l.apply(FMSP, z.Arg(0), x, y)
	}
	return l.apply(FMAP, z, x, y)
}

func (l vectorLowering) multiply(x, y *ir.Value) *ir.Value {
	lane := laneOf(x.Type)
	if lane == 4 {
		if product := l.multiplyWords(x, y); product != nil {
			return product
		}
	}
	switch {
	case l.has(PMULL, lane):
		return l.apply(PMULL, x, y)
	case lane == 1:
		x, y = l.ints(x, 2), l.ints(y, 2)
		odd := l.apply(PMULL, l.shiftBy(ir.OpLShr, x, 8), l.opConst(ir.OpAnd, y, 0xff00))
		return l.op(ir.OpOr, l.opConst(ir.OpAnd, l.apply(PMULL, x, y), 0xff), odd)
	case lane == 4:
		even, odd := l.wideProducts(x, y)
		return l.shuffle(l.ints(even, 4), l.ints(odd, 4), []int{0, 4, 2, 6})
	}
	product, cross := l.apply(PMULUDQ, x, y), ir.Zero(x.Type)
	for _, pair := range [...][2]*ir.Value{{x, y}, {y, x}} {
		if hasZeroUpperHalves(pair[0]) {
			continue
		}
		if term := l.apply(PMULUDQ, l.shiftBy(ir.OpLShr, pair[0], 32), pair[1]); cross.IsZero() {
			cross = term
		} else {
			cross = l.op(ir.OpAdd, cross, term)
		}
	}
	if cross.IsZero() {
		return product
	}
	return l.op(ir.OpAdd, product, l.shiftBy(ir.OpShl, cross, 32))
}

func hasZeroUpperHalves(v *ir.Value) bool { return unsignedBounds(32).holds(v) }

// wideProducts multiplies the even and the odd 32-bit lanes into 64 bits, unsigned.
func (l vectorLowering) wideProducts(x, y *ir.Value) (even, odd *ir.Value) {
	oddLanes := func(v *ir.Value) *ir.Value {
		if splatOf(v) != nil {
			return v
		}
		return l.shuffle(v, v, []int{1, 1, 3, 3})
	}
	return l.apply(PMULUDQ, x, y), l.apply(PMULUDQ, oddLanes(x), oddLanes(y))
}

func (l vectorLowering) multiplyHigh(x, y *ir.Value, signed bool) *ir.Value {
	if laneOf(x.Type) == 2 {
		return l.apply(map[bool]mir.Opcode{false: PMULHUW, true: PMULHW}[signed], x, y)
	}
	even, odd := l.wideProducts(x, y)
	high := l.ints(l.shuffle(l.ints(even, 4), l.ints(odd, 4), []int{1, 5, 3, 7}), 4)
	if !signed {
		return high
	}
	// A negative factor was taken as 2^32 too large.
	excess := l.op(ir.OpAdd, l.op(ir.OpAnd, l.shiftBy(ir.OpAShr, x, 31), y), l.op(ir.OpAnd, l.shiftBy(ir.OpAShr, y, 31), x))
	return l.op(ir.OpSub, high, excess)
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

func (l vectorLowering) shift(op ir.Op, x, amounts *ir.Value) *ir.Value {
	lane := laneOf(x.Type)
	uniform, variable := shiftInstructions(op)
	switch n := splatOf(amounts); {
	case n != nil && n.Op == ir.OpConstInt:
		return l.shiftBy(op, x, int(n.Uint()%uint64(8*lane)))
	case l.has(variable, lane):
		return l.apply(variable, x, amounts)
	case n != nil && l.has(uniform, lane):
		return l.apply(uniform, x, l.instr(MOVTOV, 4, x.Type, l.Resize(n, ir.I32, false)))
	case op == ir.OpShl && amounts.IsConst() && lane < 8:
		return l.multiply(x, l.Binary(ir.OpShl, 0, ir.ConstInt(x.Type, 1), amounts))
	}
	lanes := make([]*ir.Value, x.Type.Len)
	for i := range lanes {
		lanes[i] = l.Binary(op, 0, l.extract(x, i), l.extract(amounts, i))
	}
	return l.build(x.Type, lanes)
}

// shiftBy shifts each lane by the same constant.
func (l vectorLowering) shiftBy(op ir.Op, x *ir.Value, n int) *ir.Value {
	lane := laneOf(x.Type)
	switch {
	case n == 0:
		return x
	case x.IsConst():
		return l.opConst(op, x, int64(n))
	case op == ir.OpShl && n == 1:
		return l.op(ir.OpAdd, x, x)
	case op == ir.OpAShr && (lane == 1 || lane == 8):
		// Flipping the sign bit where it has landed, and subtracting it, spreads it upwards.
		sign := int64(uint64(1) << (8*int(lane) - 1 - n))
		return l.opConst(ir.OpSub, l.opConst(ir.OpXor, l.shiftBy(ir.OpLShr, x, n), sign), sign)
	case lane == 1:
		kept := l.opConst(op, ir.ConstInt(x.Type, -1), int64(n))
		return l.op(ir.OpAnd, l.ints(l.shiftBy(op, l.ints(x, 2), n), 1), kept)
	}
	uniform, _ := shiftInstructions(op)
	return l.apply(uniform, x, immediate(n))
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
	case l.has(laneInstructions[op], lane):
		return l.apply(laneInstructions[op], x, y)
	case lane == 2 && op == ir.OpUMin:
		return l.op(ir.OpSub, x, l.apply(PSUBUS, x, y))
	case lane == 2:
		return l.op(ir.OpAdd, y, l.apply(PSUBUS, x, y))
	case op == ir.OpSMax && y.IsZero():
		return l.op(ir.OpAnd, l.compare(ir.SGT, x, y), x)
	}
	return l.blend(l.compare(op.MinMaxPred(), x, y), x, y)
}

func (l vectorLowering) absolute(x *ir.Value) *ir.Value {
	switch lane := laneOf(x.Type); {
	case l.has(PABS, lane):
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
