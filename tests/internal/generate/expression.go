package generate

import "fmt"

// A typ is an arithmetic type.
type typ struct {
	spelling        string
	bits            int
	unsigned, float bool
}

var (
	charType     = typ{"signed char", 8, false, false}
	shortType    = typ{"short", 16, false, false}
	intType      = typ{"int", 32, false, false}
	longType     = typ{"long", 64, false, false}
	unsignedType = typ{"unsigned", 32, true, false}
	ulongType    = typ{"unsigned long", 64, true, false}
	doubleType   = typ{"double", 64, false, true}

	// laneTypes are those that vectors can hold.
	laneTypes = []typ{
		charType, shortType, intType, intType, longType, unsignedType, ulongType, doubleType,
		{"unsigned char", 8, true, false}, {"unsigned short", 16, true, false}, {"float", 32, false, true},
	}
	rareTypes = []typ{{"_Bool", 1, true, false}, {"__int128", 128, false, false}, {"unsigned __int128", 128, true, false}, {"long double", 80, false, true}}
)

func (g *generator) anyType() typ {
	if g.oneIn(12) {
		return pick(g, rareTypes...)
	}
	return pick(g, laneTypes...)
}

// mixer names the function that adds a t to the checksum.
func (t typ) mixer() string {
	switch {
	case t.float:
		return "mix_float"
	case t.bits > 64:
		return "mix_wide"
	}
	return "mix"
}

func (g *generator) constant(t typ) string {
	if t.float {
		return fmt.Sprintf("(%s)%s", t.spelling, pick(g, "0.0", "-0.0", "1.0", "-1.0", "0.5", "2.0", "0.1", fmt.Sprintf("%.3f", 100*g.NormFloat64())))
	}
	power := uint64(1) << g.IntN(min(t.bits, 64))
	n := pick(g, 0, 1, ^uint64(0), g.Uint64N(16), g.Uint64N(256), -g.Uint64N(130), power, power-1, -power, g.Uint64())
	return fmt.Sprintf("(%s)%#xul", t.spelling, n)
}

// convert is a cast, but for the conversions that could overflow.
func convert(text string, from, to typ) string {
	if from.float && !to.float {
		text = "to_int(" + text + ")"
	}
	return fmt.Sprintf("(%s)%s", to.spelling, text)
}

// expression returns an expression of type t that has no side effects.
func (g *generator) expression(t typ, depth int) string {
	switch {
	case depth == 0 && g.oneIn(5):
		return g.constant(t)
	case depth == 0:
		v := g.variable()
		for tries := 0; tries < 3 && v.float != t.float; tries++ {
			v = g.variable()
		}
		return convert(v.name, v.typ, t)
	case g.oneIn(8):
		from := g.anyType()
		return convert(g.expression(from, depth-1), from, t)
	case g.oneIn(10):
		return fmt.Sprintf("(%s)(%s ? %s : %s)", t.spelling, g.condition(depth-1), g.operand(t, depth), g.operand(t, depth))
	case g.oneIn(12):
		x, y := g.expression(t, 0), g.operand(t, depth)
		return fmt.Sprintf("(%s)(%s %s %s ? %[2]s : %[4]s)", t.spelling, x, pick(g, "<", ">", "<=", ">="), y)
	case t.float && g.oneIn(12):
		return fmt.Sprintf("(%s)__builtin_sqrt(%s * %[2]s %s %s)", t.spelling, g.expression(t, 0), pick(g, "+", "-"), g.operand(t, depth))
	case t.float:
		return fmt.Sprintf("(%s%s %s %s)", pick(g, "", "", "-"), g.operand(t, depth), pick(g, "+", "-", "*", "+", "/"), g.operand(t, depth))
	}
	return fmt.Sprintf("(%s)(%s)", t.spelling, g.integerOperation(t, depth))
}

func (g *generator) operand(t typ, depth int) string { return g.expression(t, g.IntN(depth)) }

// variable favours recent variables, which makes chains of dependence.
func (g *generator) variable() variable {
	n := len(g.variables)
	return g.variables[n-1-g.IntN(min(n, pick(g, 3, 8, n)))]
}

// integerOperation computes in t, or in int or unsigned if t is narrower.
func (g *generator) integerOperation(t typ, depth int) string {
	x, y := g.operand(t, depth), g.operand(t, depth)
	// Signed operations get operands of half the width, and so cannot overflow.
	a, b := x, y
	switch half, ok := map[int]typ{32: shortType, 64: intType, 128: longType}[t.bits]; {
	case ok && !t.unsigned:
		a, b = convert(convert(x, t, half), half, t), convert(convert(y, t, half), half, t)
	case t.bits == 16 && t.unsigned:
		a = convert(x, t, unsignedType)
	}
	width := max(t.bits, 32)
	wide := map[int]string{32: "unsigned", 64: "unsigned long", 128: "unsigned __int128"}[width]
	amount := pick(g, fmt.Sprint(g.IntN(t.bits)), fmt.Sprint(g.IntN(t.bits)), fmt.Sprintf("(%s & %d)", y, width-1))
	switch g.IntN(14) {
	case 0, 1, 2, 3:
		return a + pick(g, " + ", " - ", " * ") + b
	case 4:
		op := pick(g, "+", "+", "^", "*")
		return fmt.Sprintf("(%s)%s %s %s %[3]s %[5]s %[3]s %[6]s", wide, x, op, y, g.expression(t, 0), g.expression(t, 0))
	case 5:
		return fmt.Sprintf("(%s)%s %s %s", wide, x, pick(g, "+", "-", "*"), y)
	case 6, 7:
		return pick(g, "", "", "~") + x + pick(g, " & ", " | ", " ^ ") + y
	case 8:
		return x + " >> " + amount
	case 9:
		return fmt.Sprintf("(%s)%s << %s", wide, x, amount)
	case 10:
		return fmt.Sprintf("(%s)%s << %s | (%[1]s)%[2]s >> (-%[3]s & %d)", wide, x, amount, width-1)
	case 11:
		return x + pick(g, " / ", " % ") + fmt.Sprint(pick(g, 2, 3, 7, 10, 16, -5, -8, 255, 1+g.IntN(100000)))
	case 12:
		return fmt.Sprintf("%s %s (%s | 1)", a, pick(g, "/", "%"), b)
	}
	return pick(g, g.condition(depth-1), "__builtin_popcountl("+x+")", "__builtin_clz("+x+" | 1)", "__builtin_bswap32("+x+")",
		fmt.Sprintf("%s < 0 ? -%[1]s : %[1]s", a))
}

func (g *generator) condition(depth int) string {
	if depth > 0 && g.oneIn(3) {
		return fmt.Sprintf("(%s%s %s %s)", pick(g, "", "!"), g.condition(depth-1), pick(g, "&&", "||", "&", "|"), g.condition(depth-1))
	}
	t := g.variable().typ
	if !t.float && g.oneIn(4) {
		return fmt.Sprintf("((%s %s %d) == 0)", g.expression(t, depth), pick(g, "&", "&", "%"), 1+g.IntN(pick(g, 8, 100)))
	}
	return fmt.Sprintf("(%s %s %s)", g.expression(t, depth), pick(g, "<", ">", "<=", ">=", "==", "!="), g.expression(t, 0))
}

// below returns an int from 0 to n-1 that the compiler may not know.
func (g *generator) below(n int) string {
	return fmt.Sprintf("(int)(%s %% %d)", g.expression(unsignedType, g.IntN(2)), n)
}
