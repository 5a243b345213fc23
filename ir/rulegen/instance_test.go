package main

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"gocc/ir"
	"gocc/ir/rulegen/internal/rules"
)

// An instance is a function whose result matches a rule's pattern, with types,
// constants and flags chosen at random. A variable is mostly a parameter, and
// sometimes a small expression, which is what the guards about known bits need.
type instance struct {
	*rand.Rand
	file    *rules.File
	f       *ir.Func
	b       *ir.Builder
	bound   map[string]*ir.Value
	preds   map[string]ir.Pred
	numbers []int64 // the integers so far, which later ones are often related to
	types   []*ir.Type
	inputs  []*ir.Value // placeholders for the parameters
	lanes   int
	invalid bool
}

// instantiate returns an instance of pattern, or nil if the choices of this seed do not fit together.
func instantiate(file *rules.File, pattern *rules.Node, seed uint64) *ir.Func {
	in := &instance{Rand: rand.New(rand.NewPCG(seed, 1)), file: file, bound: map[string]*ir.Value{}, preds: map[string]ir.Pred{}}
	in.f = ir.NewModule("").NewFunc("f", ir.FuncType(ir.Void, nil, false))
	in.b = ir.AtEnd(in.f.NewBlock("entry"))
	if in.b.NoFold = true; in.IntN(6) == 0 || strings.Contains(pattern.String(), "vector") {
		in.lanes = 2
	}
	result := in.value(pattern, in.typeFor(pattern, nil))
	if in.invalid {
		return nil
	}
	if result.Type == ir.Ptr {
		// Objects lie wherever the interpreter puts them, so only the offset is compared.
		result = in.b.Binary(ir.OpAnd, 0, in.b.Cast(ir.OpPtrToInt, result, ir.I64), ir.ConstInt(ir.I64, 127))
	}
	in.b.Ret(result)
	var params []*ir.Type
	for _, input := range in.inputs {
		params = append(params, input.Type)
	}
	in.f.SetSignature(ir.FuncType(result.Type, params, false))
	for i, input := range in.inputs {
		input.Replace(in.f.Params[i])
	}
	if ir.VerifyFunc(in.f) != nil {
		return nil
	}
	return in.f
}

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func (in *instance) shaped(t *ir.Type) *ir.Type {
	if in.lanes > 0 && t != ir.Ptr {
		return ir.Vector(t, in.lanes)
	}
	return t
}

func (in *instance) intType() *ir.Type {
	t := pick(in.Rand, ir.Int(4), ir.I8, ir.I8, ir.I16, ir.I32, ir.I32, ir.I64, ir.I64, ir.I1, ir.I128)
	if len(in.types) > 0 && in.IntN(2) == 0 {
		t = pick(in.Rand, in.types...)
	}
	in.types = append(in.types, t)
	return in.shaped(t)
}

// extractorOps gives the instructions that each extractor matches.
var extractorOps = map[string][]ir.Op{"scaled": {ir.OpMul, ir.OpShl}, "offset": {ir.OpAdd, ir.OpOr}, "single": {ir.OpFPExt}}

func (in *instance) opcode(n *rules.Node) ir.Op {
	if op, ok := in.file.Opcode(n); ok {
		return op
	}
	return pick(in.Rand, extractorOps[n.Head]...)
}

func makesFloat(op ir.Op) bool {
	takesFloat := op.CanBeConstrained() || op == ir.OpFNeg || op == ir.OpFAbs || op == ir.OpCopySign
	return takesFloat && op != ir.OpFCmp && op != ir.OpFPToSI && op != ir.OpFPToUI
}

// requiredType returns a type that n must have or suggests, or nil.
func (in *instance) requiredType(n *rules.Node) *ir.Type {
	named := map[string]*ir.Type{"i1": ir.I1, "bool": in.shaped(ir.I1), "i8": ir.I8, "i16": ir.I16, "i32": ir.I32, "i64": ir.I64, "f32": ir.Float, "f64": ir.Double, "ptr": ir.Ptr}
	for _, constraint := range n.Types() {
		if t := named[constraint]; t != nil {
			return t
		}
	}
	if n.Head == "" {
		if v := in.bound[n.Atom]; v != nil {
			return v.Type
		}
		return nil
	}
	switch op := in.opcode(n); {
	case op == ir.OpICmp || op == ir.OpFCmp:
		return in.shaped(ir.I1)
	case op == ir.OpGEP || op == ir.OpIntToPtr:
		return ir.Ptr
	case makesFloat(op):
		return in.shaped(pick(in.Rand, ir.Float, ir.Double, ir.Double, ir.X86FP80))
	case op == ir.OpInsertElement:
		return ir.Vector(ir.I8, 2)
	case op == ir.OpExtractElement:
		return ir.I8
	case op.IsBinary() || op == ir.OpSelect:
		return in.commonType(n.Args[len(n.Args)-2:])
	}
	return nil
}

func (in *instance) commonType(nodes []*rules.Node) *ir.Type {
	for _, n := range nodes {
		if t := in.requiredType(n); t != nil {
			return t
		}
	}
	return nil
}

func (in *instance) typeFor(n *rules.Node, otherwise *ir.Type) *ir.Type {
	if t := in.requiredType(n); t != nil {
		return t
	} else if otherwise != nil {
		return otherwise
	}
	return in.intType()
}

func (in *instance) value(n *rules.Node, t *ir.Type) (v *ir.Value) {
	literal, err := strconv.ParseInt(n.Atom, 0, 64)
	switch {
	case n.Head != "":
		v = in.instruction(n, t)
	case err == nil && literal == 0:
		v = ir.Zero(t)
	case err == nil && t.Scalar().IsInt():
		v = ir.ConstInt(t, literal)
	case in.bound[n.Atom] != nil:
		v = in.bound[n.Atom]
	default:
		if v = in.leaf(n.Types(), t, 0); n.Atom != "_" {
			in.bound[n.Atom] = v
		}
	}
	if n.Binding != "" {
		in.bound[n.Binding] = v
	}
	if v.Type != t {
		in.invalid = true
		return ir.Poison(t)
	}
	return v
}

func (in *instance) constant(t *ir.Type) *ir.Value {
	if t.Scalar().IsFloat() {
		return ir.ConstFloat(t, pick(in.Rand, 0, math.Copysign(0, -1), 1, -1, 4, 0.1, -3, 1e30, math.Inf(1), math.NaN()))
	}
	width := int64(min(t.Scalar().Bits, 64))
	n := pick(in.Rand, 0, 1, -1, 2, 3, width-1, in.Int64N(width), 1<<in.Int64N(width), 1<<(width-1), 1<<(width-1)-1, -in.Int64N(9), in.Int64()>>in.IntN(64))
	if len(in.numbers) > 0 && in.IntN(2) == 0 {
		other := pick(in.Rand, in.numbers...)
		n = pick(in.Rand, other, other+1, other-1, width-other, 1<<(other&63))
	}
	in.numbers = append(in.numbers, n)
	return ir.ConstInt(t, n)
}

func (in *instance) leaf(constraints []string, t *ir.Type, depth int) *ir.Value {
	has := func(names ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return slices.Contains(constraints, name) })
	}
	switch integer := t.Scalar().IsInt(); {
	case t == ir.Ptr && has("nonZero"):
		return in.b.Alloca(ir.I8, 1)
	case t == ir.Ptr && !has("imm"):
		// The middle of one object or another, since inbounds means nothing for an invented address.
		return in.b.Select(in.input(ir.I1, false), in.object(), in.object())
	case has("pow2") && integer:
		in.numbers = append(in.numbers, 1<<in.IntN(min(t.Scalar().Bits, 64)))
		return ir.ConstInt(t, in.numbers[len(in.numbers)-1])
	case has("amount") && integer && in.IntN(2) == 0:
		in.numbers = append(in.numbers, in.Int64N(int64(t.Scalar().Bits)))
		return ir.ConstInt(t, in.numbers[len(in.numbers)-1])
	case has("imm", "amount", "const"):
		return in.constant(t)
	case has("defined"):
		return in.b.Emit(ir.OpFreeze, 0, t, in.leaf(nil, t, 2))
	case in.IntN(40) == 0:
		return ir.Poison(t)
	case depth < 2 && t.Scalar() == ir.I1 && in.IntN(3) > 0:
		x := in.input(in.shaped(pick(in.Rand, ir.Int(4), ir.I8)), true)
		return in.b.Cmp(ir.EQ+ir.Pred(in.IntN(10)), in.maybeCombined(x), in.constant(x.Type))
	case depth < 2 && integer && (has("nonNegative", "invertible") || in.IntN(4) == 0):
		return in.maybeCombined(in.leaf(nil, t, depth+1))
	case depth == 0 && in.IntN(12) == 0:
		return in.constant(t)
	}
	return in.input(t, in.IntN(6) == 0)
}

func (in *instance) object() *ir.Value {
	g := in.f.Module().NewVar("g", ir.Array(ir.I8, 128))
	g.Init, g.Align = ir.Zero(g.Type), 128
	return ir.ConstAddress(ir.Ptr, g.Address(), 64)
}

func (in *instance) maybeCombined(x *ir.Value) *ir.Value {
	if op := pick(in.Rand, 0, 0, ir.OpAnd, ir.OpAnd, ir.OpOr, ir.OpXor, ir.OpLShr, ir.OpShl, ir.OpAdd); op != 0 {
		return in.b.Binary(op, in.flags(op), x, in.constant(x.Type))
	}
	return x
}

func (in *instance) input(t *ir.Type, reuse bool) *ir.Value {
	if i := slices.IndexFunc(in.inputs, func(v *ir.Value) bool { return v.Type == t }); i >= 0 && reuse {
		return in.inputs[i]
	}
	in.inputs = append(in.inputs, in.b.Emit(ir.OpFreeze, 0, t, ir.Poison(t)))
	return in.inputs[len(in.inputs)-1]
}

func (in *instance) flags(op ir.Op) ir.Flags {
	allowed := map[ir.Op]ir.Flags{
		ir.OpAdd: ir.NSW | ir.NUW, ir.OpSub: ir.NSW | ir.NUW, ir.OpMul: ir.NSW | ir.NUW, ir.OpShl: ir.NSW | ir.NUW, ir.OpTrunc: ir.NSW | ir.NUW,
		ir.OpLShr: ir.Exact, ir.OpAShr: ir.Exact, ir.OpUDiv: ir.Exact, ir.OpSDiv: ir.Exact, ir.OpOr: ir.Disjoint, ir.OpZExt: ir.NNeg, ir.OpAbs: ir.NSW,
	}
	return allowed[op] & ir.Flags(in.Uint32()&(in.Uint32()|in.Uint32()))
}

var flagNames = map[string]ir.Flags{
	"nsw": ir.NSW, "nuw": ir.NUW, "exact": ir.Exact, "nneg": ir.NNeg, "inbounds": ir.InBounds,
	"nonans": ir.NoNaNs, "nosignedzeros": ir.NoSignedZeros, "allowreassoc": ir.AllowReassoc,
}

func (in *instance) predicate(n *rules.Node, first, last ir.Pred) ir.Pred {
	name := strings.Join(n.Modifiers, "")
	for p := first; p <= last; p++ {
		if name == p.String() || name == "f"+p.String() {
			return p
		}
	}
	if _, ok := in.preds[name]; !ok || name == "" {
		in.preds[name] = first + ir.Pred(in.IntN(int(last-first)+1))
	}
	return in.preds[name]
}

func (in *instance) instruction(n *rules.Node, t *ir.Type) *ir.Value {
	op := in.opcode(n)
	flags := in.flags(op)
	for _, modifier := range n.Modifiers {
		flags |= flagNames[modifier]
	}
	float := func() *ir.Type { return in.shaped(pick(in.Rand, ir.Float, ir.Double)) }
	var args []*ir.Value
	for i, arg := range n.Args {
		want := t
		switch {
		case n.Head == "scaled" && i == 1:
			arg = &rules.Node{Atom: arg.Atom, AtomTypes: []string{"amount"}}
		case n.Head == "offset" && i == 1:
			arg, flags = &rules.Node{Atom: arg.Atom, AtomTypes: []string{"imm"}}, flags|map[ir.Op]ir.Flags{ir.OpOr: ir.Disjoint}[op]
		case op == ir.OpSelect && i == 0:
			want = in.typeFor(arg, t.WithScalar(ir.I1))
		case (op == ir.OpICmp || op == ir.OpFCmp) && i > 0:
			want = args[0].Type
		case op == ir.OpICmp || op == ir.OpFCmp:
			if want = in.commonType(n.Args); want == nil && op == ir.OpFCmp {
				want = float()
			}
			want = in.typeFor(arg, want)
		case op == ir.OpPtrToInt, op == ir.OpGEP && i == 0:
			want = ir.Ptr
		case op == ir.OpGEP:
			want = in.typeFor(arg, pick(in.Rand, ir.I64, ir.I64, ir.I64, ir.I32))
		case op == ir.OpExtractElement || op == ir.OpInsertElement:
			if want = []*ir.Type{ir.Vector(ir.I8, 2), ir.I8}[min(i, 1)]; i == len(n.Args)-1 {
				want = ir.I1
			}
		case op == ir.OpFPExt || op == ir.OpFPTrunc || op == ir.OpFPToSI || op == ir.OpFPToUI:
			want = in.typeFor(arg, float())
		case op.IsCast():
			want = in.typeFor(arg, nil)
		}
		args = append(args, in.value(arg, want))
	}
	switch {
	case in.invalid || op == ir.OpCall || op == ir.OpExtractValue || op == ir.OpShuffleVector || op == ir.OpBSwap && t.Scalar().Bits%16 != 0:
		in.invalid = true
		return ir.Poison(t)
	case op == ir.OpICmp:
		return in.b.Cmp(in.predicate(n, ir.EQ, ir.SGE), args[0], args[1])
	case op == ir.OpFCmp:
		return in.b.Cmp(in.predicate(n, ir.FFalse, ir.FTrue), args[0], args[1])
	case op == ir.OpGEP:
		return in.b.GEP(flags, pick(in.Rand, ir.I8, ir.I32, ir.I32, ir.Float, ir.Array(ir.I16, 3)), args[0], args[1:]...)
	}
	return in.b.Emit(op, flags, t, args...)
}
