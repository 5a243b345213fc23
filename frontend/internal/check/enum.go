package check

import (
	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/attribute"
	"gocc/frontend/internal/constant"
	"gocc/frontend/internal/token"
	"gocc/frontend/internal/types"
)

func (c *Checker) fixUnderlying(tag Tag, enum *types.Enum) {
	switch t := tag.Underlying; {
	case t == nil || t.Kind == types.Invalid:
	case !t.IsInteger() || t.Enum != nil || t.Size() > 8 || t.IsBitPrecise():
		c.rep.Errorf(tag.Pos, "%s is an invalid underlying type for an enumeration", t.Quoted())
	default:
		enum.SetUnderlying(t)
		enum.Fixed = true
	}
}

// EnumBuilder collects the enumerators of an enumeration.
type EnumBuilder struct {
	c         *Checker
	t         *types.Type
	values    []*ast.IntConst
	objects   []*ast.Object
	low, high constant.Int
}

// BeginEnum starts the definition of an enumeration.
func (c *Checker) BeginEnum(tag Tag) *EnumBuilder { return &EnumBuilder{c: c, t: c.defineTag(tag)} }

// Enumerator adds an enumerator, whose value may be nil (C23 6.7.3.3).
func (b *EnumBuilder) Enumerator(name ast.Ident, attrs []ast.Attribute, e ast.Expr) {
	c := b.c
	var value constant.Int
	if n := len(b.values); n > 0 {
		value = b.values[n-1].Value.Add(constant.Int64(1))
	}
	t := c.long
	if e != nil {
		if known := c.integerConstant(e, "enumerator value"); known != nil {
			value, t = known.Value, known.Typ
		}
	}
	switch {
	case b.t.Enum.Fixed:
		if t = b.t; !value.Fits(t.Bits(), t.IsSigned()) {
			c.rep.Errorf(name.Pos, "enumerator value %s is not representable in the underlying type '%s'", value.Big(), t.Kind)
		}
	case value.Fits(32, true):
		t = c.integer
	case t.IsBitPrecise() && value.Fits(64, true):
		t = c.long
	case !value.Fits(64, true):
		if t = c.size; !value.Fits(64, false) {
			c.rep.Errorf(name.Pos, "enumerator value is too large for any integer type")
		}
	}
	if !b.t.Enum.Fixed && t != c.integer {
		c.Since(token.C23, name.Pos, "an enumerator beyond the range of 'int'")
	}
	object := c.newObject(ast.Enumerator, name, t)
	known := &ast.IntConst{Node: at(name.Pos, t), Value: value}
	object.Value = known
	c.applyAttributes(object, attrs)
	c.bindNew(name.Name, object)
	b.values, b.objects = append(b.values, known), append(b.objects, object)
	b.t.Enum.Enumerators = append(b.t.Enum.Enumerators, types.Enumerator{Name: object.Name, Value: value.Int64()})
	if value.Cmp(b.low) < 0 {
		b.low = value
	}
	if value.Cmp(b.high) > 0 {
		b.high = value
	}
}

// End chooses the underlying type as gcc does, and returns the enumeration.
func (b *EnumBuilder) End(attrs []ast.Attribute) *types.Type {
	attrs = b.c.applicable(attribute.Enum, nil, attrs)
	b.t.Enum.Deprecated, b.t.Enum.NoDiscard = hasAttribute(attrs, "deprecated"), hasAttribute(attrs, "warn_unused_result")
	b.c.unit.Enums = append(b.c.unit.Enums, b.t)
	if b.t.Enum.Fixed {
		return b.t
	}
	size, signed := b.c.smallestEnumSize(attrs), b.low.IsNegative()
	for size < 8 && (!b.low.Fits(int(size)*8, signed) || !b.high.Fits(int(size)*8, signed)) {
		size *= 2
	}
	b.t.Enum.SetUnderlying(b.c.types.Integer(size, signed))
	allChange := b.c.isC23() && (!b.low.Fits(32, true) || !b.high.Fits(32, true)) // C23 6.7.3.3p15
	for i, value := range b.values {
		if allChange || !value.Value.Fits(32, true) {
			b.objects[i].Type = b.t
		}
	}
	return b.t
}
