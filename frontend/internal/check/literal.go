package check

import (
	"errors"

	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/constant"
	"gocc/frontend/internal/eval"
	"gocc/frontend/internal/token"
	"gocc/frontend/internal/types"
	"gocc/ir"
	"gocc/ir/diag"
)

// Number checks an integer or floating constant.
func (c *Checker) Number(tok token.Token) (e ast.Expr) {
	number, err := constant.ParseNumber(c.table.Text(tok))
	switch {
	case err != nil:
		c.rep.Errorf(tok.Pos, "%v", err)
		return c.Bad(tok.Pos)
	case number.Float == nil:
		e = c.intConst(at(tok.Pos, c.integerLiteralType(tok.Pos, number)), number.Int)
	default:
		e = &ast.FloatConst{Node: at(tok.Pos, c.floatType(number.Float.Type)), Value: number.Float}
		if number.Float == eval.Infinity(e.Type()) {
			c.warn(e, "literal-range", "magnitude of floating constant is too large for type %s", e.Type().Quoted())
		}
	}
	switch text := c.table.Text(tok); {
	case len(text) > 2 && text[1]|0x20 == 'b':
		c.Since(token.C23, tok.Pos, "a binary literal")
	case len(text) > 2 && text[1]|0x20 == 'o':
		c.Since(token.C2y, tok.Pos, "the prefix '0o'")
	}
	if number.Imaginary {
		c.Extension(tok.Pos, "gnu-imaginary-constant", "an imaginary constant")
		return &ast.MakeComplex{Node: at(tok.Pos, c.types.ComplexOf(e.Type())), Real: c.zero(*e.Info()), Imag: e}
	}
	return e
}

func (c *Checker) floatType(t *ir.Type) *types.Type {
	switch t {
	case ir.Half:
		return c.types.Basic(types.Float16)
	case ir.Float:
		return c.types.Basic(types.Float)
	case ir.Double:
		return c.double
	case ir.FP128:
		return c.types.Basic(types.Float128)
	}
	return c.types.Basic(types.LongDouble)
}

// integerLiteralType returns the first type of the list in C17 6.4.4.1p5 that holds the value.
func (c *Checker) integerLiteralType(pos diag.Pos, number constant.Number) *types.Type {
	if number.Precise {
		c.Since(token.C23, pos, "the suffix 'wb'")
		width := max(number.Int.Width(), 1)
		if !number.Unsigned {
			width++
		}
		return c.bitPreciseType(pos, int64(width), !number.Unsigned)
	}
	for kind := types.Int + 2*types.Kind(number.Longs); kind <= types.ULongLong; kind++ {
		t := c.types.Basic(kind)
		allowed := t.IsSigned() != number.Unsigned || !number.Unsigned && !number.Decimal
		if allowed && number.Int.Fits(t.Bits(), t.IsSigned()) {
			return t
		}
	}
	c.rep.Warnf(pos, "implicitly-unsigned-literal", "integer literal is too large for any signed type, so it is unsigned")
	return c.types.Basic(types.ULongLong)
}

// codeUnit returns the element type that a literal's prefix asks for.
func (c *Checker) codeUnit(prefix string) *types.Type {
	switch {
	case prefix == "L" && !c.config.ShortWchar:
		return c.integer
	case prefix == "u" || prefix == "L":
		return c.types.Basic(types.UShort)
	case prefix == "U":
		return c.types.Basic(types.UInt)
	case prefix == "u8" && c.isC23():
		return c.types.Basic(types.UChar)
	}
	return c.char
}

func (c *Checker) appendText(data []byte, tok token.Token, unit *types.Type) []byte {
	_, body := constant.SplitQuoted(c.table.Text(tok))
	data, err := constant.AppendText(data, body, int(unit.Size()))
	if err == nil || c.isC23() && errors.Is(err, constant.ErrBasicCharacter) {
		return data
	}
	if errors.As(err, new(constant.UnknownEscapeError)) {
		c.rep.Warnf(tok.Pos, "unknown-escape-sequence", "%v", err)
	} else {
		c.rep.Errorf(tok.Pos, "%v", err)
	}
	return data
}

// Character checks a character constant (C17 6.4.4.4).
func (c *Checker) Character(tok token.Token) ast.Expr {
	prefix, _ := constant.SplitQuoted(c.table.Text(tok))
	unit := c.codeUnit(prefix)
	data := c.appendText(nil, tok, unit)
	switch {
	case len(data) == 0:
		c.rep.Errorf(tok.Pos, "empty character constant")
		return c.Bad(tok.Pos)
	case prefix != "" && len(data) > int(unit.Size()):
		c.rep.Errorf(tok.Pos, "character constant does not fit in one %s", unit.Quoted())
		return c.Bad(tok.Pos)
	case prefix != "":
		return c.intConst(at(tok.Pos, unit), constant.IntFromBytes(data))
	case len(data) == 1:
		return c.intConst(at(tok.Pos, c.integer), constant.IntFromBytes(data).Wrap(8, c.char.IsSigned()))
	}
	c.rep.Warnf(tok.Pos, "multichar", "multi-character character constant")
	var value uint64
	for _, b := range data {
		value = value<<8 | uint64(b)
	}
	return c.intConst(at(tok.Pos, c.integer), constant.Uint64(value))
}

// String joins adjacent string literals (C17 6.4.5).
func (c *Checker) String(pieces []token.Token) ast.Expr {
	common := ""
	for _, piece := range pieces {
		if prefix, _ := constant.SplitQuoted(c.table.Text(piece)); common == "" {
			common = prefix
		} else if prefix != "" && prefix != common {
			c.rep.Errorf(piece.Pos, "string literals with prefixes '%s' and '%s' cannot be concatenated", common, prefix)
		}
	}
	unit, data := c.codeUnit(common), make([]byte, 0, 64)
	for _, piece := range pieces {
		data = c.appendText(data, piece, unit)
	}
	n := at(pieces[0].Pos, nil)
	n.Last = pieces[len(pieces)-1].Pos
	return ast.NewString(n, unit, string(data))
}

// Text returns the content of e, which must be a plain string literal.
func (c *Checker) Text(e ast.Expr) string {
	literal, ok := e.(*ast.StringLit)
	if !ok || !literal.Typ.Elem.IsCharacter() {
		c.reject(e, "expected a plain string literal")
		return ""
	}
	return literal.Data
}
