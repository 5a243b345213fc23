package check

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"gocc/frontend/internal/abi"
	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/types"
)

// This file knows the names that inline assembly has for x86-64's registers, and the letters of its constraints.

// registerFamilies are the registers that have names of their own, in the order in which gcc numbers them.
var registerFamilies = []string{
	"rax eax ax al ah", "rdx edx dx dl dh", "rcx ecx cx cl ch", "rbx ebx bx bl bh",
	"rsi esi si sil", "rdi edi di dil", "rbp ebp bp bpl", "rsp esp sp spl",
	"st st(0)", "st(1)", "st(2)", "st(3)", "st(4)", "st(5)", "st(6)", "st(7)", "argp", "flags", "fpcr", "fpsr", "dirflag", "frame",
}

// registerRuns are those that have a prefix and a number, and come after them.
var registerRuns = []struct {
	prefix      string
	first, last int
}{{"xmm", 0, 7}, {"mm", 0, 7}, {"r", 8, 15}, {"xmm", 8, 31}, {"k", 0, 7}}

// canonicalRegister returns the name of the whole register, or "" if there is no such register.
func canonicalRegister(name string) string {
	name = strings.TrimLeft(name, "%#")
	switch {
	case strings.HasPrefix(name, "ymm"), strings.HasPrefix(name, "zmm"):
		name = "x" + name[1:]
	case len(name) > 2 && name[0] == 'r' && '1' <= name[1] && name[1] <= '9':
		name = strings.TrimRight(name, "dwb")
	}
	families := slices.Clone(registerFamilies)
	for _, run := range registerRuns {
		for n := run.first; n <= run.last; n++ {
			families = append(families, run.prefix+strconv.Itoa(n))
		}
	}
	for number, family := range families {
		if names := strings.Fields(family); slices.Contains(names, name) || name == strconv.Itoa(number) {
			return names[0]
		}
	}
	return ""
}

// constraint is what one alternative of an operand's constraint allows.
type constraint struct {
	registers  string // a letter for each class; z stands for xmm0
	immediates string
	memory     bool
	early      bool
	unknown    string // the letters that mean nothing
}

// longLetters turns the constraints of two letters into ones of one.
var longLetters = strings.NewReplacer("Yz", "z", "Y0", "z", "Yi", "x", "Yt", "x", "Y2", "x", "Ym", "y", "Yk", "k", "Ws", "s", "jr", "r", "jR", "r")

func readConstraint(letters string) (allowed constraint) {
	letters, _, _ = strings.Cut(letters, "#")
	for _, letter := range longLetters.Replace(letters) {
		switch {
		case letter == '&':
			allowed.early = true
		case strings.ContainsRune("rqQRabcdSDAxyzftuk", letter):
			allowed.registers += string(letter)
		case letter == 'v' || letter == 'C':
			allowed.registers += "x"
		case letter == 'p' || letter == 'l':
			allowed.registers += "r"
		case strings.ContainsRune("inseIJKLMNOZ", letter):
			allowed.immediates += string(letter)
		case strings.ContainsRune("moV<>", letter):
			allowed.memory = true
		case letter == 'g' || letter == 'X':
			allowed.registers, allowed.immediates, allowed.memory = allowed.registers+"r", allowed.immediates+"e", true
		case strings.ContainsRune("EFG", letter): // no instruction takes a floating immediate, so another letter must serve
		case !strings.ContainsRune("%?!* ", letter):
			allowed.unknown += string(letter)
		}
	}
	return allowed
}

func (c *Checker) parseConstraint(operand *ast.AsmOperand, letters string) constraint {
	allowed := readConstraint(letters)
	if allowed.unknown != "" {
		c.rep.Errorf(operand.Pos, "constraint '%c' in '%s' is invalid or not supported", allowed.unknown[0], operand.Constraint)
		allowed.registers += "r"
	}
	operand.EarlyClobber = allowed.early
	return allowed
}

// chooseAlternative reduces constraints such as "=r,m" and "m,ri" to the first column in which each operand has a place.
func (c *Checker) chooseAlternative(s *ast.Asm) {
	operands, columns := slices.Concat(s.Outputs, s.Inputs), 1
	for _, operand := range operands {
		columns = max(columns, strings.Count(operand.Constraint, ",")+1)
	}
	if columns == 1 {
		return
	}
	chosen := 0
	for column := range columns {
		lacksPlace := func(operand *ast.AsmOperand) bool { return !c.hasPlace(s, operand, column) }
		if !slices.ContainsFunc(operands, lacksPlace) {
			chosen = column
			break
		}
	}
	for _, operand := range operands {
		direction, letters := alternativeOf(operand, chosen)
		operand.Constraint = direction + letters
	}
}

// alternativeOf returns the = or + of a constraint, and its letters in one column. One with fewer columns stays with its last.
func alternativeOf(operand *ast.AsmOperand, column int) (direction, letters string) {
	rest := strings.TrimLeft(operand.Constraint, "=+")
	columns := strings.Split(rest, ",")
	return strings.TrimSuffix(operand.Constraint, rest), columns[min(column, len(columns)-1)]
}

func (c *Checker) hasPlace(s *ast.Asm, operand *ast.AsmOperand, column int) bool {
	direction, letters := alternativeOf(operand, column)
	allowed := readConstraint(letters)
	if index, _ := operandReference(s, strings.TrimPrefix(letters, "%")); index >= 0 && index < len(s.Outputs) {
		_, shared := alternativeOf(s.Outputs[index], column)
		allowed = constraint{registers: readConstraint(shared).registers}
	}
	x := operand.X
	if direction == "" {
		x = c.value(x)
	}
	if allowed.immediates != "" {
		if known := c.evaluate(x, false); known != nil && suitsImmediate(known, allowed.immediates, true) {
			return true
		}
	}
	fits := func(class rune) bool { return c.fitsRegister(x.Type(), class) }
	return strings.ContainsFunc(allowed.registers, fits) || allowed.memory && ast.BitField(operand.X) == nil
}

func (c *Checker) fitsRegister(t *types.Type, class rune) bool {
	size := t.Size()
	switch {
	case !t.IsComplete() || size == 0 || size&(size-1) != 0:
		return false
	case class == 'f' || class == 't' || class == 'u':
		return t.IsFloat()
	case class == 'x' || class == 'z':
		return size >= 4 && size <= abi.For(c.currentProcessor().Has).VectorBytes && t.Kind != types.LongDouble
	case class == 'k':
		return t.IsInteger() && (size <= 2 && c.currentProcessor().Has("avx512f") || size <= 8 && c.currentProcessor().Has("avx512bw"))
	case class == 'A':
		return size <= 16 && t.IsInteger()
	}
	return size <= 8
}

// immediateRanges are the values that x86's constant constraints accept.
var immediateRanges = map[rune][2]int64{
	'i': {math.MinInt64, math.MaxInt64}, 'n': {math.MinInt64, math.MaxInt64}, 'e': {math.MinInt32, math.MaxInt32},
	'I': {0, 31}, 'J': {0, 63}, 'K': {-128, 127}, 'L': {0xff, math.MaxUint32}, 'M': {0, 3}, 'N': {0, 255}, 'O': {0, 127},
	'Z': {0, math.MaxUint32},
}

// suitsImmediate reports whether a constant may stand in the instruction. An
// address does so only if there is no other way, since position-independent code cannot have it.
func suitsImmediate(e ast.Expr, letters string, only bool) bool {
	known, ok := e.(*ast.IntConst)
	if !ok {
		_, isAddress := e.(*ast.AddressConst)
		return isAddress && only && strings.ContainsAny(letters, "ise")
	}
	return strings.ContainsFunc(letters, func(letter rune) bool {
		limits, ok := immediateRanges[letter]
		return ok && limits[0] <= known.Value.Int64() && known.Value.Int64() <= limits[1]
	})
}
