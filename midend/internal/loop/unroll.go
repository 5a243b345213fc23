package loop

import (
	"fmt"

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
		if factor := unrollFactor(l); factor > 1 && IsClosed(l) {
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
	n, small := size(l, maxUnrolledSize/2)
	if !small || len(l.Blocks) > 1 || l.Header.Terminator().Has(ir.NoUnroll) {
		return 1
	}
	for v := range Instrs(l) {
		if v.Op == ir.OpCall || v.Op == ir.OpMemcpy || v.Op == ir.OpMemmove || v.Op == ir.OpMemset {
			return 1
		}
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
	setup := ir.Before(ir.AtEnd(strip.Setup).Br(main))
	branch := ir.AtEnd(main).CondBr(ir.ConstBool(true), strip.Middle, main)
	branch.Loc, branch.Flags = body.Terminator().Loc, body.Terminator().Flags|ir.NoUnroll|ir.NoVectorize
	b := ir.Before(branch)

	var phis, carried, values []*ir.Value
	for phi := range body.Phis() {
		start, _ := match.LoopOperands(l, phi)
		twin := exitPhi(main, start)
		twin.Name, phis, carried = phi.Name, append(phis, phi), append(carried, twin)
	}
	values = append(values, carried...)
	copies := map[*ir.Value]*ir.Value{}
	copyOf := func(v *ir.Value) *ir.Value {
		if v.Block() == body {
			return copies[v]
		}
		return v
	}
	for range factor {
		for i, phi := range phis {
			copies[phi] = values[i]
		}
		for v := body.FirstNonPhi(); v.Next() != nil; v = v.Next() {
			args := v.AppendArgs(nil)
			for i, arg := range args {
				args[i] = copyOf(arg)
			}
			b.Loc = v.Loc
			copies[v] = b.Like(v, v.Type, args...)
		}
		for i, phi := range phis {
			values[i] = copyOf(phi.Incoming(body))
		}
	}
	var done *ir.Value
	for i, phi := range phis {
		carried[i].SetIncoming(main, values[i])
		// A 64-bit counter with a small step cannot come to its final value early.
		if e, ok := analysis.EvolutionOf(l, phi); ok && done == nil && phi.Type.Bits == 64 && e.Step.IsConst() && int64(int16(e.Step.Const)) == e.Step.Const && !e.Step.IsZero() {
			done = b.Cmp(ir.EQ, values[i], edit.ExpandAt(setup, e, strip.Covered, phi.Type))
		}
	}
	if done == nil {
		left := exitPhi(main, strip.Covered)
		left.SetIncoming(main, b.Binary(ir.OpAdd, 0, left, ir.ConstInt(ir.I64, -int64(factor))))
		done = b.Cmp(ir.EQ, left.Incoming(main), ir.Zero(ir.I64))
	}
	branch.SetArg(0, done)
	strip.Finish(copyOf)
}
