package generate

import (
	"fmt"
	"strings"
)

// inductionLoop writes a loop whose trip count takes some working out: its counter
// may start near a limit of its type, wrap, and be used afterwards.
func (g *generator) inductionLoop() {
	const limit = 40
	t := pick(g, intType, longType, unsignedType, ulongType, charType, shortType, typ{"unsigned char", 8, true, false})
	i, start, end, step := g.fresh("i"), g.fresh("start"), g.fresh("end"), pick(g, 1, 1, 1, 2, 3, 4)
	origin := fmt.Sprint(pick(g, 0, 0, -20, 50))
	if t.unsigned { // short of either end by enough to overshoot
		origin = pick(g, "4", "4", fmt.Sprintf("(%s)-%d", t.spelling, limit+5), fmt.Sprintf("(%s)-1 / 2 - 20", t.spelling))
	}
	g.line("%s %s = %s + %s, %s = %[3]s + %[6]s, %s = %[2]s;", t.spelling, start, origin, g.small(limit), end, g.small(limit), i)
	test, advance := i+pick(g, " < ", " <= ")+end, fmt.Sprintf("%s += %d", i, step)
	switch g.IntN(4) {
	case 0:
		test, advance = i+pick(g, " > ", " >= ")+end, fmt.Sprintf("%s -= %d", i, step)
	case 1: // only what is unsigned or narrow may wrap
		if t.unsigned || t.bits < 32 {
			g.line("%s = %s; %s = %s + %s * %d;", i, g.expression(t, 0), end, i, g.small(limit), step)
			test = i + " != " + end
		}
	}
	sum := variable{name: g.fresh("sum"), typ: pick(g, unsignedType, ulongType)}
	g.line("%s %s = 0;", sum.spelling, sum.name)
	g.variables = append(g.variables, sum, variable{i, t, true})
	head, tail := fmt.Sprintf("for (; %s; %s) ", test, advance), ""
	if g.oneIn(4) && !strings.Contains(test, "!=") {
		head, tail = "do ", fmt.Sprintf("while (%s, %s);", advance, test)
	}
	g.block(head, limit, func() {
		g.line("%s += %s;", sum.name, pick(g, "3", i, fmt.Sprintf("(%s)%s * %[2]s", sum.spelling, i), fmt.Sprintf("%s < %s + 9", i, start), g.expression(sum.typ, 1)))
		if g.oneIn(3) {
			g.line("if (%s == %s + %s) break;", i, start, g.small(limit))
		}
		g.statements(g.IntN(2))
	})
	g.line("%s mix(%s); mix(%s);", tail, sum.name, i)
}

// small returns an int from 0 to n-1, which may be a constant.
func (g *generator) small(n int) string { return pick(g, fmt.Sprint(g.IntN(n)), g.below(n)) }

// stridedLoop treats arrays as records, or walks them backwards.
func (g *generator) stridedLoop() {
	stride := pick(g, 1, 2, 2, 3, 4)
	to, from, backwards := pick(g, g.arrays...), pick(g, g.arrays...), g.oneIn(4)
	g.loop(arrayLen/stride, func(i string) {
		if g.oneIn(3) {
			g.eachChannel(to, from, i, stride)
			return
		}
		for lane := range stride {
			index := fmt.Sprintf("%d * %s + %d", stride, i, lane)
			if backwards {
				index = fmt.Sprintf("%d - (%s)", arrayLen, index)
			}
			g.variables = append(g.variables, variable{name: from.name + "[" + index + "]", typ: from.typ})
		}
		for _, lane := range g.Perm(stride)[g.IntN(2):] {
			g.line("%s[%d * %s + %d] = %s;", to.name, stride, i, lane, g.expression(to.typ, g.IntN(2)))
		}
	})
}

// eachChannel does the same to each field of element i.
func (g *generator) eachChannel(to, from variable, i string, stride int) {
	factor := g.expression(to.typ, 0)
	for lane := range stride {
		index := fmt.Sprintf("[%d * %s + %d]", stride, i, lane)
		operators := map[bool]string{true: "(%s + %s) * %s", false: "(%s ^ %s) & %s"}[to.float]
		g.line("%s%s = "+operators+";", to.name, index, to.name+index, convert(from.name+index, from.typ, to.typ), pick(g, factor, factor, g.constant(to.typ)))
	}
}

// pointerLoop walks pointers: it fills, copies, carries a value to the next iteration, or searches.
func (g *generator) pointerLoop() {
	to, from, p, q, last := pick(g, g.arrays...), pick(g, g.arrays...), g.fresh("p"), g.fresh("q"), g.fresh("last")
	g.line("%s *%s = %s + %s, %s = %s;", from.spelling, q, from.name, g.small(maxSkew), last, g.expression(from.typ, 0))
	g.variables = append(g.variables, variable{name: last, typ: from.typ})
	head := fmt.Sprintf("for (%s *%s = %s + %d, *end = %[2]s + %[5]s; %[2]s %[6]s end; %[2]s++, %[7]s++) ",
		to.spelling, p, to.name, g.IntN(maxSkew), g.small(arrayLen), pick(g, "<", "!="), q)
	g.block(head, arrayLen, func() {
		g.variables = append(g.variables, variable{name: "(*" + q + ")", typ: from.typ})
		if g.oneIn(5) {
			g.line("if %s break;", g.condition(0))
		}
		g.line("*%s = %s;", p, pick(g, g.constant(to.typ), convert("*"+q, from.typ, to.typ), g.expression(to.typ, 1)))
		if g.oneIn(2) {
			g.line("%s = *%s;", last, q)
		}
	})
	g.line("mix(%s - %s);", q, from.name)
}

// nestedLoop treats arrays as matrices.
func (g *generator) nestedLoop() {
	const side = 8
	to, from := pick(g, g.arrays...), pick(g, g.arrays...)
	g.loop(side, func(i string) {
		g.loop(side, func(j string) {
			cell := func(a variable) variable {
				return variable{name: fmt.Sprintf("%s[%s * %d + %s]", a.name, pick(g, i, j), side, pick(g, i, j, j, "1")), typ: a.typ}
			}
			g.variables = append(g.variables, cell(from), cell(to))
			g.line("%s = %s;", cell(to).name, g.expression(to.typ, 1))
		})
	})
}

// unrolled writes like statements on neighbouring elements.
func (g *generator) unrolled() {
	to, from, first := pick(g, g.arrays...), pick(g, g.arrays...), g.IntN(maxSkew)
	g.block("", 1, func() {
		g.variables = append(g.variables, variable{name: from.name + "[@]", typ: from.typ}, variable{name: to.name + "[@ + 1]", typ: to.typ})
		pattern := fmt.Sprintf("%s[@ + %d] = %s;", to.name, pick(g, 0, first), g.expression(to.typ, g.IntN(3)))
		for lane := range pick(g, 2, 4, 4, 8, 5) {
			g.line("%s", strings.ReplaceAll(pattern, "@", fmt.Sprint(first+lane)))
		}
	})
}
