package lower

import (
	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/types"
	"gocc/ir"
	"gocc/ir/diag"
)

// debugInfo describes source types and variables for a debugger.
type debugInfo struct {
	unit         *unit
	described    map[any]*ir.DebugType // by record, enumeration, typedef, name or derivation
	staticScopes map[*ast.Object]*ir.Scope
	lengths      map[*types.Extent]*ir.Variable
}

// derivation identifies a type that is built on one other.
type derivation struct {
	kind   ir.DebugKind
	base   *ir.DebugType
	count  int64
	length *ir.Variable
}

// startDebugInfo completes the description of the translation unit, whose main file is given.
func (u *unit) startDebugInfo(file string, enums []*types.Type) {
	u.module.Unit, u.debugPaths = u.Debug, map[string]string{}
	u.Debug.File = u.debugPath(file)
	for i, m := range u.Debug.Macros {
		if m.Kind == ir.MacroEnterFile {
			u.Debug.Macros[i].Text = u.debugPath(m.Text)
		}
	}
	if u.Debug.LinesOnly {
		return
	}
	u.debug = &debugInfo{
		unit: u, described: map[any]*ir.DebugType{},
		staticScopes: map[*ast.Object]*ir.Scope{}, lengths: map[*types.Extent]*ir.Variable{},
	}
	u.debug.retain(enums)
}

// retain describes the program's own enumerations, whose constants it may use without naming their type.
func (d *debugInfo) retain(enums []*types.Type) {
	for _, t := range enums {
		if !d.unit.sources.InSystemHeader(t.Enum.Pos) {
			d.unit.Debug.Types = append(d.unit.Debug.Types, d.typeOf(t))
		}
	}
}

// confine gives the types that a block declares its scope, so that a debugger does not take one for another of the same name.
func (d *debugInfo) confine(declared []*types.Type, scope *ir.Scope) {
	for _, t := range declared {
		d.unqualified(t).Scope = scope
	}
}

// debugPath returns what debug information calls a file.
func (u *unit) debugPath(name string) string {
	if u.Debug == nil || u.MapPath == nil {
		return name
	}
	mapped, known := u.debugPaths[name]
	if !known {
		mapped = u.MapPath(name)
		u.debugPaths[name] = mapped
	}
	return mapped
}

// describe records where an automatic variable lives. A parameter has its position in arg.
func (f *function) describe(object *ast.Object, arg int) {
	if object.Name == "" {
		return
	}
	variable := f.debug.variable(object, f.scope)
	variable.Arg = arg
	f.scope.Subprogram.Variables = append(f.scope.Subprogram.Variables, variable)
	record := ir.DebugRecord{Variable: variable, Address: f.local(object), Indirect: object.Type.HasVariableSize()}
	f.fn.DebugRecords = append(f.fn.DebugRecords, record)
}

// describeLength records where the length of a variable length array type lives.
func (f *function) describeLength(extent *types.Extent) {
	variable := f.debug.length(extent)
	variable.Loc = ir.Loc{Scope: f.fn.Loc.Scope}
	f.fn.DebugRecords = append(f.fn.DebugRecords, ir.DebugRecord{Variable: variable, Address: f.extent(extent)})
}

func (d *debugInfo) length(extent *types.Extent) *ir.Variable {
	if d.lengths[extent] == nil {
		d.lengths[extent] = &ir.Variable{Type: d.typeOf(d.unit.types.Basic(types.ULong))}
	}
	return d.lengths[extent]
}

func (d *debugInfo) staticVariable(object *ast.Object) *ir.Variable {
	scope := d.staticScopes[object]
	if scope == nil {
		scope = &ir.Scope{File: d.unit.position(object.Pos).File}
	}
	return d.variable(object, scope)
}

func (d *debugInfo) variable(object *ast.Object, scope *ir.Scope) *ir.Variable {
	where := d.unit.position(object.Pos)
	return &ir.Variable{Name: object.Name, Type: d.typeOf(object.Type), Loc: ir.Loc{Scope: scope, Line: uint32(where.Line), Col: uint32(where.Column)}}
}

func (d *debugInfo) subprogramType(object *ast.Object) *ir.DebugType {
	described := *d.typeOf(object.Body.Type)
	described.Prototyped = object.Type.Sig.Prototype
	return &described
}

var qualifierKinds = [...]struct {
	qualifier types.Qualifiers
	kind      ir.DebugKind
}{{types.Atomic, ir.DebugAtomic}, {types.Restrict, ir.DebugRestrict}, {types.Volatile, ir.DebugVolatile}, {types.Const, ir.DebugConst}}

func (d *debugInfo) typeOf(t *types.Type) *ir.DebugType {
	described, quals := d.unqualified(t), t.Quals
	if t.Typedef != nil {
		quals &^= t.Typedef.Type.Quals
	} else if t.Kind == types.Array { // its elements have them
		quals = 0
	}
	for _, q := range qualifierKinds {
		if quals&q.qualifier != 0 {
			described = d.derived(derivation{kind: q.kind, base: described}, t)
		}
	}
	return described
}

// intern returns the description for key. It exists before fill completes it, since types may be cyclic.
func (d *debugInfo) intern(key any, t *types.Type, fill func(*ir.DebugType)) *ir.DebugType {
	described := d.described[key]
	if described == nil {
		described = &ir.DebugType{Size: t.Size()}
		d.described[key] = described
		fill(described)
	}
	return described
}

func (d *debugInfo) derived(key derivation, t *types.Type) *ir.DebugType {
	return d.intern(key, t, func(to *ir.DebugType) {
		to.Kind, to.Base, to.Count, to.Length = key.kind, key.base, key.count, key.length
	})
}

func (d *debugInfo) unqualified(t *types.Type) *ir.DebugType {
	switch {
	case t.Typedef != nil:
		return d.intern(t.Typedef, t, func(to *ir.DebugType) {
			to.Kind, to.Name, to.Base = ir.DebugTypedef, t.Typedef.Name, d.typeOf(t.Typedef.Type)
		})
	case t.Enum != nil:
		return d.intern(t.Enum, t, func(to *ir.DebugType) { d.enum(to, t) })
	case t.Record != nil:
		return d.intern(t.Record, t, func(to *ir.DebugType) { d.record(to, t.Record) })
	}
	switch t.Kind {
	case types.Void:
		return nil
	case types.Nullptr:
		return d.derived(derivation{kind: ir.DebugPointer}, t)
	case types.Pointer:
		return d.derived(derivation{kind: ir.DebugPointer, base: d.typeOf(t.Elem)}, t)
	case types.Array:
		key := derivation{kind: ir.DebugArray, base: d.typeOf(t.Elem), count: t.Len}
		if t.Extent != nil {
			key.length = d.length(t.Extent)
		}
		return d.derived(key, t)
	case types.Vector:
		return d.derived(derivation{kind: ir.DebugVector, base: d.typeOf(t.Elem), count: t.Len}, t)
	case types.Func:
		return d.intern(t, t, func(to *ir.DebugType) { d.function(to, t) })
	}
	name := t.Unqualified().String()
	return d.intern(name, t, func(to *ir.DebugType) { to.Kind, to.Name = basicKind(t), name })
}

func basicKind(t *types.Type) ir.DebugKind {
	switch {
	case t.Kind == types.Bool:
		return ir.DebugBool
	case t.Kind == types.Complex:
		return ir.DebugComplex
	case t.IsCharacter() && t.IsSigned():
		return ir.DebugSignedChar
	case t.IsCharacter():
		return ir.DebugUnsignedChar
	case t.IsSigned():
		return ir.DebugSigned
	case t.IsInteger():
		return ir.DebugUnsigned
	}
	return ir.DebugFloat
}

func (d *debugInfo) declaredAt(to *ir.DebugType, pos diag.Pos) {
	where := d.unit.position(pos)
	to.File, to.Line = where.File, uint32(where.Line)
}

func (d *debugInfo) enum(to *ir.DebugType, t *types.Type) {
	to.Kind, to.Name, to.Incomplete = ir.DebugEnum, t.Enum.Tag, !t.Enum.Complete
	to.Base = d.typeOf(d.unit.types.Basic(t.Kind))
	d.declaredAt(to, t.Enum.Pos)
	for _, e := range t.Enum.Enumerators {
		to.Members = append(to.Members, ir.DebugMember{Name: e.Name, Value: e.Value})
	}
}

func (d *debugInfo) record(to *ir.DebugType, record *types.Record) {
	if to.Kind, to.Name, to.Incomplete = ir.DebugStruct, record.Tag, !record.Complete; record.IsUnion {
		to.Kind = ir.DebugUnion
	}
	d.declaredAt(to, record.Pos)
	for _, field := range record.Fields {
		if !field.IsPadding() {
			to.Members = append(to.Members, ir.DebugMember{
				Name: field.Name, Type: d.typeOf(field.Type), Line: uint32(d.unit.position(field.Pos).Line),
				BitOffset: 8*field.Offset + int64(field.Shift), BitSize: int64(field.Width),
			})
		}
	}
}

func (d *debugInfo) function(to *ir.DebugType, t *types.Type) {
	to.Kind, to.Base, to.Prototyped, to.Variadic = ir.DebugFunc, d.typeOf(t.Elem), t.Sig.Prototype, t.Sig.Variadic
	for _, param := range t.Sig.Params {
		to.Members = append(to.Members, ir.DebugMember{Type: d.typeOf(param)})
	}
}
