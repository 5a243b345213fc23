// Package ipo holds the interprocedural passes: those that look at more than one function.
package ipo

import (
	"fmt"
	"slices"

	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/analysis"
	"gocc/midend/internal/edit"
	"gocc/midend/internal/symbol"
)

// Inline replaces a call by the body of its callee if that is small, becomes
// small given the arguments, or has no other caller. Callees are done first,
// so what is measured and copied has been simplified already.
type Inline struct {
	pass.Parallel
	// Threshold is the growth, in instructions, that an ordinary call site is worth.
	Threshold int
	// FreesCallees deletes a local function once its calls are gone. No other pass of the round may add a call to one.
	FreesCallees bool
}

// AlwaysInline inlines the calls to functions that are marked always_inline, and no others.
type AlwaysInline struct {
	pass.Parallel
	pass.Required
}

const (
	// maxCallerSize is the size past which a function takes in only callees that make it no larger.
	maxCallerSize = 20000
	// maxInlineDepth bounds the calls that are inlined because an inlined body held them.
	maxInlineDepth = 8
	// maxInlineHeight bounds how often the same code is copied up a chain of functions that each have one caller.
	maxInlineHeight = 10
)

func (Inline) Name() string       { return "inline" }
func (p Inline) Params() string   { return fmt.Sprint("threshold=", p.Threshold) }
func (AlwaysInline) Name() string { return "always-inline" }

func (p Inline) Run(c *pass.Component, am *pass.ComponentAnalyses) pass.Preserved {
	in := inliner{component: c, am: am, threshold: p.Threshold}
	preserved := in.run()
	if p.FreesCallees {
		in.deleteUnusedCallees()
	}
	return preserved
}

func (AlwaysInline) Run(c *pass.Component, am *pass.ComponentAnalyses) pass.Preserved {
	return (&inliner{component: c, am: am, onlyForced: true}).run()
}

type inliner struct {
	component  *pass.Component
	am         *pass.ComponentAnalyses
	threshold  int
	onlyForced bool
	estimator  estimator
	callees    []*ir.Func // those that have been inlined
}

// A site is a call, and the inlining that brought it into its function, if any.
type site struct {
	call   *ir.Value
	origin *inlining
	// frequency is how often the call runs for each call of its function.
	frequency float32
}

type inlining struct {
	callee *ir.Func
	outer  *inlining
	depth  int
}

func (in *inlining) includes(f *ir.Func) bool {
	return in != nil && (in.callee == f || in.outer.includes(f))
}

func (in *inliner) run() pass.Preserved {
	changed := false
	for _, f := range in.component.Funcs {
		if n := in.inlineInto(f); n > 0 {
			in.am.Count("calls inlined", n)
			f.RemoveUnreachable()
			in.am.Function(f).Invalidate(pass.PreserveNone())
			changed = true
		}
	}
	return pass.PreserveIf(changed, pass.Inner)
}

// deleteUnusedCallees does early what globaldce would do. Until then, a large program would take up its memory twice.
func (in *inliner) deleteUnusedCallees() {
	uses, known := symbol.Globals.Outer(in.am.Module())
	if !known {
		return
	}
	// What escapes includes what is named in assembly, or kept by an attribute.
	mustStay := func(f *ir.Func) bool { return !uses.Of(&f.Global).AreCallsKnown() || f.Comdat != "" }
	in.component.DeleteUnused(slices.DeleteFunc(in.callees, mustStay), in.am)
}

// A height is the length of the longest chain of callees that has been inlined into a function.
type height int

func (in *inliner) heightOf(f *ir.Func) height {
	h, _ := pass.Summary[height](in.component, f)
	return h
}

func (in *inliner) inlineInto(f *ir.Func) (inlined int) {
	sites, size := in.sitesIn(f)
	defer mergeSeams(f, int32(f.NumBlocks()))
	// Going backward means that splitting a block at a call never moves an instruction twice.
	for len(sites) > 0 {
		s := sites[len(sites)-1]
		sites = sites[:len(sites)-1]
		if s.call.IsErased() {
			continue
		}
		after, approved := in.decide(s, size)
		if !approved {
			continue
		}
		callee := s.call.Callee()
		in.callees = append(in.callees, callee)
		in.adopt(f, after)
		pass.PublishSummary(in.component, f, max(in.heightOf(f), in.heightOf(callee)+1))
		origin := &inlining{callee, s.origin, 1}
		if s.origin != nil {
			origin.depth += s.origin.depth
		}
		for _, v := range inlineCall(s.call) {
			size++
			if isDirectCall(v) {
				sites = append(sites, site{v, origin, s.frequency * nestedShare(v.Block())})
			}
			if !v.IsErased() {
				keepMeaning(v, callee)
			}
		}
		inlined++
	}
	return inlined
}

// sitesIn returns the calls in f whose callee has a body, and the number of f's instructions.
func (in *inliner) sitesIn(f *ir.Func) (sites []site, size int) {
	for v := range f.Instrs() {
		size++
		if isDirectCall(v) {
			sites = append(sites, site{call: v})
		}
	}
	if sites != nil && !in.onlyForced {
		frequencies := analysis.Frequencies.Result(f, in.am.Function(f))
		for i := range sites {
			sites[i].frequency = frequencies.Of(sites[i].call.Block())
		}
	}
	return sites, size
}

func isDirectCall(v *ir.Value) bool {
	return v.Op.IsCall() && v.Callee() != nil && !v.Callee().IsDeclaration() && v.Callee().Type == v.ElemType
}

// nestedShare guesses how often a block of an inlined body runs for each time that the body does.
func nestedShare(b *ir.Block) float32 {
	const usual, coldRatio = 0.5, 50
	if pred := edit.OnlyPred(b); pred != nil {
		if w := pred.Terminator().Weights(); w != nil && uint64(w[b.PredSlot(0)])*coldRatio < uint64(slices.Max(w)) {
			return 0
		}
	}
	return usual
}

// decide reports whether a call is to be inlined, and the settings that its function then has.
func (in *inliner) decide(s site, callerSize int) (after settings, approved bool) {
	caller, callee := s.call.Block().Func, s.call.Callee()
	forced := s.call.CallHas(ir.AlwaysInline)
	if !forced && (in.onlyForced || caller.Has(ir.OptNone)) {
		return after, false
	}
	if forced && in.canWait(caller, callee) {
		return after, false
	}
	var cost, limit int
	var obstacle string
	switch {
	case callee == caller || s.origin.includes(callee):
		obstacle = "it is recursive"
	case !in.component.Contains(callee) && !in.component.Finished(callee):
		obstacle = "it has not been optimized yet"
	case !forced && s.call.CallHas(ir.NoInline|ir.OptNone):
		obstacle = "it is marked noinline"
	case !forced && callee.IsInterposable():
		obstacle = "the linker may choose another definition"
	case !forced && s.origin != nil && s.origin.depth >= maxInlineDepth:
		obstacle = "the call is nested too deeply"
	case !forced:
		limit = in.limit(s, callerSize)
		cost = in.estimator.cost(s.call, limit)
		if cost > limit {
			obstacle = "it is too costly"
		}
	}
	if obstacle == "" {
		obstacle = findObstacle(s.call, forced, len(in.component.Funcs) > 1)
	}
	if obstacle == "" {
		after, obstacle = in.combine(caller, callee, forced)
	}
	in.am.Publish(func() any {
		message := fmt.Sprintf("'%s' inlined into '%s' (cost=%d, threshold=%d)", callee.Name(), caller.Name(), cost, limit)
		if obstacle != "" {
			message = fmt.Sprintf("'%s' not inlined into '%s' because %s", callee.Name(), caller.Name(), obstacle)
		}
		return pass.Remark{Loc: s.call.Loc, Missed: obstacle != "", Message: message}
	})
	return after, obstacle == ""
}

// canWait reports whether a call that must be inlined is better left to the functions that its caller
// will be inlined into. Each link of a long chain would otherwise get a copy of all those below it.
func (in *inliner) canWait(caller, callee *ir.Func) bool {
	calls, others := in.component.Uses(caller)
	disappears := caller.Has(ir.AlwaysInline) && caller.IsLocal() && caller.IsDiscardable() && calls > 0 && others == 0
	return disappears && len(in.component.Funcs) == 1 && in.heightOf(callee) >= maxInlineHeight && !callsItself(caller)
}

// limit returns the growth that a call site is worth.
func (in *inliner) limit(s site, callerSize int) int {
	const (
		onlyCallLimit = 3000 // the callee disappears, so only the caller's size is at stake
		// A call that runs less often than this, for each call of its function, is inlined only if that adds little code.
		coldFrequency = 0.01
		coldLimit     = 7
		// A profile has shown that the time of a hot call matters, and such calls are few.
		hotFactor = 10
	)
	caller, callee, limit := s.call.Block().Func, s.call.Callee(), in.threshold
	switch calls, others := in.component.Uses(callee); {
	// Following a cycle of calls round would grow each function on it exponentially.
	case callerSize > maxCallerSize || s.origin != nil && in.component.Contains(callee):
		return 0
	case calls == 1 && others == 0 && s.origin == nil && callee.IsLocal() && callee.IsDiscardable() && in.heightOf(callee) < maxInlineHeight:
		return onlyCallLimit
	case s.call.CallHas(ir.NoReturn):
		return -callPenalty
	// A call that came with an inlined body was hot for all that body's callers together, and had its chance then.
	case s.call.CallAttrs().Func&ir.Hot != 0 && s.origin == nil && !caller.Has(ir.OptSize|ir.MinSize):
		return hotFactor * limit
	case s.frequency < coldFrequency || caller.Has(ir.Cold) && edit.IsProfiled(caller) || s.call.CallHas(ir.Cold) || caller.Has(ir.OptSize|ir.MinSize):
		return min(limit, coldLimit)
	case callee.Has(ir.InlineHint):
		limit += limit / 2
	}
	if callee.Entry().Next() == nil {
		limit += limit / 2
	}
	return limit
}

// findObstacle says why the body of call's callee cannot take its place, or returns "".
func findObstacle(call *ir.Value, forced, recursiveCaller bool) string {
	// A larger frame would be paid for at every level of a recursion.
	const maxRecursiveFrame = 1024
	callee, frame := call.Callee(), int64(0)
	if callee.Has(ir.Naked|ir.ReturnsTwice) || call.Has(ir.MustTail) {
		return "it needs a frame of its own"
	}
	if !canHandleFor(call) {
		return "it has another personality routine"
	}
	for v := range callee.Instrs() {
		switch {
		case v.Op == ir.OpIndirectBr || v.Block().IsAddressTaken():
			return "it takes the address of a label"
		case v.Op == ir.OpVAStart:
			return "it has variable arguments"
		case v.Op.IsCall() && (v.CallHas(ir.ReturnsTwice) || v.Has(ir.MustTail)):
			return "it needs a frame of its own"
		case forced:
		case v.Op == ir.OpFrameAddress || v.Op == ir.OpReturnAddress || v.Op == ir.OpAlloca && !v.IsStaticAlloca():
			return "it needs a frame of its own"
		case v.Op.IsCall() && v.Callee() == callee:
			return "it is recursive"
		case v.Op == ir.OpAlloca:
			frame += v.AllocaSize()
		}
	}
	if frame > maxRecursiveFrame && (recursiveCaller || callsItself(call.Block().Func)) {
		return "its frame is too large for a recursive caller"
	}
	return ""
}

func callsItself(f *ir.Func) bool {
	for v := range f.Instrs() {
		if v.Op.IsCall() && v.Callee() == f {
			return true
		}
	}
	return false
}
