package driver

import (
	"cmp"
	"errors"

	"gocc/frontend"
	"gocc/ir"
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
	if err := c.startExploring(u.displayName(), u.text, m); err != nil {
		return err
	}
	pb, err := c.passBuilder(u.stderr)
	if err != nil {
		return err
	}
	if err := c.optimize(pb, pb.DefaultPipeline(u.level()), m); err != nil {
		return err
	}
	if !u.emitIR {
		return errors.New("this build has no back end")
	}
	if err := c.writeIR(u.outputName(u.derivedName(".ll")), m); err != nil {
		return err
	}
	return c.finish()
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

func (o *ccOptions) level() midend.Level {
	if o.frontend.OptSize {
		return midend.Os
	}
	return midend.O0 + midend.Level(o.frontend.OptLevel)
}
