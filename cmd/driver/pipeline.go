package driver

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"gocc/cmd/internal/explore"
	"gocc/cmd/internal/flags"
	"gocc/cmd/internal/instrument"
	"gocc/cmd/internal/toolchain"
	"gocc/codegen"
	"gocc/ir"
	"gocc/ir/diag"
	"gocc/ir/llir"
	"gocc/ir/pass"
	"gocc/ir/text"
	"gocc/midend"
	"gocc/mir"
)

// pipelineOptions are what the three tools have in common: which passes there
// are, and how they are watched.
type pipelineOptions struct {
	watch         instrument.Options
	explore       exploreOptions
	midend        midend.Options
	plugins       []Plugin
	table         *flags.Command // takes each plugin's flags as it is loaded; nil in gocc, which reads them later
	extensions    []extension
	replacement   []string // pipeline text that gocc runs in place of the default
	ignoreOptNone bool
	registerLimit int
	typedPointers bool
	emitBitcode   bool // whatever the output is called
	anonymous     bool // objects do not name the compiler
}

// An extension is pipeline text for an extension point.
type extension struct{ point, text string }

func (o *pipelineOptions) typedPointersFlag() flags.Flag {
	return flags.Set("-typed-pointers", "Write IR with typed pointers, for LLVM 14 and older.", &o.typedPointers, true)
}

func (o *pipelineOptions) registerLimitFlag() flags.Flag {
	const fewest = 4 // a division takes two for itself, and its operand's address two more
	return flags.Int("-stress-regalloc=<N>", "Give values only N registers of each class, half of them callee-saved if there are such.", &o.registerLimit, fewest)
}

// irSuffix ends the name of an IR file that the user has not named.
func (o *pipelineOptions) irSuffix() string {
	if o.emitBitcode {
		return ".bc"
	}
	return ".ll"
}

// extensionFlags change the default pipelines.
func (o *pipelineOptions) extensionFlags() []flags.Flag {
	const prefix = "-passes-ep-"
	var spellings []string
	for _, name := range midend.ExtensionNames() {
		spellings = append(spellings, prefix+name+"=<PIPELINE>")
	}
	return []flags.Flag{
		flags.New(strings.Join(spellings, " | "), "Run PIPELINE at that extension point of the default pipelines.", func(name, value string) error {
			o.extensions = append(o.extensions, extension{name[len(prefix):], value})
			return nil
		}),
		flags.Set("-ignore-optnone", "Remove optnone, and the noinline that comes with it, from the input.", &o.ignoreOptNone, true),
	}
}

// parseForwarded applies the flags that gocc was given with -mllvm.
func (o *pipelineOptions) parseForwarded(args []string) error {
	if len(args) == 0 && o.plugins == nil { // a plugin's flags get their defaults as they are defined
		return nil
	}
	passes := flags.List("-passes=<PIPELINE>", "", &o.replacement)
	c := flags.Command{
		AnyDashes: true,
		Sections:  []flags.Section{{Flags: slices.Concat(o.watch.Flags(), o.extensionFlags(), []flags.Flag{passes, o.registerLimitFlag()})}},
		Operand:   func(arg string) error { return fmt.Errorf("'%s' is not a flag", arg) },
	}
	for _, p := range o.plugins {
		if err := p.addFlags(&c); err != nil {
			return err
		}
	}
	if err := c.Parse(args); err != nil {
		return fmt.Errorf("after -mllvm: %w", err)
	}
	return nil
}

// passBuilder returns a builder for the machine that code selects, with the plugins and extensions, whose printing passes write to w.
func (o *pipelineOptions) passBuilder(w io.Writer, code codegen.Options) (*midend.PassBuilder, error) {
	costs, err := code.Costs()
	if err != nil {
		return nil, err
	}
	options := o.midend
	options.Output, options.Target = w, costs
	pb := midend.NewPassBuilder(options)
	for _, p := range o.plugins {
		if p.Midend != nil {
			p.Midend(pb)
		}
	}
	for _, e := range o.extensions {
		if err := pb.Extend(e.point, e.text); err != nil {
			return nil, fmt.Errorf("in -passes-ep-%s: %w", e.point, err)
		}
	}
	return pb, nil
}

// checkPassNames catches a misspelling in a flag such as -print-after, which would
// otherwise print nothing. Either builder may be nil.
func (o *pipelineOptions) checkPassNames(middle *midend.PassBuilder, back *codegen.PassBuilder) error {
	if o.watch.PassNames() == nil {
		return nil
	}
	var known []string
	if middle != nil {
		for _, info := range middle.Passes() {
			name, _, _ := strings.Cut(info.Name, "<")
			known = append(known, name)
		}
	}
	if back != nil {
		passes, err := back.Passes()
		if err != nil {
			return err
		}
		for _, info := range passes {
			known = append(known, info.Name)
		}
	}
	for _, name := range o.watch.PassNames() {
		if slices.Contains(known, name) {
			continue
		}
		if near := diag.Nearest(name, slices.Values(known)); near != "" {
			return fmt.Errorf("unknown pass name '%s'; did you mean '%s'?", name, near)
		}
		return fmt.Errorf("unknown pass name '%s'", name)
	}
	return nil
}

// A compilation takes one module through pipelines.
type compilation struct {
	*pipelineOptions
	session *toolchain.Session
	stderr  io.Writer
	rep     *diag.Reporter
	watcher *instrument.Watcher
	jobs    int

	recorder *explore.Recorder // nil unless exploring
}

func (o *pipelineOptions) newCompilation(session *toolchain.Session, stderr io.Writer, rep *diag.Reporter, jobs int) *compilation {
	return &compilation{o, session, stderr, rep, instrument.NewWatcher(o.watch, stderr, rep), jobs, nil}
}

// A source is the contents of an input.
type source struct{ name, text string }

// linkIR reads modules, and merges them if there are several.
func (c *compilation) linkIR(sources []source) (*ir.Module, error) {
	modules := make([]*ir.Module, len(sources))
	for i, s := range sources {
		var err error
		if modules[i], err = c.readIR(s.name, s.text); err != nil || len(sources) == 1 {
			return modules[i], err
		}
		modules[i].SourceFile = cmp.Or(modules[i].SourceFile, s.name)
	}
	return ir.Link(modules[0].SourceFile, modules...)
}

const bitcodeMagic = "BC\xC0\xDE"

// split returns the IR of an input, and the machine functions that follow it. Bitcode has none, whatever its strings say.
func (s source) split() (module, functions string) {
	if strings.HasPrefix(s.text, bitcodeMagic) {
		return s.text, ""
	}
	return mir.Split(s.text)
}

// readIR reads a module from text or bitcode.
func (c *compilation) readIR(name, source string) (m *ir.Module, err error) {
	if err := c.watcher.Time("reading IR", func() error { m, err = text.Parse(name, source, c.rep); return err }); err != nil {
		return nil, err
	}
	for f := range m.Funcs() {
		if c.ignoreOptNone && f.Has(ir.OptNone) {
			f.Attrs.Func &^= ir.OptNone | ir.NoInline
		}
	}
	return m, nil
}

func writeString(s string) producer {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, s)
		return err
	}
}

// writeIR writes m to path, as bitcode if that was asked for or the name says so, and otherwise as text.
func (c *compilation) writeIR(path string, m *ir.Module) error {
	write := text.Print
	switch isBitcode := c.emitBitcode || filepath.Ext(path) == ".bc"; {
	case isBitcode && c.typedPointers:
		return errors.New("-typed-pointers writes only text, so it goes with neither -emit-bitcode nor an output named .bc")
	case isBitcode:
		write = text.WriteBitcode
	case c.typedPointers:
		write = llir.Print
	}
	return c.session.WriteFile(path, func(w io.Writer) error {
		return c.watcher.Time("printing IR", func() error { return write(w, m) })
	})
}

// optimize runs a pipeline that pb built.
func (c *compilation) optimize(pb *midend.PassBuilder, pipeline pass.ModulePass, m *ir.Module) error {
	if c.recorder != nil {
		for _, info := range pb.Passes() {
			c.recorder.Describe(info.Name, info.Description, "")
		}
	}
	return c.watcher.Check(m, func(checks []pass.Instrumentation) error {
		return c.run("Midend: module pass manager", pipeline, m, checks)
	})
}

// codeGenBuilder returns a builder of the back end, with the plugins' passes.
func (o *pipelineOptions) codeGenBuilder(options codegen.Options) *codegen.PassBuilder {
	options.CheckAllocation, options.RegisterLimit = o.watch.VerifyEach, o.registerLimit
	if !o.anonymous {
		options.Ident = "gocc " + version
	}
	pb := codegen.NewPassBuilder(options)
	for _, p := range o.plugins {
		if p.CodeGen != nil {
			p.CodeGen(pb)
		}
	}
	return pb
}

// generate runs the back end, which writes to w.
func (c *compilation) generate(pb *codegen.PassBuilder, m *ir.Module, w io.Writer) error {
	if err := c.instrumentCode(m); err != nil {
		return err
	}
	var assembly strings.Builder
	if c.recorder != nil {
		passes, _ := pb.Passes() // BuildPipeline will fail in the same way
		for _, info := range passes {
			c.recorder.Describe(info.Name, info.Description, info.Stage)
		}
		w = io.MultiWriter(w, &assembly)
	}
	pipeline, err := pb.BuildPipeline(w)
	if err != nil {
		return err
	}
	if err := c.run("Back end: IR passes, then the machine-function pass manager", pipeline, m, nil); err != nil || c.recorder == nil || stopsEarly(pb.Slice) {
		return err
	}
	return c.showBytes(assembly.String())
}

// run runs one stage's pipeline, with more instrumentation than the watcher's own.
func (c *compilation) run(stage string, pipeline pass.ModulePass, m *ir.Module, more []pass.Instrumentation) error {
	if c.recorder != nil {
		more = append(more, c.recorder.Stage(stage, m))
	}
	return c.explain(c.watcher.Run(stage, pipeline, m, pass.Config{Jobs: c.jobs, Instrumentation: more}))
}

// finish writes the reports that were asked for.
func (c *compilation) finish() error {
	err := cmp.Or(c.rep.Flush(c.stderr), c.watcher.Report())
	if err == nil && c.recorder != nil {
		err = c.explore.write(c.recorder.Write)
	}
	return err
}

// explain turns what stopped a pipeline into a diagnostic or an internal error.
func (c *compilation) explain(err error) error {
	if crash, ok := errors.AsType[*pass.Crash](err); ok {
		return &internalError{value: crash, stack: string(crash.Stack)}
	}
	if fault, ok := errors.AsType[*pass.Error](err); ok && fault.Loc.Scope != nil {
		c.rep.ReportAt(instrument.PositionOf(fault.Loc), diag.Error, "%s", fault.Message)
		return diag.ErrReported
	}
	return err
}
