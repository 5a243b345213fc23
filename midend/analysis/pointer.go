package analysis

import "gocc/ir"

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
		step, constant := ConstantOffset(p)
		if !constant {
			break
		}
		p, offset = p.Arg(0), offset+step
	}
	return p, offset
}

// ConstantOffset returns what a scalar GEP adds to its pointer, if that is a constant.
func ConstantOffset(gep *ir.Value) (offset int64, constant bool) {
	if gep.NumArgs() == 2 {
		index := gep.Arg(1)
		if index.Op != ir.OpConstInt {
			return 0, false
		}
		return index.Int() * gep.ElemType.Size(), true
	}
	constant = true
	offset = gep.GEPOffset(func(*ir.Value, int64) { constant = false })
	return offset, constant
}

// Object strips all offsets from a pointer, which leaves a pointer into the same object.
func Object(p *ir.Value) *ir.Value {
	for i := 0; i < maxAddressSteps && (p.Op == ir.OpGEP || p.Op == ir.OpAddress); i++ {
		p = p.Arg(0)
	}
	return p
}

// IsAllocation reports whether v is a call that returns fresh memory, as malloc does.
func IsAllocation(v *ir.Value) bool {
	if v.Op != ir.OpCall {
		return false
	}
	callee := v.Callee()
	return v.CallAttrs().Result.Flags&ir.NoAlias != 0 || callee != nil && callee.Attrs.Result.Flags&ir.NoAlias != 0
}

// IsLocalObject reports whether v starts memory that, on entry to the function,
// no other pointer reaches.
func IsLocalObject(v *ir.Value) bool {
	return v.Op == ir.OpAlloca || IsAllocation(v) || paramAttrs(v).Flags&(ir.NoAlias|ir.ByVal) != 0
}

// isIdentified reports whether v starts an object that differs from every other identified one.
func isIdentified(v *ir.Value) bool {
	return v.Op == ir.OpGlobal && v.Global().Kind != ir.AliasSymbol || IsLocalObject(v)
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

// ConstantContents returns the initializer of the read-only variable that object is the start of, or nil.
func ConstantContents(object *ir.Value) *ir.Value {
	if object.Op == ir.OpGlobal {
		if g := object.Global(); g.Kind == ir.VarSymbol && g.Constant && !g.IsInterposable() {
			return g.Init
		}
	}
	return nil
}

// IsSafeToLoad reports whether load cannot trap wherever its address is available.
func IsSafeToLoad(load *ir.Value) bool {
	return load.IsSimple() && IsDereferenceable(load.Arg(0), load.Type.StoreSize(), load.Align())
}

// IsDereferenceable reports whether size bytes at p can always be read with the given alignment.
func IsDereferenceable(p *ir.Value, size, align int64) bool {
	base, offset := BaseOffset(p)
	extent, ok := ObjectSize(base)
	switch {
	case base.Op == ir.OpAlloca && !base.IsStaticAlloca():
		return false
	case !ok && base.Op == ir.OpGlobal && base.Global().Kind == ir.VarSymbol && base.Global().Linkage != ir.ExternWeak:
		extent = base.Global().Type.Size()
	case !ok:
		extent = paramAttrs(base).Dereferenceable
	}
	return offset >= 0 && offset <= extent-size && KnownAlign(p) >= align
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
	return AlignAt(align, offset)
}

// AlignAt returns the alignment of the address that is offset bytes from one aligned to align.
func AlignAt(align, offset int64) int64 {
	both := align | offset
	return both & -both
}

// maxCaptureUses bounds the search for a use that captures a pointer.
const maxCaptureUses = 400

// IsCaptured reports whether a copy of the pointer p, an instruction or parameter,
// may reach memory, an integer, the caller, or a callee that keeps it.
func IsCaptured(p *ir.Value) bool {
	return !VisitPointerUses(p, func(use *ir.Use) bool { return !Captures(use) })
}

// VisitPointerUses calls visit for the uses of p and of the pointers derived from
// it, other than those that derive. It reports whether all were visited and returned true.
func VisitPointerUses(p *ir.Value, visit func(*ir.Use) bool) bool {
	var merges map[*ir.Value]bool
	budget := maxCaptureUses
	for work := append(make([]*ir.Value, 0, 16), p); len(work) > 0; {
		p, work = work[len(work)-1], work[:len(work)-1]
		for use := range p.Uses() {
			if budget--; budget < 0 {
				return false
			}
			switch user := use.User(); user.Op {
			case ir.OpGEP:
				work = append(work, user)
			case ir.OpPhi, ir.OpSelect:
				if merges == nil {
					merges = map[*ir.Value]bool{}
				}
				if !merges[user] {
					merges[user], work = true, append(work, user)
				}
			default:
				if !visit(use) {
					return false
				}
			}
		}
	}
	return true
}

// Captures reports whether a use that derives no pointer may keep a copy of the one it is given.
func Captures(use *ir.Use) bool {
	switch user := use.User(); user.Op {
	case ir.OpLoad, ir.OpMemcpy, ir.OpMemmove, ir.OpMemset:
		return user.Has(ir.Volatile)
	case ir.OpICmp, ir.OpLifetimeStart, ir.OpLifetimeEnd, ir.OpVAStart, ir.OpVAEnd, ir.OpVACopy, ir.OpPrefetch, ir.OpObjectSize:
		return false
	case ir.OpStore:
		return use.Index() == 0 || user.Has(ir.Volatile)
	case ir.OpCall:
		return use.Index() > 0 && user.ArgAttrs(use.Index()-1).Flags&(ir.NoCapture|ir.ByVal) == 0
	}
	return true
}

// FoldLoad returns the constant of type t that is at p in read-only memory, or nil.
func FoldLoad(t *ir.Type, p *ir.Value) *ir.Value {
	if p.IsConst() {
		if object, offset := BaseOffset(p); ConstantContents(object) != nil {
			return ir.FoldLoad(t, ConstantContents(object), offset)
		}
	}
	return nil
}
