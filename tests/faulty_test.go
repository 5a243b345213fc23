package tests

import (
	"slices"

	"gocc/cmd/driver"
	"gocc/codegen"
	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend"
	"gocc/midend/analysis"
	"gocc/mir"
)

// A faultyPass does something to each instruction with one opcode, and then makes a fixed claim.
type faultyPass struct {
	name   string
	op     ir.Op
	change func(*ir.Value)
	claim  pass.Preserved
}

func (p faultyPass) Name() string { return p.name }

func (p faultyPass) Run(f *ir.Func, _ *pass.FunctionAnalyses) pass.Preserved {
	for _, v := range slices.Collect(f.Instrs()) {
		if v.Op == p.op {
			p.change(v)
		}
	}
	return p.claim
}

func setFirstParam(f *ir.Func, flags ir.ParamFlags) {
	f.Attrs = f.Attrs.WithParam(0, ir.ParamAttrs{Flags: flags})
}

// dropRepeatedStore erases a store of the bits that the one before has stored, whatever their tags.
func dropRepeatedStore(v *ir.Value) {
	if last := v.Prev(); last != nil && last.Op == ir.OpStore && last.Arg(0) == v.Arg(0) && last.Pointer() == v.Pointer() {
		v.Erase()
	}
}

func dropInEntry(v *ir.Value) {
	if v.Block() == v.Block().Func.Entry() {
		v.Erase()
	}
}

// dropTerminator breaks the machine function called broken.
type dropTerminator struct{}

func (dropTerminator) Name() string { return "drop-terminator" }

func (dropTerminator) Run(f *mir.Func, _ *mir.Analyses) pass.Preserved {
	if f.IR.Name() != "broken" {
		return pass.PreserveAll()
	}
	f.Blocks[0].Terminator().Erase()
	f.Sweep()
	return pass.PreserveNone()
}

// faultyPlugin has a pass for each kind of mistake that the checking flags are to catch.
func faultyPlugin() driver.Plugin {
	swap := func(v *ir.Value) { v.SwapArgs(0, 1) }
	return driver.Plugin{APIVersion: driver.PluginAPIVersion, Name: "faulty", Midend: func(pb *midend.PassBuilder) {
		for _, p := range []faultyPass{
			{"commute-add", ir.OpAdd, swap, pass.PreserveNone()},
			{"commute-sub", ir.OpSub, swap, pass.PreserveNone()},
			{"promise-nuw", ir.OpSub, func(v *ir.Value) { v.Flags |= ir.NUW }, pass.PreserveNone()},
			{"deny-change", ir.OpAdd, swap, pass.PreserveAll()},
			{"break-types", ir.OpAdd, func(v *ir.Value) { v.SetArg(0, ir.ConstBool(true)) }, pass.PreserveNone()},
			{"deny-new-block", ir.OpAdd, func(v *ir.Value) { v.Block().SplitBefore(v, "") }, pass.Preserve(analysis.CFG)},
			{"trust-captures", ir.OpICmp, func(v *ir.Value) { setFirstParam(v.Block().Func, ir.NoCapture) }, pass.PreserveNone()},
			{"drop-repeated-store", ir.OpStore, dropRepeatedStore, pass.PreserveNone()},
			{"drop-first-lifetime", ir.OpLifetimeStart, dropInEntry, pass.PreserveNone()},
			{"drop-entry-stores", ir.OpStore, dropInEntry, pass.PreserveNone()},
			{"land-on-limit", ir.OpICmp, func(v *ir.Value) { v.Pred = ir.SLT }, pass.PreserveNone()},
			{"trust-weak-body", ir.OpCall, func(v *ir.Value) { v.Replace(v.Callee().Entry().Terminator().Arg(0)) }, pass.PreserveNone()},
			{"promise-inbounds", ir.OpGEP, func(v *ir.Value) { v.Flags |= ir.InBounds }, pass.PreserveNone()},
			{"malloc-spares-errno", ir.OpLoad, func(v *ir.Value) { v.Replace(ir.Zero(v.Type)) }, pass.PreserveNone()},
			{"panic", ir.OpAdd, func(*ir.Value) { panic("on purpose") }, pass.PreserveAll()},
		} {
			midend.Register(pb, p, "Makes a mistake")
		}
	}, CodeGen: func(pb *codegen.PassBuilder) { pb.PreEmit.Add(dropTerminator{}) }}
}
