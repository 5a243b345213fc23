package vectorize

import (
	"slices"

	"gocc/ir"
	"gocc/midend/internal/edit"
)

// Like sums that a loop of one block carries side by side become the lanes of one vector.
// Each lane adds its own terms in their order, so floating-point results are the same:
//
//	do { s += a[k] * b[k][0]; t += a[k] * b[k][1]; } while (...)   =>   do st += a[k] * b[k][0:2]; while (...)

// maxCarried bounds the phis of a block that are tried.
const maxCarried = 16

func (s *packer) packCarried(b *ir.Block) {
	if len(b.Preds()) != 2 || b.Terminator().Op != ir.OpCondBr || (b.Preds()[0] == b) == (b.Preds()[1] == b) {
		return
	}
	// The first values are gathered before the branch into the loop, which must not be what computes one.
	if b.Preds()[1-b.PredIndex(b)].Terminator().Op.IsCall() {
		return
	}
	var phis []*ir.Value
	for phi := range b.Phis() {
		next := phi.Incoming(b)
		if isElementType(phi.Type) && phi.Type != ir.Ptr && next.Block() == b && hasVectorForm(next) && len(phis) < maxCarried {
			phis = append(phis, phi)
		}
	}
	for len(phis) > 1 {
		t, run := phis[0].Type, 1
		for run < min(len(phis), s.target.VectorBits()/t.Bits) && phis[run].Incoming(b).SameOperation(phis[0].Incoming(b)) {
			run++
		}
		done := 1
		for lanes := floorPowerOfTwo(run); lanes > 1 && lanes*t.Bits >= 64 && done == 1; lanes /= 2 {
			backward := slices.Clone(phis[:lanes])
			slices.Reverse(backward)
			if s.packPhis(phis[:lanes]) || s.packPhis(backward) {
				done = lanes
			}
		}
		phis = slices.DeleteFunc(phis[done:], (*ir.Value).IsErased)
	}
}

// packPhis replaces phis of a loop of one block by the lanes of one, and reports whether it did.
func (s *packer) packPhis(phis []*ir.Value) bool {
	b := phis[0].Block()
	back := b.PredIndex(b)
	nexts := operands(phis, back)
	t := newTree(s, b.Terminator(), phis)
	m := matcher{scope: t}
	root := m.pack(nexts, 0)
	own := slices.IndexFunc(m.packs, func(p *pack) bool { return slices.Equal(p.lanes, phis) })
	if own < 0 || root.kind != computed {
		return false
	}
	carried := m.packs[own]
	others := slices.Delete(m.packs, own, own+1)
	// What uses a sum after the loop can take it from its lane.
	t.extracted = nexts
	gain, dead := t.gain(others)
	for _, phi := range phis {
		isGathered := slices.ContainsFunc(others, func(p *pack) bool { return p.kind == gathered && slices.Contains(p.lanes, phi) })
		if isGathered || !dead[phi.Incoming(b)] || !areUsersIn(phi, dead, nil) {
			return false // the scalar sum would stay as well
		}
	}
	if gain <= 0 {
		return false
	}
	start := (&pack{lanes: operands(phis, 1-back)}).gather(ir.Before(b.Preds()[1-back].Terminator()), 1)
	carried.vector = b.NewPhi(start.Type)
	carried.vector.SetArg(1-back, start)
	build := ir.Before(t.at)
	carried.vector.SetArg(back, root.emit(build, t))
	for lane, next := range nexts {
		result := build.ExtractElement(root.vector, laneIndex(lane))
		for use := range next.Uses() {
			if use.User().Block() != b {
				use.Set(result)
			}
		}
	}
	s.report(nexts[0], len(phis))
	// All that is left of the scalars is cycles through the phis.
	for _, phi := range phis {
		phi.Unbind()
		phi.Erase()
	}
	for _, next := range nexts {
		edit.EraseIfDead(next)
	}
	return true
}
