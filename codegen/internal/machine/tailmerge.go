package machine

import (
	"cmp"
	"slices"
	"sync"

	"gocc/ir"
	"gocc/ir/pass"
	"gocc/mir"
)

// MergeTails keeps one copy of the instructions with which several blocks end, if they all
// jump to one place or all leave the function. All but one had to jump anyway.
type MergeTails struct{ pass.Parallel }

// Name implements [pass.Pass].
func (MergeTails) Name() string { return "tail-merge" }

// Run implements [pass.Pass].
func (MergeTails) Run(f *mir.Func, am *mir.Analyses) pass.Preserved {
	m := &tailMerger{f: f, isForbidden: sync.OnceValue(func() bool { return keepsCallsApart(f.IR) })}
	var group []*mir.Block
	for _, b := range f.Blocks {
		if len(b.Succs) == 0 {
			group = append(group, b)
		}
	}
	m.mergeAmong(group)
	for _, b := range f.Blocks {
		// The way into an indirect jump is worth having many times over, for its prediction.
		if len(b.Preds) > 1 && !f.Desc(b.Terminator()).Is(mir.Indirect) {
			group = append(group[:0], b.Preds...)
			m.mergeAmong(slices.DeleteFunc(group, func(pred *mir.Block) bool { return !jumpsTo(pred, b) }))
		}
	}
	if m.removed > 0 {
		Relink(f)
	}
	am.Count("instructions removed", m.removed)
	return pass.PreserveIf(m.removed > 0)
}

func jumpsTo(b, to *mir.Block) bool {
	return b.Terminator().Op == mir.Jump && b.Succs[0] == to && b != to
}

type tailMerger struct {
	f       *mir.Func
	removed int
	// isForbidden is worked out only when there is something to merge, since it takes a walk over the IR.
	isForbidden func() bool
	flagsLive   []bool
}

// mergeAmong sorts blocks by their instructions, read backwards, so that those with the longest common tails are neighbours.
func (m *tailMerger) mergeAmong(blocks []*mir.Block) {
	slices.SortStableFunc(blocks, func(a, b *mir.Block) int { _, order := compareTails(a, b); return order })
	for i := 0; i+1 < len(blocks); i++ {
		// A block that shares more with the next goes with that one.
		shared := m.sharedTail(blocks[i], blocks[i+1])
		if shared > 0 && (i+2 == len(blocks) || m.sharedTail(blocks[i+1], blocks[i+2]) <= shared) && !m.isForbidden() {
			blocks[i+1] = m.merge(blocks[i], blocks[i+1], shared)
		}
	}
}

// compareTails returns how many instructions a and b end with alike, and an order on what differs.
func compareTails(a, b *mir.Block) (shared, order int) {
	for ; shared < min(len(a.Instrs), len(b.Instrs)); shared++ {
		x, y := &a.Instrs[len(a.Instrs)-1-shared], &b.Instrs[len(b.Instrs)-1-shared]
		order = cmp.Or(int(x.Op)-int(y.Op), int(x.Width)-int(y.Width), int(x.Cond)-int(y.Cond))
		if order != 0 {
			return shared, order
		}
		order = slices.CompareFunc(x.Ops, y.Ops, compareOperands)
		if order != 0 {
			return shared, order
		}
	}
	return shared, len(a.Instrs) - len(b.Instrs)
}

func compareOperands(x, y mir.Operand) int {
	if x == y {
		return 0
	}
	return cmp.Or(cmp.Compare(x.Reg, y.Reg), cmp.Compare(x.Ref, y.Ref), cmp.Compare(x.Imm, y.Imm), cmp.Compare(x.Index, y.Index),
		cmp.Compare(x.Kind, y.Kind), cmp.Compare(x.Scale, y.Scale), cmp.Compare(x.Role, y.Role))
}

// sharedTail returns how many last instructions of a and b, with their terminator, are worth merging.
func (m *tailMerger) sharedTail(a, b *mir.Block) int {
	const leastShared, hot = 3, 4
	shared, _ := compareTails(a, b)
	if shared < 2 {
		return 0
	}
	tail := a.Instrs[len(a.Instrs)-shared:]
	for i := range slices.Backward(tail) {
		if d := m.f.Desc(&tail[i]); d.Is(mir.Unique) || tail[i].Op == mir.Entry {
			tail = tail[i+1:]
			break
		}
	}
	m.flagsLive = m.f.FlagsLive(a, m.flagsLive[:0])
	for len(tail) > 0 && len(tail) < len(a.Instrs) && m.flagsLive[len(a.Instrs)-len(tail)-1] {
		tail = tail[1:]
	}
	switch n := len(tail); {
	case n >= 2 && n == len(a.Instrs) && n == len(b.Instrs):
		return n
	case codeSize(m.f, tail) < leastShared || min(a.Freq, b.Freq) > hot || len(a.Succs) == 0 && min(a.Freq, b.Freq) > 0.1:
		return 0
	}
	return len(tail)
}

// merge moves the last n instructions of a and b to one block, which it returns.
func (m *tailMerger) merge(a, b *mir.Block, n int) *mir.Block {
	if len(a.Instrs) != n || a.ID == 0 {
		a, b = b, a
	}
	tail := a
	if len(a.Instrs) != n || a.ID == 0 {
		tail = m.f.NewBlock(a.Freq)
		tail.Instrs, tail.Succs, tail.Probs = slices.Clone(a.Instrs[len(a.Instrs)-n:]), a.Succs, a.Probs
		cutTail(a, n, tail)
	}
	for i, other := range b.Instrs[len(b.Instrs)-n:] {
		tail.Instrs[i].Note = 0 // the two had other variables in those places
		// What stands for two lines belongs to neither.
		if in := &tail.Instrs[i]; in.Loc.Line != other.Loc.Line || in.Loc.Scope != other.Loc.Scope {
			in.Loc.Scope, in.Loc.Line, in.Loc.Col = m.f.IR.Loc.Scope, 0, 0
		}
	}
	tail.Freq += b.Freq
	tail.Note = 0
	cutTail(b, n, tail)
	m.removed += n - 1
	return tail
}

func cutTail(b *mir.Block, n int, to *mir.Block) {
	kept := len(b.Instrs) - n
	b.Instrs = append(b.Instrs[:kept], mir.Instr{Op: mir.Jump, Loc: b.Instrs[kept].Loc})
	b.Succs, b.Probs = []*mir.Block{to}, []float32{1}
}

// keepsCallsApart reports whether f has a call that must keep its own return address.
func keepsCallsApart(f *ir.Func) bool {
	for v := range f.Instrs() {
		if v.Op.IsCall() && v.CallHas(ir.NoMerge) {
			return true
		}
	}
	return false
}
