package main

import (
	"fmt"
	"math/big"
	"strings"
)

// A theory is a way to write terms for the solver.
type theory int

const (
	// bitVectors decides everything, but takes for ever over a wide product or quotient.
	bitVectors theory = iota
	// polynomials is the same with shifts as products, all multiplied out. It sees that x*y + x*z is x*(y + z).
	polynomials
	// integers writes a term as its unsigned value. It reasons about products, but not about bits.
	integers
)

// A script is SMT-LIB text. Each term is defined once, under a name that depends
// only on where it is first used, so that like questions have the same text.
type script struct {
	strings.Builder
	theory theory
	terms  []*term // those that are defined, in order
	names  map[*term]string
	shapes map[string]string // the same names, by operator and operands
}

func newScript(theory theory, assertions []*term) *script {
	s := &script{theory: theory, names: map[*term]string{}, shapes: map[string]string{}}
	for _, t := range assertions {
		s.line("(assert %s)", s.name(t))
	}
	if theory == integers {
		s.hintAtQuotients()
	}
	return s
}

func (s *script) line(format string, args ...any) { fmt.Fprintf(&s.Builder, format+"\n", args...) }

// name returns what stands for t, after defining it if need be.
func (s *script) name(t *term) string {
	switch {
	case t.isConstant() && t.width == 0:
		return fmt.Sprint(t == always)
	case t.isConstant() && s.theory == integers:
		return fmt.Sprint(t.bits)
	case t.isConstant():
		return fmt.Sprintf("(_ bv%d %d)", t.bits, t.width)
	case s.names[t] != "":
		return s.names[t]
	}
	shape := s.application(fmt.Sprint(t.op, t.width), t.args)
	if name := s.shapes[shape]; name != "" && t.op != opUnknown {
		s.names[t] = name
		return name
	}
	definition := s.definition(t)
	name := fmt.Sprintf("t%d", len(s.names))
	s.names[t], s.shapes[shape] = name, name
	s.terms = append(s.terms, t)
	if definition != "" {
		s.line("(define-fun %s () %s %s)", name, s.sort(t), definition)
		return name
	}
	s.line("(declare-const %s %s)", name, s.sort(t))
	if s.theory == integers && t.width > 0 {
		s.line("(assert (and (<= 0 %[1]s) (< %[1]s %s)))", name, power(t.width))
		s.describeProduct(t)
	}
	return name
}

func (s *script) sort(t *term) string {
	switch {
	case t.width == 0:
		return "Bool"
	case s.theory == integers:
		return "Int"
	}
	return fmt.Sprintf("(_ BitVec %d)", t.width)
}

// definition returns the text of t, or "" if the theory lets it be anything.
func (s *script) definition(t *term) string {
	switch t.op {
	case opUnknown:
		return ""
	case "not", "and", "or", "=", "ite":
		return s.application(t.op, t.args)
	}
	if s.theory == integers {
		return s.asInteger(t)
	}
	return s.asBitVector(t)
}

func (s *script) application(op string, args []*term) string {
	for _, arg := range args {
		op += " " + s.name(arg)
	}
	return "(" + op + ")"
}

func (s *script) asBitVector(t *term) string {
	x := t.args[0]
	switch t.op {
	case opTruncate:
		return s.application(fmt.Sprintf("(_ extract %d 0)", t.width-1), t.args)
	case opZeroExtend, opSignExtend:
		return s.application(fmt.Sprintf("(_ %s %d)", t.op, t.width-x.width), t.args)
	case opSignedOverflow, opUnsignedOverflow:
		return s.name(losesBits(x, t.op == opSignedOverflow))
	case "bvshl":
		if s.theory == polynomials && !x.isConstant() {
			return s.application("bvmul", []*term{x, factor(t)})
		}
	}
	return s.application(t.op, t.args)
}

func losesBits(operation *term, signed bool) *term {
	x, y, enough := operation.args[0], operation.args[1], operation.width+1
	switch operation.op {
	case "bvshl":
		back := map[bool]string{false: "bvlshr", true: "bvashr"}[signed]
		return and(less(y, number(y.width, uint64(y.width)), false), not(equal(apply(back, operation, y), x)))
	case "bvmul":
		enough = 2 * operation.width
	}
	exact := apply(operation.op, resize(x, enough, signed), resize(y, enough, signed))
	return not(equal(exact, resize(operation, enough, signed)))
}

// factor returns the power of two that a left shift multiplies by.
func factor(shift *term) *term { return apply("bvshl", number(shift.width, 1), shift.args[1]) }

func power(n int) *big.Int { return new(big.Int).Lsh(big.NewInt(1), uint(n)) }

var integerOperators = map[string]string{"bvadd": "+", "bvsub": "-", "bvmul": "*", "bvshl": "*", "bvudiv": "div", "bvurem": "mod"}

// asInteger leaves products, and operations on bits, undefined. That keeps a proof valid, but not a counterexample.
func (s *script) asInteger(t *term) string {
	x, y := t.args[0], t.args[len(t.args)-1]
	// wrapped reduces a number that is at most one turn out of range.
	wrapped := func(n string) string {
		return fmt.Sprintf("(let ((n %s)) (ite (< n 0) (+ n %[2]s) (ite (< n %[2]s) n (- n %[2]s))))", n, power(t.width))
	}
	switch t.op {
	case opZeroExtend:
		return s.name(x)
	case opSignExtend:
		return wrapped(s.signedInteger(x))
	case opTruncate:
		return fmt.Sprintf("(mod %s %s)", s.name(x), power(t.width))
	case "bvult":
		return s.application("<", t.args)
	case "bvslt":
		return fmt.Sprintf("(< %s %s)", s.signedInteger(x), s.signedInteger(y))
	case "bvadd", "bvsub":
		return wrapped(s.application(integerOperators[t.op], t.args))
	case "bvudiv", "bvurem":
		return s.application(integerOperators[t.op], t.args)
	case "bvsdiv", "bvsrem":
		// Both round towards zero, as SMT-LIB's do for a dividend that is not negative.
		op := map[string]string{"bvsdiv": "div", "bvsrem": "mod"}[t.op]
		a, b := s.signedInteger(x), s.signedInteger(y)
		return wrapped(fmt.Sprintf("(ite (< %[2]s 0) (- (%[1]s (- %[2]s) %[3]s)) (%[1]s %[2]s %[3]s))", op, a, b))
	case opUnsignedOverflow:
		return fmt.Sprintf("(not (< (- 1) %s %s))", s.exact(x, false), power(x.width))
	case opSignedOverflow:
		return fmt.Sprintf("(let ((n %s)) (or (< n (- %[2]s)) (>= n %[2]s)))", s.exact(x, true), power(x.width-1))
	}
	return ""
}

// exact returns the result of an operation, before it wraps.
func (s *script) exact(operation *term, signed bool) string {
	operand := s.name
	if signed {
		operand = s.signedInteger
	}
	x, y := operand(operation.args[0]), operand(operation.args[1])
	if operation.op == "bvshl" {
		y = s.name(factor(operation))
	}
	return fmt.Sprintf("(%s %s %s)", integerOperators[operation.op], x, y)
}

// describeProduct says what a product is unless it overflows. Saying what it is then too would be more than the solver can bear.
func (s *script) describeProduct(t *term) {
	if t.op == "bvmul" || t.op == "bvshl" && !t.args[0].isConstant() {
		for _, signed := range []bool{false, true} {
			value := s.name(t)
			if signed {
				value = s.signedInteger(t)
			}
			s.line("(assert (or %s (= %s %s)))", s.name(overflows(t.op, t.args[0], t.args[1], signed)), value, s.exact(t, signed))
		}
	}
}

func (s *script) signedInteger(x *term) string {
	return fmt.Sprintf("(ite (< %[1]s %[2]s) %[1]s (- %[1]s %[3]s))", s.name(x), power(x.width-1), power(x.width))
}

// hintAtQuotients says that a quotient and an unknown are equal or at least 1 apart.
// That is true of any integers, but z3 solves over the reals first.
func (s *script) hintAtQuotients() {
	for _, quotient := range s.terms {
		view := map[string]func(*term) string{"bvudiv": s.name, "bvsdiv": s.signedInteger}[quotient.op]
		for _, other := range s.terms {
			if view != nil && other.op == opUnknown && other.width == quotient.width {
				s.line("(assert (let ((d (- %s %s))) (or (<= d (- 1)) (= d 0) (>= d 1))))", view(quotient), view(other))
			}
		}
	}
}
