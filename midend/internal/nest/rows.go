package nest

import (
	"slices"

	"gocc/ir"
	"gocc/midend/analysis"
	"gocc/midend/internal/edit"
)

// A matrix is often an array of pointers to its rows. An address in it is affine but for such a pointer:
//
//	m[k][i]   is   row + 8*i,   where row is loaded from m + 8*k
//
// The tests then need the lowest and the highest row, which a short loop finds before the nest.
// Only loads may go through a row that varies: two rows could overlap, which no single range shows.

// findRow describes a as an affine offset from a pointer that an earlier access loads, if it is one.
func (n *nest) findRow(a *access) {
	p, affine := a.Pointer(), true
	var offset linear
	for ; p.Op == ir.OpGEP && affine; p = p.Arg(0) {
		constant := p.GEPOffset(func(index *ir.Value, scale int64) {
			own, ok := n.linearOf(index, a.part)
			affine = affine && ok && index.Type == ir.I64
			offset = offset.plus(scale, own)
		})
		offset.start.Const += constant
	}
	i := slices.IndexFunc(n.accesses, func(other *access) bool { return other.Value == p })
	if !affine || i < 0 {
		return
	}
	row := n.accesses[i]
	inOuter, inInner := !row.outerStep.IsZero(), !row.innerStep.IsZero()
	if !row.isAffine || row.row != nil || inOuter && inInner || a.Op == ir.OpStore && (inOuter || inInner) {
		return
	}
	base := linear{start: analysis.Sum{Terms: []analysis.Term{{Value: p, Scale: 1}}}}
	a.linear, a.row, a.isAffine = base.plus(1, offset), row, true
}

// rows returns the loads of the rows that the tests depend on.
func (n *nest) rows() []*access {
	return slices.DeleteFunc(slices.Clone(n.accesses), func(row *access) bool {
		isRow := func(t analysis.Term) bool { return t.Value == row.Value }
		return !slices.ContainsFunc(n.tests, func(t test) bool { return slices.ContainsFunc(t.distance.Terms, isRow) })
	})
}

// rowsStay reports whether the pointers to rows can be read before the nest: whether no store in it changes them.
func (n *nest) rowsStay() bool {
	for _, a := range n.accesses {
		if a.row != nil && slices.ContainsFunc(n.accesses, func(other *access) bool { return !n.mayOvertake(other, a.row, anyOrder) }) {
			return false
		}
	}
	return true
}

// A hull says where the rows of a matrix start: from first+lowest to first+highest.
type hull struct{ first, lowest, highest *ir.Value }

// measure computes the hull of what row loads. The nest must be sure to run, so that it too would read all those pointers.
func (row *access) measure(b *ir.Builder, lasts []*ir.Value) hull {
	start, zero := edit.Expand(b, row.start, ir.Ptr), ir.Zero(ir.I64)
	// If a store does change them, some test fails, and they may be anything until then.
	read := func(p *ir.Value) *ir.Value {
		return edit.Freeze(b, b.Cast(ir.OpPtrToInt, b.Load(ir.Ptr, p, row.Align()), ir.I64))
	}
	first := read(start)
	step, last := row.innerStep, lasts[row.counter]
	if step.IsZero() {
		step, last = row.outerStep, lasts[outerLoop]
	}
	if step.IsZero() {
		return hull{first, zero, zero}
	}
	// The step of a loop that has one iteration is never used, so it may be poison.
	stride, trips := edit.Freeze(b, edit.Expand(b, step, ir.I64)), b.Binary(ir.OpAdd, 0, last, ir.ConstInt(ir.I64, 1))
	scan := startLoop(b, "rows")
	lowest, highest := newPhi(scan.header, "lowest", zero), newPhi(scan.header, "highest", zero)
	distance := b.Binary(ir.OpSub, 0, read(b.GEP(0, ir.I8, start, b.Binary(ir.OpMul, 0, scan.index, stride))), first)
	h := hull{first, b.Binary(ir.OpSMin, 0, lowest, distance), b.Binary(ir.OpSMax, 0, highest, distance)}
	done := scan.header.Func.NewBlockAfter("rows.end", scan.header)
	scan.end(b, 1, trips, done)
	scan.header.Terminator().Flags = ir.NoUnroll | ir.NoVectorize
	lowest.SetIncoming(scan.header, h.lowest)
	highest.SetIncoming(scan.header, h.highest)
	b.SetAtEnd(done)
	return h
}
