package lower

import (
	"slices"

	"gocc/frontend/internal/abi"
	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/sanitizer"
	"gocc/frontend/internal/types"
	"gocc/ir"
	"gocc/ir/diag"
)

// function is the state of the definition being translated.
type function struct {
	*unit
	object *ast.Object
	body   *ast.Body
	sig    *signature
	fn     *ir.Func
	b      ir.Builder

	control
	floatMode ast.FloatMode
	checks    sanitizer.Set
	scope     *ir.Scope
	lastPos   diag.Pos

	lastSlot *ir.Value                   // the last alloca of the entry block
	locals   []*ir.Value                 // by Object.Index; for a variable length array, a slot with its address
	extents  map[*types.Extent]*ir.Value // slots with the lengths of variable length arrays
	shared   map[*ast.Shared]value
	cleanups []cleanup
	// exitNumber is a slot that says which of the numberedExits is passing through the shared cleanups.
	exitNumber    *ir.Value
	numberedExits int64
	// protections are those of all the variables with a cleanup, in order.
	protections []*protection

	result  place     // where a result goes that is not returned as one scalar
	pending *ir.Value // a slot in which a scalar result waits for the cleanups
	returns []edge    // blocks that still need their way out
}

func (u *unit) defineFunction(object *ast.Object, fn *ir.Func) {
	body := object.Body
	f := &function{
		unit: u, object: object, body: body, sig: u.signatureOf(body.Type, u.conventionOf(object)), fn: fn,
		locals: make([]*ir.Value, len(body.Locals)), floatMode: body.Float, checks: u.checksIn(object),
	}
	u.markDefinition(object, &fn.Attrs)
	f.openSubprogram()
	f.start(fn.NewBlock("entry"))
	if object.Is(ast.Naked) { // its assembly does all the rest
		f.statements(body.Block, false)
		f.b.Unreachable()
		return
	}
	f.declareLabels()
	f.receiveParameters()
	f.evaluateBounds(body.Bounds)
	f.statements(body.Block, false)
	if f.at(body.Block.End); f.isLive() {
		f.leave(f.implicitResult())
	}
	f.emitReturn()
	f.finishLabels()
	f.finishProtections()
	if object.Is(ast.LocalsInMemory) {
		f.exposeLocals()
	}
	if f.isStrict() {
		f.markStrictCalls()
	}
	if hasClones(object) || u.conventionOf(object).VectorBytes > narrowestVector {
		noteVectorWidth(fn)
	}
	if !hasClones(object) {
		body.Block, body.Locals = nil, nil
	}
}

// openSubprogram gives the function its outermost scope.
func (f *function) openSubprogram() {
	where := f.position(f.object.Pos)
	line, col := uint32(where.Line), uint32(where.Column)
	subprogram := &ir.Subprogram{Name: f.object.Name, File: where.File, Line: line, External: f.object.Linkage == ast.External}
	if f.debug != nil {
		subprogram.Type = f.debug.subprogramType(f.object)
	}
	f.scope = &ir.Scope{File: where.File, Subprogram: subprogram, Line: line, Col: col}
	f.fn.Loc = ir.Loc{Scope: f.scope, Line: line, Col: col}
	f.b.Loc = f.fn.Loc
}

func (u *unit) position(pos diag.Pos) diag.Position {
	where := u.sources.Position(pos)
	where.File = u.debugPath(where.File)
	return where
}

// at makes pos the location of the instructions that follow.
func (f *function) at(pos diag.Pos) {
	if pos == f.lastPos || pos == diag.NoPos {
		return
	}
	where := f.position(pos)
	loc := ir.Loc{Scope: f.scope, Line: uint32(where.Line), Col: uint32(where.Column)}
	if where.File != f.scope.File { // after an #include or #line within the function
		if loc.Scope = f.b.Loc.Scope; loc.Scope.File != where.File || loc.Scope.Parent != f.scope {
			loc.Scope = f.innerScope(where)
		}
	}
	f.b.Loc, f.lastPos = loc, pos
}

func (f *function) innerScope(where diag.Position) *ir.Scope {
	return &ir.Scope{File: where.File, Parent: f.scope, Subprogram: f.scope.Subprogram, Line: uint32(where.Line), Col: uint32(where.Column)}
}

// slot reserves space in the frame.
func (f *function) slot(t *ir.Type, align int64, name string) *ir.Value {
	var b ir.Builder
	next := f.fn.Entry().First()
	if f.lastSlot != nil {
		next = f.lastSlot.Next()
	}
	if b.SetAtEnd(f.fn.Entry()); next != nil {
		b.SetBefore(next)
	}
	b.Loc = f.fn.Loc
	f.lastSlot = b.Alloca(t, align)
	f.lastSlot.Name = name
	return f.lastSlot
}

// temporary returns a new unnamed object of type t.
func (f *function) temporary(t *types.Type) place {
	return untyped(f.slot(f.memoryType(t), t.Align(), "tmp"), t.Unqualified(), t.Align())
}

func (f *function) receiveParameters() {
	params := f.fn.Params
	switch t := f.body.Type.Elem; {
	case f.sig.result.Mode == abi.InMemory:
		params[0].Name = "agg.result"
		f.result, params = untyped(params[0], t, t.Align()), params[1:]
	case f.sig.result.Mode != abi.Direct && t.Kind != types.Void:
		f.result = f.temporary(t)
	}
	for i, object := range f.body.Params {
		passed := f.sig.args[i]
		n := passed.Operands()
		f.receive(object, f.body.Type.Sig.Params[i], passed, params[:n])
		if params = params[n:]; f.debug != nil {
			f.describe(object, i+1)
		}
	}
}

// receive stores a parameter that arrives as params. Its type t is not that of
// object if an old-style definition has promoted it.
func (f *function) receive(object *ast.Object, t *types.Type, passed abi.Value, params []*ir.Value) {
	for _, param := range params {
		param.Name = object.Name
	}
	if passed.IsAddress() && object.Alignment() <= abi.StackAlign(t) {
		f.locals[object.Index] = params[0]
		return
	}
	home := untyped(f.local(object), object.Type.Unqualified(), object.Alignment())
	switch passed.Mode {
	case abi.Direct:
		if object.Type.Quals&types.Restrict != 0 {
			attrs := f.fn.Attrs.Param(params[0].ParamIndex())
			attrs.Flags |= ir.NoAlias
			f.fn.Attrs = f.fn.Attrs.WithParam(params[0].ParamIndex(), attrs)
		}
		v := f.convertScalar(params[0], t, home.typ)
		if object.Type.Quals&types.Volatile != 0 {
			home.typ = object.Type
		}
		f.store(home, value{scalar: v})
	case abi.Coerced:
		f.storeParts(home, passed.Parts, params)
	case abi.InMemory, abi.ByReference:
		f.copy(home, untyped(params[0], t, abi.StackAlign(t)))
	}
}

// implicitResult is what a function yields when it does not say (C17 5.1.2.2.3, 6.9.1p12).
func (f *function) implicitResult() *ir.Value {
	switch {
	case f.sig.result.Mode != abi.Direct:
		return nil
	case f.object.Name == "main":
		return ir.Zero(f.sig.typ.Result)
	}
	return ir.Undef(f.sig.typ.Result)
}

func (f *function) returnStatement(s *ast.Return) {
	result := f.implicitResult()
	switch {
	case s.MustTail:
		f.tailCall(s.Value.(*ast.Call))
		return
	case s.Value == nil:
	case f.sig.result.Mode == abi.Direct:
		result = f.scalar(s.Value)
	case f.result.addr != nil:
		f.initialize(f.result, s.Value)
	default:
		f.discard(s.Value)
	}
	f.at(s.Pos)
	f.checkResult(result)
	f.leave(result)
}

// leave runs the cleanups that matter to a function that is returning, and ends the block.
func (f *function) leave(result *ir.Value) {
	waits := result != nil && slices.ContainsFunc(f.cleanups, func(c cleanup) bool { return c.kind == callCleanup })
	if waits {
		if f.pending == nil {
			f.pending = f.slot(result.Type, result.Type.Align(), "result")
		}
		f.b.Store(result, f.pending, f.pending.Align())
	}
	f.unwindTowards(nil, 0, callCleanup)
	if waits && f.isLive() {
		result = f.b.Load(result.Type, f.pending, f.pending.Align())
	}
	f.returns = f.suspend(f.returns, value{scalar: result})
}

// emitReturn gives the function its one return instruction.
func (f *function) emitReturn() {
	if len(f.returns) == 0 {
		return
	}
	end := f.b.Loc
	if len(f.returns) == 1 { // the statement may have no other instruction
		end = f.returns[0].loc
	}
	result := f.merge("return", f.returns).scalar
	if f.b.Loc = end; f.sig.result.Mode == abi.Coerced {
		parts := f.loadParts(nil, f.result, f.sig.result.Parts)
		if result = parts[0]; len(parts) > 1 {
			result = f.b.InsertValue(f.b.InsertValue(ir.Poison(f.sig.typ.Result), parts[0], 0), parts[1], 1)
		}
	}
	f.b.Ret(result)
}
