package intrinsic

import (
	"slices"

	"gocc/ir"
)

// A Builder is the lowering of a function, as intrinsics need it.
type Builder interface {
	IR() *ir.Builder
	// Float emits an operation on floating-point values, as the modes in force ask.
	Float(op ir.Op, t *ir.Type, args ...*ir.Value) *ir.Value
	// Slot returns a temporary on the stack.
	Slot(t *ir.Type) *ir.Value
}

// An emitter writes the IR for one call.
type emitter struct {
	*Function
	*ir.Builder
	lowering Builder
	// result is the view of the result.
	result *ir.Type
	params []value
	// bound has what let and pick have given names to.
	bound map[string]value
}

// Lower writes the IR for a call whose arguments have the types of the parameters, and returns a result of type t.
func (f *Function) Lower(b Builder, args []*ir.Value, t *ir.Type) *ir.Value {
	e := &emitter{Function: f, Builder: b.IR(), lowering: b, result: f.Result().view, bound: map[string]value{}}
	for i, param := range f.Parameters() {
		e.params = append(e.params, e.viewOf(args[i], param))
	}
	var mask, kept *ir.Value
	if f.form != plain {
		mask, kept = e.takeMask()
	}
	result := e.typed(e.evaluate(parseMeaning(f.meaning)), e.result)
	if t == ir.Void {
		return nil
	}
	result = e.asResult(result)
	if mask != nil {
		result = e.applyMask(result, mask, kept)
	}
	if isMask(result.Type) {
		return e.Resize(e.bitsOf(result), t, false)
	}
	return e.reinterpret(result, t)
}

func isMask(t *ir.Type) bool { return t.IsVector() && t.Elem == ir.I1 }

func (e *emitter) viewOf(arg *ir.Value, t Type) value {
	switch {
	case t.Constants != nil:
		return number(int64(arg.Uint()))
	case isMask(t.view):
		bits := e.Cast(ir.OpBitcast, arg, ir.Vector(ir.I1, arg.Type.Bits))
		return value{Value: e.withLanes(bits, t.view.Len, ir.Poison(bits.Type))}
	}
	return value{Value: e.reinterpret(arg, t.view)}
}

// takeMask leaves the parameters of the plain form, and returns the mask and the lanes to yield where that does not hold.
func (e *emitter) takeMask() (mask, kept *ir.Value) {
	maskAt, keptAt := e.maskPlace()
	mask, kept = e.params[maskAt].Value, ir.Zero(e.result)
	if keptAt >= 0 {
		kept = e.reinterpret(e.params[keptAt].Value, e.result)
	}
	e.params = slices.Delete(e.params, maskAt, maskAt+1)
	if e.form == merging && keptAt >= 0 {
		e.params = e.params[1:]
	}
	return mask, kept
}

// asResult gives what a meaning yields the view of the result.
func (e *emitter) asResult(x *ir.Value) *ir.Value {
	t := e.result
	switch {
	case x.Type == t:
		return x
	case isMask(t): // of one lane, or in an integer
		return e.InsertElement(ir.Zero(t), e.Resize(x, ir.I1, false), index(0))
	case isMask(x.Type):
		return e.Cast(ir.OpBitcast, e.Cast(ir.OpSExt, x, t.WithScalar(ir.Int(t.Elem.Bits))), t)
	case t.IsVector() && !x.Type.IsVector(): // the other lanes are those of the first operand, or of the one that is kept
		others := e.params[0]
		if e.form == keepsThird {
			others = e.params[2]
		}
		return e.InsertElement(others.Value, x, index(0))
	case t.IsInt() && x.Type.IsInt():
		return e.Resize(x, t, false)
	}
	return e.reinterpret(x, t)
}

func (e *emitter) applyMask(x, mask, kept *ir.Value) *ir.Value {
	switch {
	case isMask(x.Type):
		return e.Binary(ir.OpAnd, 0, x, mask)
	case e.to.isSingle():
		first := func(v *ir.Value) *ir.Value { return e.ExtractElement(v, index(0)) }
		return e.InsertElement(x, e.Select(first(mask), first(x), first(kept)), index(0))
	}
	return e.Select(mask, x, kept)
}

func index(i int) *ir.Value { return ir.ConstInt(ir.I64, int64(i)) }

// bitsOf returns a mask as an integer of at least a byte.
func (e *emitter) bitsOf(mask *ir.Value) *ir.Value {
	n := max(mask.Type.Len, 8)
	return e.Cast(ir.OpBitcast, e.withLanes(mask, n, ir.Zero(mask.Type)), ir.Int(n))
}

// reinterpret returns the bits of x as a t. Of a vector, t may be only the start, or may go on with zeros.
func (e *emitter) reinterpret(x *ir.Value, t *ir.Type) *ir.Value {
	switch {
	case x.Type.Bits > t.Bits && t.IsVector():
		x = e.Cast(ir.OpBitcast, x, ir.Vector(t.Elem, x.Type.Bits/t.Elem.Bits))
		return e.withLanes(x, t.Len, ir.Poison(x.Type))
	case x.Type.Bits < t.Bits:
		x = e.withLanes(x, t.Bits/x.Type.Elem.Bits, ir.Zero(x.Type))
	}
	return e.Cast(ir.OpBitcast, x, t)
}

// withLanes returns n lanes: those of x, as far as they go, and then those of filler.
func (e *emitter) withLanes(x *ir.Value, n int, filler *ir.Value) *ir.Value {
	if n == x.Type.Len {
		return x
	}
	lanes := make([]int, n)
	for i := range lanes {
		lanes[i] = min(i, x.Type.Len+i%x.Type.Len)
	}
	return e.Shuffle(x, filler, lanes)
}
