package generate

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// Stepping returns a program that is short enough to step through in a debugger. It has one statement
// on each line, gives every variable a value where it is declared, and uses no name twice.
// Its only pointers lead into the array "table".
func Stepping(seed uint64) string {
	s := &stepper{Rand: rand.New(rand.NewPCG(seed, 1))}
	s.line("struct pair { int low; short middle; unsigned long high; };")
	s.line("volatile unsigned sink, source = %d;", s.IntN(100))
	s.line("unsigned table[%d] = {%d, %d, %d};", tableLen, s.IntN(99), s.IntN(99), s.IntN(99))
	s.line("__attribute__((noipa)) void bump(unsigned *cell) { *cell += source; }")
	const functions = 4
	for range functions {
		s.function()
	}
	s.line("int main(void) {")
	s.scalars = nil
	for _, f := range s.callees {
		s.line("sink = %s;", s.call(f))
	}
	s.line("return 0;")
	s.line("}")
	return s.out.String()
}

const tableLen = 16

type stepper struct {
	*rand.Rand
	out   strings.Builder
	names int
	// These are in scope. Counters are not assigned by random statements.
	scalars, counters, cells, pointers []string

	callees []callee
	// calls is how many more the present function may make, which keeps the run short.
	calls, loops int
}

type callee struct {
	name   string
	params int
}

func (s *stepper) line(format string, args ...any) { fmt.Fprintf(&s.out, format+"\n", args...) }

func (s *stepper) oneOf(choices ...string) string { return choices[s.IntN(len(choices))] }

func (s *stepper) name(stem string) string {
	s.names++
	return fmt.Sprint(stem, s.names)
}

func (s *stepper) integerType() string {
	return s.oneOf("int", "int", "unsigned", "long", "unsigned long", "short", "unsigned char", "signed char")
}

// operand returns something unsigned, so that no arithmetic overflows.
func (s *stepper) operand() string {
	readable := slices.Concat(s.scalars, s.counters)
	switch n := s.IntN(10); {
	case n < 6 && len(readable) > 0:
		return s.oneOf("(unsigned)", "(unsigned long)") + s.oneOf(readable...)
	case n == 6:
		return "source"
	case n == 7 && len(s.pointers) > 0:
		return "*" + s.oneOf(s.pointers...)
	}
	return fmt.Sprint(s.IntN(300), "u")
}

func (s *stepper) expression() string {
	switch x := s.operand(); s.IntN(8) {
	case 0:
		return x
	case 1:
		return fmt.Sprintf("%s %s %d", x, s.oneOf("<<", ">>", "%", "/"), 1+s.IntN(9))
	case 2:
		return fmt.Sprintf("(int)%s >> %d", x, s.IntN(9))
	case 3:
		return fmt.Sprintf("table[%s %% %d]", x, tableLen)
	case 4:
		return fmt.Sprintf("(%s + %s) %s %s", x, s.operand(), s.oneOf("+", "&", "*"), s.operand())
	default:
		return fmt.Sprintf("%s %s %s", x, s.oneOf("+", "+", "-", "*", "&", "|", "^"), s.operand())
	}
}

func (s *stepper) call(f callee) string {
	args := make([]string, f.params)
	for i := range args {
		args[i] = s.expression()
	}
	return f.name + "(" + strings.Join(args, ", ") + ")"
}

func (s *stepper) function() {
	f := callee{s.name("f"), 1 + s.IntN(7)}
	s.scalars, s.calls = nil, 2
	params := make([]string, f.params)
	for i := range params {
		s.scalars = append(s.scalars, s.name("a"))
		params[i] = s.integerType() + " " + s.scalars[i]
	}
	s.line("%s unsigned %s(%s) {", s.oneOf("static", "static inline", "__attribute__((noinline))", "static __attribute__((noinline))"), f.name, strings.Join(params, ", "))
	s.block(5+s.IntN(6), 0, func() { s.line("return %s;", s.expression()) })
	s.callees = append(s.callees, f)
}

// block writes statements, then what last writes, and a closing brace.
func (s *stepper) block(statements, depth int, last func()) {
	scalars, counters, cells, pointers := s.scalars, s.counters, s.cells, s.pointers
	for range statements {
		s.statement(depth)
	}
	last()
	s.line("}")
	s.scalars, s.counters, s.cells, s.pointers = scalars, counters, cells, pointers
}

func (s *stepper) statement(depth int) {
	const deepest = 3
	switch n := s.IntN(20); {
	case n < 6:
		s.declaration()
	case n < 10:
		value := s.expression()
		s.line("%s = %s;", s.oneOf(s.scalars...), value)
	case n == 10 && len(s.cells) > 0:
		s.line("bump(&%s);", s.oneOf(s.cells...))
	case n == 11:
		s.line("table[%s %% %d] = %s;", s.operand(), tableLen, s.expression())
	case n < 14 && len(s.callees) > 0 && s.calls > 0 && s.loops < 2:
		s.calls--
		s.line("%s = %s;", s.oneOf(s.scalars...), s.call(s.callees[s.IntN(min(len(s.callees), 2))]))
	case n < 16 && depth < deepest:
		s.choice(depth + 1)
	case n < 18 && depth < deepest && s.loops < 2:
		s.loop(depth + 1)
	default:
		s.line("sink = %s;", s.expression())
	}
}

func (s *stepper) declaration() {
	name, value := s.name("v"), s.expression()
	switch s.IntN(10) {
	case 0:
		s.line("struct pair %s = {%s, %s, %s};", name, value, s.expression(), s.expression())
		s.scalars = append(s.scalars, name+".low", name+".middle", name+".high")
	case 1:
		s.line("unsigned %s = %s;", name, value)
		s.scalars, s.cells = append(s.scalars, name), append(s.cells, name)
	case 2:
		s.line("unsigned *%s = &table[(unsigned)(%s) %% %d];", name, value, tableLen)
		s.pointers = append(s.pointers, name)
	case 3:
		s.line("double %s = (unsigned char)(%s) * 0.25;", name, value)
		s.counters = append(s.counters, name) // any other value might be out of range for an integer
	default:
		s.line("%s %s = %s;", s.integerType(), name, value)
		s.scalars = append(s.scalars, name)
	}
}

func (s *stepper) choice(depth int) {
	if s.IntN(4) > 0 {
		s.line("if ((%s) %s) {", s.expression(), s.oneOf("& 1", "& 4", "> 100", "% 3 == 0"))
		s.block(1+s.IntN(3), depth, func() {})
		if s.IntN(2) == 0 {
			s.line("else {")
			s.block(1+s.IntN(2), depth, func() {})
		}
		return
	}
	s.line("switch ((%s) & 3) {", s.expression())
	for i := range 4 {
		s.line("case %d: {", i)
		s.block(1, depth, func() { s.line("%s", s.oneOf("break;", "break;", "break;", "")) })
	}
	s.line("}")
}

func (s *stepper) loop(depth int) {
	counter := s.name("i")
	limit := s.oneOf("2", "3", "(int)(source % 4)", "(int)(source % 3) + 1")
	// A loop of one statement may be long enough to vectorize.
	statements := 1 + s.IntN(3)
	isLong := statements == 1 && s.loops == 0
	s.line("int %s = 0;", counter)
	s.counters = append(s.counters, counter)
	if isLong {
		s.line("while (%s < %s) {", counter, s.oneOf("16", "(int)(table[0] % 8) + 9"))
		s.block(0, depth, func() {
			s.line("%s = table[%s] + (unsigned)%[1]s;", s.oneOf(s.scalars...), counter)
			s.line("%s++;", counter)
		})
		return
	}
	s.line("while (%s < %s) {", counter, limit)
	s.loops++
	s.block(statements, depth, func() {
		if s.IntN(4) == 0 {
			s.line("if ((%s) %% 5 == 0)", s.expression())
			s.line("break;")
		}
		s.line("%s++;", counter)
	})
	s.loops--
}
