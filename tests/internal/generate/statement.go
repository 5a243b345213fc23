package generate

import (
	"fmt"
	"strings"
)

// maxNesting keeps programs short enough to reduce.
const maxNesting = 5

func (g *generator) statements(n int) {
	for range n {
		if g.depth >= maxNesting || g.cost+g.repeats*arrayLen > maxCost || g.IntN(g.depth+1) > 0 {
			pick(g, g.assign, g.assign, g.declare, g.accessArray)()
			continue
		}
		pick(g, g.branch, g.branch, g.arrayLoop, g.arrayLoop, g.arrayLoop, g.countedLoop, g.switchOn, g.tangle, g.pressure, g.heap,
			g.callEarlier, g.callEarlier, g.scratchArray, g.variadicCall, g.inductionLoop, g.inductionLoop, g.stridedLoop, g.pointerLoop,
			g.nestedLoop, g.unrolled, g.alias, g.pun, g.copyStructs, g.returnEarly)()
	}
}

func (g *generator) body() { g.statements(1 + g.IntN(3)) }

func (g *generator) target() variable {
	for {
		if v := g.variable(); !v.readOnly {
			return v
		}
	}
}

func (g *generator) assign() {
	v := g.target()
	g.line("%s = %s;", v.name, g.expression(v.typ, 1+g.IntN(3)))
}

func (g *generator) declare() {
	name, p := g.fresh("v"), g.valueType()
	g.line("%s = %s;", p.declare(name), g.argument(p))
	g.bind(name, p)
}

func (g *generator) accessArray() {
	a := pick(g, g.arrays...)
	element := fmt.Sprintf("%s[%s]", a.name, pick(g, fmt.Sprint(g.IntN(4)), g.below(arrayLen)))
	if v := g.target(); g.oneIn(2) {
		g.line("%s = %s;", v.name, convert(element, a.typ, v.typ))
	} else {
		g.line("%s = %s;", element, g.expression(a.typ, 2))
	}
}

func (g *generator) branch() {
	g.block("if "+g.condition(2)+" ", 1, g.body)
	if g.oneIn(2) {
		g.block("else ", 1, g.body)
	}
}

// loop writes a loop of at most limit iterations, whose counter stays from 0 to limit-1.
func (g *generator) loop(limit int, body func(counter string)) {
	i, n, t := g.fresh("i"), g.fresh("n"), pick(g, intType, intType, longType, unsignedType, ulongType, shortType, charType)
	g.line("%s %s = %s;", t.spelling, n, pick(g, fmt.Sprint(limit), fmt.Sprint(g.IntN(limit+1)), g.below(limit+1), g.below(limit+1)))
	head := pick(g, "I = 0; I < N; I++", "I = 0; I < N; I++", "I = 0; I != N; ++I", "I = 1; I < N; I++", "I = 0; I < N; I += 2", "I = N; I-- > 0;")
	g.block("for ("+t.spelling+" "+strings.NewReplacer("I", i, "N", n).Replace(head)+") ", limit, func() {
		g.variables = append(g.variables, variable{i, t, true})
		body(i)
	})
}

func (g *generator) countedLoop() {
	g.loop(1+g.IntN(9), func(string) {
		g.body()
		if g.oneIn(2) {
			g.line("if %s %s;", g.condition(1), pick(g, "break", "continue"))
			g.body()
		}
	})
}

// arrayLoop writes maps and reductions, over arrays that may overlap.
func (g *generator) arrayLoop() {
	sum := variable{name: g.fresh("sum"), typ: pick(g, unsignedType, ulongType, pick(g, laneTypes...))}
	g.line("%s %s = %s;", sum.spelling, sum.name, g.expression(sum.typ, 0))
	g.loop(arrayLen, func(i string) {
		element := func() variable {
			a := pick(g, g.arrays...)
			offset := pick(g, "0", "0", "1", fmt.Sprint(g.IntN(maxSkew)), fmt.Sprint(g.IntN(maxSkew), "u"))
			return variable{name: fmt.Sprintf("%s[%s + %s]", a.name, i, offset), typ: a.typ}
		}
		g.variables = append(g.variables, element(), element(), element())
		for range 1 + g.IntN(2) {
			guard, x := pick(g, "", "", "", "if "+g.condition(0)+" "), g.expression(sum.typ, g.IntN(3))
			switch to := element(); {
			case g.oneIn(2):
				g.line("%s%s = %s;", guard, to.name, g.expression(to.typ, 1+g.IntN(2)))
			case sum.unsigned || sum.float:
				g.line("%s%s += %s;", guard, sum.name, x)
			case g.oneIn(2):
				g.line("if (%s %s %s) %[3]s = %[1]s;", x, pick(g, "<", ">"), sum.name)
			default:
				g.line("%s%s %s= %s;", guard, sum.name, pick(g, "^", "|", "&"), x)
			}
		}
	})
	g.variables = append(g.variables, sum)
}

// switchOn writes a dense or sparse switch, whose cases may fall through or only choose a constant.
func (g *generator) switchOn() {
	n, stride, first, table := 2+g.IntN(12), pick(g, 1, 1, 1, 3, 1000), pick(g, 0, 0, -3, 250), g.oneIn(3)
	to := g.target()
	g.block(fmt.Sprintf("switch (%s * %d + %d) ", g.below(n+1), stride, first), 1, func() {
		for _, i := range g.Perm(n) {
			label := fmt.Sprintf("case %d: ", first+i*stride)
			if i == n/2 && g.oneIn(2) {
				label = "default: "
			}
			if table {
				g.line("%s%s = %s; break;", label, to.name, g.constant(to.typ))
				continue
			}
			g.block(label, 1, func() { g.statements(g.IntN(3)) })
			if !g.oneIn(4) {
				g.line("break;")
			}
		}
	})
}

// tangle writes blocks that jump among themselves until their fuel runs out.
func (g *generator) tangle() {
	const fuel = 10
	tank, labels := g.fresh("fuel"), make([]string, 2+g.IntN(4))
	for i := range labels {
		labels[i] = g.fresh("l")
	}
	g.line("int %s = %d;", tank, fuel)
	g.line("if %s goto %s;", g.condition(1), pick(g, labels[1:]...))
	for _, label := range labels {
		g.block(label+": ", fuel, g.body)
		jump := pick(g, labels...)
		if g.oneIn(6) {
			jump = fmt.Sprintf("*(%s ? &&%s : &&%s)", g.condition(0), jump, pick(g, labels...))
		}
		g.line("if (%s && %s-- > 0) goto %s;", g.condition(1), tank, jump)
	}
}

// pressure keeps more values alive around a loop than there are registers.
func (g *generator) pressure() {
	g.block("", 1, func() {
		var live []variable
		for range 14 + g.IntN(16) {
			v := variable{name: g.fresh("r"), typ: pick(g, ulongType, unsignedType, doubleType, g.anyType())}
			g.line("%s %s = %s;", v.spelling, v.name, g.expression(v.typ, 1))
			live = append(live, v)
		}
		g.variables = append(g.variables, live...)
		g.loop(4, func(string) {
			for _, v := range live {
				other := pick(g, live...)
				g.variables = append(g.variables, v, other)
				g.line("%s = %s;", v.name, pick(g, g.expression(v.typ, 2), convert(other.name, other.typ, v.typ)))
				if g.oneIn(12) {
					g.callEarlier()
				}
			}
		})
		g.observe(live)
	})
}

// heap builds a list or a tree, walks its right spine, and frees it.
func (g *generator) heap() {
	const size = 12
	root, cursor := g.fresh("h"), g.fresh("c")
	g.line("struct node *%s = NULL;", root)
	build := pick(g, "%s = cons(%s, %[1]s);", "%s = insert(%[1]s, %s);")
	g.loop(size, func(string) { g.line(build, root, g.expression(longType, 2)) })
	g.block(fmt.Sprintf("for (struct node *%s = %s; %[1]s; %[1]s = %[1]s->right) ", cursor, root), size, func() {
		g.variables = append(g.variables, variable{name: cursor + "->key", typ: longType})
		g.body()
	})
	g.line("consume(%s);", root)
}

// scratchArray works on a copy of an array, on the stack or the heap.
func (g *generator) scratchArray() {
	from, name := pick(g, g.arrays...), g.fresh("t")
	size := fmt.Sprintf("%d * sizeof(%s)", arrayLen+maxSkew, from.spelling)
	g.block("", 1, func() {
		onHeap := g.oneIn(3)
		if onHeap {
			g.line("%s *%s = realloc(calloc(1, 8), %s);", from.spelling, name, size)
		} else {
			g.line("%s %s[%d + %s];", from.spelling, name, arrayLen+maxSkew, pick(g, "0", "0", g.below(4)))
		}
		g.line("memcpy(%s, %s, %s);", name, from.name, size)
		g.arrays = append(g.arrays, variable{name: name, typ: from.typ})
		g.arrayLoop()
		g.line("memmove(%s, %s + %d, %d * sizeof *%[1]s);", from.name, name, g.IntN(maxSkew), g.IntN(pick(g, 5, arrayLen)))
		if onHeap {
			g.line("free(%s);", name)
		}
	})
}

func (g *generator) callEarlier() {
	if len(g.functions) > 0 {
		if f := pick(g, g.functions...); g.cost+g.repeats*f.cost < maxCost {
			g.call(f)
		}
	}
}

func (g *generator) arguments(f function) string {
	var args []string
	for _, p := range f.params {
		args = append(args, g.argument(p))
	}
	return strings.Join(args, ", ")
}

func (g *generator) call(f function) {
	name := g.fresh("v")
	callee := pick(g, f.name, f.name, f.name, f.name+"_pointer")
	g.line("%s = %s(%s);", f.result.declare(name), callee, g.arguments(f))
	g.bind(name, f.result)
	g.cost += g.repeats * f.cost
}

// returnEarly is only for a function's outermost scope, where it leaks no memory.
func (g *generator) returnEarly() {
	if g.depth == 1 {
		g.line("if (%s && %s) return %s;", g.condition(0), g.condition(0), g.argument(g.result))
	}
}

func (g *generator) variadicCall() {
	n, args := g.IntN(11), ""
	for range n {
		args += ", " + g.expression(longType, 1) + ", " + g.expression(doubleType, 1)
	}
	g.line("mix_pairs(%d%s);", n, args)
}
