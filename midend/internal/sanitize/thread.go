package sanitize

import (
	"slices"
	"strconv"
	"strings"

	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/analysis"
)

// Thread tells the runtime of each access that another thread could race with, and has it carry out
// the atomic operations, from which it learns what happens before what.
// See Serebryany et al., "Dynamic Race Detection with LLVM Compiler" (2011).
//
//	store i32 1, ptr %p                  =>   call @__tsan_write4(ptr %p)
//	                                          store i32 1, ptr %p
//	%v = load atomic i32, ptr %q acquire =>   %v = call @__tsan_atomic32_load(ptr %q, i32 2)
//
// The calls only watch, or do what the instruction did. A function that has opted out
// still gives up its atomic operations: the order that they make is needed to judge the others.
type Thread struct{ pass.Required }

// Name returns the name of the pass in pipeline text.
func (Thread) Name() string { return "tsan" }

// Run instruments the functions of a module that asks for it.
func (Thread) Run(m *ir.Module, _ *pass.ModuleAnalyses) pass.Preserved {
	if !takeRequest(m, "sanitize_thread", ir.SanitizeThread) {
		return pass.PreserveAll()
	}
	for _, f := range slices.Collect(m.Funcs()) {
		if f.Has(ir.SanitizeThread) && !f.Has(ir.Naked) {
			watchAccesses(f)
		}
		f.Attrs.Func &^= ir.SanitizeThread
		for v := range f.Instrs() {
			if v.Ordering != ir.NotAtomic {
				delegateAtomic(v)
			}
		}
	}
	call(newStructor(m, &m.Ctors, "tsan.module_ctor"), "__tsan_init", ir.Void)
	return pass.PreserveNone()
}

func watchAccesses(f *ir.Func) {
	forgetEffects(f)
	private := privateSlots(f)
	needsFrame := false
	for v := range f.Instrs() {
		switch {
		case v.Ordering != ir.NotAtomic:
			needsFrame = true
			continue
		case v.Op == ir.OpCall || v.Op == ir.OpInvoke:
			keepLibraryCall(v)
			needsFrame = true
		case isBlockOperation(v) && !v.Has(ir.NoLibCall):
			callBlockRoutine(v, "") // the runtime intercepts the C library's
			needsFrame = true
			continue
		}
		for _, a := range accessesOf(v) {
			if mayRace(a, private) {
				watch(a)
				needsFrame = true
			}
		}
	}
	if needsFrame {
		announceFrame(f)
	}
}

// privateSlots says, by ID, which stack slots no other thread can have the address of.
func privateSlots(f *ir.Func) []bool {
	private := make([]bool, f.NumValues())
	for v := range f.Instrs() {
		private[v.ID] = v.Op == ir.OpAlloca && !analysis.IsCaptured(v)
	}
	return private
}

func mayRace(a access, private []bool) bool {
	switch object := analysis.UnderlyingObject(a.pointer); object.Op {
	case ir.OpAlloca:
		return !private[object.ID]
	case ir.OpGlobal: // a fuzzer's counters may lose an update
		return !object.Global().Constant && !strings.HasPrefix(object.Global().Section, coveragePrefix)
	}
	return true
}

func watch(a access) {
	b, kind, size := ir.Before(a.at), "read", i64(a.size)
	if a.writes {
		kind = "write"
	}
	switch {
	case a.enabled != nil:
		call(b, "__tsan_"+kind+"_range", ir.Void, a.pointer, b.Select(a.enabled, size, i64(0)))
	case !isUnit(a.size):
		call(b, "__tsan_"+kind+"_range", ir.Void, a.pointer, size)
	case a.align < min(a.size, granule):
		call(b, "__tsan_unaligned_"+kind+strconv.FormatInt(a.size, 10), ir.Void, a.pointer)
	default:
		call(b, "__tsan_"+kind+strconv.FormatInt(a.size, 10), ir.Void, a.pointer)
	}
}

// announceFrame keeps up the runtime's own record of the call stack, from which it tells where an earlier access was.
func announceFrame(f *ir.Func) {
	catchOnTheWayOut(f)
	b := ir.Before(afterSlots(f))
	b.Loc = f.Loc
	call(b, "__tsan_func_entry", ir.Void, b.Emit(ir.OpReturnAddress, 0, ir.Ptr, i32(0)))
	for _, exit := range exits(f) {
		call(ir.Before(exit), "__tsan_func_exit", ir.Void)
	}
}

// catchOnTheWayOut gives each call that may throw a landing pad that only resumes, so that exceptions too leave f by an exit.
func catchOnTheWayOut(f *ir.Func) {
	calls := slices.DeleteFunc(slices.Collect(f.Instrs()), func(v *ir.Value) bool {
		return v.Op != ir.OpCall || !v.MayUnwind() || v.Has(ir.MustTail)
	})
	if len(calls) == 0 {
		return
	}
	if f.Personality == nil {
		f.Personality = declare(f.Module(), "__gcc_personality_v0", ir.FuncType(ir.I32, nil, true))
	}
	pad := ir.AtEnd(f.NewBlock("unwind"))
	pad.Loc = ir.Loc{Scope: f.Loc.Scope}
	pad.Emit(ir.OpResume, 0, ir.Void, pad.Emit(ir.OpLandingPad, 0, ir.Struct(ir.Ptr, ir.I32)))
	for _, v := range slices.Backward(calls) {
		v.ToInvoke(pad.Block())
	}
	f.SeparateInvokes()
}
