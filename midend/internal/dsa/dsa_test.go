package dsa_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"gocc/ir"
	"gocc/ir/diag"
	"gocc/ir/pass"
	"gocc/ir/text"
	"gocc/midend/internal/dsa"
)

const functions = 4

// randomProgram returns functions without branches that move pointers about. Each calls only those before it.
func randomProgram(random *rand.Rand) string {
	var w strings.Builder
	w.WriteString("@root = internal global [4 x ptr] zeroinitializer\ndeclare ptr @malloc(i64)\n")
	for f := range functions {
		values, linkage, params := []string{"%a", "%b"}, "internal", "ptr %a, ptr %b"
		if f == functions-1 {
			values, linkage, params = nil, "", ""
		}
		fmt.Fprintf(&w, "define %s ptr @f%d(%s) {\n", linkage, f, params)
		pointer := func() string {
			if random.IntN(30) == 0 {
				return "@root"
			}
			return values[random.IntN(len(values))]
		}
		for i := range 4 + random.IntN(12) {
			v := fmt.Sprintf("%%v%d", i)
			switch kind := random.IntN(12); {
			case kind < 3 || len(values) < 2:
				fmt.Fprintf(&w, "%s = call ptr @malloc(i64 32)\n", v)
			case kind < 5:
				fmt.Fprintf(&w, "%s = getelementptr ptr, ptr %s, i64 %d\n", v, pointer(), random.IntN(4)-1)
			case kind < 7:
				fmt.Fprintf(&w, "%s = load ptr, ptr %s\n", v, pointer())
			case kind == 7:
				fmt.Fprintf(&w, "%s = select i1 %t, ptr %s, ptr %s\n", v, random.IntN(2) == 0, pointer(), pointer())
			case kind < 10 && f > 0:
				fmt.Fprintf(&w, "%s = call ptr @f%d(ptr %s, ptr %s)\n", v, random.IntN(f), pointer(), pointer())
			default:
				fmt.Fprintf(&w, "store ptr %s, ptr %s\n", pointer(), pointer())
				continue
			}
			values = append(values, v)
		}
		fmt.Fprintf(&w, "ret ptr %s\n}\n", pointer())
	}
	return w.String()
}

// An address is an offset in an object, numbered from 1. Object 0 is what null and uninitialized pointers lead to.
type address struct{ object, offset int64 }

// A machine runs such a program, and shows each call's pointers to observe as it ends.
type machine struct {
	memory  map[address]address
	objects int64
	observe func(pointers map[*ir.Value]address)
}

func (m *machine) call(f *ir.Func, args ...address) (result address) {
	const root = -1
	pointers := map[*ir.Value]address{f.Module().Lookup("root").Address(): {object: root}}
	for i, param := range f.Params {
		pointers[param] = args[i]
	}
	for v := range f.Instrs() {
		arg := func(i int) address { return pointers[v.Arg(i)] }
		switch {
		case v.Op == ir.OpGEP:
			pointers[v] = address{arg(0).object, arg(0).offset + v.Arg(1).Int()}
		case v.Op == ir.OpLoad:
			pointers[v] = m.memory[arg(0)]
		case v.Op == ir.OpStore && arg(1).object != 0:
			m.memory[arg(1)] = arg(0)
		case v.Op == ir.OpSelect:
			pointers[v] = arg(2 - int(v.Arg(0).Uint()))
		case v.Op == ir.OpCall && v.Callee().IsDeclaration():
			m.objects++
			pointers[v] = address{object: m.objects}
		case v.Op == ir.OpCall:
			pointers[v] = m.call(v.Callee(), arg(1), arg(2))
		case v.Op == ir.OpRet:
			result = arg(0)
		}
	}
	m.observe(pointers)
	return result
}

// withGraphs is a pass that hands on the result of an analysis.
type withGraphs func(*dsa.Program)

func (withGraphs) Name() string { return "with-graphs" }

func (use withGraphs) Run(m *ir.Module, am *pass.ModuleAnalyses) pass.Preserved {
	use(dsa.TopDown.Result(m, am))
	return pass.PreserveAll()
}

func TestPointersToOneObjectShareANode(t *testing.T) {
	together, apart := 0, 0
	for seed := range uint64(2000) {
		source := randomProgram(rand.New(rand.NewPCG(seed, 0)))
		m, err := text.Parse("test.ll", source, new(diag.Reporter))
		if err != nil {
			t.Fatal(err, source)
		}
		var program *dsa.Program
		if err := pass.Run(withGraphs(func(p *dsa.Program) { program = p }), m, pass.Config{Jobs: 1}); err != nil {
			t.Fatal(err)
		}
		vm := machine{memory: map[address]address{}}
		vm.observe = func(pointers map[*ir.Value]address) {
			for p, at := range pointers {
				for q, other := range pointers {
					switch n, m := program.NodeOf(p), program.NodeOf(q); {
					case p == q || n == nil || m == nil || at.object == 0:
					case n == m || n.Flags&m.Flags&dsa.External != 0:
						together++
					case at.object == other.object:
						t.Fatalf("%%%s and %%%s point to one object, but to different nodes\n%s", p.Name, q.Name, source)
					default:
						apart++
					}
				}
			}
		}
		vm.call(m.Lookup(fmt.Sprint("f", functions-1)).Func)
	}
	if apart < together/2 {
		t.Errorf("only %d pairs were told apart, and %d were not", apart, together)
	}
}
