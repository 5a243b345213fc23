package check

import (
	"slices"

	"gocc/frontend/internal/abi"
	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/token"
	"gocc/frontend/internal/types"
	"gocc/ir/diag"
)

// enclose makes n remember the labels in a statement that it holds.
func enclose(n *ast.StmtNode, inner ast.Stmt) {
	if inner != nil {
		info := inner.Info()
		n.HasLabel, n.HasCase = n.HasLabel || info.HasLabel, n.HasCase || info.HasCase
	}
}

// Block returns a compound statement.
func (c *Checker) Block(pos diag.Pos, stmts []ast.Stmt, end diag.Pos) *ast.Block {
	block := &ast.Block{StmtNode: ast.StmtNode{Pos: pos}, Stmts: stmts, End: end}
	for _, s := range stmts {
		enclose(&block.StmtNode, s)
	}
	return block
}

// ForEffect checks an expression whose value is not used.
func (c *Checker) ForEffect(e ast.Expr) ast.Expr {
	c.lint.Statement(e)
	c.lint.FullExpression(e)
	return c.value(e)
}

// ExprStmt returns an expression statement.
func (c *Checker) ExprStmt(e ast.Expr) ast.Stmt {
	return &ast.ExprStmt{StmtNode: ast.StmtNode{Pos: e.Info().First}, X: c.ForEffect(e)}
}

// If returns a selection.
func (c *Checker) If(pos diag.Pos, cond ast.Expr, then, otherwise ast.Stmt) ast.Stmt {
	s := &ast.If{StmtNode: ast.StmtNode{Pos: pos}, Cond: cond, Then: then, Else: otherwise}
	enclose(&s.StmtNode, then)
	enclose(&s.StmtNode, otherwise)
	return s
}

// LoopDeclaration checks what the first clause of a for statement has declared (C17 6.8.5p3).
func (c *Checker) LoopDeclaration(pos diag.Pos) {
	c.Since(token.C99, pos, "a declaration in a 'for' loop")
	for _, b := range c.innermostBindings() {
		if o := b.Object; o != nil && o.Kind != ast.Enumerator && !o.Is(ast.Automatic|ast.Implicit) && o.Type.Kind != types.Invalid {
			c.Since(token.C23, o.Pos, "declaring anything but an automatic variable in a 'for' loop")
		}
	}
}

// BeginLoop starts the body of a loop.
func (c *Checker) BeginLoop() { c.fn.loops++ }

// EndLoop gives loop its body.
func (c *Checker) EndLoop(loop *ast.Loop, body ast.Stmt) {
	c.fn.loops--
	loop.Body = body
	enclose(&loop.StmtNode, body)
}

// Break checks a break statement.
func (c *Checker) Break(pos diag.Pos) ast.Stmt {
	if c.fn.loops == 0 && len(c.fn.switches) == 0 {
		c.rep.Errorf(pos, "'break' statement not in loop or switch statement")
	}
	return &ast.Break{StmtNode: ast.StmtNode{Pos: pos}}
}

// Continue checks a continue statement.
func (c *Checker) Continue(pos diag.Pos) ast.Stmt {
	if c.fn.loops == 0 {
		c.rep.Errorf(pos, "'continue' statement not in loop statement")
	}
	return &ast.Continue{StmtNode: ast.StmtNode{Pos: pos}}
}

// Return checks a return statement, whose value may be nil (C17 6.8.6.4).
func (c *Checker) Return(pos diag.Pos, e ast.Expr, mustTail bool) ast.Stmt {
	s := &ast.Return{StmtNode: ast.StmtNode{Pos: pos}}
	if mustTail {
		s.Value, s.MustTail = e, c.checkTailCall(pos, e)
		return s
	}
	result, name := c.fn.body.Type.Elem, c.fn.object.Name
	if c.fn.object.Is(ast.NoReturn) {
		c.rep.Warnf(pos, "invalid-noreturn", "function '%s' declared 'noreturn' should not return", name)
	}
	switch {
	case e == nil && result.Kind != types.Void && result.Kind != types.Invalid:
		c.obsolete(pos, "return-mismatch", "non-void function '%s' should return a value", name)
	case e == nil:
	case result.Kind == types.Void:
		if e = c.value(e); e.Type().Kind != types.Void && !ast.IsBad(e) {
			ast.Underline(c.obsolete(pos, "return-mismatch", "void function '%s' should not return a value", name), e)
		} else if !ast.IsBad(e) {
			c.Extension(pos, "pedantic", "returning a void expression")
		}
		s.Value = c.convert(e, c.void)
	default:
		s.Value = c.assignable(e, result, returning)
		c.lint.Return(s.Value)
	}
	return s
}

// checkTailCall reports an error unless e is a call that can take over the frame of the current function.
func (c *Checker) checkTailCall(pos diag.Pos, e ast.Expr) bool {
	call, isCall := e.(*ast.Call)
	if !isCall {
		if e == nil || !ast.IsBad(e) {
			c.rep.Errorf(pos, "'musttail' attribute requires that the result is that of a function call")
		}
		return false
	}
	own, other := c.fn.body.Type, call.Func.Type().Elem
	travelsAlike := func(a, b *types.Type) bool {
		return a.Kind == types.Pointer && b.Kind == types.Pointer || types.CompatibleUnqualified(a, b)
	}
	isCopied := func(t *types.Type) bool {
		return abi.Convention{Calls: own.Sig.Convention}.IsByReference(t)
	}
	switch {
	case own.Sig.Variadic || other.Sig.Variadic || !other.Sig.Prototype:
		c.reject(e, "'musttail' attribute requires prototypes with no '...'")
	case own.Sig.Convention != other.Sig.Convention || !travelsAlike(own.Elem, other.Elem) || !slices.EqualFunc(own.Sig.Params, other.Sig.Params, travelsAlike):
		c.reject(e, "cannot make a tail call from a function of type %s to one of type %s", own.Quoted(), other.Quoted())
	case slices.ContainsFunc(other.Sig.Params, isCopied):
		c.reject(e, "cannot make a tail call with an argument that is passed as the address of a copy")
	}
	for g := c.fn.guard; g != nil; g = g.Outer {
		if g.Unwind {
			c.rep.Errorf(pos, "cannot make a tail call from here").Notef(g.Pos, "the cleanup of this variable must run after the call")
		}
	}
	return true
}

// switchState is a switch statement whose body is being read.
type switchState struct {
	stmt  *ast.Switch
	enum  *types.Enum // of its value before promotion
	guard *ast.Guard
}

// BeginSwitch starts the body of a switch statement (C17 6.8.4.2).
func (c *Checker) BeginSwitch(pos diag.Pos, e ast.Expr) {
	if e = c.value(e); !e.Type().IsInteger() {
		e = c.reject(e, "statement requires expression of integer type (%s invalid)", e.Type().Quoted())
	}
	stmt := &ast.Switch{StmtNode: ast.StmtNode{Pos: pos}, Value: c.promote(e)}
	c.fn.switches = append(c.fn.switches, &switchState{stmt, e.Type().Enum, c.fn.guard})
}

// enclosingSwitch returns the statement that a case label at pos belongs to, or nil.
func (c *Checker) enclosingSwitch(pos diag.Pos, keyword string) *ast.Switch {
	if len(c.fn.switches) == 0 {
		c.rep.Errorf(pos, "'%s' statement not in switch statement", keyword)
		return nil
	}
	s := c.fn.switches[len(c.fn.switches)-1]
	if guard := c.fn.guard; guard != s.guard {
		c.rep.Errorf(pos, "cannot jump from switch statement to this case label").Notef(guard.Pos, "jump bypasses %s", guard.Reason)
	}
	return s.stmt
}

// Case checks a case label. If high is not nil, it is GNU C's low ... high.
func (c *Checker) Case(pos diag.Pos, low, high ast.Expr) ast.Stmt {
	s := c.enclosingSwitch(pos, "case")
	first := c.integerConstant(low, "case value")
	last := first
	if high != nil {
		c.Extension(pos, "gnu-case-range", "a case range")
		last = c.integerConstant(high, "case value")
	}
	if s == nil || first == nil || last == nil || ast.IsBad(s.Value) {
		return nil
	}
	t := s.Value.Type()
	label := &ast.Case{
		StmtNode: ast.StmtNode{Pos: low.Info().Pos, HasCase: true}, Index: len(s.Cases),
		Low: first.Value.Wrap(t.Bits(), t.IsSigned()), High: last.Value.Wrap(t.Bits(), t.IsSigned()),
	}
	if !first.Value.Wrap(first.Typ.Bits(), true).Fits(t.Bits()+1, true) {
		c.warn(low, "switch", "case value %s becomes %s in the type of the condition", first.Value.Big(), label.Low.Big())
	}
	if label.Low.Cmp(label.High) > 0 {
		c.warn(low, "switch", "empty case range specified")
		return nil
	}
	s.Cases = append(s.Cases, label)
	return label
}

// Default checks a default label.
func (c *Checker) Default(pos diag.Pos) ast.Stmt {
	s := c.enclosingSwitch(pos, "default")
	if s == nil {
		return nil
	}
	if s.Default != nil {
		c.rep.Errorf(pos, "multiple default labels in one switch").Notef(s.Default.Pos, "previous default label is here")
	}
	s.Default = &ast.Case{StmtNode: ast.StmtNode{Pos: pos, HasCase: true}, Index: -1}
	return s.Default
}

// EndSwitch ends the statement that BeginSwitch started.
func (c *Checker) EndSwitch(body ast.Stmt) ast.Stmt {
	state := c.fn.switches[len(c.fn.switches)-1]
	c.fn.switches = c.fn.switches[:len(c.fn.switches)-1]
	s := state.stmt
	s.Body = body
	enclose(&s.StmtNode, body)
	s.HasCase = false

	sorted := slices.Clone(s.Cases)
	slices.SortStableFunc(sorted, func(a, b *ast.Case) int { return a.Low.Cmp(b.Low) })
	for i := 1; i < len(sorted); i++ {
		if earlier, later := sorted[i-1], sorted[i]; later.Low.Cmp(earlier.High) <= 0 {
			c.rep.Errorf(later.Pos, "duplicate case value '%s'", later.Low.Big()).Notef(earlier.Pos, "previous case defined here")
		}
	}
	if state.enum != nil && s.Default == nil {
		c.lint.EnumSwitch(s, state.enum, sorted)
	}
	return s
}
