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
	mayFill := edit.MayEmit(f, ir.OpMemset)
	for b := range f.Blocks() {
		for v := range b.Instrs() {
			isPlainCopy := (v.Op == ir.OpMemcpy || v.Op == ir.OpMemmove) && v.IsSimple()
			if isPlainCopy && (useConstant(v) || forwardCopy(aa, v) || avoidOverlap(aa, v)) {
				changed++
			}
		}
		if mayFill {
			changed += mergeStores(b)
		}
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
	if from.Size != slot.AllocaSize() {
		return false
	}
	align := analysis.KnownAlign(original)
	var markers []*ir.Value
	interchangeable := match.VisitPointerUses(slot, func(use *ir.Use) bool {
		if match.IsLifetime(use.User()) {
			markers = append(markers, use.User())
			return true
		}
		// A load says what alignment it needs. Any other use may rely on the slot's.
		user := use.User()
		isAligned := align >= slot.Align() || user.Op == ir.OpLoad && align >= user.Align()
		return user == copy || isAligned && readsOnlyContents(use)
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

// forwardCopy makes a copy skip the memset or memcpy that its bytes come from, and reports whether it could.
func forwardCopy(aa *analysis.Aliases, copy *ir.Value) bool {
	from := analysis.SourceOf(copy)
	origin := lastWriter(aa, copy, from, nil)
	if origin == nil || origin.Op != ir.OpMemset && origin.Op != ir.OpMemcpy || !origin.IsSimple() {
		return false
	}
	offset, covered := from.Within(analysis.LocationOf(origin))
	if !covered {
		return false
	}
	b := ir.Before(copy)
	if origin.Op == ir.OpMemset {
		if !canBecome(copy, ir.OpMemset) {
			return false
		}
		b.Memset(copy.Arg(0), copy.Align(), origin.Arg(1), copy.Arg(2))
		copy.Erase()
		return true
	}
	source, op := analysis.SourceOf(origin), ir.OpMemcpy
	// The bytes must still be at the first source, whose life must not have ended either.
	if lastWriter(aa, copy, source, origin) != origin {
		return false
	}
	// The temporary may have been there because the two ends overlap.
	if aa.Alias(analysis.LocationOf(copy), source) != analysis.NoAlias {
		op = ir.OpMemmove
	}
	if !canBecome(copy, op) {
		return false
	}
	copy.Op = op
	copy.SetArg(1, b.PtrAdd(ir.InBounds, origin.Arg(1), offset))
	copy.SetSourceAlign(match.AlignAt(origin.SourceAlign(), offset))
	return true
}

// canBecome reports whether a copy may be done with op.
func canBecome(copy *ir.Value, op ir.Op) bool {
	return copy.Op == op || edit.MayEmit(copy.Block().Func, op)
}

// avoidOverlap turns a memmove whose two sides cannot overlap into a memcpy, and reports whether it did.
func avoidOverlap(aa *analysis.Aliases, copy *ir.Value) bool {
	if copy.Op != ir.OpMemmove || !canBecome(copy, ir.OpMemcpy) {
		return false
	}
	if aa.Alias(analysis.LocationOf(copy), analysis.SourceOf(copy)) != analysis.NoAlias {
		return false
	}
	copy.Op = ir.OpMemcpy
	return true
}

// lastWriter returns the nearest instruction before v in its block that may write loc or is stop, or nil.
func lastWriter(aa *analysis.Aliases, v *ir.Value, loc analysis.Location, stop *ir.Value) *ir.Value {
	for range maxCopyDistance {
		v = v.Prev()
		if v == nil || v == stop || aa.MayWrite(v, loc) {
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

// mergeStores joins runs of fillings of one object, and returns how many memsets it made. Nothing but
// pure instructions lies within a run, so its writes may all wait until its end, and need no order.
func mergeStores(b *ir.Block) (made int) {
	var run []filling
	var base, pattern *ir.Value
	for v := b.First(); v != nil; v = v.Next() {
		if v.Op.IsPure() {
			continue
		}
		loc, fill := fillOf(v)
		if fill != pattern || loc.Pointer != base || len(run) >= maxMemsetStores {
			made += mergeRun(run, base, pattern, v)
			run = run[:0]
			base, pattern = loc.Pointer, fill
		}
		if fill != nil {
			run = append(run, filling{span{loc.Offset, loc.Offset + loc.Size}, v})
		}
	}
	return made
}

// fillOf returns the bytes that v fills and the i8 that it fills them with, which is nil if it is no filling.
func fillOf(v *ir.Value) (loc analysis.Location, fill *ir.Value) {
	if !isPlainWrite(v) {
		return loc, nil
	}
	loc = analysis.LocationOf(v)
	switch {
	case v.Op == ir.OpStore && v.Arg(0).IsConst():
		return loc, edit.RepeatedByte(v.Arg(0))
	case v.Op == ir.OpMemset && loc.Size > 0:
		return loc, v.Arg(1)
	}
	return loc, nil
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
			b.Loc = run[0].write.Loc
			b.Memset(b.PtrAdd(0, base, whole.start), run[0].write.Align(), pattern, ir.ConstInt(ir.I64, whole.size()))
			for _, f := range run[:n] {
				edit.EraseMerged(f.write, b.Loc)
			}
			made++
		}
		run = run[n:]
	}
	return made
}
