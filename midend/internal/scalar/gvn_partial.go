package scalar

import (
	"slices"

	"gocc/ir"
	"gocc/midend/internal/edit"
)

// Partial-redundancy elimination replaces an operation at a join by a phi, if all ways into the
// join but one have computed it already. That one computes it on its edge, so no path does more than before:
//
//	a: %x = mul %p, %q               a: %x = mul %p, %q
//	b: ...                      =>   b: %y = mul %p, %q
//	join: %z = mul %p, %q            join: %z = phi [ %x, %a ], [ %y, %b ]

// mostJoinedEdges bounds the edges of a join that are searched.
const mostJoinedEdges = 4

// isWorthARegister reports whether v takes long enough to be worth keeping its result across a join.
// An addition or a comparison is as cheap to repeat, and often folds into its user.
func isWorthARegister(v *ir.Value) bool {
	switch v.Op {
	case ir.OpMul, ir.OpFAdd, ir.OpFSub, ir.OpFMul, ir.OpFDiv, ir.OpFMulAdd, ir.OpSqrt, ir.OpSIToFP, ir.OpUIToFP, ir.OpFPToSI, ir.OpFPToUI:
		return true
	}
	return v.Op.IsDivision()
}

// mergeComputed tries to erase v, which nothing that dominates it computes. certain says that v runs whenever its block does.
func (g *numbering) mergeComputed(v *ir.Value, certain bool) {
	join := v.Block()
	preds := join.Preds()
	if len(preds) < 2 || len(preds) > mostJoinedEdges || !isWorthARegister(v) {
		return
	}
	for _, arg := range v.Args() {
		if arg.Block() == join && arg.Op != ir.OpPhi {
			return // it has no value yet on the edges
		}
	}
	incoming, missing, computed := make([]*ir.Value, len(preds)), -1, 0
	for slot, pred := range preds {
		// A value from the last iteration would be one more for the loop to carry, and would keep it from being vectorized.
		if !g.dom.Reaches(pred) || g.dom.Dominates(join, pred) || !canLoadOnEdge(pred, join) {
			return
		}
		args := operandsOnEdge(v, slot)
		incoming[slot] = v.FoldWith(args...)
		if incoming[slot] != nil {
			continue
		}
		incoming[slot] = g.computedBy(pred, v, args)
		switch {
		case incoming[slot] != nil:
			computed++
		case missing >= 0:
			return
		default:
			missing = slot
		}
	}
	// A division may trap, so it may move up only past what surely leads to it.
	if computed == 0 || missing >= 0 && !certain && !v.IsSpeculatable() {
		return
	}
	phi := join.NewPhi(v.Type)
	phi.Name = v.Name
	for slot, w := range incoming {
		if slot == missing {
			b := g.builderOnEdge(preds[slot], join.PredSlot(slot), v.Loc)
			w = b.Like(v, v.Type, operandsOnEdge(v, slot)...)
		} else if w.IsInstr() {
			w.Intersect(v) // it stands for v too, so it may promise no more
		}
		phi.SetArg(slot, w)
	}
	g.forget(v)
	v.Replace(phi)
}

func operandsOnEdge(v *ir.Value, slot int) []*ir.Value {
	args := v.AppendArgs(nil)
	for i, arg := range args {
		args[i] = edit.OnEdge(arg, v.Block(), slot)
	}
	return args
}

// computedBy returns an instruction that does v's operation on args and has run by the end of pred, or nil.
func (g *numbering) computedBy(pred *ir.Block, v *ir.Value, args []*ir.Value) *ir.Value {
	variable := slices.IndexFunc(args, func(arg *ir.Value) bool { return !arg.IsConst() })
	if variable < 0 {
		return nil
	}
	tried := 0
	for w := range args[variable].Users() {
		if w != v && g.isOriginal(w) && w.SameOperation(v) && hasOperands(w, args) && g.dom.Dominates(w.Block(), pred) {
			return w
		}
		tried++
		if tried > maxUsersTried {
			break
		}
	}
	return nil
}

func hasOperands(v *ir.Value, args []*ir.Value) bool {
	own := v.AppendArgs(nil)
	return slices.Equal(own, args) || v.Op.IsCommutative() && own[0] == args[1] && own[1] == args[0]
}

// isOriginal reports whether v was there before the walk. A new instruction may have yet to move to its edge.
func (g *numbering) isOriginal(v *ir.Value) bool { return int(v.ID) < len(g.chain.values) }

// builderOnEdge returns a builder whose instructions end up on an outgoing edge of pred.
func (g *numbering) builderOnEdge(pred *ir.Block, edge int, loc ir.Loc) *ir.Builder {
	b := ir.Before(pred.Terminator())
	b.Loc = loc
	if len(pred.Succs()) > 1 {
		b.Created = func(v *ir.Value) { g.onEdges = append(g.onEdges, edgeInstr{v, edge}) }
	}
	return b
}
