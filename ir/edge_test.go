package ir

import (
	"math/rand/v2"
	"strings"
	"testing"
)

// randomFunc returns a function whose blocks each have a phi that says which
// block control came from.
func randomFunc(random *rand.Rand) *Func {
	f := NewModule("").NewFunc("f", FuncType(Void, []*Type{I32}, false))
	blocks := make([]*Block, 2+random.IntN(6))
	for i := range blocks {
		blocks[i] = f.NewBlock("original")
	}
	target := func() *Block { return blocks[1+random.IntN(len(blocks)-1)] }
	for _, b := range blocks {
		s := AtEnd(b).Switch(f.Params[0], target())
		for i := range random.IntN(4) {
			s.AddCase(ConstInt(I32, int64(i)), target())
		}
	}
	for _, b := range blocks[1:] {
		phi := b.NewPhi(I32)
		for i, pred := range b.Preds() {
			phi.SetArg(i, ConstInt(I32, int64(pred.ID)))
		}
	}
	return f
}

// arrival follows edge i of b through the blocks that edits have added, and
// returns the value that the phi of the next original block receives.
func arrival(b *Block, i int) *Value {
	values := map[*Value]*Value{}
	for {
		next := b.Succs()[i]
		for phi := range next.Phis() {
			if values[phi] = phi.Arg(b.SuccSlot(i)); !values[phi].IsConst() {
				values[phi] = values[values[phi]]
			}
		}
		if next.Name == "original" {
			return values[next.First()]
		}
		b, i = next, 0
	}
}

func TestEdgeEditsKeepPhisWithTheirEdges(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	for range 500 {
		f := randomFunc(random)
		for range 12 {
			_, blocks := f.CFG()
			b := blocks[random.IntN(len(blocks))]
			i, preds := random.IntN(len(b.Succs())), b.Preds()
			switch edit := random.IntN(5); {
			case edit == 0:
				b.SplitEdge(i, "added")
			case edit == 1:
				b.KeepSucc(i)
			case edit == 2 && i > 0:
				b.Terminator().RemoveSucc(i)
			case edit == 3 && len(preds) > 0:
				b.SwapPreds(0, random.IntN(len(preds)))
			case edit == 4 && len(preds) > 0:
				parity := preds[0].ID % 2
				b.SplitPreds("added", func(pred *Block) bool { return pred.ID%2 == parity })
			}
			if err := VerifyFunc(f); err != nil {
				t.Fatal(err)
			}
		}
		for b := range f.Blocks() {
			for i := range b.Succs() {
				if b.Name == "original" && arrival(b, i).Int() != int64(b.ID) {
					t.Fatalf("edge %d of block %d now delivers %d", i, b.ID, arrival(b, i).Int())
				}
			}
		}
	}
}

func TestVerifierFindsFaults(t *testing.T) {
	for want, build := range map[string]func(b *Builder, x *Value){
		"terminator":             func(b *Builder, x *Value) { b.Not(x) },
		"cannot take (i32, i64)": func(b *Builder, x *Value) { b.Ret(b.Binary(OpAdd, 0, x, ConstInt(I64, 1))) },
		"dominate": func(b *Builder, x *Value) {
			first := b.Not(x)
			first.SetArg(0, b.Not(x))
			b.Ret(first)
		},
	} {
		f := NewModule("").NewFunc("f", FuncType(I32, []*Type{I32}, false))
		build(AtEnd(f.NewBlock("")), f.Params[0])
		if err := VerifyFunc(f); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want a fault about %q", err, want)
		}
	}
}
