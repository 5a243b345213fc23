package ast

import (
	"slices"

	"gocc/frontend/internal/types"
)

// Operands calls visit for each expression directly below e, in the order of
// evaluation. It does not enter the statements of a StmtExpr.
func Operands(e Expr, visit func(Expr)) {
	each := func(operands ...Expr) {
		for _, operand := range operands {
			if operand != nil {
				visit(operand)
			}
		}
	}
	switch e := e.(type) {
	case *Load:
		each(e.X)
	case *AddrOf:
		each(e.X)
	case *Deref:
		each(e.X)
	case *Member:
		each(e.X)
	case *Convert:
		each(e.X)
	case *Splat:
		each(e.X)
	case *Unary:
		each(e.X)
	case *Shared:
		each(e.X)
	case *Lane:
		each(e.X, e.Index)
	case *Assign:
		each(e.Value, e.Target)
	case *Update:
		each(e.Operand, e.Target)
	case *MakeComplex:
		each(e.Real, e.Imag)
	case *Binary:
		each(e.X, e.Y)
	case *Compare:
		each(e.X, e.Y)
	case *Logical:
		each(e.X, e.Y)
	case *PtrAdd:
		each(e.Ptr, e.Index)
	case *PtrDiff:
		each(e.X, e.Y)
	case *Comma:
		each(e.X, e.Y)
	case *Conditional:
		each(e.Cond, e.Then, e.Else)
	case *Call:
		each(e.Func)
		each(e.Args...)
	case *Builtin:
		each(e.Args...)
	case *Atomic:
		each(e.Ptr, e.Expected, e.Compared, e.Value)
		each(e.Effects...)
	case *StmtExpr:
		each(e.Result)
	case *CompoundLit:
		for _, entry := range e.Object.Init.Entries {
			each(entry.Value)
		}
	case *WithBounds:
		for _, bound := range e.Bounds {
			each(bound.Len)
		}
		each(e.X)
	}
}

// HasSideEffects reports whether evaluating e may do more than yield a value.
func HasSideEffects(e Expr) bool {
	switch e := e.(type) {
	case *Assign, *Update, *Atomic, *StmtExpr, *WithBounds:
		return true
	case *Load:
		if e.X.Type().Quals&(types.Volatile|types.Atomic) != 0 {
			return true
		}
	case *Call:
		if callee := e.Callee(); callee == nil || !callee.Is(Const|Pure) {
			return true
		}
	case *Builtin:
		if e.Op.HasEffects() {
			return true
		}
	}
	found := false
	Operands(e, func(operand Expr) { found = found || HasSideEffects(operand) })
	return found
}

// Parts visits the expressions and the statements directly below s.
func Parts(s Stmt, expr func(Expr), stmt func(Stmt)) {
	var exprs []Expr
	var stmts []Stmt
	switch s := s.(type) {
	case *Block:
		stmts = s.Stmts
	case *DeclStmt:
		for _, bound := range s.Bounds {
			exprs = append(exprs, bound.Len)
		}
		if s.Object != nil && s.Object.Init != nil {
			exprs = append(exprs, &CompoundLit{Object: s.Object})
		} else if s.Object != nil {
			exprs = append(exprs, s.Object.Value)
		}
	case *ExprStmt:
		exprs = []Expr{s.X}
	case *If:
		exprs, stmts = []Expr{s.Cond}, []Stmt{s.Then, s.Else}
	case *Loop:
		exprs, stmts = []Expr{s.Cond, s.Step}, []Stmt{s.Body}
	case *Switch:
		exprs, stmts = []Expr{s.Value}, []Stmt{s.Body}
	case *IndirectGoto:
		exprs = []Expr{s.Target}
	case *Return:
		exprs = []Expr{s.Value}
	case *Asm:
		for _, operand := range slices.Concat(s.Outputs, s.Inputs) {
			exprs = append(exprs, operand.X)
		}
	}
	for _, e := range exprs {
		if e != nil {
			expr(e)
		}
	}
	for _, inner := range stmts {
		if inner != nil {
			stmt(inner)
		}
	}
}

// NeverReturns reports whether e is a call that is declared not to return.
func NeverReturns(e Expr) bool {
	switch e := e.(type) {
	case *Call:
		callee := e.Callee()
		return callee != nil && callee.Is(NoReturn) || e.Func.Type().Elem.Sig.NoReturn
	case *Builtin:
		return e.Op == Trap || e.Op == Unreachable || e.Op == LongJump
	}
	return false
}
