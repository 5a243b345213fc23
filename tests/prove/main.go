// Prove proves instcombine's rules on integers and pointers with z3:
//
//	go run ./tests/prove [-bits N] [-run REGEXP] [FILE.rules...]
//
// It compiles the rules to Go, as go generate does, and runs that Go, guards and helpers
// included, on symbolic instructions. For each path on which a rule fires, z3 shows that the
// result refines the instruction. docs/rules.md says what a proof covers and what it trusts.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

func main() {
	bits := flag.Int("bits", 64, "try integers of 1, 8, 16, ... up to `N` bits, and with 64 pointers too")
	only := regexp.MustCompile("")
	flag.Func("run", "prove only the rules whose names match `REGEXP`", func(text string) (err error) {
		only, err = regexp.Compile(text)
		return err
	})
	flag.Parse()
	if err := run(os.Stdout, flag.Args(), only, *bits); err != nil {
		if !errors.Is(err, errRefuted) { // which the report has shown
			fmt.Fprintln(os.Stderr, "prove:", err)
		}
		os.Exit(1)
	}
}

var errRefuted = errors.New("a rule is wrong")

func run(w io.Writer, ruleFiles []string, only *regexp.Regexp, bits int) error {
	p, err := load(ruleFiles)
	if err != nil {
		return err
	}
	p.rules = slices.DeleteFunc(p.rules, func(r *rule) bool { return !only.MatchString(r.name) })
	outcomes, err := p.proveAll(bits)
	if err != nil {
		return err
	}
	return report(w, p.rules, outcomes)
}

// proveAll proves the rules in parallel.
func (p *program) proveAll(bits int) ([]outcome, error) {
	outcomes, errs := make([]outcome, len(p.rules)), make([]error, runtime.GOMAXPROCS(0))
	var taken atomic.Int64
	work := func() (err error) {
		s, err := startSolver()
		if err != nil {
			return err
		}
		for i := int(taken.Add(1)) - 1; i < len(p.rules) && err == nil; i = int(taken.Add(1)) - 1 {
			outcomes[i], err = p.prove(p.rules[i], s, bits)
		}
		return errors.Join(err, s.close())
	}
	var workers sync.WaitGroup
	for i := range errs {
		workers.Go(func() { errs[i] = work() })
	}
	workers.Wait()
	return outcomes, errors.Join(errs...)
}

func report(w io.Writer, rules []*rule, outcomes []outcome) error {
	var text strings.Builder
	names := map[verdict][]string{}
	for i, o := range outcomes {
		names[o.verdict] = append(names[o.verdict], rules[i].name)
		switch o.verdict {
		case testedOnly:
			fmt.Fprintf(&text, "tested only: %s: %s\n", rules[i].name, o.reason)
		case refuted:
			fmt.Fprintf(&text, "REFUTED: %s:%s\n", rules[i].name, o.reason)
		}
	}
	if others := names[otherTypes]; others != nil {
		fmt.Fprintf(&text, "not counted, since they match no integer or pointer of these widths: %s\n", strings.Join(others, " "))
	}
	fmt.Fprintf(&text, "%d proved, %d tested only, %d refuted\n", len(names[proved]), len(names[testedOnly]), len(names[refuted]))
	if _, err := io.WriteString(w, text.String()); err != nil || names[refuted] == nil {
		return err
	}
	return errRefuted
}
