package preprocess

import (
	"io/fs"
	"strings"

	"gocc/frontend/internal/token"
	"gocc/ir/diag"
)

// A source is the content of a file, shared by all its inclusions.
type source struct {
	path, text string
	fsys       fs.FS  // the file system of a built-in header
	id         fileID // set if it is on disk

	guard    token.Name // while this is defined, including the file does nothing
	once     bool       // #pragma once
	entered  bool
	unusable string // why the file cannot be compiled, if it cannot
}

// newSource undoes the ways in which a text may have been saved, and carries
// out translation phase 1.
func (p *Preprocessor) newSource(path, text string) *source {
	if problem := encodingProblem(text); problem != "" {
		return &source{path: path, unusable: problem}
	}
	text = strings.TrimPrefix(text, "\uFEFF")
	if !strings.Contains(text, "\n") {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	hasTrigraphs := p.cfg.Trigraphs || !p.cfg.Language.GNU && p.cfg.Language.Standard < token.C23
	if hasTrigraphs && strings.Contains(text, "??") {
		text = strings.NewReplacer(
			"??=", "#", "??(", "[", "??)", "]", "??<", "{", "??>", "}",
			"??/", `\`, "??'", "^", "??!", "|", "??-", "~",
		).Replace(text)
	}
	return &source{path: path, text: text}
}

// encodingProblem says why text is not source code in an encoding that extends
// ASCII, or returns "".
func encodingProblem(text string) string {
	const advice = "; save it as UTF-8"
	head := text[:min(len(text), 4)]
	switch {
	case head == "\xff\xfe\x00\x00", head == "\x00\x00\xfe\xff":
		return "file is encoded in UTF-32" + advice
	case strings.HasPrefix(head, "\xff\xfe"), strings.HasPrefix(head, "\xfe\xff"):
		return "file is encoded in UTF-16" + advice
	case len(head) == 4 && (head[0]|head[2] == 0) != (head[1]|head[3] == 0):
		return "file seems to be encoded in UTF-16" + advice
	case head == "\x7fELF":
		return "file is an ELF object, not C source"
	}
	return ""
}

// A file is one inclusion of a source.
type file struct {
	lexer
	source *source
	parent *file
	depth  int // 0 if nothing includes it

	name       string // as #line has it
	system     bool
	onlyMacros bool // it is read for -imacros, and its text is dropped
	// nextDir is where #include_next starts its search, or 0 if this file was
	// not found in a search directory.
	nextDir int

	firstToken   diag.Pos
	conditionals []conditional
}

func (p *Preprocessor) newFile(src *source, includedAt diag.Pos, system bool) *file {
	f := &file{
		lexer:  lexer{scanner: p.scanner, table: p.table, rep: p.rep, text: src.text, flags: token.LineStart},
		source: src, name: src.path, system: system,
	}
	if f.base = p.rep.Sources.AddFile(src.path, src.text, includedAt, system); f.base == diag.NoPos {
		p.rep.Fatalf(includedAt, "translation unit is larger than 2 GiB")
		f.text = ""
	} else if src.unusable != "" {
		p.rep.Fatalf(f.base, "%s", src.unusable)
	}
	src.entered = true
	f.keepsComments = p.cfg.Comments
	f.firstToken = f.peek().Pos
	return f
}

// leaveFile finishes the current file, and reports whether there is another to
// return to.
func (p *Preprocessor) leaveFile() bool {
	f := p.file
	for _, c := range f.conditionals {
		p.rep.Errorf(c.pos, "unterminated conditional directive")
	}
	f.conditionals = nil
	if f.parent == nil {
		return false
	}
	p.file = f.parent
	if f.depth > 0 {
		p.printer.fileChanged(min(p.file.pos()+1, p.file.base+diag.Pos(len(p.file.text))), leavingFlag)
		p.history.left()
	}
	return true
}
