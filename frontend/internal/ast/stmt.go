package ast

import (
	"gocc/frontend/internal/constant"
	"gocc/frontend/internal/types"
	"gocc/ir"
	"gocc/ir/diag"
)

// Stmt is a statement. An empty one is nil.
type Stmt interface{ Info() *StmtNode }

// StmtNode is what every statement has.
type StmtNode struct {
	Pos      diag.Pos
	HasLabel bool // it is or contains a named label
	HasCase  bool // it is or contains a case of a switch around it
}

// Info returns n.
func (n *StmtNode) Info() *StmtNode { return n }

// IsJumpTarget reports whether control can enter the statement other than at its start.
func (n *StmtNode) IsJumpTarget() bool { return n.HasLabel || n.HasCase }

// The statements. A label is a statement of its own, before the one it labels.
type (
	// Block is a scope.
	Block struct {
		StmtNode
		Stmts        []Stmt
		Types        []*types.Type // the tags and typedefs that it declares
		End          diag.Pos
		FallsThrough bool // it is empty, and stands for the attribute fallthrough
	}

	// DeclStmt evaluates array bounds, and then defines Object, unless that is nil.
	DeclStmt struct {
		StmtNode
		Bounds []Bound
		Object *Object
		Guard  *Guard // not nil if Object is a variable length array or has a cleanup
	}

	// ExprStmt evaluates X for its effects.
	ExprStmt struct {
		StmtNode
		X Expr
	}

	// If is a selection on the scalar Cond.
	If struct {
		StmtNode
		Cond       Expr
		Then, Else Stmt
	}

	// Loop is a while, do or for statement. Cond and Step may be nil.
	Loop struct {
		StmtNode
		Cond, Step Expr
		Body       Stmt
		TestLast   bool
		Hints      ir.Flags // what its pragmas say
	}

	// Switch jumps to one of the cases in Body.
	Switch struct {
		StmtNode
		Value   Expr // promoted
		Body    Stmt
		Cases   []*Case // in source order
		Default *Case

		CoversEnum bool // with no default, it has a case for every enumerator of its value
	}

	// Case labels the values from Low to High, or is the default.
	Case struct {
		StmtNode
		Low, High constant.Int
		Index     int // in Switch.Cases, or -1 for the default
	}

	// Label is a named label.
	Label struct {
		StmtNode
		Name         string
		Index        int     // in Body.Labels
		Func         *Object // the function that it is in
		Guard        *Guard  // the innermost one whose scope it is in
		AddressTaken bool
	}

	// Goto jumps to a label.
	Goto struct {
		StmtNode
		Label *Label
	}

	// IndirectGoto is goto *Target.
	IndirectGoto struct {
		StmtNode
		Target Expr
	}

	// Break leaves the innermost loop or switch.
	Break struct{ StmtNode }

	// Continue starts the next iteration of the innermost loop.
	Continue struct{ StmtNode }

	// Return leaves the function. Value may be nil, or of type void.
	Return struct {
		StmtNode
		Value    Expr
		MustTail bool // Value is a call, which must reuse the frame
	}

	// Asm is GNU C's inline assembly.
	Asm struct {
		StmtNode
		Template        []AsmPiece
		Outputs, Inputs []*AsmOperand
		Clobbers        []string
		Labels          []*Label
		Volatile        bool
	}
)

// Guard is a declaration or statement expression whose scope no jump may enter
// (C17 6.8.6.1p1). The guards in force at a statement form a chain, innermost first.
type Guard struct {
	Outer  *Guard
	Depth  int // the length of the chain, from 1
	Pos    diag.Pos
	Reason string // what a jump would bypass
	Unwind bool   // leaving its scope runs code
}

// Within reports whether the chain that starts at g holds outer. Every chain holds nil.
func (g *Guard) Within(outer *Guard) bool {
	for outer != nil && g != nil && g.Depth > outer.Depth {
		g = g.Outer
	}
	return outer == nil || g == outer
}

// AsmPiece is literal text of an assembly template, or one substitution in it.
type AsmPiece struct {
	Kind     AsmPieceKind
	Text     string
	Operand  int  // counts the outputs, the inputs, the read-write outputs again, and the labels
	Modifier byte // the letter after the percent sign, or 0
}

// AsmPieceKind says what an [AsmPiece] is.
type AsmPieceKind uint8

// The kinds of piece.
const (
	AsmText     AsmPieceKind = iota
	AsmArgument              // %0, %k1, %[name]
	AsmUniqueID              // %=
)

// AsmOperand is an output or input of inline assembly.
type AsmOperand struct {
	Name       string
	Constraint string // as written, until the checker reduces it to the letters of one alternative
	Pos        diag.Pos
	X          Expr // an lvalue if it is an output or InMemory

	InMemory     bool   // the operand is the object, not its value
	ReadWrite    bool   // +
	EarlyClobber bool   // &
	Tied         int    // the output whose place an input shares, or -1
	Register     string // demanded by a register variable
	InMMX        bool   // the template wants it in an MMX register
}

// Initializer is the first value of an object: Image, overlaid with Entries.
// What neither mentions is zero.
type Initializer struct {
	Size    int64 // more than that of the type, if a flexible array member has elements
	Image   Image
	Entries []InitEntry // in source order; in a static object, all are AddressConsts
}

// InitEntry gives a value to one subobject.
type InitEntry struct {
	Offset, Size int64
	BitField     *types.Field // if the subobject is one
	Value        Expr         // nil to zero a part of an earlier entry
}

// Bits returns the bits that the entry sets.
func (e InitEntry) Bits() (start, end int64) {
	if f := e.BitField; f != nil {
		start = e.Offset*8 + int64(f.Shift)
		return start, start + int64(f.Width)
	}
	return e.Offset * 8, (e.Offset + e.Size) * 8
}
