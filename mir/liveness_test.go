package mir

import (
	"math/rand/v2"
	"slices"
	"testing"
)

const somePhysical, someVirtual = 3, 4

func someRegisters() (all []Reg) {
	for i := range somePhysical {
		all = append(all, Reg(1+i))
	}
	for i := range someVirtual {
		all = append(all, VirtualReg(i))
	}
	return all
}

// randomCode has any edges, and reads and writes any registers. Liveness assumes no more.
func randomCode(r *rand.Rand) *Func {
	f, regs := &Func{Virtuals: make([]Virtual, someVirtual)}, someRegisters()
	pick := func() Reg { return regs[r.IntN(len(regs))] }
	for range 1 + r.IntN(6) {
		f.NewBlock(1)
	}
	for range r.IntN(10) {
		f.Blocks[r.IntN(len(f.Blocks))].AddSucc(f.Blocks[r.IntN(len(f.Blocks))], 1)
	}
	for _, b := range f.Blocks {
		for range r.IntN(3) {
			phi := Instr{Op: Phi, Ops: []Operand{RegOp(pick()).As(Def)}}
			for range b.Preds {
				phi.Ops = append(phi.Ops, []Operand{RegOp(pick()), {}}[r.IntN(4)/3])
			}
			b.Instrs = append(b.Instrs, phi)
		}
		for range r.IntN(3) {
			source := []Operand{RegOp(pick()), {Kind: Memory, Reg: pick(), Index: pick()}, ImmOp(1)}[r.IntN(3)]
			b.Instrs = append(b.Instrs, Instr{Op: Copy, Ops: []Operand{RegOp(pick()).As(Def), source}, Clobbers: RegSet(r.IntN(2)) << 2})
		}
		b.Instrs = append(b.Instrs, Instr{Op: Jump})
	}
	return f
}

// isReadFromStart searches forward for a read of r that no write comes before.
func isReadFromStart(b *Block, r Reg, seen map[*Block]bool) bool {
	if seen[b] {
		return false
	}
	seen[b] = true
	for _, in := range b.Instrs {
		for read := range in.Reads() {
			if *read == r && in.Op != Phi {
				return true
			}
		}
		if !r.IsVirtual() && in.Clobbers.Has(r) || len(in.Ops) > 0 && in.Ops[0].Reg == r {
			return false
		}
	}
	return isReadFromEnd(b, r, seen)
}

func isReadFromEnd(b *Block, r Reg, seen map[*Block]bool) bool {
	return slices.ContainsFunc(b.Succs, func(succ *Block) bool {
		for edge, pred := range succ.Preds {
			if pred == b && slices.ContainsFunc(succ.Phis(), func(phi Instr) bool { return phi.Ops[1+edge].Reg == r }) {
				return true
			}
		}
		return isReadFromStart(succ, r, seen)
	})
}

func TestLivenessAgainstSearch(t *testing.T) {
	for seed := range uint64(2000) {
		f := randomCode(rand.New(rand.NewPCG(seed, 0)))
		in, out := f.Liveness()
		for _, b := range f.Blocks {
			where := func(isRead func(*Block, Reg, map[*Block]bool) bool) []Reg {
				return slices.DeleteFunc(someRegisters(), func(r Reg) bool { return !isRead(b, r, map[*Block]bool{}) })
			}
			if wantIn, wantOut := where(isReadFromStart), where(isReadFromEnd); !slices.Equal(in[b.ID], wantIn) || !slices.Equal(out[b.ID], wantOut) {
				t.Fatalf("seed %d, %v: in %d and out %d, want %d and %d", seed, b, in[b.ID], out[b.ID], wantIn, wantOut)
			}
		}
	}
}
