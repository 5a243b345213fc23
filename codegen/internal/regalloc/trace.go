package regalloc

import (
	"iter"
	"math/bits"
	"slices"

	"gocc/codegen/internal/reuse"
)

// A tracer finds the segments of values, by walking back from each read to the definition, which dominates it.
//
// It walks for a batch of values at once, with a bit for each, and looks at one value only where that
// starts or ceases to be live. Otherwise thousands of values across thousands of blocks would take their product.
type tracer struct {
	a     *allocator
	batch []*value
	// blocks is indexed by ID, and is all zero between batches. visited lists those that are not.
	blocks  []tracedBlock
	visited []int32
	// stale holds the blocks with new values at their start, the last first.
	stale queue
	// found has, for each value of the batch, segments in any order that together are its life.
	found [batchSize][]segment
}

// A valueSet has a bit for each value of a batch.
type valueSet uint64

const batchSize = 64

func (s valueSet) all() iter.Seq[int] {
	return func(yield func(int) bool) {
		for s != 0 && yield(bits.TrailingZeros64(uint64(s))) {
			s &= s - 1
		}
	}
}

type tracedBlock struct {
	defined, liveIn, liveOut valueSet
	isVisited, isStale       bool
}

func (t *tracer) traceAll(a *allocator) {
	t.a, t.blocks = a, reuse.Zeroed(t.blocks, len(a.f.Blocks))
	for i := range a.values {
		v := &a.values[i]
		if v.def == nil {
			continue
		}
		if only, isLocal := t.withinBlock(v); isLocal {
			v.segments = append(a.segmentSlab.Take(1)[:0], only)
			continue
		}
		t.batch = append(t.batch, v)
		if len(t.batch) == batchSize {
			t.traceBatch()
		}
	}
	t.traceBatch()
}

// withinBlock returns the segment of v if all its reads are in the block that defines it.
func (t *tracer) withinBlock(v *value) (only segment, ok bool) {
	a := t.a
	only = segment{v.from, nextInstr(v.from)} // even an unused result needs somewhere to go
	for r := v.reads; r != 0; r = a.tables.reads[r-1].next {
		to := a.tables.reads[r-1].to
		if a.blockAt[(to-1)/2] != a.blockAt[v.from/2] {
			return only, false
		}
		only.to = max(only.to, to)
	}
	return only, true
}

func (t *tracer) traceBatch() {
	for i, v := range t.batch {
		t.startFromReads(i, v)
	}
	for len(t.stale) > 0 {
		id := t.stale.pop()
		b := &t.blocks[id]
		b.isStale = false
		for _, pred := range t.a.f.Blocks[id].Preds {
			t.visit(pred.ID).liveOut |= b.liveIn
			t.makeLiveIn(pred.ID, b.liveIn)
		}
	}
	t.addLiveOut()
	for i, v := range t.batch {
		v.segments = t.a.segmentSlab.Keep(joined(t.found[i], v.from))
	}
	for _, id := range t.visited {
		t.blocks[id] = tracedBlock{}
	}
	t.batch, t.visited = t.batch[:0], t.visited[:0]
}

// startFromReads makes v, which has the given index in the batch, live where it is defined and up to each read.
func (t *tracer) startFromReads(index int, v *value) {
	a, bit := t.a, valueSet(1)<<index
	home := a.blockAt[v.from/2]
	t.visit(home).defined |= bit
	found := append(t.found[index][:0], segment{v.from, nextInstr(v.from)})
	for r := v.reads; r != 0; r = a.tables.reads[r-1].next {
		to := a.tables.reads[r-1].to
		id := a.blockAt[(to-1)/2]
		from := a.starts[id]
		if id == home {
			from = v.from
		}
		if last := &found[len(found)-1]; last.from == from {
			last.to = max(last.to, to)
		} else {
			found = append(found, segment{from, to})
		}
		t.makeLiveIn(id, bit)
	}
	t.found[index] = found
}

func (t *tracer) visit(id int32) *tracedBlock {
	b := &t.blocks[id]
	if !b.isVisited {
		b.isVisited, t.visited = true, append(t.visited, id)
	}
	return b
}

// makeLiveIn notes that values are needed in a block, and so at its start unless it defines them.
func (t *tracer) makeLiveIn(id int32, values valueSet) {
	b := t.visit(id)
	fresh := values &^ b.defined &^ b.liveIn
	b.liveIn |= fresh
	if fresh != 0 && !b.isStale {
		b.isStale = true
		t.stale.push(uint64(id)<<32 | uint64(^uint32(id)))
	}
}

// addLiveOut adds the rest of each value's own block if it leaves that, and each run of blocks that it passes through.
func (t *tracer) addLiveOut() {
	starts := t.a.starts
	var open valueSet // the values whose last segment is a run that reaches end
	var end position
	keepOpen := func(kept valueSet) {
		for i := range (open &^ kept).all() {
			t.found[i][len(t.found[i])-1].to = end
		}
		open &= kept
	}
	slices.Sort(t.visited)
	for _, id := range t.visited {
		b := &t.blocks[id]
		if starts[id] != end {
			keepOpen(0)
		}
		passing := b.liveIn & b.liveOut
		keepOpen(passing)
		for i := range (passing &^ open).all() {
			t.found[i] = append(t.found[i], segment{from: starts[id]})
		}
		open, end = passing, starts[id+1]
		for i := range (b.defined & b.liveOut).all() {
			t.found[i] = append(t.found[i], segment{t.batch[i].from, end})
		}
	}
	keepOpen(0)
}

// joined sorts segments, and joins those that overlap or touch, except at the value's definition.
func joined(segments []segment, definition position) []segment {
	slices.SortFunc(segments, func(x, y segment) int { return int(x.from - y.from) })
	out := segments[:1]
	for _, s := range segments[1:] {
		last := &out[len(out)-1]
		if s.from < last.to || s.from == last.to && s.from != definition {
			last.to = max(last.to, s.to)
		} else {
			out = append(out, s)
		}
	}
	return out
}
