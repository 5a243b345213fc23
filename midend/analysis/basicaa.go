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
			a.terms[i].scale += scale
			if a.terms[i].scale == 0 {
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

// addIndex adds index times scale, looking through arithmetic by constants.
func (a *address) addIndex(index *ir.Value, scale int64) {
	for range maxDepth {
		if index.Op == ir.OpSExt || index.Op == ir.OpZExt && index.Has(ir.NNeg) {
			index = index.Arg(0) // a term's sign is extended anyway
		}
		if !isLinear(index) {
			break
		}
		switch c := index.Arg(1).Int(); index.Op {
		case ir.OpMul:
			scale *= c
		case ir.OpShl:
			scale <<= uint64(c)
		default:
			a.offset += c * scale
		}
		index = index.Arg(0)
	}
	a.add(index, scale)
}

// isLinear reports whether index adds a constant or multiplies by one, and could as well do that after being extended.
func isLinear(index *ir.Value) bool {
	switch index.Op {
	case ir.OpOr:
		return index.Has(ir.Disjoint) && index.Arg(1).Op == ir.OpConstInt
	case ir.OpAdd, ir.OpMul, ir.OpShl:
		// At 64 bits it wraps just as the address does.
		return (index.Type == ir.I64 || index.Has(ir.NSW)) && index.Arg(1).Op == ir.OpConstInt
	}
	return false
}

// decompose adds the offsets of p, and makes the rest of it the base.
func (a *address) decompose(p *ir.Value) {
	for range maxAddressSteps {
		hasRoom := a.n+p.NumArgs()-1 <= maxTerms
		if p.Op != ir.OpGEP || p.Type != ir.Ptr || !hasRoom {
			break
		}
		constant := p.GEPOffset(a.addIndex) // which changes a.offset too
		a.offset += constant
		p = p.Arg(0)
	}
	if p.Op == ir.OpAddress {
		a.offset += p.Offset()
		p = p.Arg(0)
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
	if captured, known := aa.captured[object]; known {
		return !captured
	}
	if !isLocalObject(object) {
		return false
	}
	if aa.captured == nil {
		aa.captured = map[*ir.Value]bool{}
	}
	captured := IsCaptured(object)
	aa.captured[object] = captured
	return !captured
}

func (aa *basicAA) Alias(x, y Location) AliasResult {
	known := x.Size != UnknownSize && y.Size != UnknownSize
	if x.Pointer == y.Pointer && known {
		return aliasAt(x.Offset-y.Offset, x.Size, y.Size)
	}
	p, q := UnderlyingObject(x.Pointer), UnderlyingObject(y.Pointer)
	if p != q {
		// An access stays within the object that its pointer is computed from, so the offsets do not matter.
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
	case a.base != b.base: // one of them had too many terms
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
	// The terms move it by multiples of a period, as from p[i].x to p[j].y. Only
	// a power of two divides the distance whether or not the arithmetic wraps.
	var scales int64
	for _, t := range a.terms[:a.n] {
		scales |= t.scale
	}
	period := scales & -scales
	if phase := a.offset & (period - 1); period > 0 && phase >= otherSize && period-phase >= size {
		return true
	}
	// Or else the indices cannot take it far enough. Arithmetic that may wrap gives the full range.
	between := func(least, greatest int64) Range { return Range{least, greatest, 0, LowBits(64), 64} }
	distance := between(a.offset, a.offset)
	for _, t := range a.terms[:a.n] {
		if !HasRange(t.index.Type) {
			return false
		}
		index := RangeOf(t.index)
		product, _ := ArithmeticRange(ir.OpMul, 0, between(index.Min, index.Max), between(t.scale, t.scale))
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
// It asks only where they come from, so it holds between any two iterations of a loop.
func (aa *basicAA) distinct(p, q *ir.Value, depth int) bool {
	const maxChoices = 3
	if isChoice(q) {
		p, q = q, p
	}
	switch {
	case p == q:
		return false
	case !isChoice(p):
		return isIdentified(p) && isIdentified(q) || aa.cannotReach(p, q) || aa.cannotReach(q, p)
	case depth >= maxChoices || p.NumArgs() > maxPhiOperands || p.Type != ir.Ptr:
		return false
	}
	for _, arg := range p.Args() {
		// A pointer that steps from the phi itself stays in one of the objects that the other operands bring.
		source := UnderlyingObject(arg)
		if arg.Type == ir.Ptr && source != p && !aa.distinct(source, q, depth+1) {
			return false
		}
	}
	return true
}

func isChoice(v *ir.Value) bool { return v.Op == ir.OpPhi || v.Op == ir.OpSelect }

// cannotReach reports whether p has no way to point into object.
func (aa *basicAA) cannotReach(p, object *ir.Value) bool {
	switch p.Op {
	case ir.OpParam:
		return isLocalObject(object) // the caller had the pointer before there was a way to the object
	case ir.OpLoad, ir.OpCall, ir.OpInvoke, ir.OpIntToPtr, ir.OpGlobal:
		return aa.isPrivate(object) // the address would first have had to be stored, passed on or made a number
	}
	return false
}
