package coverage

import (
	"gocc/ir"
	"gocc/ir/pass"
)

// Hooks calls the functions that a function's attributes name, as it starts and before it returns:
//
//	define void @f() "instrument-function-entry"="mcount" {   =>   define void @f() {
//	  ret void                                                       call void @mcount()
//	                                                                 ret void
//
// It removes the attributes, so no function gets its calls twice. PostInline chooses the
// attributes that end in -inlined, which are for the functions that are left after inlining.
type Hooks struct {
	pass.Required
	PostInline bool
}

// Name implements [pass.Pass].
func (p Hooks) Name() string {
	if p.PostInline {
		return "ee-instrument<post-inline>"
	}
	return "ee-instrument"
}

// Run implements [pass.Pass].
func (p Hooks) Run(m *ir.Module, _ *pass.ModuleAnalyses) pass.Preserved {
	preserved := pass.PreserveAll()
	for f := range m.Funcs() {
		onEntry := p.takeHook(f, "instrument-function-entry")
		onExit := p.takeHook(f, "instrument-function-exit")
		if onEntry == "" && onExit == "" || !mayBeInstrumented(f) {
			continue
		}
		if onEntry != "" {
			callHook(onEntry, startOf(f.Entry()), f.Loc)
		}
		if onExit != "" {
			callAtReturns(onExit, f)
		}
		f.Attrs.Memory = 0 // a hook may do anything
		preserved = pass.PreserveNone()
	}
	return preserved
}

// takeHook removes an attribute of f, and returns the name that it held.
func (p Hooks) takeHook(f *ir.Func, key string) string {
	if p.PostInline {
		key += "-inlined"
	}
	name, found := f.Attrs.Strings.Lookup(key)
	if found {
		f.Attrs.Strings = f.Attrs.Strings.Without(key)
	}
	return name
}

func callAtReturns(hook string, f *ir.Func) {
	for b := range f.Blocks() {
		end := b.Terminator()
		if end.Op != ir.OpRet {
			continue
		}
		if call := end.Prev(); call != nil && call.Op == ir.OpCall && call.Has(ir.MustTail) {
			end = call // nothing may follow it
		}
		callHook(hook, end, end.Loc)
	}
}

// callHook calls a hook before pos, with the arguments that its name calls for.
func callHook(name string, pos *ir.Value, loc ir.Loc) {
	f, b := pos.Block().Func, ir.Before(pos)
	b.Loc = loc
	var params []*ir.Type
	var args []*ir.Value
	switch name {
	case "__cyg_profile_func_enter", "__cyg_profile_func_exit":
		caller := b.Emit(ir.OpReturnAddress, 0, ir.Ptr, ir.Zero(ir.I32))
		params, args = []*ir.Type{ir.Ptr, ir.Ptr}, []*ir.Value{f.Address(), caller}
	case "mcount", "_mcount": // it finds the caller of f through the frame pointer
		f.Attrs.Strings = f.Attrs.Strings.With("frame-pointer", "all")
	case "__cyg_profile_func_enter_bare":
	default:
		pass.Fail(loc, "unknown instrumentation function '%s'", name)
	}
	signature := ir.FuncType(ir.Void, params, false)
	b.Call(signature, declare(f.Module(), name, signature), args...)
}
