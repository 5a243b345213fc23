// Package generate writes random C programs that have no undefined behaviour,
// end soon, and print a checksum. It aims at what Csmith lacks: loops that
// vectorize, floating point, switches, heap structures, register pressure,
// irreducible control flow and wide calls.
package generate

import (
	_ "embed"
	"fmt"
	"math/rand/v2"
	"strings"
)

const (
	arrayLen = 72 // a few vectors of bytes, and a remainder
	maxSkew  = 8  // how far a loop may index past its counter
	// maxCost bounds the statements that one call of a function runs.
	maxCost = 20_000
)

//go:embed prelude.h
var prelude string

// A generator writes one program. A variable is in scope for as long as it is in a list.
type generator struct {
	*rand.Rand
	out   strings.Builder
	depth int
	names int

	variables []variable
	arrays    []variable
	structs   []record
	functions []function
	result    parameter // of the current function

	repeats int // how often the current statement may run for each call
	cost    int
}

// A variable is an lvalue, or for an array its name and element type.
type variable struct {
	name string
	typ
	readOnly bool
}

type record struct {
	name   string
	fields []variable
}

type function struct {
	name   string
	params []parameter
	result parameter
	cost   int
}

// A parameter is a scalar, a struct, or a pointer into an array of scalars.
type parameter struct {
	typ
	record  *record
	pointer bool
}

// Program returns the program for a seed.
func Program(seed uint64) string {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0))}
	g.out.WriteString(prelude)
	g.declareGlobals()
	for range 3 + g.IntN(6) {
		g.defineFunction()
	}
	g.defineMain()
	return g.out.String()
}

func pick[T any](g interface{ IntN(int) int }, list ...T) T { return list[g.IntN(len(list))] }

func (g *generator) oneIn(n int) bool { return g.IntN(n) == 0 }

func (g *generator) fresh(prefix string) string {
	g.names++
	return fmt.Sprint(prefix, g.names)
}

func (g *generator) line(format string, args ...any) {
	g.cost += g.repeats
	fmt.Fprintf(&g.out, "%s%s\n", strings.Repeat("\t", g.depth), fmt.Sprintf(format, args...))
}

// block writes head and then a scope that runs up to the given number of times.
func (g *generator) block(head string, times int, body func()) {
	g.line("%s{", head)
	variables, arrays, repeats := len(g.variables), len(g.arrays), g.repeats
	g.depth++
	g.repeats *= times
	body()
	g.depth--
	g.variables, g.arrays, g.repeats = g.variables[:variables], g.arrays[:arrays], repeats
	g.line("}")
}

func (g *generator) declareGlobals() {
	for range 1 + g.IntN(3) {
		g.declareStruct()
	}
	for range 4 + g.IntN(6) {
		v := variable{name: g.fresh("g"), typ: g.anyType()}
		g.line("%s%s %s = %s;", pick(g, "", "static ", "static ", "volatile ", "static _Thread_local "), v.spelling, v.name, g.constant(v.typ))
		g.variables = append(g.variables, v)
	}
	// Arrays share a few types, so that pointers to them can overlap.
	for range 3 {
		t := pick(g, laneTypes...)
		for range 2 {
			a := variable{name: g.fresh("a"), typ: t}
			g.line("%s%s %s[%d];", pick(g, "", "static "), t.spelling, a.name, arrayLen+2*maxSkew)
			g.arrays = append(g.arrays, a)
		}
	}
}

func (g *generator) declareStruct() {
	r, text := record{name: "struct " + g.fresh("s")}, ""
	for range 1 + g.IntN(5) {
		field, width := variable{name: g.fresh("m"), typ: g.anyType()}, ""
		if g.oneIn(4) {
			field.typ, width = pick(g, intType, unsignedType), fmt.Sprint(" : ", 2+g.IntN(29))
		}
		r.fields, text = append(r.fields, field), text+fmt.Sprintf(" %s %s%s;", field.spelling, field.name, width)
	}
	g.line("%s {%s }%s;", r.name, text, pick(g, "", "", "", " __attribute__((packed))"))
	g.structs = append(g.structs, r)
}

// bind brings the parts of a new variable into scope.
func (g *generator) bind(name string, p parameter) {
	switch {
	case p.pointer:
		g.arrays = append(g.arrays, variable{name: name, typ: p.typ})
	case p.record != nil:
		for _, field := range p.record.fields {
			g.variables = append(g.variables, variable{name: name + "." + field.name, typ: field.typ})
		}
	default:
		g.variables = append(g.variables, variable{name: name, typ: p.typ})
	}
}

func (p parameter) declare(name string) string {
	switch {
	case p.pointer:
		return p.spelling + " *" + name
	case p.record != nil:
		return p.record.name + " " + name
	}
	return p.spelling + " " + name
}

func (g *generator) valueType() parameter {
	if g.oneIn(4) {
		return parameter{record: &g.structs[g.IntN(len(g.structs))]}
	}
	return parameter{typ: g.anyType()}
}

// argument returns an expression that a p can be initialized with.
func (g *generator) argument(p parameter) string {
	switch {
	case p.pointer:
		for {
			if a := pick(g, g.arrays...); a.typ == p.typ && a.name[0] == 'a' {
				return fmt.Sprintf("%s + %d", a.name, g.IntN(maxSkew))
			}
		}
	case p.record != nil:
		var members []string
		for _, field := range p.record.fields {
			members = append(members, g.expression(field.typ, 1))
		}
		return fmt.Sprintf("(%s){%s}", p.record.name, strings.Join(members, ", "))
	}
	return g.expression(p.typ, 2)
}

func (g *generator) defineFunction() {
	f := function{name: g.fresh("f"), result: g.valueType()}
	var names, declarations []string
	for range 1 + g.IntN(pick(g, 3, 6, 14)) {
		p := g.valueType()
		if g.oneIn(3) {
			p = parameter{typ: pick(g, g.arrays...).typ, pointer: true}
		}
		name := g.fresh("p")
		f.params, names, declarations = append(f.params, p), append(names, name), append(declarations, p.declare(name))
	}
	// A recursive function calls itself last, at most this many times.
	const maxRecursion = 3
	recursive, counter := g.oneIn(4), g.fresh("depth")
	g.cost, g.repeats, g.result = 0, 1, f.result
	if recursive {
		g.line("static int %s;", counter)
		g.repeats += maxRecursion
	}
	storage := pick(g, "", "static ", "static inline ", "__attribute__((noinline)) ", "__attribute__((noinline)) static ")
	g.block(fmt.Sprintf("%s%s(%s) ", storage, f.result.declare(f.name), strings.Join(declarations, ", ")), 1, func() {
		for i, p := range f.params {
			g.bind(names[i], p)
		}
		first := len(g.variables)
		g.statements(3 + g.IntN(6))
		g.observe(g.variables[first:])
		if recursive {
			combine := ""
			if f.result.unsigned && f.result.bits >= 32 {
				g.line("%s = %s;", f.result.declare("part"), g.argument(f.result))
				combine = pick(g, "", "part + ", "part * ", "part - ")
			}
			g.line("if (++%s %% %d) return %s%s(%s);", counter, maxRecursion+1, combine, f.name, g.arguments(f))
		}
		g.line("return %s;", g.argument(f.result))
	})
	g.line("static __typeof__(%s) *%[1]s_pointer = %[1]s;", f.name)
	f.cost = g.cost
	g.functions = append(g.functions, f)
}

// observe adds variables to the checksum.
func (g *generator) observe(variables []variable) {
	for _, v := range variables {
		g.line("%s(%s);", v.mixer(), v.name)
	}
}

func (g *generator) defineMain() {
	g.block("int main(void) ", 1, func() {
		for _, a := range g.arrays {
			g.line("for (int i = 0; i < %d; i++) %s[i] = (%s)%snext();", arrayLen+2*maxSkew, a.name, a.spelling, map[bool]string{true: "(short)"}[a.float])
		}
		for _, f := range append(g.functions, g.functions...) {
			g.block("", 1, func() {
				first := len(g.variables)
				g.call(f)
				g.observe(g.variables[first:])
			})
			g.line(`printf("%%016lx\n", checksum);`)
		}
		g.observe(g.variables)
		for _, a := range g.arrays {
			g.line("for (int i = 0; i < %d; i++) %s(%s[i]);", arrayLen+2*maxSkew, a.mixer(), a.name)
		}
		g.line(`printf("%%016lx\n", checksum);`)
		g.line("return 0;")
	})
}
