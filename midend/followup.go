package midend

import (
	"gocc/ir"
	"gocc/ir/pass"
)

const ifChangedName = "if-changed"

// ifChanged returns the function pass if-changed(...). It runs the first of passes, and the
// others only where that has changed the function. So the cost of following a rare change up is rarely paid.
func ifChanged(passes ...pass.FunctionPass) pass.FunctionPass {
	first := min(1, len(passes))
	return followUp{pass.Nest(ifChangedName, passes...), pass.Sequence(passes[:first]...), pass.Sequence(passes[first:]...)}
}

type followUp struct {
	pass.Nested[*ir.Func, *pass.FunctionAnalyses]
	first, others *pass.FunctionManager
}

func (p followUp) Run(f *ir.Func, am *pass.FunctionAnalyses) pass.Preserved {
	// A manager invalidates what its passes make stale, so its result says only whether there was a change.
	preserved := p.first.Run(f, am)
	if preserved.Changed() {
		p.others.Run(f, am)
	}
	return preserved
}
