package preprocess

import (
	"io/fs"
	"path"
	"slices"
	"strings"
	"syscall"

	"gocc/frontend/internal/token"
	"gocc/ir/diag"
)

// A header is the operand of #include.
type header struct {
	name   string
	angled bool
	pos    diag.Pos
}

// includeCache spares the file system a second question about any path.
type includeCache struct {
	byPath   map[string]*source   // nil if there is no such file
	byID     map[fileID][]*source // to recognize a file under another path
	folders  map[folder]bool      // whether it may exist
	reported map[string]bool      // to Config.OnFile or OnMissing
}

// A folder is the first part of a header's name, such as "sys", in a directory that is searched.
type folder struct{ dir, name string }

func newIncludeCache() includeCache {
	const usualHeaders = 100
	return includeCache{
		byPath: make(map[string]*source, 2*usualHeaders), byID: make(map[fileID][]*source, usualHeaders),
		folders: map[folder]bool{}, reported: map[string]bool{},
	}
}

// mayHold reports whether dir has the folder that name starts with, if any. Most
// headers are in a few folders, which most directories of a search path lack.
func (c *includeCache) mayHold(dir Dir, name string) bool {
	first, _, isNested := strings.Cut(name, "/")
	if !isNested || first == "" {
		return true
	}
	exists, known := c.folders[folder{dir.Path, first}]
	if !known {
		var err error
		if dir.FS != nil {
			_, err = fs.Stat(dir.FS, first)
		} else {
			err = syscall.Stat(join(dir.Path, first), new(syscall.Stat_t))
		}
		exists = !isAbsence(err)
		c.folders[folder{dir.Path, first}] = exists
	}
	return exists
}

// isNews reports whether this is the first time that path is to be reported.
func (c *includeCache) isNews(path string) bool {
	seen := c.reported[path]
	c.reported[path] = true
	return !seen
}

// A match is where a search found a header.
type match struct {
	source  *source
	system  bool
	nextDir int
}

// include reads an #include line, and returns the step that enters the file.
func (p *Preprocessor) include(directive string) func() {
	h, ok := p.headerName()
	if !ok {
		return nil
	}
	if tok := p.expanded(); tok.Kind != token.EOF {
		p.rep.Warnf(tok.Pos, "extra-tokens", "extra tokens at end of #%s directive", directive)
	}
	if p.calls > 0 {
		p.rep.Errorf(h.pos, "#%s cannot be used within macro arguments", directive)
		return nil
	}
	found, ok := p.search(h, directive == "include_next")
	if !ok {
		p.reportMissing(h)
		return nil
	}
	src := found.source
	if src.fsys == nil {
		p.reportFile(src.path, found.system)
	}
	src.once = src.once || directive == "import"
	if p.isDefined(src.guard) || p.seenOnce(src) {
		return nil
	}
	if p.file.depth >= maxIncludeDepth {
		p.rep.Fatalf(h.pos, "#include nested more than %d deep", maxIncludeDepth)
		return nil
	}
	return func() {
		f := p.newFile(src, h.pos, found.system)
		f.parent, f.depth, f.nextDir = p.file, p.file.depth+1, found.nextDir
		f.onlyMacros = p.file.onlyMacros || directive == "__include_macros"
		p.file = f
		if p.cfg.OnInclude != nil {
			p.cfg.OnInclude(src.path, f.depth)
		}
		p.printer.entering(h.pos, f.base)
		p.history.entered(h.pos)
	}
}

func (p *Preprocessor) reportFile(path string, system bool) {
	if p.cfg.OnFile != nil && p.includes.isNews(path) {
		p.cfg.OnFile(path, system)
	}
}

func (p *Preprocessor) reportMissing(h header) {
	if p.cfg.OnMissing != nil {
		if p.includes.isNews(h.name) {
			p.cfg.OnMissing(h.name)
		}
		return
	}
	d := p.rep.Fatalf(h.pos, "'%s' file not found", h.name)
	if _, ok := p.search(header{name: h.name}, false); ok && h.angled {
		d.Notef(diag.NoPos, `it would be found with quotes: "%s"`, h.name)
	} else if slices.Contains([]string{"stdio.h", "stdlib.h", "string.h"}, h.name) && len(p.cfg.Dirs) > 0 {
		d.Notef(diag.NoPos, "the C library's headers are missing; install libc6-dev or musl-dev (Debian, Ubuntu), or glibc-devel (Fedora)")
	}
}

// seenOnce reports whether src, by this path or another, is to be read only
// once and has been.
func (p *Preprocessor) seenOnce(src *source) bool {
	if src.id == (fileID{}) {
		return src.once && src.entered
	}
	return slices.ContainsFunc(p.includes.byID[src.id], func(other *source) bool {
		return (other.once || src.once) && other.entered
	})
}

// headerName reads a header name, which macros may spell (C17 6.10.2p4).
func (p *Preprocessor) headerName() (header, bool) {
	if p.top() == nil {
		if h, ok := p.file.headerName(); ok {
			return h, true
		}
	}
	first := p.expanded()
	switch first.Kind {
	case token.StringLit:
		return header{betweenQuotes(p.table.Text(first)), false, first.Pos}, true
	case token.Less:
		var inside []token.Token
		for tok := p.expanded(); tok.Kind != token.EOF; tok = p.expanded() {
			if tok.Kind == token.Greater {
				return header{p.spell(inside), true, first.Pos}, true
			}
			inside = append(inside, tok)
		}
	}
	p.rep.Errorf(first.Pos, `expected "FILENAME" or <FILENAME>`)
	return header{}, false
}

// search finds a header. For #include_next it starts after the directory in
// which the current file was found.
func (p *Preprocessor) search(h header, next bool) (match, bool) {
	f, start := p.file, p.cfg.FirstAngled
	switch {
	case path.IsAbs(h.name):
		src := p.load(Dir{}, h)
		return match{source: src}, src != nil
	case next && f.nextDir > 0:
		start = f.nextDir
	case !h.angled:
		if src := p.load(f.source.dir(), h); src != nil {
			return match{src, f.system, f.nextDir}, true
		}
		start = 0
	}
	for i := start; i < len(p.cfg.Dirs); i++ {
		dir := p.cfg.Dirs[i]
		if src := p.load(dir, h); src != nil {
			return match{src, dir.System || f.system && f.depth > 0, i + 1}, true
		}
	}
	return match{}, false
}

// dir returns the directory that holds s.
func (s *source) dir() Dir {
	return Dir{Path: s.path[:strings.LastIndexByte(s.path, '/')+1], FS: s.fsys}
}

// join keeps the spelling of both parts, since a/../b is not b if a is a link.
func join(dir, name string) string {
	if dir == "" || strings.HasSuffix(dir, "/") {
		return dir + name
	}
	return dir + "/" + name
}

// load returns the header in dir, or nil if it is not there.
func (p *Preprocessor) load(dir Dir, h header) *source {
	if !p.includes.mayHold(dir, h.name) {
		return nil
	}
	full := join(dir.Path, h.name)
	src, known := p.includes.byPath[full]
	if known {
		return src
	}
	if dir.FS != nil {
		if text, err := fs.ReadFile(dir.FS, h.name); err == nil {
			src = p.newSource(full, string(text))
			src.fsys = dir.FS
		}
	} else if text, id, ok := p.readFile(full, h.pos, maxFileSize); ok {
		src = p.newSource(full, text)
		src.id = id
		p.includes.byID[id] = append(p.includes.byID[id], src)
	}
	p.includes.byPath[full] = src
	return src
}
