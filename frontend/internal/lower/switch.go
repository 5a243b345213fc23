package lower

import (
	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/constant"
	"gocc/ir"
)

// maxExpandedRange is the widest case range that becomes single cases; a wider one is a comparison.
const maxExpandedRange = 256

// selection is a switch statement whose body is being translated. The branch is
// made last, when the blocks of the cases are known.
type selection struct {
	stmt      *ast.Switch
	value     *ir.Value
	chosen    *ast.Case   // the only label that is reached, if value is constant
	blocks    []*ir.Block // by Case.Index
	otherwise *ir.Block
	latest    *ir.Block // the block of the last label
}

func (f *function) switchStatement(s *ast.Switch) {
	f.ensureBlock()
	sel := &selection{stmt: s, value: f.scalar(s.Value), blocks: make([]*ir.Block, len(s.Cases))}
	if sel.value.Op == ir.OpConstInt {
		sel.chosen = sel.find(constant.IntFromBig(sel.value.BigUint()))
	}
	f.at(s.Pos)
	head := f.suspend(nil, value{})

	outer, breakTo := f.selection, f.breakTo
	exit := f.newTarget("sw.epilog")
	f.selection, f.breakTo = sel, exit
	f.stmt(s.Body)
	f.selection, f.breakTo = outer, breakTo
	if f.jump(f.blockOf(exit)); len(head) > 0 {
		if sel.otherwise == nil {
			sel.otherwise = exit.block
		}
		loc := f.b.Loc
		f.b.SetAtEnd(head[0].from)
		f.b.Loc = head[0].loc
		f.dispatch(sel)
		f.b.Loc = loc
	}
	f.resume(exit.block)
}

// find returns the label that n selects, or nil.
func (sel *selection) find(n constant.Int) *ast.Case {
	t := sel.stmt.Value.Type()
	n = n.Wrap(t.Bits(), t.IsSigned())
	for _, label := range sel.stmt.Cases {
		if label.Low.Cmp(n) <= 0 && n.Cmp(label.High) <= 0 {
			return label
		}
	}
	return sel.stmt.Default
}

func (f *function) caseLabel(label *ast.Case) {
	sel := f.selection
	isConstant := sel.value.Op == ir.OpConstInt
	if isConstant && label != sel.chosen {
		return
	}
	if f.current == nil || f.current != sel.latest || f.current.First() != nil {
		sel.latest = f.fn.NewBlock("sw.bb")
		f.enter(sel.latest)
	}
	if isConstant || label.Index < 0 {
		sel.otherwise = sel.latest
	} else {
		sel.blocks[label.Index] = sel.latest
	}
}

// dispatch emits the branch of a switch statement.
func (f *function) dispatch(sel *selection) {
	if sel.value.Op == ir.OpConstInt {
		f.b.Br(sel.otherwise)
		return
	}
	t := sel.value.Type
	isWide := func(label *ast.Case) bool {
		return label.High.Sub(label.Low).Cmp(constant.Int64(maxExpandedRange)) >= 0
	}
	for i, label := range sel.stmt.Cases {
		if isWide(label) {
			rest := f.fn.NewBlockAfter("sw.range", f.b.Block())
			distance := f.b.Binary(ir.OpSub, 0, sel.value, integer(t, label.Low))
			f.b.CondBr(f.b.Cmp(ir.ULE, distance, integer(t, label.High.Sub(label.Low))), sel.blocks[i], rest)
			f.b.SetAtEnd(rest)
		}
	}
	br := f.b.Switch(sel.value, sel.otherwise)
	for i, label := range sel.stmt.Cases {
		for n := label.Low; !isWide(label); n = n.Add(constant.Int64(1)) {
			if br.AddCase(integer(t, n), sel.blocks[i]); n == label.High {
				break
			}
		}
	}
}
