package ast

import "gocc/ir"

// FloatMode is what the options and the pragmas in force say of floating-point arithmetic.
type FloatMode struct {
	Flags        ir.Flags // the liberties that may be taken, some of [ir.FastMath]
	Contract     bool     // a*b + c may be rounded once, if it is one expression (C17 6.5p8)
	LimitedRange bool     // complex products and quotients use the plain formulas (C17 7.3.4)
	NoErrno      bool     // nothing reads what a mathematical function leaves in errno

	Rounding   bool // the rounding mode may not be the default
	Exceptions bool // the exception flags may be tested
	Access     bool // FENV_ACCESS is on, which implies both (C17 7.6.1)
}

// IsStrict reports whether operations must happen at run time, as written and in order.
func (m FloatMode) IsStrict() bool { return m.Rounding || m.Exceptions || m.Access }

// Allow grants the liberties in flags, or takes them back.
func (m *FloatMode) Allow(flags ir.Flags, allowed bool) {
	m.Flags &^= flags
	if allowed {
		m.Flags |= flags
	}
}

// FloatPragma is a statement that sets the mode for the rest of its block.
type FloatPragma struct {
	StmtNode
	Mode FloatMode
}
