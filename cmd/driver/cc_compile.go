package driver

import (
	"cmp"
	"io"
	"slices"
	"strings"
	"sync"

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
	var err error
	switch {
	case u.stopAt == checked:
		_, err = u.module(c)
		return err
	case u.emitIR:
		err = u.produceIR(c)
	default:
		err = u.generate(c)
	}
	if err != nil {
		return err
	}
	return c.finish()
}

func (u *unit) produceIR(c *compilation) error {
	m, err := u.optimizedModule(c)
	if err != nil {
		return err
	}
	return c.writeIR(u.outputName(u.derivedName(c.irSuffix())), m)
}

// generate runs all three stages, and takes the assembly as far as it is to go.
func (u *unit) generate(c *compilation) error {
	code := u.codeOptions()
	module := sync.OnceValues(func() (*ir.Module, error) { return u.optimizedModule(c) })
	// The assembler is started first, and gets ready on the core that the front end leaves idle.
	// A file of assembly gains nothing by that, and an error should leave the old one alone.
	if u.stopAt >= compiled || u.saveTemps {
		if _, err := module(); err != nil {
			return err
		}
	}
	err := u.produceCode(func(w io.Writer) error {
		m, err := module()
		if err != nil {
			return err
		}
		if u.splitDwarf && m.Unit != nil && (u.stopAt != assembled || isFile(u.output)) {
			code.SplitDwarfFile = u.companionStem() + ".dwo"
		}
		return c.generate(c.codeGenBuilder(code), m, w)
	})
	if err != nil || code.SplitDwarfFile == "" || u.stopAt >= compiled {
		return err
	}
	return splitDebugInfo(u.session, &u.tools, u.object, code.SplitDwarfFile, u.stderr)
}

// optimizedModule runs the front end and the midend.
func (u *unit) optimizedModule(c *compilation) (*ir.Module, error) {
	m, err := u.module(c)
	if err != nil {
		return nil, err
	}
	if !u.mergesObjects() {
		if err := c.startExploring(u.displayName(), m, source{u.displayName(), u.text}); err != nil {
			return nil, err
		}
	}
	if err := u.instrumentSource(c, m); err != nil {
		return nil, err
	}
	code := u.codeOptions()
	if err := u.recordOptions(code, m); err != nil {
		return nil, err
	}
	if u.lto && !u.emitIR {
		if err := lto.Embed(m, code); err != nil {
			return nil, err
		}
	}
	return m, u.optimize(c, code, m)
}

// recordOptions writes into the IR the flags that change code.
func (u *unit) recordOptions(code codegen.Options, m *ir.Module) error {
	u.applyTLSModel(m)
	// The IR of -O0 is often optimized later, and should not be bound to that level's frame pointers.
	code.FramePointer = u.asksForFramePointer()
	if err := code.Record(m); err != nil {
		return err
	}
	if u.lto && !u.pipeline.midend.Multiversion {
		for f := range m.Funcs() {
			f.Attrs.Strings = f.Attrs.Strings.With("no-multiversion", "") // the link's own flags may not say so
		}
	}
	return nil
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
