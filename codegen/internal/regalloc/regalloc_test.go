package regalloc

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gocc/ir"
	"gocc/ir/pass"
	"gocc/mir"
)

// The test machine has five registers, of which a call keeps two.
const (
	opConstant = mir.FirstTargetOpcode + iota
	opMix      // def, use, use
	opAdd      // def, tied, use; commutes, and may update memory
	opEarly    // an early def, use
	opCall     // def in r1, uses in r2 and r1
	opBranch
	opReturn
)

const anyPlace = mir.Register | mir.Memory

var machine = &mir.Target{
	Instrs: append(mir.GenericInstrs(),
		mir.Desc{Name: "CONSTANT", Traits: mir.Move, Operands: []mir.OperandDesc{{Role: mir.Def, Kinds: anyPlace}, {Kinds: mir.Immediate}}},
		mir.Desc{Name: "MIX", Operands: []mir.OperandDesc{{Role: mir.Def, Kinds: mir.Register}, {Kinds: mir.Register}, {Kinds: anyPlace}}},
		mir.Desc{Name: "ADD", Traits: mir.Commutes, Operands: []mir.OperandDesc{{Role: mir.Def, Kinds: anyPlace}, {Role: mir.Tied, Kinds: anyPlace}, {Kinds: anyPlace}}},
		mir.Desc{Name: "EARLY", Operands: []mir.OperandDesc{{Role: mir.EarlyDef, Kinds: mir.Register}, {Kinds: mir.Register}}},
		mir.Desc{Name: "CALL", Traits: mir.Call | mir.Variadic},
		mir.Desc{Name: "BRANCH", Traits: mir.Terminator, Operands: []mir.OperandDesc{{Kinds: anyPlace}}},
		mir.Desc{Name: "RETURN", Traits: mir.Terminator | mir.Variadic}),
	Regs: []string{"", "r1", "r2", "r3", "r4", "r5"}, Conds: []string{"always"},
	Classes:     []mir.RegClass{{Name: "word", Size: 8, Order: []mir.Reg{1, 2, 3, 4, 5}}},
	CalleeSaved: mir.SetOf(4, 5), StackAlign: 8,
}

// A writer makes a random function of nested loops and branches, over variables that are all live throughout.
type writer struct {
	*rand.Rand
	f         *mir.Func
	block     *mir.Block
	variables []mir.Reg
}

func randomFunction(seed uint64) *mir.Func {
	source := ir.NewModule("").NewFunc("f", ir.FuncType(ir.Void, nil, false))
	w := &writer{Rand: rand.New(rand.NewPCG(seed, 0)), f: &mir.Func{IR: source, Target: machine}}
	w.block = w.f.NewBlock(1)
	for range 2 + w.IntN(8) {
		w.variables = append(w.variables, w.define(opConstant, mir.Def, mir.ImmOp(w.Int64())))
	}
	w.statements(3)
	result := w.variables[0]
	for _, r := range w.variables[1:] {
		result = w.define(opMix, mir.Def, mir.RegOp(result), mir.RegOp(r))
	}
	w.add(opReturn, mir.RegOp(result).In(1))
	return w.f
}

func (w *writer) add(op mir.Opcode, ops ...mir.Operand) {
	w.block.Instrs = append(w.block.Instrs, mir.Instr{Op: op, Width: 8, Ops: ops})
}

func (w *writer) define(op mir.Opcode, role mir.Role, uses ...mir.Operand) mir.Reg {
	r := w.f.NewVirtual(0, 8)
	w.add(op, append([]mir.Operand{mir.RegOp(r).As(role)}, uses...)...)
	return r
}

func (w *writer) any() mir.Operand { return mir.RegOp(w.variables[w.IntN(len(w.variables))]) }

func (w *writer) statements(depth int) {
	for range 1 + w.IntN(6) {
		to := &w.variables[w.IntN(len(w.variables))]
		switch choice := w.IntN(8 + 2*min(depth, 1)); choice {
		case 0:
			*to = w.any().Reg // which makes cycles among the phis
		case 1:
			*to = w.define(opConstant, mir.Def, mir.ImmOp(w.Int64()))
		case 2:
			*to = w.define(opEarly, mir.EarlyDef, w.any())
		case 3:
			*to = w.define(opCall, mir.Def, w.any().In(2), w.any().In(1))
			call := w.block.Terminator()
			call.Ops[0], call.Clobbers = call.Ops[0].In(1), mir.SetOf(1, 2, 3)
		case 4, 5:
			*to = w.define(opMix, mir.Def, w.any(), w.any())
		case 6, 7:
			*to = w.define(opAdd, mir.Def, w.any().As(mir.Tied), w.any())
		case 8:
			w.diamond(depth - 1)
		default:
			w.loop(depth - 1)
		}
	}
}

// fork ends the block in a branch to two new ones.
func (w *writer) fork(firstFreq, secondFreq float32) (first, second *mir.Block) {
	w.add(opBranch, w.any())
	first, second = w.f.NewBlock(firstFreq), w.f.NewBlock(secondFreq)
	w.block.AddSucc(first, 0.5)
	w.block.AddSucc(second, 0.5)
	return first, second
}

func (w *writer) jump(to *mir.Block) {
	w.add(mir.Jump)
	w.block.AddSucc(to, 1)
}

func (w *writer) diamond(depth int) {
	freq, before := w.block.Freq, slices.Clone(w.variables)
	first, second := w.fork(freq*0.9, freq*0.1)
	w.block = first
	w.statements(depth)
	firstEnd, afterFirst := w.block, w.variables
	w.block, w.variables = second, before
	w.statements(depth)
	join := w.f.NewBlock(freq)
	w.jump(join)
	w.block = firstEnd
	w.jump(join)
	w.block = join
	for i, r := range w.variables {
		if r != afterFirst[i] {
			w.variables[i] = w.define(mir.Phi, mir.Def, mir.RegOp(r), mir.RegOp(afterFirst[i]))
		}
	}
}

func (w *writer) loop(depth int) {
	freq := w.block.Freq
	header := w.f.NewBlock(8 * freq)
	w.jump(header)
	w.block = header
	var carried []int
	for i, r := range w.variables {
		if w.IntN(3) > 0 {
			carried = append(carried, i)
			w.variables[i] = w.define(mir.Phi, mir.Def, mir.RegOp(r), mir.Operand{})
		}
	}
	w.statements(depth)
	latch, exit := w.fork(7*freq, freq)
	for phi, i := range carried {
		header.Instrs[phi].Ops[2] = mir.RegOp(w.variables[i])
	}
	w.block = latch
	w.jump(header)
	w.block = exit
}

// execute runs a function before or after allocation, and returns what its branches and its return have read.
// The branches follow a fixed pattern, so that every run ends.
func execute(f *mir.Func) (trace []int64) {
	type cell struct {
		reg  mir.Reg
		slot mir.Ref
	}
	cells, pattern := map[cell]int64{}, rand.New(rand.NewPCG(1, 2))
	at := func(o mir.Operand) cell { return cell{o.Reg, o.Ref} }
	read := func(o mir.Operand) int64 { return cells[at(o)] + o.Imm }
	for pred, b := (*mir.Block)(nil), f.Blocks[0]; ; {
		var incoming []int64
		for _, phi := range b.Phis() {
			incoming = append(incoming, read(phi.Ops[1+slices.Index(b.Preds, pred)]))
		}
		next := 0
		for i, in := range b.Instrs {
			switch ops := in.Ops; in.Op {
			case mir.Phi:
				cells[at(ops[0])] = incoming[i]
			case mir.Copy, opConstant:
				cells[at(ops[0])] = read(ops[1])
			case opAdd:
				cells[at(ops[0])] = read(ops[1]) + read(ops[2])
			case opEarly:
				cells[at(ops[0])] = 7
				cells[at(ops[0])] ^= read(ops[1])
			case opMix, opCall:
				result := 31*read(ops[1]) ^ read(ops[2])
				for r := range in.Clobbers.All() {
					cells[cell{reg: r}] = -1
				}
				cells[at(ops[0])] = result
			case opBranch:
				trace = append(trace, read(ops[0]))
				next = pattern.IntN(2)
			case opReturn:
				return append(trace, read(ops[0]))
			}
		}
		pred, b = b, b.Succs[next]
	}
}

// A machinePass runs a function on a machine function, with an analysis manager.
type machinePass func(*pass.FunctionAnalyses)

func (machinePass) Name() string { return "test" }

func (p machinePass) Run(_ *ir.Func, am *pass.FunctionAnalyses) pass.Preserved {
	p(am)
	return pass.PreserveAll()
}

func allocate(t *testing.T, f *mir.Func, options Options) {
	ir.AtEnd(f.IR.NewBlock("")).Ret(nil)
	run := machinePass(func(am *pass.FunctionAnalyses) { New(options).Run(f, mir.NewAnalyses(f, am)) })
	if err := pass.Run(pass.ForEachFunction(run), f.IR.Module(), pass.Config{}); err != nil {
		t.Fatal(err)
	}
}

func TestAllocationKeepsMeaning(t *testing.T) {
	for seed := range uint64(1000) {
		f := randomFunction(seed)
		f.Frame.ReturnsTwice = seed%10 == 0
		if err := f.Verify(); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		want := execute(f)
		allocate(t, f, Options{Fast: seed%4 == 0, Check: true})
		if err := f.Verify(); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		if !slices.Equal(execute(f), want) {
			t.Fatalf("seed %d: the allocated function computes something else", seed)
		}
	}
}

// faults are ways in which an allocator could go wrong. Each spoils one instruction, and reports whether it applied.
var faults = map[string]func(in *mir.Instr, isOriginal bool) bool{
	"a move is left out": func(in *mir.Instr, isOriginal bool) bool {
		if isOriginal || in.Op != mir.Copy {
			return false
		}
		in.Ops[1] = in.Ops[0].As(mir.Use)
		return true
	},
	"a reload reads another slot": func(in *mir.Instr, _ bool) bool {
		if in.Op != mir.Copy || in.Ops[1].Ref >= -1 {
			return false
		}
		in.Ops[1].Ref++
		return true
	},
	"another constant is made again": func(in *mir.Instr, isOriginal bool) bool {
		if isOriginal || in.Op != opConstant {
			return false
		}
		in.Ops[1].Imm++
		return true
	},
	"an operand is in another register": func(in *mir.Instr, _ bool) bool { return in.Op == opMix && nextRegister(&in.Ops[1]) },
	"a result goes to another register": func(in *mir.Instr, _ bool) bool { return in.Op == opMix && nextRegister(&in.Ops[0]) },
	"a call destroys more": func(in *mir.Instr, _ bool) bool {
		in.Clobbers |= in.Clobbers << 2
		return in.Op == opCall
	},
}

func nextRegister(o *mir.Operand) bool {
	o.Reg = o.Reg%5 + 1
	return true
}

// TestCheckerCatchesFaults plants faults in allocated code. Whenever one changes what the code computes, the checker must object.
func TestCheckerCatchesFaults(t *testing.T) {
	for name, plant := range faults {
		harmful := 0
		for seed := range uint64(150) {
			f := randomFunction(seed)
			want := execute(f)
			a := new(allocator)
			a.plan(f, Options{Check: true})
			checker := a.emit()
			var sites []site
			for _, b := range f.Blocks {
				for i := range b.Instrs {
					sites = append(sites, site{b.ID, i})
				}
			}
			for i := range sites {
				at := sites[(i+int(seed)*7)%len(sites)]
				isOriginal := slices.ContainsFunc(checker.events[at], func(e event) bool { return e.to == nil && !e.erased })
				if plant(&f.Blocks[at.block].Instrs[at.index], isOriginal) {
					break
				}
			}
			complaint := panicOf(checker.check)
			if slices.Equal(execute(f), want) {
				continue
			}
			harmful++
			if !strings.Contains(complaint, "wrong allocation") {
				t.Errorf("seed %d: the checker does not notice that %s", seed, name)
			}
		}
		if harmful < 10 {
			t.Errorf("only %d functions went wrong when %s", harmful, name)
		}
	}
}

// TestCheckerKnowsEarlyResults has the allocator overlook that a result is written early.
func TestCheckerKnowsEarlyResults(t *testing.T) {
	harmful := 0
	for seed := range uint64(300) {
		f := randomFunction(seed)
		want := execute(f)
		setRoles := func(role mir.Role) {
			for _, b := range f.Blocks {
				for _, in := range b.Instrs {
					if in.Op == opEarly {
						in.Ops[0].Role = role
					}
				}
			}
		}
		setRoles(mir.Def)
		a := new(allocator)
		a.plan(f, Options{Check: true})
		setRoles(mir.EarlyDef)
		checker := a.emit()
		complaint := panicOf(checker.check)
		if !slices.Equal(execute(f), want) {
			harmful++
			if !strings.Contains(complaint, "wrong allocation") {
				t.Errorf("seed %d: the checker does not notice", seed)
			}
		}
	}
	if harmful < 10 {
		t.Errorf("only %d functions went wrong", harmful)
	}
}

func panicOf(do func()) (message string) {
	defer func() { message = fmt.Sprint(recover()) }()
	do()
	return ""
}

// TestMinimumCut compares the network's cut with the least of all cuts.
func TestMinimumCut(t *testing.T) {
	const nodes = 7
	for seed := range uint64(500) {
		random := rand.New(rand.NewPCG(seed, 0))
		var net network
		net.resize(nodes)
		net.clear()
		var costs []func(inside func(int32) bool) float32
		paidIf := func(amount float32, when func(inside func(int32) bool) bool) {
			costs = append(costs, func(inside func(int32) bool) float32 { return map[bool]float32{true: amount}[when(inside)] })
		}
		for range 16 {
			x, y, amount := random.Int32N(nodes), random.Int32N(nodes), float32(random.IntN(9))
			switch random.IntN(4) {
			case 0:
				net.pull(x, amount)
				paidIf(amount, func(inside func(int32) bool) bool { return !inside(x) })
			case 1:
				net.push(x, amount)
				paidIf(amount, func(inside func(int32) bool) bool { return inside(x) })
			default:
				net.link(x, y, amount, 1)
				paidIf(amount, func(inside func(int32) bool) bool { return inside(x) && !inside(y) })
				paidIf(1, func(inside func(int32) bool) bool { return inside(y) && !inside(x) })
			}
		}
		total := func(inside func(int32) bool) (sum float32) {
			for _, cost := range costs {
				sum += cost(inside)
			}
			return sum
		}
		least := never
		for set := range 1 << nodes {
			least = min(least, total(func(node int32) bool { return set>>node&1 == 1 }))
		}
		cut, _ := net.minimumCut(unbounded)
		if chosen := total(func(node int32) bool { return net.inside[node] }); cut != least || chosen != least {
			t.Errorf("seed %d: the cut is said to be %g and is %g, but the least is %g", seed, cut, chosen, least)
		}
	}
}
