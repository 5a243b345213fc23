package ipo

import (
	"fmt"
	"slices"

	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/analysis"
	"gocc/midend/internal/symbol"
)

// Specialize gives the calls that pass some constants a copy of their callee in which
// those are known, where that saves much of its time and it is too large to inline:
//
//	sort(a, n, by_name)   =>   sort.specialized(a, n, by_name), which calls by_name directly
//
// The copy has the same parameters, and leaves it to [DeadArgElim] to remove those that it ignores.
// It is safe for the reasons that inlining is: the copy is made that way, and takes over only calls with those very constants.
type Specialize struct {
	// Threshold is the size of the largest function that is copied.
	Threshold int
}

const (
	// leastSaving is the share of a function's time that the constants must save.
	leastSaving = 0.15
	// leastSavedCycles is what they must save in each call: less is not worth room in the caches.
	leastSavedCycles = 20
	// maxVariants bounds the different sets of constants that are tried for one function, and maxTwins those that get a copy.
	maxVariants = 8
	maxTwins    = 4
	// moduleGrowth is the share by which the copies may grow a module, on top of one Threshold.
	moduleGrowth = 0.05
)

func (Specialize) Name() string     { return "function-specialization" }
func (p Specialize) Params() string { return fmt.Sprint("threshold=", p.Threshold) }

// A variant is a function with some of its arguments fixed, and the calls that pass those.
type variant struct {
	fixed []*ir.Value // for each parameter, a constant or nil
	calls []*ir.Value
}

func (p Specialize) Run(m *ir.Module, am *pass.ModuleAnalyses) pass.Preserved {
	calls, budget := map[*ir.Func][]*ir.Value{}, float64(p.Threshold)
	for f := range m.Funcs() {
		budget += moduleGrowth * float64(f.NumValues())
		for _, mention := range symbol.Mentions.Result(f, am.Function(f)) {
			if v := mention.User; mention.Index == 0 && isDirectCall(v) && wantsSpeed(f) && !v.CallHas(ir.Cold) && !v.Has(ir.MustTail) {
				calls[v.Callee()] = append(calls[v.Callee()], v)
			}
		}
	}
	made := 0
	for _, f := range slices.Collect(m.Funcs()) {
		variants := variantsOf(f, calls[f])
		if variants == nil || !wantsSpeed(f) || f.Has(ir.AlwaysInline) || !canTwin(f) {
			continue
		}
		frequencies, twins := analysis.Frequencies.Result(f, am.Function(f)), 0
		for _, v := range variants {
			size, pays := p.judge(f, v.fixed, frequencies)
			if !pays || float64(size) > budget || twins == maxTwins {
				continue
			}
			budget -= float64(size)
			twins++
			specialize(f, v, am)
		}
		made += twins
	}
	am.Count("functions specialized", made)
	return pass.PreserveIf(made > 0, pass.Inner)
}

func wantsSpeed(f *ir.Func) bool { return !f.Has(ir.OptSize | ir.MinSize | ir.OptNone | ir.Cold) }

// variantsOf groups calls of f by the constants that they pass for its decisive parameters.
func variantsOf(f *ir.Func, calls []*ir.Value) (variants []*variant) {
	if len(calls) == 0 {
		return nil
	}
	var decisive []int
	for i, param := range f.Params {
		if isDecisive(param, 0) && isPassedOn(f, i, calls) {
			decisive = append(decisive, i)
		}
	}
	for _, call := range calls {
		var fixed []*ir.Value
		for _, i := range decisive {
			if arg := call.Arg(i + 1); isUsefulConstant(arg) {
				fixed = append(fixed, make([]*ir.Value, len(f.Params)-len(fixed))...)
				fixed[i] = arg
			}
		}
		switch known := slices.IndexFunc(variants, func(v *variant) bool { return slices.Equal(v.fixed, fixed) }); {
		case known >= 0:
			variants[known].calls = append(variants[known].calls, call)
		case fixed != nil && len(variants) < maxVariants:
			variants = append(variants, &variant{fixed, []*ir.Value{call}})
		}
	}
	return variants
}

// isPassedOn reports whether f's calls of itself leave parameter i as it is. Otherwise only the outermost call would gain.
func isPassedOn(f *ir.Func, i int, calls []*ir.Value) bool {
	return !slices.ContainsFunc(calls, func(call *ir.Value) bool { return call.Block().Func == f && call.Arg(i+1) != f.Params[i] })
}

// isDecisive reports whether v is called, divided by, or branched on, at most a few operations with constants later.
func isDecisive(v *ir.Value, depth int) bool {
	const maxDepth = 3
	for use := range v.Uses() {
		user := use.User()
		switch {
		case user.Op.IsCall(), user.Op == ir.OpCondBr, user.Op == ir.OpSwitch, user.Op == ir.OpSelect:
			if use.Index() == 0 {
				return true
			}
		case user.Op.IsDivision() && use.Index() == 1:
			return true
		case user.Op == ir.OpLoad, user.Op.IsCast(), user.Op.IsPure() && user.Arg(user.NumArgs()-1).IsConst():
			if depth < maxDepth && isDecisive(user, depth+1) {
				return true
			}
		}
	}
	return false
}

// isUsefulConstant reports whether v is a number, a function, or the address of what can be read at compile time.
func isUsefulConstant(v *ir.Value) bool {
	if v.Op == ir.OpGlobal {
		return v.Global().Func != nil || v.Global().Constant && v.Global().TLS == ir.NotThreadLocal
	}
	return v.Op == ir.OpConstInt || v.Op == ir.OpConstFloat
}

// judge returns the size of f with some arguments fixed, and whether that is enough quicker than f.
func (p Specialize) judge(f *ir.Func, fixed []*ir.Value, frequencies *analysis.Frequency) (size int, pays bool) {
	// The inliner does better for a function that is this small, unless it calls itself.
	const inlinedSize = 40
	var e estimator
	e.prepare(f)
	for i, c := range fixed {
		if c != nil {
			e.note(f.Params[i], c)
		}
	}
	var spent, saved float64 // in the blocks that the constants leave alive
	e.reach(f.Entry())
	for i := 0; i < len(e.work) && size <= p.Threshold; i++ {
		runs := float64(frequencies.Of(e.work[i]))
		for v := range e.work[i].Instrs() {
			own, cost := analysis.CodeSize(v), e.instrCost(v)
			before, after := cycles(v, own), cycles(v, min(max(cost, 0), own))
			if e.makesCheap(v) {
				after = float64(own)
			}
			size += min(max(cost, 0), own)
			spent += runs * before
			saved += runs * (before - after)
		}
	}
	isInlined := size <= inlinedSize && !callsItself(f)
	return size, size <= p.Threshold && !isInlined && saved >= leastSavedCycles && saved >= leastSaving*spent
}

// cycles guesses the time of v, which takes size instructions. That of a call includes a small callee.
func cycles(v *ir.Value, size int) float64 {
	const callCycles, divisionCycles = 12, 10
	switch {
	case size > 0 && v.Op.IsCall():
		return float64(size + callCycles)
	case size > 0 && v.Op.IsDivision():
		return divisionCycles
	case size > 0 && v.Op == ir.OpSwitch:
		return 4 // whatever its number of cases
	}
	return float64(size)
}

// makesCheap reports whether v is a call that could be inlined, or a division that could be a multiplication, by what e knows.
func (e *estimator) makesCheap(v *ir.Value) bool {
	switch {
	case v.Op.IsCall():
		target := e.value(v.Arg(0))
		return target != v.Arg(0) && target.Op == ir.OpGlobal && !target.Global().IsDeclaration()
	case v.Op.IsDivision():
		return !v.Arg(1).IsConst() && e.value(v.Arg(1)).IsConst() && !e.value(v).IsConst()
	}
	return false
}

func specialize(f *ir.Func, v *variant, am *pass.ModuleAnalyses) {
	twin := newTwin(f.Module(), f.Name()+".specialized", f, v.fixed, ownScope(f))
	for call := range twin.Instrs() {
		if isDirectCall(call) && call.Callee() == f && v.matches(call) {
			call.SetArg(0, twin.Address())
		}
	}
	for _, call := range v.calls {
		call.SetArg(0, twin.Address())
		am.Function(call.Block().Func).Invalidate(pass.Preserve(analysis.CFG))
		am.Publish(func() any {
			return pass.Remark{Loc: call.Loc, Message: fmt.Sprintf("'%s' specialized for its constant arguments", f.Name())}
		})
	}
}

func (v *variant) matches(call *ir.Value) bool {
	for i, c := range v.fixed {
		if c != nil && call.Arg(i+1) != c {
			return false
		}
	}
	return true
}
