package ast

import (
	"gocc/frontend/internal/constant"
	"gocc/frontend/internal/token"
	"gocc/frontend/internal/types"
	"gocc/ir"
	"gocc/ir/diag"
)

// Expr is an expression. An operand is an lvalue only where its node says so.
type Expr interface {
	Info() *Node
	Type() *types.Type
}

// Node is what every expression has.
type Node struct {
	Typ         *types.Type
	Pos         diag.Pos // the operator, where a caret goes
	First, Last diag.Pos // the first and last tokens
	Lvalue      bool
	Parens      bool
}

// Info returns n.
func (n *Node) Info() *Node { return n }

// Type returns the type of the expression.
func (n *Node) Type() *types.Type { return n.Typ }

// Typed returns a node that is at the same place as n, and is a value of type t.
func Typed(n Node, t *types.Type) Node {
	n.Typ, n.Lvalue = t, false
	return n
}

// Over returns the node of an implicit operation on e.
func Over(e Expr, t *types.Type) Node { return Typed(*e.Info(), t) }

// Constants and names.
type (
	// Bad stands for an expression whose error has been reported.
	Bad struct{ Node }

	// IntConst is a constant of integer type, or one that was cast to a pointer.
	IntConst struct {
		Node
		Value  constant.Int // extended as the signedness of its type asks
		Recast bool         // it was a pointer already before its last cast
	}

	// FloatConst is a constant of real floating type.
	FloatConst struct {
		Node
		Value *ir.Value // which is exact in every format
	}

	// AddressConst is a value that the linker computes: &Base - &Minus + Offset.
	AddressConst struct {
		Node
		Base   Expr // a Ref, StringLit or LabelAddr
		Minus  *Label
		Offset int64
	}

	// StringLit is an lvalue of array type.
	StringLit struct {
		Node
		Data string // the elements, little-endian, without the final zero
	}

	// Ref names a variable, as an lvalue, or a function.
	Ref struct {
		Node
		Object *Object
	}

	// CompoundLit initializes an unnamed automatic variable, and is that lvalue.
	CompoundLit struct {
		Node
		Object *Object
	}

	// LabelAddr is &&label.
	LabelAddr struct {
		Node
		Label *Label
	}
)

// Access to memory.
type (
	// Load is the value of the lvalue X (C17 6.3.2.1p2).
	Load struct {
		Node
		X Expr
	}

	// AddrOf is &X, or the decay of an array or function X to a pointer.
	AddrOf struct {
		Node
		X Expr
	}

	// Deref is *X. Subscripts and arrows are spelled with it.
	Deref struct {
		Node
		X Expr
	}

	// Member is X.Field, an lvalue if X is one.
	Member struct {
		Node
		X     Expr
		Field *types.Field
	}

	// Lane is X[Index] of a vector, or part 0 or 1 of a complex number. It is
	// an lvalue if X is one.
	Lane struct {
		Node
		X, Index Expr
	}

	// Assign stores Value, which has its type, in the lvalue Target.
	Assign struct {
		Node
		Target, Value Expr
	}

	// Update is a compound assignment, an increment or a decrement. It evaluates
	// Operand, loads Target into Old, and stores Value, which refers to both.
	Update struct {
		Node
		Op                     token.Kind // the binary operator
		Target, Operand, Value Expr
		Old                    *Shared
		Postfix                bool // the result is Old, not Value
	}
)

// Operators. Arithmetic operands have been converted to a common type, except
// for a shift count and for the real operand of a complex operation.
type (
	// Convert gives X another type. Between a vector and anything else, it
	// keeps the bits.
	Convert struct {
		Node
		X        Expr
		Explicit bool
		// Excess says that X is the result of an operation on _Float16, which was computed as a float.
		// It is rounded lane by lane, unless another such operation takes it (C23 5.2.5.3.3p24).
		Excess bool
	}

	// Splat is a vector with X in every lane.
	Splat struct {
		Node
		X Expr
	}

	// MakeComplex is the complex number Real + Imag*i.
	MakeComplex struct {
		Node
		Real, Imag Expr
	}

	// Unary is -X, !X or ~X; the last conjugates a complex number.
	Unary struct {
		Node
		Op token.Kind
		X  Expr
	}

	// Binary is an arithmetic or bitwise operation, or a shift.
	Binary struct {
		Node
		Op   token.Kind
		X, Y Expr
	}

	// Compare is a relational or equality operation.
	Compare struct {
		Node
		Op    token.Kind
		X, Y  Expr
		Quiet bool // an operand may be a NaN, and that raises nothing (C17 7.12.14)
	}

	// Logical is X && Y or X || Y.
	Logical struct {
		Node
		Op   token.Kind
		X, Y Expr
	}

	// PtrAdd is Ptr + Index or Ptr - Index, where Index is 64 bits wide.
	PtrAdd struct {
		Node
		Ptr, Index Expr
		Subtract   bool
	}

	// PtrDiff is the number of elements from Y to X.
	PtrDiff struct {
		Node
		X, Y Expr
	}

	// Conditional is Cond ? Then : Else.
	Conditional struct {
		Node
		Cond, Then, Else Expr
	}

	// Comma evaluates X for its effects, and yields Y.
	Comma struct {
		Node
		X, Y Expr
	}

	// Call calls through the pointer Func.
	Call struct {
		Node
		Func Expr
		Args []Expr
	}

	// SizeOf is the size of a variable length array type.
	SizeOf struct {
		Node
		Of *types.Type
	}

	// WithBounds evaluates the array bounds of a type name, and is then X.
	WithBounds struct {
		Node
		Bounds []Bound
		X      Expr
	}

	// StmtExpr is GNU C's ({ ...; Result; }). Result is nil if its type is void.
	StmtExpr struct {
		Node
		Block  *Block
		Result Expr
	}

	// Shared occurs several times in a tree, but is evaluated only the first
	// time. X is nil if the node that owns it supplies the value.
	Shared struct {
		Node
		X Expr
	}
)

// Callee returns the function that c names, or nil if the call is indirect.
func (c *Call) Callee() *Object {
	if addr, ok := c.Func.(*AddrOf); ok {
		if ref, ok := addr.X.(*Ref); ok {
			return ref.Object
		}
	}
	return nil
}

// BitField returns the bit-field that e designates or takes its value from, or nil.
func BitField(e Expr) *types.Field {
	for {
		switch x := e.(type) {
		case *Member:
			if x.Field.IsBitField {
				return x.Field
			}
			return nil
		case *Load:
			e = x.X
		case *Assign:
			e = x.Target
		case *Update:
			e = x.Target
		case *Comma:
			e = x.Y
		case *Shared:
			e = x.X
		default:
			return nil
		}
	}
}

// Share returns an expression that may be used several times, and evaluates e once.
func Share(e Expr) Expr {
	if IsConstant(e) {
		return e
	}
	return &Shared{Node: *e.Info(), X: e}
}

// NewString returns a string literal at the place of n, with elements of type unit.
func NewString(n Node, unit *types.Type, data string) Expr {
	n.Typ, n.Lvalue = types.ArrayOf(unit, int64(len(data))/unit.Size()+1), true
	return &StringLit{Node: n, Data: data}
}
