package dsa

import (
	"gocc/ir"
	"gocc/midend/analysis"
	"gocc/midend/internal/match"
)

// holdsPointers reports whether a value of type t is or contains a pointer. All the pointers in one value share a cell.
func holdsPointers(t *ir.Type) bool {
	if t.Elem != nil {
		return holdsPointers(t.Elem)
	}
	for _, field := range t.Fields {
		if holdsPointers(field) {
			return true
		}
	}
	return t == ir.Ptr
}

// cell returns where v points, making a node for it if it has none yet.
func (p *Program) cell(v *ir.Value) Cell {
	if c, ok := p.cells[v]; ok || !holdsPointers(v.Type) && v.Op != ir.OpAddress {
		return c
	}
	var c Cell
	switch v.Op {
	case ir.OpGlobal:
		c = newCell(Global)
		c.node.Sites = []*ir.Value{v}
		if g := v.Global(); !g.IsLocal() || g.Kind != ir.VarSymbol || g.Section != "" {
			c.mark(External, "other modules can reach it")
		}
	case ir.OpAddress:
		c = p.cell(v.Arg(0)).plus(v.Offset())
	case ir.OpConstAggregate, ir.OpConstVector:
		c = newCell(Global)
		for _, member := range v.Args() {
			unify(c, p.cell(member))
		}
	case ir.OpConstInt:
		if !v.IsZero() {
			c = newCell(Global)
			c.mark(External, "it is at a fixed address")
		}
	default:
		if !v.IsConst() {
			c = newCell(0)
		}
	}
	p.cells[v] = c
	return c
}

// initialize notes the pointers in a constant that is stored at c.
func (p *Program) initialize(c Cell, init *ir.Value) {
	switch {
	case init.Op == ir.OpConstAggregate:
		for i, member := range init.Args() {
			p.initialize(c.plus(init.Type.Offset(i)), member)
		}
	case init.Type == ir.Ptr && !init.IsZero():
		c.noteCopy()
		unify(c.target(), p.cell(init))
	case mayHoldAddress(init):
		c.noteData(init.Type.StoreSize(), nil)
		p.escapeMentioned(init)
	}
}

// mayHoldAddress reports whether the bits of x may be part of an address. Even a plain number may: that of a fixed mapping.
func mayHoldAddress(x *ir.Value) bool { return !x.IsZero() && !x.IsUndefined() }

func (p *Program) escapeMentioned(constant *ir.Value) {
	constant.References(func(g *ir.Global) { p.cell(g.Address()).mark(External, "its address is used as a number") })
}

// A builder adds one function's own instructions to a graph.
type builder struct {
	*Program
	graph *Graph
	dom   *analysis.Dominators
	// offsets remembers what elements has returned.
	offsets map[*ir.Value][]int64
	// repeats reports whether a block may run more than once in a call of the graph's functions.
	repeats func(*ir.Block) bool
	// extra is added to what the function allocates or frees.
	extra Flags
}

func (b *builder) instruction(v *ir.Value) {
	for _, arg := range v.Args() {
		if arg.IsConst() && arg.Type != ir.Ptr && arg.Op != ir.OpConstInt {
			b.escapeMentioned(arg)
		}
	}
	switch v.Op {
	case ir.OpAlloca:
		b.allocate(v, Stack)
	case ir.OpGEP:
		b.address(v)
	case ir.OpLoad:
		b.access(v, v)
	case ir.OpStore:
		b.access(v, v.Arg(0))
	case ir.OpMemcpy, ir.OpMemmove:
		b.copy(v.Arg(0), v.Arg(1), max(v.Align(), v.SourceAlign()))
	case ir.OpMemset:
		b.fill(v.Arg(0), v.Arg(1), v.Align())
	case ir.OpRet:
		if v.NumArgs() > 0 {
			unify(b.results[v.Block().Func], b.cell(v.Arg(0)))
		}
	case ir.OpPhi, ir.OpSelect, ir.OpFreeze, ir.OpExtractValue, ir.OpInsertValue, ir.OpExtractElement, ir.OpInsertElement, ir.OpShuffleVector:
		for _, arg := range v.Args() {
			unify(b.cell(v), b.cell(arg))
		}
	case ir.OpICmp, ir.OpLifetimeStart, ir.OpLifetimeEnd, ir.OpPrefetch, ir.OpObjectSize, ir.OpIsConstant, ir.OpVAEnd:
	case ir.OpPtrToInt:
		if !onlyMeasures(v) {
			b.escape(v, "a pointer to it is cast to an integer")
		}
	case ir.OpIntToPtr:
		b.escape(v, "a pointer is made from an integer")
	case ir.OpCall:
		b.call(v)
	default:
		b.escape(v, "it is used by "+v.Op.String())
	}
}

// onlyMeasures reports whether a pointer's number is only subtracted from that of another in the same object, as p - q does.
func onlyMeasures(number *ir.Value) bool {
	for user := range number.Users() {
		if user.Op != ir.OpSub || user.Arg(0).Op != ir.OpPtrToInt || user.Arg(1).Op != ir.OpPtrToInt ||
			analysis.UnderlyingObject(user.Arg(0).Arg(0)) != analysis.UnderlyingObject(user.Arg(1).Arg(0)) {
			return false
		}
	}
	return true
}

// escape makes all that v takes or yields External.
func (b *builder) escape(v *ir.Value, why string) {
	b.cell(v).mark(External, why)
	for _, arg := range v.Args() {
		b.cell(arg).mark(External, why)
	}
}

func (b *builder) allocate(v *ir.Value, flags Flags) {
	if flags&Heap != 0 {
		flags |= b.extra
		if b.repeats(v.Block()) {
			flags |= Many
		}
	}
	object := newCell(flags)
	object.node.Sites = []*ir.Value{v}
	unify(b.cell(v), object)
}

func (b *builder) address(gep *ir.Value) {
	if gep.Type != ir.Ptr {
		b.escape(gep, "it is addressed by a vector")
		return
	}
	base := b.cell(gep.Arg(0))
	if base.node == nil {
		b.escape(gep, "a pointer is made from an integer")
		return
	}
	if offsets := b.elements(gep); offsets != nil {
		unify(b.cell(gep), base.plus(offsets[0]))
		return
	}
	offset := gep.GEPOffset(func(_ *ir.Value, scale int64) { base.index(scale) })
	for _, place := range b.places(gep.Arg(0)) {
		unify(b.cell(gep), place.plus(offset))
	}
}

func (b *builder) align(c Cell, align int64) {
	if align > pointerSize {
		c.mark(Aligned, "")
	}
}

// access notes a load or store of x.
func (b *builder) access(v, x *ir.Value) {
	b.align(b.cell(v.Pointer()), v.Align())
	// The IR type of the access proves nothing: memcpy can put a pointer's bits in an object of any type.
	mayLaunder := mayHoldAddress(x)
	var visit func(c Cell, t *ir.Type)
	visit = func(c Cell, t *ir.Type) {
		switch {
		case t == ir.Ptr && !x.IsZero():
			c.notePointer(accessType(v))
			unify(c.target(), b.cell(x))
		case t != ir.Ptr && holdsPointers(t):
			for i := range t.NumMembers() {
				visit(c.plus(t.Offset(i)), t.Member(i))
			}
		case t != ir.Ptr && mayLaunder:
			c.noteData(t.StoreSize(), accessType(v))
		}
	}
	for _, c := range b.places(v.Pointer()) {
		visit(c, x.Type)
	}
}

func (b *builder) copy(to, from *ir.Value, align int64) {
	b.align(b.cell(to), align)
	b.align(b.cell(from), align)
	switch contents := match.ConstantContents(analysis.UnderlyingObject(from)); {
	case contents == nil || holdsPointers(contents.Type):
		unify(b.cell(to), b.cell(from))
		b.cell(to).noteCopy()
	case mayHoldAddress(contents): // no more than all of it is copied
		for _, c := range b.places(to) {
			c.noteData(contents.Type.StoreSize(), nil)
		}
	}
}

func (b *builder) fill(to, pattern *ir.Value, align int64) {
	b.align(b.cell(to), align)
	if !pattern.IsConst() {
		b.cell(to).mark(Bytes, "")
	}
}

func (b *builder) call(v *ir.Value) {
	callee := v.Callee()
	switch {
	case v.Arg(0).Op == ir.OpInlineAsm:
		b.escape(v, "it is used by inline assembly")
	case callee == nil:
		b.callUnknown(v, "it is passed through a function pointer")
	case b.ownAllocator && match.UsesHeap(analysis.LibraryCall(v)):
		b.callUnknown(v, "the program has an allocator of its own")
	case callee.IsDeclaration() && b.library(v):
	case !runsItsBody(callee) || callee.Type != v.ElemType:
		b.callUnknown(v, "it is passed to or returned by '"+callee.Name()+"'")
	default:
		b.graph.calls = append(b.graph.calls, call{v, b.repeats(v.Block())})
		for i := range callee.Params {
			if callee.Attrs.Param(i).Flags&ir.ByVal != 0 {
				b.cell(v.Arg(1 + i)).noteCopy()
			}
		}
		for i := 1 + len(callee.Params); i < v.NumArgs(); i++ {
			b.cell(v.Arg(i)).mark(External, "it is a variable argument of '"+callee.Name()+"'")
		}
	}
}

// runsItsBody reports whether a call of f does what the instructions in this module say.
func runsItsBody(f *ir.Func) bool {
	// Any other linkage lets the linker choose another definition, which knows nothing of this one's pools.
	return !f.IsDeclaration() && (f.IsLocal() || f.Linkage == ir.External) && !f.IsInterposable() && !f.Has(ir.Naked)
}

func (b *builder) callUnknown(v *ir.Value, why string) {
	b.escape(v, why)
	if analysis.LibraryCall(v) == "" {
		b.graph.callsOut = true
	}
}
