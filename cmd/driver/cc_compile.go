package driver

import (
	"cmp"
	"errors"

	"gocc/midend"
)

// compile takes C or IR through the midend and the back end.
func (u *unit) compile() error {
	c := u.pipeline.newCompilation(u.session, u.stderr, u.rep, u.jobs)
	if u.lang != langIR || !u.emitIR {
		return errors.New("this build has no front end and no back end")
	}
	m, err := c.readIR(u.displayName(), u.text)
	if err != nil || u.stopAt == checked {
		return err
	}
	pb, err := c.passBuilder(u.stderr)
	if err != nil {
		return err
	}
	if err := c.optimize(pb.DefaultPipeline(u.level()), m); err != nil {
		return err
	}
	return cmp.Or(c.writeIR(u.outputName(u.derivedName(".ll")), m), c.watcher.Report())
}

func (o *ccOptions) level() midend.Level {
	if o.frontend.OptSize {
		return midend.Os
	}
	return midend.O0 + midend.Level(o.frontend.OptLevel)
}
