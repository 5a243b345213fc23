// Package token defines C's tokens, the table that interns their spellings,
// and the language modes that decide which words are keywords.
package token

import "gocc/ir/diag"

// A Token is twelve bytes and holds no pointer; its spelling is in a [Table].
type Token struct {
	Kind  Kind
	Flags Flags
	Pos   diag.Pos
	// ID is a [Name] for an identifier or keyword, and for a literal or Other
	// the dense index of its spelling. Equal spellings have equal IDs.
	ID uint32
}

// Name returns the name of an identifier or keyword.
func (t Token) Name() Name { return Name(t.ID) }

// Flags say how a token was written. Only the preprocessor needs them.
type Flags uint8

const (
	Spaced    Flags = 1 << iota // white space comes before it
	LineStart                   // it is the first on its line
	Painted                     // it names a macro but must never be expanded (C17 6.10.3.4p2)
	Digraph                     // it was spelled <: :> <% %> %: or %:%:
	Argument                    // it has been through a macro, as part of an argument
)

// Kind is the lexical class of a token.
type Kind uint8

const (
	EOF       Kind = iota
	Ident          // an identifier that is not a keyword
	Number         // a preprocessing number, not yet known to be valid
	CharLit        // a character constant, with its prefix and quotes
	StringLit      // a string literal, with its prefix and quotes
	Other          // a stray character or unterminated literal; the parser never sees one
	Embed          // the bytes of an #embed, at least one, standing for a list of integers

	Pragma    // starts a pragma meant for the parser; its tokens follow
	PragmaEnd // ends them

	LBracket   // [
	RBracket   // ]
	LParen     // (
	RParen     // )
	LBrace     // {
	RBrace     // }
	Dot        // .
	Arrow      // ->
	Inc        // ++
	Dec        // --
	Amp        // &
	Star       // *
	Plus       // +
	Minus      // -
	Tilde      // ~
	Not        // !
	Slash      // /
	Percent    // %
	Shl        // <<
	Shr        // >>
	Less       // <
	Greater    // >
	LessEq     // <=
	GreaterEq  // >=
	Eq         // ==
	NotEq      // !=
	Caret      // ^
	Pipe       // |
	AndAnd     // &&
	OrOr       // ||
	Question   // ?
	Colon      // :
	ColonColon // ::
	Semi       // ;
	Ellipsis   // ...
	Assign     // =
	MulAssign  // *=
	DivAssign  // /=
	RemAssign  // %=
	AddAssign  // +=
	SubAssign  // -=
	ShlAssign  // <<=
	ShrAssign  // >>=
	AndAssign  // &=
	XorAssign  // ^=
	OrAssign   // |=
	Comma      // ,
	Hash       // #
	HashHash   // ##

	// Keywords. Alternative spellings, such as __inline__, share a kind.
	Auto
	Break
	Case
	Char
	Const
	Continue
	Default
	Do
	Double
	Else
	Enum
	Extern
	Float
	For
	Goto
	If
	Int
	Long
	Register
	Return
	Short
	Signed
	Sizeof
	Static
	Struct
	Switch
	Typedef
	Union
	Unsigned
	Void
	Volatile
	While
	Inline
	Restrict
	Alignas
	Alignof
	Atomic
	BitInt
	Bool
	Complex
	Constexpr
	Countof
	Decimal
	False
	Generic
	Imaginary
	Noreturn
	Nullptr
	StaticAssert
	ThreadLocal
	True
	Typeof
	TypeofUnqual
	Asm
	Attribute
	AutoType
	Extension
	Float16
	Float128
	GNUAlignof
	Imag
	Int128
	Label
	Nullability // clang's _Nonnull and its kin, which only document a pointer
	Real

	// NumKinds is one more than the last kind.
	NumKinds
)

// IsKeyword reports whether k is a keyword.
func (k Kind) IsKeyword() bool { return Auto <= k && k < NumKinds }

// IsComparison reports whether k is a relational or equality operator.
func (k Kind) IsComparison() bool { return Less <= k && k <= NotEq }

// IsEquality reports whether k is == or !=.
func (k Kind) IsEquality() bool { return k == Eq || k == NotEq }

// String returns the usual spelling of a punctuator or keyword, and a
// description of any other kind.
func (k Kind) String() string {
	if k.IsKeyword() {
		for _, keyword := range keywords {
			if keyword.kind == k {
				return keyword.spelling
			}
		}
	}
	return kindNames[k]
}

var kindNames = [NumKinds]string{
	EOF: "end of file", Ident: "identifier", Number: "number", CharLit: "character constant",
	StringLit: "string literal", Other: "stray character", Embed: "embedded data",
	Pragma: "#pragma", PragmaEnd: "end of pragma",

	LBracket: "[", RBracket: "]", LParen: "(", RParen: ")", LBrace: "{", RBrace: "}",
	Dot: ".", Arrow: "->", Inc: "++", Dec: "--", Amp: "&", Star: "*",
	Plus: "+", Minus: "-", Tilde: "~", Not: "!", Slash: "/", Percent: "%",
	Shl: "<<", Shr: ">>", Less: "<", Greater: ">", LessEq: "<=", GreaterEq: ">=",
	Eq: "==", NotEq: "!=", Caret: "^", Pipe: "|", AndAnd: "&&", OrOr: "||",
	Question: "?", Colon: ":", ColonColon: "::", Semi: ";", Ellipsis: "...", Assign: "=",
	MulAssign: "*=", DivAssign: "/=", RemAssign: "%=", AddAssign: "+=", SubAssign: "-=", ShlAssign: "<<=",
	ShrAssign: ">>=", AndAssign: "&=", XorAssign: "^=", OrAssign: "|=", Comma: ",", Hash: "#",
	HashHash: "##",
}
