package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// An answer says whether some values make all of a list of terms true.
type answer string

const (
	satisfiable   answer = "sat"
	unsatisfiable answer = "unsat"
	undecided     answer = "unknown"
)

// A method is a way for z3 to go about a question. Its effort is in z3's
// own units, which unlike time are the same on every machine.
type method struct {
	theory  theory
	command string
	effort  int
}

const multiplyOut = "(check-sat-using (then simplify solve-eqs (using-params simplify :som true) qfbv))"

var (
	bitByBit     = method{bitVectors, multiplyOut, 5_000_000}
	overIntegers = method{integers, "(check-sat-using (then simplify solve-eqs smt))", 100_000}
)

// The methods for each kind of question, the quickest first.
var (
	usualMethods = []method{bitByBit}
	// overflowMethods are for sums that must not wrap.
	overflowMethods = []method{overIntegers, bitByBit}
	// nonlinearMethods are for products and quotients.
	nonlinearMethods = []method{
		{polynomials, multiplyOut, 30_000},
		{bitVectors, multiplyOut, 100_000},
		overIntegers,
		{integers, "(check-sat-using qfnra-nlsat)", 2_000_000},
		bitByBit,
	}
)

// patience is in milliseconds. It stops a method that fails to count its effort.
const patience = 20_000

// A solver is a running z3.
type solver struct {
	process *exec.Cmd
	in      io.WriteCloser
	out     *bufio.Reader
	answers map[string]answer
}

func startSolver() (*solver, error) {
	process := exec.Command("z3", "-in")
	in, err := process.StdinPipe()
	if err != nil {
		return nil, err
	}
	out, err := process.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := process.Start(); err != nil {
		return nil, fmt.Errorf("%w; install the z3 package", err)
	}
	return &solver{process: process, in: in, out: bufio.NewReader(out), answers: map[string]answer{}}, nil
}

func (s *solver) close() error { return errors.Join(s.in.Close(), s.process.Wait()) }

// A solverError is a failure to talk to z3, which ends the work on a rule.
type solverError struct{ error }

// ask sends commands, and returns all that they print.
func (s *solver) ask(commands string) string {
	const end = "end of the reply"
	if _, err := fmt.Fprintf(s.in, "%s\n(echo %q)\n", commands, end); err != nil {
		panic(solverError{err})
	}
	var reply strings.Builder
	for {
		line, err := s.out.ReadString('\n')
		if err != nil {
			panic(solverError{err})
		}
		if strings.Contains(line, end) {
			return strings.TrimSpace(reply.String())
		}
		reply.WriteString(line)
	}
}

func (s *solver) run(m method, question *script) answer {
	logic := "QF_BV"
	if m.theory == integers {
		logic = "QF_NIA"
	}
	options := fmt.Sprintf("(set-option :rlimit %d) (set-option :timeout %d) (set-logic %s)\n", m.effort, patience, logic)
	reply := s.ask("(reset)" + options + question.String() + m.command)
	switch result := answer(reply); result {
	case satisfiable, unsatisfiable, undecided:
		return result
	}
	panic(solverError{fmt.Errorf("z3 says: %s", reply)})
}

// check reports whether the terms can all be true.
func (s *solver) check(terms []*term) answer {
	if and(terms...) == never {
		return unsatisfiable
	}
	question := newScript(bitVectors, terms)
	result, known := s.answers[question.String()]
	if known {
		return result
	}
	switch {
	case isNonlinear(question):
		result = s.checkByCases(terms)
	case isWideArithmetic(question):
		result = s.try(overflowMethods, terms)
	default:
		result = s.try(usualMethods, terms)
	}
	if result == undecided {
		result = s.checkByAmounts(terms, question)
	}
	s.answers[question.String()] = result
	return result
}

// checkByAmounts tries each value of the first unknown shift amount by itself, and then all that are too large.
func (s *solver) checkByAmounts(terms []*term, question *script) answer {
	first := slices.IndexFunc(question.terms, func(t *term) bool {
		isShift := t.op == "bvshl" || t.op == "bvlshr" || t.op == "bvashr"
		return isShift && t.args[1].op == opUnknown
	})
	if first < 0 {
		return undecided
	}
	amount := question.terms[first].args[1]
	for n := range amount.width + 1 {
		condition := equal(amount, number(amount.width, uint64(n)))
		if n == amount.width {
			condition = atMost(number(amount.width, uint64(n)), amount, false)
		}
		if result := s.try(usualMethods, append(slices.Clip(terms), condition)); result != unsatisfiable {
			return result
		}
	}
	return unsatisfiable
}

// checkByCases takes the alternatives of the last term one by one, since each may need another theory.
func (s *solver) checkByCases(terms []*term) answer {
	last := len(terms) - 1
	cases := terms[last:]
	if terms[last].op == "or" {
		cases = terms[last].args
	}
	for _, alternative := range cases {
		if result := s.try(nonlinearMethods, append(terms[:last:last], alternative)); result != unsatisfiable {
			return result
		}
	}
	return unsatisfiable
}

func (s *solver) try(methods []method, terms []*term) answer {
	for _, m := range methods {
		// The integers leave some operations open, so their counterexample may be none.
		result := s.run(m, newScript(m.theory, terms))
		if result == unsatisfiable || result == satisfiable && m.theory == bitVectors {
			return result
		}
	}
	return undecided
}

// isNonlinear reports whether a question has a product or quotient of unknowns.
func isNonlinear(question *script) bool {
	for _, t := range question.terms {
		switch t.op {
		case "bvmul", "bvudiv", "bvurem", "bvsdiv", "bvsrem":
			if !t.args[1].isConstant() {
				return true
			}
		}
	}
	return false
}

// isWideArithmetic reports whether a question is about overflow in wide numbers, and not about their bits.
func isWideArithmetic(question *script) bool {
	found := false
	for _, t := range question.terms {
		switch t.op {
		case "bvand", "bvor", "bvxor", "bvshl", "bvlshr", "bvashr":
			return false
		case opSignedOverflow, opUnsignedOverflow:
			found = found || t.args[0].width > 8
		}
	}
	return found
}

var printedValue = regexp.MustCompile(`(true|false|#x[0-9a-f]+|#b[01]+)\)\)$`)

// model returns the values of the observed terms in some case where all of terms are true, as they must be able to be.
func (s *solver) model(terms, observed []*term) map[*term]uint64 {
	question := newScript(bitVectors, terms)
	for _, t := range observed {
		question.name(t)
	}
	s.run(method{bitVectors, multiplyOut, 0}, question) // with no limit
	values := map[*term]uint64{}
	for _, t := range observed {
		reply := s.ask("(get-value (" + question.name(t) + "))")
		match := printedValue.FindStringSubmatch(reply)
		if match == nil {
			panic(solverError{fmt.Errorf("z3 says: %s", reply)})
		}
		text := strings.NewReplacer("true", "1", "false", "0", "#", "0").Replace(match[1])
		values[t], _ = strconv.ParseUint(text, 0, 64) // the pattern has checked it
	}
	return values
}
