package lint

import "gocc/frontend/internal/ast"

// warnRecursion checks a function that calls itself before it has had any way to leave.
func (l *Linter) warnRecursion(function *ast.Object) {
	if function.Uses == 0 || function.Is(ast.InlineOnly) { // such a body calls the library's function of that name
		return
	}
	for _, s := range function.Body.Block.Stmts {
		recurses, mayLeave := false, false
		var visit func(ast.Expr)
		visit = func(e ast.Expr) {
			switch e := e.(type) {
			case *ast.Conditional, *ast.Logical, *ast.StmtExpr, *ast.Builtin:
				mayLeave = true
				return
			case *ast.Call:
				recurses = recurses || e.Callee() == function
			}
			mayLeave = mayLeave || ast.NeverReturns(e)
			ast.Operands(e, visit)
		}
		switch s.(type) {
		case *ast.ExprStmt, *ast.DeclStmt, *ast.Return:
			ast.Parts(s, visit, nil)
		default:
			return
		}
		if recurses && !mayLeave {
			l.rep.Warnf(function.Pos, "infinite-recursion", "all paths through '%s' call it again", function.Name)
		}
		if _, returns := s.(*ast.Return); recurses || mayLeave || returns {
			return
		}
	}
}
