package x86

import (
	"slices"

	"gocc/ir"
	"gocc/mir"
)

// joinOrHalve lowers the shuffles with which legalization joins two registers, or takes half of one.
func (l vectorLowering) joinOrHalve(v *ir.Value) *ir.Value {
	x, y := v.Arg(0), v.Arg(1)
	// Without AVX2 there are only the forms for floating point, which move the same bits.
	upperHalf, concat := FUPPERHALF, FCONCAT
	switch {
	case max(sizeOf(v.Type), sizeOf(x.Type)) == zmmBytes:
		upperHalf, concat = ZUPPERHALF, ZCONCAT
	case l.has(CONCAT, xmmBytes):
		upperHalf, concat = UPPERHALF, CONCAT
	}
	halves := v.Type.Len < x.Type.Len
	isSplat := x == y && x.Op == ir.OpShuffleVector && x.Arg(0).Type == x.Type && slices.Max(x.Mask()) == 0
	switch {
	case halves && v.Mask()[0] == 0, !halves && y.IsUndefined():
		// A register is the lower half of the next wider one.
		return l.same(x, v.Type)
	case halves:
		return l.exactly(upperHalf, xmmBytes, v.Type, x)
	case isSplat && l.hasFor(SPLAT, v.Type):
		return l.instr(SPLAT, laneOf(x.Type), v.Type, x.Arg(0))
	}
	return l.exactly(concat, xmmBytes, v.Type, x, y)
}

// A picking is a shuffle of two registers, with lanes of one width.
type picking struct {
	x, y *ir.Value
	mask []int
}

// shuffle returns the lanes of x and y that mask picks, with the type of x.
func (l vectorLowering) shuffle(x, y *ir.Value, mask []int) *ir.Value {
	p := normalize(picking{x, y, slices.Clone(mask)})
	if p.matches(func(i int) int { return i }) {
		return l.as(p.x, x.Type)
	}
	if p.x.IsConst() && p.y.IsConst() {
		return l.as(l.Shuffle(p.x, p.y, p.mask), x.Type)
	}
	size := int(sizeOf(x.Type))
	for wider, ok := p.widened(); ok && size/len(p.mask) < 8; wider, ok = p.widened() {
		p = wider
	}
	lanes := intsLike(x.Type, uint8(size/len(p.mask)))
	if x := l.as(p.x, lanes); p.x == p.y {
		p.x, p.y = x, x
	} else {
		p.x, p.y = x, l.as(p.y, lanes)
	}
	if size > xmmBytes {
		return l.as(l.pickWidely(p), x.Type)
	}
	return l.as(l.pick(p), x.Type)
}

// normalize makes x the first source that is used, and y the same as x if only one is.
func normalize(p picking) picking {
	n := len(p.mask)
	for i, m := range p.mask {
		switch {
		case m < 0 || m < n && p.x.IsUndefined() || m >= n && p.y.IsUndefined():
			p.mask[i] = -1
		case p.x == p.y:
			p.mask[i] = m % n
		}
	}
	if first := slices.IndexFunc(p.mask, func(m int) bool { return m >= 0 }); first >= 0 && p.mask[first] >= n {
		p = p.commuted()
	}
	if slices.Max(p.mask) < n {
		p.y = p.x
	}
	return p
}

func (p picking) commuted() picking {
	return picking{p.y, p.x, p.remap(func(m int) int { return m ^ len(p.mask) })}
}

func (p picking) remap(change func(m int) int) []int {
	mask := slices.Clone(p.mask)
	for i, m := range mask {
		if m >= 0 {
			mask[i] = change(m)
		}
	}
	return mask
}

// matches reports whether each defined lane i is the one that want gives, or one that is sure to be equal.
func (p picking) matches(want func(i int) int) bool {
	n := len(p.mask)
	for i, m := range p.mask {
		w := want(i)
		if m >= 0 && m != w && (p.x != p.y || m != w%n) && (m/n != w/n || ![2]*ir.Value{p.x, p.y}[m/n].IsZero()) {
			return false
		}
	}
	return true
}

// widened returns the same shuffle with lanes twice as wide, if they move in pairs.
func (p picking) widened() (picking, bool) {
	wider := picking{p.x, p.y, make([]int, len(p.mask)/2)}
	for i := range wider.mask {
		low, high := p.mask[2*i], p.mask[2*i+1]
		if low >= 0 && low%2 != 0 || high >= 0 && high%2 != 1 || low >= 0 && high >= 0 && high != low+1 {
			return p, false
		}
		wider.mask[i] = max(low, high) >> 1
	}
	return wider, len(wider.mask) >= 2
}

// laneSelector packs lane numbers into an immediate, with the given bits for each.
func laneSelector(bits int, lanes ...int) *ir.Value {
	n := 0
	for i, lane := range lanes {
		if lane < 0 {
			lane = i
		}
		n |= lane & (1<<bits - 1) << (i * bits)
	}
	return immediate(n)
}

func (l vectorLowering) pick(p picking) *ir.Value {
	n, m := len(p.mask), p.mask
	switch {
	case p.x == p.y && n == 2:
		return l.apply(PSHUFD, p.x, laneSelector(2, 2*m[0], 2*m[0]+1, 2*m[1], 2*m[1]+1))
	case p.x == p.y && n == 4:
		return l.apply(PSHUFD, p.x, laneSelector(2, m...))
	}
	if blended := l.pickInPlace(p); blended != nil {
		return blended
	}
	for _, q := range [...]picking{p, p.commuted()} {
		if result := l.pickByPattern(q); result != nil {
			return result
		}
	}
	source := func(i int) *ir.Value { return [2]*ir.Value{p.x, p.y}[max(m[i], 0)/n] }
	switch {
	case n == 2:
		return l.apply(SHUFP, source(0), source(1), laneSelector(1, m...))
	case n == 4:
		return l.pickFour(p)
	case l.has(PSHUFB, 1) && (p.y.IsZero() || p.x.IsZero() || p.x == p.y && !p.movesFewWords()):
		return l.pickBytesInBlocks(p)
	case p.x != p.y && l.hasFor(PERMT2, p.x.Type):
		return l.pickFromTable(p)
	case p.x != p.y:
		return l.pickAndBlend(p)
	case n == 8:
		return l.pickWords(p)
	}
	return l.pickBytes(p)
}

// pickByPattern returns the shuffle if it interleaves, shifts or packs, and otherwise nil.
// The mask is that of 16 bytes, and holds for each block of a wider register.
func (l vectorLowering) pickByPattern(p picking) *ir.Value {
	n, lane := len(p.mask), laneOf(p.x.Type)
	switch {
	case p.matches(func(i int) int { return i/2 + i%2*n }):
		return l.apply(PUNPCKL, p.x, p.y)
	case p.matches(func(i int) int { return n/2 + i/2 + i%2*n }):
		return l.apply(PUNPCKH, p.x, p.y)
	case n <= 4 && sizeOf(p.x.Type) == xmmBytes && p.matches(func(i int) int { return i + n*max(1-i, 0) }):
		return l.apply(MERGES, p.x, p.y)
	}
	for by := 1; by < n; by++ {
		if !p.matches(func(i int) int { return i + by }) {
			continue
		}
		down := func() *ir.Value { return l.apply(PSRLDQ, p.x, immediate(by*int(lane))) }
		up := func() *ir.Value { return l.apply(PSLLDQ, p.y, immediate((n-by)*int(lane))) }
		switch {
		case p.y.IsZero() || slices.Max(p.mask[n-by:]) < 0:
			return down()
		case p.x.IsZero() || slices.Max(p.mask[:n-by]) < 0:
			return up()
		case l.hasFor(PALIGNR, intsLike(p.x.Type, 1)):
			return l.apply(PALIGNR, p.y, p.x, immediate(by*int(lane)))
		case n > 4:
			return l.op(ir.OpOr, down(), up())
		}
	}
	for odd := range 2 {
		if n > 4 && (p.x != p.y || !l.has(PSHUFB, 1)) && p.matches(func(i int) int { return 2*i + odd }) {
			half := func(v *ir.Value) *ir.Value { return l.shiftBy(ir.OpLShr, l.ints(v, 2*lane), 8*int(lane)*odd) }
			return l.narrowInBlocks(half(p.x), half(p.y), false)
		}
	}
	return nil
}

// pickFour uses SHUFP, whose lower two lanes come from one source and upper two from another.
func (l vectorLowering) pickFour(p picking) *ir.Value {
	m := slices.Clone(p.mask)
	source := func(lane int) *ir.Value { return [2]*ir.Value{p.x, p.y}[max(lane, 0)/4] }
	if m[0]>>2 == m[2]>>2 && m[1]>>2 == m[3]>>2 && slices.Min(m) >= 0 {
		evens, odds := source(m[0]), source(m[1])
		return l.apply(PSHUFD, l.apply(SHUFP, evens, odds, laneSelector(2, m[0], m[2], m[1], m[3])), laneSelector(2, 0, 2, 1, 3))
	}
	var halves [2]*ir.Value
	for h := range halves {
		a, b := &m[2*h], &m[2*h+1]
		halves[h] = source(max(*a, *b))
		if *a >= 0 && *b >= 0 && *a/4 != *b/4 {
			halves[h] = l.apply(SHUFP, source(*a), source(*b), laneSelector(2, *a, *a, *b, *b))
			*a, *b = 0, 2
		}
	}
	return l.apply(SHUFP, halves[0], halves[1], laneSelector(2, m...))
}

// pickAndBlend moves the lanes of each source into place by itself.
func (l vectorLowering) pickAndBlend(p picking) *ir.Value {
	n := len(p.mask)
	from := func(source int) *ir.Value {
		v := [2]*ir.Value{p.x, p.y}[source]
		return l.shuffle(v, v, p.remap(func(m int) int {
			if m/n != source {
				return -1
			}
			return m % n
		}))
	}
	x, y := from(0), from(1)
	inPlace := picking{x, y, slices.Clone(p.mask)}
	isFirst := make([]*ir.Value, n)
	for i, m := range p.mask {
		if m >= 0 {
			inPlace.mask[i] = m/n*n + i
		}
		isFirst[i] = ir.ConstInt(p.x.Type.Elem, int64(max(m, 0)/n-1))
	}
	if blended := l.pickInPlace(inPlace); blended != nil {
		return blended
	}
	return l.blend(ir.ConstVector(isFirst...), x, y)
}

// pickInPlace returns the shuffle if no lane moves and an instruction does that, and otherwise nil.
func (l vectorLowering) pickInPlace(p picking) *ir.Value {
	n, lane, t := len(p.mask), laneOf(p.x.Type), p.x.Type
	var second uint64 // a bit for each lane that comes from y
	isSecond := make([]*ir.Value, n)
	for i, m := range p.mask {
		if m >= 0 && m%n != i {
			return nil
		}
		second |= uint64(max(m, 0)/n) << i
		isSecond[i] = ir.ConstInt(t.Elem, -int64(max(m, 0)/n))
	}
	switch {
	case p.y.IsZero():
		return l.op(ir.OpAnd, p.x, l.Not(ir.ConstVector(isSecond...)))
	case p.x.IsZero():
		return l.op(ir.OpAnd, p.y, ir.ConstVector(isSecond...))
	case sizeOf(t) == zmmBytes:
		return l.apply(KBLEND, p.x, p.y, ir.ConstInt(ir.Int(n), int64(second)))
	case !l.has(BLENDP, 4):
		return nil
	case lane >= 4:
		return l.apply(BLENDP, p.x, p.y, immediate(int(second)))
	case lane == 2 && (n == 8 || second>>8 == second&0xff):
		return l.apply(PBLENDW, p.x, p.y, immediate(int(second&0xff)))
	}
	return l.apply(PBLENDVB, p.x, p.y, ir.ConstVector(isSecond...))
}

// movesFewWords reports whether a shuffle of words stays within the halves of the register, for which no table is needed.
func (p picking) movesFewWords() bool {
	for i, m := range p.mask {
		if m >= 0 && m/4 != i/4 {
			return false
		}
	}
	return len(p.mask) == 8
}

// pickWords gets into each half the two 32-bit lanes that it draws on most, shuffles within the halves, and inserts the rest.
func (l vectorLowering) pickWords(p picking) *ir.Value {
	var pairs, within, missed []int
	for half := range 2 {
		words, chosen := p.mask[4*half:4*half+4], []int(nil)
		for _, m := range words {
			if m >= 0 && len(chosen) < 2 && !slices.Contains(chosen, m/2) {
				chosen = append(chosen, m/2)
			}
		}
		if len(chosen) == 0 || slices.Min(chosen) >= 2*half && slices.Max(chosen) < 2*half+2 {
			chosen = []int{2 * half, 2*half + 1}
		}
		pairs = append(pairs, chosen[0], chosen[len(chosen)-1])
		for i, m := range words {
			at := slices.Index(chosen, m/2)
			if m < 0 || at < 0 {
				within = append(within, i)
				if m >= 0 {
					missed = append(missed, 4*half+i)
				}
				continue
			}
			within = append(within, 2*at+m%2)
		}
	}
	result := p.x
	for i, op := range [...]mir.Opcode{PSHUFD, PSHUFLW, PSHUFHW} {
		if order := slices.Concat(pairs, within)[4*i : 4*i+4]; !slices.Equal(order, []int{0, 1, 2, 3}) {
			result = l.apply(op, result, laneSelector(2, order...))
		}
	}
	for _, i := range missed {
		result = l.apply(PINSRW, result, l.instr(PEXTRW, 2, ir.I16, p.x, immediate(p.mask[i])), immediate(i))
	}
	return result
}

// pickBytes, without PSHUFB, widens the bytes to words, shuffles those, and packs them again.
func (l vectorLowering) pickBytes(p picking) *ir.Value {
	first := slices.Max(p.mask)
	if p.matches(func(int) int { return first }) {
		doubled := l.ints(l.apply([2]mir.Opcode{PUNPCKL, PUNPCKH}[first/8], p.x, p.x), 2)
		return l.shuffle(doubled, doubled, slices.Repeat([]int{first % 8}, 8))
	}
	zero := ir.Zero(p.x.Type)
	low, high := l.ints(l.apply(PUNPCKL, p.x, zero), 2), l.ints(l.apply(PUNPCKH, p.x, zero), 2)
	half := func(mask []int) *ir.Value {
		if slices.Max(mask) < 0 {
			return low
		}
		return l.shuffle(low, high, mask)
	}
	// A lane that nobody wants may saturate, but no other is affected.
	return l.instr(PACKUS, 2, p.x.Type, half(p.mask[:8]), half(p.mask[8:]))
}

// extract returns lane i of x.
func (l vectorLowering) extract(x *ir.Value, i int) *ir.Value {
	if known := laneValue(x, i); known != nil {
		return known
	}
	t, lane := x.Type.Elem, laneOf(x.Type)
	switch {
	case lane == 1 && l.has(PEXTRB, 1):
		return l.instr(PEXTRB, 1, t, x, immediate(i))
	case lane >= 4 && i > 0 && t.IsInt() && l.has(PEXTR, lane):
		return l.instr(PEXTR, lane, t, x, immediate(i))
	case lane <= 2:
		word := l.instr(PEXTRW, 2, ir.I32, x, immediate(i*int(lane)/2))
		if lane == 1 && i%2 == 1 {
			word = l.Binary(ir.OpLShr, 0, word, immediate(8))
		}
		return l.Cast(ir.OpBitcast, l.Cast(ir.OpTrunc, word, ir.Int(t.Bits)), t)
	}
	mask := slices.Repeat([]int{-1}, x.Type.Len)
	mask[0] = i
	x = l.shuffle(x, x, mask)
	if t.IsFloat() {
		return l.exactly(mir.Copy, lane, t, x)
	}
	return l.instr(MOVFROMX, lane, t, x)
}

// inFirstLane returns a vector of type t that starts with the scalar x.
func (l vectorLowering) inFirstLane(t *ir.Type, x *ir.Value) *ir.Value {
	switch {
	case x.IsConst() && (x.Op == ir.OpConstInt || x.Op == ir.OpConstFloat || x.IsUndefined()):
		return ir.ConstSplat(t, x)
	case x.Type.IsFloat():
		return l.same(x, t)
	}
	return l.instr(MOVTOV, widthOf(x.Type), t, x)
}

// broadcast returns a vector of type t with the scalar x in each lane. The machine has SPLAT.
func (l vectorLowering) broadcast(t *ir.Type, x *ir.Value) *ir.Value {
	lane := laneOf(t)
	switch {
	case x.Op == ir.OpLoad || !x.Type.IsInt() || !l.hasFor(SPLATR, intsLike(t, min(lane, 4))):
		return l.instr(SPLAT, lane, t, x)
	case lane == 8:
		return l.instr(SPLATQ, lane, t, x)
	}
	return l.instr(SPLATR, lane, t, x)
}

// insertion returns the instruction that puts an integer in a lane of the given type, or [mir.Erased].
func (l vectorLowering) insertion(lane *ir.Type) mir.Opcode {
	op := map[*ir.Type]mir.Opcode{ir.I8: PINSRB, ir.I16: PINSRW, ir.I32: PINSR, ir.I64: PINSR}[lane]
	if !l.has(op, sizeOf(lane)) {
		return mir.Erased
	}
	return op
}

// lowerInsert lowers the last of a chain of insertions.
func (l vectorLowering) lowerInsert(v *ir.Value) *ir.Value {
	lanes, base := make([]*ir.Value, v.Type.Len), v
	for ; base.Op == ir.OpInsertElement && (base == v || base.HasOneUse()); base = base.Arg(0) {
		if i := base.Arg(2).Uint(); lanes[i] == nil {
			lanes[i] = base.Arg(1)
		}
	}
	insert := l.insertion(v.Type.Elem)
	switch scalar := splatOf(v); {
	case scalar != nil && !scalar.IsConst() && !slices.Contains(lanes, nil) && l.hasFor(SPLAT, v.Type):
		return l.broadcast(v.Type, scalar)
	case base.IsZero() && lanes[0] != nil && v.Type.Elem.IsInt() && laneOf(v.Type) >= 4:
		base, lanes[0] = l.instr(MOVTOV, laneOf(v.Type), v.Type, lanes[0]), nil // which clears the other lanes
	case !base.IsUndefined() && slices.Contains(lanes, nil):
	case insert == mir.Erased || lanes[0] == nil || !l.features.includes(sse41):
		return l.build(v.Type, lanes)
	default:
		base, lanes[0] = l.inFirstLane(v.Type, lanes[0]), nil
	}
	for i, x := range lanes {
		switch {
		case x == nil:
		case x.IsUndefined():
		case insert != mir.Erased:
			base = l.apply(insert, base, x, immediate(i))
		case x.Type == ir.Float && i > 0 && l.has(INSERTPS, 4):
			base = l.apply(INSERTPS, base, x, immediate(i<<4))
		default:
			mask := make([]int, len(lanes))
			for j := range mask {
				mask[j] = j
			}
			mask[i] = len(lanes)
			base = l.shuffle(base, l.inFirstLane(v.Type, x), mask)
		}
	}
	return base
}

// build makes a vector of lanes, where nil is any value, by interleaving pairs, then pairs of pairs, and so on.
func (l vectorLowering) build(t *ir.Type, lanes []*ir.Value) *ir.Value {
	if len(lanes) == 1 {
		if lanes[0] == nil {
			return ir.Poison(t)
		}
		return l.inFirstLane(t, lanes[0])
	}
	half := len(lanes) / 2
	low := l.build(t, lanes[:half])
	if !slices.ContainsFunc(lanes[half:], func(x *ir.Value) bool { return x != nil && !x.IsUndefined() }) {
		return low
	}
	high := low
	if !slices.Equal(lanes[:half], lanes[half:]) {
		high = l.build(t, lanes[half:])
	}
	return l.instr(PUNPCKL, laneOf(t)*uint8(half), t, low, high)
}
