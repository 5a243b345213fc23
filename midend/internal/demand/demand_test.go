package demand

import (
	"math/rand/v2"
	"testing"

	"gocc/ir"
)

// TestUndemandedBitsDoNotMatter changes, in every operand at once, the bits that are said not to matter.
func TestUndemandedBitsDoNotMatter(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	excused := 0
	for range 200 {
		f := ir.NewModule("").NewFunc("f", ir.FuncType(ir.Void, []*ir.Type{ir.I8, ir.I8, ir.I1}, false))
		b, x, y := ir.AtEnd(f.NewBlock("")), f.Params[0], f.Params[1]
		b.Cast(ir.OpTrunc, x, ir.Int(5))
		b.Cast(ir.OpZExt, x, ir.I16)
		b.Cast(ir.OpSExt, x, ir.I16)
		b.Select(f.Params[2], x, y)
		for _, op := range []ir.Op{ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpAnd, ir.OpOr, ir.OpXor, ir.OpShl, ir.OpLShr, ir.OpAShr, ir.OpUMin} {
			b.Binary(op, 0, x, y)
			b.Binary(op, 0, x, ir.ConstInt(ir.I8, 1+random.Int64N(7)))
		}
		for v := range f.Instrs() {
			demanded := ir.ConstInt(v.Type, random.Int64()&random.Int64()).Uint()
			args, changed := v.AppendArgs(nil), v.AppendArgs(nil)
			for i, arg := range args {
				if arg.IsConst() {
					continue
				}
				n := random.Uint64() >> random.IntN(64)
				args[i] = ir.ConstInt(arg.Type, int64(n))
				changed[i] = ir.ConstInt(arg.Type, int64(n^random.Uint64()&^Operand(v, i, demanded)))
				if changed[i] != args[i] {
					excused++
				}
			}
			want, got := v.FoldWith(args...), v.FoldWith(changed...)
			if want.Op != ir.OpPoison && (got.Op == ir.OpPoison || (got.Uint()^want.Uint())&demanded != 0) {
				t.Fatalf("%s of %#x differs from that of %#x in the bits %#x", v.Op, args[0].Uint(), changed[0].Uint(), demanded)
			}
		}
	}
	if excused < 1000 {
		t.Errorf("only %d operands had a bit changed", excused)
	}
}
