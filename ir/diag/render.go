package diag

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// maxMacroNotes bounds the expansions shown for one diagnostic.
	maxMacroNotes = 6
	// maxExcerpt bounds the bytes shown on either side of the caret, since a
	// generated file may be one long line.
	maxExcerpt = 120
	tabWidth   = 8
)

const (
	plain = "\x1b[0m"
	bold  = "\x1b[1m"
	green = "\x1b[1;32m"
)

func (s Severity) color() string {
	switch s {
	case Note:
		return "\x1b[1;36m"
	case Remark:
		return "\x1b[1;34m"
	case Warning:
		return "\x1b[1;35m"
	}
	return "\x1b[1;31m"
}

// Flush prints the diagnostics collected so far, and forgets them.
func (r *Reporter) Flush(w io.Writer) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.pending) == 0 {
		return nil
	}
	p := printer{Reporter: r}
	for _, d := range r.pending {
		p.diagnostic(d)
	}
	r.pending = nil
	_, err := p.out.WriteTo(w)
	return err
}

type printer struct {
	*Reporter
	out bytes.Buffer
}

func (p *printer) diagnostic(d *Diagnostic) {
	where := d.where
	if d.pos != NoPos {
		p.includeStack(d.pos)
		where = p.Sources.Position(d.pos)
	}
	message := d.message
	if d.option != "" {
		message += " [" + d.option + "]"
	}
	p.heading(where, d.severity, message)
	if d.pos != NoPos {
		p.excerpt(p.Sources.Site(d.pos), d.ranges)
		p.macroNotes(d.pos)
	}
	for _, note := range d.notes {
		p.diagnostic(note)
	}
}

// includeStack shows how pos's file was reached, unless that was just shown.
func (p *printer) includeStack(pos Pos) {
	s := &p.Sources
	at := s.fileOf(s.Site(pos)).includedAt
	if at == p.lastInclude {
		return
	}
	p.lastInclude = at
	var stack []Position
	for ; at != NoPos; at = s.fileOf(at).includedAt {
		stack = append(stack, s.Position(at))
	}
	for _, where := range slices.Backward(slices.Compact(stack)) {
		fmt.Fprintf(&p.out, "In file included from %s:%d:\n", where.File, where.Line)
	}
}

func (p *printer) macroNotes(pos Pos) {
	s := &p.Sources
	var chain []Pos
	for ; pos.InMacro(); pos = s.expansionOf(pos).use {
		chain = append(chain, pos)
	}
	slices.Reverse(chain)
	for i, pos := range chain {
		if skipped := len(chain) - maxMacroNotes; i >= maxMacroNotes/2 && i < maxMacroNotes/2+skipped {
			if i == maxMacroNotes/2 {
				p.heading(Position{}, Note, fmt.Sprintf("(skipping %d expansions)", skipped))
			}
			continue
		}
		name, spelling := s.macros[s.expansionOf(pos).macro].name, s.spelling(pos)
		p.heading(s.Position(spelling), Note, "expanded from macro '"+name+"'")
		p.excerpt(spelling, nil)
	}
}

func (p *printer) heading(where Position, severity Severity, message string) {
	if where.File != "" {
		p.styled(bold, where.String()+": ")
	}
	p.styled(severity.color(), severity.String()+": ")
	if severity == Note {
		p.out.WriteString(message)
	} else {
		p.styled(bold, message)
	}
	p.out.WriteByte('\n')
}

func (p *printer) styled(style, text string) {
	if p.Color {
		text = style + text + plain
	}
	p.out.WriteString(text)
}

// excerpt shows the line that holds caret, and marks it and the ranges.
func (p *printer) excerpt(caret Pos, ranges [][2]Pos) {
	if p.NoCarets {
		return
	}
	s := &p.Sources
	f := s.fileOf(caret)
	at := int(caret - f.base)
	start, end, cutBefore, cutAfter := excerptBounds(f.text, at)

	var line, marks strings.Builder
	if cutBefore {
		line.WriteString("...")
		marks.WriteString("   ")
	}
	for i := start; i < end; {
		shown, size := display(f.text[i:end], marks.Len())
		mark := " "
		if p.underlined(f, i, ranges) {
			mark = "~"
		}
		under := strings.Repeat(mark, utf8.RuneCountInString(shown))
		if i <= at && at < i+size {
			under = "^" + under[1:]
		}
		line.WriteString(shown)
		marks.WriteString(under)
		i += size
	}
	if at >= end {
		marks.WriteString("^")
	}
	if cutAfter {
		line.WriteString("...")
	}
	number := fmt.Sprintf("%5d", s.Position(caret).Line)
	fmt.Fprintf(&p.out, "%s | %s\n%*s | ", number, line.String(), len(number), "")
	p.styled(green, strings.TrimRight(marks.String(), " "))
	p.out.WriteByte('\n')
}

// excerptBounds returns the part of the line around offset at that is shown.
func excerptBounds(text string, at int) (start, end int, cutBefore, cutAfter bool) {
	start, end = max(at-maxExcerpt, 0), min(at+maxExcerpt, len(text))
	cutBefore, cutAfter = start > 0, end < len(text)
	if i := strings.LastIndexByte(text[start:at], '\n'); i >= 0 {
		start, cutBefore = start+i+1, false
	}
	if i := strings.IndexAny(text[at:end], "\r\n"); i >= 0 {
		end, cutAfter = at+i, false
	}
	return start, end, cutBefore, cutAfter
}

func (p *printer) underlined(f *file, offset int, ranges [][2]Pos) bool {
	pos := f.base + Pos(offset)
	for _, r := range ranges {
		first, last := p.Sources.Site(r[0]), p.Sources.Site(r[1])
		if f.base <= first && first <= pos && first <= last && last <= f.end() &&
			pos < last+Pos(tokenLength(f.text[last-f.base:])) {
			return true
		}
	}
	return false
}

// tokenLength estimates the length of the word, number or quoted literal that
// starts text. Anything else counts as one byte.
func tokenLength(text string) int {
	text = text[:min(len(text), 2*maxExcerpt)]
	n := strings.IndexFunc(text, func(c rune) bool {
		inNumber := c == '.' && unicode.IsDigit(rune(text[0]))
		return c != '_' && c != '$' && !inNumber && !unicode.IsLetter(c) && !unicode.IsDigit(c)
	})
	if n < 0 {
		return len(text)
	}
	if quote := text[n]; quote == '"' || quote == '\'' {
		for n++; n < len(text) && text[n] != quote && text[n] != '\n'; n++ {
			if text[n] == '\\' {
				n++
			}
		}
		return n + 1
	}
	return max(n, 1)
}

// display returns how the first character of text is shown at the given
// column, and its size in bytes.
func display(text string, column int) (string, int) {
	c, size := utf8.DecodeRuneInString(text)
	switch {
	case c == '\t':
		return strings.Repeat(" ", tabWidth-column%tabWidth), size
	case c == utf8.RuneError && size == 1:
		return fmt.Sprintf("<%02X>", text[0]), size
	case !unicode.IsPrint(c):
		return fmt.Sprintf("<U+%04X>", c), size
	}
	return text[:size], size
}
