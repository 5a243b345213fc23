package lower

import (
	"gocc/frontend/internal/abi"
	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/sanitizer"
	"gocc/frontend/internal/types"
	"gocc/ir"
)

// symbols maps objects to globals. A global is made when it is first needed,
// and its definition is then pending.
type symbols struct {
	globals []*ir.Global // by Object.Index
	pending []definition

	// Asm labels, weak references and __builtin_ names can give several objects
	// one symbol. The one that says most about it stands for them all.
	principal map[string]*ast.Object
	aliased   map[string]bool // the symbol is used under more than one name

	inlineCopies map[*ast.Object]*ir.Func
	strings      map[stringKey]*ir.Global
}

type definition struct {
	object *ast.Object
	global *ir.Global
}

type stringKey struct {
	data string
	unit *ir.Type
}

func newSymbols(tree *ast.Unit) symbols {
	s := symbols{
		globals:   make([]*ir.Global, len(tree.Globals)),
		principal: map[string]*ast.Object{}, aliased: map[string]bool{},
		inlineCopies: map[*ast.Object]*ir.Func{}, strings: map[stringKey]*ir.Global{},
	}
	for _, object := range tree.Globals {
		if object.Linkage == ast.NoLinkage || object.Uses == 0 && !object.DefinesSymbol() {
			continue
		}
		other := s.principal[object.Symbol()]
		if other != nil {
			s.aliased[object.Symbol()] = true
		}
		if other == nil || object.DefinesSymbol() || other.Is(ast.WeakRef) {
			s.principal[object.Symbol()] = object
		}
	}
	return s
}

// global returns the symbol of a function or a static variable.
func (u *unit) global(object *ast.Object) *ir.Global {
	if g := u.globals[object.Index]; g != nil {
		return g
	}
	var g *ir.Global
	if principal := u.principal[object.Symbol()]; object.Linkage != ast.NoLinkage && principal != nil && principal != object {
		g = u.global(principal)
	} else {
		g = u.declare(object)
	}
	u.globals[object.Index] = g
	return g
}

func (u *unit) declare(object *ast.Object) *ir.Global {
	defines := object.DefinesSymbol()
	g := u.newGlobal(object, symbolName(object))
	g.Linkage, g.Used = u.linkage(object), defines && object.Is(ast.Keep|ast.Retain)
	g.Retained = defines && object.Is(ast.Retain)
	if defines && len(object.Annotations) > 0 {
		u.annotate(g, object)
	}
	if g.Section = object.Section; object.Is(ast.ThreadLocal) {
		g.TLS = tlsModels[object.TLSModel]
	}
	if !g.IsLocal() {
		if g.Visibility = visibilities[object.Visibility]; defines && object.Visibility == "" {
			g.Visibility = visibilities[u.Visibility]
		}
	}
	g.DSOLocal = u.resolvesLocally(g, defines)
	if defines || g.Linkage == ir.AvailableExternally {
		u.pending = append(u.pending, definition{object, g})
	}
	return g
}

var (
	visibilities = map[string]ir.Visibility{"hidden": ir.Hidden, "protected": ir.Protected}
	tlsModels    = map[string]ir.TLSModel{
		"": ir.GeneralDynamic, "global-dynamic": ir.GeneralDynamic, "local-dynamic": ir.LocalDynamic,
		"initial-exec": ir.InitialExec, "local-exec": ir.LocalExec,
	}
)

func symbolName(object *ast.Object) string {
	switch {
	case object.Name == "":
		return ".compoundliteral"
	case object.Owner != nil && object.AsmName == "":
		return object.Owner.Name + "." + object.Name
	}
	return object.Symbol()
}

func (u *unit) newGlobal(object *ast.Object, name string) *ir.Global {
	switch {
	case object.Target != "" && !object.Is(ast.WeakRef), hasClones(object):
		g := u.module.NewAlias(name, u.memoryType(object.Type), nil)
		if object.Is(ast.IFunc) || hasClones(object) {
			g.Kind = ir.IFuncSymbol
		}
		return g
	case object.Kind == ast.Variable:
		g := u.module.NewVar(name, u.memoryType(object.Type))
		g.Align, g.Constant = object.Alignment(), isReadOnly(object.Type)
		g.NoSanitizeAddress = object.NoSanitize.Has(sanitizer.Address & u.Sanitize.Checks)
		return g
	}
	return &u.newFunction(object, name).Global
}

func (u *unit) newFunction(object *ast.Object, name string) *ir.Func {
	t := object.Type
	if object.Body != nil {
		t = object.Body.Type
	}
	sig := u.signatureOf(t, u.conventionOf(object))
	fn := u.module.NewFunc(name, sig.typ)
	fn.Attrs, fn.Align = u.functionAttributes(object, sig), object.Align
	return fn
}

func isReadOnly(t *types.Type) bool {
	record := t.Innermost().Record
	return t.Quals&(types.Const|types.Volatile|types.Atomic) == types.Const && (record == nil || !record.HasVolatile)
}

func (u *unit) linkage(object *ast.Object) ir.Linkage {
	switch defines := object.DefinesSymbol(); {
	case !defines && object.Is(ast.Weak|ast.WeakRef):
		return ir.ExternWeak
	case object.Is(ast.InlineOnly) && u.Optimize && !object.Is(ast.AlwaysInline|ast.NoInline) && !u.aliased[object.Symbol()]:
		// A body that calls its own symbol by another name is a wrapper, not a copy of the real one.
		return ir.AvailableExternally
	case !defines:
		return ir.External
	case object.Linkage != ast.External:
		return ir.Internal
	case object.Is(ast.Weak):
		return ir.WeakAny
	case object.Kind == ast.Variable && object.Init == nil && object.Target == "" && object.Section == "" &&
		(u.Common || object.Is(ast.Common)) && !object.Is(ast.NoCommon|ast.ThreadLocal):
		return ir.Common
	}
	return ir.External
}

// resolvesLocally reports whether no other shared object can supply g.
func (u *unit) resolvesLocally(g *ir.Global, defines bool) bool {
	switch {
	case g.Linkage == ir.ExternWeak:
		return false
	case g.IsLocal() || g.Visibility != ir.DefaultVisibility:
		return true
	case g.Kind == ir.IFuncSymbol || u.PIC && !u.PIE:
		return false
	}
	return defines || !u.PIC && g.Kind == ir.VarSymbol && g.TLS == ir.NotThreadLocal
}

// callee returns what a direct call of object calls. An inline definition that
// must be inlined, such as a _FORTIFY_SOURCE wrapper, is a local function apart
// from the symbol, which the library defines.
func (u *unit) callee(object *ast.Object) *ir.Global {
	if !object.Is(ast.InlineOnly) || !object.Is(ast.AlwaysInline) {
		return u.global(object)
	}
	fn := u.inlineCopies[object]
	if fn == nil {
		fn = u.newFunction(object, object.Name+".inline")
		fn.Linkage, fn.DSOLocal = ir.Internal, true
		u.inlineCopies[object] = fn
		u.pending = append(u.pending, definition{object, &fn.Global})
	}
	return &fn.Global
}

// runtime returns the address of a routine of the C library or libgcc.
func (u *unit) runtime(name string, sig *signature) *ir.Value {
	if object := u.principal[name]; object != nil {
		return u.global(object).Address()
	}
	if g := u.module.Lookup(name); g != nil {
		return g.Address()
	}
	fn := u.module.NewFunc(name, sig.typ)
	fn.Attrs = sig.attrs
	fn.Attrs.Func = ir.NoUnwind
	return fn.Address()
}

func (u *unit) definePending() {
	for i := 0; i < len(u.pending); i++ {
		switch object, g := u.pending[i].object, u.pending[i].global; {
		case g.Kind == ir.FuncSymbol:
			u.defineFunction(object, g.Func)
		case hasClones(object):
			g.Init = u.defineClones(object).Address()
		case g.Kind == ir.VarSymbol:
			u.defineVariable(object, g)
		default:
			g.Init = u.global(u.principal[object.Target]).Address()
		}
	}
	u.pending = u.pending[:0]
}

const (
	cacheLine     = 64
	largeVariable = 16 * cacheLine // so that aligning it wastes little
)

func (u *unit) defineVariable(object *ast.Object, g *ir.Global) {
	if g.Init = ir.Zero(g.Type); object.Init != nil {
		g.Init = u.staticValue(object.Init, g.Type)
		g.Type = g.Init.Type
	}
	if g.Linkage == ir.Common {
		g.Constant = false
	}
	if g.Section == "" { // the variables of a section may be meant to form an array
		g.Align = storageAlign(object)
		// Vectors that run through a large variable from its start then cross no cache line.
		if g.Type.Size() >= largeVariable && g.DSOLocal && g.TLS == ir.NotThreadLocal && (g.Linkage == ir.External || g.IsLocal()) {
			g.Align = max(g.Align, cacheLine)
		}
	}
	if u.debug != nil && object.Name != "" {
		g.Debug = u.debug.staticVariable(object)
	}
}

// storageAlign gives a large array the alignment that System V ABI 3.1.2 asks for.
func storageAlign(object *ast.Object) int64 {
	if t := object.Type; object.Align == 0 && t.Kind == types.Array && (t.Size() >= 16 || t.HasVariableSize()) {
		return max(t.Align(), 16)
	}
	return max(object.Alignment(), object.Type.Align()) // a pointer to it promises that of the type
}

// stringLiteral returns the array that holds e. Equal literals share one.
func (u *unit) stringLiteral(e *ast.StringLit) *ir.Global {
	key := stringKey{e.Data, abi.Scalar(e.Typ.Elem)}
	g := u.strings[key]
	if g == nil {
		data := make([]byte, e.Typ.Size())
		copy(data, e.Data)
		g = u.privateConstant(".str", ir.ConstData(key.unit, data), key.unit.Align())
		u.strings[key] = g
	}
	return g
}

func (u *unit) privateConstant(name string, init *ir.Value, align int64) *ir.Global {
	g := u.module.NewVar(name, init.Type)
	g.Linkage, g.Init, g.Align = ir.Private, init, align
	g.Constant, g.UnnamedAddr, g.DSOLocal = true, true, true
	return g
}
