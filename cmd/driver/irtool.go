package driver

import (
	"cmp"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"

	"gocc/cmd/internal/flags"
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
		// Most of what reading allocates is the module, so a collection would free little, and slow every store.
		percent := debug.SetGCPercent(-1)
		reserveHugePages(len(modules[0].text))
		m, err := c.linkIR(modules)
		debug.SetGCPercent(percent)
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

// reserveHugePages has the kernel supply the memory for reading a large input 2 MiB at a time. In pages of 4 KiB that takes
// a quarter of the time. The advice sticks only to memory that is mapped, and the runtime maps its heap as it grows;
// so a block is allocated, left untouched, and freed again for the reader to use.
func reserveHugePages(inputBytes int) {
	const leastInput, heapPerByte, most = 1 << 20, 32, 512 << 20
	if inputBytes < leastInput {
		return
	}
	// A kernel without huge pages refuses, which changes nothing.
	_ = syscall.Madvise(make([]byte, min(heapPerByte*inputBytes, most)), syscall.MADV_HUGEPAGE)
	runtime.GC()
}
