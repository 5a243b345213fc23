// Package check gives meaning to what the parser reads: it resolves names,
// computes types, enforces the constraints of C, and builds the typed tree. It leaves
// constant arithmetic to package eval, and warnings about valid code to package lint.
//
// Its exported methods are the parser's actions, one for each construct, called
// in source order. None of them fails. A construct with an error yields a node
// or type that is marked invalid, and whatever is built on that stays silent.
package check

import (
	"reflect"

	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/builtin"
	"gocc/frontend/internal/lint"
	"gocc/frontend/internal/spare"
	"gocc/frontend/internal/token"
	"gocc/frontend/internal/types"
	"gocc/ir/diag"
)

// Config holds the options that change what a program means.
type Config struct {
	Language               token.Language
	UnsignedChar           bool
	ShortEnums, ShortWchar bool
	MSExtensions           bool
	GNU89Inline            bool
	Freestanding           bool
	IsOrdinary             func(name string) bool // the library function's name says nothing about it
	Float                  ast.FloatMode
	Wrapv                  bool
	OpenMPSIMD             bool
	Sanitizes              bool // some sanitizer is on
	// Processor returns the machine with the given name, if any, and further features.
	Processor func(cpu, features string) (*ast.Processor, error)

	StrictFlexArrays int // see [ast.Member.IsOpenEnded]
}

// Checker checks one translation unit.
type Checker struct {
	config   Config
	table    *token.Table
	rep      *diag.Reporter
	types    *types.Universe
	unit     *ast.Unit
	lint     *lint.Linter
	builtins *builtin.Expander

	invalid, void, boolean, char, integer, long, size, double *types.Type

	scopes
	pragmas
	nothingRare *ast.Rare // shared by the objects that have no rare property

	linked   token.ByName[*ast.Object] // what has linkage, whether it is visible or not
	inlines  []inlineFacts             // by Object.Index
	fn       *function                 // the definition being read, or nil
	inParams int                       // the parameter lists being read
	// paramLiterals are the compound literals of parameter lists at file scope, which the next body takes as its own.
	paramLiterals []*ast.Object
	defining      []*types.Record
	excused       bool // __extension__ is in force

	// Headers are mostly prototypes, whose parameters are of no further use.
	spareParams  spare.Pool[ast.Params]
	spareObjects spare.Pool[ast.Object]

	lastingObjects spare.Slab[ast.Object] // first used outside functions
	fields         spare.Slab[types.Field]
}

// New returns a checker that reports to rep.
func New(config Config, table *token.Table, rep *diag.Reporter) *Checker {
	u := types.NewUniverse(config.UnsignedChar)
	c := &Checker{
		config: config, table: table, rep: rep, types: u, unit: &ast.Unit{Types: u}, lint: lint.New(u, config.Wrapv, rep),
		invalid: u.Basic(types.Invalid), void: u.Basic(types.Void), boolean: u.Basic(types.Bool),
		char: u.Basic(types.Char), integer: u.Basic(types.Int), long: u.Basic(types.Long),
		size: u.Basic(types.ULong), double: u.Basic(types.Double), nothingRare: new(ast.Rare),
	}
	c.floatMode = config.Float
	c.bindings = make([]binding, 0, token.UsualNames)
	c.unit.Processor = c.processor(diag.NoPos, "", "")
	c.builtins = builtin.NewExpander(builtinHost{c}, u, config.StrictFlexArrays, rep)
	c.OpenScope()
	c.predefineType("__builtin_va_list", u.VaList)
	c.predefineType("__builtin_ms_va_list", c.char.Pointer())
	c.predefineType("__int128_t", u.Basic(types.Int128))
	c.predefineType("__uint128_t", u.Basic(types.UInt128))
	return c
}

// Lint returns the linter, which the parser tells what code can run.
func (c *Checker) Lint() *lint.Linter { return c.lint }

func (c *Checker) predefineType(name string, t *types.Type) {
	c.bind(ast.Binding{Name: c.table.Intern(name), Object: &ast.Object{Kind: ast.Typedef, Name: name, Type: t.Named(name), Rare: c.nothingRare}})
}

// Finish ends the translation unit and returns it.
func (c *Checker) Finish() *ast.Unit {
	c.applyWeakPragmas()
	for _, object := range c.unit.Globals {
		c.finishGlobal(object)
		c.finishClones(object)
		c.noteRenaming(object)
	}
	c.checkSymbols()
	if !reflect.ValueOf(*c.nothingRare).IsZero() {
		panic("check: an object was changed without Edit")
	}
	return c.unit
}

// FileScopeAsm records assembly that is written outside any function.
func (c *Checker) FileScopeAsm(text string) { c.unit.Asm = append(c.unit.Asm, text) }

// StaticAssert checks a static assertion (C17 6.7.10).
func (c *Checker) StaticAssert(pos diag.Pos, cond ast.Expr, message string) {
	if value := c.integerConstant(cond, "static assertion expression"); value != nil && value.Value.IsZero() {
		if message != "" {
			message = ": " + message
		}
		ast.Underline(c.rep.Errorf(pos, "static assertion failed%s", message), cond)
	}
}

func (c *Checker) isC23() bool { return c.config.Language.Standard >= token.C23 }

func (c *Checker) spell(name token.Name) string { return c.table.String(name) }

// Bad returns the stand-in for an expression whose error has been reported.
func (c *Checker) Bad(pos diag.Pos) ast.Expr { return &ast.Bad{Node: at(pos, c.invalid)} }

// BadTypeName returns the stand-in for a type name whose error has been reported.
func (c *Checker) BadTypeName(pos diag.Pos) ast.TypeName {
	return ast.TypeName{Type: c.invalid, Pos: pos}
}

// reject reports an error about e, unless it is bad already, and returns a bad expression.
func (c *Checker) reject(e ast.Expr, format string, args ...any) ast.Expr {
	return c.rejectAt(e.Info().Pos, e, format, args...)
}

// rejectAt is reject with the caret at pos.
func (c *Checker) rejectAt(pos diag.Pos, e ast.Expr, format string, args ...any) ast.Expr {
	if !ast.IsBad(e) {
		ast.Underline(c.rep.Errorf(pos, format, args...), e)
	}
	return c.Bad(pos)
}

func (c *Checker) warn(e ast.Expr, name, format string, args ...any) *diag.Diagnostic {
	return ast.Underline(c.rep.Warnf(e.Info().Pos, name, format, args...), e)
}
