package ir

import (
	"fmt"
	"slices"

	"gocc/ir/graph"
)

// Verify checks that a module is well formed, and describes the first fault that it finds.
func Verify(m *Module) error {
	for _, g := range m.globals {
		if g.Kind == VarSymbol && g.Init != nil && (!g.Init.IsConst() || g.Init.Type != g.Type) {
			return fmt.Errorf("@%s: the initializer is not a constant of type %s", g.name, g.Type)
		}
		if g.IsDeclaration() && g.Linkage != External && g.Linkage != ExternWeak {
			return fmt.Errorf("@%s: a declaration must be external", g.name)
		}
		if g.Func != nil && g.Func.first != nil {
			if err := VerifyFunc(g.Func); err != nil {
				return err
			}
		}
	}
	return nil
}

// A VerifyError is a fault in a function.
type VerifyError struct {
	Block   *Block
	Instr   *Value // nil if the fault is the block's
	Message string
}

func (e *VerifyError) Error() string {
	where := fmt.Sprintf("@%s, block %q (#%d)", e.Block.Func.name, e.Block.Name, e.Block.ID)
	if e.Instr != nil {
		where += fmt.Sprintf(", %s %q (#%d)", e.Instr.Op, e.Instr.Name, e.Instr.ID)
	}
	return where + ": " + e.Message
}

// VerifyFunc is like [Verify] for one defined function. The error is a [*VerifyError].
func VerifyFunc(f *Func) error {
	for b := range f.Blocks() {
		if fault := blockFault(b); fault != "" {
			return &VerifyError{b, nil, fault}
		}
	}
	cfg, _ := f.CFG()
	dom := cfg.Dominators(f.first.ID)
	for v := range f.Instrs() {
		fault := placementFault(v)
		if fault == "" {
			fault = operandFault(v, dom)
		}
		if fault == "" && !wellTyped(v) {
			fault = typeFault(v)
		}
		if fault != "" {
			return &VerifyError{v.block, v, fault}
		}
	}
	return nil
}

func blockFault(b *Block) string {
	erased := func(x *Block) bool { return x.erased || x.Func != b.Func }
	switch {
	case b.Terminator() == nil:
		return "the block has no terminator"
	case b == b.Func.first && len(b.preds) > 0:
		return "the entry block has a predecessor"
	case slices.ContainsFunc(b.preds, erased) || slices.ContainsFunc(b.succs, erased):
		return "an edge leads to a block that is not in the function"
	}
	want := len(b.succs)
	switch b.last.Op {
	case OpRet, OpResume, OpUnreachable:
		want = 0
	case OpBr:
		want = 1
	case OpCondBr, OpInvoke:
		want = 2
	case OpSwitch:
		want = b.last.NumArgs()
	}
	if weights := b.last.Weights(); len(b.succs) != want || weights != nil && len(weights) != want {
		return "the terminator has the wrong number of successors or weights"
	}
	return exceptionFault(b)
}

func placementFault(v *Value) string {
	switch {
	case v.Op.IsTerminator() && v.next != nil:
		return "a terminator is in the middle of a block"
	case v.Op == OpLandingPad && v != v.block.FirstNonPhi():
		return "a landingpad follows another instruction"
	case v.Op != OpPhi:
		return ""
	case v.prev != nil && v.prev.Op != OpPhi:
		return "a phi follows another instruction"
	case v.NumArgs() != len(v.block.preds):
		return "a phi needs one operand for each predecessor"
	}
	for i, pred := range v.block.preds {
		if len(pred.succs) > 1 && v.Arg(i) != v.Incoming(pred) {
			return "a phi has different operands for one predecessor"
		}
	}
	return ""
}

func operandFault(v *Value, dom *graph.DomTree) string {
	f := v.block.Func
	for i, arg := range v.Args() {
		switch {
		case arg == nil || arg.IsErased():
			return fmt.Sprintf("operand %d is missing or erased", i)
		case arg.Op == OpGlobal && arg.Global().module != f.module:
			return fmt.Sprintf("operand %d belongs to another module", i)
		case arg.IsConst():
		case arg.Op == OpParam && (arg.ParamIndex() >= len(f.Params) || f.Params[arg.ParamIndex()] != arg),
			arg.Op != OpParam && arg.block.Func != f:
			return fmt.Sprintf("operand %d belongs to another function", i)
		case arg.Op != OpParam && !dominatesUse(dom, arg, &v.args()[i]):
			return fmt.Sprintf("operand %d (%s %q) does not dominate its use", i, arg.Op, arg.Name)
		}
	}
	return ""
}

func dominatesUse(dom *graph.DomTree, def *Value, use *Use) bool {
	at := use.Block()
	if def.Op == OpInvoke && len(def.block.succs[0].preds) == 1 && at != def.block {
		return dom.Dominates(def.block.succs[0].ID, at.ID) // there is no result on the way of an exception
	}
	if at == def.block && use.user.Op != OpPhi && dom.Reaches(at.ID) {
		return def.ComesBefore(use.user)
	}
	return dom.Dominates(def.block.ID, at.ID)
}
