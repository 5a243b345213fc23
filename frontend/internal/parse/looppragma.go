package parse

import (
	"slices"
	"strconv"

	"gocc/ir"
)

// This file reads the pragmas that speak of the loop after them.

// A clause is a word of a pragma, with what follows it in parentheses.
type clause struct {
	name string
	args []string
}

func clausesOf(words []string) (clauses []clause) {
	depth := 0
	for _, word := range words {
		switch {
		case word == "(":
			depth++
		case word == ")":
			depth--
		case depth > 0 && len(clauses) > 0:
			last := &clauses[len(clauses)-1]
			last.args = append(last.args, word)
		case word != ",":
			clauses = append(clauses, clause{name: word})
		}
	}
	return clauses
}

func (c clause) is(name, arg string) bool {
	return c.name == name && slices.Equal(c.args, []string{arg})
}

// number returns the argument if it is one number, and else 0, which leaves the choice to the optimizer.
func (c clause) number() int {
	if len(c.args) != 1 {
		return 0
	}
	n, _ := strconv.ParseUint(c.args[0], 0, 16)
	return int(n)
}

func (p *parser) clangLoopPragma(words []string) bool {
	lanes, copies := 0, 1
	for _, c := range clausesOf(words) {
		switch {
		case c.is("vectorize", "disable"), c.is("vectorize_width", "1"):
			p.loopHints |= ir.NoVectorize
		case c.is("vectorize", "enable"):
			p.loopHints |= ir.MustVectorize
		case c.is("vectorize", "assume_safety"):
			p.loopHints |= ir.MustVectorize | ir.Independent
		case c.name == "vectorize_width":
			p.loopHints |= ir.MustVectorize
			lanes = c.number()
		case c.name == "interleave_count":
			copies = max(c.number(), 1)
		case c.is("unroll", "disable"), c.is("unroll_count", "1"):
			p.loopHints |= ir.NoUnroll
		case c.args == nil:
			return false
		}
	}
	if lanes > 0 {
		p.loopHints = p.loopHints.WithLanes(lanes * copies) // a vector of several registers is how loops are interleaved
	}
	return true
}

// openMPPragma reads a directive of OpenMP, of which only the construct simd counts (OpenMP 5.2, 10.4).
func (p *parser) openMPPragma(words []string) {
	clauses := clausesOf(words)
	start := slices.IndexFunc(clauses, func(c clause) bool { return c.name == "simd" })
	if !p.c.HasOpenMPSIMD() || len(clauses) == 0 {
		return
	}
	switch directive := clauses[0].name; {
	case directive == "atomic", directive == "ordered":
		p.ordersLanes = true
		return
	case directive == "declare", start < 0:
		return
	}
	hints := ir.MustVectorize | ir.Independent
	for _, c := range clauses[start+1:] {
		switch c.name {
		case "simdlen":
			hints = hints.WithLanes(c.number())
		case "aligned", "nontemporal":
		default:
			// The others limit the promise, or give each lane a copy of a variable, which may be an array.
			hints &^= ir.Independent
		}
	}
	p.loopHints |= hints
}

// keepLanesInOrder takes back what pragmas have allowed, if some statement must be run by one lane after
// another. That may be in any function that a loop calls, and which is inlined, so it holds for all loops.
func (p *parser) keepLanesInOrder() {
	if !p.ordersLanes {
		return
	}
	for _, loop := range p.hintedLoops {
		loop.Hints &^= ir.MustVectorize | ir.Independent
	}
}
