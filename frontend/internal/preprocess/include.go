package preprocess

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"syscall"
	"unsafe"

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
	byPath   map[string]*source  // nil if there is no such file
	bySize   map[int64][]*source // to recognize a file under another path
	reported map[string]bool     // to Config.OnFile or OnMissing
}

func newIncludeCache() includeCache {
	return includeCache{map[string]*source{}, map[int64][]*source{}, map[string]bool{}}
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
	if src.info == nil {
		return src.once && src.entered
	}
	return slices.ContainsFunc(p.includes.bySize[src.info.Size()], func(other *source) bool {
		return (other.once || src.once) && other.entered && os.SameFile(src.info, other.info)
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
	} else if text, info, ok := p.readFile(full, h.pos, maxFileSize); ok {
		src = p.newSource(full, text)
		src.info = info
		p.includes.bySize[info.Size()] = append(p.includes.bySize[info.Size()], src)
	}
	p.includes.byPath[full] = src
	return src
}

// maxFileSize stops the reading of a device that never ends.
const maxFileSize = 1 << 29

// readFile returns up to limit bytes of a file. A file that is absent is no
// error, but one that is present and cannot be read is reported at pos.
func (p *Preprocessor) readFile(name string, pos diag.Pos, limit int64) (string, fs.FileInfo, bool) {
	text, info, err := readPrefix(name, min(limit, maxFileSize))
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR), errors.Is(err, syscall.EISDIR):
	case err != nil:
		p.rep.Fatalf(pos, "cannot %v", err)
	case len(text) == maxFileSize:
		p.rep.Fatalf(pos, "'%s' is larger than %d MiB", name, maxFileSize>>20)
	default:
		return text, info, true
	}
	return "", nil, false
}

func readPrefix(name string, limit int64) (text string, info fs.FileInfo, err error) {
	f, err := os.Open(name)
	if err != nil {
		return "", nil, err
	}
	defer func() { err = errors.Join(err, f.Close()) }()
	if info, err = f.Stat(); err != nil {
		return "", nil, err
	}
	data := bytes.NewBuffer(make([]byte, 0, min(info.Size(), limit)+bytes.MinRead))
	_, err = data.ReadFrom(io.LimitReader(f, limit))
	// Nothing else has the bytes, so they need no copy to stay as they are.
	return unsafe.String(unsafe.SliceData(data.Bytes()), data.Len()), info, err
}
