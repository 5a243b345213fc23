package loop

import (
	"fmt"
	"slices"

	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/analysis"
	"gocc/midend/internal/edit"
	"gocc/midend/internal/match"
)

// Unroll repeats the body of a small counted loop, so that the counter is stepped
// and tested once for several iterations. The original loop does those left over.
type Unroll struct{ pass.Parallel }

const (
	// maxUnrolledSize is the largest body that unrolling makes; beyond it the test is a small share of the work.
	maxUnrolledSize = 32
	maxUnrollFactor = 4
)

func (Unroll) Name() string { return "loop-unroll" }

func (Unroll) Run(f *ir.Func, am *pass.FunctionAnalyses) pass.Preserved {
	if f.Has(ir.OptSize | ir.MinSize | ir.Cold) {
		return pass.PreserveAll()
	}
	unrolled := 0
	loops, changed := Innermost(f, am)
	for _, l := range loops {
		if factor := unrollFactor(l); factor > 1 && IsClosed(l) && !IsBrief(l, 2*factor) {
			if count, ok := RotatedCount(l); ok {
				Remark(&am.Analyses, l, false, fmt.Sprintf("unrolled loop by a factor of %d", factor))
				unroll(l, count, factor)
				unrolled++
			}
		}
	}
	am.Count("loops unrolled", unrolled)
	if unrolled > 0 {
		return pass.PreserveNone()
	}
	return pass.PreserveIf(changed, analysis.CFG)
}

// Innermost gives the loops of f their canonical form, and returns those that have no inner loop, and whether f changed.
func Innermost(f *ir.Func, am *pass.FunctionAnalyses) (loops []*pass.Loop, changed bool) {
	if len(analysis.Loops.Result(f, am).Loops) == 0 {
		return nil, false
	}
	for _, run := range []func(*ir.Func, *pass.FunctionAnalyses) pass.Preserved{Simplify{}.Run, LCSSA{}.Run} {
		preserved := run(f, am)
		am.Invalidate(preserved)
		changed = changed || preserved.Changed()
	}
	for _, l := range analysis.Loops.Result(f, am).Loops {
		if len(l.Children) == 0 {
			loops = append(loops, l)
		}
	}
	return loops, changed
}

func unrollFactor(l *pass.Loop) int {
	n, small := size(l, maxUnrolledSize)
	if !small || len(l.Blocks) > 1 || l.Header.Terminator().Has(ir.NoUnroll) {
		return 1
	}
	for v := range Instrs(l) {
		if v.Op == ir.OpCall || v.Op == ir.OpMemcpy || v.Op == ir.OpMemmove || v.Op == ir.OpMemset {
			return 1
		}
	}
	if sumsQuotients(l) {
		return 2 // the SLP vectorizer can then divide for both iterations at once
	}
	// A loop that waits for a chain of operations has time to spare for its counter.
	for phi := range l.Header.Phis() {
		if next := phi.Incoming(l.Header); chainLength(l, next, phi, 0) > 1 {
			return 1
		}
	}
	factor := maxUnrollFactor
	for factor*n > maxUnrolledSize {
		factor /= 2
	}
	return factor
}

// sumsQuotients reports whether l, a loop of one block, adds up terms with a division or a root that needs no earlier sum.
func sumsQuotients(l *pass.Loop) bool {
	carried, divided := map[*ir.Value]bool{}, map[*ir.Value]bool{}
	for v := range Instrs(l) {
		args := v.AppendArgs(nil)
		carried[v] = v.Op == ir.OpPhi && v.Type.IsFloat() || slices.ContainsFunc(args, func(arg *ir.Value) bool { return carried[arg] })
		isSlow := (v.Op == ir.OpFDiv || v.Op == ir.OpSqrt) && (v.Type == ir.Float || v.Type == ir.Double)
		divided[v] = isSlow && !carried[v] || slices.ContainsFunc(args, func(arg *ir.Value) bool { return divided[arg] })
	}
	for phi := range l.Header.Phis() {
		if next := phi.Incoming(l.Header); phi.HasOneUse() && carried[next] && divided[next] {
			return true
		}
	}
	return false
}

// chainLength returns the number of instructions on the longest way from phi to v, or a negative number if there is none.
func chainLength(l *pass.Loop, v, phi *ir.Value, depth int) int {
	const none, maxDepth = -1 << 10, 6
	if v == phi {
		return 0
	}
	longest := none
	for _, arg := range v.Args() {
		if !l.IsInvariant(v) && v.Op != ir.OpPhi && depth < maxDepth {
			longest = max(longest, chainLength(l, arg, phi, depth+1)+analysis.CodeSize(v))
		}
	}
	return longest
}

// unroll works on a loop of one block.
func unroll(l *pass.Loop, count analysis.Count, factor int) {
	body := l.Header
	strip := NewStrip(l, count, factor, false, "unroll", nil)
	main := l.Func.NewBlockAfter("unroll.body", strip.Setup)
	ir.AtEnd(strip.Setup).Br(main)
	branch := ir.AtEnd(main).CondBr(ir.ConstBool(true), strip.Middle, main)
	branch.Loc = body.Terminator().Loc
	branch.Flags = body.Terminator().Flags | ir.NoUnroll | ir.NoVectorize

	u := unrolling{loop: l, builder: ir.Before(branch), copies: map[*ir.Value]*ir.Value{}, phis: slices.Collect(body.Phis())}
	counter, evolution := u.chooseCounter()
	var carried []*ir.Value
	for _, phi := range u.phis {
		start, _ := match.LoopOperands(l, phi)
		twin := exitPhi(main, start)
		twin.Name = phi.Name
		carried = append(carried, twin)
	}
	values := carried
	for range factor {
		values = u.repeat(values)
	}
	for i, twin := range carried {
		twin.SetIncoming(main, values[i])
	}
	if counter >= 0 {
		final := edit.ExpandAt(ir.Before(strip.Setup.Terminator()), evolution, strip.Covered, values[counter].Type)
		branch.SetArg(0, u.builder.Cmp(ir.EQ, values[counter], final))
	} else {
		left := exitPhi(main, strip.Covered)
		left.SetIncoming(main, u.builder.Binary(ir.OpAdd, 0, left, ir.ConstInt(ir.I64, -int64(factor))))
		branch.SetArg(0, u.builder.Cmp(ir.EQ, left.Incoming(main), ir.Zero(ir.I64)))
	}
	strip.Finish(u.copyOf)
}

// An unrolling copies the body of a loop, one iteration after another.
type unrolling struct {
	loop    *pass.Loop
	builder *ir.Builder
	phis    []*ir.Value
	copies  map[*ir.Value]*ir.Value // in the latest iteration
}

// chooseCounter returns the index and the evolution of a phi whose next value can end the new loop, or -1.
func (u *unrolling) chooseCounter() (int, analysis.Evolution) {
	l := u.loop
	for i, phi := range u.phis {
		e, affine := analysis.EvolutionOf(l, phi)
		step, constant := e.Stride()
		// A 64-bit counter with a small step cannot come to its final value early.
		if !affine || !constant || phi.Type.Bits != 64 || step == 0 || step != int64(int16(step)) {
			continue
		}
		// A last step that nothing tests may overflow unnoticed, but not once the new loop branches on it.
		if next := phi.Incoming(l.Header); !latchTests(l, next) {
			for v := next; v != phi; v, _, _ = match.Increment(l, v) {
				v.Flags &^= ir.NSW | ir.NUW | ir.InBounds
			}
		}
		return i, e
	}
	return -1, analysis.Evolution{}
}

// repeat adds an iteration in which the phis have the given values, and returns those of the next.
func (u *unrolling) repeat(values []*ir.Value) (next []*ir.Value) {
	body := u.loop.Header
	clear(u.copies) // a binding may come before a value that it mentions
	for i, phi := range u.phis {
		u.copies[phi] = values[i]
	}
	for v := body.FirstNonPhi(); v != body.Terminator(); v = v.Next() {
		args := v.AppendArgs(nil)
		for i, arg := range args {
			args[i] = u.copyOf(arg)
		}
		u.builder.BindLike(v, u.copyOf)
		u.builder.Loc = v.Loc
		u.copies[v] = u.builder.Like(v, v.Type, args...)
	}
	u.builder.BindLike(body.Terminator(), u.copyOf)
	for _, phi := range u.phis {
		next = append(next, u.copyOf(phi.Incoming(body)))
	}
	return next
}

func (u *unrolling) copyOf(v *ir.Value) *ir.Value {
	if v.Block() == u.loop.Header {
		return u.copies[v]
	}
	return v
}
