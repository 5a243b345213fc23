package analysis

import "gocc/ir"

// maxTerms bounds the variable indices that an address is split into.
const maxTerms = 4

// An address is base + offset + the sum of its terms, modulo 2^64.
type address struct {
	base   *ir.Value
	offset int64
	terms  [2 * maxTerms]term
	n      int
}

// A term is index times scale; an index narrower than 64 bits is sign-extended.
type term struct {
	index *ir.Value
	scale int64
}

func (a *address) add(index *ir.Value, scale int64) {
	for i := range a.n {
		if a.terms[i].index == index {
			if a.terms[i].scale += scale; a.terms[i].scale == 0 {
				a.n--
				a.terms[i] = a.terms[a.n]
			}
			return
		}
	}
	if scale != 0 {
		a.terms[a.n] = term{index, scale}
		a.n++
	}
}

// addIndex adds index times scale, looking through arithmetic by constants that commutes with the extension.
func (a *address) addIndex(index *ir.Value, scale int64) {
	for range maxDepth {
		if index.Op == ir.OpSExt || index.Op == ir.OpZExt && index.Has(ir.NNeg) {
			index = index.Arg(0)
		}
		if !index.Op.IsBinary() || index.Arg(1).Op != ir.OpConstInt || index.Type != ir.I64 && index.Flags&(ir.NSW|ir.Disjoint) == 0 {
			break
		}
		if c := index.Arg(1).Int(); index.Op == ir.OpAdd || index.Has(ir.Disjoint) {
			a.offset += c * scale
		} else if index.Op == ir.OpMul {
			scale *= c
		} else if index.Op == ir.OpShl {
			scale <<= uint64(c)
		} else {
			break
		}
		index = index.Arg(0)
	}
	a.add(index, scale)
}

func (a *address) decompose(p *ir.Value) {
	for i := 0; i < maxAddressSteps && p.Op == ir.OpGEP && p.Type == ir.Ptr && a.n+p.NumArgs()-1 <= maxTerms; i++ {
		constant := p.GEPOffset(a.addIndex)
		a.offset, p = a.offset+constant, p.Arg(0)
	}
	if p.Op == ir.OpAddress {
		a.offset, p = a.offset+p.Offset(), p.Arg(0)
	}
	a.base = p
}

func (a *address) subtract(b *address) {
	a.offset -= b.offset
	for _, t := range b.terms[:b.n] {
		a.add(t.index, -t.scale)
	}
}

// PointerDistance returns p minus q in bytes, if that is a constant.
func PointerDistance(p, q *ir.Value) (int64, bool) {
	if p == q || UnderlyingObject(p) != UnderlyingObject(q) {
		return 0, p == q
	}
	var a, b address
	a.decompose(p)
	b.decompose(q)
	a.subtract(&b)
	return a.offset, a.base == b.base && a.n == 0
}

// basicAA reasons from where pointers come from: distinct objects do not overlap,
// nor do distinct offsets from one base, and nothing loaded from memory or
// returned by a call points to a local object that was never captured.
type basicAA struct{ captured map[*ir.Value]bool }

func (aa *basicAA) isPrivate(object *ir.Value) bool {
	if object.IsConst() {
		return false
	}
	captured, ok := aa.captured[object]
	if !ok {
		if !isLocalObject(object) {
			return false
		}
		if captured = IsCaptured(object); aa.captured == nil {
			aa.captured = map[*ir.Value]bool{}
		}
		aa.captured[object] = captured
	}
	return !captured
}

func (aa *basicAA) Alias(x, y Location) AliasResult {
	known := x.Size != UnknownSize && y.Size != UnknownSize
	if x.Pointer == y.Pointer && known {
		return aliasAt(x.Offset-y.Offset, x.Size, y.Size)
	}
	p, q := UnderlyingObject(x.Pointer), UnderlyingObject(y.Pointer)
	if p != q {
		if tooSmall(p, y.Size) || tooSmall(q, x.Size) || aa.distinct(p, q, 0) {
			return NoAlias
		}
		return MayAlias
	}
	if !known {
		return MayAlias
	}
	a, b := address{offset: x.Offset}, address{offset: y.Offset}
	a.decompose(x.Pointer)
	b.decompose(y.Pointer)
	a.subtract(&b)
	switch {
	case a.base != b.base:
	case a.n == 0:
		return aliasAt(a.offset, x.Size, y.Size)
	case a.avoids(x.Size, y.Size):
		return NoAlias
	}
	return MayAlias
}

// aliasAt compares size bytes that start at distance from a place with the otherSize bytes there.
func aliasAt(distance, size, otherSize int64) AliasResult {
	switch {
	case distance == 0:
		return MustAlias
	case distance < otherSize && distance > -size:
		return PartialAlias
	}
	return NoAlias
}

// avoids reports whether size bytes at the distance a from a place miss the otherSize bytes there.
func (a *address) avoids(size, otherSize int64) bool {
	// Only a power of two divides the distance whether or not the arithmetic wraps.
	var scales int64
	for _, t := range a.terms[:a.n] {
		scales |= t.scale
	}
	period := scales & -scales
	if phase := a.offset & (period - 1); period > 0 && phase >= otherSize && period-phase >= size {
		return true
	}
	distance := Range{a.offset, a.offset, 0, LowBits(64), 64}
	for _, t := range a.terms[:a.n] {
		if !HasRange(t.index.Type) {
			return false
		}
		index := RangeOf(t.index)
		product, _ := ArithmeticRange(ir.OpMul, 0, Range{index.Min, index.Max, 0, LowBits(64), 64}, Range{t.scale, t.scale, 0, LowBits(64), 64})
		distance, _ = ArithmeticRange(ir.OpAdd, 0, distance, product)
	}
	return distance.Min >= otherSize || distance.Max <= -size
}

// tooSmall reports whether an access of the given size cannot lie within object.
func tooSmall(object *ir.Value, size int64) bool {
	extent, ok := ObjectSize(object)
	return ok && extent < size && object.Op == ir.OpAlloca
}

// distinct reports whether two pointers without offsets point into different objects.
func (aa *basicAA) distinct(p, q *ir.Value, depth int) bool {
	if q.Op == ir.OpPhi || q.Op == ir.OpSelect {
		p, q = q, p
	}
	if p.Op != ir.OpPhi && p.Op != ir.OpSelect {
		return p != q && (isIdentified(p) && isIdentified(q) || aa.cannotReach(p, q) || aa.cannotReach(q, p))
	}
	if depth > 2 || p.NumArgs() > maxPhiOperands {
		return false
	}
	for _, arg := range p.Args() {
		if source := UnderlyingObject(arg); arg.Type == ir.Ptr && source != p && !aa.distinct(source, q, depth+1) {
			return false
		}
	}
	return p.Type == ir.Ptr
}

// cannotReach reports whether p has no way to point into object.
func (aa *basicAA) cannotReach(p, object *ir.Value) bool {
	switch p.Op {
	case ir.OpParam:
		return isLocalObject(object)
	case ir.OpLoad, ir.OpCall, ir.OpIntToPtr, ir.OpGlobal:
		return aa.isPrivate(object)
	}
	return false
}
