package types

import "math/bits"

// Packing is what attributes and pragmas ask of a record's layout.
type Packing struct {
	Packed   bool  // every member is packed
	MinAlign int64 // from an aligned attribute; otherwise 0
	MaxAlign int64 // from #pragma pack; otherwise 0
}

// Define completes r with the given members, laid out as System V ABI 3.1.2
// prescribes. It reports false if the record would be larger than MaxSize.
func (r *Record) Define(fields []*Field, packing Packing) bool {
	r.Fields, r.Complete = fields, true
	r.Align = max(1, packing.MinAlign)
	var next cursor
	var size uint64
	for i, f := range fields {
		if r.IsUnion {
			next = cursor{}
		}
		f.Index = i
		f.Packed = f.Packed || packing.Packed
		if f.IsBitField {
			next.placeBitField(f, packing.MaxAlign)
		} else {
			next.placeField(f, packing.MaxAlign)
		}
		if size = max(size, next.end()); size > MaxSize {
			return false
		}
		if !f.IsPadding() {
			r.Align = max(r.Align, f.Align)
		}
		r.inherit(f.Type)
	}
	if size = roundUp(size, r.Align); size > MaxSize {
		return false
	}
	r.Size = int64(size)
	r.assignStorageUnits()
	return true
}

func (r *Record) inherit(member *Type) {
	inner := member.Innermost().Record
	r.HasConst = r.HasConst || member.Quals&Const != 0 || inner != nil && inner.HasConst
	r.HasVolatile = r.HasVolatile || member.Quals&Volatile != 0 || inner != nil && inner.HasVolatile
	r.Flexible = member.Kind == Array && member.Len == Unknown
}

func roundUp(n uint64, align int64) uint64 { return (n + uint64(align) - 1) &^ uint64(align-1) }

// cursor is the first free bit. Bytes are counted apart, because the number of
// bits in a large record does not fit in 64.
type cursor struct {
	bytes uint64
	bits  int
}

func (c *cursor) end() uint64 { return c.bytes + uint64(min(c.bits, 1)) }

func (c *cursor) alignTo(align int64) { *c = cursor{bytes: roundUp(c.end(), align)} }

func capped(align, limit int64) int64 {
	if limit != 0 {
		return min(align, limit)
	}
	return align
}

func (c *cursor) placeField(f *Field, maxAlign int64) {
	natural := f.Type.Align()
	if f.Packed {
		natural = 1
	}
	f.Align = capped(max(natural, f.MinAlign), maxAlign)
	c.alignTo(f.Align)
	f.Offset = int64(c.bytes)
	c.bytes += uint64(f.Type.Size())
}

func (c *cursor) placeBitField(f *Field, maxAlign int64) {
	natural := f.Type.Align()
	f.Align = capped(max(natural, f.MinAlign), maxAlign)
	if f.Packed && maxAlign == 0 {
		f.Align = max(1, f.MinAlign)
	}
	if f.Width == 0 {
		maxAlign = 0 // no packing affects it
	}
	if f.MinAlign != 0 {
		c.alignTo(capped(f.MinAlign, maxAlign))
	}
	used := int64(c.bytes%uint64(natural))*8 + int64(c.bits)
	straddles := used+int64(f.Width) > f.Type.Size()*8
	if f.Width == 0 || straddles && !f.Packed && maxAlign == 0 {
		c.alignTo(natural)
	}
	f.Offset, f.Shift = int64(c.bytes), c.bits
	c.bytes += uint64(c.bits+f.Width) / 8
	c.bits = (c.bits + f.Width) % 8
}

// assignStorageUnits groups each run of adjacent bit-fields into the integers
// by which they are loaded and stored.
func (r *Record) assignStorageUnits() {
	for fields := r.Fields; len(fields) > 0; {
		n := 0
		for n < len(fields) && fields[n].Width > 0 && (n == 0 || !r.IsUnion) {
			n++
		}
		limit := r.Size
		if n < len(fields) && !r.IsUnion {
			limit = fields[n].Offset
		}
		for run := fields[:n]; len(run) > 0; {
			run = run[takeStorageUnit(run, limit):]
		}
		fields = fields[max(n, 1):]
	}
}

// takeStorageUnit gives one unit to as many leading fields of run as fit a
// machine integer that ends before whatever follows them, and returns their
// number. Fields that share a byte always share a unit, whatever its size.
func takeStorageUnit(run []*Field, limit int64) int {
	start := run[0].Offset
	count, size := 0, int64(0)
	for i, f := range run {
		end, room := f.Offset+int64(f.Shift+f.Width+7)/8, limit
		if i+1 < len(run) {
			if room = run[i+1].Offset; room < end {
				continue
			}
		}
		rounded := int64(1) << bits.Len64(uint64(end-start-1))
		if count > 0 && rounded > 8 {
			break
		}
		if start+rounded <= room && rounded <= 16 {
			count, size = i+1, rounded
		} else if count == 0 {
			count, size = i+1, end-start
		}
	}
	for _, f := range run[:count] {
		f.Shift += int(f.Offset-start) * 8
		f.Offset, f.UnitSize = start, int(size)
	}
	return count
}
