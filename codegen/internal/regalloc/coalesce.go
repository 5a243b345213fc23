package regalloc

import (
	"cmp"
	"slices"

	"gocc/codegen/internal/reuse"
	"gocc/mir"
)

// A bundle is values that are never live at once, and share one spill slot and, as far
// as possible, one register.
type bundle struct {
	mir.Virtual
	members  []int32 // indices of values
	segments []segment
	uses     []use
	// constant is the only definition, if it can be repeated in place of a reload.
	constant *mir.Instr
	// recent is the register that one of the bundle's pieces got last.
	recent mir.Reg

	// whole is the register of a bundle that was never split. Otherwise spans says where it is.
	whole mir.Reg
	spans []span
	slot  mir.Ref

	room [1]int32
}

// An affinity is a move that merging two values would save.
type affinity struct {
	x, y mir.Reg
	freq float32
}

// coalesce forms the bundles.
func (a *allocator) coalesce() {
	for i := range a.values {
		if v := &a.values[i]; v.def != nil {
			b := &a.bundleSlab.Take(1)[0]
			*b = bundle{Virtual: a.f.Virtuals[i], segments: v.segments}
			b.members = append(b.room[:0], int32(i))
			if a.f.IsConstant(v.def) {
				b.constant = v.def
			}
			v.bundle = b
		}
	}
	// After longjmp, a slot must still hold the value that it held at setjmp.
	if !a.f.Frame.ReturnsTwice {
		a.mergePhis()
		a.mergeTies()
	}
	a.bundles = reuse.Emptied(a.bundles, len(a.values))
	for i := range a.values {
		if b := a.values[i].bundle; b != nil && b.members[0] == int32(i) {
			a.bundles = append(a.bundles, b)
		}
	}
}

func (a *allocator) mergePhis() {
	affinities := a.tables.affinities[:0]
	for _, b := range a.f.Blocks {
		for _, phi := range b.Phis() {
			for i, o := range phi.Ops[1:] {
				if o.Kind == mir.Register {
					affinities = append(affinities, affinity{phi.Ops[0].Reg, o.Reg, b.Preds[i].Freq})
				}
			}
		}
	}
	a.tables.affinities = affinities
	slices.SortStableFunc(affinities, func(x, y affinity) int { return cmp.Compare(y.freq, x.freq) })
	for _, move := range affinities {
		a.merge(move.x, move.y)
	}
}

// mergeTies goes backwards, so that a chain of operations joins the phi that it feeds.
func (a *allocator) mergeTies() {
	for _, in := range slices.Backward(a.instrAt) {
		switch {
		case in == nil:
		case in.Op == mir.Copy:
			a.merge(in.Ops[0].Reg, in.Ops[1].Reg)
		case a.tiesOf(in).commutes:
			result, x, y := in.Ops[0].Reg, in.Ops[1].Reg, in.Ops[2].Reg
			// Either operand can be the tied one. The one that a loop carries round to the result is best.
			if a.bundleOf(y) == a.bundleOf(result) || a.leadsTo(y, result) && !a.leadsTo(x, result) {
				x, y = y, x
			}
			if !a.merge(result, x) {
				a.merge(result, y)
			}
		default:
			for i := range in.Ops {
				if o := &in.Ops[i]; o.Role == mir.Tied && o.Kind == mir.Register {
					a.merge(in.Ops[o.Tie].Reg, o.Reg)
				}
			}
		}
	}
}

// leadsTo reports whether r comes, through a few tied operands, from the bundle of target.
func (a *allocator) leadsTo(r, target mir.Reg) bool {
	const longestChain = 6
	for range longestChain {
		if !r.IsVirtual() {
			return false
		}
		def := a.values[r.Index()].def
		if len(def.Ops) < 2 || def.Ops[1].Role != mir.Tied {
			return false
		}
		r = def.Ops[1].Reg
		if a.bundleOf(r) == a.bundleOf(target) {
			return true
		}
		if a.tiesOf(def).commutes && a.bundleOf(def.Ops[2].Reg) == a.bundleOf(target) {
			return true
		}
	}
	return false
}

// bundleOf returns the bundle of a virtual register, and nil for any other.
func (a *allocator) bundleOf(r mir.Reg) *bundle {
	if !r.IsVirtual() {
		return nil
	}
	return a.values[r.Index()].bundle
}

// merge puts two values into one bundle if it can, and reports whether they now are.
func (a *allocator) merge(x, y mir.Reg) bool {
	const mostSegments = 1024 // merging costs their number, each time
	into, from := a.bundleOf(x), a.bundleOf(y)
	if into == nil || from == nil || into == from {
		return into != nil && into == from
	}
	if len(into.members) < len(from.members) {
		into, from = from, into
	}
	if len(into.segments)+len(from.segments) > mostSegments || a.isFarConstant(into) || a.isFarConstant(from) {
		return false
	}
	union, disjoint := appendUnion(a.tables.segments[:0], into.segments, from.segments)
	a.tables.segments = union
	// Values that are never live at once can share a place, whatever they are.
	if !disjoint {
		return false
	}
	// The first segments of a bundle are its value's own, which must stay.
	if len(into.members) == 1 || len(union) > cap(into.segments) {
		into.segments = a.segmentSlab.Take(2 * len(union))
	}
	into.segments = append(into.segments[:0], union...)
	into.members = append(into.members, from.members...)
	into.Size = max(into.Size, from.Size)
	into.constant = nil // it now has more than one definition
	for _, member := range from.members {
		a.values[member].bundle = into
	}
	return true
}

// isFarConstant reports whether b is a constant that lives long enough for recomputing it to matter.
func (a *allocator) isFarConstant(b *bundle) bool {
	return b.constant != nil && a.blockAt[b.segments[0].from/2] != a.blockAt[(b.segments[len(b.segments)-1].to-1)/2]
}

// appendUnion appends the segments of x and y in order, unless they overlap.
func appendUnion(out, x, y []segment) (union []segment, disjoint bool) {
	for len(x) > 0 && len(y) > 0 {
		if x[0].from > y[0].from {
			x, y = y, x
		}
		if x[0].to > y[0].from {
			return out, false
		}
		out, x = appendSegment(out, x[0]), x[1:]
	}
	for _, rest := range [...][]segment{x, y} {
		for _, s := range rest {
			out = appendSegment(out, s)
		}
	}
	return out, true
}
