package check

import (
	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/sanitizer"
	"gocc/frontend/internal/token"
	"gocc/frontend/internal/types"
	"gocc/ir"
)

func (c *Checker) linkedObject(name token.Name) *ast.Object { return c.linked.Get(name) }

func (c *Checker) newLinked(kind ast.ObjectKind, name ast.Ident, t *types.Type, linkage ast.Linkage) *ast.Object {
	object := c.newObject(kind, name, t)
	object.Linkage = linkage
	if symbol := c.renames[name.Name]; symbol != "" && linkage == ast.External {
		object.Edit().AsmName = symbol
	}
	c.allocate(object)
	*c.linked.Ref(name.Name) = object
	return object
}

// declareLinked declares a name that has linkage, and merges the declaration
// with the earlier ones of that name, in whatever scope they were (C17 6.2.2).
func (c *Checker) declareLinked(kind ast.ObjectKind, specs *ast.Specifiers, d *ast.Declarator, t *types.Type) (object *ast.Object, isNew bool) {
	visible, local := c.lookup(d.Name)
	if local && visible.Linkage == ast.NoLinkage && visible.Type.Kind != types.Invalid {
		c.redefinition(d.Pos, kind, visible)
	}
	object = c.linkedObject(d.Name)
	linkage := ast.External
	if specs.Storage == token.Static || specs.Flags&ast.Constexpr != 0 {
		linkage = ast.Internal
	} else if object != nil && (specs.Storage == token.Extern || kind == ast.Function) {
		linkage = object.Linkage
	}
	if isNew = object == nil || !c.redeclare(object, kind, linkage, d, t); isNew {
		object = c.newLinked(kind, d.Ident, t, linkage)
	}
	if !local || visible != object {
		c.bind(ast.Binding{Name: d.Name, Object: object})
	}
	if d.AsmName != "" && object.AsmName != "" && d.AsmName != object.AsmName {
		c.rep.Errorf(d.Pos, "conflicting asm label for '%s'", object.Name).Notef(object.Pos, "previous declaration is here")
	} else if d.AsmName != "" {
		object.Edit().AsmName = d.AsmName
	}
	if n := len(c.visibilities); n > 0 && object.Visibility == "" {
		object.Edit().Visibility = c.visibilities[n-1]
	}
	object.AlignTo(specs.Align)
	c.applyAttributes(object, specs.Attrs, d.Attrs)
	return object, isNew
}

// redeclare merges a declaration into previous, or reports that they conflict.
func (c *Checker) redeclare(previous *ast.Object, kind ast.ObjectKind, linkage ast.Linkage, d *ast.Declarator, t *types.Type) bool {
	c.examine(previous)
	note := "previous declaration is here"
	if previous.Is(ast.Implicit) {
		note = "previous implicit declaration is here"
	}
	if t.Kind == types.Func && previous.Type.Kind == types.Func && t.Sig.Convention == ir.CConvention {
		t = withConvention(t, previous.Type.Sig.Convention) // it need not be said again
	}
	switch {
	case previous.Type.Kind == types.Invalid:
		return false
	case kind != previous.Kind:
		c.redefinition(d.Pos, kind, previous)
		return false
	case linkage == ast.Internal && previous.Linkage == ast.External && !c.isReplaceable(previous):
		c.rep.Errorf(d.Pos, "static declaration of '%s' follows non-static declaration", previous.Name).Notef(previous.Pos, "%s", note)
		return false
	case linkage == ast.External && previous.Linkage == ast.Internal:
		c.rep.Errorf(d.Pos, "non-static declaration of '%s' follows static declaration", previous.Name).Notef(previous.Pos, "%s", note)
		return false
	case types.Compatible(t, previous.Type) && (previous.Body == nil || !t.Sig.Prototype || types.Compatible(t, previous.Body.Type)):
		t = types.Composite(t, previous.Type)
	case previous.Is(ast.Implicit) && (previous.Is(ast.Library) || t.Elem.Kind == types.Void):
		// Only a guess conflicts, and it did the earlier calls no harm.
		c.rep.Warnf(d.Pos, "implicit-function-declaration", "conflicting types for '%s'", previous.Name).Notef(previous.Pos, "%s", note)
		previous.Flags &^= ast.Library
	default:
		c.rep.Errorf(d.Pos, "conflicting types for '%s': %s, which was %s", previous.Name, t.Quoted(), previous.Type.Quoted()).
			Notef(previous.Pos, "%s", note)
		return false
	}
	previous.Type, previous.Linkage = t, linkage
	previous.Flags &^= ast.Implicit
	if !previous.Is(ast.Defined | ast.Tentative) {
		previous.Pos = d.Pos
	}
	return true
}

// checkSymbols checks what only the names seen by the linker can show: that
// none is defined twice, and that each alias leads to a definition.
func (c *Checker) checkSymbols() {
	var renamed []*ast.Object
	for _, object := range c.unit.Globals {
		if object.Linkage != ast.NoLinkage && (object.AsmName != "" && object.DefinesSymbol() || object.Target != "") {
			renamed = append(renamed, object)
		}
	}
	if len(renamed) == 0 {
		return
	}
	definitions := map[string]*ast.Object{}
	for _, object := range c.unit.Globals {
		if object.Linkage == ast.NoLinkage || !object.DefinesSymbol() {
			continue
		}
		if other := definitions[object.Symbol()]; other != nil {
			c.rep.Errorf(object.Pos, "symbol '%s' is already defined", object.Symbol()).Notef(other.Pos, "previous definition is here")
		}
		definitions[object.Symbol()] = object
	}
	for _, object := range renamed {
		if object.Target != "" && !object.Is(ast.WeakRef) {
			c.checkAlias(object, definitions)
		}
	}
}

func (c *Checker) checkAlias(alias *ast.Object, definitions map[string]*ast.Object) {
	if alias.Is(ast.Defined) {
		c.rep.Errorf(alias.Pos, "'%s' is both defined and an alias", alias.Name)
		return
	}
	target := alias
	for range len(definitions) {
		if target = definitions[target.Target]; target == nil {
			c.rep.Errorf(alias.Pos, "alias '%s' must point to a variable or function that this file defines", alias.Name)
			return
		}
		if target.Target == "" {
			if alias.Is(ast.IFunc) { // the loader calls a resolver before any sanitizer's runtime has started
				target.Edit().NoSanitize = sanitizer.All
			}
			return
		}
	}
	c.rep.Errorf(alias.Pos, "alias '%s' is part of a cycle", alias.Name)
}
