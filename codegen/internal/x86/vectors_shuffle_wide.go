package x86

import (
	"slices"

	"gocc/ir"
)

// This file lowers the shuffles of 256 and 512 bits. Most instructions work on each block of 16 bytes by
// itself. Those that move lanes between blocks take three times as long, and for small lanes need AVX-512.

// inEachBlock shuffles each block of x with that of y, by a mask for 16 bytes.
func (l vectorLowering) inEachBlock(x, y *ir.Value, pattern ...int) *ir.Value {
	n, mask := len(pattern), make([]int, x.Type.Len)
	for i := range mask {
		m := pattern[i%n]
		mask[i] = m/n*len(mask) + i - i%n + m%n
	}
	return l.shuffle(x, y, mask)
}

// perBlock returns the number of lanes in a block.
func (p picking) perBlock() int { return xmmBytes / int(laneOf(p.x.Type)) }

func (p picking) source(m int) *ir.Value { return [2]*ir.Value{p.x, p.y}[m/len(p.mask)] }

// staysInBlocks reports whether each lane comes from the block that it goes to. A zero can come from anywhere.
func (p picking) staysInBlocks() bool {
	for i, m := range p.mask {
		if m >= 0 && m%len(p.mask)/p.perBlock() != i/p.perBlock() && !p.source(m).IsZero() {
			return false
		}
	}
	return true
}

// repeated returns the shuffle with the mask of one block, if it stays in blocks and does the same in each.
func (p picking) repeated() (picking, bool) {
	n := p.perBlock()
	pattern := slices.Repeat([]int{-1}, n)
	for i, m := range p.mask {
		if m < 0 {
			continue
		}
		local := m/len(p.mask)*n + m%n
		if known := pattern[i%n]; known >= 0 && known != local && (known/n != local/n || !p.source(m).IsZero()) {
			return p, false
		}
		pattern[i%n] = local
	}
	return picking{p.x, p.y, pattern}, p.staysInBlocks()
}

// pickWidely lowers a shuffle whose lanes are as wide as they can be, up to 8 bytes.
func (l vectorLowering) pickWidely(p picking) *ir.Value {
	if blocks, ok := p.widened(); ok && p.perBlock() == 2 {
		if result := l.pickBlocks(blocks); result != nil {
			return result
		}
	}
	if blended := l.pickInPlace(p); blended != nil {
		return blended
	}
	t, lane := p.x.Type, laneOf(p.x.Type)
	switch {
	case slices.Max(p.mask) == 0:
		return l.instr(SPLAT, lane, t, p.x)
	case p.staysInBlocks():
		return l.pickInBlocks(p)
	case p.x == p.y:
		return l.permute(p)
	}
	for _, q := range [...]picking{p, p.commuted()} {
		for by := 1; by < len(q.mask) && l.hasFor(ALIGN, t); by++ {
			if q.matches(func(i int) int { return i + by }) {
				return l.apply(ALIGN, q.y, q.x, immediate(by))
			}
		}
	}
	if l.hasFor(PERMT2, t) {
		return l.pickFromTable(p)
	}
	if sizeOf(t) == ymmBytes {
		if result := l.pickInTwoSteps(p); result != nil {
			return result
		}
	}
	return l.pickAndBlend(p)
}

// pickBlocks moves whole blocks in one instruction, or returns nil. The mask has an entry for each block.
func (l vectorLowering) pickBlocks(p picking) *ir.Value {
	t, m := p.x.Type, p.mask
	if len(m) == 4 {
		low, high := max(m[0], m[1], 0), max(m[2], m[3], 0)
		isFrom := func(block, other int) bool { return block < 0 || block/4 == other/4 }
		if !isFrom(min(m[0], m[1]), low) || !isFrom(min(m[2], m[3]), high) {
			return nil
		}
		return l.exactly(SHUFBLOCKS, 8, t, p.source(low), p.source(high), laneSelector(2, m...))
	}
	switch low, high := max(m[0], 0), max(m[1], 0); {
	case low%2 == 0 && high%2 == 1:
		return nil // a blend is quicker
	case low%2 == 0:
		return l.exactly(CONCAT, xmmBytes, t, p.source(low), l.same(p.source(high), intVector(8)))
	default:
		return l.exactly(PERM128, 8, t, p.x, p.y, laneSelector(4, low, high))
	}
}

// pickInBlocks lowers a shuffle that moves no lane to another block.
func (l vectorLowering) pickInBlocks(p picking) *ir.Value {
	if block, ok := p.repeated(); ok {
		if result := l.pickAlikeInBlocks(block); result != nil {
			return result
		}
	}
	switch t := p.x.Type; {
	case p.x == p.y && laneOf(t) >= 4 && !l.hasFor(PSHUFB, intsLike(t, 1)):
		return l.permute(p)
	case (p.x == p.y || p.x.IsZero() || p.y.IsZero()) && l.hasFor(PSHUFB, intsLike(t, 1)):
		return l.pickBytesInBlocks(p)
	case l.hasFor(PERMT2, t):
		return l.pickFromTable(p)
	}
	return l.pickAndBlend(p)
}

// pickAlikeInBlocks does to each block what the mask for one says, or returns nil if that needs a table.
func (l vectorLowering) pickAlikeInBlocks(p picking) *ir.Value {
	n, m := len(p.mask), p.mask
	hasBytes := l.hasFor(PSHUFB, intsLike(p.x.Type, 1))
	switch {
	case p.x == p.y && n <= 4:
		return l.pick(p)
	case p.x == p.y && p.movesFewWords() && (p.keeps(0, 4) || p.keeps(4, 8)):
		return l.pickWords(p)
	}
	for _, q := range [...]picking{p, p.commuted()} {
		if !hasBytes {
			break
		}
		if result := l.pickByPattern(q); result != nil {
			return result
		}
	}
	switch n {
	case 2:
		selector := laneSelector(1, slices.Repeat(m, p.x.Type.Len/2)...)
		return l.apply(SHUFP, p.source(max(m[0], 0)), p.source(max(m[1], 0)), selector)
	case 4:
		return l.pickFour(p)
	}
	return nil
}

// keeps reports whether the lanes from first up to end stay where they are.
func (p picking) keeps(first, end int) bool {
	for i := first; i < end; i++ {
		if p.mask[i] >= 0 && p.mask[i] != i {
			return false
		}
	}
	return true
}

// pickBytesInBlocks uses PSHUFB, for a shuffle that stays in blocks and has one source besides zeros.
func (l vectorLowering) pickBytesInBlocks(p picking) *ir.Value {
	const zero = -128
	x, lane := p.x, int(laneOf(p.x.Type))
	if x.IsZero() {
		x = p.y
	}
	order := make([]*ir.Value, sizeOf(x.Type))
	for i := range order {
		order[i] = ir.ConstInt(ir.I8, zero)
		if m := p.mask[i/lane]; m >= 0 && p.source(m) == x {
			order[i] = ir.ConstInt(ir.I8, int64((m*lane+i%lane)%xmmBytes))
		}
	}
	return l.apply(PSHUFB, l.ints(x, 1), ir.ConstVector(order...))
}

// indices returns the mask as a vector.
func (p picking) indices() *ir.Value {
	lanes := make([]*ir.Value, len(p.mask))
	for i, m := range p.mask {
		lanes[i] = ir.ConstInt(p.x.Type.Elem, int64(max(m, 0)))
	}
	return ir.ConstVector(lanes...)
}

func (l vectorLowering) pickFromTable(p picking) *ir.Value {
	return l.apply(PERMT2, p.x, p.indices(), p.y)
}

// permute lowers a shuffle of one source, whose lanes go anywhere.
func (l vectorLowering) permute(p picking) *ir.Value {
	t, lane, n := p.x.Type, laneOf(p.x.Type), len(p.mask)
	switch {
	case lane == 8 && sizeOf(t) == ymmBytes:
		return l.apply(PERMQ, p.x, laneSelector(2, p.mask...))
	case lane >= 4:
		return l.apply(PERM, p.indices(), p.x)
	case l.hasFor(PERMSMALL, t):
		return l.apply(PERMSMALL, p.indices(), p.x)
	case sizeOf(t) == ymmBytes:
		if result := l.pickInTwoSteps(p); result != nil {
			return result
		}
	}
	// One permutation of words brings the even bytes to their words, and another the odd ones.
	var sources [2]*ir.Value
	words, within := l.ints(p.x, 2), slices.Clone(p.mask)
	for odd := range sources {
		order := make([]int, n/2)
		for i := range order {
			m := p.mask[2*i+odd]
			order[i] = m >> 1
			if m >= 0 {
				within[2*i+odd] = odd*n + 2*i + m%2
			}
		}
		sources[odd] = l.ints(l.shuffle(words, words, order), 1)
	}
	return l.shuffle(sources[0], sources[1], within)
}

// pickInTwoSteps does a shuffle of 256 bits as one within blocks and a move of halves or quarters,
// or returns nil. With one source it cannot fail, since a block can then draw on only two.
func (l vectorLowering) pickInTwoSteps(p picking) *ir.Value {
	n, t := len(p.mask), p.x.Type
	// Packing each block and then exchanging the middle quarters is how lanes are thinned out.
	exchanged := picking{p.x, p.y, slices.Concat(p.mask[:n/4], p.mask[n/2:3*n/4], p.mask[n/4:n/2], p.mask[3*n/4:])}
	if exchanged.staysInBlocks() {
		return l.exchangeMiddle(l.shuffle(p.x, p.y, exchanged.mask))
	}
	// Or else each block of the result first gets the two blocks that it draws on.
	blocks, within := [2][]int{{-1, -1}, {-1, -1}}, slices.Clone(p.mask)
	for i, m := range p.mask {
		if m < 0 {
			continue
		}
		to, from := i/(n/2), m/(n/2)
		side := slices.IndexFunc(blocks[:], func(held []int) bool { return held[to] == from || held[to] < 0 })
		if side < 0 {
			return nil
		}
		blocks[side][to] = from
		within[i] = side*n + to*n/2 + m%(n/2)
	}
	gather := func(held []int) *ir.Value {
		quads := []int{2 * held[0], 2*held[0] + 1, 2 * held[1], 2*held[1] + 1}
		return l.as(l.shuffle(l.ints(p.x, 8), l.ints(p.y, 8), quads), t)
	}
	return l.shuffle(gather(blocks[0]), gather(blocks[1]), within)
}

// exchangeMiddle exchanges the second and third quarters of 256 bits.
func (l vectorLowering) exchangeMiddle(x *ir.Value) *ir.Value {
	return l.exactly(forSize(PERMQ, ymmBytes), 8, x.Type, x, laneSelector(2, 0, 2, 1, 3))
}
