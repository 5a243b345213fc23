package driver

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"gocc/cmd/internal/lto"
	"gocc/codegen"
	"gocc/frontend"
	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend"
)

// compile takes C or IR through the front end, the midend and the back end.
func (u *unit) compile() error {
	if u.stopAt == checked && u.lang != langIR {
		return frontend.Check(u.displayName(), u.text, &u.options, u.rep)
	}
	c := u.pipeline.newCompilation(u.session, u.stderr, u.rep, u.jobs)
	m, err := u.module(c)
	if err != nil || u.stopAt == checked {
		return err
	}
	if !u.mergesObjects() {
		if err := c.startExploring(u.displayName(), m, source{u.displayName(), u.text}); err != nil {
			return err
		}
	}
	if err := u.instrumentSource(c, m); err != nil {
		return err
	}
	u.applyTLSModel(m)
	code := u.codeOptions()
	// The IR of -O0 is often optimized later, and should not be bound to that level's frame pointers.
	asked := code
	asked.FramePointer = u.asksForFramePointer()
	if err := asked.Record(m); err != nil {
		return err
	}
	if u.lto && !u.pipeline.midend.Multiversion {
		for f := range m.Funcs() {
			f.Attrs.Strings = f.Attrs.Strings.With("no-multiversion", "") // the link's own flags may not say so
		}
	}
	if u.lto && !u.emitIR {
		if err := lto.Embed(m, code); err != nil {
			return err
		}
	}
	if err := u.optimize(c, code, m); err != nil {
		return err
	}
	if u.emitIR {
		err = c.writeIR(u.outputName(u.derivedName(c.irSuffix())), m)
	} else {
		err = u.generate(c, code, m)
	}
	if err != nil {
		return err
	}
	return c.finish()
}

// generate runs the back end, and takes its assembly as far as it is to go.
func (u *unit) generate(c *compilation, code codegen.Options, m *ir.Module) error {
	if u.splitDwarf && m.Unit != nil && (u.stopAt != assembled || isFile(u.output)) {
		code.SplitDwarfFile = u.companionStem() + ".dwo"
	}
	err := u.produceCode(func(w io.Writer) error { return c.generate(c.codeGenBuilder(code), m, w) })
	if err != nil || code.SplitDwarfFile == "" || u.stopAt >= compiled {
		return err
	}
	return splitDebugInfo(u.session, &u.tools, u.object, code.SplitDwarfFile, u.stderr)
}

// module returns the input as IR.
func (u *unit) module(c *compilation) (m *ir.Module, err error) {
	if u.lang == langIR {
		return c.readIR(u.displayName(), u.text)
	}
	err = c.watcher.Time("front end", func() error {
		m, err = frontend.Compile(u.displayName(), u.text, &u.options, u.rep)
		return err
	})
	// Warnings need not wait for the slower stages.
	return m, cmp.Or(err, u.rep.Flush(u.stderr))
}

func (u *unit) applyTLSModel(m *ir.Module) {
	model := map[string]ir.TLSModel{"local-dynamic": ir.LocalDynamic, "initial-exec": ir.InitialExec, "local-exec": ir.LocalExec}[u.tlsModel]
	for _, g := range m.Globals() {
		if g.TLS != ir.NotThreadLocal {
			g.TLS = max(g.TLS, model)
		}
	}
}

// optimize runs the midend.
func (u *unit) optimize(c *compilation, code codegen.Options, m *ir.Module) error {
	pb, err := c.passBuilder(u.stderr, code)
	if err != nil {
		return err
	}
	if err := c.checkPassNames(pb, c.codeGenBuilder(code)); err != nil || u.noPasses {
		return err
	}
	pipeline, err := c.midendPipeline(pb, levelOf(code), m)
	if err != nil {
		return err
	}
	return c.optimize(pb, pipeline, m)
}

// midendPipeline returns the default pipeline, or the one that -passes gave. Either ends in m's sanitizers.
func (c *compilation) midendPipeline(pb *midend.PassBuilder, level midend.Level, m *ir.Module) (pass.ModulePass, error) {
	if c.replacement != nil {
		return pb.ParsePipeline(strings.Join(slices.Concat(c.replacement, sanitizerPasses(m)), ","))
	}
	if err := addSanitizerPasses(pb, m); err != nil {
		return nil, err
	}
	return pb.DefaultPipeline(level), nil
}

// codeOptions returns the back end's options, some of which the front end has too.
func (o *ccOptions) codeOptions() codegen.Options {
	code := o.code
	code.FramePointer = *cmp.Or(o.framePointer, new(o.frontend.OptLevel == 0))
	code.OptLevel, code.OptSize = o.frontend.OptLevel, o.frontend.OptSize
	switch {
	case o.frontend.PIE:
		code.Relocation = codegen.PIE
	case o.frontend.PIC:
		code.Relocation = codegen.PIC
	}
	return code
}

func (o *ccOptions) asksForFramePointer() bool { return o.framePointer != nil && *o.framePointer }

func levelOf(code codegen.Options) midend.Level {
	if code.OptSize {
		return midend.Os
	}
	if code.OptDebug {
		return midend.Og
	}
	return midend.O0 + midend.Level(code.OptLevel)
}
