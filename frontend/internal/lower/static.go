package lower

import (
	"cmp"
	"iter"
	"slices"

	"gocc/frontend/internal/abi"
	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/constant"
	"gocc/frontend/internal/eval"
	"gocc/ir"
)

const (
	// maxShapedSize is the largest initializer that keeps the shape of its type,
	// at the cost of a node for each member. A larger one is bytes and addresses.
	maxShapedSize = 4096
	// minZeroRun is the fewest zero bytes that are worth a piece of their own.
	minZeroRun = 256
)

// staticImage reads the initializer of a static object from start to end.
type staticImage struct {
	*unit
	bytes     *ast.Image
	addresses []ast.InitEntry // those not yet read, by offset
}

// staticValue returns init as a constant of type t or, if t cannot express it, as a packed structure.
func (u *unit) staticValue(init *ast.Initializer, t *ir.Type) *ir.Value {
	slices.SortFunc(init.Entries, func(a, b ast.InitEntry) int { return cmp.Compare(a.Offset, b.Offset) })
	image := staticImage{u, &init.Image, init.Entries}
	if init.Size == t.Size() && (init.Size <= maxShapedSize || image.isZero(0, init.Size)) {
		if v := image.shaped(t, 0); v != nil {
			return v
		}
	}
	image.addresses = init.Entries
	return image.flat(init.Size)
}

func (s *staticImage) hasAddressBefore(end int64) bool {
	return len(s.addresses) > 0 && s.addresses[0].Offset < end
}

func (s *staticImage) isZero(start, end int64) bool {
	return !s.hasAddressBefore(end) && s.bytes.NextNonzero(start, end) == end
}

func (s *staticImage) takeAddress() *ir.Value {
	entry := s.addresses[0]
	s.addresses = s.addresses[1:]
	return s.addressConstant(entry.Value.(*ast.AddressConst))
}

func read(image *ast.Image, start, end int64) []byte {
	data := make([]byte, end-start)
	image.Read(start, data)
	return data
}

// shaped returns the value of type t at offset, or nil if the data lie
// otherwise, as they may in a union.
func (s *staticImage) shaped(t *ir.Type, offset int64) *ir.Value {
	end := offset + t.Size()
	switch {
	case s.isZero(offset, end):
		return ir.Zero(t)
	case t.Kind == ir.ArrayKind && (t.Elem.IsInt() || t.Elem.IsFloat()) && t.Elem.Bits <= 64 && !s.hasAddressBefore(end):
		return ir.ConstData(t.Elem, read(s.bytes, offset, end))
	case t.IsAggregate() || t.IsVector():
		return s.shapedMembers(t, offset)
	case s.hasAddressBefore(end):
		if first := s.addresses[0]; first.Offset != offset || abi.Scalar(first.Value.Type()) != t {
			return nil
		}
		return s.takeAddress()
	case !s.isZero(offset+t.StoreSize(), end):
		return nil
	}
	bits := constant.IntFromBytes(read(s.bytes, offset, end))
	if t.IsFloat() {
		return eval.FromRepresentation(t, bits)
	}
	return integer(t, bits)
}

func (s *staticImage) shapedMembers(t *ir.Type, offset int64) *ir.Value {
	members, end := make([]*ir.Value, t.NumMembers()), offset
	for i := range members {
		start := offset + t.Offset(i)
		if !s.isZero(end, start) {
			return nil
		}
		if members[i] = s.shaped(t.Member(i), start); members[i] == nil {
			return nil
		}
		end = start + t.Member(i).Size()
	}
	switch {
	case !s.isZero(end, offset+t.Size()):
		return nil
	case t.IsVector():
		return ir.ConstVector(members...)
	}
	return ir.ConstAggregate(t, members...)
}

// flat returns the first size bytes as runs of data, runs of zeros and addresses.
func (s *staticImage) flat(size int64) *ir.Value {
	var pieces []*ir.Value
	for offset := int64(0); offset < size; {
		end := size
		if len(s.addresses) > 0 {
			end = s.addresses[0].Offset
		}
		for run := range runs(s.bytes, offset, end) {
			if run.zero {
				pieces = append(pieces, ir.Zero(byteArray(run.end-run.start)))
			} else {
				pieces = append(pieces, ir.ConstData(ir.I8, read(s.bytes, run.start, run.end)))
			}
		}
		if offset = end; len(s.addresses) > 0 {
			offset += s.addresses[0].Size
			pieces = append(pieces, s.takeAddress())
		}
	}
	if len(pieces) == 1 {
		return pieces[0]
	}
	return ir.ConstAggregate(ir.PackedStruct(typesOf(pieces)...), pieces...)
}

// run is a range of an image that is all zero, or that has no long stretch of zeros.
type run struct {
	start, end int64
	zero       bool
}

// runs divides the bytes from start up to end.
func runs(image *ast.Image, start, end int64) iter.Seq[run] {
	return func(yield func(run) bool) {
		for start < end {
			r := run{start: start, end: image.NextNonzero(start, end)}
			for r.zero = r.end == end || r.end-start >= minZeroRun; !r.zero && r.end < end; {
				next := r.end + min(minZeroRun, end-r.end)
				if next < end && image.NextNonzero(r.end, next) == next {
					break
				}
				r.end = next
			}
			if start = r.end; !yield(r) {
				return
			}
		}
	}
}

// integer returns an integer or pointer constant.
func integer(t *ir.Type, n constant.Int) *ir.Value {
	if t.Bits > 64 {
		return ir.ConstBigInt(t, n.Big())
	}
	return ir.ConstInt(t, n.Int64())
}

func (u *unit) addressConstant(e *ast.AddressConst) *ir.Value {
	var base *ir.Value
	switch x := e.Base.(type) {
	case *ast.Ref:
		base = u.global(x.Object).Address()
	case *ast.StringLit:
		base = u.stringLiteral(x).Address()
	case *ast.LabelAddr:
		base = u.labels[x.Label].Address()
	}
	if e.Minus == nil {
		return ir.ConstAddress(abi.Scalar(e.Typ), base, e.Offset)
	}
	return ir.ConstAddressDiff(abi.Scalar(e.Typ), ir.ConstAddress(ir.Ptr, base, e.Offset), u.labels[e.Minus].Address())
}
