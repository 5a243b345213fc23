package driver

import (
	"cmp"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"gocc/cmd/internal/flags"
	"gocc/cmd/internal/toolchain"
	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend"
	"gocc/runtime/coverage"
)

// coverageArchive is the counters' runtime, for those who link by hand.
const coverageArchive = "libgocc_coverage.a"

// coverageOptions say what is made for gcov.
type coverageOptions struct {
	counts, notes bool
	update        string // -fprofile-update
}

func (o *ccOptions) coverageFlags() []flags.Flag {
	c := &o.coverage
	return []flags.Flag{
		flags.Do("--coverage | -coverage", "Both -fprofile-arcs and -ftest-coverage, for gcov. Give it when linking too.", func(string) {
			c.counts, c.notes = true, true
		}),
		flags.Toggle("-fprofile-arcs", "Have the program count its branches, and add the counts to a .gcda file.", &c.counts, true),
		flags.Toggle("-ftest-coverage", "Write the .gcno file that ties those counts to the source.", &c.notes, true),
		flags.Choice("-fprofile-update=<single,atomic,prefer-atomic>", "Count for one thread, or atomically, as by default with -pthread.", &c.update),
		flags.Do("-pg", "Have the program write gmon.out, for gprof. Give it when linking too.", func(string) {
			o.frontend.CallMcount, o.link.Profiled = true, true
		}),
		flags.Toggle("-finstrument-functions", "Call __cyg_profile_func_enter and __cyg_profile_func_exit in each function.",
			&o.frontend.InstrumentFunctions, true),
	}
}

// instrumentSource adds the counters and hooks that describe the program as it was written. So it
// comes before any optimization, and before the IR is set aside for -flto.
func (u *unit) instrumentSource(c *compilation, m *ir.Module) error {
	if u.profile.use {
		if err := u.useProfile(c, m); err != nil {
			return err
		}
	}
	var passes []string
	if u.coverage.counts || u.coverage.notes {
		gcov, err := u.gcovPass()
		if err != nil {
			return err
		}
		passes = append(passes, gcov)
	}
	if u.profile.generate {
		profiling, err := u.profilingPass()
		if err != nil {
			return err
		}
		passes = append(passes, profiling)
	}
	if asksForHooks(m, "instrument-function-entry", "instrument-function-exit") {
		passes = append(passes, "ee-instrument")
	}
	if passes == nil {
		return nil
	}
	return c.instrument(strings.Join(passes, ","), m)
}

// instrumentCode adds the hooks of the functions that inlining has left, such as those of -pg.
func (c *compilation) instrumentCode(m *ir.Module) error {
	if !asksForHooks(m, "instrument-function-entry-inlined", "instrument-function-exit-inlined") {
		return nil
	}
	return c.instrument("ee-instrument<post-inline>", m)
}

func (c *compilation) instrument(passes string, m *ir.Module, more ...pass.Instrumentation) error {
	pb := midend.NewPassBuilder(midend.Options{})
	pipeline, err := pb.ParsePipeline(passes)
	if err != nil {
		return err
	}
	if c.recorder != nil {
		for _, info := range pb.Passes() {
			c.recorder.Describe(info.Name, info.Description, "")
		}
	}
	return c.run("Instrumentation", pipeline, m, more)
}

func asksForHooks(m *ir.Module, attributes ...string) bool {
	for f := range m.Funcs() {
		for _, key := range attributes {
			if _, found := f.Attrs.Strings.Lookup(key); found {
				return true
			}
		}
	}
	return false
}

// gcovPass returns the pipeline text of the pass that does what the flags ask.
func (u *unit) gcovPass() (string, error) {
	stem, err := filepath.Abs(u.companionStem())
	if err != nil {
		return "", err
	}
	var params []string
	if u.coverage.notes {
		params = append(params, "notes="+url.QueryEscape(stem+".gcno"))
	}
	if u.coverage.counts {
		params = append(params, "data="+url.QueryEscape(stem+".gcda"))
	}
	if u.countsAtomically() {
		params = append(params, "atomic")
	}
	return "insert-gcov-profiling<" + strings.Join(params, ";") + ">", nil
}

func (u *unit) countsAtomically() bool {
	return u.coverage.update != "single" && (u.coverage.update != "" || u.link.Threads)
}

// companionStem returns the path of the files that go with the unit's object, less their suffix. The names are gcc's:
//
//	-c src/x.c -o out/y.o   out/y
//	src/x.c -o out/prog     out/prog-x
//	src/x.c -o out/x        out/x
func (u *unit) companionStem() string {
	source := u.derivedName("")
	if u.output == "-" || u.output == os.DevNull {
		return source
	}
	if u.stopAt != linked {
		output := u.outputName(u.derivedName(".o"))
		return strings.TrimSuffix(output, filepath.Ext(output))
	}
	program := cmp.Or(u.output, "a.out")
	if filepath.Base(program) == "a.out" {
		program = strings.TrimSuffix(program, ".out")
	}
	if filepath.Base(program) == source {
		return program
	}
	return program + "-" + filepath.Base(source)
}

// addCoverageRuntime compiles the runtime against the link's own C library, and adds it if the flags ask for counters.
func (b *build) addCoverageRuntime(link *toolchain.Link) error {
	if !b.coverage.counts && !b.profile.generate || link.Relocatable || link.NoDefaultLibs {
		return nil
	}
	source, err := b.session.TempFile("coverage.c")
	if err != nil {
		return err
	}
	object, err := b.session.TempFile("coverage.o")
	if err != nil {
		return err
	}
	if err := os.WriteFile(source, []byte(coverage.Source()), 0o666); err != nil {
		return err
	}
	// An object without the marks of -fcf-protection would take that protection from the whole program.
	args := []string{"-fPIC", "-fcf-protection", "-c", source, "-o", object, "--target=" + b.tools.Triple()}
	if b.tools.Sysroot != "" {
		args = append(args, "--sysroot="+b.tools.Sysroot)
	}
	o, err := runtimeOptions(args...)
	if err != nil {
		return err
	}
	// It comes first, so that __gcov_dump is not taken from a libgcov that the link names.
	link.Inputs = append([]string{object}, link.Inputs...)
	return (&build{o, b.session}).run()
}

func buildCoverageArchive(session *toolchain.Session) (string, error) {
	return buildRuntimeArchive(session, coverageArchive, coverage.Source())
}
