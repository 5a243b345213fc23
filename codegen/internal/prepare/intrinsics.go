package prepare

import (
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
	for _, v := range loops {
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
