package driver

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"gocc/cmd/internal/flags"
	"gocc/cmd/internal/toolchain"
	"gocc/ir/diag"
)

// An irTool is what gocc-opt and gocc-llc share: one input, one output, and LLVM's style of flags.
type irTool struct {
	pipelineOptions
	session       *toolchain.Session
	args          []string
	input, output string
	jobs          int
}

// parse reads the command line with c, to which it adds the shared flags.
func (t *irTool) parse(c *flags.Command, plugins []Plugin) error {
	t.jobs = runtime.GOMAXPROCS(0)
	c.AnyDashes, c.Operand = true, t.setInput
	c.Sections = append(c.Sections,
		flags.Section{Title: "Watching and checking", Flags: t.watch.Flags()},
		flags.Section{Title: "General", Flags: append(helpFlags(c),
			flags.New("--version", "Print the version.", func(_, _ string) error { return answer(c.Name + " " + version + "\n") }),
			flags.Int("--jobs=<N>", "Use N threads; the default is one for each processor. The output is the same for any N.", &t.jobs, 1),
			flags.New("-mtriple=<TRIPLE>", "Name the target, which must be x86-64 Linux.", checkTarget),
		)},
	)
	if err := t.addPlugins(plugins); err != nil {
		return err
	}
	return c.Parse(t.args)
}

func (t *irTool) setInput(name string) error {
	if t.input != "" {
		return fmt.Errorf("there are two inputs, '%s' and '%s'", t.input, name)
	}
	t.input = name
	return nil
}

// compile calls work with the input's name and text, and then prints the reports that were asked for.
func (t *irTool) compile(work func(c *compilation, name, source string) error) error {
	path := cmp.Or(t.input, "-")
	source, err := toolchain.ReadFile(path)
	if err != nil {
		return err
	}
	c := t.newCompilation(t.session, os.Stderr, &diag.Reporter{Color: wantsColor()}, t.jobs)
	err = withReproducer(guard(func() error { return work(c, displayName(path), source) }), func() reproducer {
		args := slices.DeleteFunc(slices.Clone(t.args), func(arg string) bool { return arg == t.input })
		return reproducer{"input" + filepath.Ext(path), source, slices.Concat(os.Args[:1], args, []string{"-o", os.DevNull})}
	})
	return cmp.Or(err, c.rep.Flush(os.Stderr), c.watcher.Report())
}
