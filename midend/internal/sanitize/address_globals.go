package sanitize

import (
	"slices"

	"gocc/ir"
)

// largestRedZone bounds what follows a static variable. Below that, it is a quarter of the variable.
const largestRedZone = 1 << 18

// guardGlobals puts a red zone after each variable that can have one. The code that start
// builds tells the runtime of them, and a destructor takes that back when a library is unloaded.
func guardGlobals(m *ir.Module, start *ir.Builder) {
	variables := slices.DeleteFunc(slices.Clone(m.Globals()), func(g *ir.Global) bool { return !canGuard(g) })
	if len(variables) == 0 {
		return
	}
	source := newString(m, m.SourceFile)
	records := make([]*ir.Value, len(variables))
	for i, g := range variables {
		records[i] = guardGlobal(g, source)
	}
	table := newData(m, "__asan_globals", ir.ConstAggregate(ir.Array(globalRecord, len(records)), records...))
	count := i64(int64(len(records)))
	call(start, "__asan_register_globals", ir.Void, table.Address(), count)
	call(newStructor(m, &m.Dtors, "asan.module_dtor"), "__asan_unregister_globals", ir.Void, table.Address(), count)
}

func canGuard(g *ir.Global) bool {
	switch {
	case g.Kind != ir.VarSymbol || g.Init == nil || g.NoSanitizeAddress || g.Type.Size() == 0:
		return false
	case g.Section != "": // the variables of a section may be meant to form an array
		return false
	case g.TLS != ir.NotThreadLocal: // it has no one address
		return false
	}
	// The linker could take a weak or common one from an object in which it has no red zone.
	return g.Comdat == "" && (g.Linkage == ir.External || g.IsLocal())
}

// globalRecord describes a variable to the runtime: its address, its size without and with the red zone, its name,
// its module's name, and three fields for C++ and for the line of its declaration, which are left zero.
var globalRecord = ir.Struct(ir.Ptr, ir.I64, ir.I64, ir.Ptr, ir.Ptr, ir.I64, ir.Ptr, ir.I64)

// guardGlobal enlarges g, and returns its record.
func guardGlobal(g *ir.Global, source *ir.Value) *ir.Value {
	m, size := g.Module(), g.Type.Size()
	total := roundUp(size+min(max(size/4, redZoneUnit), largestRedZone), redZoneUnit)
	zone := ir.Array(ir.I8, int(total-size))
	g.Align = max(g.Align, g.Type.Align(), redZoneUnit)
	g.Type = ir.PackedStruct(g.Type, zone)
	if g.Init.IsZero() {
		g.Init = ir.Zero(g.Type)
	} else {
		g.Init = ir.ConstAggregate(g.Type, g.Init, ir.Zero(zone))
	}
	g.UnnamedAddr, g.NoSanitizeAddress = false, true
	own := g
	if !g.DSOLocal && !g.IsLocal() { // its name may come to mean another object's variable, which has no red zone
		own = m.NewAlias("__asan_own", g.Type, g.Address())
		own.Linkage, own.DSOLocal = ir.Private, true
	}
	return ir.ConstAggregate(globalRecord, own.Address(), i64(size), i64(total), newString(m, g.Name()), source, i64(0), ir.Zero(ir.Ptr), i64(0))
}
