package driver

import (
	"io"
	"os"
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
}

func (o *exploreOptions) flags() []flags.Flag {
	return []flags.Flag{
		flags.String("--explore=<FILE>", "Also write a web page that shows what each pass did.", &o.path),
		flags.Do("--explore-func=<NAMES>", "Show only these functions there.", func(names string) {
			o.functions = append(o.functions, strings.Split(names, ",")...)
		}),
	}
}

// startExploring records what happens to m from now on, if that was asked for.
func (c *compilation) startExploring(name, source string, m *ir.Module) (err error) {
	if c.explore.path != "" {
		c.recorder, err = explore.NewRecorder(name, source, m, c.explore.functions)
	}
	return err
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
