package machine

import (
	"cmp"
	"math"
	"slices"

	"gocc/codegen/internal/settings"
	"gocc/ir/pass"
	"gocc/mir"
)

// PlaceBlocks orders the blocks so that the frequent edges fall through (Pettis and
// Hansen, "Profile Guided Code Positioning", 1990), puts cold code last, and aligns loops.
type PlaceBlocks struct {
	pass.Parallel
	// LoopAlign is the alignment in bytes of the top of a hot loop, or 0.
	LoopAlign uint8
}

// Name implements [pass.Pass].
func (PlaceBlocks) Name() string { return "block-placement" }

// Run implements [pass.Pass].
func (p PlaceBlocks) Run(f *mir.Func, am *mir.Analyses) pass.Preserved {
	if len(f.Blocks) == 1 {
		return pass.PreserveAll()
	}
	depth := func(int32) int { return 0 }
	if mayLoop(f) {
		depth = mir.Loops.Result(f, am).Depth
	}
	next, isHead := formChains(f, depth)
	var chains []chain
	for _, b := range f.Blocks {
		if isHead[b.ID] {
			chains = append(chains, measureChain(b, next))
		}
	}
	slices.SortStableFunc(chains[1:], func(a, b chain) int { return cmp.Or(a.cold-b.cold, int(a.position-b.position)) })
	order := make([]*mir.Block, 0, len(f.Blocks))
	for _, c := range chains {
		for b := c.head; b != nil; b = next[b.ID] {
			order = append(order, b)
		}
	}
	f.SetBlocks(order)
	for i := 1; i < len(order) && !settings.PrefersSize(f.IR); i++ {
		if isLoopTop(order[i], order[i-1]) {
			order[i].Align = p.LoopAlign
		}
	}
	return pass.PreserveNone()
}

// formChains links blocks along edges, the most frequent first. It returns what follows each block, and which start a chain.
func formChains(f *mir.Func, depth func(int32) int) (next []*mir.Block, isHead []bool) {
	type edge struct{ from, to int32 }
	// The keys sort the edges: the heaviest first, and equals by index. No weight is negative, so its bits are ordered like its value.
	edges, keys := make([]edge, 0, 2*len(f.Blocks)), make([]uint64, 0, 2*len(f.Blocks))
	add := func(from, to *mir.Block, weight float32) {
		keys = append(keys, uint64(^math.Float32bits(weight))<<32|uint64(len(edges)))
		edges = append(edges, edge{from.ID, to.ID})
	}
	for _, b := range f.Blocks {
		// The arms of an even diamond stay between its ends. Either path then takes one jump. With one arm
		// out of line, a path takes none or two, which is no fewer, and the predictor learns long patterns less well.
		if long, short := evenArms(b); long != nil {
			add(b, long, b.Freq)
			add(long, short, b.Freq)
			continue
		}
		for i, succ := range b.Succs {
			weight := b.Freq * b.Probs[i]
			switch {
			case f.Desc(b.Terminator()).Is(mir.Indirect) || succ.ID == 0:
				continue
			case len(b.Succs) == 1:
				weight *= 1.01 // falling through saves a whole instruction
			case succ.ID <= b.ID:
				weight *= 0.4 // a loop that ends in its test needs no other jump
			case depth(succ.ID) < depth(b.ID):
				weight *= 0.99
			}
			add(b, succ, weight)
		}
	}
	slices.Sort(keys)
	next, isHead = make([]*mir.Block, len(f.Blocks)), slices.Repeat([]bool{true}, len(f.Blocks))
	// otherEnd gives the last block of a chain for its first, and the first for its last.
	otherEnd := slices.Clone(f.Blocks)
	for _, key := range keys {
		e := edges[uint32(key)]
		from, to := f.Blocks[e.from], f.Blocks[e.to]
		if next[e.from] != nil || !isHead[e.to] || otherEnd[e.from] == to || isCold(from) != isCold(to) && e.from != 0 {
			continue
		}
		head, tail := otherEnd[e.from], otherEnd[e.to]
		next[e.from], isHead[e.to] = to, false
		otherEnd[head.ID], otherEnd[tail.ID] = tail, head
	}
	return next, isHead
}

// evenArms returns the two arms of a diamond that starts at top, if they are about as likely, or else nil.
// The short one is to come second, so that the jump over it tends to stay within its cache line.
func evenArms(top *mir.Block) (long, short *mir.Block) {
	const leastShare = 0.45
	isArm := func(b *mir.Block) bool {
		return len(b.Preds) == 1 && len(b.Succs) == 1 && b.Terminator().Op == mir.Jump
	}
	if len(top.Succs) != 2 || min(top.Probs[0], top.Probs[1]) < leastShare {
		return nil, nil
	}
	long, short = top.Succs[0], top.Succs[1]
	if !isArm(long) || !isArm(short) || long.Succs[0] != short.Succs[0] {
		return nil, nil
	}
	if len(long.Instrs) < len(short.Instrs) {
		return short, long
	}
	return long, short
}

func isCold(b *mir.Block) bool {
	const rare = 0.002
	return b.Freq < rare
}

type chain struct {
	head *mir.Block
	// position is the earliest place that any of its blocks had, and cold is 1 if they all are.
	position int32
	cold     int
}

func measureChain(head *mir.Block, next []*mir.Block) chain {
	c := chain{head, head.ID, 1}
	for b := head; b != nil; b = next[b.ID] {
		c.position = min(c.position, b.ID)
		if !isCold(b) {
			c.cold = 0
		}
	}
	return c
}

// isLoopTop reports whether b is mostly reached by jumping back to it, so that padding before it seldom runs.
func isLoopTop(b, before *mir.Block) bool {
	const leastFreq, mostlyBack = 2, 0.6
	var back float32
	for _, pred := range b.Preds {
		if pred.ID >= b.ID && len(pred.Succs) <= 2 {
			back += pred.Freq * pred.Probs[slices.Index(pred.Succs, b)]
		}
	}
	return b.Freq >= leastFreq && (back > mostlyBack*b.Freq || back > 0.3*b.Freq && !slices.Contains(before.Succs, b))
}
