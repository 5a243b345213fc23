package check

import (
	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/token"
	"gocc/frontend/internal/types"
	"gocc/ir/diag"
)

// InitList follows a braced initializer through the subobjects of an object
// (C17 6.7.9p17), and hands each value to its recorder.
type InitList struct {
	recorder
	levels []level // from a holder of the whole object inwards
	braced int     // the index of the innermost level that has braces of its own
	open   int64   // the elements given to an array of unknown length
	active map[unionAt]*types.Field
}

// subobject is a part of the object being initialized.
type subobject struct {
	typ      *types.Type
	offset   int64
	bitField *types.Field
}

func (s subobject) member(field *types.Field) subobject {
	m := subobject{typ: field.Type, offset: s.offset + field.Offset}
	if field.IsBitField {
		m.bitField = field
	}
	return m
}

// level is a subobject whose parts are being initialized. The one part of a
// scalar, or of a holder, is itself.
type level struct {
	subobject
	holder      bool
	next        int64 // the index of the next element or member
	outerBraced int
	ranges      int // how many range designators were in force when its brace opened
	overflowed  bool
	given
}

type unionAt struct {
	record *types.Record
	offset int64
}

func hasParts(t *types.Type) bool { return t.IsAggregate() || t.Kind == types.Vector }

// Initialize gives object an initializer that has no braces.
func (c *Checker) Initialize(object *ast.Object, e ast.Expr) {
	if object.Is(ast.Inferred) {
		e = c.value(e)
		object.Type, object.Flags = e.Type().Qualified(object.Type.Quals), object.Flags&^ast.Inferred
	}
	t := object.Type
	switch {
	case t.Kind == types.Array && !t.HasVariableSize():
		list := c.BeginInitializer(object)
		list.wholeArray(e)
		list.End()
	case !object.Is(ast.Automatic) || object.Is(ast.Constexpr) || t.Kind == types.Array:
		list := c.BeginInitializer(object)
		list.store(list.take(e.Info().Pos), e)
		list.End()
	case t.IsComplete():
		object.Value = c.assignable(e, t, initializing)
		c.lint.FullExpression(object.Value)
		if t.Quals == types.Const && t.IsScalar() {
			if known := c.evaluate(object.Value, true); known != nil && ast.IsConstant(known) {
				object.Edit().Known = known
			}
		}
	}
}

// wholeArray initializes an array from a string literal or, in GNU C, a compound literal.
func (l *InitList) wholeArray(e ast.Expr) {
	array := l.take(e.Info().Pos)
	if l.storeString(array, e) || array.typ.Kind == types.Invalid {
		return
	}
	if source := ast.LiteralObject(e); source != nil && types.CompatibleUnqualified(array.typ, e.Type()) {
		l.c.Extension(e.Info().Pos, "gnu-compound-literal-initializer", "initializing an array from a compound literal")
		l.open = e.Type().Len
		l.copy(array, source, 0, e.Type().Size(), e)
		return
	}
	l.c.reject(e, "array initializer must be an initializer list or a string literal of its element type")
	l.object.Type = l.c.invalid
}

// BeginInitializer starts the initializer of object.
func (c *Checker) BeginInitializer(object *ast.Object) *InitList {
	if object.Is(ast.Inferred) {
		c.rep.Errorf(object.Pos, "cannot infer a type from a braced initializer")
		object.Flags &^= ast.Inferred
	}
	if t := object.Type; t.Kind != types.Array && !c.requireComplete(object.Pos, t, "variable has incomplete type") {
		object.Type = c.invalid
	}
	l := &InitList{recorder: newRecorder(c, object), levels: make([]level, 1, 4)}
	l.levels[0] = level{subobject: subobject{typ: object.Type}, holder: true}
	return l
}

// End gives the object its initializer, and an array of unknown length its length.
func (l *InitList) End() {
	object := l.object
	size := object.Type.Size()
	switch t := object.Type; {
	case t.Kind == types.Array && !t.IsComplete():
		object.Type = types.ArrayOf(t.Elem, l.open)
		size = object.Type.Size()
	case l.open > 0 && t.IsRecord():
		flexible := t.Record.Fields[len(t.Record.Fields)-1]
		size = max(size, flexible.Offset+l.open*flexible.Type.Elem.Size())
	}
	object.Init = l.finish(size)
}

func (l *InitList) top() *level { return &l.levels[len(l.levels)-1] }

func (l *InitList) enter(s subobject) {
	l.levels = append(l.levels, level{subobject: s, holder: !hasParts(s.typ)})
}

// Open starts a list in braces, which initializes the next subobject afresh.
func (l *InitList) Open(pos diag.Pos) {
	if top := l.top(); l.braced > 0 && len(l.levels)-1 == l.braced && top.typ.IsScalar() && top.next == 0 { // C17 6.7.9p11
		l.c.rep.Warnf(pos, "many-braces-around-scalar-init", "too many braces around scalar initializer")
	}
	l.levels[l.braced].note(nil)
	s := l.take(pos)
	l.clear(s, pos)
	l.enter(s)
	l.top().outerBraced, l.top().ranges = l.braced, len(l.ranges)
	l.braced = len(l.levels) - 1
}

// Close ends, at pos, the list that Open started.
func (l *InitList) Close(pos diag.Pos) {
	l.warnOmissions(pos)
	l.levels, l.braced = l.levels[:l.braced], l.levels[l.braced].outerBraced
	l.ranges = l.ranges[:l.levels[l.braced].ranges]
}

// Value initializes the next subobject that can take e, entering aggregates
// whose braces were left out (C17 6.7.9p20).
func (l *InitList) Value(e ast.Expr) {
	pos := e.Info().Pos
	l.levels[l.braced].note(e)
	if top := l.top(); len(l.levels)-1 == l.braced && top.next == 0 && l.storeString(top.subobject, e) {
		top.next, top.holder = 1, true // the braces were around the string itself
		return
	}
	if top := l.top(); len(l.levels)-1 == l.braced && top.typ.Kind == types.Complex && top.next == 0 && e.Type().IsReal() {
		top.typ, top.holder = types.ArrayOf(top.typ.Elem, 2), false // clang takes {re, im}
	}
	s := l.take(pos)
	for hasParts(s.typ) && !ast.IsBad(e) && !acceptsWhole(s.typ, e.Type()) {
		if l.storeString(s, e) {
			s.typ = l.c.invalid
		} else if s.typ.IsComplete() && s.typ.Size() == 0 {
			l.c.rep.Warnf(pos, "excess-initializers", "excess elements in initializer of empty type %s", s.typ.Quoted())
			s.typ = l.c.invalid
		} else {
			l.levels[l.braced].unbraced = append(l.levels[l.braced].unbraced, pos)
			l.enter(s)
			s = l.take(pos)
		}
	}
	l.store(s, e)
	l.ranges = l.ranges[:l.levels[l.braced].ranges]
}

func acceptsWhole(aggregate, value *types.Type) bool {
	return aggregate.IsRecord() && aggregate.Record == value.Record || aggregate.Kind == types.Vector && value.Kind == types.Vector
}

// take returns the next subobject, leaving levels that are full. If there is
// none, or an error, the result has an invalid type and swallows what it is given.
func (l *InitList) take(pos diag.Pos) subobject {
	for {
		top := l.top()
		if s, ok := l.advance(top, pos); ok {
			return s
		}
		if len(l.levels)-1 > l.braced {
			l.levels = l.levels[:len(l.levels)-1]
			continue
		}
		if !top.overflowed {
			l.c.rep.Warnf(pos, "excess-initializers", "excess elements in initializer of %s", top.typ.Quoted())
			top.overflowed = true
		}
		return subobject{typ: l.c.invalid}
	}
}

// advance returns the next part of a level, if it has one left.
func (l *InitList) advance(v *level, pos diag.Pos) (subobject, bool) {
	t := v.typ
	switch {
	case t.Kind == types.Invalid:
		return v.subobject, true
	case v.holder:
		v.next++
		return v.subobject, v.next == 1
	case t.IsRecord():
		fields := t.Record.Fields
		for int(v.next) < len(fields) && fields[v.next].IsPadding() {
			v.next++
		}
		if int(v.next) >= len(fields) {
			return subobject{}, false
		}
		field := fields[v.next]
		if v.next++; t.Record.IsUnion {
			v.next = int64(len(fields))
			l.activate(v.subobject, field, pos)
		}
		return v.member(field), true
	case t.Len == types.Unknown && !l.extend(t, v.next+1, pos):
		v.typ = l.c.invalid
		return v.subobject, true
	}
	v.next++
	return subobject{typ: t.Elem, offset: v.offset + (v.next-1)*t.Elem.Size()}, t.Len == types.Unknown || v.next <= t.Len
}

// activate forgets what another member of a union was given.
func (l *InitList) activate(union subobject, field *types.Field, pos diag.Pos) {
	if l.active == nil {
		l.active = map[unionAt]*types.Field{}
	}
	eachPlace(l.ranges, union.offset, func(offset int64) {
		key := unionAt{union.typ.Record, offset}
		if previous := l.active[key]; previous != nil && previous != field {
			l.write(ast.InitEntry{Offset: offset, Size: union.typ.Size()}, pos)
		}
		l.active[key] = field
	})
}

// extend gives the array t, of unknown length, at least n elements, or reports why it cannot.
func (l *InitList) extend(t *types.Type, n int64, pos diag.Pos) bool {
	whole := l.object.Type
	switch {
	case t.HasVariableSize():
		l.c.rep.Errorf(pos, "a variable length array may only have an empty initializer")
	case n > maxInitializedSize/max(t.Elem.Size(), 1):
		l.c.rep.Errorf(pos, "array is too large (%d elements)", n)
	case t == whole, whole.IsRecord() && !l.object.Is(ast.Automatic) && whole.Record.Fields[len(whole.Record.Fields)-1].Type == t:
		if t != whole && l.open == 0 {
			l.c.Extension(pos, "gnu-flexible-array-initializer", "initializing a flexible array member")
		}
		l.open = max(l.open, n)
		return true
	default:
		l.c.rep.Errorf(pos, "a flexible array member can be initialized only at the top level of a static object")
	}
	return false
}

// storeString initializes s from e, if those are an array and a string literal that suits it (C17 6.7.9p14).
func (l *InitList) storeString(s subobject, e ast.Expr) bool {
	literal, ok := e.(*ast.StringLit)
	if !ok || s.typ.Kind != types.Array {
		return false
	}
	if elem := literal.Typ.Elem; !types.CompatibleUnqualified(s.typ.Elem, elem) && (!elem.IsCharacter() || !s.typ.Elem.IsCharacter()) {
		return false
	}
	switch n := literal.Typ.Len; {
	case s.typ.Len == types.Unknown:
		if !l.extend(s.typ, n, literal.Pos) {
			return true
		}
		s.typ = literal.Typ
	case n-1 > s.typ.Len:
		l.c.warn(e, "excess-initializers", "initializer-string for %s is too long", s.typ.Quoted())
	}
	l.recordString(s, literal)
	return true
}

// Designate moves to the subobject that path names within the innermost braces.
func (l *InitList) Designate(path []ast.Designator) {
	l.levels = l.levels[:l.braced+1]
	l.top().designates = true
	for i, d := range path {
		if i > 0 {
			l.enter(l.take(d.Pos))
		}
		if l.top().typ.Kind == types.Invalid {
			return
		}
		designate := l.designateElement
		if d.Index == nil {
			designate = l.designateMember
		}
		if !designate(d) {
			l.enter(subobject{typ: l.c.invalid})
			return
		}
	}
}

func (l *InitList) designateMember(d ast.Designator) bool {
	if t := l.top().typ; !t.IsRecord() && d.Field != token.NoName {
		l.c.rep.Errorf(d.Pos, "field designator cannot initialize non-struct, non-union type %s", t.Quoted())
		return false
	}
	for {
		field := l.c.findMember(l.top().typ, ast.Ident{Name: d.Field, Pos: d.Pos})
		if field == nil {
			return false
		}
		if l.top().next = int64(field.Index); !field.IsAnonymous() {
			return true
		}
		l.enter(l.take(d.Pos))
	}
}

func (l *InitList) designateElement(d ast.Designator) bool {
	t := l.top().typ
	first, ok := l.c.smallConstant(d.Index, "array designator")
	last := first
	if d.Last != nil && ok {
		l.c.Extension(d.Pos, "gnu-designator", "a range designator")
		last, ok = l.c.smallConstant(d.Last, "array designator")
	}
	switch {
	case !ok:
	case t.Kind != types.Array || l.top().holder:
		l.c.rep.Errorf(d.Pos, "array designator cannot initialize non-array type %s", t.Quoted())
	case first < 0:
		l.c.reject(d.Index, "array designator value '%d' is negative", first)
	case last < first:
		l.c.reject(d.Index, "array designator range [%d, %d] is empty", first, last)
	case t.Len != types.Unknown && last >= t.Len:
		l.c.reject(d.Index, "array designator index (%d) exceeds array bounds (%d)", last, t.Len)
	case last >= maxInitializedSize/max(t.Elem.Size(), 1):
		l.c.reject(d.Index, "array is too large for designator index %d", last)
	default:
		if l.top().next = last; first < last {
			l.ranges = append(l.ranges, repetition{last - first + 1, t.Elem.Size()})
		}
		return true
	}
	return false
}
