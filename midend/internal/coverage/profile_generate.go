package coverage

import (
	"encoding/binary"

	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/internal/symbol"
)

// ProfileGenerate has a program write the profile that [ProfileUse] reads. It counts arcs
// as [GCOV] does, and tells the runtime where each indirect call is about to go.
type ProfileGenerate struct {
	pass.Required
	dataPath string
	atomic   bool
}

// ParseProfileGenerate makes the pass from the parameters data=FILE and atomic, in the manner of [ParseGCOV].
func ParseProfileGenerate(text string) (pass.ModulePass, error) {
	p := ProfileGenerate{dataPath: defaultProfile}
	err := parseParams(text, "data=FILE;atomic", map[string]*string{"data": &p.dataPath}, map[string]*bool{"atomic": &p.atomic})
	return p, err
}

// defaultProfile is the file of a pass that is given none.
const defaultProfile = "default.gcda"

// Name implements [pass.Pass].
func (ProfileGenerate) Name() string { return "pgo-instr-gen" }

// Run implements [pass.Pass].
func (p ProfileGenerate) Run(m *ir.Module, am *pass.ModuleAnalyses) pass.Preserved {
	graphs := profiledGraphs(m)
	if len(graphs) == 0 {
		return pass.PreserveAll()
	}
	var outlines []byte
	var calls []*ir.Value
	for _, g := range graphs {
		o := outlineOf(g)
		for _, word := range []uint64{o.Identity, o.Checksum, o.Counters, o.Sites} {
			outlines = binary.LittleEndian.AppendUint64(outlines, word)
		}
		calls = append(calls, indirectCalls(g.f)...)
	}
	uses := symbol.Globals.Result(m, am)
	counters := insertCounters(m, graphs, p.atomic)
	callees := listCallees(m, graphs, uses)
	sites := watchCalls(m, calls)

	// These are the members of the runtime's struct profile.
	word := func(n int) *ir.Value { return ir.ConstInt(ir.I64, int64(n)) }
	layout := ir.Struct(ir.Ptr, ir.Ptr, ir.Ptr, ir.Ptr, ir.Ptr, ir.Ptr, ir.I64, ir.I64, ir.I64, ir.I64)
	unit := newVariable(m, "__gocc_profile_unit", ir.ConstAggregate(layout,
		ir.Zero(ir.Ptr),
		newConstant(m, "__gocc_profile_path", ir.ConstData(ir.I8, append([]byte(p.dataPath), 0))).Address(),
		newConstant(m, "__gocc_profile_functions", ir.ConstData(ir.I64, outlines)).Address(),
		counters.Address(), sites.Address(), callees.Address(),
		word(len(graphs)), word(counters.Type.Len), word(sites.Type.Len), word(callees.Type.Len)))
	m.Ctors = append(m.Ctors, newStructor(m, "__gocc_profile_load", unit))
	m.Dtors = append(m.Dtors, newStructor(m, "__gocc_profile_unload", unit))
	flushBeforeExec(m)
	return pass.PreserveNone()
}

// listCallees makes the table by which the runtime finds the identity of an address. Each function writes its own
// address there when it runs. A table that held them from the start would keep dead ones alive, and those may not link.
func listCallees(m *ir.Module, graphs []*flowGraph, uses symbol.Uses) *ir.Global {
	row := ir.Struct(ir.Ptr, ir.I64)
	var callees []*ir.Func
	var rows []*ir.Value
	for _, g := range graphs {
		// A function that must be inlined may not compile by itself, so its inlined copies must not keep it alive.
		if uses.Of(&g.f.Global) != 0 && !g.f.Has(ir.AlwaysInline) {
			callees = append(callees, g.f)
			rows = append(rows, ir.ConstAggregate(row, ir.Zero(ir.Ptr), ir.ConstInt(ir.I64, int64(identityOf(g.f)))))
		}
	}
	table := newVariable(m, "__gocc_profile_callees", ir.ConstAggregate(ir.Array(row, len(rows)), rows...))
	for i, f := range callees {
		own := ir.ConstAddress(ir.Ptr, table.Address(), int64(i)*row.Size())
		store := before(startOf(f.Entry())).Store(f.Address(), own, row.Align())
		store.Ordering = ir.Monotonic // several threads may write it
	}
	return table
}

// watchCalls reports the target of each call to the runtime, and returns the array in which that keeps them.
func watchCalls(m *ir.Module, calls []*ir.Value) *ir.Global {
	layout := ir.Array(ir.Struct(ir.Ptr, ir.I64, ir.I64), targetsPerSite) // the runtime's struct site
	sites := newVariable(m, "__gocc_profile_sites", ir.Zero(ir.Array(layout, len(calls))))
	signature := ir.FuncType(ir.Void, []*ir.Type{ir.Ptr, ir.Ptr}, false)
	for i, call := range calls {
		own := ir.ConstAddress(ir.Ptr, sites.Address(), int64(i)*layout.Size())
		before(call).Call(signature, declare(m, "__gocc_profile_call", signature), own, call.Arg(0))
	}
	return sites
}
