package parse

import (
	"cmp"
	"slices"

	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/token"
	"gocc/frontend/internal/types"
	"gocc/ir/diag"
)

// emit adds a statement to the block being read.
func (p *parser) emit(s ast.Stmt) {
	if s != nil {
		p.stmts = append(p.stmts, s)
	}
}

// gather makes a block of the statements emitted since there were start of them.
func (p *parser) gather(pos diag.Pos, start int) *ast.Block {
	block := p.c.Block(pos, slices.Clone(p.stmts[start:]), p.prev.Pos)
	p.stmts = p.stmts[:start]
	return block
}

// blockItems parses a compound statement in the current scope. If wantResult,
// it returns a final expression statement apart.
func (p *parser) blockItems(wantResult bool) (block *ast.Block, result ast.Expr) {
	// Pragmas are obeyed as the token after them is fetched, so the mode of
	// the code around is saved before one brace is taken, and restored before the other.
	outerMode := p.c.FloatMode()
	mode := outerMode
	open, start := p.next(), len(p.stmts)
	for p.accept(token.Label) {
		for more := true; more; more = p.accept(token.Comma) {
			p.c.DeclareLabel(p.identifier())
		}
		p.semicolon("label declaration")
	}
	for !p.at(token.RBrace) && !p.at(token.EOF) {
		if p.c.FloatMode() != mode {
			mode = p.c.FloatMode()
			p.emit(p.c.FloatPragma())
		}
		x := p.blockItem()
		for wantResult && p.accept(token.Semi) {
		}
		if wantResult && p.at(token.RBrace) {
			result = x
		} else if x != nil {
			p.emit(p.c.ExprStmt(x))
		}
	}
	p.c.SetFloatMode(outerMode)
	p.close(open)
	block = p.gather(open.Pos, start)
	block.Types = p.c.TakeLocalTypes()
	return block, result
}

// blockItem parses and emits a label, declaration or statement, but returns the
// expression of an expression statement.
func (p *parser) blockItem() ast.Expr {
	if p.extensions() {
		defer p.c.Excuse(p.c.Excuse(true))
	}
	attrs := p.attributes(nil)
	switch {
	case p.label(attrs):
		if p.at(token.RBrace) || p.startsDeclaration() && !p.at(token.Attribute) && p.peek().Kind != token.Colon {
			p.c.Since(token.C23, p.prev.Pos, "a label with no statement")
		}
	case p.startsDeclaration():
		p.declaration(attrs)
	default:
		return p.statement(attrs)
	}
	return nil
}

// label parses and emits a label, if there is one, which attrs came before.
func (p *parser) label(attrs []ast.Attribute) bool {
	switch {
	case p.at(token.Ident) && p.peek().Kind == token.Colon:
		name := p.identifier()
		p.next()
		attrs = p.gnuAttributes(attrs)
		if i := slices.IndexFunc(attrs, func(a ast.Attribute) bool { return a.Name == "musttail" || a.Name == "fallthrough" }); i >= 0 {
			p.held, attrs = attrs[i:], attrs[:i]
		}
		p.emit(p.c.Label(name, attrs))
		return true
	case p.at(token.Case):
		pos := p.next().Pos
		var high ast.Expr
		low := p.conditional()
		if p.accept(token.Ellipsis) {
			high = p.conditional()
		}
		p.emit(p.c.Case(pos, low, high))
	case p.at(token.Default):
		p.emit(p.c.Default(p.next().Pos))
	default:
		return false
	}
	p.expect(token.Colon)
	return true
}

// substatement parses the body of a selection or loop, which is a scope (C17 6.8.4p3).
func (p *parser) substatement() ast.Stmt {
	if p.at(token.LBrace) {
		return p.compoundStatement()
	}
	pos, start := p.tok.Pos, len(p.stmts)
	p.nest(&p.stmtDepth)
	p.c.OpenScope()
	attrs := p.attributes(nil)
	for p.label(attrs) {
		attrs = p.attributes(nil)
	}
	if x := p.statement(attrs); x != nil {
		p.emit(p.c.ExprStmt(x))
	}
	p.c.CloseScope()
	p.stmtDepth--
	switch len(p.stmts) - start {
	case 0:
		return nil
	case 1:
		only := p.stmts[start]
		p.stmts = p.stmts[:start]
		return only
	}
	return p.gather(pos, start)
}

// guarded parses the body of the statement at head, and warns if the next one is indented as if it were in it too.
func (p *parser) guarded(head diag.Pos, keyword string) ast.Stmt {
	first := p.tok
	body := p.substatement()
	switch next := p.tok; {
	case first.Kind == token.LBrace, keyword == "do", next.Kind == token.Else, next.Kind == token.RBrace, next.Kind == token.Semi:
	case head.InMacro() || first.Pos.InMacro() || next.Pos.InMacro() || !p.rep.Enabled(head, "misleading-indentation"):
	default:
		outer, inner, after := p.rep.Sources.Position(head), p.rep.Sources.Position(first.Pos), p.rep.Sources.Position(next.Pos)
		adjacent := after.Line == p.rep.Sources.Position(p.prev.Pos).Line+1 // so no directive lies between
		indentation := p.rep.Sources.Indentation
		if adjacent && inner.Line > outer.Line && indentation(first.Pos) > indentation(head) && indentation(next.Pos) == indentation(first.Pos) {
			p.rep.Warnf(next.Pos, "misleading-indentation", "statement is indented as if it were part of the previous '%s'", keyword).
				Notef(head, "that '%s' is here", keyword)
		}
	}
	return body
}

func (p *parser) compoundStatement() ast.Stmt {
	p.nest(&p.stmtDepth)
	p.c.OpenScope()
	block, _ := p.blockItems(false)
	p.c.CloseScope()
	p.stmtDepth--
	return block
}

func (p *parser) statementExpression() ast.Expr {
	if !p.c.BeginStmtExpr(p.tok.Pos) {
		p.skipBalanced()
		return p.c.Bad(p.prev.Pos)
	}
	return p.c.EndStmtExpr(p.blockItems(true))
}

// statement parses and emits a statement that has no label, but returns the
// expression of an expression statement.
func (p *parser) statement(attrs []ast.Attribute) ast.Expr {
	attrs = append(p.held, attrs...)
	mustTail := p.c.StatementAttributes(attrs, p.at(token.Return))
	p.held = nil
	switch p.tok.Kind {
	case token.Semi:
		if slices.ContainsFunc(attrs, func(a ast.Attribute) bool { return a.Name == "fallthrough" }) {
			p.emit(&ast.Block{StmtNode: ast.StmtNode{Pos: p.tok.Pos}, End: p.tok.Pos, FallsThrough: true})
		}
		p.semicolon("statement")
	case token.LBrace:
		p.emit(p.compoundStatement())
	case token.If:
		p.emit(p.ifStatement())
	case token.Switch:
		p.emit(p.switchStatement())
	case token.While, token.Do, token.For:
		p.emit(p.loop())
	case token.Goto, token.Break, token.Continue, token.Return:
		p.emit(p.jump(mustTail))
	case token.Asm:
		p.emit(p.asmStatement())
	default:
		first := p.tok
		x := p.expression()
		if p.prev == first && x.Type().Kind == types.Invalid && !p.at(token.Semi) {
			p.recovering = true // the undeclared name may be a misspelled keyword
		}
		if !p.prev.Pos.InMacro() && p.prev.Flags&token.Argument == 0 {
			p.lint.SelfAssignment(x)
		}
		p.semicolon("expression")
		return x
	}
	return nil
}

func (p *parser) parenthesized() ast.Expr {
	open := p.open()
	x := p.expression()
	p.close(open)
	return x
}

// ifStatement reads a chain of else-ifs in a loop, since that is not nesting.
func (p *parser) ifStatement() ast.Stmt {
	type arm struct {
		pos  diag.Pos
		cond ast.Expr
		then ast.Stmt
	}
	arms := make([]arm, 0, 4)
	var rest ast.Stmt
	var firstElse diag.Pos
	entry := p.lint.Reachability()
	for {
		p.c.OpenScope()
		pos := p.next().Pos
		cond := p.c.Condition(p.parenthesized())
		if p.at(token.Semi) && p.tok.Pos == p.prev.Pos+1 && !p.tok.Pos.InMacro() && p.peek().Kind != token.Else {
			p.rep.Warnf(p.tok.Pos, "empty-body", "if statement has empty body")
		}
		outer := p.lint.Branch(cond, true)
		unbraced := p.at(token.If)
		then := p.guarded(pos, "if")
		arms = append(arms, arm{pos, cond, then})
		p.lint.Rejoin(outer)
		if !p.accept(token.Else) {
			if inner, ok := then.(*ast.If); ok && unbraced && inner.Else != nil && !inner.Pos.InMacro() {
				p.rep.Warnf(p.lastElse, "dangling-else", "add explicit braces to avoid a dangling else")
			}
			break
		}
		firstElse = cmp.Or(firstElse, p.prev.Pos)
		p.lint.Branch(cond, false)
		if !p.at(token.If) {
			rest = p.substatement()
			break
		}
	}
	p.lastElse = firstElse
	p.lint.Rejoin(entry)
	for _, arm := range slices.Backward(arms) {
		rest = p.c.If(arm.pos, arm.cond, arm.then, rest)
		p.c.CloseScope()
	}
	return rest
}

func (p *parser) switchStatement() ast.Stmt {
	p.c.OpenScope()
	defer p.c.CloseScope()
	keyword, value := p.next(), p.parenthesized()
	p.c.BeginSwitch(keyword.Pos, value)
	defer p.lint.Rejoin(p.lint.Switch(value))
	return p.c.EndSwitch(p.substatement())
}

func (p *parser) loop() ast.Stmt {
	hints := p.hintsAt[p.tok.Pos]
	keyword, start := p.next(), len(p.stmts)
	loop := &ast.Loop{StmtNode: ast.StmtNode{Pos: keyword.Pos}, TestLast: keyword.Kind == token.Do, Hints: hints}
	if hints != 0 {
		p.hintedLoops = append(p.hintedLoops, loop)
	}
	p.c.OpenScope()
	defer p.c.CloseScope()
	switch keyword.Kind {
	case token.While:
		loop.Cond = p.c.Condition(p.parenthesized())
	case token.For:
		p.forClauses(loop)
	}
	p.c.BeginLoop()
	p.c.EndLoop(loop, p.guarded(keyword.Pos, keyword.Kind.String()))
	if loop.TestLast {
		if p.accept(token.While) {
			loop.Cond = p.c.Condition(p.parenthesized())
		} else {
			p.errorf(p.tok.Pos, "expected 'while' in do/while loop").Notef(keyword.Pos, "to match this 'do'")
		}
		p.semicolon("do/while statement")
	}
	if len(p.stmts) == start {
		return loop
	}
	p.emit(loop)
	return p.gather(keyword.Pos, start)
}

// forClauses emits the first clause of a for statement, and gives loop the others.
func (p *parser) forClauses(loop *ast.Loop) {
	open := p.open()
	if p.extensions() {
		defer p.c.Excuse(p.c.Excuse(true))
	}
	switch {
	case p.accept(token.Semi):
	case p.startsDeclaration() || p.startsAttribute():
		p.declaration(p.attributes(nil))
		p.c.LoopDeclaration(open.Pos)
	default:
		p.emit(p.c.ExprStmt(p.expression()))
		p.expect(token.Semi)
	}
	if !p.at(token.Semi) {
		loop.Cond = p.c.Condition(p.expression())
	}
	if p.expect(token.Semi) && !p.at(token.RParen) {
		loop.Step = p.c.ForEffect(p.expression())
	}
	p.close(open)
}

func (p *parser) jump(mustTail bool) (s ast.Stmt) {
	keyword := p.next()
	switch {
	case keyword.Kind == token.Goto && p.accept(token.Star):
		s = p.c.IndirectGoto(keyword.Pos, p.expression())
	case keyword.Kind == token.Goto:
		s = p.c.Goto(keyword.Pos, p.identifier())
	case keyword.Kind == token.Break:
		s = p.c.Break(keyword.Pos)
	case keyword.Kind == token.Continue:
		s = p.c.Continue(keyword.Pos)
	case p.at(token.Semi):
		s = p.c.Return(keyword.Pos, nil, mustTail)
	default:
		s = p.c.Return(keyword.Pos, p.expression(), mustTail)
	}
	if !p.at(token.Semi) || p.recovering {
		p.semicolon(keyword.Kind.String() + " statement")
	} else {
		p.next()
	}
	return s
}

// asmStatement parses asm qualifiers (template : outputs : inputs : clobbers : labels).
func (p *parser) asmStatement() ast.Stmt {
	asm := &ast.Asm{StmtNode: ast.StmtNode{Pos: p.next().Pos}}
	isGoto := false
	for p.at(token.Volatile) || p.at(token.Inline) || p.at(token.Goto) {
		asm.Volatile = asm.Volatile || !p.at(token.Inline)
		isGoto = p.next().Kind == token.Goto || isGoto
	}
	open := p.open()
	template := p.text()
	extended := p.acceptColon()
	if extended {
		asm.Outputs = p.asmOperands()
	}
	if p.acceptColon() {
		asm.Inputs = p.asmOperands()
	}
	for more := p.acceptColon() && p.at(token.StringLit); more; more = p.accept(token.Comma) {
		asm.Clobbers = append(asm.Clobbers, p.text())
	}
	var labels []ast.Ident
	for more := isGoto && p.acceptColon(); more; more = p.accept(token.Comma) {
		labels = append(labels, p.identifier())
	}
	p.close(open)
	malformed := p.recovering
	if p.semicolon("asm statement"); malformed {
		return nil
	}
	return p.c.Asm(asm, template, extended, labels)
}

func (p *parser) asmOperands() (operands []*ast.AsmOperand) {
	for more := p.at(token.StringLit) || p.at(token.LBracket); more; more = p.accept(token.Comma) {
		operand := &ast.AsmOperand{}
		if p.at(token.LBracket) {
			open := p.next()
			operand.Name = p.table.String(p.identifier().Name)
			p.close(open)
		}
		operand.Pos = p.tok.Pos
		operand.Constraint = p.text()
		operand.X = p.parenthesized()
		operands = append(operands, operand)
	}
	return operands
}
