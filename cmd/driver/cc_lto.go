package driver

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"os"
	"slices"
	"strings"

	"gocc/cmd/internal/lto"
	"gocc/cmd/internal/toolchain"
	"gocc/codegen"
	"gocc/ir"
	"gocc/ir/diag"
	"gocc/ir/text"
)

// mergeObjects carries out -flto: it replaces those of a link's objects that have IR by one.
func (b *build) mergeObjects(link *toolchain.Link) (err error) {
	rep, _ := b.newReporter()
	defer func() { err = cmp.Or(rep.Flush(os.Stderr), err) }()
	if obstacle := lto.Obstacle(link.Inputs); obstacle != "" {
		rep.ReportAt(diag.Position{}, diag.Warning, "the program is not optimized as a whole, because of '%s'", obstacle)
		return b.nothingToExplore()
	}
	plan, err := b.tryLink(*link)
	if err != nil || len(plan.Payloads) == 0 {
		return cmp.Or(err, b.nothingToExplore())
	}
	object, err := b.session.TempFile("merged.o")
	if err != nil {
		return err
	}
	link.Inputs = slices.Insert(plan.Inputs, 0, object)
	err = guard(func() error {
		m, code, err := b.merge(plan, rep)
		if err != nil {
			return err
		}
		c := b.pipeline.newCompilation(b.session, os.Stderr, rep, b.jobs)
		if err := c.startExploring(link.Output, m); err != nil {
			return err
		}
		alone := !plan.HasOtherCode && !link.Shared && !link.ExportDynamic
		if !b.splitDwarf || m.Unit == nil || !isFile(link.Output) {
			return b.compileMerged(c, code, m, object, alone)
		}
		code.SplitDwarfFile = link.Output + ".dwo"
		if err := b.compileMerged(c, code, m, object, alone); err != nil {
			return err
		}
		return splitDebugInfo(b.session, &b.tools, object, code.SplitDwarfFile, os.Stderr)
	})
	return withReproducer(err, func() reproducer { return b.linkReproducer(plan) })
}

// merge returns the IR of a plan's objects as one module, with the options to compile it under. What the
// IR holds of an object's options stays with its functions; the link's own flags can only add to that.
func (b *build) merge(plan *lto.Plan, rep *diag.Reporter) (m *ir.Module, code codegen.Options, err error) {
	code = b.codeOptions()
	// A baseline object must not get the link's processor, nor an optimized one the frame pointers of a link without -O.
	code.CPU, code.FramePointer = "", b.asksForFramePointer()
	var modules []*ir.Module
	for _, p := range plan.Payloads {
		var own codegen.Options
		if err := json.Unmarshal(p.Settings, &own); err != nil {
			return nil, code, err
		}
		if m, err = p.Parse(rep); err != nil {
			return nil, code, err
		}
		// The IR of the first release has none of the options in it.
		if err := own.Record(m); err != nil {
			return nil, code, err
		}
		code, modules = mergeOptions(code, own), append(modules, m)
	}
	if b.link.Shared {
		code.Relocation = codegen.PIC
	}
	if m, err = ir.Link(modules[0].SourceFile, modules...); err != nil {
		return nil, code, err
	}
	codegen.SetRelocation(m, code.Relocation)
	plan.Internalize(m)
	return m, code, nil
}

// linkReproducer returns the merged IR, and a command that links it without the other objects.
func (b *build) linkReproducer(plan *lto.Plan) reproducer {
	var merged strings.Builder
	command := append(b.commandWithoutInputs(), "-Wl,--unresolved-symbols=ignore-all", "-o", os.DevNull, "-x", "none")
	// If merging is what fails, the command is still worth having.
	_ = guard(func() error {
		m, code, err := b.merge(plan, new(diag.Reporter))
		if err != nil {
			return err
		}
		command = append(command, "-"+levelOf(code).String())
		return text.Print(&merged, m)
	})
	return reproducer{command, []source{{"merged.ll", merged.String()}}}
}

// tryLink links the ordinary code into a temporary file, to see what the linker does.
func (b *build) tryLink(link toolchain.Link) (_ *lto.Plan, err error) {
	inputs := link.Inputs
	link.Inputs = slices.Concat(lto.TraceFlags(), inputs)
	if link.Output, err = b.session.TempFile("trial"); err != nil {
		return nil, err
	}
	args, err := b.tools.LinkCommand(&link)
	if err != nil {
		return nil, err
	}
	// Any warnings will come again from the real link.
	var trace, messages bytes.Buffer
	if err := b.session.Run(toolchain.Command{Args: args, Stdout: &trace, Stderr: &messages}); err != nil {
		say(os.Stderr, "%s", &messages)
		return nil, err
	}
	return lto.NewPlan(inputs, trace.String(), link.Output)
}

// mergeOptions adds to a those of b's options that hold for a whole object.
func mergeOptions(a, b codegen.Options) codegen.Options {
	a.OptSize = a.OptSize && (b.OptSize || b.OptLevel == 0) || b.OptSize && a.OptLevel == 0
	a.OptDebug = a.OptDebug && (b.OptDebug || b.OptLevel == 0) || b.OptDebug && a.OptLevel == 0
	a.OptLevel = max(a.OptLevel, b.OptLevel)
	a.FunctionSections = a.FunctionSections || b.FunctionSections
	a.DataSections = a.DataSections || b.DataSections
	a.CFProtection = a.CFProtection || b.CFProtection
	a.EmulatedTLS = a.EmulatedTLS || b.EmulatedTLS
	return a
}

// compileMerged makes an object of m. alone says that nothing but the C library joins it, in an executable.
func (b *build) compileMerged(c *compilation, code codegen.Options, m *ir.Module, object string, alone bool) (err error) {
	if b.poolAlloc {
		if m, err = allocatePools(c, m, code, alone); err != nil {
			return err
		}
	}
	pb, err := c.passBuilder(os.Stderr, code)
	if err != nil {
		return err
	}
	if err := addSanitizerPasses(pb, m); err != nil {
		return err
	}
	pipeline, err := pb.ParsePipeline("lto<" + levelOf(code).String() + ">")
	if err != nil {
		return err
	}
	if err := c.optimize(pb, pipeline, m); err != nil {
		return err
	}
	generate := func(w io.Writer) error { return c.generate(c.codeGenBuilder(code), m, w) }
	if err := runAssembler(b.session, &b.tools, b.assemblerArgs, "-", object, generate, os.Stderr); err != nil {
		return err
	}
	return c.finish()
}
