package tests

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// abiType is a generated C type.
type abiType struct {
	name     string
	leaves   []abiLeaf // the scalars that a value of it holds
	promoted bool      // it changes when it is passed through "..."
}

// abiLeaf is a scalar at a path such as ".f1[2]" in a value.
type abiLeaf struct {
	path, typ string
	bits      int // of an integer; 0 for a floating type
}

func scalarType(name string, bits int) abiType {
	return abiType{name, []abiLeaf{{"", name, bits}}, 0 < bits && bits < 32 || name == "float"}
}

var (
	abiIntegers = []abiType{
		scalarType("_Bool", 1), scalarType("signed char", 8), scalarType("unsigned char", 8),
		scalarType("short", 16), scalarType("unsigned short", 16), scalarType("int", 32), scalarType("unsigned", 32),
		scalarType("long", 64), scalarType("unsigned long", 64), scalarType("__int128", 128),
	}
	abiFloats = []abiType{scalarType("float", 0), scalarType("double", 0)}
	abiOthers = []abiType{
		scalarType("long double", 0), scalarType("__float128", 0), scalarType("void *", 64),
		scalarType("_Complex float", 0), scalarType("_Complex double", 0), scalarType("_Complex long double", 0),
	}
)

const abiPrelude = `#include <stdarg.h>
int printf(const char *, ...);
extern int failures;
#define CHECK(ok) if (!(ok)) printf("%s: %s\n%s\n", __func__, #ok, declarations), failures++
`

type abiGenerator struct {
	*rand.Rand
	declarations strings.Builder // those of the current signature
	names        int
	wide         bool // many vectors are of 32 or 64 bytes
	noUnions     bool
}

func (g *abiGenerator) pick(types []abiType) abiType { return types[g.IntN(len(types))] }

func (g *abiGenerator) typedef(before, after string) string {
	g.names++
	name := fmt.Sprint("T", g.names)
	fmt.Fprintf(&g.declarations, "typedef %s %s%s; ", before, name, after)
	return name
}

func (g *abiGenerator) anyType(depth int) abiType {
	switch n := g.IntN(20); {
	case n < 9-3*depth:
		return g.record(depth + 1)
	case g.wide && n%2 == 1:
		return g.vector()
	case n < 12:
		return g.pick(abiIntegers)
	case n < 17:
		return g.pick(abiFloats)
	case n < 19:
		return g.pick(abiOthers)
	}
	return g.vector()
}

func (g *abiGenerator) vector() abiType {
	lane := g.pick(append(abiFloats[:2:2], abiIntegers[1:9]...))
	size := lane.leaves[0].bits / 8
	if size == 0 {
		size = map[string]int{"float": 4, "double": 8}[lane.name]
	}
	bytes := 4 << g.IntN(4)
	if g.wide && g.IntN(4) > 0 {
		bytes = 32 << g.IntN(2)
	}
	lanes := max(1, bytes/size)
	return abiType{name: g.typedef(lane.name, fmt.Sprintf(" __attribute__((vector_size(%d)))", lanes*size)), leaves: elements("", lane, lanes)}
}

func within(path string, t abiType) (leaves []abiLeaf) {
	for _, leaf := range t.leaves {
		leaves = append(leaves, abiLeaf{path + leaf.path, leaf.typ, leaf.bits})
	}
	return leaves
}

func elements(path string, t abiType, n int) (leaves []abiLeaf) {
	for i := range n {
		leaves = append(leaves, within(fmt.Sprintf("%s[%d]", path, i), t)...)
	}
	return leaves
}

// attribute returns, now and then, an attribute that changes layout.
func (g *abiGenerator) attribute(odds int) string {
	switch g.IntN(odds) {
	case 0:
		return " __attribute__((packed))"
	case 1:
		return fmt.Sprintf(" __attribute__((aligned(%d)))", 1<<g.IntN(7))
	}
	return ""
}

func (g *abiGenerator) record(depth int) abiType {
	keyword, body, leaves := "struct", "", []abiLeaf(nil)
	if g.IntN(5) == 0 && !g.noUnions {
		keyword = "union"
	}
	for i := range []int{0, 1, 1, 1, 2, 2, 2, 2, 2, 3, 3, 4, 6}[g.IntN(13)] {
		declaration, more := g.member(fmt.Sprint("f", i), depth)
		if body += declaration + g.attribute(24) + "; "; keyword == "struct" {
			leaves = append(leaves, more...)
		} else if leaves == nil || g.IntN(2) == 0 {
			leaves = more
		}
	}
	definition := keyword + " { " + body + "}" + g.attribute(10)
	if g.IntN(16) > 0 {
		return abiType{name: g.typedef(definition, ""), leaves: leaves}
	}
	fmt.Fprintf(&g.declarations, `_Pragma("pack(%d)") `, 1<<g.IntN(4))
	defer g.declarations.WriteString(`_Pragma("pack()") `)
	return abiType{name: g.typedef(definition, ""), leaves: leaves}
}

func (g *abiGenerator) member(name string, depth int) (declaration string, leaves []abiLeaf) {
	switch n := g.IntN(24); {
	case n == 0:
		t := g.pick(abiIntegers)
		return fmt.Sprintf("%s : %d", t.name, g.IntN(2)*g.IntN(t.leaves[0].bits+1)), nil
	case n < 5:
		t := g.pick(abiIntegers)
		width := 1 + g.IntN(t.leaves[0].bits)
		valueBits := width
		if !strings.HasPrefix(t.name, "unsigned") && t.name != "_Bool" {
			valueBits--
		}
		if declaration = fmt.Sprintf("%s %s : %d", t.name, name, width); valueBits == 0 {
			return declaration, nil
		}
		return declaration, []abiLeaf{{"." + name, t.name, valueBits}}
	case n < 8:
		t, length := g.anyType(depth), g.IntN(4)
		return fmt.Sprintf("%s %s[%d]", t.name, name, length), elements("."+name, t, length)
	}
	t := g.anyType(depth)
	return t.name + " " + name, within("."+name, t)
}

// value returns statements that fill the variable name, and others that check it.
func (g *abiGenerator) value(name string, t abiType) (fill, check string) {
	for _, leaf := range t.leaves {
		literal := fmt.Sprintf("%d.25", g.IntN(1<<20))
		switch {
		case leaf.bits > 64:
			literal = fmt.Sprintf("(unsigned __int128)%#xu << 64 | %#xu", g.Uint64()>>(128-leaf.bits), g.Uint64())
		case leaf.bits > 0:
			literal = fmt.Sprintf("%#xul", g.Uint64()>>(64-leaf.bits))
		case strings.HasPrefix(leaf.typ, "_Complex"):
			literal += fmt.Sprintf(" + %d.5i", g.IntN(1<<20))
		}
		fill += fmt.Sprintf("  %s%s = (%s)(%s);\n", name, leaf.path, leaf.typ, literal)
		check += fmt.Sprintf("  CHECK(%s%s == (%s)(%s));\n", name, leaf.path, leaf.typ, literal)
	}
	return fmt.Sprintf("  %s %s;\n", t.name, name) + fill, check
}

// signature returns a function, and a test function that calls it.
func (g *abiGenerator) signature(id int) (caller, callee string) {
	g.declarations.Reset()
	g.noUnions = false
	result, count := g.anyType(0), 1+g.IntN(14)
	named := count
	if g.IntN(3) == 0 {
		named = 1 + g.IntN(count)
	}
	var params, args []string
	var fills, checks, layout string
	for i := range count {
		g.noUnions = g.wide && i >= named // gcc 12 crashes on va_arg of a union that holds a wide vector
		t, name := g.anyType(0), fmt.Sprint("a", i)
		// After a parameter that is all padding, gcc's va_start disagrees with gcc's own callers.
		for named < count && (t.promoted && i >= named-1 || i < named && len(t.leaves) == 0) {
			t = g.anyType(0)
		}
		fill, check := g.value(name, t)
		if i == named {
			params = append(params, "...")
			checks += fmt.Sprintf("  va_list list;\n  va_start(list, a%d);\n", i-1)
		}
		if i < named {
			params = append(params, t.name+" "+name)
		} else {
			checks += fmt.Sprintf("  %s %s = va_arg(list, %[1]s);\n", t.name, name)
			fmt.Fprintf(&g.declarations, "/* %s is %s */ ", name, t.name)
		}
		args, fills, checks = append(args, name), fills+fill, checks+check
		layout = fmt.Sprintf("(%s + sizeof(%s) * 128 + __alignof__(%[2]s)) * 31", layout, t.name)
	}
	prototype := fmt.Sprintf("%s f%d(%s)", result.name, id, strings.Join(params, ", "))
	context := fmt.Sprintf("  const char *declarations = %q;\n", g.declarations.String()+prototype)
	fill, check := g.value("result", result)
	callee = fmt.Sprintf("%s\nunsigned long layout%d = %s;\n%s {\n%s%s%s  return result;\n}\n",
		&g.declarations, id, layout, prototype, context, checks, fill)
	caller = fmt.Sprintf("%s\nextern unsigned long layout%d;\n%s;\nstatic void test%[2]d(void) {\n%[4]s  CHECK(layout%[2]d == %[5]s);\n%s  %s result = f%[2]d(%[8]s);\n%s}\n",
		&g.declarations, id, prototype, context, layout, fills, result.name, strings.Join(args, ", "), check)
	return caller, callee
}

// generateABIProgram returns the two halves of a program that exits with 0 if n calls all arrive intact.
func generateABIProgram(seed uint64, n int, wide bool) (caller, callee string) {
	g := &abiGenerator{Rand: rand.New(rand.NewPCG(seed, 0)), wide: wide}
	callers, callees, calls := []string{abiPrelude}, []string{abiPrelude}, ""
	for id := range n {
		caller, callee := g.signature(id)
		callers, callees, calls = append(callers, caller), append(callees, callee), calls+fmt.Sprintf("  test%d();\n", id)
	}
	callers = append(callers, "int failures;\nint main(void) {\n"+calls+"  return failures != 0;\n}\n")
	return strings.Join(callers, "\n"), strings.Join(callees, "\n")
}
