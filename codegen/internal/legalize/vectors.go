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
// A vector of i1 is a mask, which has two forms; see masks.go.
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
		return !isPlain || t.Bits > p.NarrowestVectorBits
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

// pieces returns the n lanes of parts in registers whose single lanes can be read and written.
func (p vectors) pieces(s *splitter, parts []*ir.Value, n int) []*ir.Value {
	return s.Pieces(parts, n, p.NarrowestVectorBits)
}

// emptyPieces returns poison in such registers, enough for n lanes.
func (p vectors) emptyPieces(lane *ir.Type, n int) []*ir.Value {
	piece := vectorOf(lane, p.NarrowestVectorBits)
	return slices.Repeat(one(ir.Poison(piece)), (n+piece.Len-1)/piece.Len)
}

func (p vectors) constant(s *splitter, v *ir.Value) []*ir.Value {
	splat := v.Splat()
	if v.IsUndefined() {
		splat = v.Member(0) // so that the spare lanes are alike, and the whole register is still undefined
	}
	if splat != v && inRegisters(v.Type) {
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
	case v.Op == ir.OpTarget: // which yields a mask register
		return one(s.Like(v, v.Type, v.AppendArgs(nil)...))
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
		return p.compare(s, v)
	}
	like := func(args []*ir.Value) *ir.Value { return s.Like(v, args[0].Type, args...) }
	return s.inPieces(p.operationBits(v), n, like, p.alike(s, v.AppendArgs(nil)...)...)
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
