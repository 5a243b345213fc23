package check

import (
	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/token"
	"gocc/frontend/internal/types"
	"gocc/ir/diag"
)

// function is the state of the definition being read.
type function struct {
	object  *ast.Object
	body    *ast.Body
	lasting []*ast.Object // its typedefs and static variables
	guessed []*ast.Object // the functions that it has declared implicitly
	// types are the tags and typedefs that it has declared, less those that their blocks have taken.
	types []*types.Type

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
		object.Flags |= ast.Unexamined
		if defines || !canWait(object) {
			c.examine(object)
		}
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
	for len(c.inlines) <= int(object.Index) {
		c.inlines = append(c.inlines, inlineFacts{})
	}
	return &c.inlines[object.Index]
}

func (c *Checker) hasGNUInlineRules(object *ast.Object) bool {
	return object.Is(ast.GNUInline) || c.config.GNU89Inline || c.config.Language.Standard == token.C89
}

// inInlineDefinition reports whether the function being read is so far one that
// other files may have a copy of, which must then behave alike (C17 6.7.4p3).
func (c *Checker) inInlineDefinition() bool {
	if c.fn == nil || c.fn.object.Linkage != ast.External || c.hasGNUInlineRules(c.fn.object) {
		return false
	}
	facts := c.inlineFacts(c.fn.object)
	return !facts.notInline && !facts.extern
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
		} else if object.Is(ast.Inline) && object.Uses > 0 && !object.Is(ast.GNUInline) { // C17 6.7.4p7
			c.rep.Warnf(object.Pos, "undefined-inline", "inline function '%s' is not defined", object.Name)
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
		nested := c.rep.Errorf(d.Pos, "nested functions are not supported")
		if c.fn != nil && c.rep.Sources.Position(specs.Pos).Column == 1 {
			nested.Notef(c.fn.object.Pos, "is a '}' missing from '%s'?", c.fn.object.Name)
		}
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
	body := &ast.Body{Type: t, Params: params.Objects, Bounds: params.Bounds, Float: c.floatMode}
	if len(params.Objects) > 0 && previous != nil && previous.Kind == ast.Function && !previous.Is(ast.Implicit) && !previous.Type.Sig.Prototype && c.IsDeclared(d.Name) {
		c.rep.Warnf(previous.Pos, "deprecated-non-prototype", "in C23 this declares that '%s' has no parameters, but its definition has", previous.Name)
	}
	if len(params.Names) > 0 {
		c.rep.Warnf(d.Pos, "deprecated-non-prototype", "a function definition without a prototype is an error in C23")
	}
	if !params.Prototype {
		t, body.Type = c.oldStyleTypes(d, t, previous)
	}
	object := c.declareFunction(specs, d, t, true)
	object.Flags, object.Pos, object.Body = object.Flags|ast.Defined, d.Pos, body
	body.Type = withConvention(body.Type, object.Type.Sig.Convention)
	if t.Elem.Kind != types.Void && !c.requireComplete(d.Pos, t.Elem, "function has incomplete result type") {
		body.Type = types.FuncOf(c.invalid, body.Type.Sig)
	}

	if object.Name == "main" && !c.config.Freestanding {
		c.checkMain(object)
	}
	c.unit.Funcs = append(c.unit.Funcs, object)
	c.fn = &function{object: object, body: body}
	if c.seesEnvironment() {
		object.Flags |= ast.FloatEnvironment
	}
	c.OpenScope()
	for _, b := range params.Scope {
		c.bind(b)
	}
	for _, param := range params.Objects {
		if !c.requireComplete(param.Pos, param.Type, "parameter has incomplete type") {
			param.Type = c.invalid
		} else if param.Name == "" {
			c.Since(token.C23, param.Pos, "a parameter with no name in a definition")
		}
		c.allocate(param)
	}
	for _, literal := range c.paramLiterals {
		c.allocate(literal)
	}
	c.paramLiterals = nil
	return true
}

// checkMain applies C17 5.1.2.2.1 and 6.7.4p4.
func (c *Checker) checkMain(main *ast.Object) {
	t := main.Body.Type
	if main.Is(ast.Inline) || main.Linkage == ast.Internal {
		c.rep.Warnf(main.Pos, "main", "'main' should be neither static nor inline")
	}
	if t.Elem.Kind != types.Int && t.Elem.Kind != types.Invalid {
		c.rep.Warnf(main.Pos, "main-return-type", "return type of 'main' is not 'int'")
	}
	for i, param := range main.Body.Params {
		t, want := param.Type, c.integer
		if i > 0 {
			want = c.char.Pointer().Pointer()
		}
		isStrings := t.Kind == types.Pointer && t.Elem.Kind == types.Pointer && t.Elem.Elem.Kind == types.Char
		if t.Kind != types.Invalid && (i == 0 && t.Kind != types.Int || i > 0 && !isStrings) {
			c.rep.Warnf(param.Pos, "main", "parameter %d of 'main' should have type %s", i+1, want.Quoted())
		}
	}
}

// oldStyleTypes returns the type that a definition without a prototype gives its
// name, and the type that its callers really use (C17 6.7.6.3p15).
func (c *Checker) oldStyleTypes(d *ast.Declarator, t *types.Type, previous *ast.Object) (declared, called *types.Type) {
	params := d.Steps[0].Params.Objects
	sig := &types.Signature{Prototype: true, Convention: t.Sig.Convention}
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
			if types.CompatibleUnqualified(promised.Params[i], param.Type) && promised.Params[i].Kind != sig.Params[i].Kind {
				c.Extension(param.Pos, "knr-promoted-parameter", "a prototype with the unpromoted type of an old-style parameter")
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
	if c.fn.object.Is(ast.Naked) {
		c.checkNaked(c.fn.body)
	}
	c.lint.Function(c.fn.object, c.fn.lasting)
	c.CloseScope()
	c.fn = nil
}

// checkNaked holds a function that has no frame to what needs none.
func (c *Checker) checkNaked(body *ast.Body) {
	for _, s := range body.Block.Stmts {
		if _, isAsm := s.(*ast.Asm); !isAsm {
			c.rep.Errorf(s.Info().Pos, "a naked function can have only asm statements")
		}
	}
	for _, param := range body.Params {
		if param.Uses > 0 {
			c.rep.Errorf(param.Pos, "a naked function cannot refer to its parameter '%s'", param.Name)
		}
	}
}
