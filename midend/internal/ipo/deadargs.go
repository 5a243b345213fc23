package ipo

import (
	"slices"

	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/analysis"
	"gocc/midend/internal/edit"
	"gocc/midend/internal/match"
	"gocc/midend/internal/symbol"
)

// DeadArgElim removes the parameters that a static function does not use, and a result that none of its callers uses.
type DeadArgElim struct{}

func (DeadArgElim) Name() string { return "deadargelim" }

func (DeadArgElim) Run(m *ir.Module, am *pass.ModuleAnalyses) pass.Preserved {
	uses, calls := symbol.Globals.Result(m, am), map[*ir.Func][]*ir.Value{}
	for f := range m.Funcs() {
		for _, mention := range symbol.Mentions.Result(f, am.Function(f)) {
			if v := mention.User; mention.Index == 0 && isDirectCall(v) && v.Callee().IsLocal() {
				calls[v.Callee()] = append(calls[v.Callee()], v)
			}
		}
	}
	changed := 0
	for f := range m.Funcs() {
		if uses.Of(&f.Global).AreCallsKnown() && isExact(f) && !f.Type.Variadic && trimSignature(f, calls[f], am) {
			changed++
		}
	}
	am.Count("signatures trimmed", changed)
	return pass.PreserveIf(changed > 0, pass.Inner)
}

func trimSignature(f *ir.Func, calls []*ir.Value, am *pass.ModuleAnalyses) bool {
	result := ir.Void
	for _, call := range calls {
		if call.HasUses() {
			result = call.Type
		}
	}
	var kept []*ir.Value
	var types []*ir.Type
	for _, param := range f.Params {
		if param.HasUses() {
			kept = append(kept, param)
			types = append(types, param.Type)
		}
	}
	old := f.Params
	if len(kept) == len(f.Params) && result == f.Type.Result {
		return false
	}
	if match.HasMustTailCall(f) {
		return false // that call needs the two signatures to be the same
	}
	am.Function(f).Invalidate(pass.Preserve(analysis.CFG))
	// The attributes that are only carried may speak of the parameters or the result, so they go.
	trim := func(attrs ir.Attributes) ir.Attributes {
		trimmed := ir.Attributes{Func: attrs.Func, Memory: attrs.Memory, Convention: attrs.Convention, Strings: attrs.Strings}
		if result != ir.Void {
			trimmed.Result = attrs.Result
		}
		for _, param := range kept {
			own := attrs.Param(param.ParamIndex())
			own.Flags &^= ir.Returned
			trimmed.Params = append(trimmed.Params, own)
		}
		return trimmed
	}
	dropsResult := result != f.Type.Result
	f.SetSignature(ir.FuncType(result, types, false))
	f.Attrs = trim(f.Attrs)
	f.Metadata = slices.DeleteFunc(f.Metadata, func(a ir.Attachment) bool { return a.Name == "callback" }) // which numbers the parameters
	for i, param := range kept {
		f.Params[i].Name = param.Name
		param.ReplaceUses(f.Params[i])
	}
	for _, param := range old {
		param.Unbind() // those that are kept have handed their bindings on
	}
	f.DebugRecords = slices.DeleteFunc(f.DebugRecords, func(r ir.DebugRecord) bool {
		return r.Address.Op == ir.OpParam && !slices.Contains(kept, r.Address)
	})
	for i, record := range f.DebugRecords {
		if position := slices.Index(kept, record.Address); position >= 0 {
			f.DebugRecords[i].Address = f.Params[position]
		}
	}
	for _, call := range calls {
		args := make([]*ir.Value, len(kept))
		for i, param := range kept {
			args[i] = call.Arg(param.ParamIndex() + 1)
		}
		call.SetCallArgs(f.Type, args...)
		call.SetCallAttrs(trim(call.CallAttrs()))
		if dropsResult {
			call.Name, call.Flags = "", call.Flags&^ir.FastMath
		}
		am.Function(call.Block().Func).Invalidate(pass.Preserve(analysis.CFG))
	}
	for b := range f.Blocks() {
		if dropsResult && b.Terminator().Op == ir.OpRet {
			edit.Reterminate(b).Ret(nil)
		}
	}
	return true
}
