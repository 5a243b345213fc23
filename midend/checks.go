package midend

import (
	"gocc/ir"
	"gocc/ir/pass"
)

// A verifier is the pass verify, at the level whose units it can check.
type verifier[U, AM any] struct {
	pass.Required
	verify func(U) error
}

func (verifier[U, AM]) Name() string { return "verify" }

func (v verifier[U, AM]) Run(unit U, _ AM) pass.Preserved {
	if err := v.verify(unit); err != nil {
		pass.Fail(ir.Loc{}, "%v", err)
	}
	return pass.PreserveAll()
}

// invalidateAll is the pass invalidate<all>.
type invalidateAll[U, AM any] struct{ pass.Required }

func (invalidateAll[U, AM]) Name() string             { return "invalidate" }
func (invalidateAll[U, AM]) Params() string           { return "all" }
func (invalidateAll[U, AM]) Run(U, AM) pass.Preserved { return pass.PreserveNone() }
