package preprocess

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"gocc/frontend/internal/token"
	"gocc/ir/diag"
)

// Style says what [Preprocessor.Print] writes.
type Style struct {
	NoLineMarkers bool // -P
	Definitions   bool // -dD: keep #define and #undef
	OnlyMacros    bool // -dM: write just the macros defined at the end
}

// The flags of a line marker, as gcc has them.
const (
	enteringFlag = " 1"
	leavingFlag  = " 2"
	systemFlag   = " 3"
)

// maxBlankLines is the longest gap that is not replaced by a line marker.
const maxBlankLines = 8

// A printer writes tokens as text that reads back as the same tokens, on the
// same lines. Its notification methods do nothing on a nil printer.
type printer struct {
	*Preprocessor
	Style
	w      *bufio.Writer
	buffer []byte // the line being built
	name   string // of the file that it belongs to
	number int
	last   string // its last token

	onlyComments bool                   // the line has comments, and no token yet
	owed         []comment              // from macros, to go before the next token
	after        map[diag.Pos][]comment // from macros, to follow the token at a position
}

// Print writes the preprocessed translation unit to w, in place of Next.
func (p *Preprocessor) Print(w io.Writer, style Style) error {
	out := &printer{Preprocessor: p, Style: style, w: bufio.NewWriterSize(w, 64<<10), after: map[diag.Pos][]comment{}}
	if style.OnlyMacros {
		out.w.Reset(io.Discard)
	}
	p.printer = out
	out.marker(diag.Position{File: p.mainName, Line: 1}, "")
	for tok := p.expanded(); tok.Kind != token.EOF; tok = p.expanded() {
		out.token(tok)
		p.leadingMacro = diag.NoPos
	}
	out.endLine()
	if style.OnlyMacros {
		out.w.Reset(w)
		out.macroList()
	}
	return out.w.Flush()
}

func (o *printer) macroList() {
	var lines []string
	for _, m := range o.macros {
		if m != nil && m.builtin == nil {
			lines = append(lines, o.definition(m))
		}
	}
	slices.Sort(lines)
	for _, line := range lines {
		o.writeLine(line)
	}
}

func (o *printer) token(tok token.Token) {
	text := o.table.Text(tok)
	switch tok.Kind {
	case token.PragmaEnd:
		o.endLine()
		return
	case token.Pragma:
		o.endLine()
		o.moveTo(tok.Pos)
		o.buffer, o.last = append(o.buffer, text...), text
		return
	case token.Embed:
		text = integerList(text)
	}
	startsLine := tok.Flags&token.LineStart != 0
	switch {
	case startsLine && o.onlyComments && o.rep.Sources.Position(o.lineStart(tok)).Line == o.number:
		o.buffer = append(o.buffer, ' ')
	case startsLine || len(o.buffer) == 0:
		column := o.moveTo(o.lineStart(tok))
		// A # that a macro made must not read back as a directive.
		if tok.Kind == token.Hash && tok.Pos.InMacro() || startsLine && tok.Flags&token.Spaced != 0 {
			column = max(column, 2)
		}
		o.indent(column)
	case tok.Flags&token.Spaced != 0 || o.wouldJoin(text):
		o.buffer = append(o.buffer, ' ')
	}
	o.macroComments(o.owed)
	o.buffer, o.last = append(o.buffer, text...), text
	o.owed, o.onlyComments = nil, false
	if len(o.after) > 0 {
		o.macroComments(o.after[tok.Pos])
		delete(o.after, tok.Pos)
	}
}

// lineStart returns the position that places tok, as the first of an output line. That
// is the name of the macro which began the line, even if tok is from one of its arguments.
func (o *printer) lineStart(tok token.Token) diag.Pos {
	if tok.Flags&token.LineStart != 0 && o.leadingMacro != diag.NoPos {
		return o.leadingMacro
	}
	return tok.Pos
}

func (o *printer) indent(column int) {
	o.buffer = append(o.buffer, strings.Repeat(" ", max(column-1, 0))...)
}

func integerList(data string) string {
	var list []byte
	for i := range len(data) {
		list = strconv.AppendInt(append(list, ','), int64(data[i]), 10)
	}
	return string(list[1:])
}

// wouldJoin reports whether text, written straight after the last token, would
// read back differently.
func (o *printer) wouldJoin(text string) bool {
	if strings.ContainsAny(text[:1], "()[]{},;") {
		return false
	}
	if o.last == "." && text[0] == '.' {
		return true // two are harmless, but a third may follow
	}
	_, n := o.scanner.scan(o.last + text[:min(len(text), len(`\U00000000`))])
	return n != len(o.last) && !o.cfg.Assembler || n > len(o.last) && o.scanner.identBytes[o.last[0]]
}

// moveTo starts the output line for pos, and returns pos's column.
func (o *printer) moveTo(pos diag.Pos) int {
	o.endLine()
	at := o.rep.Sources.Position(pos)
	if gap := at.Line - o.number; at.File != o.name || gap < 0 || gap > maxBlankLines {
		o.marker(at, o.flagsAt(pos))
	}
	for !o.NoLineMarkers && o.number < at.Line {
		o.writeLine("")
	}
	return at.Column
}

func (o *printer) flagsAt(pos diag.Pos) string {
	if sources := &o.rep.Sources; sources.InSystemHeader(sources.Site(pos)) {
		return systemFlag
	}
	return ""
}

func (o *printer) marker(at diag.Position, flags string) {
	o.endLine()
	if !o.NoLineMarkers {
		o.writeLine(fmt.Sprintf(`# %d "%s"%s`, at.Line, escape(markerName(at.File)), flags))
	}
	o.name, o.number = at.File, at.Line
}

// markerName hides the names of the compiler's own headers. Some builds take
// each name in a line marker for a file to depend on, unless it is <built-in>.
func markerName(file string) string {
	if strings.HasPrefix(file, OwnDir+"/") {
		return builtInName
	}
	return file
}

func (o *printer) endLine() {
	if len(o.buffer) > 0 {
		o.writeLine("")
	}
}

// writeLine ends the current line with text. Flush reports any error.
func (o *printer) writeLine(text string) {
	_, _ = o.w.Write(append(append(o.buffer, text...), '\n'))
	o.buffer, o.onlyComments = o.buffer[:0], false
	o.number++
}

// entering notes that the #include at from has opened the file at start.
func (o *printer) entering(from, start diag.Pos) {
	if o != nil {
		o.moveTo(from)
		o.fileChanged(start, enteringFlag)
	}
}

// fileChanged notes that the text from pos on has another name or numbering.
func (o *printer) fileChanged(pos diag.Pos, flag string) {
	if o != nil && pos != diag.NoPos {
		o.marker(o.rep.Sources.Position(pos), flag+o.flagsAt(pos))
	}
}

func (o *printer) defined(m *macro) {
	if o != nil && o.Definitions {
		o.moveTo(m.pos)
		o.writeLine(o.definition(m))
	}
}

func (o *printer) undefined(name token.Token) {
	if o != nil && o.Definitions {
		o.moveTo(name.Pos)
		o.writeLine("#undef " + o.word(name))
	}
}
