package prepare

import (
	"slices"

	"gocc/codegen/internal/legalize"
	"gocc/codegen/internal/settings"
	"gocc/ir"
	"gocc/ir/pass"
)

// StackProtector puts a secret word between a function's arrays and its return address,
// and checks it before each return. It relies on allocas being laid out in order, downwards.
type StackProtector struct {
	lowering
	Targets Targets
}

// Name implements [pass.Pass].
func (StackProtector) Name() string { return "stack-protector" }

// Run implements [pass.Pass].
func (p StackProtector) Run(f *ir.Func, _ *pass.FunctionAnalyses) pass.Preserved {
	if !f.Has(ir.StackProtect|ir.StackProtectStrong|ir.StackProtectAll) || f.Has(ir.Naked) {
		return pass.PreserveAll()
	}
	var exposed, returns []*ir.Value
	for v := range f.Instrs() {
		if v.Op == ir.OpAlloca && isExposed(v, usesStrongRule(f)) {
			exposed = append(exposed, v)
		} else if v.Op == ir.OpRet {
			returns = append(returns, v)
		}
	}
	if len(exposed) == 0 && !f.Has(ir.StackProtectAll) {
		return pass.PreserveAll()
	}
	for _, v := range slices.Backward(exposed) {
		if v.IsStaticAlloca() && holdsArray(v.ElemType) {
			v.MoveBefore(f.Entry().First())
		}
	}
	b := ir.Before(f.Entry().First())
	b.Loc = f.Loc
	slot := b.Alloca(ir.I64, 8)
	b.Store(p.Targets(f).LoadStackGuard(b), slot, 8).Flags = ir.Volatile
	failure := f.NewBlock("stack.smashed")
	b.SetAtEnd(failure)
	legalize.CallLibrary(b, "__stack_chk_fail", ir.Attributes{Func: ir.NoReturn | ir.NoUnwind}, ir.Void)
	b.Unreachable()
	for _, exit := range returns {
		if call := exit.Prev(); call != nil && call.Has(ir.MustTail) {
			exit = call
		}
		check := exit.Block()
		rest := check.SplitBefore(exit, "stack.intact")
		check.Terminator().Erase()
		b.SetAtEnd(check)
		b.Loc = exit.Loc
		saved := b.Load(ir.I64, slot, 8)
		saved.Flags = ir.Volatile
		b.CondBr(b.Cmp(ir.EQ, saved, p.Targets(f).LoadStackGuard(b)), rest, failure)
	}
	f.RemoveUnreachable()
	return pass.PreserveNone()
}

func usesStrongRule(f *ir.Func) bool { return !f.Has(ir.StackProtect) || f.Has(ir.StackProtectStrong) }

// protectedAlike reports whether two allocas may become one without either losing its protection or its place next to the guard.
func protectedAlike(a, b *ir.Value) bool {
	f := a.Block().Func
	if !f.Has(ir.StackProtect | ir.StackProtectStrong | ir.StackProtectAll) {
		return true
	}
	least := settings.LeastProtectedBuffer(f)
	return holdsArray(a.ElemType) == holdsArray(b.ElemType) && holdsBuffer(a.ElemType, least) == holdsBuffer(b.ElemType, least)
}

// isExposed reports whether an alloca calls for protection: if it holds a sizeable array of
// characters; or, under the strong rule, any array, or has its address passed on.
func isExposed(alloca *ir.Value, strong bool) bool {
	least := settings.LeastProtectedBuffer(alloca.Block().Func)
	if !alloca.Arg(0).IsOne() || holdsBuffer(alloca.ElemType, least) || strong && holdsArray(alloca.ElemType) {
		return true
	}
	var escapes func(p *ir.Value) bool
	escapes = func(p *ir.Value) bool {
		for use := range p.Uses() {
			switch user := use.User(); user.Op {
			case ir.OpLoad, ir.OpLifetimeStart, ir.OpLifetimeEnd:
			case ir.OpGEP:
				if escapes(user) {
					return true
				}
			default:
				if user.Op != ir.OpStore || use.Index() == 0 {
					return true
				}
			}
		}
		return false
	}
	return strong && escapes(alloca)
}

func holdsArray(t *ir.Type) bool {
	return t.Kind == ir.ArrayKind || slices.ContainsFunc(t.Fields, holdsArray)
}

// holdsBuffer reports whether t has an array of so many characters or more.
func holdsBuffer(t *ir.Type, least int) bool {
	if t.Kind == ir.ArrayKind {
		return t.Elem == ir.I8 && t.Len >= least || holdsBuffer(t.Elem, least)
	}
	return slices.ContainsFunc(t.Fields, func(field *ir.Type) bool { return holdsBuffer(field, least) })
}
