package check

import (
	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/token"
	"gocc/frontend/internal/types"
	"gocc/ir/diag"
)

// Keyword adds a declaration specifier that is one keyword.
func (c *Checker) Keyword(specs *ast.Specifiers, tok token.Token) {
	switch tok.Kind {
	case token.Const:
		c.qualifier(specs, tok, types.Const)
	case token.Volatile:
		c.qualifier(specs, tok, types.Volatile)
	case token.Restrict:
		c.qualifier(specs, tok, types.Restrict)
	case token.Atomic:
		c.qualifier(specs, tok, types.Atomic)
	case token.Inline:
		specs.Flags |= ast.Inline
	case token.Noreturn:
		c.Since(token.C11, tok.Pos, "'_Noreturn'")
		specs.Flags |= ast.NoReturn
	case token.ThreadLocal:
		specs.Flags |= ast.ThreadLocal
	case token.Constexpr:
		specs.Flags |= ast.Constexpr
	case token.AutoType:
		specs.Inferred = true
	case token.Typedef, token.Extern, token.Static, token.Auto, token.Register:
		c.storageClass(specs, tok)
	case token.Decimal, token.Imaginary:
		c.rep.Errorf(tok.Pos, "'%s' is not supported", c.table.Text(tok))
		specs.Type = c.invalid
	default:
		c.typeKeyword(specs, tok)
	}
}

// BitInt adds the specifier _BitInt(width).
func (c *Checker) BitInt(specs *ast.Specifiers, keyword token.Token, width ast.Expr) {
	if !c.isC23() {
		c.Extension(keyword.Pos, "bit-int-extension", "'_BitInt'")
	}
	c.typeKeyword(specs, keyword)
	n, ok := c.smallConstant(width, "width of '_BitInt'")
	if specs.Keywords.Bits = n; !ok {
		specs.Type = c.invalid
	}
}

// bitPreciseType applies C23 6.7.3.1p4.
func (c *Checker) bitPreciseType(pos diag.Pos, width int64, signed bool) *types.Type {
	least := int64(1)
	if signed {
		least = 2
	}
	if width < least || width > types.MaxBitIntWidth {
		c.rep.Errorf(pos, "the width of this '_BitInt' must be between %d and %d", least, types.MaxBitIntWidth)
		return c.invalid
	}
	return c.types.BitPrecise(int(width), signed)
}

func (c *Checker) qualifier(specs *ast.Specifiers, tok token.Token, q types.Qualifiers) {
	if specs.Quals&q != 0 {
		c.rep.Warnf(tok.Pos, "duplicate-decl-specifier", "duplicate '%s' declaration specifier", q)
	}
	specs.Quals |= q
}

func (c *Checker) storageClass(specs *ast.Specifiers, tok token.Token) {
	switch {
	case specs.Storage == token.EOF:
		specs.Storage = tok.Kind
	case specs.Storage == tok.Kind:
		c.rep.Warnf(tok.Pos, "duplicate-decl-specifier", "duplicate '%s' declaration specifier", tok.Kind)
	case c.isC23() && tok.Kind == token.Auto: // C23 6.7.2p4
		specs.Inferred = true
	case c.isC23() && specs.Storage == token.Auto:
		specs.Inferred, specs.Storage = true, tok.Kind
	default:
		c.rep.Errorf(tok.Pos, "cannot combine with previous '%s' declaration specifier", specs.Storage)
	}
}

func (c *Checker) typeKeyword(specs *ast.Specifiers, tok token.Token) {
	words, slot := &specs.Keywords, &specs.Keywords.Base
	switch tok.Kind {
	case token.Signed, token.Unsigned:
		slot = &words.Sign
	case token.Short, token.Long:
		slot = &words.Width
	}
	switch {
	case specs.Type != nil:
		c.conflictingSpecifier(specs, tok.Pos)
	case tok.Kind == token.Complex && !words.Complex:
		words.Complex = true
	case *slot == token.EOF && tok.Kind != token.Complex:
		*slot = tok.Kind
	case *slot == token.Long && tok.Kind == token.Long && !words.Doubled:
		words.Doubled = true
	case *slot == tok.Kind && slot == &words.Sign, tok.Kind == token.Complex:
		c.rep.Warnf(tok.Pos, "duplicate-decl-specifier", "duplicate '%s' declaration specifier", tok.Kind)
	default:
		c.rep.Errorf(tok.Pos, "cannot combine with previous '%s' declaration specifier", *slot)
	}
}

func (c *Checker) conflictingSpecifier(specs *ast.Specifiers, pos diag.Pos) {
	if specs.Type != c.invalid {
		c.rep.Errorf(pos, "cannot combine with previous type specifier")
	}
}

// TypeSpecifier adds a specifier that names the whole type t.
func (c *Checker) TypeSpecifier(specs *ast.Specifiers, pos diag.Pos, t *types.Type) {
	if specs.HasType() {
		c.conflictingSpecifier(specs, pos)
		return
	}
	specs.Type = t
}

// TypedefName returns the type that an identifier names.
func (c *Checker) TypedefName(name ast.Ident) *types.Type {
	object, _ := c.lookup(name.Name)
	if object == nil || object.Kind != ast.Typedef {
		return c.UnknownType(name)
	}
	c.use(object, name.Pos)
	return object.Type
}

// UnknownType reports an identifier that stands where a type should.
func (c *Checker) UnknownType(name ast.Ident) *types.Type {
	word := c.spell(name.Name)
	if t, _ := c.lookupTag(name.Name); t != nil {
		c.rep.Errorf(name.Pos, "must use '%s' tag to refer to type '%s'", tagKeyword(t), word)
		return t
	}
	c.rep.Errorf(name.Pos, "unknown type name '%s'%s", word, c.suggestType(word))
	return c.invalid
}

// Typeof adds typeof(name), typeof_unqual(name) or _Atomic(name).
func (c *Checker) Typeof(specs *ast.Specifiers, keyword token.Token, name ast.TypeName) {
	t := name.Type
	switch keyword.Kind {
	case token.TypeofUnqual:
		t = t.Unqualified()
	case token.Atomic:
		if t.Quals != 0 {
			c.rep.Errorf(keyword.Pos, "_Atomic cannot be applied to qualified type %s", t.Quoted())
		}
		t = c.qualify(keyword.Pos, t, types.Atomic)
	}
	specs.Bounds = append(specs.Bounds, name.Bounds...)
	c.TypeSpecifier(specs, keyword.Pos, t)
}

// TypeOfExpr returns the type of the operand of typeof.
func (c *Checker) TypeOfExpr(e ast.Expr) ast.TypeName {
	name := ast.TypeName{Type: e.Type(), Pos: e.Info().Pos}
	if member, ok := e.(*ast.Member); ok && member.Field.IsBitField {
		c.reject(e, "invalid application of 'typeof' to bit-field")
	}
	if e.Type().IsVariablyModified() { // then it is evaluated (C23 6.7.3.6p4)
		effect := &ast.Comma{Node: ast.Over(e, c.size), X: c.value(e), Y: c.small(*e.Info(), c.size, 0)}
		name.Bounds = []ast.Bound{{Extent: &types.Extent{}, Len: effect}}
	}
	return name
}

// Alignas adds an alignment specifier (C17 6.7.5).
func (c *Checker) Alignas(specs *ast.Specifiers, e ast.Expr) {
	if value, ok := e.(*ast.IntConst); !ok || !value.Value.IsZero() {
		specs.Align = max(specs.Align, c.alignment(e))
	}
}

// maxAlignment is the most that ELF tools are known to honour.
const maxAlignment = 1 << 28

// alignment returns the value of a requested alignment, or 0 if it is invalid.
func (c *Checker) alignment(e ast.Expr) int64 {
	n, ok := c.smallConstant(e, "requested alignment")
	switch {
	case !ok:
	case n <= 0 || n&(n-1) != 0:
		c.reject(e, "requested alignment is not a power of 2")
	case n > maxAlignment:
		c.reject(e, "requested alignment must be %d bytes or smaller", maxAlignment)
	default:
		return n
	}
	return 0
}

// EndSpecifiers works out the type that the specifiers name.
func (c *Checker) EndSpecifiers(specs *ast.Specifiers) {
	if !specs.HasType() && specs.Storage == token.Auto && c.isC23() {
		specs.Inferred, specs.Storage = true, token.EOF
	}
	switch {
	case specs.Type != nil:
		specs.Inferred = false
	case specs.Keywords != ast.TypeKeywords{}:
		specs.Type, specs.Inferred = c.basicType(specs.Pos, specs.Keywords), false
	case specs.Inferred:
		specs.Type = c.invalid
	default:
		specs.Type, specs.Implicit = c.integer, true
	}
	specs.Type = c.qualify(specs.Pos, specs.Type, specs.Quals)
}

// basicType applies the list in C17 6.7.2p2.
func (c *Checker) basicType(pos diag.Pos, words ast.TypeKeywords) *types.Type {
	kind, width := types.Int, words.Width
	switch words.Base {
	case token.Void:
		kind = types.Void
	case token.Bool:
		kind = types.Bool
	case token.Char:
		kind = types.Char
	case token.Int128:
		kind = types.Int128
	case token.BitInt:
		if words.Width != token.EOF || words.Complex {
			c.rep.Errorf(pos, "'_BitInt' can be combined only with 'signed' or 'unsigned'")
		}
		return c.bitPreciseType(pos, words.Bits, words.Sign != token.Unsigned)
	case token.Float16:
		kind = types.Float16
	case token.Float:
		kind = types.Float
	case token.Float128:
		kind = types.Float128
	case token.Double:
		kind = types.Double
	}
	switch {
	case words == ast.TypeKeywords{Complex: true}:
		c.Extension(pos, "pedantic", "plain '_Complex'")
		kind = types.Double
	case width == token.EOF:
	case kind == types.Double && width == token.Long && !words.Doubled:
		kind = types.LongDouble
	case kind != types.Int:
		c.rep.Errorf(pos, "'%s %s' is invalid", width, kind)
	case width == token.Short:
		kind = types.Short
	case words.Doubled:
		kind = types.LongLong
	default:
		kind = types.Long
	}
	if words.Sign != token.EOF && (kind < types.Char || kind > types.Int128) {
		c.rep.Errorf(pos, "'%s' cannot be signed or unsigned", kind)
	} else if words.Sign != token.EOF {
		if kind = max(kind, types.SChar); words.Sign == token.Unsigned {
			kind++
		}
	}
	if !words.Complex {
		return c.types.Basic(kind)
	}
	if kind < types.Char || kind == types.Int128 || kind == types.UInt128 {
		c.rep.Errorf(pos, "'_Complex %s' is invalid", kind)
		return c.invalid
	}
	if c.types.Basic(kind).IsInteger() {
		c.Extension(pos, "gnu-complex-integer", "a complex integer type")
	}
	return c.types.ComplexOf(c.types.Basic(kind))
}

// qualify adds qualifiers to t, if C17 6.7.3 allows them.
func (c *Checker) qualify(pos diag.Pos, t *types.Type, q types.Qualifiers) *types.Type {
	if q == 0 || t.Kind == types.Invalid {
		return t
	}
	if inner := t.Innermost(); q&types.Restrict != 0 && (inner.Kind != types.Pointer || inner.Elem.Kind == types.Func) {
		c.rep.Errorf(pos, "restrict requires a pointer to an object (%s is invalid)", t.Quoted())
		q &^= types.Restrict
	}
	if q&types.Atomic != 0 && (t.Kind == types.Array || t.Kind == types.Func || t.IsBitPrecise()) {
		c.rep.Errorf(pos, "_Atomic cannot be applied to %s type %s", t.Kind, t.Quoted())
		q &^= types.Atomic
	}
	return t.Qualified(q)
}
