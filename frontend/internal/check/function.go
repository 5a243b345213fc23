package check

import (
	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/token"
	"gocc/frontend/internal/types"
	"gocc/ir/diag"
)

// function is the state of the definition being read.
type function struct {
	object      *ast.Object
	body        *ast.Body
	firstStatic int // the index in Unit.Globals of its first static local

	labels      map[token.Name]*label
	localLabels []*label // declared by __label__ in the open scopes
	allLabels   []*label
	jumps       []jump

	guard    *ast.Guard
	switches []*switchState
	loops    int
}

// inlineFacts are what the declarations of a function said that decides whether
// its body defines a symbol.
type inlineFacts struct {
	notInline, extern   bool // some file-scope declaration was so
	inlineWithoutExtern bool
	definedExternInline bool
}

func (c *Checker) declareFunction(specs *ast.Specifiers, d *ast.Declarator, t *types.Type, defines bool) *ast.Object {
	if s := specs.Storage; s == token.Auto || s == token.Register || s == token.Typedef || s == token.Static && !c.atFileScope() {
		c.rep.Errorf(specs.Pos, "illegal storage class '%s' for function '%s'", s, c.spell(d.Name))
		specs.Storage = token.EOF
	}
	object, isNew := c.declareLinked(ast.Function, specs, d, t)
	object.Flags |= specs.Flags
	if isNew && object.Linkage == ast.External {
		c.recognizeLibraryFunction(object)
	}
	if c.atFileScope() {
		facts := c.inlineFacts(object)
		inline, extern := specs.Flags&ast.Inline != 0, specs.Storage == token.Extern
		facts.notInline = facts.notInline || !inline
		facts.extern = facts.extern || extern
		facts.inlineWithoutExtern = facts.inlineWithoutExtern || inline && !extern
		if defines {
			facts.definedExternInline = inline && extern
		}
	}
	return object
}

func (c *Checker) inlineFacts(object *ast.Object) *inlineFacts {
	c.inlines = reaching(c.inlines, int(object.Index))
	return &c.inlines[object.Index]
}

func (c *Checker) hasGNUInlineRules(object *ast.Object) bool {
	return object.Is(ast.GNUInline) || c.config.GNU89Inline || c.config.Language.Standard == token.C89
}

// isReplaceable reports whether another definition may follow that of object,
// as one may follow GNU C's extern inline.
func (c *Checker) isReplaceable(object *ast.Object) bool {
	return object.Kind == ast.Function && c.hasGNUInlineRules(object) && c.inlineFacts(object).definedExternInline
}

func (c *Checker) finishFunction(object *ast.Object) {
	if object.Body == nil {
		if object.Linkage == ast.Internal && object.Uses > 0 && object.Target == "" {
			c.rep.Warnf(object.Pos, "undefined-internal", "function '%s' has internal linkage but is not defined", object.Name)
		}
		return
	}
	facts := c.inlineFacts(object)
	inlineOnly := !facts.notInline && !facts.extern // C17 6.7.4p7
	if c.hasGNUInlineRules(object) {
		inlineOnly = facts.definedExternInline && !facts.inlineWithoutExtern
	}
	if inlineOnly && object.Linkage == ast.External {
		object.Flags |= ast.InlineOnly
	} else {
		object.Flags &^= ast.Library
	}
}

// BeginFunction starts a function definition, and reports whether its body should be read.
func (c *Checker) BeginFunction(specs *ast.Specifiers, d *ast.Declarator) bool {
	if !c.atFileScope() {
		c.rep.Errorf(d.Pos, "nested functions are not supported")
		c.bind(ast.Binding{Name: d.Name, Object: c.newObject(ast.Variable, d.Ident, c.invalid)})
		return false
	}
	params := d.Steps[0].Params
	t, _ := c.declaredType(specs, d, inStatic)
	if t = c.checkSpecifiersFit(specs, d, t, false); t.Kind != types.Func {
		return false
	}
	if params.Star != diag.NoPos {
		c.rep.Errorf(params.Star, "'[*]' is not allowed in a function definition")
	}
	previous := c.linkedObject(d.Name)
	if previous != nil && previous.Body != nil && !c.isReplaceable(previous) {
		c.redefinition(d.Pos, ast.Function, previous)
	}
	if (previous == nil || previous.Is(ast.Implicit)) && specs.Storage != token.Static && specs.Flags&ast.Inline == 0 && c.spell(d.Name) != "main" {
		c.rep.Warnf(d.Pos, "missing-prototypes", "no previous prototype for function '%s'", c.spell(d.Name))
	}
	body := &ast.Body{Type: t, Params: params.Objects, Bounds: params.Bounds}
	if !params.Prototype {
		t, body.Type = c.oldStyleTypes(d, t, previous)
	}
	object := c.declareFunction(specs, d, t, true)
	object.Flags, object.Pos, object.Body = object.Flags|ast.Defined, d.Pos, body
	if t.Elem.Kind != types.Void && !c.requireComplete(d.Pos, t.Elem, "function has incomplete result type") {
		body.Type = types.FuncOf(c.invalid, body.Type.Sig)
	}

	c.unit.Funcs = append(c.unit.Funcs, object)
	c.fn = &function{object: object, body: body, firstStatic: len(c.unit.Globals)}
	c.AccessFloatEnvironment(c.floatEnvironment, true)
	c.OpenScope()
	for _, b := range params.Scope {
		c.bind(b)
	}
	for _, param := range params.Objects {
		if !c.requireComplete(param.Pos, param.Type, "parameter has incomplete type") {
			param.Type = c.invalid
		}
		c.allocate(param)
	}
	return true
}

// oldStyleTypes returns the type that a definition without a prototype gives its
// name, and the type that its callers really use (C17 6.7.6.3p15).
func (c *Checker) oldStyleTypes(d *ast.Declarator, t *types.Type, previous *ast.Object) (declared, called *types.Type) {
	params := d.Steps[0].Params.Objects
	sig := &types.Signature{Prototype: true}
	for _, param := range params {
		sig.Params = append(sig.Params, c.argumentPromotion(param.Type.Unqualified()))
	}
	called = types.FuncOf(t.Elem, sig)
	if previous == nil || previous.Kind != ast.Function || !previous.Type.Sig.Prototype || previous.Is(ast.Implicit) {
		return t, called
	}
	// GNU C lets an earlier prototype have the types as they were before promotion.
	if promised := previous.Type.Sig; len(promised.Params) == len(params) {
		for i, param := range params {
			if types.CompatibleUnqualified(promised.Params[i], param.Type) {
				sig.Params[i] = promised.Params[i]
			}
		}
		sig.Variadic = promised.Variadic
	}
	return called, called
}

// EndFunction ends the definition that BeginFunction started.
func (c *Checker) EndFunction(block *ast.Block) {
	c.fn.body.Block = block
	c.checkJumps()
	if c.rep.Err() == nil { // a tree with holes in it would give false alarms
		c.warnUnusedLocals()
		c.checkFlow()
	}
	c.CloseScope()
	c.fn = nil
}
