package driver

import (
	"cmp"
	"os"
	"runtime"
	"slices"
	"strings"

	"gocc/cmd/internal/flags"
	"gocc/cmd/internal/heap"
	"gocc/cmd/internal/toolchain"
	"gocc/ir"
	"gocc/ir/diag"
)

// An irTool is what gocc-opt and gocc-llc share: IR in, one file out, and LLVM's style of flags.
type irTool struct {
	pipelineOptions
	session *toolchain.Session
	args    []string
	inputs  []string
	sources []source // what the inputs hold
	output  string
	jobs    int
}

// parse reads the command line with c, to which it adds the shared flags.
func (t *irTool) parse(c *flags.Command, plugins []Plugin) error {
	t.jobs = runtime.GOMAXPROCS(0)
	c.AnyDashes, c.Operand = true, func(name string) error { t.inputs = append(t.inputs, name); return nil }
	c.Sections = append(c.Sections,
		flags.Section{Title: "Watching and checking", Flags: slices.Concat(t.watch.Flags(), t.explore.flags())},
		flags.Section{Title: "General", Flags: append(helpFlags(c),
			flags.New("--version", "Print the version.", func(_, _ string) error { return answer(c.Name + " " + version + "\n") }),
			flags.Int("--jobs=<N>", "Use N threads; the default is one for each processor. The output is the same for any N.", &t.jobs, 1),
			flags.New("-mtriple=<TRIPLE>", "Name the target, which must be x86-64 Linux.", func(name, triple string) error {
				if slices.Contains([]string{"x86_64", "x86_64-unknown-unknown"}, strings.TrimRight(triple, "-")) {
					return nil
				}
				return checkTarget(name, triple)
			}),
		)},
	)
	t.table = c
	if err := t.addPlugins(plugins); err != nil {
		return err
	}
	return c.Parse(t.args)
}

// compile calls work on the inputs, linked into one module, and then writes the reports that were asked for.
func (t *irTool) compile(work func(*compilation, *ir.Module) error) error {
	if t.inputs == nil {
		t.inputs = []string{"-"}
	}
	for _, path := range t.inputs {
		text, err := toolchain.ReadFile(path)
		if err != nil {
			return err
		}
		t.sources = append(t.sources, source{displayName(path), text})
	}
	t.explore.reserve(t.session)
	c := t.newCompilation(t.session, os.Stderr, &diag.Reporter{Color: wantsColor()}, t.jobs)
	err := guard(func() error {
		modules := slices.Clone(t.sources)
		modules[0].text, _ = modules[0].split()
		const heapPerByte, mostHeap = 32, 512 << 20
		heap.Expect(min(heapPerByte*len(modules[0].text), mostHeap))
		m, err := c.linkIR(modules)
		if err != nil {
			return err
		}
		if err := c.startExploring(t.sources[0].name, m, t.sources...); err != nil {
			return err
		}
		return work(c, m)
	})
	if err == nil {
		return c.finish()
	}
	return cmp.Or(c.rep.Flush(os.Stderr), withReproducer(err, func() reproducer {
		args := slices.DeleteFunc(slices.Clone(t.args), func(arg string) bool { return slices.Contains(t.inputs, arg) })
		return reproducer{slices.Concat(os.Args[:1], args, []string{"-o", os.DevNull}), t.sources}
	}))
}
