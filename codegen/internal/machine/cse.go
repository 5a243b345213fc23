package machine

import (
	"math/bits"
	"slices"

	"gocc/ir/pass"
	"gocc/mir"
)

// CommonSubexpressions removes an instruction if an identical one dominates it. Selection
// makes many: addresses, extensions, and a division for both quotient and remainder.
//
// A constant is shared only between calls within a block, since making it again is cheaper than keeping it.
type CommonSubexpressions struct{ pass.Parallel }

// Name implements [pass.Pass].
func (CommonSubexpressions) Name() string { return "machine-cse" }

// Run implements [pass.Pass].
func (CommonSubexpressions) Run(f *mir.Func, am *mir.Analyses) pass.Preserved {
	dom, names, worthKeeping := mir.DomTree.Result(f, am), make(Renaming, len(f.Virtuals)), usedInPlace(f)
	table := newComputations(len(f.Virtuals))
	var flagsLive []bool
	removed, epoch := 0, int32(0)
	for _, id := range dom.Preorder {
		b := f.Blocks[id]
		flagsLive = f.FlagsLive(b, flagsLive[:0])
		epoch++
		for i := range b.Instrs {
			in := &b.Instrs[i]
			names.Apply(in)
			if f.Desc(in).Is(mir.Call) {
				epoch++
			}
			if in.Op == mir.Phi && len(in.Ops) == 2 && in.Ops[1].Kind == mir.Register {
				names[in.Ops[0].Reg.Index()] = in.Ops[1].Reg
				in.Erase()
				removed++
			}
			if !isMovable(f, in, flagsLive[i]) {
				continue
			}
			constant := f.IsConstant(in)
			if constant && !worthKeeping[in.Ops[0].Reg.Index()] {
				continue
			}
			e := table.find(in)
			if e.in == nil || !dom.Dominates(e.block, id) || constant && e.epoch != epoch {
				*e = computation{in, id, epoch}
				continue
			}
			for j := 0; j < len(in.Ops) && in.Ops[j].IsDef(); j++ {
				names[in.Ops[j].Reg.Index()] = e.in.Ops[j].Reg
			}
			in.Erase()
			removed++
		}
	}
	names.Finish(f)
	am.Count("instructions removed", removed)
	return pass.PreserveIf(removed > 0, mir.CFG)
}

// A computation is the last instruction to have computed something, and where that is.
type computation struct {
	in           *mir.Instr
	block, epoch int32
}

// computations is a hash table. Most slots stay empty, so they are only small indices into the list.
type computations struct {
	slots []int32 // counted from 1
	list  []computation
}

// newComputations returns a table with room for n.
func newComputations(n int) computations {
	return computations{make([]int32, 1<<bits.Len(uint(n+n/2))), make([]computation, 0, n)}
}

// find returns the entry for what in computes. A new one is zero, and must be filled.
func (c *computations) find(in *mir.Instr) *computation {
	mask := uint64(len(c.slots) - 1)
	slot := hash(in) & mask
	for ; c.slots[slot] != 0; slot = (slot + 1) & mask {
		if e := &c.list[c.slots[slot]-1]; sameComputation(e.in, in) {
			return e
		}
	}
	c.list = append(c.list, computation{})
	c.slots[slot] = int32(len(c.list))
	return &c.list[len(c.list)-1]
}

// isMovable reports whether in computes its results from its registers and from memory that never changes.
func isMovable(f *mir.Func, in *mir.Instr, flagsLive bool) bool {
	d := f.Desc(in)
	if len(in.Ops) == 0 || !in.Ops[0].DefinesReg() || d.Is(mir.Variadic|mir.ReadsFlags) || flagsLive && d.Is(mir.WritesFlags) || f.HasEffects(in) {
		return false
	}
	memory := in.Access()
	return memory == nil || f.IsInvariant(memory)
}

// usedInPlace says which virtual registers have a use that does not copy them anyway.
func usedInPlace(f *mir.Func) []bool {
	used := make([]bool, len(f.Virtuals))
	eachInstr(f, func(in *mir.Instr, _ int) {
		for i := range in.Ops {
			o := &in.Ops[i]
			if in.Op == mir.Phi || o.DefinesReg() || o.Fixed != 0 || o.Role == mir.Tied && o.Kind == mir.Register && !f.Desc(in).Is(mir.Commutes) {
				continue
			}
			for _, r := range [...]mir.Reg{o.Reg, o.Index} {
				if r.IsVirtual() {
					used[r.Index()] = true
				}
			}
		}
	})
	return used
}

func hash(in *mir.Instr) uint64 {
	const multiplier = 0x9e3779b97f4a7c15
	h := uint64(in.Op)
	for i := range in.Ops {
		if o := &in.Ops[i]; !o.IsDef() {
			h = (h + uint64(o.Reg) + uint64(o.Index)<<16 + uint64(o.Ref)<<32) * multiplier
			h = (h ^ h>>32 + uint64(o.Imm)) * multiplier
		}
	}
	return h >> 32
}

func sameComputation(a, b *mir.Instr) bool {
	return a.Op == b.Op && a.Width == b.Width &&
		slices.EqualFunc(a.Ops, b.Ops, func(x, y mir.Operand) bool { return x.IsDef() || x == y })
}
