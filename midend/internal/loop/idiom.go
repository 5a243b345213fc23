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
	// The C library's own memset must not become a call to itself.
	name := l.Func.Name()
	if _, small := size(l, maxIdiomSize); !small || len(l.Children) > 0 || l.Preheader() == nil || !l.Func.AllowsBuiltin("memset") ||
		name == "memset" || name == "memcpy" || name == "memmove" || name == "strlen" {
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
			return pass.PreserveAll()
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

func (s *idiomSearch) replace(store *ir.Value) bool {
	x, element := store.Arg(0), store.AccessType().StoreSize()
	to, ok := analysis.EvolutionOf(s.loop, store.Pointer())
	if stride, constant := to.Stride(); !ok || !constant || stride != element && stride != -element {
		return false
	}
	fill := edit.RepeatedByte(x)
	var from analysis.Evolution
	switch {
	case fill != nil && s.loop.IsInvariant(fill):
	case x.Op == ir.OpLoad && x.IsSimple() && !s.loop.IsInvariant(x) && edit.IsPlain(x.Type):
		if from, ok = analysis.EvolutionOf(s.loop, x.Pointer()); !ok || !from.Step.Equal(to.Step) || s.isTouched(x, false) {
			return false
		}
		fill = nil
	default:
		return false
	}
	if s.isTouched(store, true) {
		return false
	}
	b := ir.Before(s.loop.Preheader().Terminator())
	b.Loc = store.Loc
	last, lowest := edit.ExpandCount(b, s.count), ir.Zero(ir.I64)
	if to.Step.Const < 0 {
		lowest = last
	}
	bytes := b.Binary(ir.OpMul, 0, b.Binary(ir.OpAdd, 0, last, ir.ConstInt(ir.I64, 1)), ir.ConstInt(ir.I64, element))
	if destination := edit.ExpandAt(b, to, lowest, ir.Ptr); fill != nil {
		b.Memset(destination, store.Align(), fill, bytes)
	} else {
		b.Copy(ir.OpMemcpy, destination, store.Align(), edit.ExpandAt(b, from, lowest, ir.Ptr), x.Align(), bytes)
	}
	edit.Erase(store)
	return true
}

// isTouched reports whether another instruction may write the array that access walks over, or if reads is set, read it.
func (s *idiomSearch) isTouched(access *ir.Value, reads bool) bool {
	array := analysis.Location{Pointer: access.Pointer(), Size: analysis.UnknownSize, Tag: access.AliasTag()}
	return slices.ContainsFunc(s.accesses, func(v *ir.Value) bool {
		return v != access && !v.IsErased() && (s.aa.MayWrite(v, array) || reads && s.aa.MayRead(v, array))
	})
}
