// Package diag owns source positions and the diagnostics that point at them.
//
// A [Pos] is four bytes and holds no pointer. The [Sources] that issued it
// turns it into a file, line and column, and remembers the includes and macro
// expansions that led there. A [Reporter] collects diagnostics, decides what
// becomes of each warning, and prints them.
package diag

import (
	"iter"
	"math"
	"slices"
	"sort"
	"strconv"
	"strings"
)

// A Pos names a byte of a source file or a token of a macro expansion. The
// positions of one file are consecutive; otherwise their order means nothing.
type Pos uint32

// NoPos is the position of what has no place in the source.
const NoPos Pos = 0

// Files take the positions below firstMacroPos, macro expansions the rest.
const firstMacroPos Pos = 1 << 31

// InMacro reports whether p is a token of a macro's replacement list. The
// tokens of a macro argument keep the positions at which they were written.
func (p Pos) InMacro() bool { return p >= firstMacroPos }

// A Position is a place as the user knows it, after #line. Lines and columns
// count from 1, columns in bytes; 0 means unknown.
type Position struct {
	File         string
	Line, Column int
}

// String formats p as file:line:column, without the parts that are unknown.
func (p Position) String() string {
	s := p.File
	if p.Line > 0 {
		s += ":" + strconv.Itoa(p.Line)
		if p.Column > 0 {
			s += ":" + strconv.Itoa(p.Column)
		}
	}
	return s
}

// Sources holds the files and macro expansions of one translation unit. The
// zero value is empty and ready. Lookups update caches, so it is not safe for
// concurrent use.
type Sources struct {
	files      []*file
	macros     []macro
	expansions []expansion
	macroSpace Pos // how many macro positions have been issued

	lastFile      *file
	lastExpansion int
}

// A file is one inclusion of a source file.
type file struct {
	text       string
	base       Pos
	includedAt Pos
	marks      []lineMark // by offset; the first is at offset 0
	lineStarts []uint32   // built on first use
	lastLine   int
}

// A lineMark says what the text from offset on is called.
type lineMark struct {
	offset uint32
	name   string
	delta  int // presumed line minus physical line
	system bool
}

// A Macro identifies a macro definition within its Sources.
type Macro uint32

type macro struct {
	name string
	body []Pos
}

// An expansion owns one position for each token of its macro's body.
type expansion struct {
	base, use Pos
	macro     Macro
}

// AddFile records one inclusion of a file and returns the position of its
// first byte. The end of the text has a position too. It returns NoPos if the
// translation unit would exceed 2 GiB.
func (s *Sources) AddFile(name, text string, includedAt Pos, system bool) Pos {
	base := Pos(1)
	if n := len(s.files); n > 0 {
		base = s.files[n-1].end() + 1
	}
	if uint64(base)+uint64(len(text)) >= uint64(firstMacroPos) {
		return NoPos
	}
	s.files = append(s.files, &file{
		text: text, base: base, includedAt: s.Site(includedAt),
		marks: []lineMark{{name: name, system: system}},
	})
	return base
}

// SetLine makes the line that starts at p be the given line of the named file,
// as #line does. Calls for one file must come in source order.
func (s *Sources) SetLine(p Pos, name string, line int, system bool) {
	f := s.fileOf(p)
	offset := uint32(p - f.base)
	f.marks = append(f.marks, lineMark{offset, name, line - f.lineOf(offset) - 1, system})
}

// LineDirectives yields the line after each #line directive: where it is written, and what it is called.
func (s *Sources) LineDirectives() iter.Seq2[Position, Position] {
	return func(yield func(written, called Position) bool) {
		for _, f := range s.files {
			for _, mark := range f.marks[1:] {
				line := f.lineOf(mark.offset) + 1
				if !yield(Position{File: f.marks[0].name, Line: line}, Position{File: mark.name, Line: line + mark.delta}) {
					return
				}
			}
		}
	}
}

// AddMacro records a macro whose replacement tokens are at the given positions.
func (s *Sources) AddMacro(name string, body []Pos) Macro {
	s.macros = append(s.macros, macro{name, body})
	return Macro(len(s.macros) - 1)
}

// usualExpansions is more than the headers of the C library make.
const usualExpansions = 1 << 14

// AddExpansion records that m was expanded at use. Token i of its replacement
// list then has position result+i. It returns NoPos when positions run out.
func (s *Sources) AddExpansion(m Macro, use Pos) Pos {
	base, n := firstMacroPos+s.macroSpace, Pos(len(s.macros[m].body))
	if n > math.MaxUint32-base {
		return NoPos
	}
	s.macroSpace += n
	if len(s.expansions) == cap(s.expansions) {
		// append would copy the list dozens of times on its way to the length that a few headers give it.
		s.expansions = append(make([]expansion, 0, max(usualExpansions, 2*len(s.expansions))), s.expansions...)
	}
	s.expansions = append(s.expansions, expansion{base, use, m})
	return base
}

// Site returns the position in a file that gave rise to p: p itself, or the
// name of the outermost macro whose expansion holds it.
func (s *Sources) Site(p Pos) Pos {
	for p.InMacro() {
		p = s.expansionOf(p).use
	}
	return p
}

// Position returns the file, line and column of p's site.
func (s *Sources) Position(p Pos) Position {
	if p == NoPos {
		return Position{}
	}
	p = s.Site(p)
	f := s.fileOf(p)
	offset := uint32(p - f.base)
	line, mark := f.lineOf(offset), f.markOf(offset)
	return Position{mark.name, line + 1 + mark.delta, int(offset-f.lineStarts[line]) + 1}
}

// Indentation returns how far to the right p's site appears, with a tab stop at every eighth column.
func (s *Sources) Indentation(p Pos) (width int) {
	const tabStop = 8
	p = s.Site(p)
	f := s.fileOf(p)
	offset := uint32(p - f.base)
	line := f.lineOf(offset)
	for _, c := range f.text[f.lineStarts[line]:offset] {
		if c == '\t' {
			width += tabStop - width%tabStop
		} else {
			width++
		}
	}
	return width
}

// InSystemHeader reports whether the token at p was written in a system
// header, which includes the body of a macro defined there.
func (s *Sources) InSystemHeader(p Pos) bool {
	p = s.spelling(p)
	if p == NoPos {
		return false
	}
	f := s.fileOf(p)
	return f.markOf(uint32(p - f.base)).system
}

// spelling returns the place in a file where the token at p is written.
func (s *Sources) spelling(p Pos) Pos {
	for p.InMacro() {
		e := s.expansionOf(p)
		p = s.macros[e.macro].body[p-e.base]
	}
	return p
}

// before reports whether the site of a comes before that of b in the
// translation unit. An included file comes just after its #include.
func (s *Sources) before(a, b Pos) bool {
	a, b = s.Site(a), s.Site(b)
	aIsNested, bIsNested := false, false
	for a != NoPos && b != NoPos {
		fa, fb := s.fileOf(a), s.fileOf(b)
		switch {
		case fa == fb:
			return a < b || a == b && bIsNested && !aIsNested
		case fa.base > fb.base:
			a, aIsNested = fa.includedAt, true
		default:
			b, bIsNested = fb.includedAt, true
		}
	}
	// Files that nothing includes are read in the order they were added.
	return b == NoPos && a != NoPos
}

func (s *Sources) fileOf(p Pos) *file {
	if f := s.lastFile; f != nil && f.base <= p && p <= f.end() {
		return f
	}
	s.lastFile = s.files[sort.Search(len(s.files), func(i int) bool { return s.files[i].base > p })-1]
	return s.lastFile
}

func (s *Sources) expansionOf(p Pos) expansion {
	all, i := s.expansions, s.lastExpansion
	if p < all[i].base || i+1 < len(all) && p >= all[i+1].base {
		i = sort.Search(len(all), func(i int) bool { return all[i].base > p }) - 1
		s.lastExpansion = i
	}
	return all[i]
}

func (f *file) end() Pos { return f.base + Pos(len(f.text)) }

// lineOf returns the index of the physical line that holds offset.
func (f *file) lineOf(offset uint32) int {
	if f.lineStarts == nil {
		f.findLines()
	}
	starts := f.lineStarts
	// Most queries are about the same line as the last one, or the next.
	for i := f.lastLine; i <= f.lastLine+1 && i+1 < len(starts); i++ {
		if starts[i] <= offset && offset < starts[i+1] {
			f.lastLine = i
			return i
		}
	}
	i, exact := slices.BinarySearch(starts, offset)
	if !exact {
		i--
	}
	f.lastLine = i
	return i
}

func (f *file) findLines() {
	f.lineStarts = make([]uint32, 1, strings.Count(f.text, "\n")+1)
	for offset := 0; ; {
		n := strings.IndexByte(f.text[offset:], '\n')
		if n < 0 {
			return
		}
		offset += n + 1
		f.lineStarts = append(f.lineStarts, uint32(offset))
	}
}

func (f *file) markOf(offset uint32) *lineMark {
	if last := &f.marks[len(f.marks)-1]; last.offset <= offset {
		return last
	}
	return &f.marks[sort.Search(len(f.marks), func(i int) bool { return f.marks[i].offset > offset })-1]
}
