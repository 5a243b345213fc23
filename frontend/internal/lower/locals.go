package lower

import (
	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/types"
	"gocc/ir"
)

// local returns the slot of an automatic variable.
func (f *function) local(object *ast.Object) *ir.Value {
	slot := &f.locals[object.Index]
	switch {
	case *slot != nil:
	case object.Type.HasVariableSize():
		*slot = f.slot(ir.Ptr, ir.Ptr.Align(), object.Name+".addr")
	case object.Is(ast.Parameter):
		*slot = f.slot(f.memoryType(object.Type), object.Alignment(), object.Name+".addr")
	default:
		*slot = f.slot(f.memoryType(object.Type), storageAlign(object), object.Name)
	}
	return *slot
}

// variable returns the place of a variable or function.
func (f *function) variable(object *ast.Object) place {
	p := place{typ: object.Type, align: object.Alignment()}
	if !object.Is(ast.Automatic) {
		p.addr = f.global(object).Address()
		return p
	}
	// Nothing else can touch a variable whose address is not taken, so a tag would add nothing.
	p.addr, p.path.untyped = f.local(object), !object.Is(ast.AddressTaken)
	if object.Type.HasVariableSize() {
		p.addr = f.b.Load(ir.Ptr, p.addr, ir.Ptr.Align())
	}
	return p
}

func (f *function) declaration(s *ast.DeclStmt, markLifetime bool) {
	object := s.Object
	automatic := object != nil && object.Is(ast.Automatic)
	if object != nil && !automatic {
		f.staticLocal(object)
	}
	if f.at(s.Pos); automatic { // even here, a jump may lead into its scope
		if f.local(object); f.debug != nil {
			f.describe(object, 0)
		}
	}
	if !f.isLive() {
		return
	}
	if f.evaluateBounds(s.Bounds); !automatic {
		return
	}
	if object.Type.HasVariableSize() {
		f.allocateVariableArray(s)
	} else if slot := f.local(object); markLifetime && (object.Is(ast.AddressTaken) || object.Type.IsAggregate()) {
		f.b.Emit(ir.OpLifetimeStart, 0, ir.Void, slot)
		f.cleanups = append(f.cleanups, cleanup{kind: endLifetime, object: object})
	}
	f.prefill(object)
	f.initializeVariable(object)
	if object.Cleanup != nil {
		f.cleanups = append(f.cleanups, cleanup{
			kind: callCleanup, object: object, guard: s.Guard, ways: map[*ir.Block]*ir.Block{}, protection: f.protect(object),
		})
	}
}

func (f *function) staticLocal(object *ast.Object) {
	if f.global(object); f.debug != nil {
		f.debug.staticScopes[object] = f.scope
	}
}

func (f *function) allocateVariableArray(s *ast.DeclStmt) {
	saved := f.slot(ir.Ptr, ir.Ptr.Align(), "saved.stack")
	f.b.Store(f.b.Emit(ir.OpStackSave, 0, ir.Ptr), saved, ir.Ptr.Align())
	f.cleanups = append(f.cleanups, cleanup{kind: restoreStack, guard: s.Guard, stack: saved})
	count, elem := f.elementCount(s.Object.Type)
	array := f.b.AllocaArray(f.memoryType(elem), count, storageAlign(s.Object))
	array.Name = s.Object.Name
	f.b.Store(array, f.local(s.Object), ir.Ptr.Align())
}

// extent returns the slot with the length of a variable length array type.
func (f *function) extent(extent *types.Extent) *ir.Value {
	if f.extents == nil {
		f.extents = map[*types.Extent]*ir.Value{}
	}
	if f.extents[extent] == nil {
		f.extents[extent] = f.slot(ir.I64, ir.I64.Align(), "vla.length")
	}
	return f.extents[extent]
}

func (f *function) evaluateBounds(bounds []ast.Bound) {
	for _, bound := range bounds {
		length := f.scalar(bound.Len)
		f.checkLength(bound, length)
		f.b.Store(length, f.extent(bound.Extent), ir.I64.Align())
		if f.debug != nil {
			f.describeLength(bound.Extent)
		}
	}
}

// elementCount returns t as a number of elements of a type whose size is constant.
func (f *function) elementCount(t *types.Type) (count *ir.Value, elem *types.Type) {
	for count = i64(1); t.HasVariableSize(); t = t.Elem {
		length := i64(t.Len)
		if t.Extent != nil {
			length = f.b.Load(ir.I64, f.extent(t.Extent), ir.I64.Align())
		}
		count = f.scale(count, length, ir.NUW)
	}
	return count, t
}

// scale multiplies two sizes or indices, either of which is often one.
func (f *function) scale(x, y *ir.Value, flags ir.Flags) *ir.Value {
	switch {
	case x.IsOne():
		return y
	case y.IsOne():
		return x
	}
	return f.b.Binary(ir.OpMul, flags, x, y)
}

func (f *function) sizeOf(t *types.Type) *ir.Value {
	count, elem := f.elementCount(t)
	return f.scale(count, i64(elem.Size()), ir.NUW)
}

func (f *function) initializeVariable(object *ast.Object) {
	if object.Value == nil && object.Init == nil {
		return
	}
	p := f.variable(object)
	p.typ = p.typ.Unqualified().Qualified(p.typ.Quals & types.Volatile) // C17 7.17.2.1p2
	switch {
	case object.Value != nil:
		f.initialize(p, object.Value)
	case object.Type.HasVariableSize():
		f.b.Memset(p.addr, p.align, ir.Zero(ir.I8), f.sizeOf(object.Type))
	default:
		if !coversAll(object.Init) {
			f.copyImage(p, &object.Init.Image, object.Init.Size)
		}
		for _, entry := range object.Init.Entries {
			f.initializeEntry(p, entry)
		}
	}
}

// coversAll reports whether the entries of init leave nothing of its image to be seen.
func coversAll(init *ast.Initializer) bool {
	end := int64(0)
	for _, entry := range init.Entries {
		if entry.Offset != end || entry.BitField != nil {
			return false
		}
		end += entry.Size
	}
	return end == init.Size
}

func (f *function) copyImage(to place, image *ast.Image, size int64) {
	for run := range runs(image, 0, size) {
		part, length := f.part(to, to.typ, run.start), i64(run.end-run.start)
		if run.zero {
			f.b.Memset(part.addr, part.align, ir.Zero(ir.I8), length).Flags = part.flags()
			continue
		}
		data := f.privateConstant("__const."+f.object.Name, ir.ConstData(ir.I8, read(image, run.start, run.end)), part.align)
		f.b.Copy(ir.OpMemcpy, part.addr, part.align, data.Address(), part.align, length).Flags = part.flags()
	}
}

func (f *function) initializeEntry(whole place, entry ast.InitEntry) {
	p := f.part(whole, whole.typ, entry.Offset)
	switch e := entry.Value.(type) {
	case nil:
		f.copyImage(p, &ast.Image{}, entry.Size)
	case *ast.StringLit:
		var image ast.Image
		image.Write(0, []byte(e.Data))
		f.copyImage(p, &image, entry.Size)
	default:
		p.typ, p.field = e.Type().Qualified(whole.typ.Quals&types.Volatile), entry.BitField
		f.initialize(p, e)
	}
}

// initialize gives p the value of e, which does not depend on p.
func (f *function) initialize(p place, e ast.Expr) {
	if call, ok := e.(*ast.Call); ok && p.typ.IsRecord() && p.flags() == 0 && p.align >= e.Type().Align() {
		f.call(call, &p)
		return
	}
	f.store(p, f.expr(e))
}
