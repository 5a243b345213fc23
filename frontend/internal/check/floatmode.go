package check

import "gocc/frontend/internal/ast"

// FloatMode returns the mode in force.
func (c *Checker) FloatMode() ast.FloatMode { return c.floatMode }

// DefaultFloatMode returns the mode that the options chose.
func (c *Checker) DefaultFloatMode() ast.FloatMode { return c.config.Float }

// SetFloatMode sets the mode of the code that follows.
func (c *Checker) SetFloatMode(mode ast.FloatMode) { c.floatMode = mode }

// FloatPragma returns the statement that puts the present mode in force.
func (c *Checker) FloatPragma() ast.Stmt {
	if c.seesEnvironment() {
		c.fn.object.Flags |= ast.FloatEnvironment
	}
	return &ast.FloatPragma{Mode: c.floatMode}
}

// seesEnvironment reports whether the code being read may change the rounding mode or test the flags.
func (c *Checker) seesEnvironment() bool { return c.fn != nil && c.floatMode.IsStrict() }
