package analysis

import (
	"gocc/ir"
	"gocc/midend/internal/match"
)

// maxAddressSteps bounds the chain of GEPs that is followed to a pointer's base.
const maxAddressSteps = 12

func paramAttrs(v *ir.Value) ir.ParamAttrs {
	if v.Op != ir.OpParam || !v.HasUses() {
		return ir.ParamAttrs{}
	}
	return v.FirstUse().User().Block().Func.Attrs.Param(v.ParamIndex())
}

// BaseOffset strips constant offsets from a pointer.
func BaseOffset(p *ir.Value) (base *ir.Value, offset int64) {
	for range maxAddressSteps {
		if p.Op == ir.OpAddress {
			return p.Arg(0), offset + p.Offset()
		}
		if p.Op != ir.OpGEP || p.Type != ir.Ptr {
			break
		}
		step, constant := match.ConstantOffset(p)
		if !constant {
			break
		}
		p, offset = p.Arg(0), offset+step
	}
	return p, offset
}

// UnderlyingObject strips all offsets from a pointer, which leaves a pointer into the same object.
func UnderlyingObject(p *ir.Value) *ir.Value {
	for i := 0; i < maxAddressSteps && (p.Op == ir.OpGEP || p.Op == ir.OpAddress); i++ {
		p = p.Arg(0)
	}
	return p
}

// IsAllocation reports whether v is a call that returns fresh memory, as malloc does.
func IsAllocation(v *ir.Value) bool {
	if !v.Op.IsCall() {
		return false
	}
	callee := v.Callee()
	return v.CallAttrs().Result.Flags&ir.NoAlias != 0 || callee != nil && callee.Attrs.Result.Flags&ir.NoAlias != 0
}

// isLocalObject reports whether v starts memory that, on entry to the function,
// no other pointer reaches.
func isLocalObject(v *ir.Value) bool {
	return v.Op == ir.OpAlloca || IsAllocation(v) || paramAttrs(v).Flags&(ir.NoAlias|ir.ByVal) != 0
}

// isIdentified reports whether v starts an object that differs from every other identified one.
func isIdentified(v *ir.Value) bool {
	return v.Op == ir.OpGlobal && v.Global().Kind != ir.AliasSymbol || isLocalObject(v)
}

// ObjectSize returns the size of the variable that object is the start of, if that is known.
func ObjectSize(object *ir.Value) (int64, bool) {
	switch object.Op {
	case ir.OpAlloca:
		if object.Arg(0).Op == ir.OpConstInt {
			return object.AllocaSize(), true
		}
	case ir.OpGlobal:
		if g := object.Global(); g.Kind == ir.VarSymbol && g.Init != nil && !g.IsInterposable() {
			return g.Type.Size(), true
		}
	case ir.OpParam:
		if attrs := paramAttrs(object); attrs.Flags&ir.ByVal != 0 {
			return attrs.Type.Size(), true
		}
	}
	return 0, false
}

// IsSafeToLoad reports whether load can neither trap nor alarm a sanitizer, wherever its address is available.
func IsSafeToLoad(load *ir.Value) bool {
	return load.IsSimple() && !match.IsSanitized(load) && IsDereferenceable(load.Arg(0), load.Type.StoreSize(), load.Align())
}

// IsDereferenceable reports whether size bytes at p can always be read with the given alignment.
func IsDereferenceable(p *ir.Value, size, align int64) bool {
	base, offset := BaseOffset(p)
	return offset >= 0 && offset <= DereferenceableBytes(base)-size && KnownAlign(p) >= align
}

// DereferenceableBytes returns how many bytes can always be read from base on, if that is a variable or a parameter.
func DereferenceableBytes(base *ir.Value) int64 {
	extent, known := ObjectSize(base)
	switch {
	case base.Op == ir.OpAlloca && !base.IsStaticAlloca():
		return 0 // the stack may have been cut back
	case known:
		return extent
	case base.Op == ir.OpGlobal && base.Global().Kind == ir.VarSymbol && base.Global().Linkage != ir.ExternWeak:
		return base.Global().Type.Size() // whichever definition is linked has a compatible type (C17 6.2.7p2)
	}
	return paramAttrs(base).Dereferenceable
}

// KnownAlign returns an alignment that the pointer p is known to have.
func KnownAlign(p *ir.Value) int64 {
	base, offset := BaseOffset(p)
	align := max(paramAttrs(base).Align, 1)
	if base.Op == ir.OpAlloca {
		align = base.Align()
	} else if base.Op == ir.OpGlobal && base.Global().Kind == ir.VarSymbol {
		align = max(base.Global().Align, 1)
	}
	return match.AlignAt(align, offset)
}

// IsCaptured reports whether a copy of the pointer p, an instruction or parameter, may reach memory, an
// integer, the caller, or a callee that keeps it. If not, its address may still be compared: see [ir.NoEscape].
func IsCaptured(p *ir.Value) bool {
	return !match.VisitPointerUses(p, func(use *ir.Use) bool { return !match.Escapes(use) })
}
