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

	coverage choice // the items of -fsanitize-coverage=
	fuzzes   bool   // -fsanitize=fuzzer-no-link

	noRuntime bool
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
		flags.New("-fsanitize=<LIST>", "Make the program check itself: address, leak, thread, undefined or single checks of that. "+
			"fuzzer-no-link is the coverage that libFuzzer needs.", s.enable),
		flags.Do("-fno-sanitize=<LIST>", "Take checks out again.", s.disable),
		withChecks("-fsanitize-recover | -fsanitize-recover=<LIST>", "Go on after a report of these checks.", func(checks ...string) {
			s.recovering.add(checks...)
			s.fatal.remove(checks...)
		}),
		withChecks("-fno-sanitize-recover | -fno-sanitize-recover=<LIST>", "Exit after a report of these checks.", func(checks ...string) {
			s.fatal.add(checks...)
			s.recovering.remove(checks...)
		}),
		flags.New("-fsanitize-trap | -fsanitize-trap=<LIST> | -fsanitize-undefined-trap-on-error",
			"Stop at once if one of these checks of undefined fails. That needs no runtime.", s.trap),
		withChecks("-fno-sanitize-trap | -fno-sanitize-trap=<LIST> | -fno-sanitize-undefined-trap-on-error", "Report them again.", s.trapping.remove),
		flags.New("-fsanitize-coverage=<LIST>", "Tell a fuzzer where the program goes: "+strings.Join(coverageItems, ", ")+".", s.cover),
		flags.Do("-fno-sanitize-coverage=<LIST>", "Take items out again.", func(list string) { s.coverage.remove(strings.Split(list, ",")...) }),
		flags.Toggle("-fno-sanitize-link-runtime", "Leave the sanitizers' libraries out of the link.", &s.noRuntime, true),
	}
}

func (s *sanitizeOptions) enable(_, list string) error {
	for name := range strings.SplitSeq(list, ",") {
		switch checks, complete := frontend.SanitizerChecks(name); {
		case name == "fuzzer-no-link":
			s.fuzzes = true
		case name == "fuzzer":
			return errors.New("unsupported option '-fsanitize=fuzzer': gocc has no libFuzzer; use 'fuzzer-no-link', and link the library by its path")
		case !complete || name == "coverage":
			return fmt.Errorf("unsupported option '-fsanitize=%s': gocc has no such sanitizer", name)
		default:
			s.checks.add(checks...)
		}
	}
	return nil
}

func (s *sanitizeOptions) disable(list string) {
	s.checks.remove(checksNamed(list)...)
	if slices.ContainsFunc(strings.Split(list, ","), choice{"fuzzer-no-link", "fuzzer", "all"}.has) {
		s.fuzzes = false
	}
}

func (s *sanitizeOptions) trap(_, list string) error {
	for name := range strings.SplitSeq(list, ",") {
		if name == "address" || name == "leak" || name == "thread" {
			return fmt.Errorf("unsupported option '-fsanitize-trap=%s': only the checks of 'undefined' can trap", name)
		}
	}
	s.trapping.add(checksNamed(cmp.Or(list, "undefined"))...)
	return nil
}

// The items of -fsanitize-coverage=.
var (
	coverageLevels  = choice{"func", "bb", "edge"}
	coverageTracers = choice{"trace-pc", "trace-pc-guard", "inline-8bit-counters"}
	coverageItems   = slices.Concat(coverageLevels, coverageTracers, choice{"pc-table", "trace-cmp", "trace-div", "indirect-calls", "no-prune"})
)

func (s *sanitizeOptions) cover(_, list string) error {
	for item := range strings.SplitSeq(list, ",") {
		if !coverageItems.has(item) {
			return fmt.Errorf("unsupported option '-fsanitize-coverage=%s': gocc has only %s", item, strings.Join(coverageItems, ", "))
		}
		if coverageLevels.has(item) {
			s.coverage.remove(coverageLevels...)
		}
		s.coverage.add(item)
	}
	return nil
}

// completeCoverage adds the items that others imply.
func (s *sanitizeOptions) completeCoverage() {
	if s.fuzzes {
		s.coverage.add("inline-8bit-counters", "pc-table", "trace-cmp", "indirect-calls")
	}
	if slices.ContainsFunc(s.coverage, coverageLevels.has) && !slices.ContainsFunc(s.coverage, coverageTracers.has) {
		s.coverage.add("trace-pc-guard")
	}
}

// finishSanitizers passes the choices on to the front end and the linker.
func (o *ccOptions) finishSanitizers() error {
	s := &o.sanitize
	if s.checks.has("thread") && (s.checks.has("address") || s.checks.has("leak")) {
		return errors.New("'-fsanitize=thread' cannot be combined with 'address' or 'leak'")
	}
	if o.poolAlloc && slices.ContainsFunc([]string{"address", "leak", "thread"}, s.checks.has) {
		return errors.New("'-fpoolalloc' cannot be combined with '-fsanitize=address', 'leak' or 'thread', which must see each allocation")
	}
	s.completeCoverage()
	// Unless it is told not to, a program goes on after a report of undefined behaviour.
	recovering := choice(checksNamed("undefined"))
	recovering.add(s.recovering...)
	recovering.remove(s.fatal...)
	o.frontend.Sanitize = frontend.SanitizeOptions{Checks: s.checks, Recover: recovering, Trap: s.trapping, Coverage: s.coverage}
	if !s.noRuntime {
		o.link.Sanitizers = s.runtimes(o.link.Static || o.link.StaticPIE)
	}
	return nil
}

// runtimes returns the libraries that the checks call.
func (s *sanitizeOptions) runtimes(isStatic bool) (libraries []string) {
	switch {
	case s.checks.has("address"): // it finds leaks too
		libraries = append(libraries, "asan")
	case s.checks.has("leak"):
		libraries = append(libraries, "lsan")
	case s.checks.has("thread"):
		libraries = append(libraries, "tsan")
	}
	reports := func(check string) bool { return s.checks.has(check) && !s.trapping.has(check) }
	// Any runtime has callbacks for coverage that do nothing, so that a program links without its fuzzer.
	needsCallbacks := len(s.coverage) > 0 && libraries == nil && !isStatic
	if needsCallbacks || len(s.checks) > 0 && slices.ContainsFunc(checksNamed("undefined"), reports) {
		libraries = append(libraries, "ubsan")
	}
	return libraries
}

// addSanitizerPasses extends the default pipelines by the passes that m asks for.
func addSanitizerPasses(pb *midend.PassBuilder, m *ir.Module) error {
	passes := sanitizerPasses(m)
	if passes == nil {
		return nil
	}
	return pb.Extend("optimizer-last", strings.Join(passes, ","))
}

// sanitizerPasses names those passes. It goes by
// the IR alone, so the requests of a .ll file or of an -flto object count like those of C.
func sanitizerPasses(m *ir.Module) []string {
	var attrs ir.FuncAttrs
	var passes choice
	for f := range m.Funcs() {
		attrs |= f.Attrs.Func
		if _, asks := f.Attrs.Strings.Lookup("sanitize-coverage"); asks {
			passes.add("sancov-module") // first, or it would count the branches of the other passes' checks
		}
	}
	if attrs&ir.SanitizeAddress != 0 || m.Flag("sanitize_address") != 0 {
		passes = append(passes, "asan")
	}
	if attrs&ir.SanitizeThread != 0 || m.Flag("sanitize_thread") != 0 {
		passes = append(passes, "tsan")
	}
	return passes
}
