package lower

import (
	"gocc/frontend/internal/ast"
	"gocc/ir"
)

func (f *function) stmt(s ast.Stmt) {
	if s == nil || !f.isLive() && !s.Info().IsJumpTarget() {
		return
	}
	switch s := s.(type) {
	case *ast.Block:
		f.block(s, nil)
	case *ast.ExprStmt:
		f.discard(s.X)
	case *ast.If:
		f.ifStatement(s)
	case *ast.Loop:
		f.loop(s)
	case *ast.Switch:
		f.switchStatement(s)
	case *ast.Case:
		f.caseLabel(s)
	case *ast.Label:
		f.enter(f.labelBlock(s))
	case *ast.Return:
		f.returnStatement(s)
	case *ast.Asm:
		f.asm(s)
	default:
		f.jumpStatement(s)
	}
}

// block translates a scope. If inside is not nil, it runs before the scope ends.
func (f *function) block(s *ast.Block, inside func()) {
	outer, depth := f.scope, len(f.cleanups)
	defer func(mode ast.FloatMode) { f.floatMode = mode }(f.floatMode)
	if f.debug != nil && declaresAnything(s) {
		f.scope = f.innerScope(f.position(s.Pos))
	}
	// A jump into the block could bypass the start of a lifetime.
	f.statements(s, (f.Optimize || f.fn.Has(ir.SanitizeAddress)) && !s.IsJumpTarget())
	if inside != nil {
		inside()
	}
	if len(f.cleanups) > depth {
		f.at(s.End)
		f.unwind(depth, allCleanups)
	}
	f.scope, f.cleanups = outer, f.cleanups[:depth]
}

func declaresAnything(s *ast.Block) bool {
	for _, inner := range s.Stmts {
		if decl, ok := inner.(*ast.DeclStmt); ok && decl.Object != nil {
			return true
		}
	}
	return false
}

func (f *function) statements(s *ast.Block, markLifetimes bool) {
	if f.debug != nil {
		f.debug.confine(s.Types, f.scope)
	}
	for _, inner := range s.Stmts {
		switch inner := inner.(type) {
		case *ast.DeclStmt:
			f.declaration(inner, markLifetimes)
		case *ast.FloatPragma:
			f.floatMode = inner.Mode
		default:
			f.stmt(inner)
		}
	}
}

// ifStatement translates a whole chain of else-ifs, which share their end.
func (f *function) ifStatement(s *ast.If) {
	end := f.fn.NewBlock("if.end")
	for {
		then, otherwise := f.fn.NewBlock("if.then"), end
		if s.Else != nil {
			otherwise = f.fn.NewBlock("if.else")
		}
		f.branch(s.Cond, then, otherwise, unknown)
		f.resume(then)
		if f.stmt(s.Then); s.Else == nil {
			break
		}
		f.jump(end)
		f.resume(otherwise)
		next, chained := s.Else.(*ast.If)
		if !chained {
			f.stmt(s.Else)
			break
		}
		s = next
	}
	f.resume(end)
}

func (f *function) loop(s *ast.Loop) {
	exit, next := f.newTarget("loop.end"), f.newTarget("loop.next")
	constant, isConstant := s.Cond.(*ast.IntConst)
	if isConstant && constant.Value.IsZero() && s.TestLast { // the wrapper of a macro
		f.loopBody(s.Body, exit, exit)
		f.resume(exit.block)
		return
	}
	f.at(s.Pos)
	header := f.fn.NewBlock("loop")
	f.enter(header)
	entries := len(header.Preds())
	if s.Cond != nil && !s.TestLast {
		body := f.fn.NewBlock("loop.body")
		f.branch(s.Cond, body, f.blockOf(exit), unknown)
		f.resume(body)
	}
	f.loopBody(s.Body, exit, next)
	if f.resume(next.block) && s.Step != nil {
		f.discard(s.Step)
	}
	if s.TestLast {
		f.branch(s.Cond, header, f.blockOf(exit), unknown)
	} else {
		f.at(s.Pos)
		f.jump(header)
	}
	flags := s.Hints
	if f.FiniteLoops && s.Cond != nil && !isConstant {
		flags |= ir.MustProgress
	}
	for _, latch := range header.Preds()[entries:] {
		latch.Terminator().Flags |= flags
	}
	f.resume(exit.block)
}

func (f *function) loopBody(body ast.Stmt, exit, next *target) {
	breakTo, continueTo := f.breakTo, f.continueTo
	f.breakTo, f.continueTo = exit, next
	f.stmt(body)
	f.breakTo, f.continueTo = breakTo, continueTo
}

func (f *function) jumpStatement(s ast.Stmt) {
	f.at(s.Info().Pos)
	switch s := s.(type) {
	case *ast.Break:
		f.exit(f.blockOf(f.breakTo), f.breakTo.cleanups, allCleanups)
	case *ast.Continue:
		f.exit(f.blockOf(f.continueTo), f.continueTo.cleanups, allCleanups)
	case *ast.Goto:
		f.exit(f.labelBlock(s.Label), f.cleanupsAt(s.Label), callCleanup|restoreStack)
	case *ast.IndirectGoto:
		address := f.expr(s.Target)
		f.computedGotos = f.suspend(f.computedGotos, address)
	}
}
