package builtin

import (
	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/constant"
	"gocc/frontend/internal/token"
	"gocc/frontend/internal/types"
)

// The bits of the mode of __builtin_object_size.
const (
	memberOnly = 1 << iota // the bytes left in the member, rather than in the whole object
	lowerBound
)

// objectSize answers from what the argument's own form shows, and otherwise leaves the question to the optimizer.
func (c *Expander) objectSize(call invocation) ast.Expr {
	n, p, bits := call.Node, call.args[0], c.constantIn(call.args[1], 0, memberOnly|lowerBound)
	mode, isDynamic := c.small(n, c.integer, bits), call.name == "__builtin_dynamic_object_size"
	if ast.HasSideEffects(p) { // it must not be evaluated
		return c.Constants().UnknownSize(n, mode)
	}
	origin, offset := c.origin(p)
	if counted := c.countedSize(n, origin); counted != nil && isDynamic {
		return c.remainder(n, counted, offset)
	}
	if m := addressedMember(origin); m != nil && bits&memberOnly != 0 && !m.IsOpenEnded(c.strictFlexArrays) {
		if isDynamic || ast.IsConstant(offset) {
			return c.remainder(n, c.small(n, c.long, m.Typ.Size()), offset)
		}
	}
	if base, start := c.Constants().Target(p); base != nil && hasFixedSize(base.Type()) {
		// Where the whole object is all that is known, its member may end sooner.
		if bits != memberOnly|lowerBound || addressedMember(origin) == nil {
			return c.remainder(n, c.small(n, c.long, base.Type().Size()), c.small(n, c.long, start))
		}
	}
	if bits == memberOnly|lowerBound { // the optimizer knows nothing of members
		return c.small(n, c.size, 0)
	}
	return c.operation(n, call.op, p, mode, c.intConst(ast.Typed(n, c.integer), constant.Bool(isDynamic)))
}

func hasFixedSize(t *types.Type) bool { return t.Size() > 0 && (!t.IsRecord() || !t.Record.Flexible) }

// remainder returns the bytes from offset up to size, which are longs; none if offset is outside.
func (c *Expander) remainder(n ast.Node, size, offset ast.Expr) ast.Expr {
	size, offset = ast.Share(size), ast.Share(offset)
	isInside := c.Operate(n, token.Amp, c.Operate(n, token.GreaterEq, offset, c.small(n, c.long, 0)), c.Operate(n, token.Less, offset, size))
	return c.Convert(c.Conditional(n.Pos, isInside, c.Operate(n, token.Minus, size, offset), c.small(n, c.long, 0)), c.size)
}

// origin takes the casts and steps off the pointer p, and returns what is left with the bytes that they add.
func (c *Expander) origin(p ast.Expr) (start, offset ast.Expr) {
	n := *p.Info()
	switch p := p.(type) {
	case *ast.Convert:
		if p.X.Type().Kind == types.Pointer {
			return c.origin(p.X)
		}
	case *ast.AddrOf:
		if element, ok := p.X.(*ast.Deref); ok {
			return c.origin(element.X)
		}
	case *ast.PtrAdd:
		if !p.Typ.Elem.HasVariableSize() {
			step := token.Plus
			if p.Subtract {
				step = token.Minus
			}
			start, offset = c.origin(p.Ptr)
			return start, c.Operate(n, step, offset, c.Operate(n, token.Star, p.Index, c.small(n, c.long, p.Typ.Elem.Size())))
		}
	}
	return p, c.small(n, c.long, 0)
}

// addressedMember returns the member that p is the address of, or nil.
func addressedMember(p ast.Expr) *ast.Member {
	address, ok := p.(*ast.AddrOf)
	if !ok {
		return nil
	}
	m, _ := address.X.(*ast.Member)
	return m
}

// countedMember returns the flexible array member or the pointer member whose value is p, or nil.
func countedMember(p ast.Expr) *ast.Member {
	if load, ok := p.(*ast.Load); ok {
		m, _ := load.X.(*ast.Member)
		return m
	}
	if m := addressedMember(p); m != nil && m.Typ.Kind == types.Array {
		return m
	}
	return nil
}

// counter returns the member that a counted_by attribute ties to m, in the same object, or nil.
func counter(m *ast.Member) ast.Expr {
	if m == nil || m.Field.CountedBy == "" {
		return nil
	}
	record := m.X
	for outer, ok := record.(*ast.Member); ok && outer.Field.IsAnonymous(); outer, ok = record.(*ast.Member) {
		record = outer.X
	}
	for {
		field := record.Type().Record.Lookup(m.Field.CountedBy)
		if field == nil || !field.IsAnonymous() && !field.Type.IsInteger() {
			return nil
		}
		n := m.Node
		n.Typ = field.Type.Qualified(record.Type().Quals)
		record = &ast.Member{Node: n, X: record, Field: field}
		if !field.IsAnonymous() {
			return record
		}
	}
}

// countedSize returns the bytes at p by the count of its member, as a long, or nil if it has none.
func (c *Expander) countedSize(n ast.Node, p ast.Expr) ast.Expr {
	m := countedMember(p)
	count := counter(m)
	if count == nil {
		return nil
	}
	unit := m.Typ.Elem.Size()
	if m.Field.CountsBytes {
		unit = 1
	}
	return c.Operate(n, token.Star, c.Convert(c.Value(count), c.long), c.small(n, c.long, unit))
}

// counterAddress returns the address of the count of a member or, if it has none, a null void pointer.
func (c *Expander) counterAddress(call invocation) ast.Expr {
	m, ok := call.args[0].(*ast.Member)
	if !ok || m.Typ.Kind != types.Array && m.Typ.Kind != types.Pointer || ast.HasSideEffects(m) {
		return c.reject(call.args[0], "the argument of '%s' must name a flexible array or pointer member, with no side effects", call.name)
	}
	if count := counter(m); count != nil {
		return c.Unary(token.Token{Kind: token.Amp, Pos: call.Pos}, count)
	}
	return c.small(call.Node, c.void.Pointer(), 0)
}
