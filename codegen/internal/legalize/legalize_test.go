package legalize

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gocc/ir"
	"gocc/ir/pass"
	"gocc/ir/text"
)

// A plainMachine has only the simplest operations, and moves lanes only within registers up to some width.
type plainMachine struct {
	types       Types
	shuffleBits int
	maskedBits  int // the narrowest register that compares to a mask register, or 0
}

func (m plainMachine) Types() Types { return m.types }

func (plainMachine) Supports(v *ir.Value) bool {
	switch {
	case v.Op == ir.OpAnd || v.Op == ir.OpOr || v.Op == ir.OpXor || v.Op == ir.OpUMulHigh || v.Op == ir.OpSMulHigh:
		return true
	case v.Op.IsBinary() || v.Op == ir.OpICmp:
		return v.Arg(0).Type.Scalar() != ir.I1
	case v.Op == ir.OpFShl || v.Op == ir.OpFShr:
		return v.Type == ir.I64 // with which wide integers are shifted
	}
	return !v.Op.IsIntrinsic() || !v.Op.IsLaneWise()
}

func (m plainMachine) OperationBits(op ir.Op, _ *ir.Type, _ bool) int {
	switch op {
	case ir.OpShuffleVector:
		return m.shuffleBits
	case ir.OpMul, ir.OpICmp, ir.OpSelect:
		return m.types.NarrowestVectorBits
	}
	return m.types.WidestVectorBits
}

// Convert goes a lane at a time.
func (m plainMachine) Convert(b *Builder, op ir.Op, parts []*ir.Value, lanes int, to *ir.Type, _ bool) []*ir.Value {
	parts = b.Pieces(parts, lanes, m.shuffleBits)
	from, result := parts[0].Type, vectorOf(to, m.types.NarrowestVectorBits)
	out := slices.Repeat(one(ir.Poison(result)), (lanes+result.Len-1)/result.Len)
	for i := range lanes {
		lane := b.Cast(op, b.ExtractElement(parts[i/from.Len], i64(i%from.Len)), to)
		out[i/result.Len] = b.InsertElement(out[i/result.Len], lane, i64(i%result.Len))
	}
	return out
}

func (m plainMachine) HasMask(register *ir.Type) bool {
	return m.maskedBits != 0 && register.Bits >= m.maskedBits
}

func (plainMachine) Blend(*Builder, *ir.Value, *ir.Value, *ir.Value) *ir.Value { return nil }

func (plainMachine) SignBits(b *Builder, x *ir.Value) *ir.Value {
	bits := ir.Zero(ir.I32)
	for i := range x.Type.Len {
		lane := b.ExtractElement(x, i64(i))
		bits = b.Binary(ir.OpOr, 0, bits, b.Select(b.Cmp(ir.SLT, lane, ir.Zero(lane.Type)), ir.ConstInt(ir.I32, 1<<i), ir.Zero(ir.I32)))
	}
	return bits
}

// The first half of memory is the input, and the second the output. All temporaries share the bytes after it.
const memoryBytes, temporaryBytes = 8192, 64

// widestComputed bounds the values that are made of others, which may be sixteen times as wide.
const widestComputed = 200

// A maker builds a random expression from loads.
type maker struct {
	*rand.Rand
	*ir.Builder
	memory *ir.Value
}

func pick[T any](m maker, choices ...T) T { return choices[m.IntN(len(choices))] }

func (m maker) scalar() *ir.Type { return ir.Int(pick(m, 8, 8, 16, 16, 32, 32, 64, 64, 24, 72, 128)) }

func (m maker) lanes() int { return pick(m, 1, 2, 3, 4, 4, 6, 8, 8, 12, 16, 16, 21) }

func (m maker) value(t *ir.Type, depth int) *ir.Value {
	operand := func(t *ir.Type) *ir.Value { return m.value(t, depth-1) }
	lane := t.Scalar()
	switch choice := m.IntN(9); {
	case lane == ir.I1 && (depth <= 0 || choice < 5):
		compared := t.WithScalar(m.scalar())
		return m.Cmp(pick(m, ir.EQ, ir.ULT, ir.SGE), operand(compared), operand(compared))
	case lane == ir.I1:
		return m.Binary(pick(m, ir.OpAnd, ir.OpXor, ir.OpAdd), 0, operand(t), operand(t))
	case depth <= 0 || t.StoreSize() > widestComputed:
		return m.Load(t, m.PtrAdd(0, m.memory, m.Int64N(64)), 1)
	case choice == 0:
		return m.Resize(operand(t.WithScalar(pick(m, ir.I1, m.scalar(), m.scalar()))), t, m.IntN(2) == 0)
	case choice == 1:
		return m.Select(operand(pick(m, ir.I1, t.WithScalar(ir.I1))), operand(t), operand(t))
	case choice == 2:
		amount := m.Binary(ir.OpAnd, 0, operand(t), ir.ConstInt(t, int64(lane.Bits-1)))
		return m.Binary(pick(m, ir.OpShl, ir.OpLShr, ir.OpAShr), 0, operand(t), amount)
	case choice == 3:
		return m.Cast(ir.OpBitcast, operand(pick(m, ir.Vector(ir.I8, t.Bits/8), ir.Int(t.Bits))), t)
	case choice == 4 && t.IsVector():
		source := ir.Vector(lane, m.lanes())
		return m.Builder.Shuffle(operand(source), operand(source), generate(t.Len, func(int) int { return m.IntN(2 * source.Len) }))
	case choice == 4:
		return m.Emit(pick(m, ir.OpReduceAdd, ir.OpReduceUMax, ir.OpReduceMul), 0, t, operand(ir.Vector(t, m.lanes())))
	case choice == 5 && t.IsVector():
		return m.InsertElement(operand(t), operand(lane), i64(m.IntN(t.Len)))
	case choice == 5 && t.Bits <= 32:
		return m.Cast(ir.OpBitcast, operand(ir.Vector(ir.I1, t.Bits)), t)
	case choice == 6:
		return m.Emit(pick(m, ir.OpAbs, ir.OpCtpop, ir.OpFreeze), 0, t, operand(t))
	}
	return m.Binary(pick(m, ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpXor, ir.OpSMin, ir.OpUMax, ir.OpSAddSat, ir.OpUSubSat), 0, operand(t), operand(t))
}

func randomFunction(seed uint64) *ir.Func {
	f := ir.NewModule("").NewFunc("f", ir.FuncType(ir.Void, []*ir.Type{ir.Ptr}, false))
	m := maker{rand.New(rand.NewPCG(seed, 0)), ir.AtEnd(f.NewBlock("")), f.Params[0]}
	t := m.scalar()
	if m.IntN(4) > 0 {
		t = ir.Vector(t, m.lanes())
	}
	m.Store(m.value(t, 2), m.PtrAdd(0, m.memory, memoryBytes/2), 1)
	m.Ret(nil)
	return f
}

// execute runs f by folding each instruction, and returns the memory. As on a machine, poison is just some bits.
func execute(f *ir.Func, seed uint64) []byte {
	memory, random := make([]byte, memoryBytes+temporaryBytes), rand.New(rand.NewPCG(seed, 1))
	for i := range memory {
		memory[i] = [...]byte{0, 0xff, 0x80, byte(random.Uint32())}[random.IntN(4)]
	}
	values := map[*ir.Value]*ir.Value{f.Params[0]: ir.Zero(ir.Ptr)}
	for v := range f.Instrs() {
		args := v.AppendArgs(nil)
		for i, arg := range args {
			if !arg.IsConst() {
				arg = values[arg]
			}
			args[i] = withJunk(arg)
		}
		switch v.Op {
		case ir.OpRet:
		case ir.OpAlloca:
			values[v] = ir.ConstInt(ir.Ptr, memoryBytes)
		case ir.OpGEP:
			values[v] = ir.ConstInt(ir.Ptr, args[0].Int()+args[1].Int())
		case ir.OpLoad:
			values[v] = ir.FoldLoad(v.Type, ir.ConstData(ir.I8, slices.Clone(memory[args[0].Int():][:v.Type.StoreSize()])), 0)
		case ir.OpStore:
			args[0].ReadBytes(memory[args[1].Int():][:args[0].Type.StoreSize()], 0)
		default:
			values[v] = v.FoldWith(args...)
		}
	}
	return memory[:memoryBytes]
}

func withJunk(c *ir.Value) *ir.Value {
	switch {
	case c.Type.IsVector():
		return ir.ConstVector(generate(c.Type.Len, func(i int) *ir.Value { return withJunk(c.Member(i)) })...)
	case c.IsUndefined():
		return ir.ConstInt(c.Type, -0x5a5a5a5a5a5a5a5b)
	}
	return c
}

// fault returns why the machine could not do v, or "".
func (m plainMachine) fault(v *ir.Value) string {
	t := v.Type
	if v.Op == ir.OpICmp {
		t = v.Arg(0).Type
	}
	switch {
	case m.maskedBits != 0 && (isMask(v.Type) && v.Type.Len <= 64 || v.Op == ir.OpSelect && m.HasMask(t) && isMask(v.Arg(0).Type)):
	case t != ir.Void && !m.types.IsLegal(t):
		return "its type is illegal"
	case !m.Supports(v):
		return "the machine lacks it"
	case v.Op == ir.OpShuffleVector && t != v.Arg(0).Type:
		if joined(v) == nil && halfOf(v, 0) == nil && halfOf(v, 1) == nil {
			return "it is neither a join nor a half"
		}
	case v.Op.MovesMembers() && v.Arg(0).Type.Bits > m.shuffleBits, t.IsVector() && t.Bits > m.OperationBits(v.Op, t.Elem, false):
		return "it is too wide"
	}
	return ""
}

func TestLegalizationKeepsMeaning(t *testing.T) {
	for _, m := range []plainMachine{
		{Types{128, 128}, 128, 0}, {Types{64, 256}, 64, 0}, {Types{128, 512}, 256, 0}, {Types{128, 512}, 512, 128}, {Types{128, 512}, 512, 512},
	} {
		t.Run(fmt.Sprint(m), func(t *testing.T) {
			for seed := range uint64(400) {
				f := randomFunction(seed)
				var original strings.Builder
				if err := text.PrintFunc(&original, f); err != nil {
					t.Fatal(err)
				}
				want := execute(f, seed)
				err := pass.Run(pass.ForEachFunction(New(func(*ir.Func) Target { return m })), f.Module(), pass.Config{})
				if err == nil {
					err = ir.VerifyFunc(f)
				}
				if err != nil {
					t.Fatalf("seed %d: %v\n%s", seed, err, &original)
				}
				for v := range f.Instrs() {
					if fault := m.fault(v); fault != "" {
						t.Fatalf("seed %d: %s of %s is left, but %s\n%s", seed, v.Op, v.Type, fault, &original)
					}
				}
				if !bytes.Equal(execute(f, seed), want) {
					t.Fatalf("seed %d: the result differs\n%s", seed, &original)
				}
			}
		})
	}
}
