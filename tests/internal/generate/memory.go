package generate

import "fmt"

// alias makes a pointer to one of two places, and goes on with all three.
func (g *generator) alias() {
	t, a, b, p := g.anyType(), g.fresh("v"), g.fresh("v"), g.fresh("p")
	if element := pick(g, g.arrays...); g.oneIn(2) {
		t, b = element.typ, fmt.Sprintf("%s[%d]", element.name, g.IntN(4))
	} else {
		g.line("%s %s = %s;", t.spelling, b, g.expression(t, 1))
	}
	g.line("%s %s = %s, *%s = %s ? &%[2]s : &%[6]s;", t.spelling, a, g.expression(t, 1), p, g.condition(0), b)
	g.variables = append(g.variables, variable{name: a, typ: t}, variable{name: b, typ: t}, variable{name: "(*" + p + ")", typ: t})
	g.statements(3)
	g.line("%s(%s);", t.mixer(), a)
}

// pun reads and writes the same bytes at several widths.
func (g *generator) pun() {
	u := g.fresh("u")
	g.line("union { unsigned long l[2]; int i[4]; unsigned short s[8]; signed char c[16]; double d[2]; } %s = {{%s}};", u, g.expression(ulongType, 1))
	for range 4 {
		t := pick(g, ulongType, intType, typ{"unsigned short", 16, true, false}, charType)
		member := map[int]string{64: "l", 32: "i", 16: "s", 8: "c"}[t.bits]
		g.variables = append(g.variables, variable{name: fmt.Sprintf("%s.%s[%d]", u, member, g.IntN(128/t.bits)), typ: t})
	}
	g.statements(2)
	g.line("if %s %s.d[%d] = (int)%s;", g.condition(0), u, g.IntN(2), g.expression(intType, 1))
	size := 1 + g.IntN(8)
	g.line("%s", pick(g, "",
		fmt.Sprintf("memmove(%s.c + %s, %[1]s.c + %[3]d, %d);", u, g.small(17-size), g.IntN(17-size), size),
		fmt.Sprintf("__builtin_memset(%s.c + %d, %s, %d);", u, g.IntN(17-size), g.small(256), size)))
	g.statements(2)
	g.line("mix(%s.l[0]); mix(%[1]s.l[1]);", u)
}

// copyStructs assigns whole structs between changes to their members.
func (g *generator) copyStructs() {
	p, pair := parameter{record: &g.structs[g.IntN(len(g.structs))]}, g.fresh("pair")
	g.line("%s[2] = {%s, %s};", p.declare(pair), g.argument(p), g.argument(p))
	first := len(g.variables)
	g.bind(pair+"[0]", p)
	g.bind(pair+"[1]", p)
	members := g.variables[first:len(g.variables):len(g.variables)]
	g.statements(2)
	g.line("{ %s = %s[%s]; %[2]s[0] = %[2]s[%[4]s]; %[2]s[1] = saved; }", p.declare("saved"), pair, g.small(2), g.small(2))
	g.statements(1)
	g.observe(members)
}
