package dwarf

import (
	"cmp"
	"debug/dwarf"
	"math"
	"slices"

	"gocc/ir"
)

// abstractFunc is what all the inlined copies of a function share (DWARF 5 3.3.8).
// A variable that a copy does not mention shows there as optimized out.
type abstractFunc struct {
	entry     *entry
	blocks    map[memberKey]*entry
	variables map[memberKey]*entry
}

// memberKey identifies a variable or a block in every copy of its function.
type memberKey struct {
	parent    *entry
	name      string
	line, col uint32
}

// block returns the entry for a copy of a scope, or nil if there is none.
func (a *abstractFunc) block(s *ir.Scope) *entry {
	if s.Parent == nil {
		return a.entry
	}
	return a.blocks[memberKey{parent: a.block(s.Parent), line: s.Line, col: s.Col}]
}

// addBlock is like block, but makes the entry and those around it if need be.
func (a *abstractFunc) addBlock(s *ir.Scope) *entry {
	if s.Parent == nil {
		return a.entry
	}
	key := memberKey{parent: a.addBlock(s.Parent), line: s.Line, col: s.Col}
	if a.blocks[key] == nil {
		a.blocks[key] = key.parent.add(dwarf.TagLexDwarfBlock)
	}
	return a.blocks[key]
}

// around returns the entry of s, or else of the nearest scope around it that has one.
func (a *abstractFunc) around(s *ir.Scope) *entry {
	for a.block(s) == nil {
		s = s.Parent
	}
	return a.block(s)
}

func (a *abstractFunc) keyOf(v *ir.Variable) memberKey {
	return memberKey{a.block(v.Loc.Scope), v.Name, v.Loc.Line, v.Loc.Col}
}

func (a *abstractFunc) variable(v *ir.Variable) *entry { return a.variables[a.keyOf(v)] }

// scope is a block, an inlined call or the function itself, with the code that is left of it.
type scope struct {
	source   *ir.Scope
	parent   *scope
	children []*scope
	runs     [][2]int // pairs of labels
	locals   []*local
	statics  []*ir.Global
}

// scopeTree holds the scopes of one function.
type scopeTree struct {
	root   *scope
	scopes map[*ir.Scope]*scope
}

func (t *scopeTree) add(source *ir.Scope) *scope {
	if source.Outer() == nil {
		return t.root
	}
	s := t.scopes[source]
	if s == nil {
		s = &scope{source: source, parent: t.add(source.Outer())}
		s.parent.children, t.scopes[source] = append(s.parent.children, s), s
	}
	return s
}

// find returns the scope for source, or nil if it has no code.
func (t *scopeTree) find(source *ir.Scope) *scope {
	if source.Outer() == nil {
		return t.root
	}
	return t.scopes[source]
}

func (u *Unit) function(f *Func) {
	source := f.source.Loc.Scope
	tree := scopeTree{root: &scope{source: source}, scopes: map[*ir.Scope]*scope{}}
	for i, run := range f.runs {
		for s := tree.add(run); s != nil; s = s.parent {
			if n := len(s.runs); n > 0 && s.runs[n-1][1] == i {
				s.runs[n-1][1]++
			} else {
				s.runs = append(s.runs, [2]int{i, i + 1})
			}
		}
	}
	// A debugger takes the order of the parameters from here.
	position := func(l *local) int { return cmp.Or(l.variable.Arg, math.MaxInt) }
	slices.SortStableFunc(f.locals, func(a, b *local) int { return cmp.Compare(position(a), position(b)) })
	for _, l := range f.locals {
		if s := tree.find(l.variable.Loc.Scope); s != nil {
			s.locals = append(s.locals, l)
		}
	}
	for _, g := range u.statics[source.Subprogram] {
		if s := tree.find(g.Debug.Loc.Scope); s != nil {
			s.statics = append(s.statics, g)
		}
	}
	var e *entry
	if body := tree.root.copiedBody(f); body != nil {
		// It is described as another instance of that function, so that a backtrace has one frame for it (DWARF 5 3.3.8.3).
		origin := u.abstractFunc(body.source.Subprogram).entry
		e = u.root.add(dwarf.TagSubprogram).refer(dwarf.AttrAbstractOrigin, origin)
		body.runs, tree.root = tree.root.runs, body
	} else {
		e = u.subprogram(source.Subprogram)
	}
	e.expression(dwarf.AttrFrameBase, relocatable{data: []byte{opCallFrameCFA}})
	e.flag(dwarf.AttrCallAllCalls, len(f.instrs) > 0 && u.describesCalls())
	u.scopes[source], u.callees[u.target.Symbol(&f.source.Global)] = e, e
	u.fill(u.cover(e, f, tree.root), f, tree.root)
	if t := source.Subprogram.Type; t != nil && t.Variadic {
		e.add(dwarf.TagUnspecifiedParameters)
	}
	u.callSites(e, f)
}

// copiedBody returns the scope of the function that f is a twin of, if s is f's outermost scope and has nothing else. Otherwise it is nil.
func (s *scope) copiedBody(f *Func) *scope {
	if len(s.children) != 1 || len(s.locals) > 0 {
		return nil
	}
	body := s.children[0]
	if body.source.InlinedAt != f.source.Loc || body.source.Subprogram.Name != s.source.Subprogram.Name {
		return nil
	}
	return body
}

func (u *Unit) subprogram(source *ir.Subprogram) *entry {
	e := u.root.add(dwarf.TagSubprogram).text(dwarf.AttrName, source.Name).flag(dwarf.AttrExternal, source.External)
	u.declared(e, source.File, source.Line)
	if source.Type != nil {
		u.typed(e, source.Type.Base).flag(dwarf.AttrPrototyped, source.Type.Prototyped)
	}
	return e
}

func (u *Unit) abstractFunc(source *ir.Subprogram) *abstractFunc {
	a := u.abstract[source]
	if a == nil {
		a = &abstractFunc{u.subprogram(source).number(dwarf.AttrInline, wasInlined), map[memberKey]*entry{}, map[memberKey]*entry{}}
		u.abstract[source] = a
		for _, v := range source.Variables {
			e := u.variable(a.addBlock(v.Loc.Scope), v)
			a.variables[a.keyOf(v)] = e
		}
		for _, g := range u.statics[source] {
			u.global(a.addBlock(g.Debug.Loc.Scope), g)
		}
	}
	return a
}

// cover gives e the addresses of the code of s.
func (u *Unit) cover(e *entry, f *Func, s *scope) *entry {
	if len(s.runs) == 1 {
		start, end := f.label(s.runs[0][0]).String(), f.label(s.runs[0][1]).String()
		u.addressAttribute(e, dwarf.AttrLowpc, start)
		if u.version < 4 {
			return e.symbolic(dwarf.AttrHighpc, formAddr, end)
		}
		return e.symbolic(dwarf.AttrHighpc, formData4, end+"-"+start)
	}
	u.spans = u.spans[:0]
	for _, run := range s.runs {
		u.spans = append(u.spans, span{start: f.label(run[0]), end: f.label(run[1])})
	}
	return u.list(e, dwarf.AttrRanges, &u.ranges, u.spans)
}

// fill adds the variables of s and its inner scopes to e.
func (u *Unit) fill(e *entry, f *Func, s *scope) {
	for _, l := range s.locals {
		u.local(e, f, s, l)
	}
	for _, g := range s.statics {
		u.global(e, g)
	}
	for _, inner := range s.children {
		if call := inner.source.InlinedAt; inner.source.Parent == nil {
			copy := e.add(dwarf.TagInlinedSubroutine).refer(dwarf.AttrAbstractOrigin, u.abstractFunc(inner.source.Subprogram).entry).
				number(dwarf.AttrCallFile, int64(u.file(call.Scope.File))).
				number(dwarf.AttrCallLine, int64(call.Line)).number(dwarf.AttrCallColumn, int64(call.Col))
			u.fill(u.cover(copy, f, inner), f, inner)
		} else {
			u.fill(u.block(e, f, inner), f, inner)
		}
	}
}

// block adds the entry of a block to parent. If it needs none, what it holds goes to parent itself.
func (u *Unit) block(parent *entry, f *Func, s *scope) *entry {
	if s.source.InlinedAt.Scope != nil {
		origin := u.abstractFunc(s.source.Subprogram).block(s.source)
		if origin == nil {
			return parent
		}
		return u.cover(parent.add(dwarf.TagLexDwarfBlock).refer(dwarf.AttrAbstractOrigin, origin), f, s)
	}
	if len(s.locals)+len(s.statics) == 0 {
		return parent
	}
	u.scopes[s.source] = u.cover(parent.add(dwarf.TagLexDwarfBlock), f, s)
	return u.scopes[s.source]
}

func (u *Unit) local(parent *entry, f *Func, s *scope, l *local) {
	var e *entry
	if scope := l.variable.Loc.Scope; scope.InlinedAt.Scope == nil {
		e = u.variable(parent, l.variable)
	} else if origin := u.abstractFunc(scope.Subprogram).variable(l.variable); origin != nil {
		e = parent.add(variableTag(l.variable)).refer(dwarf.AttrAbstractOrigin, origin)
	}
	if e == nil {
		return
	}
	var throughout *expression
	throughout, u.spans = f.locationsIn(s, l, u.spans[:0])
	switch {
	case len(u.spans) > 0:
		u.variables[l.variable] = u.list(e, dwarf.AttrLocation, &u.locations, u.spans)
	case throughout != nil && !throughout.isEmpty():
		u.variables[l.variable] = u.expression(e, dwarf.AttrLocation, throughout)
	}
}

// locationsIn returns where l is in all the code of s, or else fills the empty list with the spans of that code in which it is somewhere.
func (f *Func) locationsIn(s *scope, l *local, spans []span) (throughout *expression, _ []span) {
	if l.ranges == nil {
		return l.fixed, spans
	}
	runs := s.runs
	for i := range l.ranges {
		r, isLast := &l.ranges[i], i+1 == len(l.ranges)
		for len(runs) > 0 && f.labelled[runs[0][1]] <= int(r.start.instr) {
			runs = runs[1:]
		}
		switch {
		case len(runs) == 0:
		case isLast:
			spans = append(spans, span{f.pointLabel(r.start), f.label(len(f.runs)), r.location})
		case l.ranges[i+1].start.isAfter(f.labelled[runs[0][0]]):
			spans = append(spans, span{f.pointLabel(r.start), f.pointLabel(l.ranges[i+1].start), r.location})
		}
	}
	differs := func(other span) bool { return !other.location.equal(spans[0].location) }
	if len(spans) > 0 && !slices.ContainsFunc(spans, differs) {
		return spans[0].location, spans[:0]
	}
	return nil, slices.DeleteFunc(spans, func(s span) bool { return s.location.isEmpty() })
}
