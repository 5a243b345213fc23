package main

import (
	"fmt"
	"slices"
)

// A term is an expression of SMT-LIB's theory of bit vectors. The constructors fold
// constants of up to 64 bits, so that Go code with known operands simply runs.
type term struct {
	op    string // an SMT-LIB operator, or one of those below
	args  []*term
	width int    // 0 for a Boolean
	bits  uint64 // of a constant
}

// The operators that SMT-LIB lacks or spells with indices.
const (
	opConstant   = "constant"
	opUnknown    = "unknown"
	opZeroExtend = "zero_extend"
	opSignExtend = "sign_extend"
	opTruncate   = "truncate"
)

var (
	never  = &term{op: opConstant}
	always = &term{op: opConstant, bits: 1}
)

func unknown(width int) *term { return &term{op: opUnknown, width: width} }

func number(width int, n uint64) *term {
	return &term{op: opConstant, width: width, bits: n & (^uint64(0) >> max(64-width, 0))}
}

func truth(b bool) *term {
	if b {
		return always
	}
	return never
}

func (t *term) isConstant() bool { return t.op == opConstant }

func (t *term) signed() int64 { return int64(t.bits<<(64-t.width)) >> (64 - t.width) }

func not(x *term) *term {
	switch x.op {
	case opConstant:
		return truth(x == never)
	case "not":
		return x.args[0]
	}
	return &term{op: "not", args: []*term{x}}
}

func and(terms ...*term) *term { return connective("and", always, terms) }

func or(terms ...*term) *term { return connective("or", never, terms) }

func connective(op string, neutral *term, terms []*term) *term {
	terms = slices.DeleteFunc(slices.Clone(terms), func(t *term) bool { return t == neutral })
	switch {
	case len(terms) == 0:
		return neutral
	case slices.Contains(terms, not(neutral)):
		return not(neutral)
	case len(terms) == 1:
		return terms[0]
	}
	return &term{op: op, args: terms}
}

func implies(x, y *term) *term { return or(not(x), y) }

func ite(condition, x, y *term) *term {
	switch {
	case condition == always || x == y:
		return x
	case condition == never:
		return y
	}
	return &term{op: "ite", args: []*term{condition, x, y}, width: x.width}
}

func equal(x, y *term) *term {
	switch {
	case x == y:
		return always
	case x.isConstant() && y.isConstant():
		return truth(x.bits == y.bits)
	case x.op == opZeroExtend && y.isConstant():
		// The solver can then put the constant in the narrow term's place.
		narrow := number(x.args[0].width, y.bits)
		return and(truth(narrow.bits == y.bits), equal(x.args[0], narrow))
	}
	return &term{op: "=", args: []*term{x, y}}
}

func isZero(x *term) *term { return equal(x, number(x.width, 0)) }

func less(x, y *term, signed bool) *term {
	switch folds := x.isConstant() && y.isConstant() && x.width <= 64; {
	case folds && signed:
		return truth(x.signed() < y.signed())
	case folds:
		return truth(x.bits < y.bits)
	case signed:
		return &term{op: "bvslt", args: []*term{x, y}}
	}
	return &term{op: "bvult", args: []*term{x, y}}
}

func atMost(x, y *term, signed bool) *term { return not(less(y, x, signed)) }

func isNegative(x *term) *term { return less(x, number(x.width, 0), true) }

var folders = map[string]func(x, y *term) uint64{
	"bvadd":  func(x, y *term) uint64 { return x.bits + y.bits },
	"bvsub":  func(x, y *term) uint64 { return x.bits - y.bits },
	"bvmul":  func(x, y *term) uint64 { return x.bits * y.bits },
	"bvand":  func(x, y *term) uint64 { return x.bits & y.bits },
	"bvor":   func(x, y *term) uint64 { return x.bits | y.bits },
	"bvxor":  func(x, y *term) uint64 { return x.bits ^ y.bits },
	"bvshl":  func(x, y *term) uint64 { return x.bits << y.bits },
	"bvlshr": func(x, y *term) uint64 { return x.bits >> y.bits },
	"bvashr": func(x, y *term) uint64 { return uint64(x.signed() >> y.bits) },
}

// apply applies a binary operator to terms of one width.
func apply(op string, x, y *term) *term {
	if x.width != y.width {
		panic(fmt.Sprintf("%s of %d and %d bits", op, x.width, y.width))
	}
	if fold := folders[op]; fold != nil && x.isConstant() && y.isConstant() && x.width <= 64 {
		return number(x.width, fold(x, y))
	}
	return &term{op: op, args: []*term{x, y}, width: x.width}
}

func negate(x *term) *term { return apply("bvsub", number(x.width, 0), x) }

func complement(x *term) *term { return apply("bvxor", x, number(x.width, ^uint64(0))) }

// resize truncates or extends x.
func resize(x *term, width int, signed bool) *term {
	isExtension := x.op == opZeroExtend || x.op == opSignExtend
	op := opZeroExtend
	switch {
	case width == x.width:
		return x
	case x.isConstant() && width <= 64 && signed:
		return number(width, uint64(x.signed()))
	case x.isConstant() && width <= 64:
		return number(width, x.bits)
	case isExtension && width < x.width:
		return resize(x.args[0], width, x.op == opSignExtend)
	case width < x.width && slices.Contains([]string{"bvadd", "bvsub", "bvmul"}, x.op):
		// Go computes in 64 bits. In the width of the rule, the solver can see that it is the same polynomial.
		return apply(x.op, resize(x.args[0], width, false), resize(x.args[1], width, false))
	case width < x.width && x.op == "bvshl" && x.args[1].op == opZeroExtend && x.args[1].args[0].width == width:
		return apply(x.op, resize(x.args[0], width, false), x.args[1].args[0])
	case width < x.width:
		op = opTruncate
	case signed:
		op = opSignExtend
	}
	return &term{op: op, args: []*term{x}, width: width}
}

// Overflow is an operator of its own, since each theory has a better way to say it than the other.
const (
	opSignedOverflow   = "signed overflow"
	opUnsignedOverflow = "unsigned overflow"
)

// overflows says that the sum, difference or product of x and y, or x shifted left by a valid y, is not the exact one.
func overflows(op string, x, y *term, signed bool) *term {
	if op == "bvmul" && y.isConstant() && y.signed() >= 0 {
		return outgrows(x, y.bits, signed)
	}
	operation := &term{op: op, args: []*term{x, y}, width: x.width}
	if signed {
		return &term{op: opSignedOverflow, args: []*term{operation}}
	}
	return &term{op: opUnsignedOverflow, args: []*term{operation}}
}

// outgrows says that x times a small factor overflows, which needs no multiplier to decide.
func outgrows(x *term, factor uint64, signed bool) *term {
	greatest := number(x.width, ^uint64(0)).bits
	switch {
	case factor <= 1:
		return never
	case !signed:
		return less(number(x.width, greatest/factor), x, false)
	}
	greatest /= 2
	return or(less(number(x.width, greatest/factor), x, true), less(x, number(x.width, -((greatest+1)/factor)), true))
}
