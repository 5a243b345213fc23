package machine

import (
	"slices"

	"gocc/ir/graph"
	"gocc/ir/pass"
	"gocc/mir"
)

// HoistInvariants moves out of loops what selection has made inside them: constants,
// addresses of symbols, and scaled indices. If that takes too many registers, the
// allocator puts the constants back.
type HoistInvariants struct{ pass.Parallel }

// Name implements [pass.Pass].
func (HoistInvariants) Name() string { return "machine-licm" }

// Run implements [pass.Pass].
func (HoistInvariants) Run(f *mir.Func, am *mir.Analyses) pass.Preserved {
	if !mayLoop(f) {
		return pass.PreserveAll()
	}
	h := hoister{f: f, dom: mir.DomTree.Result(f, am), loops: mir.Loops.Result(f, am)}
	if len(h.loops.Loops) == 0 {
		return pass.PreserveAll()
	}
	h.home = make([]int32, len(f.Virtuals))
	hoisted, worthKeeping := map[*mir.Block][]mir.Instr{}, usedInPlace(f)
	var flagsLive []bool
	count := 0
	for _, id := range h.dom.Order {
		b := f.Blocks[id]
		flagsLive = f.FlagsLive(b, flagsLive[:0])
		for i := range b.Instrs {
			in, to := &b.Instrs[i], b
			if h.loops.Innermost[id] != graph.None && isMovable(f, in, flagsLive[i]) && !f.Desc(in).Is(mir.Traps) &&
				(worthKeeping[in.Ops[0].Reg.Index()] || !f.IsConstant(in)) {
				to = h.destination(in, b)
			}
			for j := 0; j < len(in.Ops) && in.Ops[j].DefinesReg() && in.Ops[j].Reg.IsVirtual(); j++ {
				h.home[in.Ops[j].Reg.Index()] = to.ID
			}
			if to != b {
				in.Note = 0
				hoisted[to] = append(hoisted[to], *in)
				in.Erase()
				count++
			}
		}
	}
	f.Sweep()
	for b, code := range hoisted {
		b.Instrs = slices.Insert(b.Instrs, len(b.Instrs)-1, code...)
	}
	am.Count("instructions hoisted", count)
	return pass.PreserveIf(count > 0, mir.CFG)
}

// mayLoop reports whether an edge leads back in the layout, as one in each loop must. It is much cheaper than finding the loops.
func mayLoop(f *mir.Func) bool {
	return slices.ContainsFunc(f.Blocks, func(b *mir.Block) bool {
		return slices.ContainsFunc(b.Succs, func(succ *mir.Block) bool { return succ.ID <= b.ID })
	})
}

type hoister struct {
	f     *mir.Func
	dom   *graph.DomTree
	loops *graph.Forest
	home  []int32 // the block that defines each virtual register
}

// destination returns the coldest preheader where in's operands are available, or b itself.
func (h *hoister) destination(in *mir.Instr, b *mir.Block) *mir.Block {
	const worthMoving = 0.7
	best := b
	for loop := h.loops.Innermost[b.ID]; loop != graph.None; loop = h.loops.Loops[loop].Parent {
		preheader := h.f.Blocks[h.dom.Idom(h.loops.Loops[loop].Header)]
		for r := range in.Reads() {
			if !r.IsVirtual() || !h.dom.Dominates(h.home[r.Index()], preheader.ID) {
				return best
			}
		}
		// Before any other terminator, the flags may be live.
		if preheader.Terminator().Op == mir.Jump && preheader.Freq < worthMoving*best.Freq {
			best = preheader
		}
	}
	return best
}
