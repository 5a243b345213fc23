package dwarf

import (
	"debug/dwarf"

	"gocc/codegen/internal/variables"
	"gocc/mir"
)

// A callSite tells a debugger what a call passed, and so what a parameter was on entry (DWARF 5 3.4).
type callSite struct {
	instr     int
	isTail    bool
	callee    string // its symbol, or "" for a call through a pointer
	arguments []argument
}

// An argument is a register, and an expression for its value that holds while the call is under way.
type argument struct{ register, value *expression }

// describesCalls reports whether there are call sites and entry values, which came with DWARF 5.
func (u *Unit) describesCalls() bool { return u.version >= 5 && !u.module.Unit.LinesOnly }

// callSite describes instruction i of b, at which the locator is.
func (l *locator) callSite(b *mir.Block, i, number int, isTail bool) callSite {
	site := callSite{instr: number, isTail: isTail}
	sawTarget := false
	for _, o := range b.Instrs[i].Ops {
		switch {
		case o.IsDef():
		case !sawTarget:
			sawTarget = true
			// A call through the global offset table is as direct as any.
			if o.Ref.IsSymbol() && (o.Kind == mir.Immediate || l.f.Symbol(o.Ref).Modifier != "" && l.f.Symbol(o.Ref).Fixed) {
				site.callee = l.f.Symbol(o.Ref).Name
			}
		case o.Kind == mir.Register && l.attempt(func() bool { return l.passedIn(o.Reg, b.Instrs[:i+1], isTail) }):
			value := l.take()
			l.register(o.Reg)
			site.arguments = append(site.arguments, argument{l.take(), value})
		}
	}
	return site
}

// passedIn pushes what the register r holds at the call that ends code.
func (l *locator) passedIn(r mir.Reg, code []mir.Instr, isTail bool) bool {
	const furthest = 16
	if n := l.unit.target.Register(r); n < 0 || n >= generalRegisters {
		return false
	}
	if param := l.places.ParameterIn(r); param != nil && l.entryValue(param) {
		return true
	}
	written, stored := code[len(code)-1].Writes(), false
	for i := len(code) - 2; i >= max(len(code)-furthest, 0); i-- {
		in := &code[i]
		if !in.Writes().Has(r) {
			written |= in.Writes()
			stored = stored || l.f.Stores(in)
			continue
		}
		if n, isConstant := l.unit.target.Constant(in); isConstant {
			l.signed(opConsts, n)
			return true
		}
		if isTail || len(in.Ops) != 2 {
			return false // after a tail call, the frame and the saved registers are another function's
		}
		source := &in.Ops[1]
		if source.Role == mir.Address && source.Ref.IsSlot() && source.Index == mir.NoReg {
			l.slotAddress(source.Ref, source.Imm)
			return true
		}
		place := variables.PlaceOf(l.f, source)
		isKept := place.Reg != mir.NoReg && !written.Has(place.Reg) || place.Slot != 0 && !stored
		return l.f.Desc(in).Is(mir.Move) && isKept && l.contents(place)
	}
	return false
}

// A calleeUse is a call site's entry, which waits for that of its callee.
type calleeUse struct {
	site   *entry
	symbol string
}

func (u *Unit) callSites(parent *entry, f *Func) {
	for _, site := range f.calls {
		e := parent.add(dwarf.TagCallSite).flag(dwarf.AttrCallTailCall, site.isTail)
		u.addressAttribute(e, dwarf.AttrCallReturnPC, f.returnLabel(site.instr).String())
		if site.callee != "" {
			u.calleeUses = append(u.calleeUses, calleeUse{e, site.callee})
		}
		for _, arg := range site.arguments {
			parameter := e.add(dwarf.TagCallSiteParameter)
			u.expression(parameter, dwarf.AttrLocation, arg.register)
			u.expression(parameter, dwarf.AttrCallValue, arg.value)
		}
	}
}

// linkCallees gives each call site its callee. One that the unit does not describe is declared, by its symbol.
func (u *Unit) linkCallees() {
	for _, use := range u.calleeUses {
		if u.callees[use.symbol] == nil {
			u.callees[use.symbol] = u.root.add(dwarf.TagSubprogram).text(dwarf.AttrName, use.symbol).
				flag(dwarf.AttrExternal, true).flag(dwarf.AttrDeclaration, true)
		}
		use.site.refer(dwarf.AttrCallOrigin, u.callees[use.symbol])
	}
}
