package ir

import (
	"cmp"
	"fmt"
	"slices"
)

// Link merges modules into a new one, resolving symbols as a linker would. The
// modules must not be used afterwards. Their alias graphs stay apart, so no
// access is told from one of another module by its type.
func Link(name string, modules ...*Module) (*Module, error) {
	winners := map[string]*Global{}
	for _, m := range modules {
		for _, g := range m.globals {
			if g.IsLocal() {
				continue
			}
			winner, err := resolve(cmp.Or(winners[g.name], g), g)
			if err != nil {
				return nil, err
			}
			winners[g.name] = winner
		}
	}
	linked := NewModule(name)
	if err := linked.linkFlags(modules); err != nil {
		return nil, err
	}
	for name, g := range winners {
		linked.byName[name] = g // a local symbol must give way, even to a later one
	}
	r := relinker{replaced: map[*Global]*Global{}}
	for _, m := range modules {
		for _, g := range m.globals {
			switch winner := winners[g.name]; {
			case g.IsLocal():
				linked.add(g)
			case g == winner:
				linked.globals = append(linked.globals, g)
			default:
				r.replaced[g] = winner
			}
			g.module = linked
		}
		if linked.Asm != "" && m.Asm != "" {
			linked.Asm += "\n"
		}
		linked.Asm += m.Asm
		linked.linkMetadata(m)
		linked.Ctors, linked.Dtors = append(linked.Ctors, m.Ctors...), append(linked.Dtors, m.Dtors...)
		if linked.Unit != nil && m.Unit != nil {
			linked.Unit.Types = append(linked.Unit.Types, m.Unit.Types...)
		}
		linked.Unit = cmp.Or(linked.Unit, m.Unit)
	}
	linked.distrustNoUnwind()
	return linked, r.module(linked)
}

// distrustNoUnwind drops that attribute if any function has landing pads. C that is compiled without -fexceptions
// has it on every function, yet lets exceptions and the end of a thread through; linked in, it must not
// take away the cleanups of its callers. The pipeline infers the attribute again where it is true.
func (m *Module) distrustNoUnwind() {
	if !slices.ContainsFunc(m.globals, func(g *Global) bool { return g.Func != nil && g.Func.Personality != nil }) {
		return
	}
	for _, g := range m.globals {
		if g.Func != nil {
			g.Func.Attrs.Func &^= NoUnwind
		}
	}
	for f := range m.Funcs() {
		for v := range f.Instrs() {
			if attrs := v.CallAttrs(); v.Op.IsCall() && attrs.Func&NoUnwind != 0 {
				attrs.Func &^= NoUnwind
				v.SetCallAttrs(attrs)
			}
		}
	}
}

// How strongly a symbol claims its name.
const (
	weakReference = iota
	reference
	inlineCopy
	weakDefinition
	tentativeDefinition
	strongDefinition
)

func (g *Global) strength() int {
	switch {
	case g.Linkage == ExternWeak:
		return weakReference
	case g.IsDeclaration():
		return reference
	case g.Linkage == AvailableExternally:
		return inlineCopy
	case g.Linkage == Common:
		return tentativeDefinition
	case g.Linkage == External:
		return strongDefinition
	}
	return weakDefinition
}

// resolve returns the one of two symbols with one name that stands for both.
func resolve(first, second *Global) (*Global, error) {
	winner, loser := first, second
	switch a, b := first.strength(), second.strength(); {
	case first == second:
		return first, nil
	case a == strongDefinition && b == strongDefinition:
		return nil, fmt.Errorf("'%s' is defined in both %s and %s", first.name, first.module.SourceFile, second.module.SourceFile)
	case (first.TLS == NotThreadLocal) != (second.TLS == NotThreadLocal):
		return nil, fmt.Errorf("'%s' is thread-local in only one of %s and %s", first.name, first.module.SourceFile, second.module.SourceFile)
	case b > a, a == tentativeDefinition && b == a && second.Type.size > first.Type.size:
		winner, loser = second, first
	}
	if winner.Kind == VarSymbol && loser.Kind == VarSymbol {
		winner.Align = max(winner.Align, loser.Align)
	}
	if winner.Visibility == DefaultVisibility || loser.Visibility == Hidden {
		winner.Visibility = loser.Visibility
	}
	winner.Used = winner.Used || loser.Used
	winner.Retained = winner.Retained || loser.Retained
	winner.UnnamedAddr = winner.UnnamedAddr && loser.UnnamedAddr
	return winner, nil
}

// A relinker makes everything that mentions a losing symbol mention the winner.
type relinker struct {
	replaced map[*Global]*Global
}

func (r relinker) module(m *Module) error {
	for _, g := range m.globals {
		if g.Kind == AliasSymbol {
			if target, _ := g.Init.SymbolOffset(); r.replaced[target] != nil {
				return fmt.Errorf("'%s' is an alias of a definition of '%s' that another overrides", g.name, target.name)
			}
		}
		if g.Init != nil {
			g.Init = r.constant(g.Init)
		}
		for i, a := range g.Annotations {
			if a.Arguments != nil {
				g.Annotations[i].Arguments = r.constant(a.Arguments)
			}
		}
	}
	for f := range m.Funcs() {
		if f.Personality != nil {
			f.Personality = r.constant(f.Personality)
		}
		for v := range f.Instrs() {
			for i, arg := range v.Args() {
				if arg.IsConst() {
					v.SetArg(i, r.constant(arg))
				}
			}
		}
	}
	for _, list := range [][]Structor{m.Ctors, m.Dtors} {
		for i, s := range list {
			list[i].Func = cmp.Or(r.replaced[s.Func], s.Func)
		}
	}
	return nil
}

func (r relinker) constant(c *Value) *Value {
	if c.Op == OpGlobal {
		return cmp.Or(r.replaced[c.Global()], c.Global()).Address()
	}
	old := c.AppendArgs(nil)
	args := make([]*Value, len(old))
	for i, arg := range old {
		args[i] = r.constant(arg)
	}
	switch {
	case slices.Equal(args, old):
		return c
	case c.Op == OpAddress:
		return ConstAddress(c.Type, args[0], c.Offset())
	case c.Op == OpAddressDiff:
		return ConstAddressDiff(c.Type, args[0], args[1])
	}
	return constFromMembers(c.Type, args)
}
