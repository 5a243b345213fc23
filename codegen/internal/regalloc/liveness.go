package regalloc

import (
	"gocc/codegen/internal/reuse"
	"gocc/mir"
)

// A position is a point in the code. Instruction i reads at position 2i and writes at
// 2i+1, and moves go just before even positions. Each block starts with a label, which
// counts as an instruction and is where its phis are defined.
type position = int32

// A segment is the positions from one up to, but without, another.
type segment struct {
	from, to position
}

func (s segment) isEmpty() bool { return s.from >= s.to }

// nextInstr returns the position at which the instruction after the one at p reads.
func nextInstr(p position) position { return p | 1 + 1 }

// A numbering maps positions to the code.
type numbering struct {
	starts  []position   // by block ID, and one more for the end
	blockAt []int32      // by position/2
	instrAt []*mir.Instr // by position/2; nil for a label
	// inMemory says, by position/2, that an operand is in memory, so no other can be.
	inMemory []bool
}

func (a *allocator) number() {
	size := 0
	for _, b := range a.f.Blocks {
		size += 1 + len(b.Instrs)
	}
	a.starts = reuse.Emptied(a.starts, len(a.f.Blocks)+1)
	a.blockAt, a.instrAt = reuse.Emptied(a.blockAt, size), reuse.Emptied(a.instrAt, size)
	for _, b := range a.f.Blocks {
		a.starts = append(a.starts, position(2*len(a.instrAt)))
		a.blockAt, a.instrAt = append(a.blockAt, b.ID), append(a.instrAt, nil)
		for i := len(b.Phis()); i < len(b.Instrs); i++ {
			a.blockAt, a.instrAt = append(a.blockAt, b.ID), append(a.instrAt, &b.Instrs[i])
		}
	}
	a.starts = append(a.starts, position(2*len(a.instrAt)))
	a.inMemory = reuse.Zeroed(a.inMemory, len(a.instrAt))
}

func (a *allocator) blockOf(p position) *mir.Block { return a.f.Blocks[a.blockAt[p/2]] }

func (n *numbering) end(b *mir.Block) position { return n.starts[b.ID+1] }

// A value is a virtual register.
type value struct {
	def      *mir.Instr // nil if the register is not in use
	from     position   // where it is defined
	segments []segment
	bundle   *bundle
	// reads is the head of a list in livenessTables.reads, counted from 1.
	reads int32
}

// livenessTables is the scratch space of liveness, and of the steps that follow it.
type livenessTables struct {
	reads  []read
	tracer tracer
	// predIndex is, by block, its position among the predecessors of its only successor.
	// It counts from 1, and is 0 until it is needed.
	predIndex  []int32
	segments   []segment
	affinities []affinity
}

// A read needs a value up to a position.
type read struct {
	to   position
	next int32
}

// computeLiveness gives each value its segments, and reserves the physical registers that the code names.
func (a *allocator) computeLiveness() {
	a.values = reuse.Zeroed(a.values, len(a.f.Virtuals))
	a.occupied.reset(2 * len(a.instrAt))
	t := &a.tables
	t.reads = reuse.Emptied(t.reads, len(a.instrAt))
	for _, b := range a.f.Blocks {
		a.scanBlock(b)
	}
	a.occupied.summarize()
	t.tracer.traceAll(a)
}

func (a *allocator) noteRead(r mir.Reg, to position) {
	v := &a.values[r.Index()]
	a.tables.reads = append(a.tables.reads, read{to, v.reads})
	v.reads = int32(len(a.tables.reads))
}

func (a *allocator) scanBlock(b *mir.Block) {
	start := a.starts[b.ID]
	phis := b.Phis()
	for i := range phis {
		v := &a.values[phis[i].Ops[0].Reg.Index()]
		v.def, v.from = &phis[i], start
		for j, o := range phis[i].Ops[1:] {
			if o.Kind == mir.Register {
				a.noteRead(o.Reg, a.end(b.Preds[j]))
			}
		}
	}
	var live mir.RegSet
	for p := a.end(b) - 2; p > start; p -= 2 {
		live = a.scanInstr(p, live)
	}
	a.occupied.reserve(start, live)
	a.occupied.reserve(start+1, live)
}

// scanInstr records the instruction at p. Given the physical registers that are live
// after it, it returns those that are live before.
func (a *allocator) scanInstr(p position, live mir.RegSet) mir.RegSet {
	in := a.instrAt[p/2]
	ties := a.tiesOf(in)
	var written, early, read mir.RegSet
	scanRead := func(o *mir.Operand, r mir.Reg) {
		if r.IsVirtual() {
			a.noteRead(r, ties.endOfRead(o, r, p))
		} else {
			read |= 1 << r
		}
	}
	for i := range in.Ops {
		o := &in.Ops[i]
		switch {
		case o.Kind == mir.Memory:
			a.inMemory[p/2] = true
			scanRead(o, o.Reg)
			scanRead(o, o.Index)
		case o.Kind != mir.Register:
		case !o.IsDef():
			scanRead(o, o.Reg)
		case o.Reg.IsVirtual():
			v := &a.values[o.Reg.Index()]
			v.def, v.from = in, p+1
			if o.Role == mir.EarlyDef {
				v.from = p // so that it overlaps the operands
			}
		default:
			written |= 1 << o.Reg
			if o.Role == mir.EarlyDef || in.Op == mir.Entry {
				early |= 1 << o.Reg
			}
		}
	}
	after := live | written | in.Clobbers
	if ties.count > 0 {
		after |= read // a move into the result's register may precede the instruction
	}
	// A call has read its operands before it destroys anything. Assembly need not have.
	if !a.f.Desc(in).Is(mir.Call) {
		early |= in.Clobbers
	}
	live = live&^written | read
	a.occupied.reserve(p+1, after)
	a.occupied.reserve(p, live|early)
	a.touched |= written | in.Clobbers
	if in.Op == mir.Entry {
		return live | written // what arrives in a register is there from the start of the block
	}
	return live
}

// segmentAfter returns the index of the first segment that ends after p.
func segmentAfter(segments []segment, p position) int {
	low, high := 0, len(segments)
	for low < high {
		if middle := (low + high) / 2; segments[middle].to <= p {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low
}

func covers(segments []segment, p position) bool {
	i := segmentAfter(segments, p)
	return i < len(segments) && segments[i].from <= p
}

// appendClipped appends the parts of segments that lie within a window. It steps over those before it one by one.
func appendClipped(out, segments []segment, window segment) []segment {
	for _, s := range segments {
		if s.from >= window.to {
			break
		}
		out = appendSegment(out, segment{max(s.from, window.from), min(s.to, window.to)})
	}
	return out
}

// appendSegment appends s, joining it to the last segment if they touch.
func appendSegment(out []segment, s segment) []segment {
	switch last := len(out) - 1; {
	case s.isEmpty():
	case last >= 0 && out[last].to == s.from:
		out[last].to = s.to
	default:
		out = append(out, s)
	}
	return out
}
