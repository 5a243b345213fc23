package codegen

import (
	"gocc/ir"
	"gocc/ir/pass"
	"gocc/mir"
)

// forEachMachineFunction returns the module pass function(machine-function(...)).
func forEachMachineFunction(t target, passes ...mir.Pass) pass.ModulePass {
	return pass.ForEachFunction(machineAdaptor{pass.Nest("machine-function", passes...), t})
}

// A machineAdaptor runs machine passes on a machine function that starts empty, and is freed after the last. So is its IR.
type machineAdaptor struct {
	pass.Nested[*mir.Func, *mir.Analyses]
	target target
}

func (a machineAdaptor) Run(f *ir.Func, am *pass.FunctionAnalyses) pass.Preserved {
	if isEmitted(f) {
		function := &mir.Func{IR: f, Target: a.target.subtarget(f).Machine()}
		a.Passes.Run(function, mir.NewAnalyses(function, am))
	}
	f.ReleaseBody()
	return pass.PreserveNone()
}

func isEmitted(f *ir.Func) bool { return f.Linkage != ir.AvailableExternally }
