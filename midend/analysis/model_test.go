package analysis_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"gocc/ir"
	"gocc/ir/diag"
	"gocc/ir/pass"
	"gocc/ir/text"
)

// The tests of this package ask an analysis about small random functions, and
// compare its answer with what happens for every input.

func seeded(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 0)) }

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// parse returns the function @f of a module, and its parameters and instructions by name.
func parse(t *testing.T, source string) (*ir.Func, map[string]*ir.Value) {
	t.Helper()
	var rep diag.Reporter
	m, err := text.Parse("test.ll", source, &rep)
	if err != nil {
		var messages strings.Builder
		t.Fatal(rep.Flush(&messages), messages.String())
	}
	f, named := m.Lookup("f").Func, map[string]*ir.Value{}
	for _, param := range f.Params {
		named[param.Name] = param
	}
	for v := range f.Instrs() {
		named[v.Name] = v
	}
	return f, named
}

// inspection is a pass that only looks.
type inspection func(*pass.FunctionAnalyses)

func (inspection) Name() string { return "inspection" }

func (look inspection) Run(_ *ir.Func, am *pass.FunctionAnalyses) pass.Preserved {
	look(am)
	return pass.PreserveAll()
}

// inspect calls look with the analyses of f, which is the only function of its module.
func inspect(t *testing.T, f *ir.Func, look inspection) {
	t.Helper()
	if err := pass.Run(pass.ForEachFunction(look), f.Module(), pass.Config{Jobs: 1}); err != nil {
		t.Fatal(err)
	}
}

var predicates = []ir.Pred{ir.EQ, ir.NE, ir.UGT, ir.UGE, ir.ULT, ir.ULE, ir.SGT, ir.SGE, ir.SLT, ir.SLE}

// holds compares two bytes.
func holds(pred ir.Pred, x, y uint8) bool {
	a, b := int(x), int(y)
	if pred.IsSigned() {
		a, b = int(int8(x)), int(int8(y))
	}
	return map[ir.Pred]bool{ir.EQ: a == b, ir.NE: a != b, ir.UGT: a > b, ir.UGE: a >= b, ir.ULT: a < b, ir.ULE: a <= b}[pred.Unsigned()]
}
