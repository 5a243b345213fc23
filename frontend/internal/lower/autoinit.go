package lower

import (
	"bytes"
	"math/big"
	"slices"

	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/types"
	"gocc/ir"
)

// AutoInit says what is put in automatic memory that the program has not initialized.
type AutoInit uint8

// The choices.
const (
	NoInit AutoInit = iota
	ZeroInit
	// PatternInit makes a pointer that cannot be followed, a large integer and a NaN, as clang does.
	PatternInit
)

const (
	patternByte      = 0xaa
	floatPatternByte = 0xff
)

// prefill fills a variable before its own initializer, if any, runs. That may read
// the variable, or pass its address on, so only a constant one makes this needless.
func (f *function) prefill(object *ast.Object) {
	if f.AutoInit == NoInit || object.Is(ast.Uninitialized) || hasConstantInitializer(object) {
		return
	}
	p := f.variable(object)
	switch t := object.Type; {
	case t.IsScalar() && t.Kind != types.Complex:
		bits := ir.Int(8 * int(t.Size()))
		f.b.Store(repeatedByte(bits, f.filler(t)), p.addr, p.align)
	case t.IsRecord() || t.Innermost().IsRecord():
		f.fill(p.addr, p.align, f.sizeOf(t), f.filler(t))
		f.fillFloats(p)
	default:
		f.fill(p.addr, p.align, f.sizeOf(t), f.filler(t.Innermost()))
	}
}

func hasConstantInitializer(object *ast.Object) bool {
	if object.Init == nil {
		return object.Value != nil && ast.IsConstant(object.Value)
	}
	return !slices.ContainsFunc(object.Init.Entries, func(e ast.InitEntry) bool { return e.Value != nil && !ast.IsConstant(e.Value) })
}

// filler returns the byte for an object of type t.
func (f *function) filler(t *types.Type) byte {
	switch {
	case f.AutoInit == ZeroInit:
		return 0
	case t.Lane().IsFloat():
		return floatPatternByte
	}
	return patternByte
}

func repeatedByte(t *ir.Type, b byte) *ir.Value {
	return ir.ConstBigInt(t, new(big.Int).SetBytes(bytes.Repeat([]byte{b}, t.Bits/8)))
}

func (f *function) fill(address *ir.Value, align int64, size *ir.Value, b byte) {
	f.b.Memset(address, align, repeatedByte(ir.I8, b), size)
}

// maxPatternedSize is the largest record, or array of them, whose floating members get a pattern of their own.
const maxPatternedSize = 4096

// fillFloats gives the floating parts of the object at p their own pattern.
func (f *function) fillFloats(p place) {
	switch t := p.typ; {
	case f.AutoInit != PatternInit || t.Size() == 0:
	case t.Innermost().Lane().IsFloat():
		f.fill(p.addr, p.align, i64(t.Size()), floatPatternByte)
	case t.Kind == types.Struct:
		for _, field := range t.Record.Fields {
			f.fillFloats(f.part(p, field.Type, field.Offset))
		}
	case t.Kind == types.Array && t.Innermost().IsRecord() && t.Size() <= maxPatternedSize:
		for i := range t.Len {
			f.fillFloats(f.part(p, t.Elem, i*t.Elem.Size()))
		}
	}
}
