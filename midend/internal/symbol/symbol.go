// Package symbol finds out how a module uses its own variables and functions.
package symbol

import (
	"slices"
	"strings"
	"unicode"

	"gocc/ir"
	"gocc/ir/pass"
)

// Mentions lists the operands of a function that are constants other than numbers. Pipelines ask for it while a function
// is still in the processor's cache, and in parallel, so that module passes need not walk every instruction.
var Mentions = pass.NewAnalysis("mentions", nil, func(f *ir.Func, _ *pass.FunctionAnalyses) (mentions []Mention) {
	for v := range f.Instrs() {
		for i, arg := range v.Args() {
			if arg.IsConst() && arg.Op != ir.OpConstInt && arg.Op != ir.OpConstFloat && !arg.IsUndefined() {
				mentions = append(mentions, Mention{arg, v, i})
			}
		}
	}
	return mentions
})

// A Mention is operand Index of User.
type Mention struct {
	Constant, User *ir.Value
	Index          int
}

// Globals tells how a module uses each of its own variables and functions.
var Globals = pass.NewAnalysis("globals-aa", nil, func(m *ir.Module, am *pass.ModuleAnalyses) Uses {
	uses := Uses{}
	escape := func(g *ir.Global) { uses[g] |= Escaped }
	Pinned(m, escape)
	for _, g := range m.Globals() {
		if g.Init != nil {
			g.Init.References(escape)
		}
	}
	for f := range m.Funcs() {
		for _, mention := range Mentions.Result(f, am.Function(f)) {
			if g, _ := mention.Constant.SymbolOffset(); g == nil {
				mention.Constant.References(escape)
			} else if g.IsLocal() {
				if usage := usageBy(mention.User, mention.Index, 0); usage != 0 {
					uses[g] |= usage
				}
			}
		}
	}
	return uses
})

// A Usage is a set of ways in which a symbol's address is used.
type Usage uint8

// The usages. A function that is only called directly, with its own type, has none.
const (
	Read Usage = 1 << iota
	Written
	Lent    // passed to a function that does not keep it
	Escaped // anything may be done with it
	Invoked // called directly, with its own type, by an invoke
)

// AreCallsKnown reports whether a function is only called or invoked directly, with its own type.
func (u Usage) AreCallsKnown() bool { return u&^Invoked == 0 }

// Uses is the result of [Globals].
type Uses map[*ir.Global]Usage

// Of returns the usage of g.
func (u Uses) Of(g *ir.Global) Usage {
	// The variables of a named section can be walked from its start, which the linker names.
	if !g.IsLocal() || g.Section != "" && g.Kind == ir.VarSymbol {
		return Escaped
	}
	return u[g]
}

// maxAddressSteps bounds the chain of GEPs that is followed from a symbol.
const maxAddressSteps = 6

// usageBy returns how v uses the address that is its operand i.
func usageBy(v *ir.Value, i, depth int) (usage Usage) {
	if !v.IsSimple() {
		return Escaped // a device, a signal handler or another thread may be at the other end
	}
	isCopy := v.Op == ir.OpMemcpy || v.Op == ir.OpMemmove
	switch {
	case v.Op == ir.OpGEP && depth < maxAddressSteps:
		for use := range v.Uses() {
			usage |= usageBy(use.User(), use.Index(), depth+1)
		}
		return usage
	case v.Op == ir.OpLoad, isCopy && i == 1:
		return Read
	case v.Op == ir.OpStore && i == 1, isCopy, v.Op == ir.OpMemset:
		return Written
	case v.Op == ir.OpCall && i == 0:
		// A function without usages may have its signature changed, along with each of these calls.
		if callee := v.Callee(); callee != nil && callee.Type == v.ElemType && !v.Has(ir.MustTail) {
			return 0
		}
	case v.Op == ir.OpInvoke && i == 0:
		if callee := v.Callee(); callee != nil && callee.Type == v.ElemType {
			return Invoked
		}
	case (v.Op == ir.OpCall || v.Op == ir.OpInvoke) && !v.ArgAttrs(i-1).Flags.MayEscape():
		if v.ArgAttrs(i-1).Flags&ir.ReadOnly != 0 {
			return Lent | Read
		}
		return Lent | Read | Written
	}
	return Escaped
}

// Pinned reports the symbols that are used in ways that the IR does not show:
// by the start-up code or the unwinder, by file-scope assembly, or as an attribute says.
func Pinned(m *ir.Module, report func(*ir.Global)) {
	for _, s := range slices.Concat(m.Ctors, m.Dtors) {
		report(s.Func)
	}
	for _, g := range m.Globals() {
		if g.Used || len(g.Annotations) > 0 {
			report(g)
		}
		for _, a := range g.Annotations {
			if a.Arguments != nil {
				a.Arguments.References(report)
			}
		}
		if g.Func != nil && g.Func.Personality != nil {
			report(g.Func.Personality.Global())
		}
	}
	endsWord := func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) && c != '_' }
	for word := range strings.FieldsFuncSeq(m.Asm, endsWord) {
		if g := m.Lookup(word); g != nil {
			report(g)
		}
	}
}
