package main

import (
	"fmt"
	"go/types"
	"slices"

	"gocc/ir"
)

// A verdict is what became of a rule.
type verdict int

const (
	proved verdict = iota
	testedOnly
	refuted
	otherTypes // it is about floating-point values, vectors or aggregates
)

type outcome struct {
	verdict verdict
	reason  string
}

// maxPaths bounds the runs of one rule's code at one width.
const maxPaths = 200_000

// A proof is the work on one rule.
type proof struct {
	*program
	solver *solver
	rule   *rule
	bits   int  // the greatest width being tried
	fires  bool // some instruction is known to be rewritten, so the proof is not empty
}

// prove shows that whatever a rule yields refines the instruction that it matched, for all
// types of up to maxBits. The narrow ones come first, since their counterexamples read best.
func (p *program) prove(r *rule, s *solver, maxBits int) (result outcome, err error) {
	defer func() {
		switch problem := recover().(type) {
		case nil:
		case solverError:
			err = fmt.Errorf("%s: %w", r.name, problem.error)
		default:
			panic(fmt.Sprintf("%s: %v", r.name, problem))
		}
	}()
	work := &proof{program: p, solver: s, rule: r}
	allowed := []*ir.Type{ir.I1}
	for work.bits = 8; work.bits <= maxBits; work.bits *= 2 {
		allowed = append(allowed, ir.Int(work.bits))
		if work.bits == ir.Ptr.Bits {
			allowed = append(allowed, ir.Ptr)
		}
		if result := work.allPaths(allowed); result.verdict != proved {
			return result, nil
		}
	}
	if !work.fires {
		return outcome{verdict: otherTypes}, nil
	}
	return outcome{verdict: proved}, nil
}

func (w *proof) allPaths(allowed []*ir.Type) outcome {
	var choices []choice
	for range maxPaths {
		p := &path{program: w.program, types: allowed, choices: choices, decided: map[*term]bool{}}
		if result := w.onePath(p); result.verdict != proved {
			return result
		}
		choices = p.nextChoices()
		if choices == nil {
			return outcome{verdict: proved}
		}
	}
	return outcome{testedOnly, "its Go has too many paths"}
}

func (w *proof) onePath(p *path) outcome {
	result, stopped := p.run(w.rule)
	switch stopped.kind {
	case impossible:
		return outcome{verdict: proved}
	case notInteger:
		return outcome{verdict: otherTypes}
	case notModelled:
		if w.solver.check(p.facts) == unsatisfiable {
			return outcome{verdict: proved}
		}
		return outcome{testedOnly, stopped.reason}
	case malformed:
		return w.ruleOut(p, always, nil, " "+stopped.reason)
	}
	if result == nil {
		return outcome{verdict: proved}
	}
	w.fires = w.fires || w.solver.run(bitByBit, newScript(bitVectors, p.facts)) == satisfiable
	return w.ruleOut(p, p.failsToRefine(result), result, "")
}

// ruleOut shows that wrong cannot be true on the path.
func (w *proof) ruleOut(p *path, wrong *term, result *value, reason string) outcome {
	question := append(slices.Clone(p.facts), wrong)
	switch w.solver.check(question) {
	case unsatisfiable:
		return outcome{verdict: proved}
	case satisfiable:
		return outcome{refuted, reason + p.counterexample(w.solver, question, result)}
	}
	return outcome{testedOnly, fmt.Sprintf("z3 gives up at %d bits", w.bits)}
}

// run returns what the rule yields, or nil if it does not match, or why the path ended early.
func (p *path) run(r *rule) (result *value, stopped stop) {
	defer func() {
		switch reason := recover().(type) {
		case nil:
		case stop:
			stopped = reason
		default:
			panic(reason)
		}
	}()
	p.root = p.newValue(oneOf(p, slices.DeleteFunc(slices.Clone(p.types), func(t *ir.Type) bool { return !mayYield(r.op, t) })...))
	p.settle(p.root, r.op)
	p.operands(p.root)
	f := &frame{path: p, variables: map[types.Object]any{}}
	f.assign(r.function.Recv.List[0].Names[0], nil)
	f.assign(r.function.Type.Params.List[0].Names[0], p.root)
	if f.statement(r.body) != returns {
		return nil, stop{}
	}
	result, _ = f.result.([]any)[0].(*value)
	switch {
	case result == nil || result.typ != p.root.typ:
		panic(stop{malformed, "its result is nil or has the wrong type"})
	case result == p.root:
		result = p.like(result, result.typ, p.operands(result))
	}
	if r.op == ir.OpICmp {
		p.predicate(p.root)
	}
	p.defineValues()
	return result, stop{}
}

// failsToRefine says that result may not replace the matched instruction.
func (p *path) failsToRefine(result *value) *term {
	var faults []*term
	for _, v := range p.built {
		faults = append(faults, v.undefined)
		for i, bit := range v.flags {
			faults = append(faults, and(bit, truth(allowedFlags[v.op]>>i&1 == 0)))
		}
	}
	agrees := equal(result.bits, p.root.bits)
	if p.root.op != ir.OpIntToPtr { // which may stand for a pointer into any object
		agrees = and(agrees, result.sharesObject(p.root.meaning))
	}
	// The rule may choose what an undef was. If its result is just another operand, it has chosen that.
	for _, v := range p.values {
		if v.op == ir.OpUndef && v.typ == result.typ && result.args == nil {
			p.assume(and(equal(v.bits, result.bits), v.sharesObject(result.meaning)))
		}
	}
	matters := not(p.root.poison)
	return or(or(faults...), and(matters, result.poison), and(matters, not(agrees)))
}
