package prepare

import (
	"gocc/codegen/internal/legalize"
	"gocc/ir"
	"gocc/ir/pass"
)

// LowerInvoke readies exceptions for selection. An invoke stays, with successors of its own, so that
// its result and its exception each have one place to arrive. A resume becomes a call of the unwinder.
type LowerInvoke struct {
	lowering
	// Ignore turns each invoke into a call, so that nothing is caught or cleaned up.
	Ignore bool
}

// Name implements [pass.Pass].
func (LowerInvoke) Name() string { return "lower-invoke" }

// Run implements [pass.Pass].
func (p LowerInvoke) Run(f *ir.Func, _ *pass.FunctionAnalyses) pass.Preserved {
	changed := false
	for b := range f.Blocks() {
		switch end := b.Terminator(); {
		case end.Op == ir.OpResume:
			checkException(end, end.Arg(0).Type)
			lowerResume(end)
		case end.Op != ir.OpInvoke:
			continue
		case p.Ignore || !end.MayUnwind():
			end.ToCall()
		case f.Personality == nil:
			pass.Fail(end.Loc, "%s has an invoke, but no personality routine", f.Name())
		default:
			checkException(end, end.LandingPad().Type)
		}
		changed = true
	}
	if changed {
		f.RemoveUnreachable()
		f.SeparateInvokes()
	}
	return pass.PreserveIf(changed)
}

// checkException makes sure that t holds what an Itanium personality routine hands over: the exception and a type's number.
func checkException(at *ir.Value, t *ir.Type) {
	if t.Kind != ir.StructKind || len(t.Fields) != 2 || t.Fields[0] != ir.Ptr || t.Fields[1] != ir.I32 {
		pass.Fail(at.Loc, "an exception must have the type { ptr, i32 }, not %s", t)
	}
}

func lowerResume(resume *ir.Value) {
	b := ir.Before(resume)
	legalize.CallLibrary(b, "_Unwind_Resume", ir.Attributes{Func: ir.NoReturn}, ir.Void, b.ExtractValue(resume.Arg(0), 0))
	b.SetAtEnd(resume.Block())
	resume.Erase()
	b.Unreachable()
}
