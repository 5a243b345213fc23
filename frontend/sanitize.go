package frontend

import (
	"strings"

	"gocc/frontend/internal/lower"
	"gocc/frontend/internal/sanitizer"
)

// SanitizeOptions say what a program checks as it runs. Checks and their groups are named as in -fsanitize=.
type SanitizeOptions struct {
	Checks  []string
	Recover []string // the program goes on after it has reported one of these
	Trap    []string // one of these stops it without a report, and needs no runtime

	Coverage []string // the items of -fsanitize-coverage=
}

// SanitizerChecks returns the single checks that a name in -fsanitize= stands for,
// and whether those are all that it asks for.
func SanitizerChecks(name string) (checks []string, complete bool) {
	set, complete := sanitizer.Lookup(name)
	return set.Names(), complete
}

func (o *SanitizeOptions) checks() sanitizer.Set {
	checks := sanitizer.Named(o.Checks...) &^ sanitizer.Coverage
	if len(o.Coverage) > 0 {
		checks |= sanitizer.Coverage
	}
	return checks
}

func (o *SanitizeOptions) lowering() lower.Sanitizers {
	return lower.Sanitizers{
		Checks: o.checks(), Recover: sanitizer.Named(o.Recover...), Trap: sanitizer.Named(o.Trap...),
		Coverage: strings.Join(o.Coverage, ","),
	}
}

// sanitizerFeatures has the checks of which any makes __has_feature true of a name.
var sanitizerFeatures = map[string]sanitizer.Set{
	"address_sanitizer":            sanitizer.Address,
	"leak_sanitizer":               sanitizer.Leak,
	"coverage_sanitizer":           sanitizer.Coverage,
	"thread_sanitizer":             sanitizer.Thread,
	"undefined_behavior_sanitizer": sanitizer.Undefined,
}

func (o *SanitizeOptions) hasFeature(name string) bool {
	return o.checks().Has(sanitizerFeatures[name])
}
