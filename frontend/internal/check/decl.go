package check

import (
	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/token"
	"gocc/frontend/internal/types"
	"gocc/ir/diag"
)

func (c *Checker) newObject(kind ast.ObjectKind, name ast.Ident, t *types.Type) *ast.Object {
	var object *ast.Object
	// A local variable starts no slab, which would keep its initializer alive after its function is lowered.
	if c.fn == nil && c.spareObjects.IsEmpty() {
		object = c.lastingObjects.New()
	} else {
		object = c.spareObjects.Take()
	}
	*object = ast.Object{Kind: kind, Name: c.spell(name.Name), Pos: name.Pos, Type: t, Rare: c.nothingRare}
	return object
}

// allocate gives a variable or function its place in the unit or in the current function.
func (c *Checker) allocate(object *ast.Object) {
	list := &c.unit.Globals
	if object.Is(ast.Automatic) {
		list = &c.fn.body.Locals
	}
	object.Index = int32(len(*list))
	*list = append(*list, object)
}

// bindNew declares a name that the current scope must not have declared yet (C17 6.7p3).
func (c *Checker) bindNew(name token.Name, object *ast.Object) {
	switch previous, local := c.lookup(name); {
	case previous == nil || previous.Type.Kind == types.Invalid:
	case local:
		c.redefinition(object.Pos, object.Kind, previous)
	case previous.Kind == ast.Variable && object.Kind == ast.Variable && c.inParams == 0:
		c.rep.Warnf(object.Pos, "shadow", "declaration of '%s' shadows another variable", object.Name).
			Notef(previous.Pos, "previous declaration is here")
	}
	c.bind(ast.Binding{Name: name, Object: object})
}

func (c *Checker) redefinition(pos diag.Pos, kind ast.ObjectKind, previous *ast.Object) {
	how := ""
	if kind != previous.Kind {
		how = " as different kind of symbol"
	}
	c.rep.Errorf(pos, "redefinition of '%s'%s", previous.Name, how).Notef(previous.Pos, "previous definition is here")
}

// use counts a mention of object, and reports one that its attributes discourage.
func (c *Checker) use(object *ast.Object, pos diag.Pos) {
	object.Uses++
	c.examine(object)
	if !object.Is(ast.Deprecated | ast.Unavailable) {
		return
	}
	why := object.Message
	if why != "" {
		why = ": " + why
	}
	if object.Is(ast.Unavailable) {
		c.rep.Errorf(pos, "'%s' is unavailable%s", object.Name, why).Notef(object.Pos, "declared here")
	} else {
		c.warnDeprecated(pos, object.Name, why, object.Pos)
	}
}

func (c *Checker) warnDeprecated(pos diag.Pos, name, why string, declared diag.Pos) {
	if c.fn == nil || !c.fn.object.Is(ast.Deprecated) {
		c.rep.Warnf(pos, "deprecated-declarations", "'%s' is deprecated%s", name, why).Notef(declared, "declared here")
	}
}

// EmptyDeclaration checks a declaration that has no declarator.
func (c *Checker) EmptyDeclaration(specs *ast.Specifiers) ast.Stmt {
	switch t := specs.Type; {
	case specs.Implicit && specs.Storage == token.EOF && len(specs.Attrs) > 0:
		c.StatementAttributes(specs.Attrs, false)
	case t.Kind == types.Invalid:
	case specs.Flags&(ast.Inline|ast.NoReturn) != 0:
		c.rep.Errorf(specs.Pos, "'inline' and '_Noreturn' can only appear on functions")
	case !specs.HasTag || t.Record != nil && t.Record.Tag == "": // C17 6.7p2
		c.rep.Warnf(specs.Pos, "missing-declarations", "declaration does not declare anything")
	case specs.Storage != token.EOF:
		c.rep.Warnf(specs.Pos, "missing-declarations", "'%s' has no name to apply to", specs.Storage)
	case specs.Quals != 0:
		c.rep.Warnf(specs.Pos, "missing-declarations", "'%s' has no name to apply to", specs.Quals)
	default:
		for _, attr := range specs.Attrs {
			c.rep.Warnf(attr.Pos, "ignored-attributes", "attribute '%s' is ignored here; put it after 'struct', 'union' or 'enum'", attr.Name)
		}
	}
	return nil
}

// Declare declares the name of one declarator. The scope of the name has begun
// when its initializer, if it has one, is read (C17 6.2.1p7).
func (c *Checker) Declare(specs *ast.Specifiers, d *ast.Declarator, hasInit bool) ast.DeclStmt {
	where := c.ordinaryPlace()
	if specs.Storage == token.Static || hasInit && len(d.Steps) > 0 && d.Steps[0].Kind == types.Array {
		where = inStatic
	}
	t, bounds := c.declaredType(specs, d, where)
	c.refuseIdentifierList(d.Steps)
	t = c.checkSpecifiersFit(specs, d, t, hasInit)
	decl := ast.DeclStmt{StmtNode: ast.StmtNode{Pos: d.Pos}, Bounds: bounds}
	switch {
	case specs.Storage == token.Typedef:
		decl.Object = c.declareTypedef(specs, d, t)
	case t.Kind == types.Func:
		decl.Object = c.declareFunction(specs, d, t, false)
	case c.atFileScope() || specs.Storage == token.Extern:
		decl.Object = c.declareGlobal(specs, d, t, hasInit)
	default:
		decl.Object = c.declareLocal(specs, d, t)
	}
	if hasInit && decl.Object.Kind != ast.Variable {
		c.rep.Errorf(d.Pos, "only a variable can be initialized")
		decl.Object = c.newObject(ast.Variable, d.Ident, c.invalid)
	}
	if specs.Inferred && hasInit && decl.Object.Type.Kind == types.Invalid {
		decl.Object.Flags |= ast.Inferred
	}
	return decl
}

// checkSpecifiersFit checks the specifiers against what is declared, and returns its final type.
func (c *Checker) checkSpecifiersFit(specs *ast.Specifiers, d *ast.Declarator, t *types.Type, hasInit bool) *types.Type {
	isVariable := t.Kind != types.Func && specs.Storage != token.Typedef
	hasLinkage := specs.Storage == token.Extern || t.Kind == types.Func && specs.Storage != token.Typedef
	switch {
	case specs.Inferred && (!hasInit || len(d.Steps) > 0):
		c.rep.Errorf(d.Pos, "a declaration with an inferred type needs a plain name and an initializer")
		specs.Inferred = false
	case t.Kind == types.Invalid && !specs.Inferred:
	case specs.Flags&(ast.Inline|ast.NoReturn) != 0 && (t.Kind != types.Func || specs.Storage == token.Typedef):
		c.rep.Errorf(specs.Pos, "'inline' and '_Noreturn' can only appear on functions")
	case !isVariable && (specs.Flags&(ast.ThreadLocal|ast.Constexpr) != 0 || specs.Align != 0):
		c.rep.Errorf(specs.Pos, "'_Thread_local', 'constexpr' and '_Alignas' can only appear on variables")
	case specs.Flags&ast.Constexpr != 0 && !hasInit:
		c.rep.Errorf(d.Pos, "constexpr variable '%s' must be initialized", c.spell(d.Name))
	case specs.Align != 0 && specs.Storage == token.Register:
		c.rep.Errorf(d.Pos, "'_Alignas' cannot be applied to a register variable")
	case specs.Align != 0 && specs.Align < t.Align():
		c.rep.Errorf(d.Pos, "requested alignment is less than the minimum of %d for type %s", t.Align(), t.Quoted())
	case t.IsVariablyModified() && (c.atFileScope() || hasLinkage):
		c.rep.Errorf(d.Pos, "'%s' cannot have a variably modified type, since it has file scope or linkage", c.spell(d.Name))
		return c.invalid
	case t.HasVariableSize() && specs.Storage == token.Static:
		c.rep.Errorf(d.Pos, "variable length array '%s' cannot have static storage duration", c.spell(d.Name))
		return c.invalid
	}
	if specs.Flags&ast.Constexpr != 0 {
		return t.Qualified(types.Const)
	}
	return t
}

func (c *Checker) declareTypedef(specs *ast.Specifiers, d *ast.Declarator, t *types.Type) *ast.Object {
	t = c.applyTypedefAttributes(t, specs.Attrs, d.Attrs)
	object := c.newObject(ast.Typedef, d.Ident, t.Named(c.spell(d.Name)))
	c.noteLocalType(object.Type)
	c.applyAttributes(object, specs.Attrs, d.Attrs)
	if c.fn != nil {
		c.fn.lasting = append(c.fn.lasting, object)
	}
	if t.Record != nil && t.Record.Name == "" {
		t.Record.Name = object.Name
	}
	previous, local := c.lookup(d.Name)
	if !local || previous.Kind != ast.Typedef {
		c.bindNew(d.Name, object)
		return object
	}
	if !types.Identical(t, previous.Type) || t.IsVariablyModified() { // C17 6.7p3
		c.rep.Errorf(d.Pos, "typedef redefinition with different types (%s vs %s)", t.Quoted(), previous.Type.Typedef.Type.Quoted()).
			Notef(previous.Pos, "previous definition is here")
	} else if align := previous.Type.Align(); align > t.Align() {
		object.Type = object.Type.Aligned(align)
	}
	c.bind(ast.Binding{Name: d.Name, Object: object})
	return object
}

func (c *Checker) declareGlobal(specs *ast.Specifiers, d *ast.Declarator, t *types.Type, hasInit bool) *ast.Object {
	if specs.Storage == token.Register && d.AsmName != "" {
		c.rep.Errorf(d.Pos, "global register variables are not supported")
	} else if specs.Storage == token.Register || specs.Storage == token.Auto {
		c.rep.Errorf(specs.Pos, "illegal storage class '%s' on a file-scope variable", specs.Storage)
	}
	object, isNew := c.declareLinked(ast.Variable, specs, d, t)
	if !isNew && object.Flags&ast.ThreadLocal != specs.Flags&ast.ThreadLocal {
		c.rep.Errorf(d.Pos, "thread-local and other declarations of '%s' are mixed", object.Name).
			Notef(object.Pos, "previous declaration is here")
	}
	object.Flags |= specs.Flags
	switch {
	case hasInit && !c.atFileScope():
		c.rep.Errorf(d.Pos, "a block-scope 'extern' variable cannot have an initializer")
	case hasInit && object.Is(ast.Defined):
		c.redefinition(d.Pos, ast.Variable, object)
	case hasInit:
		object.Flags, object.Pos = object.Flags|ast.Defined, d.Pos
	case specs.Storage != token.Extern && !object.Is(ast.Defined):
		object.Flags, object.Pos = object.Flags|ast.Tentative, d.Pos
		if specs.Storage == token.Static && t.Kind == types.Array && !object.Type.IsComplete() { // C17 6.9.2p3
			c.Extension(d.Pos, "tentative-definition-incomplete-type", "a static array of unknown size")
		}
	}
	return object
}

func (c *Checker) declareLocal(specs *ast.Specifiers, d *ast.Declarator, t *types.Type) *ast.Object {
	object := c.newObject(ast.Variable, d.Ident, t)
	object.Flags = specs.Flags | ast.Defined
	object.AlignTo(specs.Align)
	if d.AsmName != "" {
		object.Edit().AsmName = d.AsmName
	}
	switch specs.Storage {
	case token.Static:
		object.Edit().Owner = c.fn.object
		c.fn.lasting = append(c.fn.lasting, object)
		if t.Quals&types.Const == 0 && c.inInlineDefinition() {
			c.rep.Warnf(d.Pos, "static-local-in-inline", "static variable '%s' of an inline function may differ between files", object.Name)
		}
	case token.Register:
		object.Flags |= ast.Automatic | ast.Register
		if d.AsmName != "" && canonicalRegister(d.AsmName) == "" {
			c.rep.Errorf(d.Pos, "unknown register name '%s' in asm", d.AsmName)
		}
	default:
		object.Flags |= ast.Automatic
	}
	if object.Is(ast.Automatic) && object.Is(ast.ThreadLocal) {
		c.rep.Errorf(specs.Pos, "a block-scope '_Thread_local' variable must be 'static' or 'extern'")
	}
	c.applyAttributes(object, specs.Attrs, d.Attrs)
	c.allocate(object)
	c.bindNew(d.Name, object)
	return object
}

// EndDeclaration completes what Declare began, and returns the statement that
// the declaration amounts to, if any.
func (c *Checker) EndDeclaration(begun ast.DeclStmt) ast.Stmt {
	object := begun.Object
	if c.fn == nil || object.Linkage != ast.NoLinkage {
		return nil
	}
	decl := new(begun)
	if object.Type.IsVariablyModified() {
		decl.Guard = c.guard(decl.Pos, "the declaration of a variably modified type", false)
	}
	if object.Kind != ast.Variable {
		decl.Object = nil
		return decl
	}
	if !c.requireComplete(decl.Pos, object.Type, "variable has incomplete type") {
		object.Type = c.invalid
	}
	switch {
	case object.Cleanup != nil:
		decl.Guard = c.guard(decl.Pos, "the initialization of a variable with a cleanup", true)
	case object.Type.HasVariableSize():
		decl.Guard.Reason = "the initialization of a variable length array"
	}
	return decl
}

// finishGlobal settles what was left open until the end of the unit.
func (c *Checker) finishGlobal(object *ast.Object) {
	if object.Kind == ast.Function {
		c.finishFunction(object)
	} else if object.Is(ast.Tentative) && !object.Is(ast.Defined) && object.Target == "" {
		if t := object.Type; t.Kind == types.Array && !t.IsComplete() { // C17 6.9.2p5
			c.rep.Warnf(object.Pos, "tentative-definition-array", "tentative array definition assumed to have one element")
			object.Type = types.ArrayOf(t.Elem, 1)
		}
		c.requireComplete(object.Pos, object.Type, "tentative definition has a type that is never completed:")
		object.Flags |= ast.Defined
	}
	if len(object.Versions) > 0 && !object.DefinesSymbol() {
		c.rep.Errorf(object.Pos, "'%s' has a 'symver' attribute, but this file does not define it", object.Name)
	}
	c.lint.Global(object)
}
