package main

import (
	"fmt"

	"gocc/ir"
)

// A path is one run of a rule's code on an instruction of which nothing is known at first.
// Each question that the code asks is answered by a choice, and running it with every
// sequence of choices covers every instruction.
type path struct {
	*program
	types []*ir.Type // those that a value may have

	choices []choice
	made    int // how many of them this run has used
	facts   []*term
	decided map[*term]bool

	root   *value
	values []*value // those that existed before the rule
	built  []*value
	depth  int // of calls
}

type choice struct{ taken, options int }

// choose returns a number below options.
func (p *path) choose(options int) int {
	if options == 0 {
		panic(stop{kind: impossible})
	}
	if p.made == len(p.choices) {
		p.choices = append(p.choices, choice{0, options})
	}
	p.made++
	return p.choices[p.made-1].taken
}

func oneOf[T any](p *path, options ...T) T { return options[p.choose(len(options))] }

// nextChoices returns the choices that start the path after this one, or nil if it was the last.
func (p *path) nextChoices() []choice {
	for i := len(p.choices) - 1; i >= 0; i-- {
		p.choices[i].taken++
		if p.choices[i].taken < p.choices[i].options {
			return p.choices[:i+1]
		}
	}
	return nil
}

func (p *path) assume(fact *term) {
	switch {
	case fact == always:
	case fact.op == "=" && fact.args[0].op == opUnknown && fact.args[0].width > 0 && fact.args[1].isConstant():
		*fact.args[0] = *fact.args[1] // wherever it is used, so that what follows can be folded
	default:
		p.facts = append(p.facts, fact)
	}
}

// decide chooses whether condition holds.
func (p *path) decide(condition *term) bool {
	if condition.isConstant() {
		return condition == always
	}
	holds, known := p.decided[condition]
	if !known {
		holds = oneOf(p, true, false)
		p.decided[condition] = holds
		if holds {
			p.assume(condition)
		} else {
			p.assume(not(condition))
		}
	}
	return holds
}

// known returns a number that must not vary, such as an operand's index or the size of a type.
func known(x any) int {
	t := x.(*term)
	if !t.isConstant() {
		panic(beyond("it computes a size or an index from an operand"))
	}
	return int(t.signed())
}

// A stop is the panic that ends a path early.
type stop struct {
	kind   stopKind
	reason string
}

type stopKind int

const (
	impossible stopKind = iota + 1 // no instruction takes this path
	notInteger                     // the rule is about other types
	notModelled
	malformed // the rule makes IR that is not valid
)

func beyond(format string, args ...any) stop { return stop{notModelled, fmt.Sprintf(format, args...)} }
