package prepare

import (
	"slices"

	"gocc/ir"
	"gocc/ir/pass"
)

// DemoteResults makes a function whose result does not fit the registers return it through memory, as LLVM does:
//
//	define [9 x i64] @f(i32 %x)   =>   define void @f(ptr sret([9 x i64]) %0, i32 %x)
//
// A C frontend has done that already, but IR that is written by hand seldom has.
type DemoteResults struct {
	pass.Required
	Targets Targets
}

// Name implements [pass.Pass].
func (DemoteResults) Name() string { return "demote-results" }

// Run implements [pass.Pass].
func (p DemoteResults) Run(m *ir.Module, _ *pass.ModuleAnalyses) pass.Preserved {
	changed := false
	for _, g := range m.Globals() {
		if f := g.Func; f != nil && !p.Targets(f).FitsResultRegisters(f.Type.Result) {
			demoteFunction(f)
			changed = true
		}
	}
	return pass.PreserveIf(changed)
}

func demoteFunction(f *ir.Func) {
	params := f.Params
	signature, attrs := withResultParam(f.Type, f.Attrs)
	f.SetSignature(signature)
	f.Attrs = attrs
	for i, param := range params {
		param.ReplaceUses(f.Params[i+1])
	}
	for b := range f.Blocks() {
		if ret := b.Terminator(); ret.Op == ir.OpRet {
			result, end := ret.Arg(0), ir.AtEnd(b)
			end.Loc = ret.Loc
			ret.Erase()
			end.Store(result, f.Params[0], result.Type.Align())
			end.Ret(nil)
		}
	}
}

// withResultParam returns a signature that takes the address of its result first.
func withResultParam(t *ir.Type, attrs ir.Attributes) (*ir.Type, ir.Attributes) {
	attrs.Memory, attrs.Result = 0, ir.ParamAttrs{}
	attrs.Params = slices.Concat([]ir.ParamAttrs{{Flags: ir.SRet, Type: t.Result}}, attrs.Params)
	return ir.FuncType(ir.Void, slices.Concat([]*ir.Type{ir.Ptr}, t.Params), t.Variadic), attrs
}

// DemoteCalls is the callers' half of [DemoteResults].
type DemoteCalls struct {
	lowering
	Targets Targets
}

// Name implements [pass.Pass].
func (DemoteCalls) Name() string { return "demote-calls" }

// Run implements [pass.Pass].
func (p DemoteCalls) Run(f *ir.Func, _ *pass.FunctionAnalyses) pass.Preserved {
	target, changed := p.Targets(f), false
	for v := range f.Instrs() {
		if !v.Op.IsCall() || v.Arg(0).Op == ir.OpInlineAsm || target.FitsResultRegisters(v.Type) {
			continue
		}
		if v.Has(ir.MustTail) {
			pass.Fail(v.Loc, "a musttail call with a result this large needs an sret parameter")
		}
		slot := ir.Before(f.Entry().First()).Alloca(v.Type, v.Type.Align())
		v.ReplaceUses(ir.After(v).Load(v.Type, slot, slot.Align()))
		signature, attrs := withResultParam(v.ElemType, v.CallAttrs())
		v.SetCallArgs(signature, slices.Concat([]*ir.Value{slot}, v.AppendArgs(nil)[1:])...)
		v.SetCallAttrs(attrs)
		v.Name, v.Flags = "", 0 // it can be no tail call, since it is lent the slot
		changed = true
	}
	return pass.PreserveIf(changed)
}
