package normalize

import (
	"slices"
	"strings"

	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/analysis"
)

// Reg2Mem undoes mem2reg, so that a pass may rearrange blocks without repairing SSA form:
//
//	%i = phi i32 [ 0, %entry ], ...   =>   store i32 0, ptr %i.slot   ; in %entry
//	                                       %i = load i32, ptr %i.slot
//
// A phi has one slot for what arrives and another for its uses elsewhere, so a later edge cannot overwrite
// a value that is still needed. The result of an invoke or a callbr stays a value: nothing can follow it in its block.
type Reg2Mem struct{ pass.Parallel }

func (Reg2Mem) Name() string { return "reg2mem" }

func (Reg2Mem) Run(f *ir.Func, am *pass.FunctionAnalyses) pass.Preserved {
	demoted := 0
	for _, v := range slices.Collect(f.Instrs()) {
		if v.Op == ir.OpPhi && !slices.ContainsFunc(v.AppendArgs(nil), func(arg *ir.Value) bool { return arg.Op.IsTerminator() }) {
			demotePhi(v)
			demoted++
		}
	}
	for _, v := range slices.Collect(f.Instrs()) {
		if v.Op != ir.OpAlloca && !v.Op.IsTerminator() && demoteUsesElsewhere(v) {
			demoted++
		}
	}
	am.Count("values demoted", demoted)
	return pass.PreserveIf(demoted > 0, analysis.CFG)
}

func newSlot(v *ir.Value) *ir.Value {
	slot := ir.Before(v.Block().Func.Entry().First()).Alloca(v.Type, v.Type.Align())
	slot.Name = strings.TrimPrefix(strings.TrimLeft(v.Name, "0123456789")+".slot", ".")
	return slot
}

func demotePhi(phi *ir.Value) {
	slot := newSlot(phi)
	for i, arg := range phi.Args() {
		ir.Before(phi.Block().Preds()[i].Terminator()).Store(arg, slot, slot.Align())
	}
	load := ir.After(phi).Load(phi.Type, slot, slot.Align())
	load.Name = phi.Name
	phi.Replace(load)
}

func demoteUsesElsewhere(v *ir.Value) bool {
	uses := slices.DeleteFunc(slices.Collect(v.Uses()), func(use *ir.Use) bool {
		return use.User().Block() == v.Block() || use.User().Op == ir.OpPhi
	})
	if len(uses) == 0 {
		return false
	}
	slot := newSlot(v)
	ir.After(v).Store(v, slot, slot.Align())
	for _, use := range uses {
		use.Set(ir.Before(use.User()).Load(v.Type, slot, slot.Align()))
	}
	return true
}
