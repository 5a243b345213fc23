package loop

import (
	"slices"

	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/analysis"
	"gocc/midend/internal/edit"
	"gocc/midend/internal/match"
)

// VersionDescents gives a binary search, or a walk through a heap, a second copy that branches:
//
//	while (lo < hi) { mid = (lo + hi) / 2; c = a[mid] < key; lo = c ? mid + 1 : lo; hi = c ? hi : mid; }
//	=>   if (hi - lo is large) while (lo < hi) { ...; if (a[mid] < key) lo = mid + 1; else hi = mid; }
//	     else the loop as it was
//
// With selects, each load waits for the one before. With a branch, the processor guesses and starts the next at
// once, but guesses wrong half of the time. So selects are nearly twice as quick while the array is in the cache,
// and branches more than twice as quick when it is not. The two copies do the same, so the test need only be a guess.
type VersionDescents struct{ pass.Parallel }

const (
	// longestDescent is the size of the largest loop that is copied.
	longestDescent = 60
	// cachedBytes is about the size of one core's own cache. The rest of the program competes for it too.
	cachedBytes = 1 << 20
	// pointeeBytes is what an element takes of the cache if the loop follows it as a pointer.
	pointeeBytes = 64
)

func (VersionDescents) Name() string { return "loop-version-descents" }

func (VersionDescents) Run(f *ir.Func, am *pass.FunctionAnalyses) pass.Preserved {
	isDescent := func(l *pass.Loop) bool { return findDescent(l) != nil }
	if f.Has(ir.OptSize|ir.MinSize|ir.Cold) || !slices.ContainsFunc(analysis.Loops.Result(f, am).Loops, isDescent) {
		return pass.PreserveAll()
	}
	loops, _ := Innermost(f, am)
	for _, l := range loops {
		if d := findDescent(l); d != nil && IsClosed(l) && d.version() {
			Remark(&am.Analyses, l, false, "gave the loop a copy that branches, for large arrays")
			am.Count("descents versioned", 1)
		}
	}
	return pass.PreserveNone()
}

// A descent is a loop in which what is loaded chooses where to load next, by steps that halve or double.
type descent struct {
	loop    *pass.Loop
	choices []*ir.Value
	// steered holds what is computed from the choices, other than through memory or a comparison.
	steered map[*ir.Value]bool
	// elementBytes is the memory that goes with each index, and bound the comparison of an index that ends the loop.
	elementBytes int64
	bound        *ir.Value
}

func findDescent(l *pass.Loop) *descent {
	if len(l.Children) > 0 {
		return nil
	}
	if _, small := size(l, longestDescent); !small {
		return nil
	}
	var choices []*ir.Value
	for v := range Instrs(l) {
		if v.Op.IsCall() {
			return nil // it takes long enough to hide the wait
		}
		if cond := edit.ChoiceCondition(v); cond != nil && !v.Type.IsFloat() && !l.IsInvariant(cond) {
			choices = append(choices, v)
		}
	}
	if choices == nil {
		return nil
	}
	d := &descent{loop: l, steered: map[*ir.Value]bool{}}
	for _, choice := range choices {
		d.steer(choice)
	}
	for _, choice := range choices {
		if bytes := d.bytesBehind(choice.Arg(0), 0); bytes > 0 {
			d.choices, d.elementBytes = append(d.choices, choice), max(d.elementBytes, bytes)
		}
	}
	if d.choices == nil || !d.leaps() || !d.findBound() {
		return nil
	}
	return d
}

func (d *descent) steer(v *ir.Value) {
	if d.steered[v] || d.loop.IsInvariant(v) || v.Type == ir.I1 || v.Op != ir.OpPhi && !v.Op.IsPure() && !v.Op.IsDivision() {
		return
	}
	d.steered[v] = true
	for user := range v.Users() {
		d.steer(user)
	}
}

// bytesBehind returns how much memory goes with each element, if v comes from a load of a steered element of an array that may be large, and else 0.
func (d *descent) bytesBehind(v *ir.Value, depth int) (bytes int64) {
	const deepest = 5
	if depth > deepest || v.Op == ir.OpPhi || d.loop.IsInvariant(v) {
		return 0
	}
	if v.Op == ir.OpLoad && d.steered[v.Pointer()] {
		return elementSize(v)
	}
	for _, arg := range v.Args() {
		bytes = max(bytes, d.bytesBehind(arg, depth+1))
	}
	if v.Op == ir.OpLoad && bytes > 0 {
		return max(bytes, pointeeBytes)
	}
	return bytes
}

// elementSize returns the size of the elements of the array that load reads, or 0 if all of that fits the cache.
func elementSize(load *ir.Value) int64 {
	object := analysis.UnderlyingObject(load.Pointer())
	if g, _ := object.SymbolOffset(); object.Op == ir.OpAlloca || g != nil && !g.IsDeclaration() && g.Type.Size() <= cachedBytes {
		return 0
	}
	if gep, _ := analysis.BaseOffset(load.Pointer()); gep.Op == ir.OpGEP {
		return max(gep.ElemType.Size(), load.Type.Size())
	}
	return load.Type.Size()
}

// leaps reports whether an index is halved or doubled on its way to the next iteration.
// One that is only counted up, as in a merge, finds its next element in the cache.
func (d *descent) leaps() bool {
	seen := map[*ir.Value]bool{}
	var isScaled func(v *ir.Value) bool
	isScaled = func(v *ir.Value) bool {
		if seen[v] || !d.steered[v] {
			return false
		}
		seen[v] = true
		switch v.Op {
		case ir.OpShl, ir.OpLShr, ir.OpAShr, ir.OpMul, ir.OpSDiv, ir.OpUDiv:
			return true
		}
		return slices.ContainsFunc(v.AppendArgs(nil), isScaled)
	}
	return slices.ContainsFunc(slices.Collect(d.loop.Header.Phis()), isScaled)
}

func (d *descent) findBound() bool {
	isIndex := func(v *ir.Value) bool { return v.Type.Bits <= 64 && (d.steered[v] || d.loop.IsInvariant(v)) }
	for _, b := range d.loop.Exiting() {
		if match.ExitEdge(d.loop, b) < 0 {
			continue
		}
		// The test of the bound may have been joined with one of the element.
		conds := []*ir.Value{b.Terminator().Arg(0)}
		if x, y, ok := match.Conjuncts(conds[0], match.ExitEdge(d.loop, b) == 1); ok {
			conds = []*ir.Value{x, y}
		}
		for _, cond := range conds {
			if cond.Op == ir.OpICmp && !d.loop.IsInvariant(cond) && isIndex(cond.Arg(0)) && isIndex(cond.Arg(1)) {
				d.bound = cond
				return true
			}
		}
	}
	return false
}

// atEntry guesses, as an i64, what an operand of the bound starts as.
func (d *descent) atEntry(b *ir.Builder, v *ir.Value, depth int) *ir.Value {
	const deepest = 2
	for phi := range d.loop.Header.Phis() {
		if first, next := match.LoopOperands(d.loop, phi); first != nil && (v == phi || v == next) {
			v = first
			break
		}
	}
	switch isFixed := d.loop.IsInvariant(v); {
	case isFixed && v.Type == ir.Ptr:
		return b.Cast(ir.OpPtrToInt, v, ir.I64)
	case isFixed:
		return b.Resize(v, ir.I64, true)
	case depth < deepest && (v.Op == ir.OpAdd || v.Op == ir.OpSub): // as in hi - lo > 1
		return b.Binary(v.Op, 0, d.atEntry(b, v.Arg(0), depth+1), d.atEntry(b, v.Arg(1), depth+1))
	}
	return ir.Zero(ir.I64) // as the root of a heap
}

// version makes the copy, and reports whether it has. Only the loop's own part of the forest stays exact.
func (d *descent) version() bool {
	l, preheader := d.loop, d.loop.Preheader()
	b := ir.Before(preheader.Terminator())
	limit := cachedBytes / d.elementBytes
	if d.bound.Arg(0).Type == ir.Ptr {
		limit = cachedBytes
	}
	distance := b.Binary(ir.OpSub, 0, d.atEntry(b, d.bound.Arg(0), 0), d.atEntry(b, d.bound.Arg(1), 0))
	// One unsigned comparison tests distance < -limit || limit < distance.
	isLarge := b.Cmp(ir.UGT, b.Binary(ir.OpAdd, 0, distance, ir.ConstInt(ir.I64, limit)), ir.ConstInt(ir.I64, 2*limit))
	if isLarge.IsZero() {
		return false
	}
	twin := ir.NewCloner()
	twin.Clone(l.Blocks, l.Latch())
	starts := edit.PhiOperands(preheader, 0)
	b = edit.Reterminate(preheader)
	// The loop might have ended before it came to its bound, so that may be poison.
	b.CondBr(edit.Freeze(b, isLarge), twin.Block(l.Header), l.Header)
	edit.SetPhiOperands(preheader, 0, starts)
	edit.SetPhiOperands(preheader, 1, starts)
	for _, choice := range d.choices {
		if own := twin.Value(choice); !own.IsErased() { // it may have gone with an earlier one
			edit.Unspeculate(own)
		}
	}
	return true
}
