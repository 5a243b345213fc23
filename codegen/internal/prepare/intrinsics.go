package prepare

import (
	"slices"

	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/analysis"
)

// LowerIntrinsics replaces the intrinsics that only guide the optimizer, and spells out
// small copies and fills:
//
//	call void @llvm.memcpy(ptr %d, ptr %s, i64 24)   =>   a load and a store of 16 bytes, and of 8
type LowerIntrinsics struct {
	lowering
	Targets Targets
}

// Name implements [pass.Pass].
func (LowerIntrinsics) Name() string { return "pre-isel-intrinsic-lowering" }

// Run implements [pass.Pass].
func (p LowerIntrinsics) Run(f *ir.Func, _ *pass.FunctionAnalyses) pass.Preserved {
	target, changed := p.Targets(f), false
	var loops []*ir.Value
	for v := range f.Instrs() {
		switch {
		case !v.Op.IsIntrinsic():
		case lowerIntrinsic(v, target):
			changed = true
		case v.Has(ir.NoLibCall):
			loops = append(loops, v)
		}
	}
	if len(loops) == 0 {
		return pass.PreserveIf(changed, analysis.CFG)
	}
	// From the last, so that splitting a block moves each instruction once.
	for _, v := range slices.Backward(loops) {
		copyInLoop(v, target.WidestMove())
	}
	return pass.PreserveNone()
}

func lowerIntrinsic(v *ir.Value, target Target) bool {
	b := ir.Before(v)
	switch v.Op {
	case ir.OpExpect:
		v.Replace(v.Arg(0))
	case ir.OpAssume:
		v.Erase()
	case ir.OpIsConstant:
		v.Replace(ir.ConstBool(v.Arg(0).Op == ir.OpConstInt || v.Arg(0).Op == ir.OpConstFloat))
	case ir.OpObjectSize:
		v.Replace(ir.ConstInt(v.Type, int64(v.Arg(1).Uint())-1))
	case ir.OpLoadRelative:
		distance := b.Load(ir.I32, b.GEP(0, ir.I8, v.Arg(0), v.Arg(1)), 4)
		v.Replace(b.GEP(0, ir.I8, v.Arg(0), distance))
	case ir.OpMaskedLoad, ir.OpMaskedStore, ir.OpGather, ir.OpScatter:
		accessEachLane(b, v)
	case ir.OpVACopy:
		copyInline(b, b.Copy(ir.OpMemcpy, v.Arg(0), 8, v.Arg(1), 8, ir.ConstInt(ir.I64, target.VAListBytes())), target.WidestMove())
		v.Erase()
	case ir.OpMemcpy, ir.OpMemmove, ir.OpMemset:
		if !isShortCopy(v, target.WidestMove()) {
			return false
		}
		copyInline(b, v, target.WidestMove())
	default:
		return false
	}
	return true
}

// accessEachLane replaces a masked access that the machine has not taken. It needs no
// branches: the lanes that are left out are accessed in a spare stack slot.
func accessEachLane(b *ir.Builder, v *ir.Value) {
	address, mask, vector := v.MaskedOperands()
	lane := vector.Type.Elem
	spare := ir.Before(b.Block().Func.Entry().First()).Alloca(lane, lane.Align())
	for i := range int64(vector.Type.Len) {
		var place *ir.Value
		index := ir.ConstInt(ir.I64, i)
		if address.Type.IsVector() {
			place = b.ExtractElement(address, index)
		} else {
			place = b.GEP(0, lane, address, index)
		}
		picked, own := b.ExtractElement(mask, index), b.ExtractElement(vector, index)
		place = b.Select(picked, place, spare)
		if v.Type == ir.Void {
			b.Store(own, place, 1)
		} else {
			vector = b.InsertElement(vector, b.Select(picked, b.Load(lane, place, 1), own), index)
		}
	}
	v.Replace(vector)
}
