package main

import (
	"slices"
	"strings"

	"gocc/ir"
)

// This file is all that a proof takes on trust about the Go that a rule calls: the IR's own
// primitives, and what the analyses promise. Everything else is run from its source.

var packagePaths = strings.NewReplacer("gocc/midend/internal/", "", "gocc/midend/", "", "gocc/", "", "math/", "", "(", "", ")", "", "*", "")

// primitive calls the function of that full name, if it is in the vocabulary.
func (p *path) primitive(fullName string, args []any) (result any, ok bool) {
	name := packagePaths.Replace(fullName)
	owner, method := name[:strings.LastIndex(name, ".")], name[strings.LastIndex(name, ".")+1:]
	switch owner {
	case "ir.Value":
		v, isValue := args[0].(*value)
		if !isValue {
			panic(stop{malformed, "it calls " + method + " on nil"})
		}
		return p.valueMethod(v, method, args[1:])
	case "ir.Builder":
		return p.builderMethod(method, args[1:])
	case "ir.Type":
		return typeMethod(args[0].(*ir.Type), method, args[1:])
	case "ir":
		return p.irFunction(method, args)
	case "analysis":
		return p.analysis(method, args)
	}
	switch name {
	case "ir.Op.IsCast":
		return truth(p.opcode(args[0]).IsCast()), true
	case "bits.OnesCount64":
		return p.onesCount(args[0].(*term)), true
	case "bits.TrailingZeros64":
		return p.trailingZeros(args[0].(*term)), true
	case "combine.combiner.count", "combine.combiner.release": // statistics and the work list
		return nil, true
	case "match.NullIsValid": // no object of a proof lies at address 0
		return truth(false), true
	case "combine.steps": // it only says what pays, so a rule must be right either way
		return truth(oneOf(p, true, false)), true
	}
	return nil, false
}

func goInt[T int | int64](n T) *term { return number(64, uint64(n)) }

func (p *path) opcode(x any) ir.Op { return ir.Op(p.number(x).bits) }

func (p *path) field(v *value, name string) any {
	switch name {
	case "Op":
		return opcodeOf{v}
	case "Type":
		return v.typ
	case "Flags":
		return p.flagsOf(v, ^ir.Flags(0))
	case "Pred":
		return number(8, uint64(p.predicate(v)))
	case "ElemType":
		return p.elementType(v)
	}
	panic(beyond("it reads a value's %s", name))
}

func (p *path) valueMethod(v *value, method string, args []any) (any, bool) {
	isNumber := func(n uint64) *term {
		return and(truth(p.is(v, ir.OpConstInt)), equal(v.bits, number(v.typ.Bits, n)))
	}
	switch method {
	case "Splat":
		return v, true
	case "IsZero":
		return isNumber(0), true
	case "IsOne":
		return isNumber(1), true
	case "IsAllOnes":
		return isNumber(^uint64(0)), true
	case "IsConst":
		return truth(p.is(v, ir.OpConstInt) || p.is(v, ir.OpPoison)), true
	case "Uint", "Int":
		if !p.is(v, ir.OpConstInt) {
			return unknown(64), true
		}
		return resize(v.bits, 64, method == "Int"), true
	case "HasOneUse":
		return truth(oneOf(p, true, false)), true
	case "Has":
		var wanted ir.Flags
		for i, bit := range args[0].(flagSet) {
			if p.decide(bit) {
				wanted |= 1 << i
			}
		}
		return p.flagsOf(v, wanted).has(wanted), true
	case "NumArgs":
		return goInt(len(p.operands(v))), true
	case "Arg":
		return p.operands(v)[known(args[0])], true
	case "SetArg":
		p.edit(v)[known(args[0])] = args[1].(*value)
		return nil, true
	case "SwapArgs":
		operands, i, j := p.edit(v), known(args[0]), known(args[1])
		operands[i], operands[j] = operands[j], operands[i]
		return nil, true
	case "Weights": // they only say what is likely
		return nil, true
	case "SameOperation":
		return truth(p.sameOperation(v, args[0].(*value))), true
	}
	return nil, false
}

// edit returns the operands of the matched instruction, to be changed.
func (p *path) edit(v *value) []*value {
	if v != p.root {
		panic(beyond("it changes an instruction that others may use"))
	}
	v.edited = slices.Clone(p.operands(v))
	return v.edited
}

func (p *path) sameOperation(v, w *value) bool {
	sameType := func(x, y *value) bool { return x.typ == y.typ }
	return slices.EqualFunc(p.operands(v), p.operands(w), sameType) && v.op == w.op && v.typ == w.typ &&
		p.elementType(v) == p.elementType(w) && (v.op != ir.OpICmp || p.predicate(v) == p.predicate(w))
}

// values returns the operands in a Go slice, where nil stands for a missing one.
func values(list any) []*value {
	var args []*value
	for _, x := range list.([]any) {
		arg, _ := x.(*value)
		args = append(args, arg)
	}
	return args
}

// builderMethod never folds, as the real builder may: that only refines the result.
func (p *path) builderMethod(method string, args []any) (any, bool) {
	switch method {
	case "Emit":
		return p.build(&value{op: p.opcode(args[0]), flags: args[1].(flagSet), typ: args[2].(*ir.Type), args: values(args[3])}), true
	case "Cmp":
		return p.compare(args), true
	case "GEP":
		operands := append(values(args[2:3]), values(args[3])...)
		return p.build(&value{op: ir.OpGEP, flags: args[0].(flagSet), typ: ir.Ptr, elem: args[1].(*ir.Type), args: operands}), true
	case "Like":
		return p.like(args[0].(*value), args[1].(*ir.Type), values(args[2])), true
	}
	return nil, false
}

// compare builds an icmp from a predicate and two operands.
func (p *path) compare(args []any) *value {
	pred := ir.Pred(p.number(args[0]).bits)
	if pred.IsFloat() {
		panic(unmodelled(ir.OpFCmp))
	}
	return p.build(&value{op: ir.OpICmp, flags: flagsOf(0), typ: ir.I1, pred: &pred, args: values(args[1:])})
}

func typeField(t *ir.Type, name string) any {
	if name != "Bits" {
		panic(beyond("it reads a type's %s", name))
	}
	return goInt(t.Bits)
}

func typeMethod(t *ir.Type, method string, args []any) (any, bool) {
	switch method {
	case "Scalar":
		return t.Scalar(), true
	case "WithScalar":
		return t.WithScalar(args[0].(*ir.Type)), true
	case "IsInt":
		return truth(t.IsInt()), true
	case "IsFloat":
		return truth(t.IsFloat()), true
	case "IsVector":
		return truth(t.IsVector()), true
	case "Size":
		return goInt(t.Size()), true
	}
	return nil, false
}

func (p *path) irFunction(name string, args []any) (any, bool) {
	switch name {
	case "Int":
		return ir.Int(known(args[0])), true
	case "Array":
		return ir.Array(args[0].(*ir.Type), known(args[1])), true
	case "ConstInt":
		return p.constant(args[0].(*ir.Type), args[1].(*term)), true
	case "Zero":
		return p.constant(args[0].(*ir.Type), goInt(0)), true
	case "ConstBool":
		return p.constant(ir.I1, asBit(args[0].(*term))), true
	case "ConstSplat":
		return args[1], true
	case "FoldOp":
		return p.fold(p.build(&value{op: p.opcode(args[0]), flags: flagsOf(0), typ: args[1].(*ir.Type), args: values(args[2])})), true
	case "FoldCmp":
		return p.fold(p.compare(args)), true
	}
	return nil, false
}

// fold takes back the instruction v, which has just been built, and returns the constant that it computes, or nil.
func (p *path) fold(v *value) any {
	p.built = p.built[:len(p.built)-1]
	for _, arg := range v.args {
		if !p.is(arg, ir.OpConstInt) && !p.is(arg, ir.OpPoison) {
			return nil
		}
	}
	if p.decide(v.undefined) {
		return nil
	}
	result := p.constant(v.typ, v.bits)
	if p.decide(v.poison) {
		result.op = ir.OpPoison
		result.poison = always
	}
	return result
}

// onesCount tries each power of two by itself, since the solver finds products and quotients easy once they are shifts.
func (p *path) onesCount(x *term) *term {
	for i := range 64 {
		if p.decide(equal(x, number(64, 1<<i))) {
			return goInt(1)
		}
	}
	count := goInt(0)
	for i := range 64 {
		count = apply("bvadd", count, apply("bvand", apply("bvlshr", x, goInt(i)), goInt(1)))
	}
	p.assume(not(equal(count, goInt(1)))) // as follows from the choices
	return count
}

func (p *path) trailingZeros(x *term) *term {
	count := goInt(64)
	for i := 63; i >= 0; i-- {
		count = ite(isZero(apply("bvand", x, number(64, 1<<i))), count, goInt(i))
	}
	return count
}

// analysis lets an analysis give any answer that its contract allows.
func (p *path) analysis(name string, args []any) (any, bool) {
	mayProve := func(fact *term) (any, bool) {
		proves := oneOf(p, true, false)
		p.assume(implies(truth(proves), fact))
		return truth(proves), true
	}
	v, _ := args[0].(*value)
	switch name {
	case "IsNonNegative":
		return mayProve(or(v.poison, not(isNegative(v.bits))))
	case "IsNonZero":
		return mayProve(or(v.poison, not(isZero(v.bits))))
	case "IsNeverPoison":
		return mayProve(not(v.poison))
	case "KnownBits":
		zero, one, bits := unknown(64), unknown(64), resize(v.bits, 64, false)
		p.assume(or(v.poison, and(isZero(apply("bvand", bits, zero)), equal(apply("bvand", bits, one), one))))
		return record{"Zero": zero, "One": one}, true
	case "RangeOf":
		return p.rangeOf(v), true
	case "ArithmeticRange":
		return []any{nil, p.provedFlags(p.opcode(args[0]), args[2].(record), args[3].(record))}, true
	case "UnderlyingObject", "BaseOffset", "PointerDistance", "Implies", "LibraryCall":
		panic(beyond("it rests on analysis.%s", name))
	}
	return nil, false
}

// rangeOf returns bounds that hold unless v is poison, and for a constant the exact ones.
func (p *path) rangeOf(v *value) record {
	r := record{"Width": goInt(v.typ.Bits), "value": v}
	for signed, names := range []struct{ low, high string }{{"UMin", "UMax"}, {"Min", "Max"}} {
		isSigned := signed == 1
		low, high := v.bits, v.bits
		if v.op != ir.OpConstInt {
			low, high = unknown(v.typ.Bits), unknown(v.typ.Bits)
			p.assume(atMost(low, high, isSigned))
			p.assume(or(v.poison, and(atMost(low, v.bits, isSigned), atMost(v.bits, high, isSigned))))
		}
		r[names.low], r[names.high] = resize(low, 64, isSigned), resize(high, 64, isSigned)
	}
	return r
}

// provedFlags returns some of the flags that op would keep on the values whose ranges x and y are.
func (p *path) provedFlags(op ir.Op, x, y record) flagSet {
	a, isOfValue := x["value"].(*value)
	b, isAlsoOfValue := y["value"].(*value)
	if !isOfValue || !isAlsoOfValue {
		panic(beyond("it computes with ranges"))
	}
	proved := flagsOf(0)
	for i := range proved {
		if noWrap>>i&1 != 0 {
			proved[i] = unknown(0)
		}
	}
	flagged := &value{op: op, typ: a.typ, flags: proved, args: []*value{a, b}}
	p.assume(or(a.poison, b.poison, not(or(proved.has(ir.NSW), proved.has(ir.NUW))), not(p.compute(flagged).poison)))
	return proved
}
