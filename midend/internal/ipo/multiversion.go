package ipo

import (
	"fmt"
	"slices"

	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/analysis"
	"gocc/midend/internal/match"
	"gocc/midend/internal/symbol"
)

// Multiversion gives a function whose loops would gain from wider vectors a twin for the machine
// that has them, and lets the program choose when it runs:
//
//	void scale(float *a, int n) {
//	    if (__gocc_wide_vectors) return scale.wide(a, n);
//	    ...
//
// A constructor sets that flag. Until it has run, the original serves, which is right on any processor.
type Multiversion struct {
	target     VersionedTarget
	candidates *pass.Analysis[*ir.Func, *pass.FunctionAnalyses, bool]
}

// A VersionedTarget is a target on which a second version of a function may use wider vectors, with the same results.
type VersionedTarget interface {
	// Wider returns the machine for f's twin and that twin's attributes, or nil if it is to have none.
	Wider(f *ir.Func) (analysis.MachineTarget, ir.StringAttrs)
	// TestWider emits code that finds out whether the program runs on that machine.
	TestWider(b *ir.Builder) *ir.Value
}

const (
	// maxVersionedSize is the size of the largest function that is copied for the sake of some of its loops.
	maxVersionedSize = 600
	// maxVersionedFrame bounds its stack slots. Where the call of the twin cannot be a jump, both frames are there at once.
	maxVersionedFrame = 4096
	// versionedShare is the share of a module that may be copied, on top of one function of that size.
	versionedShare = 0.15

	// Each executable and shared library has one copy of these.
	flagName, detectorName = "__gocc_wide_vectors", "__gocc_detect_wide_vectors"
)

// NewMultiversion returns the pass, which asks gains whether a function would be quicker on a machine. It does nothing on most targets.
func NewMultiversion(target analysis.Target, gains func(analysis.MachineTarget, *ir.Func, *pass.FunctionAnalyses) bool) Multiversion {
	versioned, _ := target.(VersionedTarget)
	isCandidate := func(f *ir.Func, am *pass.FunctionAnalyses) bool {
		if versioned == nil || len(analysis.Loops.Result(f, am).Loops) == 0 || !mayHaveVersions(f) {
			return false
		}
		wider, _ := versioned.Wider(f)
		return wider != nil && gains(wider, f, am)
	}
	return Multiversion{versioned, pass.NewAnalysis("multiversion-candidate", nil, isCandidate)}
}

func (Multiversion) Name() string { return "multiversion" }

// Survey returns a pass that does the costly part beforehand, and in parallel.
func (p Multiversion) Survey() pass.FunctionPass { return p.candidates.RequirePass() }

// refusals are the attributes of a function that is to have one version. Code that may not use the C library may run
// where there are no constructors, or where the wide registers are not saved. A profiler's hook would count each call twice.
var refusals = []string{"no-multiversion", "no-builtins", "instrument-function-entry-inlined"}

func mayHaveVersions(f *ir.Func) bool {
	isRefused := slices.ContainsFunc(refusals, func(key string) bool {
		_, has := f.Attrs.Strings.Lookup(key)
		return has
	})
	if isRefused || !wantsSpeed(f) || f.Has(ir.StrictFP|match.Sanitizers) || !canCopy(f) || callsItself(f) {
		return false
	}
	// A wide vector is passed in another way on the wider machine, and some conventions save other registers there.
	if f.Attrs.Convention != ir.CConvention || passesVectors(f) || hasWideVector(f.Type.Result) || slices.ContainsFunc(f.Type.Params, hasWideVector) {
		return false
	}
	size, frame := 0, int64(0)
	for v := range f.Instrs() {
		size += analysis.CodeSize(v)
		if v.Op == ir.OpAlloca {
			frame += v.AllocaSize()
		}
		isVersioned := v.Op == ir.OpLoad && v.Pointer().Op == ir.OpGlobal && v.Pointer().Global().Name() == flagName
		if isVersioned || mayBeRegrouped(v) {
			return false
		}
	}
	return size <= maxVersionedSize && frame <= maxVersionedFrame
}

// mayBeRegrouped reports whether v is part of a sum whose rounding could depend on the number of lanes.
func mayBeRegrouped(v *ir.Value) bool {
	if !v.Type.Scalar().IsFloat() {
		return false
	}
	// A pragma that asks for vectors allows it too.
	isForced := func(latch *ir.Block) bool { return latch.Terminator().Has(ir.MustVectorize) }
	return v.Has(ir.AllowReassoc) || v.Op == ir.OpPhi && slices.ContainsFunc(v.Block().Preds(), isForced)
}

func (p Multiversion) Run(m *ir.Module, am *pass.ModuleAnalyses) pass.Preserved {
	var candidates []*ir.Func
	budget := float64(maxVersionedSize)
	for f := range m.Funcs() {
		budget += versionedShare * float64(f.NumValues())
		if p.candidates.Result(f, am.Function(f)) {
			candidates = append(candidates, f)
		}
	}
	// The smaller a function, the more of it is the loop that it is copied for.
	slices.SortStableFunc(candidates, func(a, b *ir.Func) int { return a.NumValues() - b.NumValues() })
	var versioned []*ir.Func
	for _, f := range candidates {
		budget -= float64(f.NumValues())
		if budget < 0 {
			break
		}
		p.addVersion(f, p.flagOf(m))
		am.Function(f).Invalidate(pass.PreserveNone())
		am.Publish(func() any {
			return pass.Remark{Loc: f.Loc, Message: fmt.Sprintf("'%s' has a second version, for processors with wider vectors", f.Name())}
		})
		versioned = append(versioned, f)
	}
	am.Count("functions given a second version", len(versioned))
	admitReadingFlag(m, am, versioned)
	return pass.PreserveIf(versioned != nil, pass.Inner)
}

func (p Multiversion) addVersion(f *ir.Func, flag *ir.Global) {
	twin := newTwin(f.Module(), f.Name()+".wide", f, nil, ownScope(f))
	_, twin.Attrs.Strings = p.target.Wider(f)

	// The slots stay in the entry block, before the choice.
	entry := f.Entry()
	first := entry.First()
	original := entry.SplitBefore(first, "original")
	for v := range original.Instrs() {
		if v.Op == ir.OpAlloca {
			v.MoveBefore(entry.Terminator())
		}
	}
	entry.Terminator().Erase()
	wide := f.NewBlockAfter("wide", entry)
	b := ir.AtEnd(entry)
	b.Loc = f.Loc
	isSet := b.Load(ir.I8, flag.Address(), 1)
	b.CondBr(b.Cmp(ir.NE, isSet, ir.Zero(ir.I8)), wide, original)

	b.SetAtEnd(wide)
	call := b.Call(f.Type, twin.Address(), f.Params...)
	call.SetCallAttrs(ir.Attributes{Convention: f.Attrs.Convention, Result: f.Attrs.Result, Params: f.Attrs.Params})
	if call.Type == ir.Void {
		b.Ret(nil)
	} else {
		b.Ret(call)
	}
	call.Flags = ir.Tail // nothing in this frame has been lent
}

// flagOf returns the flag, which it first adds to m with its constructor.
func (p Multiversion) flagOf(m *ir.Module) *ir.Global {
	if flag := m.Lookup(flagName); flag != nil {
		return flag
	}
	flag, detector := m.NewVar(flagName, ir.I8), m.NewFunc(detectorName, ir.FuncType(ir.Void, nil, false))
	flag.Init, detector.Attrs.Func = ir.Zero(ir.I8), ir.NoUnwind|ir.NoProfile|ir.OptSize
	for _, g := range []*ir.Global{flag, &detector.Global} {
		// They are in no comdat, which the linker would discard even after objcopy had made them local.
		g.Linkage, g.Visibility, g.DSOLocal = ir.LinkOnceODR, ir.Hidden, true
	}
	// Asking the processor is slow in a virtual machine, and each object that has versions calls this.
	entry, ask, done := detector.NewBlock("entry"), detector.NewBlock("ask"), detector.NewBlock("done")
	b := ir.AtEnd(entry)
	b.CondBr(b.Cmp(ir.EQ, b.Load(ir.I8, flag.Address(), 1), ir.Zero(ir.I8)), ask, done)
	b.SetAtEnd(ask)
	b.Store(b.Cast(ir.OpZExt, p.target.TestWider(b), ir.I8), flag.Address(), 1)
	b.Br(done)
	ir.AtEnd(done).Ret(nil)
	const usualPriority = 65535
	m.Ctors = append(m.Ctors, ir.Structor{Priority: usualPriority, Func: &detector.Global})
	return flag
}

// admitReadingFlag corrects what is known of the functions that now read the flag, and of all that call those.
func admitReadingFlag(m *ir.Module, am *pass.ModuleAnalyses, readers []*ir.Func) {
	if readers == nil {
		return
	}
	callers := map[*ir.Func][]*ir.Func{}
	for f := range m.Funcs() {
		for _, mention := range symbol.Mentions.Result(f, am.Function(f)) {
			if mention.Index == 0 && isDirectCall(mention.User) {
				callers[mention.User.Callee()] = append(callers[mention.User.Callee()], f)
			}
		}
	}
	for work := slices.Clone(readers); len(work) > 0; work = work[1:] {
		if f := work[0]; f.Attrs.Memory&ir.NoOtherRead != 0 {
			f.Attrs.Memory &^= ir.NoOtherRead
			work = append(work, callers[f]...)
		}
	}
}
