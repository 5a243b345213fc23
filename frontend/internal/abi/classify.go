package abi

import (
	"gocc/frontend/internal/types"
	"gocc/ir"
)

// class is the class of an eightbyte.
type class uint8

const (
	none class = iota
	sse
	sseUp
	x87
	x87Up
	integer
	memory
)

// merge applies rule 4 of the classification of aggregates.
func merge(a, b class) class {
	switch {
	case a == b || b == none:
		return a
	case a == none:
		return b
	case a == memory || b == memory:
		return memory
	case a == integer || b == integer:
		return integer
	case a == x87 || a == x87Up || b == x87 || b == x87Up:
		return memory
	}
	return sse
}

// eightbytes is the classification of a value of at most 16 bytes.
type eightbytes struct {
	classes [2]class
	natural [2]*ir.Type // the type of the first scalar that starts each
	used    [2]int64    // how many of its bytes hold data
}

func classifyValue(t *types.Type) Value {
	switch {
	case t.Kind == types.Void || t.Size() == 0:
		return Value{Mode: Ignored}
	case t.Size() > 16:
		return Value{Mode: InMemory}
	case t.Kind == types.LongDouble:
		return Value{Mode: Direct, Parts: []Part{{Type: ir.X86FP80}}}
	case t.IsFloat() || t.Kind == types.Vector && t.Size() == 16 && t.Len > 1:
		return Value{Mode: Direct, Parts: []Part{{Type: Scalar(t)}}, Vectors: 1}
	case t.IsScalar() && t.Kind != types.Complex && t.Size() <= 8:
		return Value{Mode: Direct, Parts: []Part{{Type: Scalar(t)}}, Ints: 1}
	}
	var e eightbytes
	e.add(t, 0)
	return e.value()
}

// add merges in an object of type t at the given offset.
func (e *eightbytes) add(t *types.Type, offset int64) {
	switch {
	case t.IsRecord():
		for _, field := range t.Record.Fields {
			if !field.IsBitField {
				e.add(field.Type, offset+field.Offset)
			} else if field.Width > 0 {
				start := offset + field.Offset
				e.mark(integer, start+int64(field.Shift)/8, start+int64(field.Shift+field.Width+7)/8)
			}
		}
	case t.Kind == types.Array || t.Kind == types.Complex:
		for at := int64(0); at < t.Size(); at += t.Elem.Size() {
			e.add(t.Elem, offset+at)
		}
	case offset%t.Size() != 0:
		e.classes[0] = memory
	default:
		e.addScalar(t, offset)
	}
}

func (e *eightbytes) addScalar(t *types.Type, offset int64) {
	low, high := integer, integer
	switch {
	case t.Kind == types.LongDouble:
		low, high = x87, x87Up
	case t.Kind == types.Vector && t.Len == 1 && !t.Elem.IsInteger(): // gcc has no such machine mode
		low = memory
	case t.Kind == types.Vector && t.Size() >= 8, t.Kind != types.Vector && !t.IsInteger() && !t.IsScalar(), t.IsFloat():
		low, high = sse, sseUp
	}
	e.mark(low, offset, offset+min(t.Size(), 8))
	if t.Size() > 8 {
		e.mark(high, 8, 16)
	}
	if offset%8 == 0 && e.natural[offset/8] == nil && t.Kind != types.Bool {
		e.natural[offset/8] = Scalar(t)
	}
}

// mark merges c into the eightbytes that the bytes from start up to end touch.
func (e *eightbytes) mark(c class, start, end int64) {
	for i := start / 8; i*8 < end; i++ {
		e.classes[i] = merge(e.classes[i], c)
		e.used[i] = max(e.used[i], min(end-i*8, 8))
	}
}

// value applies the post-merger rules, and chooses a type for each register.
func (e *eightbytes) value() Value {
	switch low, high := e.classes[0], e.classes[1]; {
	case low == memory || high == memory || (low == x87) != (high == x87Up):
		return Value{Mode: InMemory}
	case low == x87:
		return Value{Mode: Coerced, Parts: []Part{{Type: ir.X86FP80}}}
	case low == sse && high == sseUp:
		t := e.natural[0]
		if !t.IsVector() || t.Size() != 16 || t.Len == 1 {
			t = ir.Vector(ir.Double, 2)
		}
		return Value{Mode: Coerced, Parts: []Part{{Type: t}}, Vectors: 1}
	}
	var v Value
	for i, c := range e.classes {
		if c == none {
			continue
		}
		v.Mode, v.Parts = Coerced, append(v.Parts, Part{e.registerType(i), int64(i) * 8})
		if c == integer {
			v.Ints++
		} else {
			v.Vectors++
		}
	}
	return v
}

func (e *eightbytes) registerType(i int) *ir.Type {
	natural, used := e.natural[i], e.used[i]
	switch {
	case e.classes[i] == integer && natural == ir.Ptr:
		return ir.Ptr
	case e.classes[i] == integer:
		size := int64(1)
		for size < used {
			size *= 2
		}
		return ir.Int(int(size) * 8)
	case used <= 4:
		return ir.Float
	case natural == ir.Float:
		return ir.Vector(ir.Float, 2)
	}
	return ir.Double
}
