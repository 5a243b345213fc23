package scalar

import (
	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/analysis"
	"gocc/midend/internal/edit"
	"gocc/midend/internal/match"
)

// GVN, global value numbering, removes what has been computed or loaded already. It
// follows memory across stores, calls and joins, and loads on the one path that lacks the value:
//
//	a: store i32 %x, ptr %p          a: store i32 %x, ptr %p
//	b: call void @f()           =>   b: call void @f()
//	join: %v = load i32, ptr %p         %y = load i32, ptr %p
//	                                 join: %v = phi [ %x, %a ], [ %y, %b ]
type GVN struct {
	pass.Parallel
	Aliases *analysis.AliasManager
}

func (GVN) Name() string { return "gvn" }

type numbering struct {
	expressions
	dom     *analysis.Dominators
	aa      *analysis.Aliases
	memory  *analysis.MemoryStates
	reached []bool // by block ID: the walk has come to it
	// loads leads to the last of the loads from each place.
	loads map[place]*loaded
	// onEdges are the new instructions that must move to an edge once the control flow may change.
	onEdges []edgeInstr

	erased, loadsErased, loadsAdded, stringsFound int
}

// A place is the start of a location.
type place struct {
	pointer *ir.Value
	offset  int64
}

// A loaded says that a place holds a value in a state of memory, from some point in a block on.
type loaded struct {
	value   *ir.Value
	block   *ir.Block
	state   *analysis.MemoryState
	earlier *loaded
}

// An edgeInstr belongs on an outgoing edge of its block.
type edgeInstr struct {
	instr *ir.Value
	edge  int
}

func (p GVN) Run(f *ir.Func, am *pass.FunctionAnalyses) pass.Preserved {
	g := numbering{
		expressions: newExpressions(f),
		dom:         analysis.DomTree.Result(f, am),
		aa:          p.Aliases.Result(f, am),
		memory:      analysis.MemorySSA.Result(f, am),
		reached:     make([]bool, f.NumBlocks()),
		loads:       map[place]*loaded{},
	}
	defer g.release()
	for _, b := range g.dom.Preorder {
		g.buckets.enter(g.dom.Depth(b))
		g.reached[b.ID] = true
		certain := true
		for v := range b.Instrs() {
			if g.isOriginal(v) {
				g.visit(v, certain)
			}
			certain = certain && v.AlwaysContinues()
		}
	}
	for _, e := range g.onEdges {
		b := e.instr.Block()
		if succ := b.Succs()[e.edge]; len(succ.Preds()) > 1 {
			b.SplitEdge(e.edge, "pre")
		}
		e.instr.MoveBefore(b.Succs()[e.edge].Terminator())
	}
	am.Count("instructions erased", g.erased)
	am.Count("loads erased", g.loadsErased)
	am.Count("loads added on edges", g.loadsAdded)
	am.Count("strings found constant", g.stringsFound)
	if g.onEdges != nil {
		return pass.PreserveNone()
	}
	return pass.PreserveIf(g.erased+g.loadsErased+g.stringsFound > 0, analysis.CFG)
}

// visit tries to erase v. certain says that v runs whenever its block does.
func (g *numbering) visit(v *ir.Value, certain bool) {
	if v.Op == ir.OpCall {
		g.useConstantStrings(v)
	}
	switch {
	case isExpression(v):
		if folded := v.Fold(); folded != nil {
			v.Replace(folded)
		} else if w := g.intern(v); w != nil {
			replaceBy(v, w)
		} else {
			g.mergeComputed(v, certain)
		}
	case v.Op == ir.OpLoad && v.IsSimple():
		g.visitLoad(v, certain)
		return
	case v.Op == ir.OpCall && edit.IsRepeatable(v):
		// It reads memory, so it gives the same only if nothing at all has been written since.
		if w := g.intern(v); w != nil && g.memory.Before(w) == g.memory.Before(v) {
			replaceBy(v, w)
		}
	}
	if v.IsErased() {
		g.erased++
	}
}

func (g *numbering) visitLoad(load *ir.Value, certain bool) {
	loc, state := analysis.LocationOf(load), g.memory.Before(load)
	found, clobber := g.find(loc, load.Type, load.Block(), state, nil)
	value, m := load, merger{numbering: g, load: load, certain: certain, budget: maxMergedEdges}
	if found.exists() {
		value = found.materialize(load, load)
	} else if m.plan(&found, loc, load.Block(), clobber, 0) {
		value = m.materialize(found, load)
	}
	if !found.exists() || found.join != nil {
		key := place{loc.Pointer, loc.Offset}
		g.loads[key] = &loaded{value, load.Block(), state, g.loads[key]}
	}
	if value != load {
		if value.IsInstr() && value.Name == "" {
			value.Name = load.Name
		}
		load.Replace(value)
		g.loadsErased++
	}
}

// A source is where the contents of a location can be had without loading them.
type source struct {
	value  *ir.Value
	offset int64 // of the location in value
	fill   bool  // value is a byte that the location is filled with

	// At a join there is a source for each predecessor, or else the address to load from there.
	join     *ir.Block
	incoming []source
	missing  *translated
}

func (s source) exists() bool { return s.value != nil || s.join != nil }

// materialize returns the value that load would read, computed before the instruction at.
func (s source) materialize(load, at *ir.Value) *ir.Value {
	if s.fill {
		return edit.Fill(ir.Before(at), s.value, load.Type)
	}
	// The earlier load stands for this one too, so it may not be moved past a store that this one would see.
	if s.value.Op == ir.OpLoad && s.value.AliasTag() != load.AliasTag() {
		s.value.SetAliasTag(nil)
	}
	return edit.Extract(ir.Before(at), s.value, s.offset, load.Type)
}

// maxEarlierLoads bounds the loads from one place that are tried.
const maxEarlierLoads = 16

// find looks for the contents of loc in the given state, at the point that the walk has reached in b.
// If there is no source, it returns the state that stopped the search. Given a header, it takes an earlier load only if that has become a phi there.
func (g *numbering) find(
	loc analysis.Location, t *ir.Type, b *ir.Block, state *analysis.MemoryState, header *ir.Block,
) (source, *analysis.MemoryState) {
	var earlier *loaded
	depth := int32(0)
	for l, n := g.loads[place{loc.Pointer, loc.Offset}], 0; l != nil && n < maxEarlierLoads; l, n = l.earlier, n+1 {
		isWanted := header == nil || l.value.Op == ir.OpPhi && l.value.Block() == header
		if isWanted && !l.value.IsErased() && canExtract(l.value.Type, t) && g.dom.Dominates(l.block, b) {
			earlier, depth = l, l.state.Depth
			break
		}
	}
	clobber := g.memory.Clobber(g.aa, state, loc, depth)
	switch {
	case earlier != nil && clobber.Depth <= depth:
		return source{value: earlier.value}, clobber
	case clobber.Writer != nil:
		return writtenBy(clobber.Writer, loc, t), clobber
	}
	return source{}, clobber
}

// canExtract reports whether a value of type part can be had, cheaply, from the bytes of one of type whole.
func canExtract(whole, part *ir.Type) bool {
	if whole == part {
		return true
	}
	fitsRegister := whole.Bits <= 64 || whole.IsVector()
	return edit.IsPlain(whole) && edit.IsPlain(part) && part.Bits <= whole.Bits && fitsRegister
}

// writtenBy returns what writer leaves in loc, if it writes all of it with something known.
func writtenBy(writer *ir.Value, loc analysis.Location, t *ir.Type) source {
	switch writer.Op {
	case ir.OpLifetimeStart:
		if writer.Arg(0) == analysis.UnderlyingObject(loc.Pointer) {
			return source{value: ir.Undef(t)}
		}
	case ir.OpCall:
		if writer == analysis.UnderlyingObject(loc.Pointer) && analysis.LibraryCall(writer) == "calloc" {
			return source{value: ir.Zero(t)}
		}
	case ir.OpStore, ir.OpMemset, ir.OpMemcpy:
		switch offset, covered := loc.Within(analysis.LocationOf(writer)); {
		case !covered || !writer.IsSimple():
		case writer.Op == ir.OpStore && canExtract(writer.AccessType(), t):
			return source{value: writer.Arg(0), offset: offset}
		case writer.Op == ir.OpMemset && edit.IsPlain(t):
			return source{value: writer.Arg(1), fill: true}
		case writer.Op == ir.OpMemcpy:
			if from := analysis.SourceOf(writer); match.ConstantContents(from.Pointer) != nil {
				return source{value: ir.FoldLoad(t, match.ConstantContents(from.Pointer), from.Offset+offset)}
			}
		}
	}
	return source{}
}
