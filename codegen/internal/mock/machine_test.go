package mock

import (
	"gocc/codegen/internal/isel"
	"gocc/codegen/internal/legalize"
	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/analysis"
	"gocc/mir"
)

// toy is a machine with four general and five vector registers. Vectors are 64 or 128 bits wide, but
// only 64 can be multiplied or shuffled. Addresses have no index, and no instruction has an operand in memory.
type toy struct{}

const (
	general mir.Class = iota
	vector
)

// Each instruction does to registers what an instruction of the IR does.
const (
	constant = mir.FirstTargetOpcode + iota
	compute
	branch
	ret
)

var toyMachine = &mir.Target{
	Instrs: append(mir.GenericInstrs(),
		mir.Desc{Name: "CONSTANT", Traits: mir.Variadic},
		mir.Desc{Name: "COMPUTE", Traits: mir.Variadic | mir.Effect},
		mir.Desc{Name: "BRANCH", Traits: mir.Variadic | mir.Terminator},
		mir.Desc{Name: "RET", Traits: mir.Variadic | mir.Terminator}),
	Regs:  []string{"", "a", "b", "c", "d", "v0", "v1", "v2", "v3", "v4"},
	Conds: []string{"always"},
	Classes: []mir.RegClass{
		general: {Name: "general", Size: 8, Order: []mir.Reg{1, 2, 3, 4}},
		vector:  {Name: "vector", Size: 16, Order: []mir.Reg{5, 6, 7, 8, 9}},
	},
	StackAlign: 8,
}

func (toy) VectorBits() int                               { return 64 }
func (toy) HasLanewise(ir.Op, *ir.Type) bool              { return false }
func (toy) VectorRegisters() int                          { return 5 }
func (t toy) ForFunction(*ir.Func) analysis.MachineTarget { return t }

func (toy) Cost(_ ir.Op, result, operand *ir.Type) int {
	return (max(result.Bits, operand.Bits, 1) + 63) / 64
}

func (toy) IndexScale(int64) int64               { return 1 }
func (toy) AddsToAddress(int64) bool             { return false }
func (toy) QuickerDivision(*ir.Type) *ir.Type    { return ir.I16 }
func (toy) MultipliesHigh(*ir.Type) bool         { return false }
func (toy) AtomicBytes() int64                   { return 4 }
func (toy) HasAtomic(ir.RMWOp) bool              { return false }
func (toy) WidestMove() int64                    { return 4 }
func (toy) VAListBytes() int64                   { return 8 }
func (toy) Latency(ir.Op) int32                  { return 1 }
func (toy) FitsResultRegisters(*ir.Type) bool    { return true }
func (toy) LoadStackGuard(*ir.Builder) *ir.Value { return ir.ConstInt(ir.I64, 0x5eed) }

func (toy) Types() legalize.Types {
	return legalize.Types{NarrowestVectorBits: 64, WidestVectorBits: 128}
}

func (toy) Supports(v *ir.Value) bool { return !v.Op.IsIntrinsic() || !v.Op.IsLaneWise() }

func (toy) OperationBits(op ir.Op, _ *ir.Type, _ bool) int {
	if op == ir.OpMul || op == ir.OpShuffleVector {
		return 64
	}
	return 128
}

// Convert goes a lane at a time.
func (toy) Convert(b *legalize.Builder, op ir.Op, parts []*ir.Value, lanes int, to *ir.Type, _ bool) (out []*ir.Value) {
	parts = b.Pieces(parts, lanes, 64)
	from, result := parts[0].Type, ir.Vector(to, 64/to.Bits)
	index := func(i int) *ir.Value { return ir.ConstInt(ir.I64, int64(i)) }
	for i := range lanes {
		if i%result.Len == 0 {
			out = append(out, ir.Poison(result))
		}
		lane := b.Cast(op, b.ExtractElement(parts[i/from.Len], index(i%from.Len)), to)
		out[i/result.Len] = b.InsertElement(out[i/result.Len], lane, index(i%result.Len))
	}
	return out
}

func (toy) HasMask(*ir.Type) bool { return false }

func (toy) Blend(*legalize.Builder, *ir.Value, *ir.Value, *ir.Value) *ir.Value { return nil }

func (toy) SignBits(b *legalize.Builder, x *ir.Value) *ir.Value {
	bits := ir.Zero(ir.I32)
	for i := range int64(x.Type.Len) {
		lane := b.ExtractElement(x, ir.ConstInt(ir.I64, i))
		bit := b.Select(b.Cmp(ir.SLT, lane, ir.Zero(lane.Type)), ir.ConstInt(ir.I32, 1<<i), ir.Zero(ir.I32))
		bits = b.Binary(ir.OpOr, 0, bits, bit)
	}
	return bits
}

// A selector makes one instruction of each. Its last operand is an index into meanings.
type selector struct {
	*isel.Selector
	meanings []*ir.Value
}

func (*selector) Name() string { return "toy-isel" }

func (s *selector) Run(f *mir.Func, am *mir.Analyses) pass.Preserved {
	s.Selector = isel.New(f, am, toy{}.Types(), s, isel.Uniform{}, new(isel.Workspace))
	s.Selector.Run()
	return pass.PreserveNone()
}

func (*selector) Register(t *ir.Type) mir.Virtual {
	if t.IsVector() {
		return mir.Virtual{Class: vector, Size: uint8(t.Size())}
	}
	return mir.Virtual{Class: general, Size: 8}
}

func (s *selector) meaning(v *ir.Value) mir.Operand {
	s.meanings = append(s.meanings, v)
	return mir.ImmOp(int64(len(s.meanings) - 1))
}

func (s *selector) Rematerialize(v *ir.Value) (mir.Operand, bool) {
	if !v.IsConst() {
		return mir.Operand{}, false
	}
	result := s.NewRegister(v.Type)
	s.Add(constant, 0, result.As(mir.Def), s.meaning(v))
	return result, true
}

func (s *selector) operands(v *ir.Value) (ops []mir.Operand) {
	for _, arg := range v.Args() {
		ops = append(ops, s.Reg(arg))
	}
	return append(ops, s.meaning(v))
}

func (s *selector) SelectValue(v *ir.Value) {
	ops := s.operands(v)
	if v.Type != ir.Void {
		result := s.NewRegister(v.Type)
		s.Bind(v, result)
		ops = append([]mir.Operand{result.As(mir.Def)}, ops...)
	}
	s.Add(compute, 0, ops...)
}

func (s *selector) SelectTerminator(v *ir.Value) *ir.Value {
	op := branch
	if v.Op == ir.OpRet {
		op = ret
	}
	s.Add(op, 0, s.operands(v)...)
	return v
}

func (s *selector) ReceiveParameters() {
	var defs []mir.Operand
	for i, param := range s.F.IR.Params {
		defs = append(defs, s.Receive(param, param.Type, mir.Reg(1+i)))
	}
	s.Add(mir.Entry, 0, defs...)
}

func (*selector) StartEdge(*ir.Block)    {}
func (*selector) Label(*ir.Block) string { return "" }
