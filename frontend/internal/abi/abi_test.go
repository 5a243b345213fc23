package abi_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"gocc/frontend/internal/abi"
	"gocc/frontend/internal/types"
)

// paint marks each byte of a value: I for an integer's, F for a floating-point number's or the first
// eight of a vector, and U for the rest of a vector. Where members overlap, I beats F, and F beats U.
func paint(bytes []byte, t *types.Type) {
	switch {
	case t.IsRecord():
		for _, field := range t.Record.Fields {
			paint(bytes[field.Offset:], field.Type)
		}
	case t.Kind == types.Array || t.Kind == types.Complex:
		for at := int64(0); at < t.Size(); at += t.Elem.Size() {
			paint(bytes[at:], t.Elem)
		}
	default:
		for i := range t.Size() {
			colour := byte('F')
			if t.IsInteger() {
				colour = 'I'
			} else if i >= 8 {
				colour = 'U'
			}
			bytes[i] = stronger(bytes[i], colour)
		}
	}
}

func stronger(a, b byte) byte {
	const order = ".UFI"
	return order[max(strings.IndexByte(order, a), strings.IndexByte(order, b))]
}

// model says in which registers a value of type t goes, such as "I0 F8", or "memory".
func model(t *types.Type, vectorBytes int64) string {
	bytes := []byte(strings.Repeat(".", int(t.Size()+7)&^7))
	paint(bytes, t)
	words := make([]byte, len(bytes)/8)
	for i, colour := range bytes {
		words[i/8] = stronger(words[i/8], colour)
	}
	switch {
	case t.Size() <= vectorBytes && string(words) == "F"+strings.Repeat("U", len(words)-1):
		return "F0"
	case t.Size() > 16:
		return "memory"
	}
	var registers []string
	for i, colour := range strings.ReplaceAll(string(words), "U", "F") {
		if colour != '.' {
			registers = append(registers, fmt.Sprintf("%c%d", colour, 8*i))
		}
	}
	return strings.Join(registers, " ")
}

func describe(v abi.Value) string {
	if v.Mode == abi.InMemory {
		return "memory"
	}
	var registers []string
	for _, part := range v.Parts {
		colour := 'F'
		if part.Type.IsInt() {
			colour = 'I'
		}
		registers = append(registers, fmt.Sprintf("%c%d", colour, part.Offset))
	}
	return strings.Join(registers, " ")
}

func randomType(r *rand.Rand, u *types.Universe, depth int) *types.Type {
	scalars := []types.Kind{types.Char, types.Short, types.Int, types.Long, types.Int128, types.Float, types.Float, types.Double}
	switch n := r.IntN(10); {
	case depth > 0 && n < 4:
		return u.Basic(scalars[r.IntN(len(scalars))])
	case n == 4 || depth > 2:
		return types.VectorOf(u.Basic(types.Float), 2<<r.IntN(4))
	case depth > 0 && n == 5:
		return types.ArrayOf(randomType(r, u, depth+1), 1+r.Int64N(3))
	case n == 6:
		return u.ComplexOf(u.Basic(types.Float))
	}
	record := types.NewRecord([]types.Kind{types.Struct, types.Union}[r.IntN(2)], "")
	fields := make([]*types.Field, 1+r.IntN(3))
	for i := range fields {
		fields[i] = &types.Field{Name: fmt.Sprint("f", i), Type: randomType(r, u, depth+1), Index: i}
	}
	record.Record.Define(fields, types.Packing{})
	return record
}

func TestClassificationAgreesWithPainting(t *testing.T) {
	r, u := rand.New(rand.NewPCG(1, 2)), types.NewUniverse(false)
	inWideRegisters := 0
	for i := range 20000 {
		typ, convention := randomType(r, u, 0), abi.Convention{VectorBytes: 16 << r.IntN(3)}
		want, got := model(typ, convention.VectorBytes), convention.Argument(typ)
		if describe(got) != want {
			t.Fatalf("type %d, of %d bytes, under %+v: got %q, want %q", i, typ.Size(), convention, describe(got), want)
		}
		if typ.IsRecord() && typ.Size() > 16 && want != "memory" {
			inWideRegisters++
			if got.Parts[0].Type.Size() != typ.Size() {
				t.Fatalf("type %d, of %d bytes, goes as %s", i, typ.Size(), got.Parts[0].Type)
			}
		}
	}
	if inWideRegisters == 0 {
		t.Error("no record went in a wide register")
	}
}

func TestValueIsNeverSplitBetweenRegistersAndStack(t *testing.T) {
	r, u := rand.New(rand.NewPCG(3, 4)), types.NewUniverse(false)
	for range 2000 {
		args := make([]*types.Type, r.IntN(16))
		for i := range args {
			args[i] = randomType(r, u, 0)
		}
		named := r.IntN(len(args) + 1)
		_, passed := abi.Convention{VectorBytes: 64}.Signature(u.Basic(types.Void), args, named)
		ints, vectors := 0, 0
		for i, v := range passed {
			if i >= named && args[i].Size() > 16 && v.Mode != abi.InMemory {
				t.Fatalf("an unnamed argument of %d bytes is in a register", args[i].Size())
			}
			ints, vectors = ints+v.Ints, vectors+v.Vectors
			overflows := v.Ints > 0 && ints > abi.IntRegisters || v.Vectors > 0 && vectors > abi.VectorRegisters
			if v.Mode == abi.Coerced && overflows {
				t.Fatalf("argument %d of %d is in parts, for which no registers are left", i, len(args))
			}
		}
	}
}
