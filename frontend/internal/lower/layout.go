package lower

import (
	"cmp"
	"strconv"

	"gocc/frontend/internal/abi"
	"gocc/frontend/internal/types"
	"gocc/ir"
)

// layouts holds the IR types of records. They give slots their sizes and
// initializers their shapes; members are addressed by byte offset.
type layouts struct {
	records     map[*types.Record]*ir.Type
	recordNames map[string]int
}

func newLayouts() layouts {
	return layouts{records: map[*types.Record]*ir.Type{}, recordNames: map[string]int{}}
}

// memoryType returns a type of the same size as t. Of a variable length array,
// it has no elements.
func (u *unit) memoryType(t *types.Type) *ir.Type {
	switch t.Kind {
	case types.Void, types.Bool:
		return ir.I8
	case types.BitInt, types.UBitInt:
		if limb := ir.I64; t.Size() > limb.Size() { // the IR's wide integers are aligned further
			return ir.Array(limb, int(t.Size()/limb.Size()))
		}
		return u.storedType(t)
	case types.Func:
		return u.signatureOf(t, u.usualConvention).typ
	case types.Array:
		return ir.Array(u.memoryType(t.Elem), int(max(t.Len, 0)))
	case types.Complex:
		return ir.Struct(abi.Scalar(t.Elem), abi.Scalar(t.Elem))
	case types.Struct, types.Union:
		if u.records[t.Record] == nil {
			u.records[t.Record] = u.recordType(t)
		}
		return u.records[t.Record]
	}
	return abi.Scalar(t)
}

// storedType returns the type by which a real value, a pointer or a vector is loaded and stored.
func (u *unit) storedType(t *types.Type) *ir.Type {
	if t.IsInteger() {
		return ir.Int(8 * int(t.Size()))
	}
	return abi.Scalar(t)
}

func byteArray(n int64) *ir.Type { return ir.Array(ir.I8, int(n)) }

// member is a part of a record that has bytes of its own.
type member struct {
	typ    *ir.Type
	offset int64
}

func (u *unit) recordType(t *types.Type) *ir.Type {
	record := t.Record
	members := u.members(record)
	packed, align := false, int64(1)
	for _, m := range members {
		align = max(align, m.typ.Align())
		packed = packed || m.offset%m.typ.Align() != 0 || record.Size%m.typ.Align() != 0
	}
	var fields []*ir.Type
	end := int64(0)
	padTo := func(offset, align int64) {
		if offset > end && (packed || offset-end >= align) {
			fields = append(fields, byteArray(offset-end))
		}
	}
	for _, m := range members {
		padTo(m.offset, m.typ.Align())
		fields, end = append(fields, m.typ), m.offset+m.typ.Size()
	}
	padTo(record.Size, align)

	name := t.Kind.String() + "." + cmp.Or(record.Tag, record.Name, "anon")
	if u.recordNames[name]++; u.recordNames[name] > 1 {
		name += "." + strconv.Itoa(u.recordNames[name]-2)
	}
	return ir.NamedStruct(name, packed, fields...)
}

// members returns the fields and bit-field units of a structure, or the largest member of a union.
func (u *unit) members(record *types.Record) (members []member) {
	for _, field := range record.Fields {
		m := member{offset: field.Offset}
		switch size := field.UnitSize; {
		case !field.IsBitField:
			m.typ = u.memoryType(field.Type)
		case size > 0 && size <= 16 && size&(size-1) == 0:
			m.typ = ir.Int(8 * size)
		default:
			m.typ = byteArray(int64(size))
		}
		switch n := len(members); {
		case m.typ.Size() == 0:
		case n == 0 || members[n-1].offset != m.offset:
			members = append(members, m)
		case m.typ.Size() > members[n-1].typ.Size():
			members[n-1] = m
		}
	}
	return members
}
