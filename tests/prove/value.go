package main

import (
	"slices"

	"gocc/ir"
)

// A value stands for an ir.Value of integer or pointer type. If it existed before the rule,
// only what the rule's code has asked about it is settled, and the rest may be anything.
type value struct {
	meaning
	typ *ir.Type

	op       ir.Op // 0 until it is settled
	excluded []ir.Op
	args     []*value
	edited   []*value // the operands, if the rule has changed them
	flags    flagSet
	pred     *ir.Pred
	elem     *ir.Type
	isBuilt  bool
}

// A flagSet is an ir.Flags, with a Boolean for each bit.
type flagSet [32]*term

func flagsOf(flags ir.Flags) (set flagSet) {
	for i := range set {
		set[i] = truth(flags>>i&1 != 0)
	}
	return set
}

func (s flagSet) has(flags ir.Flags) *term {
	var all []*term
	for i, bit := range s {
		if flags>>i&1 != 0 {
			all = append(all, bit)
		}
	}
	return and(all...)
}

// elementTypes are those that a GEP is tried with: a byte, a power of two, another size, and nothing.
var elementTypes = []*ir.Type{ir.I8, ir.I32, ir.Array(ir.I8, 3), ir.Struct()}

func (p *path) newValue(t *ir.Type) *value {
	v := &value{typ: t, flags: flagsOf(0)}
	v.meaning = p.anything(t)
	p.values = append(p.values, v)
	return v
}

func (p *path) constant(t *ir.Type, bits *term) *value {
	v := &value{typ: t, op: ir.OpConstInt, flags: flagsOf(0), meaning: p.anything(t)}
	v.bits = resize(bits, t.Bits, true)
	v.poison = never
	return v
}

// is chooses whether v has the opcode op.
func (p *path) is(v *value, op ir.Op) bool {
	switch {
	case v.op != 0:
		return v.op == op
	case slices.Contains(v.excluded, op) || !mayYield(op, v.typ):
		return false
	case oneOf(p, true, false):
		p.settle(v, op)
		return true
	}
	v.excluded = append(v.excluded, op)
	return false
}

func (p *path) settle(v *value, op ir.Op) {
	v.op = op
	for i := range v.flags {
		if allowedFlags[op]>>i&1 != 0 {
			v.flags[i] = unknown(0)
		}
	}
	switch op {
	case ir.OpConstInt, ir.OpUndef:
		p.assume(not(v.poison))
	case ir.OpPoison:
		p.assume(v.poison)
	}
}

// flagsOf returns v's flags, after choosing its opcode if that may have any of the wanted ones.
func (p *path) flagsOf(v *value, wanted ir.Flags) flagSet {
	for op := range ir.Op(255) {
		if allowedFlags[op]&wanted != 0 && p.is(v, op) {
			break
		}
	}
	return v.flags
}

// operands returns v's operands, and chooses their types if they are new.
func (p *path) operands(v *value) []*value {
	switch {
	case v.edited != nil:
		return v.edited
	case v.args != nil:
		return v.args
	case v.op == 0:
		panic(beyond("it looks inside an instruction of any kind"))
	}
	for _, t := range p.operandTypes(v) {
		v.args = append(v.args, p.newValue(t))
	}
	return v.args
}

func (p *path) operandTypes(v *value) []*ir.Type {
	t := v.typ
	integer := func(suits func(bits int) bool) *ir.Type {
		return oneOf(p, slices.DeleteFunc(slices.Clone(p.types), func(u *ir.Type) bool { return u == ir.Ptr || !suits(u.Bits) })...)
	}
	switch v.op {
	case ir.OpZExt, ir.OpSExt:
		return []*ir.Type{integer(func(bits int) bool { return bits < t.Bits })}
	case ir.OpTrunc:
		return []*ir.Type{integer(func(bits int) bool { return bits > t.Bits })}
	case ir.OpIntToPtr:
		return []*ir.Type{integer(func(int) bool { return true })}
	case ir.OpPtrToInt:
		return []*ir.Type{ir.Ptr}
	case ir.OpGEP:
		return []*ir.Type{ir.Ptr, oneOf(p, ir.I64, ir.I32)}
	case ir.OpICmp:
		return slices.Repeat([]*ir.Type{oneOf(p, p.types...)}, 2)
	case ir.OpSelect:
		return []*ir.Type{ir.I1, t, t}
	}
	return slices.Repeat([]*ir.Type{t}, arity(v.op))
}

func (p *path) predicate(v *value) ir.Pred {
	if v.pred == nil {
		if !p.is(v, ir.OpICmp) {
			panic(unmodelled(v.op))
		}
		v.pred = new(ir.EQ + ir.Pred(p.choose(int(ir.SGE-ir.EQ)+1)))
	}
	return *v.pred
}

func (p *path) elementType(v *value) *ir.Type {
	if v.elem == nil && p.is(v, ir.OpGEP) {
		v.elem = oneOf(p, elementTypes...)
	}
	return v.elem
}

// same is Go's == on two values. Constants are interned, so equal ones are the same. For the
// rest, being the same implies having the same meaning, and being different implies nothing.
func (p *path) same(x, y *value) *term {
	switch {
	case x == y:
		return always
	case x.typ != y.typ || x.op != y.op && x.op != 0 && y.op != 0:
		return never
	case x.op == ir.OpConstInt && y.op == ir.OpConstInt:
		return equal(x.bits, y.bits)
	case oneOf(p, true, false):
		p.assume(x.equals(y.meaning))
		return always
	}
	return never
}

// build returns a new instruction.
func (p *path) build(v *value) *value {
	if !v.isWellTyped() {
		panic(stop{malformed, "it makes a " + v.op.String() + " whose types do not fit"})
	}
	v.isBuilt = true
	v.meaning = p.compute(v)
	p.built = append(p.built, v)
	return v
}

// like builds v's operation, with its flags, on other operands.
func (p *path) like(v *value, t *ir.Type, args []*value) *value {
	if v.op == ir.OpICmp {
		p.predicate(v)
	}
	return p.build(&value{typ: t, op: v.op, args: args, flags: v.flags, pred: v.pred, elem: p.elementType(v)})
}

// defineValues ties each instruction that the rule has looked inside to its operands.
// They have all been executed, so none of them had undefined behaviour.
func (p *path) defineValues() {
	for _, v := range p.values {
		if v.args == nil || v.op == ir.OpICmp && v.pred == nil {
			continue
		}
		p.elementType(v)
		computed := p.compute(v)
		p.assume(v.equals(computed))
		p.assume(not(computed.undefined))
	}
}
