package main

import (
	"fmt"
	"strings"

	"gocc/ir"
)

var flagNames = []struct {
	flag ir.Flags
	name string
}{
	{ir.InBounds, "inbounds"}, {ir.NUW, "nuw"}, {ir.NSW, "nsw"}, {ir.Exact, "exact"},
	{ir.Disjoint, "disjoint"}, {ir.NNeg, "nneg"}, {ir.SameSign, "samesign"},
}

// counterexample shows the matched instruction, and the result if there is one, with values that answer the question.
func (p *path) counterexample(s *solver, question []*term, result *value) string {
	var observed []*term
	var observe func(v *value)
	observe = func(v *value) {
		observed = append(observed, v.bits, v.poison, v.undefined)
		observed = append(observed, v.flags[:]...)
		for _, arg := range v.args {
			observe(arg)
		}
	}
	observe(p.root)
	if result != nil {
		observe(result)
	}
	m := model(s.model(question, observed))
	text := fmt.Sprintf("\n    %s is %s", m.expression(p.root), m.result(p.root))
	if result != nil {
		text += fmt.Sprintf("\n    but %s is %s", m.expression(result), m.result(result))
	}
	return text
}

// A model gives each term a value.
type model map[*term]uint64

func (m model) result(v *value) string {
	switch {
	case m[v.undefined] != 0:
		return "undefined behaviour"
	case m[v.poison] != 0:
		return v.typ.String() + " poison"
	case v.typ == ir.I1:
		return fmt.Sprint("i1 ", m[v.bits] != 0)
	}
	return fmt.Sprintf("%v %d", v.typ, number(v.typ.Bits, m[v.bits]).signed())
}

func (m model) expression(v *value) string {
	if v.args == nil {
		return m.result(v)
	}
	words := []string{strings.TrimPrefix(v.op.String(), "llvm.")}
	for _, named := range flagNames {
		for i, bit := range v.flags {
			if named.flag == 1<<i && m[bit] != 0 {
				words = append(words, named.name)
			}
		}
	}
	switch {
	case v.pred != nil:
		words = append(words, v.pred.String())
	case v.elem != nil:
		words = append(words, v.elem.String())
	case v.op.IsCast():
		words = append(words, "to", v.typ.String())
	}
	var operands []string
	for _, arg := range v.args {
		operands = append(operands, m.expression(arg))
	}
	return fmt.Sprintf("%s(%s)", strings.Join(words, " "), strings.Join(operands, ", "))
}
