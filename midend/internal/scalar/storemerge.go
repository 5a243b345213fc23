package scalar

import (
	"cmp"
	"slices"

	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/analysis"
	"gocc/midend/internal/edit"
)

// StoreMerging joins narrow stores to neighbouring bytes, if they store constants or the pieces of one value:
//
//	p[0] = x >> 8; p[1] = x;   =>   *(uint16_t *)p = bswap16(x);
type StoreMerging struct{ pass.Parallel }

const (
	wordBytes = 8
	// maxMergedStores bounds the stores that are sorted together.
	maxMergedStores = 64
)

func (StoreMerging) Name() string { return "store-merging" }

func (StoreMerging) Run(f *ir.Func, am *pass.FunctionAnalyses) pass.Preserved {
	merged := 0
	var run []filling
	var base *ir.Value
	for v := range f.Instrs() {
		if v.Op.IsPure() {
			continue
		}
		var loc analysis.Location
		if v.Op == ir.OpStore && v.IsSimple() && edit.IsPlain(v.AccessType()) {
			loc = analysis.LocationOf(v)
		}
		at := span{loc.Offset, loc.Offset + loc.Size}
		// Anything else that is not pure ends a run, and no two of its stores overlap. So they may wait until its end, in any order.
		overwrites := slices.ContainsFunc(run, func(f filling) bool { return f.clip(at).size() > 0 })
		if loc.Pointer != base || overwrites || len(run) == maxMergedStores {
			merged += mergeNeighbours(run, v)
			run, base = run[:0], loc.Pointer
		}
		if base != nil {
			run = append(run, filling{at, v})
		}
	}
	am.Count("stores merged", merged)
	return pass.PreserveIf(merged > 0, analysis.CFG)
}

// mergeNeighbours merges what it can of stores that do not overlap, into stores before the given instruction.
func mergeNeighbours(run []filling, before *ir.Value) (merged int) {
	slices.SortFunc(run, func(a, b filling) int { return cmp.Compare(a.start, b.start) })
	for len(run) > 1 {
		n := 1
		for n < len(run) && run[n].start == run[n-1].end && run[n].end-run[0].start <= wordBytes {
			n++
		}
		for ; n > 1; n-- {
			if size := run[n-1].end - run[0].start; size&(size-1) == 0 && mergeWord(run[:n], ir.Int(int(8*size)), before) {
				merged += n
				break
			}
		}
		run = run[n:]
	}
	return merged
}

func mergeWord(stores []filling, t *ir.Type, before *ir.Value) bool {
	b, first := ir.Before(before), stores[0].write
	b.Loc = first.Loc
	word := constantWord(b, stores, t)
	if word == nil {
		word = reassemble(b, stores, t)
	}
	if word == nil {
		return false
	}
	b.Store(word, first.Pointer(), first.Align())
	for _, s := range stores {
		edit.EraseMerged(s.write, b.Loc)
	}
	return true
}

func constantWord(b *ir.Builder, stores []filling, t *ir.Type) *ir.Value {
	word := ir.Zero(t)
	for _, s := range stores {
		x := s.write.Arg(0)
		if x.Op != ir.OpConstInt && x.Op != ir.OpConstFloat {
			return nil
		}
		word = edit.Insert(b, word, s.start-stores[0].start, x)
	}
	return word
}

// reassemble returns the value whose pieces the stores write, in order or byte by byte in reverse, or nil.
func reassemble(b *ir.Builder, stores []filling, t *ir.Type) *ir.Value {
	whole, firstShift := pieceOf(stores[0].write.Arg(0))
	forward, backward := true, true
	for _, s := range stores {
		x, shift := pieceOf(s.write.Arg(0))
		distance := 8 * (s.start - stores[0].start)
		forward = forward && x == whole && shift == firstShift+distance
		backward = backward && x == whole && shift == firstShift-distance && s.size() == 1
	}
	if backward {
		firstShift -= int64(t.Bits) - 8
	}
	if !forward && !backward || firstShift+int64(t.Bits) > int64(whole.Type.Bits) {
		return nil
	}
	if firstShift != 0 {
		whole = b.Binary(ir.OpLShr, 0, whole, ir.ConstInt(whole.Type, firstShift))
	}
	whole = b.Cast(ir.OpTrunc, whole, t)
	if backward {
		return b.Emit(ir.OpBSwap, 0, t, whole)
	}
	return whole
}

// pieceOf returns the value that x is some bits of, and where those start.
func pieceOf(x *ir.Value) (whole *ir.Value, shift int64) {
	if x.Op != ir.OpTrunc || !x.Type.IsInt() {
		return x, 0
	}
	x = x.Arg(0)
	// The two shifts differ only in bits beyond the whole, which reassemble does not take.
	isShift := x.Op == ir.OpLShr || x.Op == ir.OpAShr
	if isShift && x.Arg(1).Op == ir.OpConstInt && x.Arg(1).Uint() < uint64(x.Type.Bits) {
		return x.Arg(0), x.Arg(1).Int()
	}
	return x, 0
}
