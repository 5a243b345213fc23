package legalize

import (
	"math/bits"
	"slices"

	"gocc/ir"
)

// vectors is the phase that splits a vector into whole registers, the last of which may
// have lanes to spare; or into its single lanes, if no register holds lanes of that type.
// What is in spare lanes is unknown, so nothing that can trap is done on whole registers.
//
// A vector of i1 is a mask: each lane is all ones or all zeros, and as wide as suits
// the operation that made it.
type vectors struct {
	Types
	target Target
}

func (p vectors) splits(t *ir.Type) bool { return t.IsVector() && !p.IsLegal(t) }

func (p vectors) claims(v *ir.Value) bool {
	switch v.Op {
	case ir.OpExtractElement, ir.OpInsertElement:
		t, index := v.Arg(0).Type, v.Arg(v.NumArgs()-1)
		isPlain := index.Op == ir.OpConstInt && index.Uint() < uint64(t.Len)
		return !isPlain || t.Bits > p.shuffleBits(t.Elem)
	case ir.OpShuffleVector:
		return v.Type != v.Arg(0).Type || v.Type.Bits > p.shuffleBits(v.Type.Elem)
	case ir.OpStore:
		// What is stored may turn out to be in halves, which need not be joined.
		return v.Arg(0).Type.IsVector() && v.Arg(0).Type.Bits > p.NarrowestVectorBits
	case ir.OpBitcast:
		return false
	}
	switch {
	case v.Op.IsReduction():
		return true
	case !v.Type.IsVector():
		return false
	case v.Op.IsCast() || !p.target.Supports(v):
		return true
	}
	return v.Op.IsLaneWise() && v.Op != ir.OpFreeze && v.Type.Bits > p.operationBits(v)
}

func (p vectors) shuffleBits(lane *ir.Type) int {
	return p.target.OperationBits(ir.OpShuffleVector, lane, false)
}

// operationBits returns the width of the widest register in which the machine does the lane-wise operation v.
func (p vectors) operationBits(v *ir.Value) int {
	last := v.Arg(v.NumArgs() - 1)
	lane := last.Type.Elem
	if lane == ir.I1 {
		lane = ir.I8 // logic on masks is the same at any width of lane
	}
	return p.target.OperationBits(v.Op, lane, last.Splat().Op == ir.OpConstInt)
}

// laneType returns the type of the lanes that hold those of t. Where nothing
// else decides, a mask's are as wide as still lets it fit the narrowest register.
func (p vectors) laneType(t *ir.Type) *ir.Type {
	if !isMask(t) {
		return t.Elem
	}
	return ir.Int(min(max(p.NarrowestVectorBits>>bits.Len(uint(t.Len-1)), 8), 64))
}

func (p vectors) partTypes(t *ir.Type) []*ir.Type {
	if !inRegisters(t) {
		return slices.Repeat([]*ir.Type{t.Elem}, t.Len)
	}
	register, count := p.registersFor(p.laneType(t), t.Len)
	return slices.Repeat([]*ir.Type{register}, count)
}

func isMask(t *ir.Type) bool { return t.IsVector() && t.Elem == ir.I1 }

// inRegisters reports whether the parts of the vector type t are vectors.
func inRegisters(t *ir.Type) bool { return t.IsVector() && (t.Elem == ir.I1 || isLane(t.Elem)) }

// regroup returns the parts of the vector whose n lanes are in registers of any one width.
func (p vectors) regroup(s *splitter, registers []*ir.Value, n int) []*ir.Value {
	return s.Regroup(registers, n, p.registerBits(n*registers[0].Type.Elem.Bits))
}

// pieces returns the n lanes of parts in registers within which lanes can be moved.
func (p vectors) pieces(s *splitter, parts []*ir.Value, n int) []*ir.Value {
	return s.Pieces(parts, n, p.shuffleBits(parts[0].Type.Elem))
}

// emptyPieces returns poison in registers within which lanes can be moved, enough for n lanes.
func (p vectors) emptyPieces(lane *ir.Type, n int) []*ir.Value {
	piece := vectorOf(lane, min(p.registerBits(n*lane.Bits), p.shuffleBits(lane)))
	return slices.Repeat(one(ir.Poison(piece)), (n+piece.Len-1)/piece.Len)
}

func (p vectors) constant(s *splitter, v *ir.Value) []*ir.Value {
	if splat := v.Splat(); splat != v && inRegisters(v.Type) {
		types := p.partTypes(v.Type)
		return slices.Repeat(one(ir.ConstSplat(types[0], s.widenBit(splat, types[0].Elem))), len(types))
	}
	return p.fromLanes(s, v.Type, generate(v.Type.Len, v.Member))
}

// widenBit returns a lane as a register with lanes of type t holds it.
func (s *splitter) widenBit(lane *ir.Value, t *ir.Type) *ir.Value {
	if lane.Type != ir.I1 {
		return lane
	}
	if lane.IsUndefined() {
		return ir.Zero(t)
	}
	return s.Cast(ir.OpSExt, lane, t)
}

func (p vectors) conform(s *splitter, v *ir.Value) []*ir.Value {
	if isMask(v.Type) {
		return p.mask(s, v, p.laneType(v.Type).Bits)
	}
	return s.parts(v)
}

// mask returns the parts of the mask v with lanes of the given width.
func (p vectors) mask(s *splitter, v *ir.Value, width int) []*ir.Value {
	n := v.Type.Len
	if v.IsConst() {
		defined := ir.ConstVector(generate(n, func(i int) *ir.Value { return ir.ConstBool(v.Member(i).IsOne()) })...)
		return s.parts(s.Cast(ir.OpSExt, defined, ir.Vector(ir.Int(width), n)))
	}
	parts := s.parts(v)
	switch now := parts[0].Type.Elem.Bits; {
	case now < width:
		return p.cast(s, ir.OpSExt, parts, n, ir.Int(width), true)
	case now > width:
		return p.cast(s, ir.OpTrunc, parts, n, ir.Int(width), true)
	}
	return parts
}

// cast has the target convert n lanes, and returns their parts, or nil if it cannot.
func (p vectors) cast(s *splitter, op ir.Op, parts []*ir.Value, n int, to *ir.Type, fits bool) []*ir.Value {
	converted := p.target.Convert(&s.Builder, op, parts, n, to, fits)
	if converted == nil {
		return nil
	}
	return p.regroup(s, converted, n)
}

func (p vectors) rewrite(s *splitter, v *ir.Value) []*ir.Value {
	switch {
	case v.Op == ir.OpLoad:
		return p.load(s, v)
	case v.Op == ir.OpStore:
		p.store(s, v)
		return nil
	case v.Op == ir.OpExtractElement || v.Op == ir.OpInsertElement:
		return p.accessLane(s, v)
	case v.Op == ir.OpShuffleVector:
		return p.shuffle(s, v)
	case v.Op == ir.OpBitcast:
		return p.bitcast(s, v.Arg(0), v.Type)
	case v.Op.IsReduction():
		return one(p.reduce(s, v))
	}
	if parts := p.onRegisters(s, v); parts != nil {
		return parts
	}
	return p.fromLanes(s, v.Type, generate(v.Type.Len, func(i int) *ir.Value {
		return s.Like(v, v.Type.Elem, generate(v.NumArgs(), func(j int) *ir.Value { return p.lane(s, v.Arg(j), i) })...)
	}))
}

// onRegisters does a lane-wise operation a register at a time, or returns nil.
func (p vectors) onRegisters(s *splitter, v *ir.Value) []*ir.Value {
	x, n := v.Arg(0), v.Type.Len
	switch {
	case !inRegisters(v.Type) || !p.target.Supports(v):
		return nil
	case v.Op == ir.OpSelect && !x.Type.IsVector():
		choose := func(args []*ir.Value) *ir.Value { return s.Select(x, args[0], args[1]) }
		return s.inPieces(p.operationBits(v), n, choose, s.conformed(v.Arg(1)), s.conformed(v.Arg(2)))
	case !inRegisters(x.Type):
		return nil
	case v.Op.IsCast():
		return p.convert(s, v)
	case v.Op == ir.OpSelect:
		return p.blend(s, v)
	case v.Op == ir.OpICmp || v.Op == ir.OpFCmp:
		// The comparison and its extension to a mask are one instruction.
		compare := func(args []*ir.Value) *ir.Value {
			return s.Cast(ir.OpSExt, s.Cmp(v.Pred, args[0], args[1]), args[0].Type.WithScalar(ir.Int(x.Type.Elem.Bits)))
		}
		return s.inPieces(p.operationBits(v), n, compare, s.parts(x), s.parts(v.Arg(1)))
	}
	like := func(args []*ir.Value) *ir.Value { return s.Like(v, args[0].Type, args...) }
	return s.inPieces(p.operationBits(v), n, like, p.alike(s, v.AppendArgs(nil)...)...)
}

// alike returns the parts of values of one type; for masks, with the width of lane of the first that is not constant.
func (p vectors) alike(s *splitter, values ...*ir.Value) [][]*ir.Value {
	if !isMask(values[0].Type) {
		return generate(len(values), func(i int) []*ir.Value { return s.parts(values[i]) })
	}
	model := values[max(slices.IndexFunc(values, func(v *ir.Value) bool { return !v.IsConst() }), 0)]
	width := s.parts(model)[0].Type.Elem.Bits
	return generate(len(values), func(i int) []*ir.Value { return p.mask(s, values[i], width) })
}

// blend does a select of single lanes, as (x & mask) | (y & ^mask).
func (p vectors) blend(s *splitter, v *ir.Value) []*ir.Value {
	arms := p.alike(s, v.Arg(1), v.Arg(2))
	masks := p.mask(s, v.Arg(0), arms[0][0].Type.Elem.Bits)
	blend := func(args []*ir.Value) *ir.Value {
		mask := args[0]
		x, y := s.Cast(ir.OpBitcast, args[1], mask.Type), s.Cast(ir.OpBitcast, args[2], mask.Type)
		mixed := s.simplified(ir.OpOr, s.simplified(ir.OpAnd, x, mask), s.simplified(ir.OpAnd, s.Not(mask), y))
		return s.Cast(ir.OpBitcast, mixed, args[1].Type)
	}
	return s.inPieces(p.target.OperationBits(ir.OpAnd, masks[0].Type.Elem, false), v.Type.Len, blend, masks, arms[0], arms[1])
}

// convert does a cast a register at a time, or returns nil.
func (p vectors) convert(s *splitter, v *ir.Value) []*ir.Value {
	x, to, n := v.Arg(0), v.Type.Elem, v.Type.Len
	// Negating turns 1 into all ones, and all ones into 1.
	negated := func(parts []*ir.Value, prepare func(*ir.Value) *ir.Value) []*ir.Value {
		negate := func(args []*ir.Value) *ir.Value {
			return s.Binary(ir.OpSub, 0, ir.Zero(args[0].Type), prepare(args[0]))
		}
		return s.inPieces(p.target.OperationBits(ir.OpSub, parts[0].Type.Elem, false), n, negate, parts)
	}
	switch {
	case isMask(x.Type) && v.Op == ir.OpSExt:
		return p.mask(s, x, to.Bits)
	case isMask(x.Type) && v.Op == ir.OpZExt:
		return negated(p.mask(s, x, to.Bits), func(mask *ir.Value) *ir.Value { return mask })
	case isMask(v.Type) && v.Op == ir.OpTrunc:
		return negated(s.parts(x), func(x *ir.Value) *ir.Value { return s.Binary(ir.OpAnd, 0, x, ir.ConstInt(x.Type, 1)) })
	case isMask(x.Type) || isMask(v.Type):
		return nil
	}
	return p.cast(s, v.Op, s.parts(x), n, to, v.Op == ir.OpTrunc && v.Has(ir.NSW))
}
