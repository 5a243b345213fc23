// Package preprocess carries out translation phases 1 to 4 (C17 5.1.1.2): it
// reads files, obeys directives and expands macros, and hands the parser one
// token at a time.
//
// Tokens come from a stack of macro expansions, or when that is empty from a
// stack of files. A macro is disabled while its expansion is on the stack, so
// tokens carry no hide sets. Skipped groups and headers whose guard is defined
// are not tokenized, nor are most bodies of macros until they are used.
package preprocess

import (
	"io/fs"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"gocc/frontend/internal/spare"
	"gocc/frontend/internal/token"
	"gocc/ir/diag"
)

// The stated limits. Each turns a runaway input into a quick refusal.
const (
	maxNesting      = 4096    // of conditionals, #if operators and macro arguments
	maxIncludeDepth = 200     // as in gcc and clang
	longExpansion   = 1 << 16 // far more than a macro written by hand makes
	maxExpansion    = 1 << 24 // tokens made while expanding one macro use
)

// Config says how to preprocess.
type Config struct {
	Language     token.Language
	Assembler    bool // the text is assembly, in which # also starts a comment
	UnsignedChar bool
	Trigraphs    bool // even in a language that has none

	// These have [Preprocessor.Print] keep the comments outside directives, and those in the bodies of macros.
	Comments, MacroComments bool

	// Predefined and CommandLine are read, in that order, before the main file.
	Predefined, CommandLine string

	// Dirs is searched for "name"; Dirs[FirstAngled:] for <name>.
	Dirs        []Dir
	FirstAngled int
	EmbedDirs   []string

	// OnFile, if set, hears of each file found on disk, once.
	OnFile func(path string, system bool)
	// OnInclude, if set, hears of each header that is entered, and how deep that is.
	OnInclude func(path string, depth int)
	// OnMissing, if set, hears of a header that is not found, which is then no error.
	OnMissing func(name string)

	Now     time.Time                // for __DATE__ and __TIME__
	MapPath func(path string) string // for __FILE__; may be nil

	// These answer __has_builtin, __has_attribute and __has_c_attribute, and
	// may be nil. Attribute names come without their surrounding underscores.
	HasFeature    func(name string) bool // for the features that depend on options
	HasBuiltin    func(name string) bool
	HasAttribute  func(name string) bool
	HasCAttribute func(scope, name string) int
}

// OwnDir is the Path of the directory that holds the compiler's own headers, which is on no disk.
const OwnDir = "<gocc>"

// builtInName is that of the file with the predefined macros.
const builtInName = "<built-in>"

// A Dir is a directory to search for headers.
type Dir struct {
	Path   string
	System bool
	FS     fs.FS // if set, holds the headers, and Path only names them
}

// A Preprocessor yields the tokens of one translation unit.
type Preprocessor struct {
	cfg     Config
	table   *token.Table
	rep     *diag.Reporter
	scanner *scanner
	names   specialNames
	printer *printer // set if the output is text
	history *history

	file     *file // the innermost
	mainName string
	includes includeCache
	disk     diskReader

	macros       token.ByName[*macro]
	newMacros    spare.Slab[macro]
	pushedMacros map[token.Name][]*macro
	bodies       []token.Token // a slab that macro bodies are cut from
	counter      int           // __COUNTER__

	ahead []token.Token // the rest of a long expansion

	expander
}

// specialNames are the identifiers that directives and expansion test for.
type specialNames struct{ defined, vaArgs, vaOpt token.Name }

// New returns a preprocessor for the file with the given name and text.
func New(name, text string, cfg Config, table *token.Table, rep *diag.Reporter) *Preprocessor {
	p := &Preprocessor{
		cfg: cfg, table: table, rep: rep, scanner: newScanner(&cfg), mainName: name,
		names: specialNames{
			defined: table.Intern("defined"),
			vaArgs:  table.Intern("__VA_ARGS__"),
			vaOpt:   table.Intern("__VA_OPT__"),
		},
		includes:     newIncludeCache(),
		pushedMacros: map[token.Name][]*macro{},
	}
	p.defineBuiltins()
	predefined := p.newFile(&source{path: builtInName, text: cfg.Predefined}, diag.NoPos, true)
	commandLine := p.newFile(&source{path: "<command line>", text: cfg.CommandLine}, diag.NoPos, false)
	main := p.newFile(p.newSource(name, text), diag.NoPos, false)
	predefined.keepsComments, predefined.comments = false, nil
	predefined.parent, commandLine.parent = commandLine, main
	p.file = predefined
	return p
}

// Next returns the next token, with keywords recognized. It returns EOF for
// ever at the end of the input, or once the reporter has stopped.
func (p *Preprocessor) Next() token.Token {
	for {
		var tok token.Token
		if p.made > longExpansion || len(p.ahead) > 0 {
			tok = p.buffered()
		} else {
			tok = p.expanded()
		}
		switch tok.Kind {
		case token.Ident:
			tok.Kind = p.table.Classify(tok.Name())
			return tok
		case token.Other:
			p.reportStray(tok)
		default:
			return tok
		}
	}
}

// buffered returns the next token of a long expansion. That is finished before
// more of it is handed out: if it runs into the limit, it has then cost twelve
// bytes a token, and not a syntax tree.
func (p *Preprocessor) buffered() token.Token {
	if len(p.ahead) == 0 {
		for p.top() != nil && !p.rep.Stopped() {
			p.ahead = append(p.ahead, p.expanded())
		}
	}
	if len(p.ahead) == 0 || p.rep.Stopped() {
		return p.expanded()
	}
	tok := p.ahead[0]
	p.ahead = p.ahead[1:]
	return tok
}

func (p *Preprocessor) reportStray(tok token.Token) {
	text := p.table.Text(tok)
	r, size := utf8.DecodeRuneInString(text)
	switch quote := strings.IndexAny(text, `"'`); {
	case quote >= 0:
		p.rep.Errorf(tok.Pos, "missing terminating %c character", text[quote])
	case size > 1 && unicode.Is(unicode.Zs, r):
		p.rep.Warnf(tok.Pos, "unicode-whitespace", "treating U+%04X as white space", r)
	case size > 1:
		p.rep.Errorf(tok.Pos, "unexpected character %#U", r)
	case r == utf8.RuneError:
		p.rep.Errorf(tok.Pos, "byte 0x%02X is not valid UTF-8 outside a comment or literal", text[0])
	default:
		p.rep.Errorf(tok.Pos, "stray %q in program", r)
	}
}

// admit reports whether a token of the current file is to be passed on. It returns
// false after a directive or the end of an included file, which may have changed
// where tokens come from, and for a token that is to be dropped.
func (p *Preprocessor) admit(tok token.Token) bool {
	f := p.file
	if f.comments != nil {
		p.passCommentsOn(f)
	}
	switch {
	case tok.Kind == token.Hash && tok.Flags&token.LineStart != 0:
		return !p.directive(tok)
	case tok.Kind == token.EOF && !f.inDirective && p.calls == 0:
		return !p.leaveFile()
	}
	return !f.onlyMacros || f.inDirective
}

// word returns the spelling of tok if it is an identifier, and otherwise "".
func (p *Preprocessor) word(tok token.Token) string {
	if tok.Kind != token.Ident {
		return ""
	}
	return p.table.String(tok.Name())
}

// spell returns the text of tokens, with one space wherever there was any.
func (p *Preprocessor) spell(tokens []token.Token) string {
	var b strings.Builder
	for i, tok := range tokens {
		if i > 0 && tok.Flags&token.Spaced != 0 {
			b.WriteByte(' ')
		}
		b.WriteString(p.table.Text(tok))
	}
	return b.String()
}
