package query

import (
	"cmp"

	"gocc/ir"
	"gocc/midend/analysis"
	"gocc/midend/internal/match"
)

const (
	// maxVisits bounds the values that one query looks at. It also ends the walk round a loop.
	maxVisits = 100
	// maxBytes bounds every size and offset, so that a sum of maxVisits of them cannot overflow.
	maxBytes = 1 << 55
)

// A bound says how an answer may differ from the truth, where a pointer has several possible values.
type bound uint8

const (
	exactly bound = iota
	atLeast
	atMost
)

// A span is the bytes of an object that lie before a pointer, and from it on. One
// is negative if the pointer is outside. Each is bounded by itself, as the query wants.
type span struct{ before, after int64 }

// A measurer finds constant spans.
type measurer struct {
	query  *ir.Value
	wanted bound
	visits int
}

func newMeasurer(query *ir.Value, wanted bound) *measurer {
	return &measurer{query: query, wanted: wanted}
}

// answer returns the room at the query's pointer, or nil.
func (m *measurer) answer() *ir.Value {
	s, known := m.spanOf(m.query.Arg(0))
	switch t := m.query.Type; {
	case !known || s.after > 0 && uint64(s.after) > analysis.LowBits(t.Bits):
		return nil
	case s.before < 0 || s.after < 0:
		return ir.Zero(t)
	default:
		return ir.ConstInt(t, s.after)
	}
}

func (m *measurer) spanOf(p *ir.Value) (s span, known bool) {
	m.visits++
	if m.visits > maxVisits || p.Type != ir.Ptr {
		return s, false
	}
	switch p.Op {
	case ir.OpAddress:
		return m.spanAt(p.Arg(0), p.Offset(), p.Offset())
	case ir.OpGEP:
		least, greatest, known := m.offsetsOf(p)
		if !known {
			return s, false
		}
		return m.spanAt(p.Arg(0), least, greatest)
	case ir.OpPhi, ir.OpSelect:
		return m.spanOfAny(choicesOf(p))
	}
	if target := aliaseeOf(p); target != nil {
		return m.spanOf(target)
	}
	size, known := m.sizeOf(p)
	return span{0, size}, known && size >= 0 && size <= maxBytes
}

// spanAt returns the span of a pointer that is between least and greatest bytes on from base.
func (m *measurer) spanAt(base *ir.Value, least, greatest int64) (span, bool) {
	s, known := m.spanOf(base)
	if !known || least < -maxBytes || greatest > maxBytes || m.wanted == exactly && least != greatest {
		return s, false
	}
	return m.either(span{s.before + least, s.after - least}, span{s.before + greatest, s.after - greatest}), true
}

func (m *measurer) spanOfAny(pointers []*ir.Value) (all span, known bool) {
	for i, p := range pointers {
		s, known := m.spanOf(p)
		if i == 0 {
			all = s
		}
		if !known || m.wanted == exactly && s != all {
			return all, false
		}
		all = m.either(all, s)
	}
	return all, len(pointers) > 0
}

func (m *measurer) either(a, b span) span {
	if m.wanted == atLeast {
		return span{min(a.before, b.before), min(a.after, b.after)}
	}
	return span{max(a.before, b.before), max(a.after, b.after)}
}

// offsetsOf bounds what a GEP adds to its pointer.
func (m *measurer) offsetsOf(gep *ir.Value) (least, greatest int64, known bool) {
	known = true
	constant := gep.GEPOffset(func(index *ir.Value, scale int64) {
		low, high, ok := m.valuesOf(index)
		limit := maxBytes / max(scale, 1) / int64(gep.NumArgs())
		known = known && ok && low >= -limit && high <= limit
		least += low * scale
		greatest += high * scale
	})
	return least + constant, greatest + constant, known && constant >= -maxBytes && constant <= maxBytes
}

// valuesOf bounds an integer that is a choice among constants. It does not ask for a range, which may
// rest on there being no undefined behaviour: just what a fortified program does not take for granted.
func (m *measurer) valuesOf(n *ir.Value) (least, greatest int64, known bool) {
	m.visits++
	if n.Op == ir.OpConstInt && n.Type.Bits <= 64 {
		return n.Int(), n.Int(), true
	}
	for i, choice := range choicesOf(n) {
		if m.visits > maxVisits {
			return 0, 0, false
		}
		low, high, ok := m.valuesOf(choice)
		if !ok {
			return 0, 0, false
		}
		if i == 0 {
			least, greatest, known = low, high, true
		}
		least, greatest = min(least, low), max(greatest, high)
	}
	return least, greatest, known
}

// sizeOf returns the size of the object that p is the start of.
func (m *measurer) sizeOf(p *ir.Value) (int64, bool) {
	if size, known := analysis.ObjectSize(p); known {
		return size, true
	}
	switch {
	case p.IsUndefined():
		return 0, true
	case p.IsZero():
		return 0, m.query.Arg(2).IsZero() && !match.NullIsValid(m.query)
	case p.Op == ir.OpGlobal:
		// Another definition may be longer, as it is if this one ends in an array of unknown length.
		g := p.Global()
		return g.Type.Size(), m.wanted == atLeast && g.Kind == ir.VarSymbol && g.Linkage != ir.ExternWeak
	case analysis.LibraryCall(p) == "strdup":
		text, known := match.ConstantString(analysis.BaseOffset(p.Arg(1)))
		return int64(len(text) + 1), known
	}
	factors := factorsOf(p)
	size := int64(1)
	for _, factor := range factors {
		least, greatest, known := m.valuesOf(factor)
		n := greatest
		if m.wanted == atLeast {
			n = least
		}
		if !known || least < 0 || m.wanted == exactly && least != greatest || n > maxBytes/max(size, 1) {
			return 0, false
		}
		size *= n
	}
	return size, factors != nil
}

// factorsOf returns the unsigned numbers whose product is the size of what p allocates, or nil.
func factorsOf(p *ir.Value) (factors []*ir.Value) {
	if p.Op == ir.OpAlloca {
		return []*ir.Value{p.Arg(0), ir.ConstInt(ir.I64, p.ElemType.Size())}
	}
	if !p.Op.IsCall() {
		return nil
	}
	from := p.CallAttrs().AllocSize
	if callee := p.Callee(); callee != nil && callee.Type == p.ElemType {
		from = cmp.Or(from, callee.Attrs.AllocSize)
	}
	for _, i := range []int{from.Size, from.Count} {
		if i == 0 {
			break
		}
		if i >= p.NumArgs() || !p.Arg(i).Type.IsInt() {
			return nil
		}
		factors = append(factors, p.Arg(i))
	}
	return factors
}

// choicesOf returns the values of which a phi or a select is one, or nil.
func choicesOf(v *ir.Value) []*ir.Value {
	switch v.Op {
	case ir.OpPhi:
		return v.AppendArgs(nil)
	case ir.OpSelect:
		return v.AppendArgs(nil)[1:]
	}
	return nil
}

// aliaseeOf returns what p stands for if it is an alias that the linker cannot replace, or nil.
func aliaseeOf(p *ir.Value) *ir.Value {
	if p.Op != ir.OpGlobal || p.Global().Kind != ir.AliasSymbol || p.Global().IsInterposable() {
		return nil
	}
	return p.Global().Init
}
