package lower

import (
	"gocc/frontend/internal/abi"
	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/constant"
	"gocc/frontend/internal/sanitizer"
	"gocc/frontend/internal/types"
	"gocc/ir"
)

// place is an object in memory: what an lvalue designates.
type place struct {
	addr  *ir.Value
	typ   *types.Type
	align int64
	path  accessPath
	// doubtful says that addr is a pointer that the program has computed, and no sanitizer has looked at yet.
	doubtful bool

	field *types.Field // of a bit-field, whose storage unit is at addr
	lane  *lane        // of an element of the vector at addr
}

// lane selects from a vector that is loaded and stored whole, so that it can live in a register.
type lane struct {
	vector *ir.Type
	index  *ir.Value
}

// value is the result of an expression: a scalar or vector, the two parts of a
// complex number, or the address and alignment of a record. A record is not
// copied when it is read, so it is good only until the next sequence point.
type value struct {
	scalar, imag *ir.Value
	align        int64
}

func untyped(addr *ir.Value, t *types.Type, align int64) place {
	return place{addr: addr, typ: t, align: align, path: accessPath{untyped: true}}
}

func i32(n int64) *ir.Value { return ir.ConstInt(ir.I32, n) }
func i64(n int64) *ir.Value { return ir.ConstInt(ir.I64, n) }

func (p *place) flags() ir.Flags {
	if p.typ.Quals&types.Volatile != 0 || p.typ.Record != nil && p.typ.Record.HasVolatile {
		return ir.Volatile
	}
	return 0
}

// alignAt returns the alignment at any multiple of offset from an aligned address.
func alignAt(align, offset int64) int64 { return (align | offset) & -(align | offset) }

// addressFlags returns what an address computed from base promises: C's usual, or nothing if it may wrap.
func (f *function) addressFlags(base *ir.Value, usual ir.Flags) ir.Flags {
	// A number, as in a hand-written offsetof, is not the address of an object.
	if f.WrapPointers || base.Op == ir.OpConstInt {
		return 0
	}
	return usual
}

// part returns the object of type t at offset within p.
func (f *function) part(p place, t *types.Type, offset int64) place {
	flags := f.addressFlags(p.addr, ir.InBounds|ir.NUW)
	return untyped(f.b.PtrAdd(flags, p.addr, offset), t, alignAt(p.align, offset))
}

// place returns what e designates. If e is no lvalue, that is a copy of its value.
func (f *function) place(e ast.Expr) place {
	switch e := e.(type) {
	case *ast.Ref:
		f.at(e.Pos)
		p := f.variable(e.Object)
		p.typ = e.Typ
		return p
	case *ast.Deref:
		return f.pointee(e.X, e.Typ)
	case *ast.Member:
		record := f.place(e.X)
		f.at(e.Pos)
		f.checkPointee(&record, selectingMember)
		p := f.part(record, e.Typ, e.Field.Offset)
		if p.path = record.path.member(record.typ, e.Field); e.Field.IsBitField {
			p.field = e.Field
		}
		return p
	case *ast.Lane:
		p := f.place(e.X)
		if p.typ.Kind == types.Complex {
			return f.part(p, e.Typ, e.Index.(*ast.IntConst).Value.Int64()*e.Typ.Size())
		}
		p.lane, p.typ = &lane{abi.Scalar(p.typ), f.scalar(e.Index)}, e.Typ
		return p
	case *ast.StringLit:
		return untyped(f.stringLiteral(e).Address(), e.Typ, e.Typ.Align())
	case *ast.CompoundLit:
		f.initializeVariable(e.Object)
		return f.variable(e.Object)
	case *ast.WithBounds:
		f.evaluateBounds(e.Bounds)
		return f.place(e.X)
	}
	return f.inMemory(f.expr(e), e.Type())
}

// pointee returns the object of type t that the pointer e points to. If e is
// made on the spot from an object, what is known of that object carries over.
func (f *function) pointee(e ast.Expr, t *types.Type) place {
	base := e
	sum, isSum := e.(*ast.PtrAdd)
	if isSum {
		base = sum.Ptr
	}
	switch origin, ok := base.(*ast.AddrOf); {
	case ok && !isSum && origin.X.Type() == t:
		return f.place(origin.X)
	case ok && origin.X.Type().Kind == types.Array && origin.X.Type().Elem == t:
		array := f.place(origin.X)
		p := place{addr: array.addr, typ: t, align: min(array.align, t.Align()), path: array.path.element(array.typ), doubtful: array.doubtful}
		if isSum {
			p.addr = f.advance(p.addr, sum, true)
		}
		return p
	}
	return place{addr: f.scalar(e), typ: t, align: t.Align(), path: accessPath{untyped: isPun(e)}, doubtful: true}
}

// isPun reports whether the pointer e is a cast or an offset of an address taken
// in plain sight, as in *(int *)&f. Programs count on that, whatever C says.
func isPun(e ast.Expr) bool {
	for {
		switch x := e.(type) {
		case *ast.Convert:
			e = x.X
		case *ast.PtrAdd:
			e = x.Ptr
		default:
			_, taken := e.(*ast.AddrOf)
			return taken
		}
	}
}

func (f *function) addressOf(e ast.Expr) *ir.Value {
	if deref, ok := e.(*ast.Deref); ok {
		return f.scalar(deref.X)
	}
	p := f.place(e)
	if p.lane != nil {
		return f.laneAddress(p)
	}
	return p.addr
}

func (f *function) laneAddress(p place) *ir.Value {
	return f.b.GEP(f.addressFlags(p.addr, ir.InBounds), p.lane.vector.Elem, p.addr, p.lane.index)
}

// inMemory returns a place that holds v.
func (f *function) inMemory(v value, t *types.Type) place {
	if t.IsAggregate() {
		return untyped(v.scalar, t, v.align)
	}
	p := f.temporary(t)
	f.store(p, v)
	return p
}

// detached returns v in a form that no later store can change.
func (f *function) detached(v value, t *types.Type) value {
	if !t.IsRecord() {
		return v
	}
	p := f.temporary(t)
	f.store(p, v)
	return p.record()
}

func (p *place) record() value { return value{scalar: p.addr, align: p.align} }

func (f *function) load(p place) value {
	f.checkPointee(&p, loading)
	switch t := p.typ; {
	case t.Kind == types.Void:
		return value{}
	case t.Quals&types.Atomic != 0:
		return f.atomicLoad(p, ir.SeqCst)
	case t.IsRecord() && t.Quals&types.Volatile != 0:
		snapshot := f.temporary(t)
		f.copy(snapshot, p)
		return snapshot.record()
	case t.IsRecord():
		return p.record()
	case t.Kind == types.Complex:
		re, im := f.complexParts(p)
		return value{scalar: f.load(re).scalar, imag: f.load(im).scalar}
	case p.field != nil:
		return value{scalar: f.loadBitField(p)}
	case p.lane != nil:
		return value{scalar: f.b.ExtractElement(f.loadAs(p.lane.vector, &p), p.lane.index)}
	}
	v := f.loadAs(f.storedType(p.typ), &p)
	if tag := f.aliasTag(&p); tag != nil {
		v.SetAliasTag(tag)
	}
	switch {
	case p.typ.Kind == types.Bool && f.checks.Has(sanitizer.Bool):
		v = f.checkBool(v, p.typ)
	case p.typ.Kind == types.Bool:
		v = f.b.Emit(ir.OpTrunc, ir.NUW, ir.I1, v)
	case p.typ.IsBitPrecise(): // other compilers leave anything in its padding
		v = f.b.Resize(v, abi.Scalar(p.typ), false)
	}
	return value{scalar: v}
}

// store writes v, and returns the value that p then has.
func (f *function) store(p place, v value) value {
	f.checkPointee(&p, storing)
	switch t := p.typ; {
	case t.Quals&types.Atomic != 0:
		f.atomicStore(p, v, ir.SeqCst)
	case t.IsRecord():
		f.copy(p, untyped(v.scalar, t, v.align))
	case t.Kind == types.Complex:
		re, im := f.complexParts(p)
		f.store(re, value{scalar: v.scalar})
		f.store(im, value{scalar: v.imag})
	case p.field != nil:
		v.scalar = f.storeBitField(p, v.scalar)
	case p.lane != nil:
		f.storeAs(f.b.InsertElement(f.loadAs(p.lane.vector, &p), v.scalar, p.lane.index), &p)
	default:
		stored := v.scalar
		if t.Kind == types.Bool || t.IsBitPrecise() {
			stored = f.b.Resize(stored, f.storedType(t), t.IsSigned())
		}
		if store, tag := f.storeAs(stored, &p), f.aliasTag(&p); tag != nil {
			store.SetAliasTag(tag)
		}
	}
	return v
}

func (f *function) loadAs(t *ir.Type, p *place) *ir.Value {
	load := f.b.Load(t, p.addr, p.align)
	load.Flags = p.flags()
	return load
}

func (f *function) storeAs(v *ir.Value, p *place) *ir.Value {
	store := f.b.Store(v, p.addr, p.align)
	store.Flags = p.flags()
	return store
}

func (f *function) copy(to, from place) {
	if size := to.typ.Size(); size > 0 {
		f.b.Copy(ir.OpMemcpy, to.addr, to.align, from.addr, from.align, i64(size)).Flags = to.flags() | from.flags()
	}
}

func (f *function) complexParts(p place) (re, im place) {
	t := p.typ.Elem.Qualified(p.typ.Quals & types.Volatile)
	return f.part(p, t, 0), f.part(p, t, t.Size())
}

func (f *function) loadBitField(p place) *ir.Value {
	unit := f.loadAs(ir.Int(8*p.field.UnitSize), &p)
	return f.b.Resize(f.extractBits(unit, p.field.Shift, p.field.Width, p.typ.IsSigned()), abi.Scalar(p.typ), p.typ.IsSigned())
}

// extractBits returns width bits of x from bit shift on, extended to the type of x.
func (f *function) extractBits(x *ir.Value, shift, width int, signed bool) *ir.Value {
	above := x.Type.Bits - shift - width
	if signed {
		return f.shift(ir.OpAShr, f.shift(ir.OpShl, x, above), above+shift)
	}
	if x = f.shift(ir.OpLShr, x, shift); above > 0 {
		x = f.b.Binary(ir.OpAnd, 0, x, integer(x.Type, constant.Mask(width)))
	}
	return x
}

func (f *function) shift(op ir.Op, x *ir.Value, count int) *ir.Value {
	if count == 0 {
		return x
	}
	return f.b.Binary(op, 0, x, ir.ConstInt(x.Type, int64(count)))
}

// storeBitField returns v as the field holds it.
func (f *function) storeBitField(p place, v *ir.Value) *ir.Value {
	field, t := p.field, ir.Int(8*p.field.UnitSize)
	bits := f.b.Resize(v, t, false)
	if field.Width < t.Bits {
		mask := integer(t, constant.Mask(field.Width))
		bits = f.shift(ir.OpShl, f.b.Binary(ir.OpAnd, 0, bits, mask), field.Shift)
		rest := f.b.Binary(ir.OpAnd, 0, f.loadAs(t, &p), f.b.Not(f.shift(ir.OpShl, mask, field.Shift)))
		bits = f.b.Binary(ir.OpOr, 0, rest, bits)
	}
	f.storeAs(bits, &p)
	return f.extractBits(v, 0, field.Width, field.Type.IsSigned())
}
