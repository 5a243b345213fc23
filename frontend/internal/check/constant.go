package check

import (
	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/eval"
)

// evaluator returns the evaluator for the code being read.
func (c *Checker) evaluator(required bool) eval.Evaluator {
	return eval.Evaluator{Types: c.types, Required: required, Environment: c.seesEnvironment()}
}

// fold replaces an operator by its result, if its operands are constants.
func (c *Checker) fold(e ast.Expr) ast.Expr { return c.evaluator(false).Fold(e) }

// constantString returns the string that e points to, if that is part of a plain literal.
func (c *Checker) constantString(e ast.Expr) (string, bool) { return c.evaluator(false).String(e) }

// zero returns 0 of the real type of n.
func (c *Checker) zero(n ast.Node) ast.Expr { return c.evaluator(false).Zero(n) }

// evaluate returns the value e as an arithmetic constant or an AddressConst
// (C17 6.6), or nil if it is not known before the program runs. Where a constant
// is required, GNU C goes further, and also reads const objects.
func (c *Checker) evaluate(e ast.Expr, required bool) ast.Expr {
	return c.evaluator(required).Value(e)
}

// integerConstant returns the value of e, or reports that what it is must be an integer constant.
func (c *Checker) integerConstant(e ast.Expr, what string) *ast.IntConst {
	if e = c.value(e); !e.Type().IsInteger() {
		c.reject(e, "%s must have integer type, not %s", what, e.Type().Quoted())
		return nil
	}
	known, ok := c.evaluate(e, true).(*ast.IntConst)
	if !ok {
		c.reject(e, "%s is not an integer constant expression", what)
	} else {
		c.warnFolded(e)
	}
	return known
}

// smallConstant is integerConstant for a value that must fit in an int64.
func (c *Checker) smallConstant(e ast.Expr, what string) (int64, bool) {
	known := c.integerConstant(e, what)
	if known == nil {
		return 0, false
	}
	if !known.Value.Fits(64, true) {
		c.reject(e, "%s is too large", what)
		return 0, false
	}
	return known.Value.Int64(), true
}
