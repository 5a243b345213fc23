package sanitize

import (
	"slices"
	"strconv"
	"strings"

	"gocc/ir"
	"gocc/ir/pass"
)

// Coverage tells a fuzzer which edges a run takes, and what it compares. A function's attribute
// "sanitize-coverage" lists what is wanted, in the words of -fsanitize-coverage=.
//
//	then:                 then:
//	  ...           =>      call @__sanitizer_cov_trace_pc_guard(ptr @guards + 4)
//	                        ...
//
// The code that it adds touches only its own tables, and passes copies of values to the fuzzer.
type Coverage struct{ pass.Required }

// Name returns the name of the pass in pipeline text.
func (Coverage) Name() string { return "sancov-module" }

// coverageKey is the attribute by which a function asks for the pass.
const coverageKey = "sanitize-coverage"

// coveragePrefix starts the names of the sections in which the linker gathers each kind of table.
const coveragePrefix = "__sancov_"

// A tableKind is a kind of array with an element for each traced block of a function.
type tableKind struct {
	section string
	element *ir.Type
	starter string // the fuzzer's function that takes the bounds of the section
}

var (
	guards   = tableKind{coveragePrefix + "guards", ir.I32, "__sanitizer_cov_trace_pc_guard_init"}
	counters = tableKind{coveragePrefix + "cntrs", ir.I8, "__sanitizer_cov_8bit_counters_init"}
	// An element of places is a block's address, and 1 if that is the entry of its function.
	places = tableKind{coveragePrefix + "pcs", ir.Struct(ir.Ptr, ir.I64), "__sanitizer_cov_pcs_init"}
)

// A tracer instruments one module.
type tracer struct {
	m    *ir.Module
	used map[tableKind]bool
}

// Run instruments the functions that ask for it.
func (Coverage) Run(m *ir.Module, _ *pass.ModuleAnalyses) pass.Preserved {
	t, changed := tracer{m, map[tableKind]bool{}}, false
	for _, f := range slices.Collect(m.Funcs()) {
		list, asks := f.Attrs.Strings.Lookup(coverageKey)
		if !asks {
			continue
		}
		f.Attrs.Strings, changed = f.Attrs.Strings.Without(coverageKey), true
		// A callback that called itself would never return.
		if !strings.HasPrefix(f.Name(), "__sanitizer_") && f.Linkage != ir.AvailableExternally {
			t.trace(f, strings.Split(list, ","))
		}
	}
	t.announceTables()
	return pass.PreserveIf(changed)
}

func (t *tracer) trace(f *ir.Func, items []string) {
	wants := func(item string) bool { return slices.Contains(items, item) }
	forgetEffects(f)
	f.RemoveUnreachable()
	for v := range f.Instrs() {
		switch {
		case v.Op == ir.OpICmp && wants("trace-cmp"):
			traceComparison(v)
		case v.Op == ir.OpSwitch && wants("trace-cmp"):
			traceSwitch(v)
		case v.Op.IsDivision() && wants("trace-div"):
			traceDivisor(v)
		case v.Op.IsCall() && !v.Arg(0).IsConst() && wants("indirect-calls"):
			call(ir.Before(v), "__sanitizer_cov_trace_pc_indir", ir.Void, v.Arg(0))
		case v.Op == ir.OpCall && wants("trace-cmp"): // the fuzzer learns from what memcmp is given
			keepLibraryCall(v)
		}
	}
	t.traceBlocks(tracedBlocks(f, wants), wants)
}

// tracedBlocks returns the blocks whose runs tell where f has been. The first is its entry.
func tracedBlocks(f *ir.Func, wants func(string) bool) []*ir.Block {
	if wants("func") {
		return []*ir.Block{f.Entry()}
	}
	if !wants("bb") {
		splitCriticalEdges(f)
	}
	return slices.DeleteFunc(slices.Collect(f.Blocks()), func(block *ir.Block) bool {
		return block != f.Entry() && (block.FirstNonPhi().Op == ir.OpUnreachable || !wants("no-prune") && isImplied(block))
	})
}

// splitCriticalEdges gives a block to each edge that neither of its ends stands for.
func splitCriticalEdges(f *ir.Func) {
	for block := range f.Blocks() {
		for i, succ := range block.Succs() {
			if len(block.Succs()) > 1 && len(succ.Preds()) > 1 && block.CanSplitEdge(i) {
				block.SplitEdge(i, "")
			}
		}
	}
}

// isImplied reports whether other blocks show that block has run: it branches, and
// only to blocks that have no other way in, so one of those runs each time that it does.
func isImplied(block *ir.Block) bool {
	isShared := func(succ *ir.Block) bool { return len(succ.Preds()) > 1 }
	return len(block.Succs()) > 1 && !slices.ContainsFunc(block.Succs(), isShared)
}

func (t *tracer) traceBlocks(blocks []*ir.Block, wants func(string) bool) {
	f := blocks[0].Func
	var guardTable, counterTable *ir.Value
	if wants("trace-pc-guard") {
		guardTable = t.newTable(f, guards, ir.Zero(ir.Array(guards.element, len(blocks))))
	}
	if wants("inline-8bit-counters") {
		counterTable = t.newTable(f, counters, ir.Zero(ir.Array(counters.element, len(blocks))))
	}
	if wants("pc-table") {
		entries := []*ir.Value{ir.ConstAggregate(places.element, f.Address(), i64(1))}
		for _, block := range blocks[1:] {
			entries = append(entries, ir.ConstAggregate(places.element, block.Address(), i64(0)))
		}
		t.newTable(f, places, ir.ConstAggregate(ir.Array(places.element, len(entries)), entries...))
	}
	for i, block := range blocks {
		b := ir.Before(startOf(block))
		if wants("trace-pc") {
			call(b, "__sanitizer_cov_trace_pc", ir.Void)
		}
		if guardTable != nil {
			call(b, "__sanitizer_cov_trace_pc_guard", ir.Void, ir.ConstAddress(ir.Ptr, guardTable, int64(i)*guards.element.Size()))
		}
		if counterTable != nil {
			counter := ir.ConstAddress(ir.Ptr, counterTable, int64(i))
			b.Store(b.Binary(ir.OpAdd, 0, b.Load(ir.I8, counter, 1), ir.ConstInt(ir.I8, 1)), counter, 1)
		}
	}
}

// startOf returns the first instruction of a block before which code may go.
func startOf(block *ir.Block) *ir.Value {
	if block == block.Func.Entry() {
		return afterSlots(block.Func)
	}
	return block.Start()
}

func (t *tracer) newTable(f *ir.Func, kind tableKind, init *ir.Value) *ir.Value {
	t.used[kind] = true
	g := newData(t.m, coveragePrefix+"table", init)
	g.Section, g.Comdat = kind.section, f.Comdat
	// The fuzzer pairs the sections element by element, so the linker may not drop a part of one.
	g.Used, g.Retained = true, true
	return g.Address()
}

// announceTables passes each section to the fuzzer. Every module of a program does so, and the fuzzer ignores the repeats.
func (t *tracer) announceTables() {
	if len(t.used) == 0 {
		return
	}
	b := newStructor(t.m, &t.m.Ctors, "sancov.module_ctor")
	t.m.Ctors[len(t.m.Ctors)-1].Priority++ // the fuzzer's code may need the other runtimes
	for _, kind := range []tableKind{guards, counters, places} {
		if t.used[kind] {
			call(b, kind.starter, ir.Void, t.bound("__start_"+kind.section), t.bound("__stop_"+kind.section))
		}
	}
}

// bound returns a symbol that the linker defines at one end of a section.
func (t *tracer) bound(name string) *ir.Value {
	g := t.m.Lookup(name)
	if g == nil {
		g = t.m.NewVar(name, ir.I8)
		g.Linkage, g.Visibility = ir.ExternWeak, ir.Hidden
	}
	return g.Address()
}

// isTraceable reports whether the fuzzer has callbacks for values of type t.
func isTraceable(t *ir.Type) bool { return t == ir.I8 || t == ir.I16 || t == ir.I32 || t == ir.I64 }

func traceComparison(v *ir.Value) {
	x, y, name := v.Arg(0), v.Arg(1), "__sanitizer_cov_trace_cmp"
	if y.IsConst() {
		x, y = y, x
	}
	if !isTraceable(x.Type) || y.IsConst() {
		return
	}
	if x.IsConst() {
		name = "__sanitizer_cov_trace_const_cmp"
	}
	call(ir.Before(v), name+strconv.FormatInt(x.Type.Size(), 10), ir.Void, x, y)
}

// traceSwitch passes the value, and an array with the number of cases, their width, and the cases in increasing order.
func traceSwitch(v *ir.Value) {
	x := v.Arg(0)
	if x.Type.Bits > ir.I64.Bits || v.NumArgs() == 1 {
		return
	}
	var cases []uint64
	for _, c := range v.AppendArgs(nil)[1:] {
		cases = append(cases, c.Uint())
	}
	slices.Sort(cases)
	words := []*ir.Value{i64(int64(len(cases))), i64(int64(x.Type.Bits))}
	for _, c := range cases {
		words = append(words, i64(int64(c)))
	}
	b, table := ir.Before(v), newData(v.Block().Func.Module(), coveragePrefix+"cases", ir.ConstAggregate(ir.Array(ir.I64, len(words)), words...))
	call(b, "__sanitizer_cov_trace_switch", ir.Void, b.Resize(x, ir.I64, false), table.Address())
}

func traceDivisor(v *ir.Value) {
	if divisor := v.Arg(1); !divisor.IsConst() && (v.Type == ir.I32 || v.Type == ir.I64) {
		call(ir.Before(v), "__sanitizer_cov_trace_div"+strconv.FormatInt(v.Type.Size(), 10), ir.Void, divisor)
	}
}
