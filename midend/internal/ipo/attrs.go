package ipo

import (
	"cmp"
	"slices"

	"gocc/ir"
	"gocc/ir/libc"
	"gocc/ir/pass"
	"gocc/midend/analysis"
	"gocc/midend/internal/match"
)

// InferAttrs writes on the declarations of C library functions what the standard promises of them.
type InferAttrs struct{}

func (InferAttrs) Name() string { return "inferattrs" }

func (InferAttrs) Run(m *ir.Module, _ *pass.ModuleAnalyses) pass.Preserved {
	changed := false
	for _, g := range m.Globals() {
		if f := g.Func; f != nil && isLibraryFunction(f) {
			attrs := withPromises(f.Attrs, libc.Lookup(f.Name()).Attrs)
			changed = changed || !attrs.Equal(f.Attrs)
			f.Attrs = attrs
		}
	}
	return pass.PreserveIf(changed, pass.Inner)
}

func withPromises(attrs, more ir.Attributes) ir.Attributes {
	attrs.Func |= more.Func
	attrs.Memory |= more.Memory
	attrs.Result.Flags |= more.Result.Flags
	attrs.AllocSize = cmp.Or(attrs.AllocSize, more.AllocSize)
	for i, promised := range more.Params {
		param := attrs.Param(i)
		param.Flags |= promised.Flags
		attrs = attrs.WithParam(i, param)
	}
	return attrs
}

// isLibraryFunction reports whether every call of f in its module does just what the C library's function would.
func isLibraryFunction(f *ir.Func) bool {
	if !f.IsDeclaration() || f.Has(ir.NoBuiltin) || f.Attrs.Convention != ir.CConvention || match.LibraryFunction(f.Name(), f.Type) == nil {
		return false
	}
	// The library's strdup, for one, would call the module's malloc, whose variables are not hidden.
	if match.UsesHeap(f.Name()) && match.HasOwnAllocator(f.Module()) {
		return false
	}
	for caller := range f.Module().Funcs() {
		if !caller.AllowsBuiltin(f.Name()) {
			return false
		}
	}
	return true
}

// FunctionAttrs works out from a function's body which memory it touches, whether it
// returns or throws, which pointers it keeps, and whether its result is fresh memory. Callers' alias analysis then uses that.
type FunctionAttrs struct{ pass.Parallel }

func (FunctionAttrs) Name() string { return "function-attrs" }

type deduction struct {
	component *pass.Component
	am        *pass.ComponentAnalyses
	// assumed is what the component's own functions are taken not to do; recursive says that that has mattered.
	assumed   ir.Memory
	recursive bool
}

// memory returns what none of the component's functions does. It assumes the best of their calls to each other until that holds.
func (d *deduction) memory() ir.Memory {
	for d.assumed = ir.NoMemory; ; {
		found := d.assumed
		for _, f := range d.component.Funcs {
			found &= d.memoryOf(f)
		}
		if found == d.assumed || found == 0 || !d.recursive {
			return found
		}
		d.assumed = found
	}
}

func (FunctionAttrs) Run(c *pass.Component, am *pass.ComponentAnalyses) pass.Preserved {
	d := &deduction{component: c, am: am}
	memory := d.memory()
	for _, f := range c.Funcs {
		if !isExact(f) {
			continue
		}
		attrs := f.Attrs
		attrs.Memory |= memory
		attrs.Func |= d.controlOf(f, attrs.Memory&ir.NoWrites == ir.NoWrites)
		for i, param := range f.Params {
			if own := attrs.Param(i); param.Type == ir.Ptr && own.Flags&ir.WriteOnly == 0 {
				own.Flags |= d.pointerFlags(param)
				if own.Flags&ir.NoCapture != 0 {
					own.Flags &^= ir.NoEscape // which it implies
				}
				attrs = attrs.WithParam(i, own)
			}
		}
		if f.Type.Result == ir.Ptr && d.returnsFresh(f) {
			attrs.Result.Flags |= ir.NoAlias
		}
		pass.PublishSummary(c, f, attrs)
		if !attrs.Equal(f.Attrs) {
			c.Defer(func() { f.Attrs = attrs })
		}
	}
	return pass.PreserveAll()
}

// isExact reports whether the body of f may be reasoned about. An interposable one may give way
// to any other, and one of several equivalent definitions to one that was optimized less.
func isExact(f *ir.Func) bool {
	return (f.Linkage == ir.External || f.IsLocal()) && !f.IsInterposable() && !f.Has(ir.OptNone|ir.Naked)
}

// learned returns what this round has found out about the callee of call.
func (d *deduction) learned(call *ir.Value) (attrs ir.Attributes) {
	if isDirectCall(call) {
		attrs, _ = pass.Summary[ir.Attributes](d.component, call.Callee())
	}
	return attrs
}

const (
	argAccess   = ir.NoArgRead | ir.NoArgWrite
	otherAccess = ir.NoOtherRead | ir.NoOtherWrite
	// argToOther shifts a restriction on the memory of arguments to the same one on other memory.
	argToOther = ir.NoOtherRead / ir.NoArgRead
)

// memoryOf returns what f does not do to memory.
func (d *deduction) memoryOf(f *ir.Func) ir.Memory {
	if !isExact(f) {
		return 0
	}
	memory := ir.NoMemory
	for v := range f.Instrs() {
		memory &^= d.brokenBy(v)
		if memory == 0 {
			break
		}
	}
	return memory
}

// brokenBy returns the restrictions on its function that v does not keep.
func (d *deduction) brokenBy(v *ir.Value) ir.Memory {
	if !v.IsSimple() {
		return ir.NoMemory // it must stay in order with everything
	}
	switch v.Op {
	case ir.OpLoad:
		return brokenThrough(v.Pointer(), ir.NoArgRead)
	case ir.OpStore:
		return brokenThrough(v.Pointer(), ir.NoArgWrite)
	case ir.OpMemcpy, ir.OpMemmove:
		return brokenThrough(v.Arg(0), ir.NoArgWrite) | brokenThrough(v.Arg(1), ir.NoArgRead)
	case ir.OpMemset, ir.OpLifetimeStart, ir.OpLifetimeEnd:
		return brokenThrough(v.Arg(0), ir.NoArgWrite)
	case ir.OpCall, ir.OpInvoke:
		return d.brokenByCall(v)
	case ir.OpReturnAddress, ir.OpFrameAddress:
		return ir.NoMemory // two calls with the same arguments would count as one
	}
	if v.MayRead() || v.MayWrite() {
		return ir.NoMemory
	}
	return 0
}

func (d *deduction) brokenByCall(call *ir.Value) ir.Memory {
	kept := call.CallMemory() | d.learned(call).Memory
	if isDirectCall(call) && d.component.Contains(call.Callee()) {
		kept |= d.assumed
		d.recursive = true
	}
	if call.CallAttrs().Func&ir.StrictFP != 0 {
		kept &^= ir.NoHiddenRead | ir.NoHiddenWrite // see ir.Value.CallMemory
	}
	broken := ir.NoMemory &^ kept &^ argAccess
	if slices.Contains(call.Block().Func.Type.Params, ir.Ptr) {
		// What the callee finds by itself may be what an argument of its caller points to.
		broken |= (broken & otherAccess) / argToOther
	}
	for i := 1; i < call.NumArgs(); i++ {
		switch arg := call.Arg(i); {
		case arg.Type != ir.Ptr:
		case call.ArgAttrs(i-1).Flags&ir.ByVal != 0:
			broken |= brokenThrough(arg, ir.NoArgRead)
		default:
			broken |= brokenThrough(arg, argAccess&^kept)
		}
	}
	return broken
}

// brokenThrough returns the restrictions that an access through p breaks, given those that it would if p were an argument.
func brokenThrough(p *ir.Value, access ir.Memory) ir.Memory {
	switch object := analysis.UnderlyingObject(p); {
	case object.Op == ir.OpAlloca || match.ConstantContents(object) != nil:
		return 0 // no caller can tell
	case object.Op == ir.OpParam:
		return access
	case object.IsConst():
		return access * argToOther
	}
	return access | access*argToOther
}

// controlOf returns those of WillReturn, NoReturn and NoUnwind that hold for f.
func (d *deduction) controlOf(f *ir.Func, onlyReads bool) ir.FuncAttrs {
	attrs := ir.WillReturn | ir.NoReturn | ir.NoUnwind
	for v := range f.Instrs() {
		if d.letsExceptionOut(v) {
			attrs &^= ir.NoUnwind
		}
		if v.Op == ir.OpRet {
			attrs &^= ir.NoReturn
		} else if !d.continues(v) {
			attrs &^= ir.WillReturn
		}
	}
	// A loop that has effects may go on for ever, whatever its condition (C17 6.8.5p6).
	if attrs&ir.WillReturn != 0 && mayHaveCycle(f) && (!onlyReads || !d.loopsProgress(f)) {
		attrs &^= ir.WillReturn
	}
	return attrs
}

// letsExceptionOut reports whether an exception may leave v's function at v.
func (d *deduction) letsExceptionOut(v *ir.Value) bool {
	if !v.MayUnwind() || d.learned(v).Func&ir.NoUnwind != 0 {
		return false
	}
	if v.Op != ir.OpInvoke {
		return true
	}
	// A cleanup is entered only after the unwinder has found a handler further out, which it may not find once
	// the caller believes that nothing is thrown. So only a clause that matches everything keeps an exception in.
	matchesAll := func(clause *ir.Value) bool {
		return clause.Type == ir.Ptr && clause.IsZero() || clause.Type.Size() == 0
	}
	return !slices.ContainsFunc(v.LandingPad().AppendArgs(nil), matchesAll)
}

// continues reports whether control surely goes on from v. A recursive call is not known to return.
func (d *deduction) continues(v *ir.Value) bool {
	switch v.Op {
	case ir.OpUnreachable, ir.OpResume, ir.OpInvoke, ir.OpCallBr:
		return false
	case ir.OpCall:
		return v.AlwaysContinues() || d.learned(v).Func&ir.WillReturn != 0
	}
	return v.AlwaysContinues()
}

// mayHaveCycle is a quick test: a cycle has an edge that goes backward in any order of the blocks.
func mayHaveCycle(f *ir.Func) bool {
	seen := make([]bool, f.NumBlocks())
	for b := range f.Blocks() {
		seen[b.ID] = true
		if slices.ContainsFunc(b.Succs(), func(succ *ir.Block) bool { return seen[succ.ID] }) {
			return true
		}
	}
	return false
}

// loopsProgress reports whether every cycle in f passes the back edge of a loop that may be assumed to end.
func (d *deduction) loopsProgress(f *ir.Func) bool {
	dom, seen := analysis.DomTree.Result(f, d.am.Function(f)), make([]bool, f.NumBlocks())
	for _, b := range dom.Order {
		seen[b.ID] = true
		for _, succ := range b.Succs() {
			progresses := dom.Dominates(succ, b) && b.Terminator().Has(ir.MustProgress)
			if seen[succ.ID] && !progresses {
				return false
			}
		}
	}
	return true
}

// pointerFlags returns the part of harmlessUse that holds for every use of the parameter p.
func (d *deduction) pointerFlags(p *ir.Value) ir.ParamFlags {
	flags := harmlessUse
	complete := match.VisitPointerUses(p, func(use *ir.Use) bool {
		flags &= d.promiseOf(use, p)
		return !flags.MayEscape()
	})
	if !complete {
		return 0 // not even ReadOnly: a copy that has escaped may be written through
	}
	return flags
}

// harmlessUse is all that can be deduced of a pointer parameter.
const harmlessUse = ir.NoCapture | ir.NoEscape | ir.ReadOnly

// promiseOf returns the part of harmlessUse that holds for one use of the parameter p, or of a pointer derived from it.
func (d *deduction) promiseOf(use *ir.Use, p *ir.Value) ir.ParamFlags {
	user, i := use.User(), use.Index()
	isCopy := user.Op == ir.OpMemcpy || user.Op == ir.OpMemmove
	switch {
	case user.Op.IsCall() && i > 0:
		return d.promiseOfCall(user, i-1, p)
	case match.Escapes(use):
		return 0
	case user.Op == ir.OpICmp:
		return ir.NoEscape | ir.ReadOnly // the outcome tells something of the address
	case user.Op.IsCall():
		return ir.NoEscape // which code runs depends on the address
	case user.Op == ir.OpLoad, isCopy && i == 1:
		return harmlessUse
	}
	return harmlessUse &^ ir.ReadOnly
}

// promiseOfCall is promiseOf for argument i of a call.
func (d *deduction) promiseOfCall(call *ir.Value, i int, p *ir.Value) ir.ParamFlags {
	isRecursive := isDirectCall(call) && call.Callee() == call.Block().Func
	switch callee := call.ArgAttrs(i).Flags | d.learned(call).Param(i).Flags; {
	case isRecursive && i == p.ParamIndex():
		return harmlessUse // the inner call does with it only what this one does
	case callee&ir.ByVal != 0:
		return harmlessUse // the callee sees a copy
	case callee&ir.NoCapture != 0:
		return callee | ir.NoEscape
	default:
		return callee
	}
}

// returnsFresh reports whether every result of f is null or an allocation that f keeps no other copy of.
func (d *deduction) returnsFresh(f *ir.Func) bool {
	for b := range f.Blocks() {
		if ret := b.Terminator(); ret.Op == ir.OpRet && !d.isFresh(ret.Arg(0), 0) {
			return false
		}
	}
	return true
}

func (d *deduction) isFresh(v *ir.Value, depth int) bool {
	const maxPhis = 2
	switch {
	case v.Op == ir.OpPhi && depth < maxPhis:
		return !slices.ContainsFunc(v.AppendArgs(nil), func(arg *ir.Value) bool { return !d.isFresh(arg, depth+1) })
	case !v.Op.IsCall():
		return v.IsZero()
	case !analysis.IsAllocation(v) && d.learned(v).Result.Flags&ir.NoAlias == 0:
		return false
	}
	return match.VisitPointerUses(v, func(use *ir.Use) bool { return use.User().Op == ir.OpRet || !match.Escapes(use) })
}
