package driver

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"gocc/cmd/internal/flags"
	"gocc/cmd/internal/toolchain"
	"gocc/codegen"
	"gocc/ir"
	"gocc/ir/diag"
	"gocc/ir/pass"
	"gocc/mir"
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
	code                      codegen.Options
	fileType                  string
	splitOutput               string
	slice                     codegen.Slice
	listPasses, printPipeline bool
	choseRelocation           bool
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
				flags.Choice("-O=<0,1,2,3>", "", &choice).Also(func() { code.OptLevel, _ = strconv.Atoi(choice) }),
				flags.Choice("-relocation-model=<static,pie,pic>", "Make code for a fixed address, a position-independent executable "+
					"or a shared library. The default is pie, unless the module's flags say pic.", &choice).Also(func() {
					code.Relocation = map[string]codegen.Relocation{"static": codegen.Static, "pie": codegen.PIE, "pic": codegen.PIC}[choice]
					l.choseRelocation = true
				}),
				flags.Ignore("-march=x86-64", ""),
				flags.New("-mcpu=<CPU>", "Use the instructions of an x86-64 processor, in the functions that name none.", setCPU(&code.CPU)),
				flags.String("-mattr=<FEATURES>", "Add to that processor's extensions and take from them, as in +avx2,-fma.", &code.Features),
				flags.Choice("-frame-pointer=<all,none>", "Keep a frame pointer in every function, or only where one is needed.", &choice).
					Also(func() { code.FramePointer = choice == "all" }),
				l.registerLimitFlag(),
				flags.Set("-function-sections", "Give each function a section of its own.", &code.FunctionSections, true),
				flags.Set("-data-sections", "Give each variable a section of its own.", &code.DataSections, true),
				flags.Set("-emulated-tls", "Reach thread-local variables through libgcc.", &code.EmulatedTLS, true),
				flags.String("-split-dwarf-file=<FILE>", "Split the debug information, and tell a debugger to look for most of it in FILE.", &code.SplitDwarfFile),
				flags.String("-split-dwarf-output=<FILE>", "With -filetype=obj, move that part to FILE.", &l.splitOutput),
				flags.Choice("-exception-model=<none>", "Compile an invoke as a call, so that nothing is caught.", &choice).
					Also(func() { code.IgnoreExceptions = true }),
			}},
			{Title: "The pipeline", Flags: []flags.Flag{
				flags.String("-start-before=<PASS>", "Start at PASS.", &l.slice.StartBefore),
				flags.String("-start-after=<PASS>", "Start after PASS, on the .mir file that -stop-after wrote.", &l.slice.StartAfter),
				flags.String("-stop-before=<PASS>", "Stop before PASS, and write a .mir file.", &l.slice.StopBefore),
				flags.String("-stop-after=<PASS>", "Stop after PASS, and write a .mir file. In each of these, PASS,1 is the second of that name.", &l.slice.StopAfter),
				flags.Do("-run-pass=<PASS>", "Run only PASS.", func(name string) { l.slice = codegen.Slice{StartBefore: name, StopAfter: name} }),
				flags.Set("-print-passes", "List the passes in order, and stop.", &l.listPasses, true),
				flags.Set("-print-pipeline-passes", "Print how the passes nest, and stop.", &l.printPipeline, true),
				flags.New("-load-pass-plugin=<FILE> | -load=<FILE>", "Load a plugin.", l.loadPlugin),
			}},
		},
	}
}

func (l *llc) run() error {
	pb := l.codeGenBuilder(l.code)
	pb.Slice = l.slice
	passes, err := pb.Passes()
	if err != nil {
		return err
	}
	var list strings.Builder
	for i, info := range passes {
		if i == 0 || info.Stage != passes[i-1].Stage {
			fmt.Fprintf(&list, "%s:\n", info.Stage)
		}
		fmt.Fprintf(&list, "  %-28s %s\n", info.Name, info.Description)
	}
	pipeline, err := pb.BuildPipeline(io.Discard)
	stops := stopsEarly(l.slice)
	switch err = cmp.Or(err, l.checkPassNames(nil, pb)); {
	case err != nil:
		return err
	case l.listPasses:
		return answer(list.String())
	case l.printPipeline:
		return answer(pass.Text(pipeline) + "\n")
	case stops && l.fileType == "obj":
		return errors.New("a pipeline that stops early cannot make an object")
	case l.splitOutput != "" && (l.fileType != "obj" || l.code.SplitDwarfFile == "" || !isFile(l.output)):
		return errors.New("-split-dwarf-output needs -split-dwarf-file, -filetype=obj and an object file")
	}
	return l.compile(func(c *compilation, m *ir.Module) error {
		if l.choseRelocation {
			codegen.SetRelocation(m, l.code.Relocation)
		}
		if pb.Slice.Input, err = l.machineFunctions(pb, m, c.rep); err != nil {
			return err
		}
		generate := func(w io.Writer) error { return c.generate(pb, m, w) }
		switch l.fileType {
		case "null":
			return generate(io.Discard)
		case "obj":
			return l.assemble(generate)
		}
		if stops {
			return l.session.WriteFile(cmp.Or(l.output, "-"), generate)
		}
		return l.session.WriteFile(l.outputName(".s"), generate)
	})
}

func (l *llc) assemble(generate producer) error {
	tools, object := new(toolchain.Toolchain), l.outputName(".o")
	err := runAssembler(l.session, tools, nil, "-", object, generate, os.Stderr)
	if err != nil || l.splitOutput == "" {
		return err
	}
	return splitDebugInfo(l.session, tools, object, l.splitOutput, os.Stderr)
}

// stopsEarly reports whether a slice ends in a .mir file, not in assembly.
func stopsEarly(s codegen.Slice) bool { return s.StopBefore != "" || s.StopAfter != "" }

// machineFunctions reads those that follow the IR in the input, if any do.
func (l *llc) machineFunctions(pb *codegen.PassBuilder, m *ir.Module, rep *diag.Reporter) ([]*mir.Func, error) {
	input := l.sources[0]
	if _, functions := input.split(); functions == "" {
		return nil, nil
	}
	if l.slice.StartBefore == "" && l.slice.StartAfter == "" {
		return nil, fmt.Errorf("%s holds machine IR; say where to go on, with -start-after or -run-pass", input.name)
	}
	target, err := pb.Machine()
	if err != nil {
		return nil, err
	}
	return mir.Parse(input.name, input.text, m, target, rep)
}

func (l *llc) outputName(suffix string) string {
	input := l.inputs[0]
	if input == "-" && suffix != ".o" {
		return cmp.Or(l.output, "-")
	}
	return cmp.Or(l.output, strings.TrimSuffix(input, filepath.Ext(input))+suffix)
}
