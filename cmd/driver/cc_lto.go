package driver

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"os"
	"slices"

	"gocc/cmd/internal/lto"
	"gocc/cmd/internal/toolchain"
	"gocc/codegen"
	"gocc/ir"
	"gocc/ir/diag"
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
	c := b.pipeline.newCompilation(b.session, os.Stderr, rep, b.jobs)
	code, modules := b.codeOptions(), []*ir.Module(nil)
	for _, p := range plan.Payloads {
		var own codegen.Options
		if err := json.Unmarshal(p.Settings, &own); err != nil {
			return err
		}
		m, err := p.Parse(rep)
		if err != nil {
			return err
		}
		code, modules = mergeOptions(code, own), append(modules, m)
	}
	if link.Shared {
		code.Relocation = codegen.PIC
	}
	m, err := ir.Link(modules[0].SourceFile, modules...)
	if err != nil {
		return err
	}
	if err := c.startExploring(link.Output, m); err != nil {
		return err
	}
	if plan.Internalize(m); b.poolAlloc {
		if m, err = allocatePools(c, m, code); err != nil {
			return err
		}
	}
	object, err := b.session.TempFile("merged.o")
	if err != nil {
		return err
	}
	link.Inputs = slices.Insert(plan.Inputs, 0, object)
	return b.compileMerged(c, code, m, object)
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

// mergeOptions returns options under which code keeps what either a or b promised.
func mergeOptions(a, b codegen.Options) codegen.Options {
	a.OptSize = a.OptSize && (b.OptSize || b.OptLevel == 0) || b.OptSize && a.OptLevel == 0
	a.OptLevel, a.CPU = max(a.OptLevel, b.OptLevel), min(a.CPU, b.CPU)
	a.FramePointer, a.NoRedZone = a.FramePointer || b.FramePointer, a.NoRedZone || b.NoRedZone
	a.FunctionSections, a.DataSections = a.FunctionSections || b.FunctionSections, a.DataSections || b.DataSections
	a.StackClashProtection, a.CFProtection = a.StackClashProtection || b.StackClashProtection, a.CFProtection || b.CFProtection
	a.EmulatedTLS = a.EmulatedTLS || b.EmulatedTLS
	return a
}

func (b *build) compileMerged(c *compilation, code codegen.Options, m *ir.Module, object string) error {
	pb, err := c.passBuilder(os.Stderr, code)
	if err != nil {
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
