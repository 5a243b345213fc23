package check

import (
	"slices"
	"strconv"
	"strings"

	"gocc/frontend/internal/ast"
)

// Asm checks inline assembly. Only an extended statement, one with a colon, has
// substitutions in its template.
func (c *Checker) Asm(s *ast.Asm, template string, extended bool, labels []ast.Ident) ast.Stmt {
	c.chooseAlternative(s)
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
	s.Template = []ast.AsmPiece{{Text: template}}
	if extended {
		s.Template = c.throughMMX(s, c.asmTemplate(s, template))
	}
	return s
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
	switch {
	case operand.Constraint == "z":
		operand.Constraint, operand.Register = "x", "xmm0"
		return
	case operand.Constraint == "y":
		operand.Constraint, operand.InMMX = "r", true
		return
	case operand.Constraint != "": // any other class serves better than those two
		operand.Constraint = strings.NewReplacer("y", "", "z", "").Replace(operand.Constraint)
		return
	}
	operand.Constraint, operand.InMemory, operand.Register = "m", true, ""
	if !allowed.memory {
		c.reject(operand.X, "a value of type %s does not suit the constraint of this asm operand", t.Quoted())
	} else if ast.BitField(operand.X) != nil && operand.X.Info().Lvalue {
		c.reject(operand.X, "a bit-field cannot be a memory operand of asm")
	}
	markAddressTaken(operand.X)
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
	first := strings.TrimPrefix(operand.Constraint, "%")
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

// throughMMX returns a template that moves the operands which it wants in MMX registers there and back.
// The rest of the compiler knows no such registers, and has those operands in general ones.
func (c *Checker) throughMMX(s *ast.Asm, template []ast.AsmPiece) []ast.AsmPiece {
	free := slices.DeleteFunc(strings.Fields("mm0 mm1 mm2 mm3 mm4 mm5 mm6 mm7"), func(name string) bool { return slices.Contains(s.Clobbers, name) })
	operands := slices.Concat(s.Outputs, s.Inputs)
	names := make([]string, len(operands))
	var before, after []ast.AsmPiece
	for i, operand := range operands {
		isOutput := i < len(s.Outputs)
		switch {
		case operand.Tied >= 0 && operand.Tied < i && names[operand.Tied] != "":
			names[i] = names[operand.Tied]
		case !operand.InMMX:
			continue
		case len(free) == 0 || isOutput && len(s.Labels) > 0:
			c.rep.Errorf(operand.Pos, "this asm operand cannot have an MMX register")
			continue
		default:
			names[i], free = "%"+free[0], free[1:]
		}
		general := ast.AsmPiece{Kind: ast.AsmArgument, Operand: i, Modifier: 'q'}
		if !isOutput || operand.ReadWrite {
			before = append(before, ast.AsmPiece{Text: "movq "}, general, ast.AsmPiece{Text: ", " + names[i] + "\n\t"})
		}
		if isOutput {
			after = append(after, ast.AsmPiece{Text: "\n\tmovq " + names[i] + ", "}, general)
		}
	}
	for i, piece := range template {
		if piece.Kind == ast.AsmArgument && piece.Operand >= 0 && piece.Operand < len(names) && names[piece.Operand] != "" {
			template[i] = ast.AsmPiece{Text: names[piece.Operand]}
		}
	}
	return slices.Concat(before, template, after)
}
