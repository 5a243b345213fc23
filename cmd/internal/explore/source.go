package explore

import (
	"strings"

	"gocc/ir"
)

const (
	// Of a file with more than maxWholeFile lines, the page has only those within sourceContext of one that made code.
	maxWholeFile  = 1000
	sourceContext = 8
)

// A sourceFile is one that defines a function on the page.
type sourceFile struct {
	Lines map[int]string `json:"lines"` // by number

	name string
	text []string
	used map[int]bool
}

func fileOf(f *ir.Func) string {
	if f.Loc.Scope == nil {
		return ""
	}
	return f.Loc.Scope.File
}

func (r *Recorder) sourceFile(name string) *sourceFile {
	if r.page.Files[name] == nil {
		file := &sourceFile{Lines: map[int]string{}, name: name, used: map[int]bool{}}
		for text := range strings.Lines(r.read(name)) {
			file.text = append(file.text, strings.TrimRight(text, "\r\n"))
		}
		r.page.Files[name] = file
	}
	return r.page.Files[name]
}

// lineOf returns the line of the file that loc is on, or was inlined into, or 0.
func (s *sourceFile) lineOf(loc ir.Loc) int {
	for ; loc.Scope != nil; loc = loc.Scope.InlinedAt {
		if loc.Scope.File == s.name {
			s.used[int(loc.Line)] = true
			return int(loc.Line)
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
