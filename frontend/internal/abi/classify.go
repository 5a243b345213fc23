package abi

import (
	"math/bits"
	"slices"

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

func (c Convention) classifyValue(t *types.Type) Value {
	switch {
	case t.Kind == types.Void || t.Size() == 0:
		return Value{Mode: Ignored}
	case t.Size() > c.VectorBytes:
		return spilled(t)
	case t.Kind == types.LongDouble:
		return Value{Mode: Direct, Parts: []Part{{Type: ir.X86FP80}}}
	case t.IsFloat() || fillsVectorRegister(t):
		return Value{Mode: Direct, Parts: []Part{{Type: Scalar(t)}}, Vectors: 1}
	case t.IsScalar() && t.Kind != types.Complex && t.Size() <= 8:
		return Value{Mode: Direct, Parts: []Part{{Type: Scalar(t)}}, Ints: 1}
	}
	return inRegisters(t, classify(t, 0))
}

func fillsVectorRegister(t *types.Type) bool {
	return t.Kind == types.Vector && t.Size() >= 16 && t.Elem.Size() <= 8
}

// mostEightbytes is the size of the widest register.
const mostEightbytes = 8

// classes are those of the eightbytes that an object touches, from its first on.
type classes [mostEightbytes]class

var inMemory = classes{memory}

// wholeRegister returns the classes of what fills one vector register.
func wholeRegister(words int64) classes {
	c := classes{sse}
	for i := int64(1); i < words; i++ {
		c[i] = sseUp
	}
	return c
}

func (c *classes) merge(from int64, inner classes) {
	if inner == inMemory {
		*c = inMemory
	}
	for i := from; i < mostEightbytes; i++ {
		c[i] = merge(c[i], inner[i-from])
	}
}

func wordsTouched(t *types.Type, offset int64) int64 { return (offset%8 + t.Size() + 7) / 8 }

// classify classifies an object of type t at the given offset in a value. Where
// the ABI is silent, as on empty arrays and on bit-fields in unions, it does as gcc does.
func classify(t *types.Type, offset int64) (c classes) {
	words := wordsTouched(t, offset)
	switch {
	case words == 0:
		return c
	case words > mostEightbytes:
		return inMemory
	case t.IsRecord():
		for _, field := range t.Record.Fields {
			c.addField(t.Record, field, offset)
		}
	case t.Kind == types.Array || t.Kind == types.Complex:
		// The first element stands for them all.
		first := classify(t.Elem, offset)
		for i := range words {
			c[i] = first[i%wordsTouched(t.Elem, offset)]
		}
	default:
		return classifyScalar(t, offset)
	}
	return c.cleaned(words)
}

// cleaned applies rule 5, the cleanup after merging.
func (c classes) cleaned(words int64) classes {
	switch {
	case slices.Contains(c[:], memory), c[1] == x87Up && c[0] != x87:
		return inMemory
	case words > 2 && c != wholeRegister(words):
		return inMemory
	case c[1] == sseUp && c[0] != sse:
		c[1] = sse
	}
	return c
}

// addField merges in a field of a record that lies at offset.
func (c *classes) addField(record *types.Record, field *types.Field, offset int64) {
	start := offset%8 + field.Offset
	if !field.IsBitField {
		if field.Type.IsComplete() {
			c.merge(start/8, classify(field.Type, offset+field.Offset))
		}
		return
	}
	width, first := int64(field.Width), 8*start+int64(field.Shift)
	size := wholeBytes((width + 7) / 8)
	isPlain := width == 8*size && (first-offset%8*8)%width == 0 && !field.Packed
	switch {
	case record.IsUnion || isPlain:
		c.merge(first/64, classifyInteger(size, offset-offset%8+first/8))
	case width > 0:
		c.merge(first/64, classes{integer})
		c.merge((first+width-1)/64, classes{integer})
	}
}

// wholeBytes returns the size of the smallest machine integer that has n bytes.
func wholeBytes(n int64) int64 { return 1 << bits.Len64(uint64(max(n, 1)-1)) }

func classifyInteger(size, offset int64) classes {
	switch {
	case offset%size != 0:
		return inMemory
	case size > 8:
		return classes{integer, integer}
	}
	return classes{integer}
}

func classifyScalar(t *types.Type, offset int64) classes {
	isVector := t.Kind == types.Vector
	switch size := t.Size(); {
	case t.IsBitPrecise() && size == 16 && offset%8 == 0: // like a structure of two longs
		return classes{integer, integer}
	case offset%size != 0, isVector && t.Len == 1 && !t.Elem.IsInteger(): // gcc has no machine mode for the latter
		return inMemory
	case t.Kind == types.LongDouble:
		return classes{x87, x87Up}
	case size == 16 && !t.IsInteger(), fillsVectorRegister(t):
		return wholeRegister(size / 8)
	case size > 16:
		return inMemory
	case t.Lane().IsFloat() || isVector && size == 8:
		return classes{sse}
	}
	return classifyInteger(t.Size(), offset)
}

// isPadding reports whether t has nothing in it but unnamed bit-fields. Such a
// value takes registers like any other, but no memory.
func isPadding(t *types.Type) bool {
	if t.Kind == types.Array {
		return t.Len == 0 || isPadding(t.Elem)
	}
	return t.IsRecord() && !slices.ContainsFunc(t.Record.Fields, func(f *types.Field) bool { return !f.IsPadding() && !isPadding(f.Type) })
}

// spilled returns how a value of type t travels when it does not go in registers.
func spilled(t *types.Type) Value {
	if isPadding(t) {
		return Value{Mode: Ignored}
	}
	return Value{Mode: InMemory}
}

// inRegisters chooses a type for each register of a value with the classes c.
func inRegisters(t *types.Type, c classes) Value {
	if c == inMemory {
		return spilled(t)
	}
	if c[0] == x87 {
		return Value{Mode: Coerced, Parts: []Part{{Type: ir.X86FP80}}}
	}
	var data contents
	data.add(t, 0)
	if c[1] == sseUp {
		whole := data.first[0]
		if !whole.IsVector() || whole.Size() != t.Size() || whole.Len == 1 {
			whole = ir.Vector(ir.Double, int(t.Size()/8))
		}
		return Value{Mode: Coerced, Parts: []Part{{Type: whole}}, Vectors: 1}
	}
	var v Value
	for i, class := range c {
		if class == none {
			continue
		}
		v.Mode, v.Parts = Coerced, append(v.Parts, Part{data.registerType(i, class), int64(i) * 8})
		if class == integer {
			v.Ints++
		} else {
			v.Vectors++
		}
	}
	return v
}

// contents says what each eightbyte of a value holds.
type contents struct {
	first [mostEightbytes]*ir.Type // the type of the first scalar that starts it
	used  [mostEightbytes]int64    // how many of its bytes hold data
}

func (c *contents) add(t *types.Type, offset int64) {
	switch {
	case t.IsRecord():
		for _, field := range t.Record.Fields {
			if start := offset + field.Offset; field.IsBitField {
				c.use(start, start+int64(field.Shift+field.Width+7)/8)
			} else {
				c.add(field.Type, start)
			}
		}
	case t.Kind == types.Array || t.Kind == types.Complex:
		for at := int64(0); at < t.Size(); at += t.Elem.Size() {
			c.add(t.Elem, offset+at)
		}
	default:
		c.use(offset, offset+t.Size())
		if offset%8 == 0 && c.first[offset/8] == nil {
			c.first[offset/8] = Scalar(t)
		}
	}
}

func (c *contents) use(start, end int64) {
	for i := start / 8; i*8 < end; i++ {
		c.used[i] = max(c.used[i], min(end-i*8, 8))
	}
}

func (c *contents) registerType(i int, class class) *ir.Type {
	switch first, used := c.first[i], c.used[i]; {
	case class == integer && first == ir.Ptr:
		return ir.Ptr
	case class == integer:
		return ir.Int(8 * int(wholeBytes(used)))
	case used <= 2:
		return ir.Half
	case used <= 4:
		return ir.Float
	case first == ir.Float:
		return ir.Vector(ir.Float, 2)
	}
	return ir.Double
}
