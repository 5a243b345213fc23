package driver

import (
	"cmp"
	"io"
	"os"
	"path/filepath"
	"strings"

	"gocc/cmd/internal/flags"
	"gocc/cmd/internal/toolchain"
	"gocc/codegen"
	"gocc/ir"
)

// LLC runs gocc-llc with the given arguments, and with plugins loaded.
func LLC(args []string, plugins ...Plugin) int {
	return runTool("gocc-llc", func(session *toolchain.Session) error {
		l := &llc{irTool: irTool{session: session, args: args}, code: codegen.Options{OptLevel: 2, Relocation: codegen.PIE}}
		if err := l.parse(l.command(), plugins); err != nil {
			return err
		}
		return l.run()
	})
}

// An llc is one run of gocc-llc.
type llc struct {
	irTool
	code     codegen.Options
	fileType string
}

func (l *llc) command() *flags.Command {
	code := &l.code
	var choice string
	return &flags.Command{
		Name:    "gocc-llc",
		Summary: "compile LLVM IR to x86-64 assembly",
		Usage:   "[options] [file...]",
		Description: "gocc-llc runs gocc's back end on IR from standard input, or from files that it links into one module. " +
			"It takes the flags of LLVM's llc, with one dash or two.",
		Sections: []flags.Section{
			{Title: "Output", Flags: []flags.Flag{
				flags.String("-o=<FILE>", "Write to FILE; - is standard output. The default is the input's name with another suffix.", &l.output),
				flags.Choice("-filetype=<asm,obj,null>", "Write assembly, as by default, an object or nothing.", &l.fileType),
			}},
			{Title: "Code generation", Flags: []flags.Flag{
				flags.New("-O0 | -O1 | -O2 | -O3", "Optimize at that level; the default is 2.", func(name, _ string) error {
					code.OptLevel = int(name[2] - '0')
					return nil
				}),
				flags.Choice("-relocation-model=<static,pie,pic>", "Make code for a fixed address, a position-independent executable "+
					"(the default) or a shared library.", &choice).Also(func() {
					code.Relocation = map[string]codegen.Relocation{"static": codegen.Static, "pie": codegen.PIE, "pic": codegen.PIC}[choice]
				}),
				flags.New("-mcpu=<CPU>", "Use the instructions of an x86-64 processor.", setCPU(&code.CPU)),
				flags.Choice("-frame-pointer=<all,none>", "Keep a frame pointer in every function, or only where one is needed.", &choice).
					Also(func() { code.FramePointer = choice == "all" }),
				flags.Set("-function-sections", "Give each function a section of its own.", &code.FunctionSections, true),
				flags.Set("-data-sections", "Give each variable a section of its own.", &code.DataSections, true),
				flags.Set("-emulated-tls", "Reach thread-local variables through libgcc.", &code.EmulatedTLS, true),
				flags.Choice("-exception-model=<none>", "Compile an invoke as a call, in place of refusing it.", &choice).
					Also(func() { code.IgnoreExceptions = true }),
			}},
			{Title: "The pipeline", Flags: []flags.Flag{
				flags.New("-load-pass-plugin=<FILE> | -load=<FILE>", "Load a plugin.", l.loadPlugin),
			}},
		},
	}
}

func (l *llc) run() error {
	return l.compile(func(c *compilation, m *ir.Module) error {
		generate := func(w io.Writer) error { return c.generate(l.code, m, w) }
		switch l.fileType {
		case "null":
			return generate(io.Discard)
		case "obj":
			return runAssembler(l.session, new(toolchain.Toolchain), nil, "-", l.outputName(".o"), generate, os.Stderr)
		}
		return l.session.WriteFile(l.outputName(".s"), generate)
	})
}

func (l *llc) outputName(suffix string) string {
	input := l.inputs[0]
	if input == "-" && suffix != ".o" {
		return cmp.Or(l.output, "-")
	}
	return cmp.Or(l.output, strings.TrimSuffix(input, filepath.Ext(input))+suffix)
}
