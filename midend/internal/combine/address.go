package combine

import (
	"math"
	"slices"

	"gocc/ir"
	"gocc/midend/analysis"
	"gocc/midend/internal/match"
)

// strideType returns the element type of a canonical GEP whose index counts size bytes.
func strideType(size int64) *ir.Type {
	switch size {
	case 1, 2, 4, 8:
		return ir.Int(int(8 * size))
	}
	return ir.Array(ir.I8, int(size))
}

func (r *combiner) advance(flags ir.Flags, p *ir.Value, offset int64) *ir.Value {
	return r.builder.PtrAdd(flags, p, offset)
}

func (r *combiner) index(flags ir.Flags, p, i *ir.Value, size int64) *ir.Value {
	if size == 0 {
		return p
	}
	return r.builder.GEP(flags, strideType(size), p, r.builder.Resize(i, ir.I64, true))
}

// isShort reports whether the index c is far from wrapping when it is scaled.
func isShort(c *ir.Value) bool { return signed(c) >= math.MinInt32 && signed(c) <= math.MaxInt32 }

// indexThenAdvance returns p indexed by i as gep would, plus offset.
func (r *combiner) indexThenAdvance(gep, other, p, i *ir.Value, offset int64) *ir.Value {
	flags := gep.Flags & other.Flags & ir.InBounds
	// The address in between is within the object if both steps go forward,
	// and are not so long that together they wrap round to a step back.
	if offset < 0 || offset > math.MaxInt32 || !r.nonNegative(i) {
		flags = 0
	}
	return r.advance(flags, r.index(flags, p, i, gep.ElemType.Size()), offset)
}

// splitGEP gives each variable index a GEP of its own, and adds the constant part last.
func (r *combiner) splitGEP(v *ir.Value) *ir.Value {
	p, flags := v.Arg(0), v.Flags
	if offset, ok := match.ConstantOffset(v); ok {
		return r.advance(flags, p, offset)
	}
	flags &= ir.InBounds
	// Moving a constant to the end makes new addresses on the way. They are within the object if every step goes forward.
	indices := v.AppendArgs(nil)[1:]
	reorders := slices.ContainsFunc(indices, func(i *ir.Value) bool { return i.IsConst() && !i.IsZero() })
	mayGoBack := slices.ContainsFunc(indices, func(i *ir.Value) bool { return !r.nonNegative(i) })
	if reorders && mayGoBack {
		flags = 0
	}
	offset := v.GEPOffset(func(i *ir.Value, scale int64) { p = r.index(flags, p, i, scale) })
	return r.advance(flags, p, offset)
}

// sameObject reports whether p may reach whatever memory q may. Equal addresses alone do not give that right.
func sameObject(p, q *ir.Value) bool {
	return analysis.UnderlyingObject(p) == analysis.UnderlyingObject(q)
}

// difference returns p minus q in bytes if the pointers cancel out, or nil.
func (r *combiner) difference(p, q *ir.Value) *ir.Value {
	if distance, ok := analysis.PointerDistance(p, q); ok {
		return ir.ConstInt(ir.I64, distance)
	}
	base, offset := analysis.BaseOffset(p)
	if base.Op != ir.OpGEP || base.NumArgs() != 2 || base.Arg(1).Type != ir.I64 {
		return nil
	}
	distance, ok := analysis.PointerDistance(base.Arg(0), q)
	if !ok {
		return nil
	}
	flags := ir.Flags(0)
	if base.Has(ir.InBounds) {
		flags = ir.NSW // inbounds includes that scaling the index does not overflow
	}
	bytes := r.builder.Binary(ir.OpMul, flags, base.Arg(1), ir.ConstInt(ir.I64, base.ElemType.Size()))
	return r.builder.Binary(ir.OpAdd, 0, bytes, ir.ConstInt(ir.I64, offset+distance))
}

// member simplifies the extractvalue v of aggregate, or returns nil.
func (r *combiner) member(v, aggregate *ir.Value) *ir.Value {
	path := v.Indices()
	switch aggregate.Op {
	case ir.OpInsertValue:
		inserted := aggregate.Indices()
		n := min(len(path), len(inserted))
		switch {
		case !slices.Equal(path[:n], inserted[:n]):
			return r.withArg(v, 0, aggregate.Arg(0))
		case len(path) == len(inserted):
			return aggregate.Arg(1)
		case len(path) > n:
			return r.builder.ExtractValue(aggregate.Arg(1), path[n:]...)
		}
	default:
		if op, checks := uncheckedOps[aggregate.Op]; checks && path[0] == 0 && aggregate.HasOneUse() {
			return r.builder.Binary(op, 0, aggregate.Arg(0), aggregate.Arg(1))
		}
	}
	return nil
}

// reassembled returns the pair that the insertvalue v puts together again from its two members, or nil.
func reassembled(v *ir.Value) *ir.Value {
	inner := v.Arg(0)
	if v.Type.NumMembers() != 2 || inner.Op != ir.OpInsertValue || slices.Equal(inner.Indices(), v.Indices()) {
		return nil
	}
	source := func(insert *ir.Value) *ir.Value {
		member := insert.Arg(1)
		if len(insert.Indices()) != 1 || member.Op != ir.OpExtractValue || !slices.Equal(member.Indices(), insert.Indices()) {
			return nil
		}
		return member.Arg(0)
	}
	// Both members are overwritten, so what they are inserted into does not matter.
	if whole := source(v); whole != nil && whole == source(inner) && whole.Type == v.Type {
		return whole
	}
	return nil
}

// uncheckedOps gives the wrapping operation that is the first result of each one that reports overflow.
var uncheckedOps = map[ir.Op]ir.Op{
	ir.OpSAddOverflow: ir.OpAdd, ir.OpSSubOverflow: ir.OpSub, ir.OpSMulOverflow: ir.OpMul,
	ir.OpUAddOverflow: ir.OpAdd, ir.OpUSubOverflow: ir.OpSub, ir.OpUMulOverflow: ir.OpMul,
}

func (r *combiner) lane(vector *ir.Value, i uint64) *ir.Value {
	return r.builder.ExtractElement(vector, ir.ConstInt(ir.I64, int64(i)))
}

func (r *combiner) shuffledLane(shuffle *ir.Value, i uint64) *ir.Value {
	pick, n := shuffle.Mask()[i], shuffle.Arg(0).Type.Len
	if pick < 0 {
		return ir.Poison(shuffle.Type.Elem)
	}
	return r.lane(shuffle.Arg(pick/n), uint64(pick%n))
}

// rebuilds reports whether a chain of insertelements, the last lane first, puts every lane of source back in its place.
func rebuilds(v, source *ir.Value) bool {
	if v.Type != source.Type {
		return false
	}
	isLane := func(index *ir.Value, i int) bool { return index.Op == ir.OpConstInt && index.Uint() == uint64(i) }
	for i := v.Type.Len - 1; i >= 0; i, v = i-1, v.Arg(0) {
		if v.Op != ir.OpInsertElement || !isLane(v.Arg(2), i) {
			return false
		}
		if x := v.Arg(1); x.Op != ir.OpExtractElement || x.Arg(0) != source || !isLane(x.Arg(1), i) {
			return false
		}
	}
	return true
}

func isIdentity(shuffle *ir.Value) bool {
	for i, pick := range shuffle.Mask() {
		if pick != i && pick >= 0 {
			return false
		}
	}
	return shuffle.Type == shuffle.Arg(0).Type
}
