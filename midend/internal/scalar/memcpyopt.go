package scalar

import (
	"cmp"
	"slices"

	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/analysis"
	"gocc/midend/internal/edit"
	"gocc/midend/internal/match"
)

// MemCpyOpt copies from where the bytes came from, which often leaves a temporary dead:
//
//	memcpy(tmp, a, n); memcpy(b, tmp, n);   =>   memcpy(tmp, a, n); memmove(b, a, n);
//
// It also reads a local array that is only a copy of a constant from that constant,
// and joins neighbouring stores of one byte pattern into a memset.
type MemCpyOpt struct {
	pass.Parallel
	Aliases *analysis.AliasManager
}

const (
	// maxCopyDistance is how many instructions back the origin of a copy is looked for.
	maxCopyDistance = 64
	// minMemsetStores is how many stores it takes for a memset to be shorter.
	minMemsetStores = 4
	maxMemsetStores = 256
)

func (MemCpyOpt) Name() string { return "memcpyopt" }

func (p MemCpyOpt) Run(f *ir.Func, am *pass.FunctionAnalyses) pass.Preserved {
	aa, changed := p.Aliases.Result(f, am), 0
	for b := range f.Blocks() {
		for v := range b.Instrs() {
			if (v.Op == ir.OpMemcpy || v.Op == ir.OpMemmove) && v.IsSimple() && (useConstant(v) || forwardCopy(aa, v)) {
				changed++
			}
		}
		changed += mergeStores(b)
	}
	am.Count("copies and fills rewritten", changed)
	return pass.PreserveIf(changed > 0, analysis.CFG)
}

// useConstant replaces a stack slot that copy fills from a constant, and nothing else writes, by that constant.
func useConstant(copy *ir.Value) bool {
	slot, original, from := copy.Arg(0), copy.Arg(1), analysis.SourceOf(copy)
	// The slot may be used where the copy has not run, so only an address that is available everywhere will do.
	if !slot.IsStaticAlloca() || !original.IsConst() || match.ConstantContents(from.Pointer) == nil {
		return false
	}
	if from.Size != slot.AllocaSize() || analysis.KnownAlign(original) < slot.Align() {
		return false
	}
	var markers []*ir.Value
	interchangeable := match.VisitPointerUses(slot, func(use *ir.Use) bool {
		if match.IsLifetime(use.User()) {
			markers = append(markers, use.User())
			return true
		}
		return use.User() == copy || readsOnlyContents(use)
	})
	if !interchangeable {
		return false
	}
	for _, marker := range markers {
		marker.Erase()
	}
	slot.Replace(original)
	copy.Erase()
	return true
}

// readsOnlyContents reports whether a use of a pointer would do the same with any other that leads to equal bytes.
func readsOnlyContents(use *ir.Use) bool {
	switch user := use.User(); user.Op {
	case ir.OpLoad:
		return user.IsSimple()
	case ir.OpMemcpy:
		return user.IsSimple() && use.Index() == 1
	case ir.OpCall:
		if use.Index() == 0 {
			return false
		}
		// NoEscape is not enough: a callee that compares addresses could tell that two objects had become one.
		const blind = ir.ReadOnly | ir.NoCapture
		flags := user.ArgAttrs(use.Index() - 1).Flags
		return flags&ir.ByVal != 0 || flags&blind == blind
	}
	return false
}

func forwardCopy(aa *analysis.Aliases, copy *ir.Value) bool {
	from := analysis.SourceOf(copy)
	origin := lastWriter(aa, copy, from, nil)
	if origin != nil && (origin.Op == ir.OpMemset || origin.Op == ir.OpMemcpy) && origin.IsSimple() {
		offset, covered := from.Within(analysis.LocationOf(origin))
		b := ir.Before(copy)
		switch {
		case covered && origin.Op == ir.OpMemset:
			b.Memset(copy.Arg(0), copy.Align(), origin.Arg(1), copy.Arg(2))
			copy.Erase()
			return true
		case covered && lastWriter(aa, copy, analysis.SourceOf(origin), origin) == origin:
			copy.SetArg(1, b.PtrAdd(ir.InBounds, origin.Arg(1), offset))
			copy.SetSourceAlign(match.AlignAt(origin.SourceAlign(), offset))
			copy.Op = ir.OpMemmove
			avoidOverlap(aa, copy)
			return true
		}
	}
	return avoidOverlap(aa, copy)
}

// avoidOverlap turns a memmove whose two sides cannot overlap into a memcpy.
func avoidOverlap(aa *analysis.Aliases, copy *ir.Value) bool {
	apart := copy.Op == ir.OpMemmove && aa.Alias(analysis.LocationOf(copy), analysis.SourceOf(copy)) == analysis.NoAlias
	if apart {
		copy.Op = ir.OpMemcpy
	}
	return apart
}

// lastWriter returns the nearest instruction before v in its block that may write loc or is stop, or nil.
func lastWriter(aa *analysis.Aliases, v *ir.Value, loc analysis.Location, stop *ir.Value) *ir.Value {
	for range maxCopyDistance {
		if v = v.Prev(); v == nil || v == stop || aa.MayWrite(v, loc) {
			return v
		}
	}
	return nil
}

// A filling is a store or memset that writes one byte pattern.
type filling struct {
	span
	write *ir.Value
}

// mergeStores joins runs of fillings of one object, with no other access between them, and returns how many memsets it made.
func mergeStores(b *ir.Block) (made int) {
	var run []filling
	var base, pattern *ir.Value
	for v := b.First(); v != nil; v = v.Next() {
		if v.Op.IsPure() {
			continue
		}
		var fill *ir.Value
		var loc analysis.Location
		if isPlainWrite(v) {
			if loc = analysis.LocationOf(v); v.Op == ir.OpStore && v.Arg(0).IsConst() {
				fill = edit.RepeatedByte(v.Arg(0))
			} else if v.Op == ir.OpMemset && loc.Size > 0 {
				fill = v.Arg(1)
			}
		}
		if fill != pattern || loc.Pointer != base || len(run) >= maxMemsetStores {
			made += mergeRun(run, base, pattern, v)
			run, base, pattern = run[:0], loc.Pointer, fill
		}
		if fill != nil {
			run = append(run, filling{span{loc.Offset, loc.Offset + loc.Size}, v})
		}
	}
	return made
}

func mergeRun(run []filling, base, pattern, before *ir.Value) (made int) {
	if len(run) < minMemsetStores {
		return 0
	}
	slices.SortStableFunc(run, func(a, b filling) int { return cmp.Compare(a.start, b.start) })
	for len(run) > 0 {
		whole, n := run[0].span, 1
		for ; n < len(run) && run[n].start <= whole.end; n++ {
			whole.end = max(whole.end, run[n].end)
		}
		if n >= minMemsetStores {
			b := ir.Before(before)
			b.Memset(b.PtrAdd(0, base, whole.start), run[0].write.Align(), pattern, ir.ConstInt(ir.I64, whole.size()))
			for _, f := range run[:n] {
				f.write.Erase()
			}
			made++
		}
		run = run[n:]
	}
	return made
}
