package mir

import (
	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"
)

// This file is the grammar of machine IR. For example:
//
//	machine-function "increment" {
//	bb.0 freq 1:
//	  %0:gpr.4 in $rdi = ENTRY
//	  %1:gpr.4 = ADD.4 tied %0, 1 ; a comment
//	  RET %1 in $rax
//	}

func newParser() *participle.Parser[fileSyntax] {
	return participle.MustBuild[fileSyntax](participle.Unquote("String"), participle.Lexer(lexer.MustSimple([]lexer.SimpleRule{
		{Name: "space", Pattern: `[ \t\r]+|;.*`},
		{Name: "End", Pattern: `\n`},
		{Name: "Register", Pattern: `%\d+|\$\w+`},
		{Name: "Opcode", Pattern: `[A-Z]\w*`},
		{Name: "Word", Pattern: `machine-function|[a-z_]\w*`},
		{Name: "Number", Pattern: `-?\d+(?:\.\d+)?(?:e[-+]?\d+)?|\+Inf`},
		{Name: "Punct", Pattern: `<-|->|\.\.|[][{}=,:+*.]`},
		{Name: "String", Pattern: `"(?:[^"\\\n]|\\.)*"`},
	})))
}

type fileSyntax struct {
	Funcs []funcSyntax `parser:"End* ( @@ End* )*"`
}

type funcSyntax struct {
	Pos     lexer.Position
	Name    string         `parser:"'machine-function' @String"`
	Facts   []string       `parser:"@Word* '{' End+"`
	Frame   frameSyntax    `parser:"( @@ End+ )?"`
	Slots   []slotSyntax   `parser:"( @@ End+ )*"`
	Symbols []symbolSyntax `parser:"( @@ End+ )*"`
	Blocks  []blockSyntax  `parser:"@@* '}'"`
}

type frameSyntax struct {
	Size     int64     `parser:"'frame' 'size' @Number"`
	Align    int64     `parser:"'align' @Number"`
	Outgoing int64     `parser:"'outgoing' @Number"`
	Saved    setSyntax `parser:"'saved' @@"`
}

type slotSyntax struct {
	Pos    lexer.Position
	Number int            `parser:"'slot' '.' @Number '='"`
	Kind   string         `parser:"@Word"`
	Size   int64          `parser:"'size' @Number"`
	Align  int64          `parser:"'align' @Number"`
	At     *operandSyntax `parser:"( 'at' @@ )?"`
}

type symbolSyntax struct {
	Pos      lexer.Position
	Number   int    `parser:"'symbol' '.' @Number '='"`
	Name     string `parser:"@String"`
	Modifier string `parser:"@String?"`
	Data     string `parser:"( 'data' @String )?"`
	Fixed    bool   `parser:"@'fixed'?"`
}

type blockSyntax struct {
	Pos    lexer.Position
	Number int           `parser:"'bb' '.' @Number"`
	Freq   float32       `parser:"'freq' @Number"`
	Align  uint8         `parser:"( 'align' @Number )?"`
	Labels []string      `parser:"( 'label' @String )*"`
	Preds  []edgeSyntax  `parser:"( '<-' @@ )*"`
	Succs  []edgeSyntax  `parser:"( '->' @@ )* ':' End+"`
	Instrs []instrSyntax `parser:"( @@ End+ )*"`
}

type edgeSyntax struct {
	Pos   lexer.Position
	Block int     `parser:"'bb' '.' @Number"`
	Prob  float32 `parser:"@Number?"`
}

type instrSyntax struct {
	Pos      lexer.Position
	Results  []operandSyntax `parser:"( @@ ( ',' @@ )* '=' )?"`
	Opcode   string          `parser:"@Opcode"`
	Width    uint8           `parser:"( '.' @Number )?"`
	Cond     string          `parser:"( 'if' @Word )?"`
	Volatile bool            `parser:"@'volatile'?"`
	Operands []operandSyntax `parser:"( @@ ( ',' @@ )* )?"`
	Clobbers setSyntax       `parser:"( 'clobbers' @@ )?"`
}

type operandSyntax struct {
	Pos       lexer.Position
	Role      string       `parser:"( @( 'tied' | 'address' | 'def' | 'early' )"`
	Tie       uint8        `parser:"  ( '.' @Number )? )?"`
	Undefined bool         `parser:"( @'undef'"`
	Memory    []termSyntax `parser:"| '[' @@ ( '+' @@ )* ']'"`
	Value     []termSyntax `parser:"| @@ ( '+' @@ )* )"`
	Class     string       `parser:"( ':' @Word"`
	Size      uint8        `parser:"  '.' @Number )?"`
	Fixed     string       `parser:"( 'in' @Register )?"`
	Choices   setSyntax    `parser:"( 'among' @@ )?"`
}

type termSyntax struct {
	Pos      lexer.Position
	Register string  `parser:"( @Register"`
	Scale    *uint8  `parser:"  ( '*' @Number )? )"`
	Table    string  `parser:"| ( @( 'slot' | 'symbol' )"`
	Entry    int     `parser:"  '.' @Number )"`
	Symbol   *string `parser:"| @String"`
	Imm      int64   `parser:"| @Number"`
}

type setSyntax struct {
	Ranges []rangeSyntax `parser:"'{' ( @@ ( ',' @@ )* )? '}'"`
}

type rangeSyntax struct {
	Pos   lexer.Position
	First string `parser:"@Register"`
	Last  string `parser:"( '..' @Register )?"`
}
