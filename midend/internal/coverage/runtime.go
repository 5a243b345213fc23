package coverage

import (
	"slices"

	"gocc/ir"
)

// This file ties a unit to the runtime, in runtime/coverage.

// structorPriority comes before any that a program may choose, so its constructors and destructors are counted too.
const structorPriority = 100

// register describes the unit to the runtime when it is loaded, and has its counts written when it is unloaded.
func register(m *ir.Module, dataPath string, n notes, counters *ir.Global) {
	word := func(n uint32) *ir.Value { return ir.ConstInt(ir.I32, int64(int32(n))) }
	var summaries encoding
	for _, s := range n.functions {
		summaries.words(s.checksum, s.counters)
	}
	path := newConstant(m, "__gocc_coverage_path", ir.ConstData(ir.I8, append([]byte(dataPath), 0)))
	functions := newConstant(m, "__gocc_coverage_functions", ir.ConstData(ir.I32, summaries))

	// These are the members of the runtime's struct unit.
	layout := ir.Struct(ir.Ptr, ir.Ptr, ir.Ptr, ir.Ptr, ir.I32, ir.I32, ir.I32)
	unit := newVariable(m, "__gocc_coverage_unit", ir.ConstAggregate(layout,
		ir.Zero(ir.Ptr), path.Address(), counters.Address(), functions.Address(),
		word(uint32(len(n.functions))), word(formatVersion), word(n.stamp())))
	m.Ctors = append(m.Ctors, newStructor(m, "__gocc_coverage_load", unit))
	m.Dtors = append(m.Dtors, newStructor(m, "__gocc_coverage_unload", unit))
}

func newVariable(m *ir.Module, name string, init *ir.Value) *ir.Global {
	g := m.NewVar(name, init.Type)
	g.Init, g.Align = init, init.Type.Align()
	g.Linkage, g.DSOLocal = ir.Internal, true
	return g
}

func newConstant(m *ir.Module, name string, init *ir.Value) *ir.Global {
	g := newVariable(m, name, init)
	g.Constant = true
	return g
}

// newStructor makes a function that passes unit to the runtime's function of the given name.
func newStructor(m *ir.Module, name string, unit *ir.Global) ir.Structor {
	f := m.NewFunc(name+"_unit", ir.FuncType(ir.Void, nil, false))
	f.Linkage, f.DSOLocal = ir.Internal, true
	f.Attrs.Func = ir.NoUnwind | ir.NoProfile
	signature := ir.FuncType(ir.Void, []*ir.Type{ir.Ptr}, false)
	b := ir.AtEnd(f.NewBlock("entry"))
	b.Call(signature, declare(m, name, signature), unit.Address())
	b.Ret(nil)
	return ir.Structor{Priority: structorPriority, Func: &f.Global}
}

// execFunctions replace the program, and run no destructor.
var execFunctions = []string{"execl", "execle", "execlp", "execv", "execve", "execveat", "execvp", "execvpe", "fexecve"}

// flushBeforeExec has the counts written before they would be lost. That zeroes them, so none is written twice if the call fails.
func flushBeforeExec(m *ir.Module) {
	signature := ir.FuncType(ir.Void, nil, false)
	for f := range m.Funcs() {
		for v := range f.Instrs() {
			if v.Op.IsCall() && isExec(v.Callee()) {
				before(v).Call(signature, declare(m, "__gocc_coverage_flush", signature))
			}
		}
	}
}

func isExec(f *ir.Func) bool {
	return f != nil && f.IsDeclaration() && slices.Contains(execFunctions, f.Name())
}
