package driver

import (
	"strings"

	"gocc/cmd/internal/explore"
	"gocc/cmd/internal/flags"
	"gocc/ir"
	"gocc/midend"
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

func (c *compilation) describePasses(pb *midend.PassBuilder) {
	for _, info := range pb.Passes() {
		c.recorder.Describe(info.Name, info.Description)
	}
}
