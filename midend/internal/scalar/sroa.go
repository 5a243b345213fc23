package scalar

import (
	"cmp"
	"slices"

	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/analysis"
	"gocc/midend/internal/edit"
	"gocc/midend/internal/match"
)

// SROA, scalar replacement of aggregates, splits a stack slot into one slot for
// each part that is accessed on its own, and promotes those to SSA values:
//
//	%p = alloca { i32, i32 }
//	%y = getelementptr i8, ptr %p, i64 4   =>   ret i32 %a
//	store i32 %a, ptr %y
//	%v = load i32, ptr %y
//	ret i32 %v
//
// It needs every access to be at a constant offset, and the address to go nowhere else.
type SROA struct {
	pass.Parallel
	pass.Idempotent
}

const (
	// maxParts keeps a large array, which would only be spilled, in memory.
	maxParts = 256
	// maxPartBytes is the size of the widest integer that overlapping accesses are merged into.
	maxPartBytes = 16
)

func (SROA) Name() string { return "sroa" }

func (SROA) Run(f *ir.Func, am *pass.FunctionAnalyses) pass.Preserved {
	changed := promoteSlots(f, am, false)
	var s splitter
	for range maxSlotRounds {
		split := 0
		s.records = recordsBySlot(f)
		for v := range f.Entry().Instrs() {
			if v.IsStaticAlloca() && !isPromotable(v) && s.split(v) {
				split++
			}
		}
		am.Count("stack slots split", split)
		if !promoteSlots(f, am, false) && split == 0 {
			break
		}
		changed = true
	}
	return pass.PreserveIf(changed, analysis.CFG)
}

func recordsBySlot(f *ir.Func) (records map[*ir.Value][]ir.DebugRecord) {
	for _, record := range f.DebugRecords {
		if record.Address.Op != ir.OpAlloca || record.Indirect {
			continue
		}
		if records == nil {
			records = map[*ir.Value][]ir.DebugRecord{}
		}
		records[record.Address] = append(records[record.Address], record)
	}
	return records
}

// A span is the bytes from start up to end of a slot.
type span struct{ start, end int64 }

func (s span) size() int64            { return s.end - s.start }
func (s span) covers(other span) bool { return s.start <= other.start && other.end <= s.end }
func (s span) clip(other span) span   { return span{max(s.start, other.start), min(s.end, other.end)} }

// An access is a load, a store, or one side of a memcpy, memmove or memset.
type access struct {
	span
	user    *ir.Value
	operand int
	// divisible says that the access may be done piece by piece.
	divisible bool
}

func (a access) isScalar() bool { return a.user.Op == ir.OpLoad || a.user.Op == ir.OpStore }

// A part is a piece of the old slot that gets a slot of its own.
type part struct {
	span
	typ  *ir.Type // an array if the part stays in memory
	slot *ir.Value
}

// A splitter splits one slot after another.
type splitter struct {
	slot      *ir.Value
	accesses  []access
	addresses []*ir.Value // the GEPs
	markers   []*ir.Value
	parts     []part
	records   map[*ir.Value][]ir.DebugRecord
}

func (s *splitter) split(slot *ir.Value) bool {
	*s = splitter{slot, s.accesses[:0], s.addresses[:0], s.markers[:0], s.parts[:0], s.records}
	if !s.collect(slot, 0) || !s.partition() {
		return false
	}
	if len(s.parts) == 1 && s.parts[0].size() == slot.AllocaSize() && s.parts[0].typ.IsAggregate() {
		return false
	}
	s.rewrite()
	return true
}

// collect records the accesses through p, which is offset bytes into the slot. It reports false if p has any other use.
func (s *splitter) collect(p *ir.Value, offset int64) bool {
	for use := range p.Uses() {
		user, size := use.User(), int64(0)
		switch user.Op {
		case ir.OpLifetimeStart, ir.OpLifetimeEnd:
			s.markers = append(s.markers, user)
			continue
		case ir.OpGEP:
			s.addresses = append(s.addresses, user)
			if step, ok := match.ConstantOffset(user); !ok || user.Type != ir.Ptr || !s.collect(user, offset+step) {
				return false
			}
			continue
		case ir.OpLoad, ir.OpStore:
			if user.Op == ir.OpStore && use.Index() == 0 || user.AccessType().IsAggregate() {
				return false
			}
			size = user.AccessType().StoreSize()
		case ir.OpMemcpy, ir.OpMemmove, ir.OpMemset:
			// Copying piece by piece within one slot could overwrite a piece before it is read.
			if user.Op != ir.OpMemset && !isSeparate(user, use.Index(), s.slot) {
				return false
			}
			size = analysis.LocationOf(user).Size
		}
		if size <= 0 || !user.IsSimple() || offset < 0 || offset > s.slot.AllocaSize()-size {
			return false
		}
		a := access{span: span{offset, offset + size}, user: user, operand: use.Index()}
		a.divisible = !a.isScalar()
		s.accesses = append(s.accesses, a)
	}
	return true
}

// isSeparate reports whether the other side of a copy, whose operand i is in slot, is not
// derived from slot by GEPs. Any other derivation stops the slot from being split anyway.
func isSeparate(copy *ir.Value, i int, slot *ir.Value) bool {
	other := copy.Arg(1 - i)
	for other.Op == ir.OpGEP {
		other = other.Arg(0)
	}
	return other != slot
}

// partition chooses the parts: one for each run of overlapping indivisible accesses, and others for the bytes that are only copied.
func (s *splitter) partition() bool {
	slices.SortStableFunc(s.accesses, func(a, b access) int { return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(b.end, a.end)) })
	s.markPackedPairs()
	for _, a := range s.accesses {
		if a.divisible {
			continue
		}
		t := a.user.AccessType()
		if n := len(s.parts); n == 0 || s.parts[n-1].end <= a.start {
			s.parts = append(s.parts, part{span: a.span, typ: t})
		} else if !s.parts[n-1].absorb(a.span, t) {
			return false
		}
	}
	s.fillGaps()
	if len(s.parts) > maxParts {
		return false
	}
	for _, a := range s.accesses {
		for _, p := range s.overlapping(a.span) {
			if !p.canServe(a) {
				return false
			}
		}
	}
	return true
}

// canServe reports whether the part can do its share of an access.
func (p part) canServe(a access) bool {
	if p.typ.IsAggregate() || edit.IsPlain(p.typ) {
		return true
	}
	// Any other type, such as i1, cannot be taken apart. It has no room for the spare bits of its bytes, which a copy must pass on.
	isPiece := a.isScalar() && a.divisible || !a.covers(p.span)
	isCopiedOut := !a.isScalar() && a.operand == 1
	return !isPiece && !isCopiedOut
}

// markPackedPairs finds the wide integer accesses that stand for several fields, as
// when the ABI passes a struct of two ints in one register.
func (s *splitter) markPackedPairs() {
	const fieldBytes, window = 4, 64
	for i := range s.accesses {
		a := &s.accesses[i]
		if !a.isScalar() || !a.user.AccessType().IsInt() || !edit.IsPlain(a.user.AccessType()) || a.size() <= fieldBytes {
			continue
		}
		a.divisible = slices.ContainsFunc(s.accesses[i+1:min(i+window, len(s.accesses))], func(b access) bool {
			return b.isScalar() && b.size() == fieldBytes && a.covers(b.span)
		})
	}
}

// absorb widens p to hold an overlapping access of type t that starts no earlier.
func (p *part) absorb(at span, t *ir.Type) bool {
	switch {
	case at == p.span && t == p.typ:
		return true
	case !edit.IsPlain(t) || !edit.IsPlain(p.typ):
		return false
	case at == p.span && p.typ.IsInt():
		p.typ = t
	case at.end > p.end:
		p.end = at.end
		p.typ = ir.Int(int(8 * p.size()))
	}
	return p.size() <= maxPartBytes || p.typ.IsVector()
}

// fillGaps adds parts for the bytes between the present ones, cut wherever a divisible access starts or ends.
func (s *splitter) fillGaps() {
	var cuts []int64
	for _, a := range s.accesses {
		if a.divisible {
			cuts = append(cuts, a.start, a.end)
		}
	}
	if cuts == nil {
		return
	}
	for _, p := range s.parts {
		cuts = append(cuts, p.start, p.end)
	}
	slices.Sort(cuts)
	cuts = slices.Compact(cuts)
	var gaps []part
	next, reach := 0, int64(0)
	for i := 1; i < len(cuts); i++ {
		gap := span{cuts[i-1], cuts[i]}
		for ; next < len(s.accesses) && s.accesses[next].start <= gap.start; next++ {
			reach = max(reach, s.accesses[next].end)
		}
		if reach > gap.start && len(s.overlapping(gap)) == 0 {
			gaps = append(gaps, part{span: gap, typ: s.gapType(gap)})
		}
	}
	s.parts = append(s.parts, gaps...)
	slices.SortFunc(s.parts, func(a, b part) int { return cmp.Compare(a.start, b.start) })
}

// gapType returns the declared type of the field that is exactly gap, or else an integer, or else bytes.
func (s *splitter) gapType(gap span) *ir.Type {
	const registerBytes = 8
	if gap.size() > registerBytes && !slices.ContainsFunc(s.accesses, func(a access) bool { return a.isScalar() && a.covers(gap) }) {
		return ir.Array(ir.I8, int(gap.size()))
	}
	t, offset := s.slot.ElemType, gap.start
	for t.IsAggregate() && t.Size() > 0 && offset < t.Size() {
		i := 0
		if t.Kind == ir.ArrayKind {
			i = int(offset / t.Elem.Size())
		}
		for t.Kind == ir.StructKind && i+1 < len(t.Fields) && t.Offset(i+1) <= offset {
			i++
		}
		t, offset = t.Member(i), offset-t.Offset(i)
	}
	if offset == 0 && edit.IsPlain(t) && t.StoreSize() == gap.size() {
		return t
	}
	return ir.Int(int(8 * gap.size()))
}

func (s *splitter) overlapping(at span) []part {
	first, _ := slices.BinarySearchFunc(s.parts, at.start, func(p part, start int64) int { return cmp.Compare(p.end-1, start) })
	last := first
	for last < len(s.parts) && s.parts[last].start < at.end {
		last++
	}
	return s.parts[first:last]
}
