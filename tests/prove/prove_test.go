package main

import (
	"errors"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

func needSolver(t *testing.T) {
	t.Helper()
	if _, err := exec.LookPath("z3"); err != nil && os.Getenv("CI") != "true" {
		t.Skip("z3 is missing; install the z3 package")
	}
}

// TestNarrowIntegers is the quick part of the whole proof.
func TestNarrowIntegers(t *testing.T) {
	needSolver(t)
	t.Parallel()
	var report strings.Builder
	if err := run(&report, nil, regexp.MustCompile(""), 8); err != nil {
		t.Fatalf("%v\n%s", err, &report)
	}
	if !regexp.MustCompile(`\n[2-9]\d\d proved, \d?\d tested only, 0 refuted\n$`).MatchString(report.String()) {
		t.Errorf("too few rules are proved:\n%s", &report)
	}
}

// TestPlantedRules checks that a fault is found wherever it is, and that mending it is noticed.
func TestPlantedRules(t *testing.T) {
	needSolver(t)
	t.Parallel()
	p, err := load([]string{"testdata/planted.rules"})
	if err != nil {
		t.Fatal(err)
	}
	outcomes, err := p.proveAll(64)
	if err != nil {
		t.Fatal(err)
	}
	for i, r := range p.rules {
		kind, _, _ := strings.Cut(r.name, "-")
		want := map[string]verdict{"right": proved, "wrong": refuted, "opaque": testedOnly, "other": otherTypes}[kind]
		if outcomes[i].verdict != want {
			t.Errorf("%s: the outcome is %v", r.name, outcomes[i])
		}
	}
	var text strings.Builder
	if err := report(&text, p.rules, outcomes); !errors.Is(err, errRefuted) {
		t.Errorf("the report ends with %v", err)
	}
	if want := "REFUTED: wrong-value:\n    abs(i8 -128) is i8 -128\n    but abs nsw(i8 -128) is i8 poison\n"; !strings.Contains(text.String(), want) {
		t.Errorf("the report lacks %q:\n%s", want, &text)
	}
}
