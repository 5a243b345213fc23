package generate

import (
	_ "embed"
	"fmt"
	"math/rand/v2"
	"strings"
)

//go:embed hazard.h
var hazardPrelude string

// A hazardGenerator writes a program of small scenes. Each tempts an optimizer to trust a fact further than it holds.
type hazardGenerator struct {
	*generator
	main []string // its statements
}

// HazardProgram returns the program of hazards for a seed. The part of it
// that is under #ifdef LIBRARY is a shared library, which the rest needs.
func HazardProgram(seed uint64) string {
	g := &hazardGenerator{generator: &generator{Rand: rand.New(rand.NewPCG(seed, 3))}}
	g.out.WriteString(hazardPrelude)
	g.interposition()
	for range 4 + g.IntN(5) {
		pick(g, g.loopLeftByLongjmp, g.comparedAddresses, g.reusedMemory, g.scopedArrays, g.overflowChecks, g.asmOperands)()
	}
	g.loopLeftBy("exit(0)", func(call string) { g.inMain("%s;", call) })
	g.block("int main(void) ", 1, func() {
		for _, statement := range g.main {
			g.line("%s", statement)
		}
	})
	g.line("#endif")
	return g.out.String()
}

func (g *hazardGenerator) inMain(format string, args ...any) {
	g.main = append(g.main, fmt.Sprintf(format, args...))
}

func (g *hazardGenerator) storage() string {
	return pick(g, "NOINLINE ", "NOINLINE ", "NOINLINE static ", "static ", "")
}

// function writes a definition; head ends with the parameters.
func (g *hazardGenerator) function(head string, body func()) { g.block(g.storage()+head+" ", 1, body) }

// maybeHidden returns n as a constant, or as a value that is known only at run time.
func (g *hazardGenerator) maybeHidden(n int) string {
	return fmt.Sprintf(pick(g, "%d", "%d", "HIDE(%d)"), n)
}

// interposition writes the library, whose functions have few different bodies, and replaces some from the program.
// The library itself calls only those that are weak: a compiler may assume that any other is replaced by its like.
func (g *hazardGenerator) interposition() {
	names, weak := make([]string, 3+g.IntN(4)), []string{}
	g.line("#ifdef LIBRARY")
	for i := range names {
		names[i] = g.fresh("hook")
		attribute := ""
		if g.oneIn(3) {
			attribute = "__attribute__((weak)) "
			weak = append(weak, names[i])
		}
		g.line("%sint %s(int n) { %s }", attribute, names[i], pick(g, "return 7;", "show(n * 3 + 1); return n ^ 5;", "show(n * 3 + 1); return n ^ 5;"))
	}
	g.block("int call_hooks(int n) ", 1, func() {
		for _, name := range weak {
			g.line("n += %s(n) + %[1]s(n);", name)
		}
		g.line("return n;")
	})
	g.line("#else")
	g.line("int call_hooks(int);")
	g.inMain("show(call_hooks(%d));", g.IntN(9))
	for i, name := range names {
		if g.oneIn(2) {
			g.line("int %s(int n) { show(-%d); return n + %[2]d; }", name, i+1)
		} else {
			g.line("int %s(int);", name)
		}
		g.inMain("show(%s(%d));", name, g.IntN(9))
	}
}

func (g *hazardGenerator) loopLeftByLongjmp() {
	buffer := g.fresh("buffer")
	g.line("static jmp_buf %s;", buffer)
	g.loopLeftBy("longjmp("+buffer+", 1)", func(call string) { g.inMain("if (!setjmp(%s)) %s;", buffer, call) })
}

// loopLeftBy writes a loop that a callee may end first. Its counter may step over its limit, and what follows
// the call in its body may be undefined on the last round.
func (g *hazardGenerator) loopLeftBy(leave string, start func(call string)) {
	visit, loop, seen := g.fresh("visit"), g.fresh("loop"), g.fresh("seen")
	step, rounds := 1+g.IntN(4), 2+g.IntN(12)
	last := step * rounds
	g.line("static int %s[64], %[1]s_sum;", seen)
	g.function(fmt.Sprintf("void %s(long i)", visit), func() {
		g.line("show(i + %s[%d] + %[1]s_sum);", seen, g.IntN(8))
		g.line("if (i >= %d) %s;", last, leave)
	})
	g.function(fmt.Sprintf("void %s(int divisor)", loop), func() {
		counter := pick(g, "int", "int", "long", "unsigned", "short")
		test := pick(g, "!=", "!=", "!=", "<", "<=")
		g.block(fmt.Sprintf("for (%s i = 0; i %s %s; i += %d) ", counter, test, g.maybeHidden(1+g.IntN(last+8)), step), 1, func() {
			g.line("%s", pick(g, ";", ";", seen+"[i] = 1;", seen+"_sum += i;"))
			g.line("%s(i);", visit)
			g.line("%s", pick(g, ";", ";", fmt.Sprintf("%s_sum += 100 / (%d - (int)i);", seen, last), seen+"_sum += 100 / divisor;"))
		})
		g.line("show(-1);")
	})
	start(fmt.Sprintf("%s(HIDE(%d))", loop, 1+g.IntN(5)))
	g.inMain("show(%s_sum);", seen)
}

// comparedAddresses writes objects that hold the same, and a function that tells them apart.
func (g *hazardGenerator) comparedAddresses() {
	row, same, scene, n := "struct "+g.fresh("row"), g.fresh("same"), g.fresh("scene"), 1+g.IntN(12)
	model := g.fresh("model")
	g.line("%s { int v[%d]; };", row, n)
	g.line("static const %s %s = {{%d}};", row, model, 1+g.IntN(99))
	g.function(fmt.Sprintf("int %s(const %s *a, const %[2]s *b)", same, row), func() {
		test := pick(g, "a == b", "a == b", "a->v + 1 == b->v + 1", "(size_t)a == (size_t)b", "a == &"+model)
		g.line("return %s ? -1 : a->v[0] + b->v[%d];", test, g.IntN(n))
	})
	g.function(fmt.Sprintf("void %s(void)", scene), func() {
		objects := []string{model}
		for range 2 + g.IntN(2) {
			name := g.fresh("copy")
			g.line("%s %s = %s;", row, name, pick(g, model, pick(g, objects...)))
			objects = append(objects, name)
		}
		for range 2 + g.IntN(3) {
			g.line("show(%s(&%s, &%s));", same, pick(g, objects...), pick(g, objects...))
		}
	})
	g.inMain("%s();", scene)
}

// reusedMemory writes to one block of the heap, through two pointers, as one type after another.
// Each load has the type of the latest store (C17 6.5p6).
func (g *hazardGenerator) reusedMemory() {
	scene, a, b := g.fresh("scene"), "struct "+g.fresh("a"), "struct "+g.fresh("b")
	g.line("%s { int x, y; }; %s { int x; float y; };", a, b)
	views := pick(g.generator,
		[]string{"*(long *)%s", "*(long long *)%s", "*(double *)%s"},
		[]string{"*(long *)%s", "*(long long *)%s"},
		[]string{"((" + a + " *)%s)->x", "((" + b + " *)%s)->x", "*(float *)%s"})
	g.function(fmt.Sprintf("long %s(void *p, void *q, int n)", scene), func() {
		at := func(view string) string { return fmt.Sprintf(view, pick(g, "p", "q")) }
		g.line("long sum = 0;")
		current := views[0]
		g.line("%s = 1;", at(current))
		for range 3 + g.IntN(6) {
			next := pick(g, views...)
			switch g.IntN(5) {
			case 0:
				g.line("sum = sum * 3 + %s;", at(current))
				continue
			case 1:
				g.line("{ long held = %s; %s = held; }", at(current), at(next))
			case 2:
				g.line("for (int i = 0; i < n; i++) { %s = i; sum += %s; %s = 2; }", at(current), at(current), at(next))
			default:
				g.line("%s = %d;", at(next), pick(g, 0, 2, 2))
			}
			current = next
		}
		g.line("return sum * 3 + %s;", at(current))
	})
	g.inMain("{ char *m = malloc(16); show(%s(m, m + HIDE(0), HIDE(%d))); free(m); }", scene, 1+g.IntN(4))
}

// scopedArrays writes arrays whose scopes are entered and left by jumps, inside a loop that may do nothing else.
func (g *hazardGenerator) scopedArrays() {
	scene, n := g.fresh("scene"), 4+g.IntN(12)
	use := func(outer string) {
		inner := g.fresh("b")
		g.line("int %s[%s];", inner, pick(g, fmt.Sprint(n), fmt.Sprint(n), fmt.Sprintf("HIDE(%d)", n)))
		g.line("fill(%s, %d, %d);", outer, n, g.IntN(9))
		g.line("fill(%s, %d, 100);", inner, n)
		g.line("sum += total(%s, %d) * 3 + total(%s, %[2]d);", outer, n, inner)
		g.line("%s", pick(g, "return sum;", "return sum;", "goto done;", "break;"))
	}
	g.function(fmt.Sprintf("int %s(int mode, int n)", scene), func() {
		g.line("int sum = 0;")
		g.block("for (int i = 0;; i++) ", 1, func() {
			bypassed := g.oneIn(4)
			if bypassed {
				g.line("if (i & 1) goto inside;")
			}
			g.line("int a[%d];", n)
			if bypassed {
				g.line("inside:;")
			}
			g.block("if (mode) ", 1, func() {
				g.line("%s", pick(g, "progress = i;", "progress = i;", "if (i == 1) continue;"))
				g.block("if (i > n) ", 1, func() { use("a") })
			})
			g.block("else if (i == n) ", 1, func() { use("a") })
		})
		g.line("done: return sum + 1;")
	})
	g.inMain("show(%s(HIDE(0), HIDE(%d))); show(%[1]s(HIDE(1), HIDE(%[2]d)));", scene, g.IntN(7))
}

// overflowChecks writes the overflow builtins side by side, on mixed types.
func (g *hazardGenerator) overflowChecks() {
	scene, lanes := g.fresh("scene"), pick(g, 2, 4, 4, 8)
	integer := func() typ { return pick(g, intType, intType, unsignedType, longType, ulongType, shortType, charType) }
	operation := func() string { return pick(g, "add", "sub", "mul") }
	x, op := integer(), operation()
	y, result, flag := pick(g, x, x, integer()), pick(g, x, x, integer()), pick(g, "int", "char", "_Bool", "long")
	head := fmt.Sprintf("void %s(const %s *x, const %s *y, %s *restrict r, %s *restrict over)", scene, x.spelling, y.spelling, result.spelling, flag)
	g.function(head, func() {
		if g.oneIn(4) {
			g.line("for (int i = 0; i < %d; i++) over[i] = __builtin_%s_overflow(x[i], y[i], r + i);", lanes, op)
			return
		}
		to := pick(g, "r + %d", "(%d, &unused)")
		g.line("%s unused;", result.spelling)
		for i := range lanes {
			g.line("over[%d] = __builtin_%s_overflow(x[%[1]d], y[%[1]d], %[3]s);", i, pick(g, op, op, op, op, op, operation()), fmt.Sprintf(to, i))
		}
	})
	values := func(t typ) string {
		list := make([]string, lanes)
		for i := range list {
			list[i] = g.constant(t)
		}
		return strings.Join(list, ", ")
	}
	g.inMain("{ %s x[] = {%s}; %s y[] = {%s};", x.spelling, values(x), y.spelling, values(y))
	g.inMain("  %s r[%d] = {0}; %s over[%[2]d]; %[4]s(x + HIDE(0), y, r, over);", result.spelling, lanes, flag, scene)
	g.inMain("  for (int i = 0; i < %d; i++) show(r[i]), show(over[i]); }", lanes)
}

// asmOperands writes inline assembly whose operands compete for few registers, while other values stay alive.
func (g *hazardGenerator) asmOperands() {
	scene := g.fresh("scene")
	g.function(fmt.Sprintf("void %s(unsigned long seed)", scene), func() {
		variables := make([]string, 5+g.IntN(10))
		for i := range variables {
			variables[i] = g.fresh("x")
			g.line("unsigned long %s = seed * %d + %d;", variables[i], 1+g.IntN(999), g.IntN(999))
		}
		for range 2 + g.IntN(4) {
			g.asmStatement(variables)
		}
		for _, name := range variables {
			g.line("show(%s);", name)
		}
	})
	g.inMain("%s(HIDE(%d));", scene, g.IntN(999))
}

// asmStatement writes an asm that folds some variables into one. Its operands can always be placed: at
// most three are confined to the four registers of Q, and no two of them name the same one.
func (g *hazardGenerator) asmStatement(variables []string) {
	single := []string{"a", "b", "c", "d", "S", "D"}
	g.Shuffle(len(single), func(i, j int) { single[i], single[j] = single[j], single[i] })
	confined := 0
	registers := func() string {
		if confined == 3 || g.oneIn(3) {
			return pick(g, "r", "q")
		}
		confined++
		// A pair has a register of its own, and one that no other operand insists on.
		return pick(g, single[confined-1], "Q", "R", single[confined-1]+single[3+g.IntN(3)], single[3+g.IntN(3)]+single[confined-1])
	}
	order := g.Perm(len(variables))
	to, place := variables[order[0]], registers()
	// The output is written before the last input is read, so it is early-clobber.
	output, template := fmt.Sprintf(`"+&%s"(%s)`, place, to), ""
	var inputs []string
	switch g.IntN(4) {
	case 0:
		output, template = fmt.Sprintf(`"=&%s"(%s)`, place, to), `movq $1, %0\n`
	case 1:
		output, template = fmt.Sprintf(`"=&%s"(%s)`, place, to), `notq %0\n`
		inputs = append(inputs, fmt.Sprintf(`"0"(%s)`, pick(g, variables...)))
	case 2:
		place = "m"
		output = fmt.Sprintf(`"+m"(%s)`, to)
	}
	for range 1 + g.IntN(4) {
		constraint := registers()
		if place != "m" && g.oneIn(3) {
			constraint = pick(g, "m", "rm", "g")
		}
		inputs = append(inputs, fmt.Sprintf(`"%s"(%s)`, constraint, variables[order[1+g.IntN(len(order)-1)]]))
		template += fmt.Sprintf(`%sq %%%d, %%0\nrolq $%d, %%0\n`, pick(g, "add", "xor", "sub"), len(inputs), 1+g.IntN(9))
	}
	clobbers := `"cc"`
	if g.oneIn(3) {
		scratch := pick(g, "r8", "r11", "r12")
		template, clobbers = fmt.Sprintf(`movq $-1, %%%%%s\n`, scratch)+template, clobbers+`, "`+scratch+`"`
	}
	g.line(`__asm__("%s" : %s : %s : %s);`, template, output, strings.Join(inputs, ", "), clobbers)
}
