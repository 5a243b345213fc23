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

// A checker is -check-each: it runs the program after each pass that changed it.
type checker struct {
	module *ir.Module
	rep    *diag.Reporter
	want   interp.Result
	called map[*ir.Func]bool // in the latest run; nil once checking has been given up

	before          string // the unit of the running pass
	functionsBefore map[*ir.Func]string
}

func newChecker(m *ir.Module, rep *diag.Reporter) pass.Instrumentation {
	c := &checker{module: m, rep: rep}
	var err error
	if c.want, err = interp.Run(m, interp.Options{MaxSteps: maxSteps, Seed: checkSeed}); err == nil {
		if other, otherErr := interp.Run(m, interp.Options{MaxSteps: maxSteps}); otherErr != nil || difference(c.want, other) != "" {
			err = errors.New("what it does depends on uninitialized memory, undef or an address")
		}
	}
	if err != nil {
		c.giveUp("the input", err)
		return pass.Instrumentation{}
	}
	c.called = c.want.Called
	return pass.Instrumentation{BeforePass: c.remember, AfterPass: c.check}
}

func (c *checker) giveUp(what string, err error) {
	var where diag.Position
	if stop, ok := errors.AsType[*interp.Error](err); ok && stop.At != nil {
		where = PositionOf(stop.At.Loc)
	}
	c.rep.ReportAt(where, diag.Warning, "-check-each cannot check %s: %v", what, err)
	c.called = nil
}

// matters reports whether a pass on the unit can affect a run.
func (c *checker) matters(e pass.Event) bool {
	return !e.Container && slices.ContainsFunc(functionsOf(e.Unit), func(f *ir.Func) bool { return c.called[f] })
}

func (c *checker) remember(e pass.Event) {
	if c.functionsBefore = nil; !c.matters(e) {
		return
	}
	c.before, c.functionsBefore = textOf(e.Unit, nil), map[*ir.Func]string{}
	for _, f := range functionsOf(e.Unit) {
		c.functionsBefore[f] = textOf(f, nil)
	}
}

func (c *checker) check(e pass.Event, _ pass.Preserved) {
	if e.Container || c.functionsBefore == nil {
		return
	}
	after := textOf(e.Unit, nil)
	if after == c.before {
		return
	}
	if err := faultIn(e.Unit); err != nil {
		panic(fmt.Sprint("it left invalid IR: ", err))
	}
	got, err := interp.Run(c.module, interp.Options{MaxSteps: slowdownLimit*c.want.Steps + maxSteps/slowdownLimit, Seed: checkSeed})
	c.called = got.Called
	var change string
	switch stop, _ := errors.AsType[*interp.Error](err); {
	case err == nil:
		change = difference(c.want, got)
	case stop.Reason == interp.ErrUnsupported:
		c.giveUp("the passes from "+e.Pass+" on", err)
	case stop.Reason == interp.ErrTooLong:
		change = "it no longer ends"
	default:
		change = "it now has " + err.Error()
		if stop.At != nil {
			change += ", at\n  " + text.NamesOf(stop.At.Block().Func).Instr(stop.At)
		}
	}
	if change != "" {
		pass.Fail(ir.Loc{}, "pass %s on %s changed what the program does: %s\n%s",
			e.Pass, c.culprits(e), change, strings.TrimSuffix(diffOf(c.before, after), "\n"))
	}
}

// culprits names the functions that a pass changed, or else its unit.
func (c *checker) culprits(e pass.Event) string {
	var names []string
	for _, f := range functionsOf(e.Unit) {
		if c.functionsBefore[f] != textOf(f, nil) {
			names = append(names, f.Name())
		}
	}
	if names == nil {
		return e.UnitName
	}
	return strings.Join(names, ", ")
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
