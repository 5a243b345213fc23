package loop

import (
	"slices"

	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/analysis"
	"gocc/midend/internal/edit"
)

// Idiom replaces a store that fills or copies an array, one element in each iteration, by memset or memcpy:
//
//	for (i = 0; i < n; i++) a[i] = 0;   =>   memset(a, 0, n * sizeof *a);
//
// Nothing else in the loop may touch the array, or keep the loop from finishing.
// It also turns a search for a string's end into strlen, and gives a table to a loop that computes a CRC bit by bit.
type Idiom struct {
	pass.Parallel
	Aliases *analysis.AliasManager
}

// maxIdiomSize is the size of the largest loop that is searched.
const maxIdiomSize = 200

func (Idiom) Name() string { return "loop-idiom" }

func (p Idiom) Run(l *pass.Loop, am *pass.LoopAnalyses) pass.Preserved {
	if _, small := size(l, maxIdiomSize); !small || len(l.Children) > 0 || l.Preheader() == nil {
		return pass.PreserveAll()
	}
	if callStrlen(l) {
		am.Count("loops turned into strlen", 1)
		return pass.Preserve(analysis.CFG)
	}
	count, ok := RotatedCount(l)
	if !ok {
		return pass.PreserveAll()
	}
	if tabulateCRC(l, count) {
		am.Count("CRC loops turned into tables", 1)
		return pass.Preserve(analysis.CFG)
	}
	s := idiomSearch{loop: l, aa: p.Aliases.Result(l.Func, am.Function()), count: count}
	spine, _ := Spine(l)
	for v := range Instrs(l) {
		if !v.AlwaysContinues() {
			return pass.PreserveAll() // the later elements might never have been written
		}
		if v.MayRead() || v.MayWrite() {
			s.accesses = append(s.accesses, v)
		}
	}
	replaced := 0
	for _, v := range s.accesses {
		if v.Op == ir.OpStore && v.IsSimple() && slices.Contains(spine, v.Block()) && IsAcyclic(l) && s.replace(v) {
			replaced++
		}
	}
	am.Count("stores turned into memset or memcpy", replaced)
	return pass.PreserveIf(replaced > 0, analysis.CFG)
}

type idiomSearch struct {
	loop     *pass.Loop
	aa       *analysis.Aliases
	count    analysis.Count
	accesses []*ir.Value
}

// replace does all that a store, which every iteration runs, would do, before the loop. It reports whether it could.
func (s *idiomSearch) replace(store *ir.Value) bool {
	x, element := store.Arg(0), store.AccessType().StoreSize()
	to, affine := analysis.EvolutionOf(s.loop, store.Pointer())
	stride, constant := to.Stride()
	if !affine || !constant || stride != element && stride != -element {
		return false // it would leave gaps
	}
	op, source := s.bulkForm(store, to)
	if op == 0 || !edit.MayEmit(s.loop.Func, op) || !s.canWriteFirst(store) {
		return false
	}
	b := ir.Before(s.loop.Preheader().Terminator())
	b.Loc = store.Loc
	last := edit.ExpandCount(b, s.count)
	lowest := ir.Zero(ir.I64) // the iteration that is at the lowest address
	if stride < 0 {
		lowest = last
	}
	trips := b.Binary(ir.OpAdd, 0, last, ir.ConstInt(ir.I64, 1))
	bytes := b.Binary(ir.OpMul, 0, trips, ir.ConstInt(ir.I64, element))
	destination := edit.ExpandAt(b, to, lowest, ir.Ptr)
	if op == ir.OpMemset {
		b.Memset(destination, store.Align(), edit.RepeatedByte(x), bytes)
	} else {
		b.Copy(op, destination, store.Align(), edit.ExpandAt(b, source, lowest, ir.Ptr), x.Align(), bytes)
	}
	store.NoteOmitted(s.loop.Preheader().Terminator())
	edit.Erase(store)
	return true
}

// bulkForm returns the memset, memcpy or memmove that would store the same values, or 0; and how the source of a copy evolves.
func (s *idiomSearch) bulkForm(store *ir.Value, to analysis.Evolution) (op ir.Op, source analysis.Evolution) {
	x := store.Arg(0)
	if fill := edit.RepeatedByte(x); fill != nil && s.loop.IsInvariant(fill) {
		return ir.OpMemset, source
	}
	if x.Op != ir.OpLoad || !x.IsSimple() || s.loop.IsInvariant(x) || !edit.IsPlain(x.Type) {
		return 0, source
	}
	source, affine := analysis.EvolutionOf(s.loop, x.Pointer())
	if !affine || !source.Step.Equal(to.Step) || !s.canReadFirst(x) {
		return 0, source
	}
	// If only their tags keep the store from feeding the load, it may still overwrite what has been loaded.
	if s.aa.MayWrite(store, ArrayOf(x).Untagged()) {
		return ir.OpMemmove, source
	}
	return ir.OpMemcpy, source
}

// canReadFirst reports whether a load's iterations may all run before the loop: whether it sees nothing that the loop writes.
func (s *idiomSearch) canReadFirst(load *ir.Value) bool {
	array := ArrayOf(load)
	return !slices.ContainsFunc(s.accesses, func(v *ir.Value) bool { return !v.IsErased() && s.aa.MayWrite(v, array) })
}

// canWriteFirst reports whether a store's iterations may all run before the loop's other accesses. They pass
// earlier ones, so tags prove nothing. The load that it copies is left to [idiomSearch.bulkForm], if nothing else uses that.
func (s *idiomSearch) canWriteFirst(store *ir.Value) bool {
	array := ArrayOf(store).Untagged()
	return !slices.ContainsFunc(s.accesses, func(v *ir.Value) bool {
		isCopied := v == store.Arg(0) && v.HasOneUse()
		if v == store || isCopied || v.IsErased() {
			return false
		}
		return s.aa.MayWrite(v, array) || s.aa.MayRead(v, array)
	})
}
