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

// Asm checks inline assembly. Only an extended statement, one with a colon, has
// substitutions in its template.
func (c *Checker) Asm(s *ast.Asm, template string, extended bool, labels []ast.Ident) ast.Stmt {
	for _, operand := range s.Outputs {
		c.asmOutput(operand)
	}
	for _, operand := range s.Inputs {
		c.asmInput(s, operand)
	}
	for i, name := range s.Clobbers {
		if name != "memory" && name != "cc" {
			if s.Clobbers[i] = canonicalRegister(name); s.Clobbers[i] == "" {
				c.rep.Errorf(s.Pos, "unknown register name '%s' in asm", name)
			}
		}
	}
	for _, name := range labels {
		target := c.useLabel(name)
		s.Labels = append(s.Labels, target)
		c.fn.jumps = append(c.fn.jumps, jump{pos: s.Pos, guard: c.fn.guard, target: target, bare: true})
	}
	s.Volatile = s.Volatile || len(s.Outputs) == 0
	if s.Template = []ast.AsmPiece{{Text: template}}; extended {
		s.Template = c.asmTemplate(s, template)
	}
	return s
}

// canonicalRegister returns the name of the whole register, or "" if there is no such register.
func canonicalRegister(name string) string {
	name = strings.TrimLeft(name, "%#")
	for _, family := range []string{
		"rax eax ax al ah", "rbx ebx bx bl bh", "rcx ecx cx cl ch", "rdx edx dx dl dh",
		"rsi esi si sil", "rdi edi di dil", "rbp ebp bp bpl", "rsp esp sp spl",
		"st st(0)", "st(1)", "st(2)", "st(3)", "st(4)", "st(5)", "st(6)", "st(7)", "flags", "fpsr", "fpcr", "dirflag",
	} {
		if names := strings.Fields(family); slices.Contains(names, name) {
			return names[0]
		}
	}
	numbered := func(prefix, text string, lowest, highest int) (string, bool) {
		digits, ok := strings.CutPrefix(text, prefix)
		n, err := strconv.Atoi(digits)
		return digits, ok && err == nil && lowest <= n && n <= highest
	}
	if n, ok := numbered("r", strings.TrimRight(name, "dwb"), 8, 15); ok {
		return "r" + n
	}
	if _, ok := numbered("mm", name, 0, 7); ok {
		return name
	}
	if n, ok := numbered("mm", strings.TrimLeft(name, "xyz"), 0, 15); ok {
		return "xmm" + n
	}
	return ""
}

// constraint is what the first alternative of an operand's constraint allows.
type constraint struct {
	registers  string // a letter for each class
	immediates string
	memory     bool
}

func (c *Checker) parseConstraint(operand *ast.AsmOperand, letters string) (allowed constraint) {
	letters, _, _ = strings.Cut(letters, ",")
	for _, letter := range letters {
		switch {
		case letter == '&':
			operand.EarlyClobber = true
		case strings.ContainsRune("rqQRabcdSDAxftu", letter):
			allowed.registers += string(letter)
		case letter == 'v':
			allowed.registers += "x"
		case letter == 'p' || letter == 'l':
			allowed.registers += "r"
		case strings.ContainsRune("inseIJKLMNOZ", letter):
			allowed.immediates += string(letter)
		case strings.ContainsRune("moV", letter):
			allowed.memory = true
		case letter == 'g' || letter == 'X':
			allowed = constraint{allowed.registers + "r", allowed.immediates + "e", true}
		case !strings.ContainsRune("%?!*<> ", letter):
			c.rep.Errorf(operand.Pos, "constraint '%c' in '%s' is invalid or not supported", letter, operand.Constraint)
			allowed.registers += "r"
		}
	}
	return allowed
}

// place chooses between a register and memory. A register is the better choice whenever
// it is one, and the constraint keeps every class that can hold the operand.
func (c *Checker) place(operand *ast.AsmOperand, allowed constraint) {
	t := operand.X.Type()
	if object := ast.NamedObject(operand.X); object != nil && object.Is(ast.Register) {
		operand.Register = canonicalRegister(object.AsmName)
	}
	operand.Constraint = ""
	for _, letter := range allowed.registers {
		if c.fitsRegister(t, letter) && !strings.ContainsRune(operand.Constraint, letter) {
			operand.Constraint += string(letter)
		}
	}
	if operand.Constraint != "" {
		return
	}
	if operand.Constraint, operand.InMemory, operand.Register = "m", true, ""; !allowed.memory {
		c.reject(operand.X, "a value of type %s does not suit the constraint of this asm operand", t.Quoted())
	} else if ast.BitField(operand.X) != nil && operand.X.Info().Lvalue {
		c.reject(operand.X, "a bit-field cannot be a memory operand of asm")
	}
	markAddressTaken(operand.X)
}

func (c *Checker) fitsRegister(t *types.Type, class rune) bool {
	size := t.Size()
	switch {
	case !t.IsComplete() || size == 0 || size&(size-1) != 0:
		return false
	case class == 'f' || class == 't' || class == 'u':
		return t.IsFloat()
	case class == 'x':
		return size >= 4 && size <= abi.For(c.currentProcessor().Has).VectorBytes && t.Kind != types.LongDouble
	case class == 'A':
		return size <= 16 && t.IsInteger()
	}
	return size <= 8
}

func (c *Checker) asmOutput(operand *ast.AsmOperand) {
	operand.Tied = -1
	letters, writes := strings.CutPrefix(operand.Constraint, "=")
	if !writes {
		if letters, operand.ReadWrite = strings.CutPrefix(letters, "+"); !operand.ReadWrite {
			c.rep.Errorf(operand.Pos, "output constraint '%s' must start with '=' or '+'", operand.Constraint)
		}
	}
	if !operand.X.Info().Lvalue {
		c.reject(operand.X, "invalid lvalue in asm output")
	} else if strings.HasPrefix(letters, "@cc") && operand.X.Type().IsInteger() {
		operand.Constraint = letters
	} else if c.place(operand, c.parseConstraint(operand, letters)); !operand.InMemory {
		c.requireModifiable(operand.Pos, operand.X)
	}
}

func (c *Checker) asmInput(s *ast.Asm, operand *ast.AsmOperand) {
	operand.Tied = -1
	first, _, _ := strings.Cut(strings.TrimPrefix(operand.Constraint, "%"), ",")
	if index, rest := operandReference(s, first); rest != first {
		if operand.X = c.value(operand.X); index < 0 || index >= len(s.Outputs) || s.Outputs[index].ReadWrite {
			c.rep.Errorf(operand.Pos, "constraint '%s' does not name a write-only output", operand.Constraint)
		} else if output := s.Outputs[index]; output.InMemory || !c.fitsRegister(operand.X.Type(), rune(output.Constraint[0])) {
			c.reject(operand.X, "a value of type %s cannot share the place of that output", operand.X.Type().Quoted())
		}
		operand.Tied = index
		return
	}
	allowed, lvalue := c.parseConstraint(operand, operand.Constraint), operand.X
	if allowed.registers != "" || allowed.immediates != "" || !lvalue.Info().Lvalue {
		operand.X = c.value(lvalue)
	}
	if allowed.immediates != "" {
		only := allowed.registers == "" && !allowed.memory // then inlining may yet make it constant
		if known := c.evaluate(operand.X, only); known != nil && suitsImmediate(known, allowed.immediates, only) {
			operand.X, operand.Constraint = known, "i"
			return
		} else if only && known != nil {
			c.reject(operand.X, "value is out of range for constraint '%s'", operand.Constraint)
		}
		if only {
			operand.Constraint = "i"
			return
		}
	}
	if c.place(operand, allowed); operand.InMemory && lvalue.Info().Lvalue && lvalue.Type().Kind == operand.X.Type().Kind {
		operand.X = lvalue
		markAddressTaken(lvalue)
	} else if !operand.InMemory && allowed.memory {
		operand.Constraint += "m" // for the back end to fall back on, when the registers run out
	}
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

// asmOperandNames lists the operands as a template numbers them.
func asmOperandNames(s *ast.Asm) (names []string) {
	for _, operand := range slices.Concat(s.Outputs, s.Inputs) {
		names = append(names, operand.Name)
	}
	for _, operand := range s.Outputs {
		if operand.ReadWrite {
			names = append(names, "")
		}
	}
	for _, label := range s.Labels {
		names = append(names, label.Name)
	}
	return names
}

// operandReference reads a number or a [name] from the start of text. The index
// is negative if there is no such operand.
func operandReference(s *ast.Asm, text string) (index int, rest string) {
	if inner, ok := strings.CutPrefix(text, "["); ok {
		if name, rest, ok := strings.Cut(inner, "]"); ok && name != "" {
			return slices.Index(asmOperandNames(s), name), rest
		}
	}
	rest = strings.TrimLeft(text, "0123456789")
	index, err := strconv.Atoi(text[:len(text)-len(rest)])
	if err != nil || index >= len(asmOperandNames(s)) {
		return -1, rest
	}
	return index, rest
}

// asmTemplate splits a template into pieces. Of {att|intel}, it keeps the first dialect.
func (c *Checker) asmTemplate(s *ast.Asm, text string) (pieces []ast.AsmPiece) {
	inBraces := false
	for {
		i := strings.IndexAny(text, "%{|}")
		if i < 0 {
			return append(pieces, ast.AsmPiece{Text: text})
		}
		special := text[i]
		pieces, text = append(pieces, ast.AsmPiece{Text: text[:i]}), text[i+1:]
		switch {
		case special == '{':
			inBraces = true
		case special != '%' && !inBraces:
			pieces = append(pieces, ast.AsmPiece{Text: string(special)})
		case special != '%':
			if inBraces = false; special == '|' {
				_, text, _ = strings.Cut(text, "}")
			}
		case strings.HasPrefix(text, "="):
			pieces, text = append(pieces, ast.AsmPiece{Kind: ast.AsmUniqueID}), text[1:]
		case text != "" && strings.Contains("%{|}", text[:1]):
			pieces, text = append(pieces, ast.AsmPiece{Text: text[:1]}), text[1:]
		default:
			piece := ast.AsmPiece{Kind: ast.AsmArgument}
			if text != "" && 'a' <= text[0]|0x20 && text[0]|0x20 <= 'z' {
				piece.Modifier, text = text[0], text[1:]
			}
			if piece.Operand, text = operandReference(s, text); piece.Operand < 0 {
				c.rep.Errorf(s.Pos, "invalid operand reference after '%%' in inline assembly")
			}
			pieces = append(pieces, piece)
		}
	}
}
