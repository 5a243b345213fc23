package driver

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gocc/cmd/internal/flags"
	"gocc/frontend"
	"gocc/ir"
	"gocc/midend"
)

// sanitizeOptions are the flags of the sanitizers. Each choice holds single checks, never groups.
type sanitizeOptions struct {
	checks, fatal, recovering, trapping choice
}

// A choice is a set of names that flags add to and take from, in the order of the command line.
type choice []string

func (c choice) has(name string) bool { return slices.Contains(c, name) }

func (c *choice) add(names ...string) {
	c.remove(names...)
	*c = append(*c, names...)
}

func (c *choice) remove(names ...string) { *c = slices.DeleteFunc(*c, choice(names).has) }

// checksNamed returns the single checks of a list such as address,undefined. It passes over those that gocc lacks.
func checksNamed(list string) (checks []string) {
	for name := range strings.SplitSeq(list, ",") {
		members, _ := frontend.SanitizerChecks(name)
		checks = append(checks, members...)
	}
	return checks
}

func (s *sanitizeOptions) flags() []flags.Flag {
	// Without a list, a flag stands for that of all the checks of undefined behaviour.
	withChecks := func(specification, help string, action func(checks ...string)) flags.Flag {
		return flags.Do(specification, help, func(list string) { action(checksNamed(cmp.Or(list, "undefined"))...) })
	}
	return []flags.Flag{
		flags.New("-fsanitize=<LIST>", "Make the program check itself: address, leak, thread, undefined, or single checks of that.", s.enable),
		flags.Do("-fno-sanitize=<LIST>", "Take checks out again.", s.disable),
		withChecks("-fsanitize-recover | -fsanitize-recover=<LIST>", "Go on after a report of these checks.", func(checks ...string) {
			s.recovering.add(checks...)
			s.fatal.remove(checks...)
		}),
		withChecks("-fno-sanitize-recover | -fno-sanitize-recover=<LIST>", "Exit after a report of these checks.", func(checks ...string) {
			s.fatal.add(checks...)
			s.recovering.remove(checks...)
		}),
		withChecks("-fsanitize-trap | -fsanitize-trap=<LIST> | -fsanitize-undefined-trap-on-error",
			"Stop at once if one of these checks of undefined fails. That needs no runtime.", s.trapping.add),
		withChecks("-fno-sanitize-trap | -fno-sanitize-trap=<LIST> | -fno-sanitize-undefined-trap-on-error", "Report them again.", s.trapping.remove),
	}
}

func (s *sanitizeOptions) enable(_, list string) error {
	for name := range strings.SplitSeq(list, ",") {
		checks, complete := frontend.SanitizerChecks(name)
		if !complete || name == "coverage" {
			return fmt.Errorf("unsupported option '-fsanitize=%s': gocc has no such sanitizer", name)
		}
		s.checks.add(checks...)
	}
	return nil
}

func (s *sanitizeOptions) disable(list string) {
	s.checks.remove(checksNamed(list)...)
}

// finishSanitizers passes the choices on to the front end and the linker.
func (o *ccOptions) finishSanitizers() error {
	s := &o.sanitize
	if s.checks.has("thread") && (s.checks.has("address") || s.checks.has("leak")) {
		return errors.New("'-fsanitize=thread' cannot be combined with 'address' or 'leak'")
	}
	// Unless it is told not to, a program goes on after a report of undefined behaviour.
	recovering := choice(checksNamed("undefined"))
	recovering.add(s.recovering...)
	recovering.remove(s.fatal...)
	o.frontend.Sanitize = frontend.SanitizeOptions{Checks: s.checks, Recover: recovering, Trap: s.trapping}
	o.link.Sanitizers = s.runtimes()
	return nil
}

// runtimes returns the libraries that the checks call.
func (s *sanitizeOptions) runtimes() (libraries []string) {
	switch {
	case s.checks.has("address"): // it finds leaks too
		libraries = append(libraries, "asan")
	case s.checks.has("leak"):
		libraries = append(libraries, "lsan")
	case s.checks.has("thread"):
		libraries = append(libraries, "tsan")
	}
	reports := func(check string) bool { return s.checks.has(check) && !s.trapping.has(check) }
	if len(s.checks) > 0 && slices.ContainsFunc(checksNamed("undefined"), reports) {
		libraries = append(libraries, "ubsan")
	}
	return libraries
}

// addSanitizerPasses extends the default pipelines by the passes that m asks for. It goes by
// the IR alone, so the requests of a .ll file or of an -flto object count like those of C.
func addSanitizerPasses(pb *midend.PassBuilder, m *ir.Module) error {
	var attrs ir.FuncAttrs
	for f := range m.Funcs() {
		attrs |= f.Attrs.Func
	}
	var passes []string
	if attrs&ir.SanitizeAddress != 0 || m.Flag("sanitize_address") != 0 {
		passes = append(passes, "asan")
	}
	if attrs&ir.SanitizeThread != 0 || m.Flag("sanitize_thread") != 0 {
		passes = append(passes, "tsan")
	}
	if passes == nil {
		return nil
	}
	return pb.Extend("optimizer-last", strings.Join(passes, ","))
}
