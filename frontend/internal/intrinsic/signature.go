package intrinsic

import (
	"slices"
	"strconv"
	"strings"

	"gocc/frontend/internal/types"
	"gocc/ir"
)

// A Type is that of a parameter or a result.
type Type struct {
	// Kind is the C type, or that of the lanes if Lanes is not 0. A pointer is to void, which is const if IsConst.
	Kind    types.Kind
	Lanes   int64
	IsConst bool
	// Constants has the values that a parameter may have, if it must be a constant.
	Constants *Constants

	// view is the type in which the meaning has it: only the lanes that count, or a mask as a vector of i1.
	view *ir.Type
}

// Constants are the numbers from 0 to Most, or else those listed.
type Constants struct {
	Most   int64
	Listed []int64
}

// Has reports whether n is among the constants.
func (c *Constants) Has(n int64) bool {
	if c.Listed != nil {
		return slices.Contains(c.Listed, n)
	}
	return 0 <= n && n <= c.Most
}

var scalarTypes = map[string]Type{
	"void": {Kind: types.Void, view: ir.Void}, "float": {Kind: types.Float, view: ir.Float}, "double": {Kind: types.Double, view: ir.Double},
	"char": {Kind: types.Char, view: ir.I8}, "short": {Kind: types.Short, view: ir.I16},
	"int": {Kind: types.Int, view: ir.I32}, "llong": {Kind: types.LongLong, view: ir.I64},
	"uchar": {Kind: types.UChar, view: ir.I8}, "ushort": {Kind: types.UShort, view: ir.I16},
	"uint": {Kind: types.UInt, view: ir.I32}, "ullong": {Kind: types.ULongLong, view: ir.I64},
	"ptr": {Kind: types.Pointer, view: ir.Ptr}, "cptr": {Kind: types.Pointer, IsConst: true, view: ir.Ptr},
}

func (l lane) scalar() Type {
	if l.isUnsigned() || l == "ph" {
		return scalarTypes[l.letter("uchar", "ushort", "uint", "ullong")]
	}
	return scalarTypes[l.letter("char", "short", "int", "llong", "float", "double")]
}

// vector returns the type of n lanes, which in C fill a register. All integer vectors are of long long there.
func (f *Function) vector(l lane, n int) Type {
	scalar := l.scalar()
	t := Type{Kind: types.LongLong, view: ir.Vector(scalar.view, n)}
	size := int64(max(t.view.Bits, min(f.size, xmmBits)))
	t.Lanes = size / 64
	if l.isFloat() {
		t.Kind, t.Lanes = scalar.Kind, size/int64(l.bits())
	}
	return t
}

func integers(bits int) lane { return lane("i" + strconv.Itoa(bits)) }

func maskType(n int) Type {
	t := lane("u" + strconv.Itoa(max(n, 8))).scalar()
	t.view = ir.Vector(ir.I1, n)
	return t
}

// typeNamed returns what a word of a signature stands for.
func (f *Function) typeNamed(word string) Type {
	filling := func(l lane, size int) Type { return f.vector(l, size/l.bits()) }
	switch word {
	case "V":
		return f.vector(f.to, f.lanes())
	case "U":
		return f.vector(f.from, f.lanes())
	case "I":
		return f.vector(integers(f.to.bits()), f.lanes())
	case "B", "W", "D", "Q":
		return filling(integers(8<<strings.Index("BWDQ", word)), f.size)
	case "X":
		return filling(f.to, min(f.size, xmmBits))
	case "Y":
		return filling(f.to, ymmBits)
	case "Whole":
		return filling(f.to, f.size)
	case "Other":
		return filling(f.from, f.size)
	case "Float":
		return filling("ps", f.size)
	case "m64":
		return Type{Kind: types.LongLong, Lanes: 1, view: ir.Vector(ir.I64, 1)}
	case "K":
		return maskType(f.lanes())
	case "S":
		return f.to.scalar()
	case "R":
		return f.from.scalar()
	}
	if t, ok := scalarTypes[word]; ok {
		return t
	}
	return Type{Kind: types.Int, view: ir.I32, Constants: f.constantsNamed(word)}
}

// usualRounding is _MM_FROUND_CUR_DIRECTION.
const usualRounding = 4

func (f *Function) constantsNamed(word string) *Constants {
	most := 255
	switch word {
	case "scale":
		return &Constants{Listed: []int64{1, 2, 4, 8}}
	case "round":
		return &Constants{Listed: []int64{usualRounding, 8, 9, 10, 11}}
	case "sae":
		return &Constants{Listed: []int64{usualRounding, 8, 12}}
	case "imm":
	case "imm:lanes":
		most = f.lanes() - 1
	case "imm:mask":
		most = 1<<f.lanes() - 1
	case "imm:blocks":
		most = f.size/xmmBits - 1
	default:
		most, _ = strconv.Atoi(strings.TrimPrefix(word, "imm:"))
	}
	return &Constants{Most: int64(most)}
}

// Result returns the type of the result.
func (f *Function) Result() Type { return f.typeNamed(f.result) }

// ownParameters returns the types of the row's parameters that f has.
func (f *Function) ownParameters() (params []Type) {
	words := strings.Fields(f.parameters)
	switch {
	case f.parameters == "S...":
		words = slices.Repeat([]string{"S"}, f.lanes())
	case f.mayRound && !f.rounds:
		words = words[:len(words)-1]
	}
	for _, word := range words {
		params = append(params, f.typeNamed(word))
	}
	return params
}

// maskPlace returns the position of the mask among the parameters of a masked form, and that of the lanes to keep, if any.
func (f *Function) maskPlace() (mask, kept int) {
	switch f.form {
	case merging, keepsFirst:
		if f.Result().Lanes == 0 { // a mask, of which nothing is kept
			return 0, -1
		}
		return 1, 0
	case keepsSecond:
		return 2, 1
	case keepsThird:
		return 3, 2
	}
	return 0, -1
}

// Parameters returns the types of the parameters.
func (f *Function) Parameters() []Type {
	params, result := f.ownParameters(), f.Result()
	if f.form == plain {
		return params
	}
	mask, kept := f.maskPlace()
	if f.form == merging && kept >= 0 {
		params = slices.Insert(params, 0, result)
	}
	return slices.Insert(params, mask, maskType(result.view.Len))
}
