package lower

import (
	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/sanitizer"
	"gocc/ir"
)

// This file asks the midend for the sanitizers that are passes.

// Sanitizers say what the program checks as it runs.
type Sanitizers struct {
	Checks, Recover, Trap sanitizer.Set
	Coverage              string // what to tell a fuzzer, as -fsanitize-coverage= lists it
}

// checksIn returns the checks that apply to a function.
func (u *unit) checksIn(function *ast.Object) sanitizer.Set {
	if function.Is(ast.Naked) {
		return 0
	}
	return u.Sanitize.Checks &^ function.NoSanitize
}

// requestModuleSanitizers sets the flags for what must be done even if no function asks for it.
func (u *unit) requestModuleSanitizers() {
	if u.Sanitize.Checks.Has(sanitizer.Address) {
		u.module.SetFlag(ir.ModuleFlag{Key: "sanitize_address", Value: 1, Merge: ir.MergeMax})
	}
	if u.Sanitize.Checks.Has(sanitizer.Thread) {
		u.module.SetFlag(ir.ModuleFlag{Key: "sanitize_thread", Value: 1, Merge: ir.MergeMax})
	}
}

func (u *unit) requestSanitizers(function *ast.Object, attrs *ir.Attributes) {
	checks := u.checksIn(function)
	if checks.Has(sanitizer.Address) {
		attrs.Func |= ir.SanitizeAddress
	}
	if checks.Has(sanitizer.Thread) {
		attrs.Func |= ir.SanitizeThread
	}
	if checks.Has(sanitizer.Coverage) {
		attrs.Strings = attrs.Strings.With("sanitize-coverage", u.Sanitize.Coverage)
	}
	if checks.Has(sanitizer.Address & u.Sanitize.Recover) {
		attrs.Strings = attrs.Strings.With("sanitize-address-recover", "")
	}
}
