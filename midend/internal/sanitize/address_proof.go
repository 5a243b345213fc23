package sanitize

import (
	"slices"

	"gocc/ir"
	"gocc/midend/analysis"
)

// This file decides which accesses need no check: those that stay inside a variable while it lives,
// and those whose bytes have been checked already, with nothing since that could have freed them.

// doubts are what is left to check at run time.
type doubts struct {
	accesses        []access
	blockOperations []*ir.Value
}

// remembered bounds each list of a knowledge, so that the time is linear.
const remembered = 32

// A knowledge says what may be touched at some point of a function.
type knowledge struct {
	checked []span
	inScope []*ir.Value // the slots whose lifetime has started
}

// A span is the bytes from base+start up to base+end.
type span struct {
	base       *ir.Value
	start, end int64
}

func remember[T any](list []T, item T) []T {
	return append(list[max(len(list)+1-remembered, 0):], item)
}

// findDoubts carries knowledge through each block, and on to the later ones that only it leads to.
func findDoubts(f *ir.Func, stack *stack) (d doubts) {
	atEnd := make([]knowledge, f.NumBlocks())
	for block := range f.Blocks() {
		k := &atEnd[block.ID]
		if preds := block.Preds(); len(preds) == 1 {
			before := atEnd[preds[0].ID]
			k.checked, k.inScope = slices.Clone(before.checked), slices.Clone(before.inScope)
		}
		for v := range block.Instrs() {
			for _, a := range accessesOf(v) {
				if a.size > 0 && !k.allows(a.pointer, a.size, stack) {
					d.accesses = append(d.accesses, a)
					k.noteCheck(a)
				}
			}
			if isBlockOperation(v) && !k.allowsBlockOperation(v, stack) {
				d.blockOperations = append(d.blockOperations, v)
			}
			k.advance(v)
		}
	}
	return d
}

func (k *knowledge) allows(p *ir.Value, size int64, stack *stack) bool {
	if variable := variableAround(p, size); variable != nil && (!stack.isScoped(variable) || slices.Contains(k.inScope, variable)) {
		return true
	}
	base, start := analysis.BaseOffset(p)
	return slices.ContainsFunc(k.checked, func(s span) bool { return s.base == base && s.start <= start && start <= s.end-size })
}

func (k *knowledge) allowsBlockOperation(v *ir.Value, stack *stack) bool {
	size := v.Arg(2)
	if size.Op != ir.OpConstInt || size.Int() < 0 {
		return false
	}
	return !slices.ContainsFunc(blockPointers(v), func(p *ir.Value) bool { return !k.allows(p, size.Int(), stack) })
}

func (k *knowledge) noteCheck(a access) {
	if a.enabled == nil {
		base, start := analysis.BaseOffset(a.pointer)
		k.checked = remember(k.checked, span{base, start, start + a.size})
	}
}

// advance moves past v.
func (k *knowledge) advance(v *ir.Value) {
	switch {
	case v.Op == ir.OpLifetimeStart:
		k.inScope = remember(k.inScope, v.Arg(0))
	case v.Op == ir.OpLifetimeEnd:
		k.inScope = slices.DeleteFunc(k.inScope, func(slot *ir.Value) bool { return slot == v.Arg(0) })
		k.checked = nil
	case v.Op.IsCall() || v.Op == ir.OpStackRestore:
		k.checked = nil
	case v.Ordering != ir.NotAtomic: // it may tell another thread to free them
		k.checked = nil
	}
}
