package driver

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"gocc/cmd/internal/flags"
	"gocc/cmd/internal/toolchain"
	"gocc/codegen"
	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend"
)

// Opt runs gocc-opt with the given arguments, and with plugins loaded.
func Opt(args []string, plugins ...Plugin) int {
	return runTool("gocc-opt", func(session *toolchain.Session) error {
		o := &opt{irTool: irTool{session: session, args: args}, hasFlag: map[string]bool{}}
		c := o.command()
		o.addPassFlags(c, "Passes and analyses", nil)
		o.addPassFlags(c, pluginHeading, plugins)
		if err := o.parse(c, plugins); err != nil {
			return err
		}
		return o.run()
	})
}

const pluginHeading = "Passes from plugins"

// An opt is one run of gocc-opt.
type opt struct {
	irTool
	passes                    []string        // pieces of pipeline text, in order
	hasFlag                   map[string]bool // by the name of a pass
	noOutput                  bool
	listPasses, printPipeline bool
	legacy                    legacyOptions
	code                      codegen.Options // the machine whose costs count
}

func (o *opt) command() *flags.Command {
	c := &flags.Command{
		Name:    "gocc-opt",
		Summary: "run passes on LLVM IR",
		Usage:   "[options] [file...]",
		Description: "gocc-opt reads IR from standard input, or from files that it links into one module, runs a pipeline of passes on it, " +
			"and prints the result. " +
			"It takes the flags of LLVM's opt, with one dash or two. Each pass is also a flag, as in -mem2reg.",
	}
	load := func(name, path string) error {
		err := o.loadPlugin(name, path)
		if err == nil {
			o.addPassFlags(c, pluginHeading, o.plugins[len(o.plugins)-1:])
		}
		return err
	}
	c.Sections = []flags.Section{
		{Title: "The pipeline", Flags: slices.Concat([]flags.Flag{
			flags.List("-passes=<PIPELINE> | -p=<PIPELINE>", "Run PIPELINE, such as mem2reg,inline or function(sroa,loop(licm)).", &o.passes),
			flags.New("-O0 | -O1 | -O2 | -O3 | -Os | -Oz | -Og", "Run default<O0>, and so on.", func(name, _ string) error {
				o.passes = append(o.passes, "default<"+name[1:]+">")
				return nil
			}),
			flags.New("-load-pass-plugin=<FILE> | -load=<FILE>", "Load a plugin.", load),
			flags.New("-mcpu=<CPU>", "Optimize for an x86-64 processor's vectors and costs.", setCPU(&o.code.CPU)),
			flags.Set("-print-passes", "List the passes, and stop.", &o.listPasses, true),
			flags.Set("-print-pipeline-passes", "Print the pipeline as text that -passes accepts, and stop.", &o.printPipeline, true),
		}, o.extensionFlags())},
		{Title: "The legacy pass manager", Flags: o.legacy.flags()},
		{Title: "Output", Flags: []flags.Flag{
			flags.String("-o=<FILE>", "Write to FILE in place of standard output.", &o.output),
			flags.Set("-disable-output", "Do not print the module.", &o.noOutput, true),
			o.typedPointersFlag(),
			flags.Set("-emit-bitcode", "Write bitcode, whatever the output is called.", &o.emitBitcode, true),
			flags.Ignore("-S | -f", "The output is text, unless it is named .bc or -emit-bitcode is given."),
			flags.Ignore("-disable-verify | -aa-pipeline=default", ""),
		}},
	}
	return c
}

// addPassFlags makes a flag of each pass and analysis that has none yet, under a heading.
func (o *opt) addPassFlags(c *flags.Command, title string, plugins []Plugin) {
	pb := midend.NewPassBuilder(midend.Options{})
	for _, p := range plugins {
		if p.Midend != nil {
			p.Midend(pb)
		}
	}
	section := flags.Section{Title: title}
	for _, info := range legacyRegistry(pb, plugins).Passes() {
		if o.hasFlag[info.Name] {
			continue
		}
		o.hasFlag[info.Name] = true
		help := cmp.Or(strings.ReplaceAll(info.Description, "`", ""), "Runs the pass of this name")
		section.Flags = append(section.Flags, flags.Do("-"+info.Name, help, func(string) { o.passes = append(o.passes, info.Name) }))
	}
	c.Sections = append(c.Sections, section)
}

func (o *opt) run() error {
	printed := os.Stderr
	if o.legacy.analyze {
		printed, o.noOutput = os.Stdout, true
	}
	pb, err := o.passBuilder(printed, o.code)
	if err != nil {
		return err
	}
	if o.listPasses {
		return answer(passList(pb.Passes()))
	}
	pipeline, err := o.pipeline(pb)
	if err != nil {
		return err
	}
	if o.printPipeline {
		return answer(pass.Text(pipeline) + "\n")
	}
	if err := o.checkPassNames(pb, nil); err != nil {
		return err
	}
	return o.compile(func(c *compilation, m *ir.Module) error {
		if len(o.passes) > 0 {
			noteOptNone(os.Stderr, m)
		}
		if err := c.optimize(pb, pipeline, m); err != nil {
			return err
		}
		if err := o.verify(m); err != nil {
			return &internalError{value: fmt.Sprintf("the pipeline left invalid IR, and -verify-each will name the pass: %v", err)}
		}
		if o.noOutput {
			return nil
		}
		return c.writeIR(cmp.Or(o.output, "-"), m)
	})
}

// verify checks the result, unless it is just the one input, which the reader has checked.
func (o *opt) verify(m *ir.Module) error {
	if len(o.passes) == 0 && len(o.inputs) == 1 {
		return nil
	}
	return ir.Verify(m)
}

func (o *opt) pipeline(pb *midend.PassBuilder) (pass.ModulePass, error) {
	o.passes = slices.DeleteFunc(o.passes, func(text string) bool { return text == "" })
	switch name := o.legacyOnlyPass(pb); {
	case o.legacy.enabled(), name != "" && o.legacy.newManager == "":
		return o.legacyPipeline(pb)
	case name != "":
		return nil, fmt.Errorf("'%s' is a pass of the legacy manager, and needs -enable-new-pm=0", name)
	}
	for i, name := range o.passes {
		// An analysis that is given as a flag.
		if require := "require<" + name + ">"; slices.ContainsFunc(pb.Passes(), func(info midend.PassInfo) bool { return info.Name == require }) {
			o.passes[i] = require
		}
	}
	return pb.ParsePipeline(strings.Join(o.passes, ","))
}

// noteOptNone explains why nothing is about to happen to the output of clang -O0.
func noteOptNone(w io.Writer, m *ir.Module) {
	funcs := slices.Collect(m.Funcs())
	isMarked := func(f *ir.Func) bool { return f.Has(ir.OptNone) }
	// clang leaves the mark off what is always inlined, and gives only noinline to the functions that it makes up, such as initializers.
	isOpen := func(f *ir.Func) bool { return !f.Has(ir.OptNone | ir.NoInline | ir.AlwaysInline) }
	if slices.ContainsFunc(funcs, isMarked) && !slices.ContainsFunc(funcs, isOpen) {
		say(w, "gocc-opt: note: every function is marked optnone, so only required passes run; -ignore-optnone lifts the marks\n")
	}
}

func passList(passes []midend.PassInfo) string {
	width := 0
	for _, info := range passes {
		width = max(width, len(info.Name))
	}
	var b strings.Builder
	for i, info := range passes {
		if i == 0 || info.Scope != passes[i-1].Scope {
			fmt.Fprintf(&b, "%s passes:\n", [...]string{"Module", "CGSCC", "Function", "Loop"}[info.Scope])
		}
		fmt.Fprintf(&b, "  %-*s  %s\n", width, info.Name, strings.ReplaceAll(info.Description, "`", ""))
	}
	return b.String()
}
