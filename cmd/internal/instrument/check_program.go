package instrument

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gocc/ir"
	"gocc/ir/diag"
	"gocc/ir/interp"
	"gocc/ir/pass"
	"gocc/ir/text"
)

const (
	// maxSteps is about a second's work, which is repeated for each change.
	maxSteps = 20_000_000
	// A pass may make a program this many times slower before it counts as endless.
	slowdownLimit = 20
	// checkSeed makes unspecified values odd, large and negative, so that they are noticed.
	checkSeed = 0xA5
)

// A programChecker runs the whole program after each change to a function that it calls.
type programChecker struct {
	module *ir.Module
	rep    *diag.Reporter
	want   interp.Result
	called map[*ir.Func]bool // in the latest run; nil if the program cannot be run
}

func newProgramChecker(m *ir.Module, rep *diag.Reporter) *programChecker {
	c := &programChecker{module: m, rep: rep}
	if main := m.Lookup("main"); main == nil || main.IsDeclaration() {
		return c
	}
	var err error
	c.want, err = interp.Run(m, interp.Options{MaxSteps: maxSteps, Seed: checkSeed})
	if err == nil {
		other, otherErr := interp.Run(m, interp.Options{MaxSteps: maxSteps})
		if otherErr != nil || difference(c.want, other) != "" {
			err = errors.New("what it does depends on uninitialized memory, undef or an address")
		}
	}
	c.called = c.want.Called
	if err != nil {
		c.giveUp("the input", err)
	}
	return c
}

func (c *programChecker) giveUp(what string, err error) {
	var where diag.Position
	if stop, ok := errors.AsType[*interp.Error](err); ok && stop.At != nil {
		where = PositionOf(stop.At.Loc)
	}
	c.rep.ReportAt(where, diag.Warning, "-check-each cannot check %s: %v; it checks the functions one by one", what, err)
	c.called = nil
}

// check fails if a change has altered what the program does. It returns the functions that have run, before or after.
func (c *programChecker) check(ch *change) map[*ir.Func]bool {
	before := c.called
	matters := func(g *ir.Global) bool { return g.Func == nil || g.IsDeclaration() || before[g.Func] }
	if before == nil || !slices.ContainsFunc(ch.symbols, matters) {
		return nil
	}
	got, err := interp.Run(c.module, interp.Options{MaxSteps: slowdownLimit*c.want.Steps + maxSteps/slowdownLimit, Seed: checkSeed})
	c.called = got.Called
	var effect string
	switch stop, _ := errors.AsType[*interp.Error](err); {
	case err == nil:
		effect = difference(c.want, got)
	case stop.Reason == interp.ErrUnsupported:
		c.giveUp("the passes from "+ch.pass+" on", err)
		return nil
	case stop.Reason == interp.ErrTooLong:
		effect = "it no longer ends"
	default:
		effect = "it now has " + err.Error()
		if stop.At != nil {
			effect += ", at\n  " + text.NamesOf(stop.At.Block().Func).Instr(stop.At)
		}
	}
	if effect != "" {
		pass.Fail(ir.Loc{}, "pass %s on %s changed what the program does: %s\n%s", ch.pass, ch.names(), effect, ch.diff(ch.symbols))
	}
	return before
}

// difference describes the first way in which two runs differ, if they do.
func difference(want, got interp.Result) string {
	for _, stream := range [][2][]byte{{want.Stdout, got.Stdout}, {want.Stderr, got.Stderr}} {
		if bytes.Equal(stream[0], stream[1]) {
			continue
		}
		// The last line of each has no newline, so the two differ before either runs out.
		old, now := strings.SplitAfter(string(stream[0]), "\n"), strings.SplitAfter(string(stream[1]), "\n")
		line := 0
		for old[line] == now[line] {
			line++
		}
		return fmt.Sprintf("line %d of its output was %q, and is now %q", line+1, old[line], now[line])
	}
	if want.Status != got.Status {
		return fmt.Sprintf("its exit status was %d, and is now %d", want.Status, got.Status)
	}
	return ""
}
