package preprocess

import (
	"strings"

	"gocc/frontend/internal/token"
	"gocc/ir/diag"
)

// This file keeps comments for -C and -CC. They never become tokens, but go to the
// printer by the side, so keeping them cannot change what a program means.

type comment struct {
	text       string
	pos        diag.Pos
	startsLine bool
	isSpaced   bool
}

// keepComment notes the comment that has just been passed.
func (l *lexer) keepComment(start int) {
	l.comments = append(l.comments, comment{
		text:       strings.TrimSuffix(l.text[start:l.offset], "\r"),
		pos:        l.base + diag.Pos(start),
		startsLine: l.flags&token.LineStart != 0 && len(l.comments) == 0,
		isSpaced:   start > 0 && isBlank(l.text[start-1]),
	})
}

// passCommentsOn prints the comments that came before the token just read from f. As in
// clang, those among the arguments of a macro are dropped.
func (p *Preprocessor) passCommentsOn(f *file) {
	if p.printer != nil && !f.inDirective && !f.onlyMacros && p.calls == 0 {
		for _, c := range f.comments {
			p.printer.comment(c)
		}
	}
	f.comments = nil
}

// keepMacroComments takes the comments that follow the part of m's body that has been read.
func (p *Preprocessor) keepMacroComments(m *macro, body []token.Token) {
	if !p.cfg.MacroComments || p.file.comments == nil {
		return
	}
	// A comment can only be tied to a token that gets into the expansion as it is.
	n := len(body)
	for n > 0 && (body[n-1].Kind == parameter || body[n-1].Kind == token.HashHash || body[n-1].Kind == vaOpt) {
		n--
	}
	if m.comments == nil {
		m.comments = map[int][]comment{}
	}
	for _, c := range p.file.comments {
		// The rest of the line that uses the macro must not become part of the comment.
		if text, ok := strings.CutPrefix(c.text, "//"); ok {
			c.text = "/*" + strings.ReplaceAll(text, "*/", "* /") + "*/"
		}
		c.text = strings.ReplaceAll(c.text, "\n", " ")
		m.comments[n] = append(m.comments[n], c)
	}
	p.file.comments = nil
}

// comment prints one that stands in the text.
func (o *printer) comment(c comment) {
	at := o.rep.Sources.Position(c.pos)
	switch {
	case c.startsLine || len(o.buffer) == 0 || at.Line > o.number && !o.cfg.Assembler:
		o.indent(o.moveTo(c.pos))
	case c.isSpaced || o.last == "/":
		o.buffer = append(o.buffer, ' ')
	}
	o.onlyComments = o.onlyComments || strings.TrimSpace(string(o.buffer)) == ""
	o.buffer, o.last = append(o.buffer, c.text...), " "
	o.number += strings.Count(c.text, "\n")
	if strings.HasPrefix(c.text, "//") {
		o.endLine()
	}
}

// expanding notes the comments that a use of a macro brings with it.
func (o *printer) expanding(c *call) {
	if o == nil || o.file.inDirective {
		return
	}
	// The name is used up, so what was to follow it comes before the expansion instead.
	o.owed = append(o.owed, o.after[c.use.Pos]...)
	o.owed = append(o.owed, c.macro.comments[0]...)
	delete(o.after, c.use.Pos)
	for n, comments := range c.macro.comments {
		if n > 0 {
			o.after[c.base+diag.Pos(n-1)] = comments
		}
	}
}

// macroComments prints comments that come from the body of a macro.
func (o *printer) macroComments(comments []comment) {
	for _, c := range comments {
		if c.isSpaced && len(o.buffer) > 0 || o.last == "/" {
			o.buffer = append(o.buffer, ' ')
		}
		o.buffer, o.last = append(o.buffer, c.text...), " "
	}
}
