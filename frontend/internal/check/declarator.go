package check

import (
	"slices"

	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/attribute"
	"gocc/frontend/internal/token"
	"gocc/frontend/internal/types"
	"gocc/ir/diag"
)

// place says where a declarator stands, which decides what its arrays may be.
type place uint8

const (
	inBlock     place = iota // a bound that is not constant makes a variable length array
	inParameter              // likewise, and the outermost array becomes a pointer
	inStatic                 // a bound should be constant, so GNU C folds all it can
)

// declaredType returns the type that a declarator derives from its specifiers,
// and the bounds that must be evaluated when it is reached.
func (c *Checker) declaredType(specs *ast.Specifiers, d *ast.Declarator, where place) (*types.Type, []ast.Bound) {
	if specs.Implicit {
		c.obsolete(d.Pos, "implicit-int", "type specifier missing, defaults to 'int'")
	}
	t := specs.Type
	if len(specs.Attrs)+len(d.Attrs) > 0 { // most declarators are of parameters, which seldom have any
		t = c.applyTypeAttributes(t, specs.Attrs, d.Attrs)
		t = c.applySignatureAttributes(t, len(d.Steps), specs, d)
	}
	bounds := specs.Bounds
	specs.Bounds = nil // evaluated once, with the first declarator
	for i, step := range slices.Backward(d.Steps) {
		if step.Kind == types.Array && (step.Static || step.Quals != 0) && (where != inParameter || i != 0) {
			c.rep.Errorf(step.Pos, "'static' or a qualifier in brackets is allowed only in the outermost array of a parameter")
		}
		switch {
		case t.Kind == types.Invalid && step.Kind != types.Func:
		case step.Kind == types.Pointer:
			t = c.qualify(step.Pos, t.Pointer(), step.Quals)
		case step.Kind == types.Array:
			t = c.arrayType(t, step, where, &bounds)
		default:
			t = c.applySignatureAttributes(c.functionType(t, step), i, specs, d)
		}
	}
	dropInnerAttributes(d, specs.Type)
	return t, bounds
}

func (c *Checker) arrayType(elem *types.Type, step ast.Derivation, where place, bounds *[]ast.Bound) *types.Type {
	switch {
	case elem.Kind == types.Func:
		c.rep.Errorf(step.Pos, "array of functions of type %s is not allowed", elem.Quoted())
		return c.invalid
	case !c.requireComplete(step.Pos, elem, "array has incomplete element type"):
		return c.invalid
	case elem.Size()%elem.Align() != 0:
		c.rep.Errorf(step.Pos, "size of array element of type %s is not a multiple of its alignment", elem.Quoted())
		return c.invalid
	case step.Static && step.Len == nil:
		c.rep.Errorf(step.Pos, "'static' in brackets needs the size of the array")
		return c.invalid
	case step.Star && c.inParams == 0:
		c.rep.Errorf(step.Pos, "'[*]' is allowed only in a function prototype")
		return c.invalid
	case step.Star:
		return types.VariableArrayOf(elem, &types.Extent{Spelling: "*"})
	case elem.IsRecord() && elem.Record.Flexible: // C17 6.7.2.1p3
		c.Extension(step.Pos, "flexible-array-extensions", "an array of structures with a flexible array member")
	}
	if step.Len == nil {
		return types.ArrayOf(elem, types.Unknown)
	}
	length := c.value(step.Len)
	if !length.Type().IsInteger() {
		return c.reject(length, "size of array has non-integer type %s", length.Type().Quoted()).Type()
	}
	known, ok := c.evaluate(length, where == inStatic).(*ast.IntConst)
	if !ok {
		c.warn(length, "vla", "variable length array used")
		extent := &types.Extent{Spelling: "*"}
		if object := ast.NamedObject(length); object != nil {
			extent.Spelling = object.Name
		}
		*bounds = append(*bounds, ast.Bound{Extent: extent, Len: c.convert(length, c.size)})
		return types.VariableArrayOf(elem, extent)
	}
	c.warnFolded(length)
	switch n := known.Value; {
	case n.IsNegative() && known.Typ.IsSigned():
		return c.reject(length, "array has a negative size").Type()
	case !n.Fits(63, false) || n.Int64() > types.MaxSize/max(elem.Size(), 1):
		return c.reject(length, "array is too large (%s elements)", n.Big()).Type()
	case n.IsZero():
		c.Extension(step.Pos, "zero-length-array", "a zero-length array")
	}
	return types.ArrayOf(elem, known.Value.Int64())
}

func (c *Checker) functionType(result *types.Type, step ast.Derivation) *types.Type {
	if result.Kind == types.Array || result.Kind == types.Func {
		c.rep.Errorf(step.Pos, "function cannot return %s type %s", result.Kind, result.Quoted())
		result = c.invalid
	}
	params := step.Params
	sig := &types.Signature{Prototype: params.Prototype, Variadic: params.Variadic}
	if params.Prototype {
		sig.Params = make([]*types.Type, len(params.Objects))
		for i, param := range params.Objects {
			sig.Params[i] = param.Type.Unqualified()
		}
	}
	return types.FuncOf(result.Unqualified(), sig)
}

// requireComplete reports an error, which starts with message, if t is incomplete.
func (c *Checker) requireComplete(pos diag.Pos, t *types.Type, message string) bool {
	if t.IsComplete() {
		return true
	}
	d := c.rep.Errorf(pos, "%s %s", message, t.Quoted())
	if t.Record != nil && slices.Contains(c.defining, t.Record) {
		d.Notef(t.Record.Pos, "definition of '%s' is not complete until the closing '}'", t.Unqualified())
	} else if t.Record != nil {
		d.Notef(t.Record.Pos, "forward declaration of '%s %s'", t.Kind, t.Record.Tag)
	}
	return false
}

// TypeName returns the type that a type name denotes.
func (c *Checker) TypeName(specs *ast.Specifiers, d *ast.Declarator) ast.TypeName {
	if specs.Storage != token.EOF || specs.Flags != 0 || specs.Inferred {
		c.rep.Errorf(specs.Pos, "a type name cannot have a storage class or function specifier")
	}
	t, bounds := c.declaredType(specs, d, c.ordinaryPlace())
	c.refuseIdentifierList(d.Steps)
	attrs := c.applicable(attribute.Typedef, t, specs.Attrs, d.Attrs)
	return ast.TypeName{Type: c.applyTypedefAttributes(t, attrs), Pos: specs.Pos, Bounds: bounds, Align: specs.Align}
}

func (c *Checker) ordinaryPlace() place {
	if c.atFileScope() {
		return inStatic
	}
	return inBlock
}

// refuseIdentifierList enforces C17 6.7.6.3p3.
func (c *Checker) refuseIdentifierList(steps []ast.Derivation) {
	for _, step := range steps {
		if step.Kind == types.Func && len(step.Params.Names) > 0 {
			c.rep.Warnf(step.Params.Names[0].Pos, "implicit-int", "parameter names without types are allowed only in a function definition")
		}
	}
}

// NewParams returns an empty parameter list.
func (c *Checker) NewParams() *ast.Params {
	params := c.spareParams.Take()
	*params = ast.Params{Objects: params.Objects[:0], Scope: params.Scope[:0]}
	return params
}

// DiscardParams takes back a list that is not that of a definition, once its function type has been made.
func (c *Checker) DiscardParams(params *ast.Params) {
	for _, param := range params.Objects {
		if param.Uses == 0 { // otherwise an expression has it, as in f(int n, int a[n])
			c.spareObjects.Put(param)
		}
	}
	c.spareParams.Put(params)
}

// BeginParams opens the scope of a parameter list.
func (c *Checker) BeginParams() {
	c.OpenScope()
	c.inParams++
}

// Param declares one parameter, with its type adjusted as in C17 6.7.6.3p7.
func (c *Checker) Param(params *ast.Params, specs *ast.Specifiers, d *ast.Declarator) {
	t, bounds := c.declaredType(specs, d, inParameter)
	params.Bounds = append(params.Bounds, bounds...)
	for _, step := range d.Steps {
		if step.Star {
			params.Star = step.Pos
		}
	}
	decays := t.Kind == types.Array
	switch {
	case t.Kind == types.Func:
		t = t.Pointer()
	case t.Kind == types.Array && len(d.Steps) > 0:
		t = t.Elem.Pointer().Qualified(d.Steps[0].Quals)
	case t.Kind == types.Array:
		t = t.Elem.Pointer()
	}
	object := c.newObject(ast.Variable, d.Ident, t)
	if object.Flags = ast.Automatic | ast.Parameter | ast.Defined; decays {
		object.Flags |= ast.Decayed
	}
	if specs.Storage == token.Register {
		object.Flags |= ast.Register
	} else if specs.Storage != token.EOF || specs.Flags != 0 || specs.Inferred || specs.Align != 0 {
		c.rep.Errorf(specs.Pos, "invalid declaration specifier for a parameter")
	}
	c.applyAttributes(object, specs.Attrs, d.Attrs)
	c.bindNew(d.Name, object)
	params.Objects = append(params.Objects, object)
}

// EndParams closes the scope of a parameter list, and keeps it for a body to reopen.
func (c *Checker) EndParams(open diag.Pos, params *ast.Params) {
	for _, param := range params.Objects {
		if param.Type.Kind != types.Void {
			continue
		}
		if param.Name != "" || len(params.Objects) > 1 || params.Variadic || param.Type.Quals != 0 || param.Is(ast.Register) {
			c.rep.Errorf(param.Pos, "'void' must be the only parameter, with no name or qualifier")
			param.Type = c.invalid
		} else {
			c.spareObjects.Put(param)
			params.Objects = params.Objects[:0]
		}
	}
	if params.Variadic && len(params.Objects) == 0 && !c.isC23() {
		c.rep.Errorf(open, "a named parameter must come before '...', except in C23")
	}
	if c.isC23() && len(params.Names) == 0 {
		params.Prototype = true
	} else if !params.Prototype {
		c.rep.Warnf(open, "strict-prototypes", "function declaration is not a prototype")
	}
	c.saveParamScope(params)
}

func (c *Checker) saveParamScope(params *ast.Params) {
	params.Scope = params.Scope[:0]
	for _, b := range c.innermostBindings() {
		params.Scope = append(params.Scope, b.Binding)
	}
	c.inParams--
	c.CloseScope()
}

// EndOldStyleParams orders the declared parameters as the identifier list does,
// and declares the others as int (C17 6.9.1p6).
func (c *Checker) EndOldStyleParams(params *ast.Params) {
	declared := params.Objects
	params.Objects = nil
	for _, name := range params.Names {
		object, local := c.lookup(name.Name)
		if !local || !object.Is(ast.Parameter) {
			c.obsolete(name.Pos, "implicit-int", "parameter '%s' was not declared, defaults to 'int'", c.spell(name.Name))
			c.Param(params, &ast.Specifiers{Type: c.integer}, &ast.Declarator{Ident: name})
		} else if slices.Contains(params.Objects, object) {
			c.rep.Errorf(name.Pos, "redefinition of parameter '%s'", object.Name)
		} else {
			params.Objects = append(params.Objects, object)
		}
	}
	for _, object := range declared {
		if !slices.Contains(params.Objects, object) {
			c.rep.Errorf(object.Pos, "parameter named '%s' is missing from the list", object.Name)
		}
	}
	c.saveParamScope(params)
}
