package text

import (
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"gocc/ir"
	"gocc/ir/internal/lexical"
)

// typedValue reads a type and a value of that type.
func (r *reader) typedValue() *ir.Value { return r.value(r.valueType()) }

// constant reads a value of type t that must be known before the program runs.
func (r *reader) constant(t *ir.Type) *ir.Value {
	at, v := r.tok.start, r.value(t)
	if !v.IsConst() {
		r.failAt(at, "expected a constant; an address can only be offset, or subtracted from another")
	}
	return v
}

// value reads a value of type t.
func (r *reader) value(t *ir.Type) *ir.Value {
	var v *ir.Value
	first := r.tok
	switch first.kind {
	case localName:
		v = r.local(t)
	case globalName:
		v = r.symbol().Address()
	case wordToken:
		v = r.literal(t)
	case '[', '{', '<':
		v = r.aggregate(t)
	default:
		r.fail("expected a value")
	}
	if v.Type != t {
		r.failAt(first.start, "'%s' has type '%s', but '%s' is expected", r.source[first.start:first.end], v.Type, t)
	}
	return v
}

func (r *reader) symbol() *ir.Global {
	name := r.expect(globalName)
	g := r.module.Lookup(name.text)
	if g == nil {
		r.failAt(name.start, "use of undefined value '@%s'", name.text)
	}
	return g
}

func (r *reader) literal(t *ir.Type) *ir.Value {
	switch w := r.next(); w.text {
	case "true", "false":
		return ir.ConstBool(w.text == "true")
	case "null":
		return ir.Zero(ir.Ptr)
	case "zeroinitializer":
		return ir.Zero(t)
	case "undef":
		return ir.Undef(t)
	case "poison":
		return ir.Poison(t)
	case "c":
		return ir.ConstData(ir.I8, []byte(r.expect(stringToken).text))
	case "splat":
		r.expect('(')
		r.expectType(t.Scalar())
		lane := r.constant(t.Scalar())
		r.expect(')')
		return ir.ConstSplat(t, lane)
	case "blockaddress":
		return r.blockAddress()
	case "dso_local_equivalent":
		return r.symbol().Address()
	default:
		if !isDigit(w.text[0]) && w.text[0] != '-' && !strings.HasPrefix(w.text, "u0x") {
			return r.expression(w)
		}
		v := number(w.text, t)
		if v == nil {
			r.failAt(w.start, "'%s' is not a constant of type '%s'", w.text, t)
		}
		return v
	}
}

// number returns the constant of type t that text spells, or nil.
func number(text string, t *ir.Type) *ir.Value {
	switch {
	case t.IsInt():
		if n, err := strconv.ParseInt(text, 10, 64); err == nil {
			return ir.ConstInt(t, n)
		}
		base := 10
		if digits, ok := strings.CutPrefix(text, "u0x"); ok {
			text, base = digits, 16
		}
		if n, ok := new(big.Int).SetString(text, base); ok {
			return ir.ConstBigInt(t, n)
		}
	case t == ir.Half:
		return halfConstant(text)
	case t == ir.X86FP80:
		if hi, lo, ok := hexPair(text, "0xK", 4); ok {
			return ir.ConstFloatBits(t, lo, hi)
		}
	case t == ir.FP128:
		if lo, hi, ok := hexPair(text, "0xL", 16); ok {
			return ir.ConstFloatBits(t, lo, hi)
		}
	case t.IsFloat():
		bits, ok := doubleBits(text)
		if ok && t == ir.Float {
			bits, ok = lexical.NarrowFloat(bits)
		}
		if ok {
			return ir.ConstFloatBits(t, bits, 0)
		}
	}
	return nil
}

// hexPair reads a prefix, n hexadecimal digits, and 16 more.
func hexPair(text, prefix string, n int) (first, second uint64, ok bool) {
	digits, ok := strings.CutPrefix(text, prefix)
	if !ok || len(digits) != n+16 {
		return 0, 0, false
	}
	first, err1 := strconv.ParseUint(digits[:n], 16, 64)
	second, err2 := strconv.ParseUint(digits[n:], 16, 64)
	return first, second, err1 == nil && err2 == nil
}

func doubleBits(text string) (uint64, bool) {
	if digits, ok := strings.CutPrefix(text, "0x"); ok {
		bits, err := strconv.ParseUint(digits, 16, 64)
		return bits, err == nil
	}
	x, err := strconv.ParseFloat(text, 64)
	return math.Float64bits(x), err == nil
}

// aggregate reads an array, struct or vector.
func (r *reader) aggregate(t *ir.Type) *ir.Value {
	r.nest()
	defer r.unnest()
	open := r.next()
	packed := open.kind == '<' && r.accept('{')
	kind, closing := ir.StructKind, tokenKind('}')
	if open.kind == '[' {
		kind, closing = ir.ArrayKind, ']'
	} else if open.kind == '<' && !packed {
		kind, closing = ir.VectorKind, '>'
	}
	if t.Kind != kind || t.Packed != packed {
		r.failAt(open.start, "this is not a constant of type '%s'", t)
	}
	var members []*ir.Value
	r.list(closing, func() {
		if len(members) == t.NumMembers() {
			r.fail("too many members for type '%s'", t)
		}
		member := t.Member(len(members))
		r.expectType(member)
		members = append(members, r.constant(member))
	})
	if len(members) < t.NumMembers() {
		r.failAt(open.start, "too few members for type '%s'", t)
	}
	switch {
	case packed:
		r.expect('>')
	case kind == ir.VectorKind:
		return ir.ConstVector(members...)
	case kind == ir.ArrayKind && isData(t.Elem, members):
		data, size := make([]byte, t.Size()), int(t.Elem.Size())
		for i, member := range members {
			member.ReadBytes(data[i*size:][:size], 0)
		}
		return ir.ConstData(t.Elem, data)
	}
	return ir.ConstAggregate(t, members...)
}

// isData reports whether an array is better held as bytes. One of i8 is not,
// since it would then print as a string.
func isData(elem *ir.Type, members []*ir.Value) bool {
	return len(members) > 0 && slices.Contains([]*ir.Type{ir.I16, ir.I32, ir.I64, ir.Float, ir.Double}, elem) &&
		!slices.ContainsFunc(members, func(v *ir.Value) bool { return v.Op != ir.OpConstInt && v.Op != ir.OpConstFloat })
}

func (r *reader) blockAddress() *ir.Value {
	r.expect('(')
	at, f := r.tok.start, r.functions[r.symbol().Func]
	if f == nil {
		r.failAt(at, "blockaddress needs a function that is defined here")
	}
	r.expect(',')
	address := f.label(r.expect(localName)).block.Address()
	r.expect(')')
	return address
}

// expression reads a constant expression. The result is a constant if the IR
// has one for it, and otherwise instructions that compute it.
func (r *reader) expression(opcode token) *ir.Value {
	r.nest()
	defer r.unnest()
	b := *r.scratch
	if r.function != nil {
		b = r.build
	}
	b.NoFold = false

	op := opcodes()[opcode.text]
	r.flags(operatorFlags)
	r.flags(gepFlags)
	var pred ir.Pred
	if op == ir.OpICmp || op == ir.OpFCmp {
		pred = r.predicate(op)
	} else if r.acceptWord("inrange") {
		r.skipParentheses()
	}
	if !op.IsBinary() && !op.IsCast() && !slices.Contains([]ir.Op{ir.OpGEP, ir.OpICmp, ir.OpFCmp, ir.OpSelect}, op) {
		r.failAt(opcode.start, "expected a value")
	}
	r.expect('(')
	var v *ir.Value
	switch {
	case op == ir.OpGEP:
		v = r.gep(&b, 0)
	case op.IsCast():
		x := r.typedValue()
		r.expectWord("to")
		v = castExpression(&b, op, x, r.valueType())
	case op == ir.OpSelect:
		condition := r.typedValue()
		r.expect(',')
		x, y := r.typedPair()
		v = b.Select(condition, x, y)
	case op.IsBinary():
		x, y := r.typedPair()
		v = binaryExpression(&b, op, x, y)
	default:
		x, y := r.typedPair()
		v = b.Cmp(pred, x, y)
	}
	r.expect(')')
	return v
}

// typedPair reads two values of one type, which is written twice.
func (r *reader) typedPair() (x, y *ir.Value) {
	x = r.typedValue()
	r.expect(',')
	r.expectType(x.Type)
	return x, r.value(x.Type)
}

func isAddress(v *ir.Value) bool {
	return v.Op == ir.OpGlobal || v.Op == ir.OpBlockAddress || v.Op == ir.OpAddress
}

func castExpression(b *ir.Builder, op ir.Op, x *ir.Value, t *ir.Type) *ir.Value {
	switch {
	case isAddress(x) && x.Type.Bits == 64 && (op == ir.OpPtrToInt || op == ir.OpIntToPtr || op == ir.OpTrunc):
		return ir.ConstAddress(t, x, 0)
	case x.Op == ir.OpAddressDiff && op == ir.OpTrunc:
		return ir.ConstAddressDiff(t, x.Arg(0), x.Arg(1))
	}
	return b.Cast(op, x, t)
}

func binaryExpression(b *ir.Builder, op ir.Op, x, y *ir.Value) *ir.Value {
	switch {
	case !isAddress(x) || x.Type.Bits > 64:
	case op == ir.OpSub && isAddress(y):
		return ir.ConstAddressDiff(x.Type, ir.ConstAddress(ir.Ptr, x, 0), ir.ConstAddress(ir.Ptr, y, 0))
	case op == ir.OpAdd && y.Op == ir.OpConstInt:
		return ir.ConstAddress(x.Type, x, y.Int())
	case op == ir.OpSub && y.Op == ir.OpConstInt:
		return ir.ConstAddress(x.Type, x, -y.Int())
	}
	return b.Binary(op, 0, x, y)
}

// halfConstant reads the bits of a half, or a double that it holds exactly.
func halfConstant(text string) *ir.Value {
	if digits, ok := strings.CutPrefix(text, "0xH"); ok {
		bits, err := strconv.ParseUint(digits, 16, 16)
		if err != nil {
			return nil
		}
		return ir.ConstFloatBits(ir.Half, bits, 0)
	}
	bits, ok := doubleBits(text)
	wide := ir.ConstFloatBits(ir.Double, bits, 0)
	if half := ir.FoldOp(ir.OpFPTrunc, ir.Half, wide); ok && ir.FoldOp(ir.OpFPExt, ir.Double, half) == wide {
		return half
	}
	return nil
}
