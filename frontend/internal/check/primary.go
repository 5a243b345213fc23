package check

import (
	"slices"
	"strings"

	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/builtin"
	"gocc/frontend/internal/constant"
	"gocc/frontend/internal/token"
	"gocc/frontend/internal/types"
	"gocc/ir/diag"
	"gocc/ir/libc"
)

// Name resolves an identifier in an expression. One that is called may be
// declared by that.
func (c *Checker) Name(name ast.Ident, called bool) ast.Expr {
	object, _ := c.lookup(name.Name)
	word := c.spell(name.Name)
	if called && (object == nil || object.Kind == ast.Function) && strings.HasPrefix(word, "__") {
		if fn := builtin.Lookup(word); fn != nil && (object == nil || fn.State != builtin.Refused) {
			return &builtinName{Node: at(name.Pos, c.void), function: fn}
		}
	}
	if object == nil {
		if c.fn != nil && (word == "__func__" || word == "__FUNCTION__" || word == "__PRETTY_FUNCTION__") { // C17 6.4.2.2
			return ast.NewString(at(name.Pos, nil), c.char.Qualified(types.Const), c.fn.object.Name)
		}
		switch fn := c.intrinsicNamed(word); {
		case fn == nil:
			object = c.undeclared(name, called)
		case called:
			return &intrinsicName{Node: at(name.Pos, c.void), function: fn}
		default:
			object = c.defineIntrinsic(name, fn)
		}
	}
	c.use(object, name.Pos)
	n := at(name.Pos, object.Type)
	switch {
	case object.Is(ast.Inferred):
		c.rep.Errorf(name.Pos, "variable '%s' cannot appear in its own initializer, since its type is inferred", word)
		return c.Bad(name.Pos)
	case object.Kind == ast.Typedef:
		c.rep.Errorf(name.Pos, "unexpected type name '%s': expected expression", word)
		return c.Bad(name.Pos)
	case object.Kind == ast.Enumerator:
		return c.intConst(n, object.Value.(*ast.IntConst).Value)
	}
	if object.Linkage == ast.Internal && c.inInlineDefinition() {
		c.Extension(name.Pos, "static-in-inline", "using a static name in an inline function with external linkage")
	}
	n.Lvalue = object.Kind == ast.Variable
	return &ast.Ref{Node: n, Object: object}
}

// undeclared declares a name that is used without a declaration. If that is an
// error, the name is bound to an invalid object, so that it is reported once.
func (c *Checker) undeclared(name ast.Ident, called bool) *ast.Object {
	word := c.spell(name.Name)
	object := c.libraryBuiltin(name)
	switch {
	case object != nil:
		return object
	case builtin.Lookup(word) != nil:
		c.rep.Errorf(name.Pos, "builtin function '%s' must be called directly", word)
	case called && strings.HasPrefix(word, "__builtin_"):
		c.rep.Errorf(name.Pos, "builtin function '%s' is not supported", word)
	case called:
		object = c.declareImplicitly(name)
	default:
		c.rep.Errorf(name.Pos, "use of undeclared identifier '%s'%s", word, c.suggestValue(word))
	}
	if object == nil {
		object = c.newObject(ast.Variable, name, c.invalid)
	}
	c.bind(ast.Binding{Name: name.Name, Object: object})
	return object
}

// declareImplicitly applies C89 3.3.2.2, but gives a library function its true type.
func (c *Checker) declareImplicitly(name ast.Ident) *ast.Object {
	// As in clang, one is reported once in each function, and one of the C library only once.
	object := c.linkedObject(name.Name)
	if object != nil && object.Is(ast.Implicit) && (object.Is(ast.Library) || c.fn != nil && slices.Contains(c.fn.guessed, object)) {
		return object
	}
	word, advice := c.spell(name.Name), ""
	t := c.libraryType(word)
	if t != nil && !c.config.IsOrdinary(word) {
		advice = "; include <" + libc.Lookup(word).Header + ".h>"
	} else if t = types.FuncOf(c.integer, &types.Signature{}); c.isC23() || c.rep.Enabled(name.Pos, "implicit-function-declaration") {
		advice = advise(word, c.visibleNames(ast.Function))
	}
	c.obsolete(name.Pos, "implicit-function-declaration", "call to undeclared function '%s'%s", word, advice)
	if object == nil {
		object = c.newLinked(ast.Function, name, t, ast.External)
		object.Flags |= ast.Implicit
		c.recognizeLibraryFunction(object)
	}
	if c.fn != nil {
		c.fn.guessed = append(c.fn.guessed, object)
	}
	return object
}

// Parenthesize notes that x is in parentheses.
func (c *Checker) Parenthesize(open diag.Pos, x ast.Expr, close diag.Pos) ast.Expr {
	n := x.Info()
	n.First, n.Last, n.Parens = open, close, true
	return x
}

// PredefinedConstant returns true, false or nullptr.
func (c *Checker) PredefinedConstant(tok token.Token) ast.Expr {
	if tok.Kind == token.Nullptr {
		return c.intConst(at(tok.Pos, c.types.Basic(types.Nullptr)), constant.Int{})
	}
	return c.intConst(at(tok.Pos, c.boolean), constant.Bool(tok.Kind == token.True))
}

// EmbeddedByte returns one element of an #embed.
func (c *Checker) EmbeddedByte(pos diag.Pos, b byte) ast.Expr {
	return c.intConst(at(pos, c.integer), constant.Uint64(uint64(b)))
}

// ControllingType returns the type by which a generic selection on e chooses.
func (c *Checker) ControllingType(e ast.Expr) ast.TypeName {
	t := e.Type()
	if t.Kind == types.Array || t.Kind == types.Func {
		t = c.value(e).Type()
	}
	return ast.TypeName{Type: t.Unqualified(), Pos: e.Info().Pos}
}

// Generic returns the arm of a generic selection that control chooses (C17 6.5.1.1).
func (c *Checker) Generic(control ast.TypeName, arms []ast.Association) ast.Expr {
	var chosen, fallback ast.Expr
	for i, arm := range arms {
		if control.Type.Kind == types.Invalid || arm.Type != nil && arm.Type.Kind == types.Invalid {
			return c.Bad(control.Pos)
		}
		for _, earlier := range arms[:i] {
			if earlier.Type == arm.Type || earlier.Type != nil && arm.Type != nil && types.Compatible(earlier.Type, arm.Type) {
				c.rep.Errorf(arm.Pos, "duplicate association in generic selection").Notef(earlier.Pos, "the other one is here")
			}
		}
		if arm.Type != nil && arm.Type.Kind != types.Func && !arm.Type.IsComplete() {
			c.Extension(arm.Pos, "c2y-extensions", "an incomplete type in a generic association")
		}
		switch {
		case arm.Type == nil:
			fallback = arm.X
		case arm.Type.Kind == types.Func:
			c.rep.Errorf(arm.Pos, "type %s in generic association is not an object type", arm.Type.Quoted())
		case arm.Type.IsVariablyModified():
			c.rep.Errorf(arm.Pos, "type %s in generic association is variably modified", arm.Type.Quoted())
		case types.Compatible(control.Type, arm.Type):
			chosen = arm.X
		}
	}
	switch {
	case chosen != nil:
		return chosen
	case fallback != nil:
		return fallback
	}
	c.rep.Errorf(control.Pos, "controlling type %s is not compatible with any generic association", control.Type.Quoted())
	return c.Bad(control.Pos)
}

// BeginStmtExpr starts a statement expression, and reports whether one is allowed here.
func (c *Checker) BeginStmtExpr(pos diag.Pos) bool {
	if c.fn == nil {
		c.rep.Errorf(pos, "statement expression not allowed outside a function")
		return false
	}
	c.Extension(pos, "gnu-statement-expression", "a statement expression")
	c.OpenScope()
	c.guard(pos, "the start of a statement expression", false)
	return true
}

// EndStmtExpr ends a statement expression, whose last expression may be nil.
func (c *Checker) EndStmtExpr(block *ast.Block, result ast.Expr) ast.Expr {
	e := &ast.StmtExpr{Node: at(block.Pos, c.void), Block: block}
	if result != nil {
		if result = c.value(result); result.Type().Kind == types.Void {
			block.Stmts = append(block.Stmts, &ast.ExprStmt{StmtNode: ast.StmtNode{Pos: result.Info().Pos}, X: result})
		} else {
			e.Result, e.Typ = result, result.Type()
		}
	}
	c.CloseScope()
	return e
}

// BeginCompoundLiteral returns the object that a compound literal initializes (C17 6.5.2.5).
func (c *Checker) BeginCompoundLiteral(name ast.TypeName) *ast.Object {
	object := c.newObject(ast.Variable, ast.Ident{Pos: name.Pos}, name.Type)
	object.Flags = ast.Defined | ast.MaybeUnused
	object.AlignTo(name.Align)
	if name.Type.HasVariableSize() {
		c.rep.Errorf(name.Pos, "a compound literal cannot be of variable length array type")
		object.Type = c.invalid
	}
	switch {
	case c.fn != nil:
		object.Flags |= ast.Automatic
		c.allocate(object)
	case c.inParams > 0: // it lives in the body, if one follows (C23 6.5.3.6p5)
		object.Flags |= ast.Automatic
		c.paramLiterals = append(c.paramLiterals, object)
	default:
		c.allocate(object)
	}
	return object
}

// EndCompoundLiteral returns the expression for an initialized compound literal.
func (c *Checker) EndCompoundLiteral(open diag.Pos, name ast.TypeName, object *ast.Object, last diag.Pos) ast.Expr {
	n := ast.Node{Typ: object.Type, Pos: open, First: open, Last: last, Lvalue: true}
	if !object.Is(ast.Automatic) {
		return &ast.Ref{Node: n, Object: object}
	}
	return withBounds(name.Bounds, &ast.CompoundLit{Node: n, Object: object})
}
