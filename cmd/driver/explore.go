package driver

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gocc/cmd/internal/explore"
	"gocc/cmd/internal/flags"
	"gocc/cmd/internal/toolchain"
	"gocc/ir"
	"gocc/ir/diag"
)

// exploreOptions ask for the explorer's page.
type exploreOptions struct {
	path      string
	functions []string
	write     func(func(io.Writer) error) error // the only way to the file
}

func (o *exploreOptions) flags() []flags.Flag {
	return []flags.Flag{
		flags.New("--explore=<FILE>", "Also write a web page that shows what each pass did.", o.setPath),
		flags.Do("--explore-func=<NAMES>", "Show only these functions there.", func(names string) {
			o.functions = append(o.functions, strings.Split(names, ",")...)
		}),
	}
}

// setPath guards against "--explore main.c", which would take the source for the page.
func (o *exploreOptions) setPath(_, path string) error {
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() > 0 && !strings.HasPrefix(filepath.Ext(path), ".htm") {
		return fmt.Errorf("--explore would overwrite '%s'; name a page, as in --explore=out.html", path)
	}
	o.path = path
	return nil
}

// reserve keeps every other output from the page's file, under whatever name.
func (o *exploreOptions) reserve(session *toolchain.Session) {
	if o.path != "" {
		o.write = session.Reserve(o.path, "--explore")
	}
}

// startExploring records what happens to m from now on, if that was asked for.
// The sources are those that have been read already, which may not be files.
func (c *compilation) startExploring(title string, m *ir.Module, sources ...source) (err error) {
	if c.explore.path == "" && c.explore.functions != nil {
		return errors.New("--explore-func needs --explore=FILE")
	} else if c.explore.path == "" {
		return nil
	}
	read := func(name string) string {
		if i := slices.IndexFunc(sources, func(s source) bool { return s.name == name }); i >= 0 {
			return sources[i].text
		}
		if m.Unit != nil && !filepath.IsAbs(name) {
			name = filepath.Join(m.Unit.Directory, name)
		}
		if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() {
			return ""
		}
		text, _ := os.ReadFile(name)
		return string(text)
	}
	files := explore.Sources{Read: read, Directives: c.rep.Sources.LineDirectives()}
	c.recorder, err = explore.NewRecorder(title, m, files, c.explore.functions)
	if err != nil {
		return err
	}
	for name, description := range map[string]string{ // of the passes that no table has under these names
		"require":           "Computes an analysis, unless it is cached",
		"invalidate":        "Discards an analysis",
		"number-labels":     "Numbers the blocks whose addresses are taken",
		"asm-printer-begin": "Prints the head of the assembly file",
		"asm-printer-end":   "Prints the module's variables and debug information",
	} {
		c.recorder.Describe(name, description, "")
	}
	return nil
}

// mergesObjects reports whether the build ends in link-time optimization, which is then what the explorer shows.
func (b *build) mergesObjects() bool { return b.lto && b.stopAt == linked && !b.link.Relocatable }

// nothingToExplore is the error, if a page was asked for, of a link that turns out to merge nothing.
func (b *build) nothingToExplore() error {
	if b.pipeline.explore.path == "" {
		return nil
	}
	return errors.New("--explore has nothing to show, since this link optimizes no IR")
}

// showBytes assembles a copy of the module, to put each instruction's encoding on the page.
func (c *compilation) showBytes(assembly string) error {
	object, err := c.session.TempFile("explored.o")
	if err != nil {
		return err
	}
	if err := runAssembler(c.session, new(toolchain.Toolchain), nil, "-", object, writeString(c.recorder.Label(assembly)), io.Discard); err != nil {
		c.rep.ReportAt(diag.Position{}, diag.Warning, "the explorer's page will show no bytes: %v", err)
		return nil
	}
	data, err := os.ReadFile(object)
	if err != nil {
		return err
	}
	return c.recorder.AddBytes(data)
}
