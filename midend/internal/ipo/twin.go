package ipo

import (
	"slices"

	"gocc/ir"
)

// canTwin reports whether f's callers may be given another function with its body.
func canTwin(f *ir.Func) bool { return !f.Has(ir.NoInline) && canCopy(f) }

// canCopy reports whether another function with f's body would do just what f does.
func canCopy(f *ir.Func) bool {
	if !isExact(f) || f.Type.Variadic || f.Has(ir.ReturnsTwice) || f.Comdat != "" {
		return false
	}
	// The twin would copy such an argument a second time.
	if slices.ContainsFunc(f.Attrs.Params, func(a ir.ParamAttrs) bool { return a.Flags&ir.ByVal != 0 }) {
		return false
	}
	for v := range f.Instrs() {
		needsOwnFrame := v.Op == ir.OpFrameAddress || v.Op == ir.OpReturnAddress || v.Op == ir.OpAlloca && !v.IsStaticAlloca()
		// Assembly may define a label, if its author knew that the function would not be inlined.
		isPinned := v.Op.IsCall() && (v.CallHas(ir.ReturnsTwice) || v.Has(ir.MustTail) || v.Arg(0).Op == ir.OpInlineAsm)
		if needsOwnFrame || isPinned || v.Op == ir.OpIndirectBr || v.Block().IsAddressTaken() {
			return false
		}
	}
	return true
}

// newTwin adds to m a static function that does what f does, given the arguments that are not nil
// in fixed. It is made by inlining a call of f at loc, which is in the twin's own scope, or unknown.
func newTwin(m *ir.Module, name string, f *ir.Func, fixed []*ir.Value, loc ir.Loc) *ir.Func {
	twin := m.NewFunc(name, f.Type)
	twin.Linkage, twin.DSOLocal = ir.Internal, true
	twin.Section, twin.Align = f.Section, f.Align
	twin.Attrs, twin.Personality, twin.Loc = f.Attrs, f.Personality, loc
	if count, profiled := f.EntryCount(); profiled {
		twin.SetEntryCount(count)
	}
	args := slices.Clone(twin.Params)
	for i, param := range f.Params {
		twin.Params[i].Name = param.Name
		if fixed != nil && fixed[i] != nil {
			args[i] = fixed[i]
		}
	}
	b := ir.AtEnd(twin.NewBlock("entry"))
	b.Loc = loc
	call := b.Call(f.Type, f.Address(), args...)
	if call.Type == ir.Void {
		b.Ret(nil)
	} else {
		b.Ret(call)
	}
	inlineCall(call)
	twin.RemoveUnreachable()
	mergeSeams(twin, 0)
	return twin
}

// ownScope returns a place like f's definition, for another function. Debug information cannot give two the same description.
func ownScope(f *ir.Func) ir.Loc {
	loc := f.Loc
	if loc.Scope == nil {
		return loc
	}
	loc.Scope = new(*loc.Scope)
	if source := loc.Scope.Subprogram; source != nil {
		loc.Scope.Subprogram = &ir.Subprogram{Name: source.Name, File: source.File, Line: source.Line, Type: source.Type}
	}
	return loc
}
