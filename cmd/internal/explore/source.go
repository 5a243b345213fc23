package explore

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"strings"

	"gocc/ir"
	"gocc/ir/diag"
)

const (
	// Of a file with more than maxWholeFile lines, the page has only those within sourceContext of one that made code.
	maxWholeFile  = 1000
	sourceContext = 8
)

// Sources are the files that a module was compiled from.
type Sources struct {
	// Read returns the text of a file, or "" if it is missing.
	Read func(file string) string
	// Directives are those of [diag.Sources.LineDirectives].
	Directives iter.Seq2[diag.Position, diag.Position]
}

// A sourceFile is one that defines a function on the page. It is shown as it is
// written, while the IR's locations have the names and numbers that #line gave.
type sourceFile struct {
	Lines map[int]string `json:"lines"` // by number

	name      string
	text      []string
	stretches []stretch // in order
	used      map[int]bool
}

// A stretch is the lines from one #line directive to the next.
type stretch struct {
	first, end int
	called     diag.Position // what the first is known as
}

// renumberedFiles reads the files that have #line directives.
func (r *Recorder) renumberedFiles() (files []*sourceFile) {
	for written, called := range r.sources.Directives {
		file := r.sourceFile(written.File)
		if len(file.stretches) == 1 {
			files = append(files, file)
		}
		last := &file.stretches[len(file.stretches)-1]
		if written.Line > last.first { // or else the file is being included again
			last.end = written.Line
			file.stretches = append(file.stretches, stretch{written.Line, math.MaxInt, called})
		}
	}
	return files
}

func (r *Recorder) sourceFile(name string) *sourceFile {
	if r.files[name] == nil {
		whole := stretch{1, math.MaxInt, diag.Position{File: name, Line: 1}}
		file := &sourceFile{Lines: map[int]string{}, name: name, stretches: []stretch{whole}, used: map[int]bool{}}
		for text := range strings.Lines(r.sources.Read(name)) {
			file.text = append(file.text, strings.TrimRight(text, "\r\n"))
		}
		r.files[name] = file
	}
	return r.files[name]
}

// fileOf returns the name of the file in which f is written.
func (r *Recorder) fileOf(f *ir.Func) string {
	if f.Loc.Scope == nil {
		return ""
	}
	for _, file := range r.renumbered {
		if file.definition(f.Loc.Scope.Subprogram) != 0 {
			return file.name
		}
	}
	return f.Loc.Scope.File
}

// linesCalled returns the lines that are known by a name and a number. #line can give the same to several.
func (s *sourceFile) linesCalled(file string, number uint32) (lines []int) {
	for _, part := range s.stretches {
		line := part.first + int(number) - part.called.Line
		if part.called.File == file && part.first <= line && line < part.end {
			lines = append(lines, line)
		}
	}
	return lines
}

// definition returns the line that starts a function, or 0. Of several with the right number, it is the one that names it.
func (s *sourceFile) definition(f *ir.Subprogram) int {
	if f == nil {
		return 0
	}
	first := 0
	for _, line := range s.linesCalled(f.File, f.Line) {
		if line > len(s.text) {
			break
		}
		if slices.Contains(strings.FieldsFunc(s.text[line-1], isPunctuation), f.Name) {
			return line
		}
		first = cmp.Or(first, line)
	}
	return first
}

func isPunctuation(r rune) bool { return strings.ContainsRune(" \t()*", r) }

// lineOf returns the line of the file that loc is on, or was inlined into, or 0.
func (s *sourceFile) lineOf(loc ir.Loc) int {
	for ; loc.Scope != nil; loc = loc.Scope.InlinedAt {
		lines := s.linesCalled(loc.Scope.File, loc.Line)
		if len(lines) > 1 {
			// Code follows the start of its function.
			i, _ := slices.BinarySearch(lines, s.definition(loc.Scope.Subprogram))
			lines = lines[i:]
		}
		if len(lines) > 0 {
			s.used[lines[0]] = true
			return lines[0]
		}
	}
	return 0
}

// excerpt chooses the lines to show.
func (s *sourceFile) excerpt() {
	for i, text := range s.text {
		wanted := len(s.text) <= maxWholeFile
		for near := i + 1 - sourceContext; !wanted && near <= i+1+sourceContext; near++ {
			wanted = s.used[near]
		}
		if wanted {
			s.Lines[i+1] = text
		}
	}
}
