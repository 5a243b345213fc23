package match

import (
	"strings"

	"gocc/ir"
)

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

// ConstantContents returns the initializer of the read-only variable that object is the start of, or nil.
func ConstantContents(object *ir.Value) *ir.Value {
	if object.Op == ir.OpGlobal {
		if g := object.Global(); g.Kind == ir.VarSymbol && g.Constant && !g.IsInterposable() {
			return g.Init
		}
	}
	return nil
}

// maxStringLength bounds the constant strings that calls are evaluated on.
const maxStringLength = 1024

// ConstantBytes returns the first of the bytes from an offset in object on, if those are read-only and known.
func ConstantBytes(object *ir.Value, offset int64) string {
	contents := ConstantContents(object)
	if contents == nil || offset < 0 || offset >= contents.Type.Size() {
		return ""
	}
	image := make([]byte, min(contents.Type.Size()-offset, maxStringLength))
	if !contents.ReadBytes(image, offset) {
		return ""
	}
	return string(image)
}

// ConstantString returns the read-only C string at an offset in object.
func ConstantString(object *ir.Value, offset int64) (text string, known bool) {
	text, _, known = strings.Cut(ConstantBytes(object, offset), "\x00")
	return text, known
}

// NullIsValid reports whether, for the instruction v, an object may lie at address 0.
func NullIsValid(v *ir.Value) bool { return v.Block().Func.Has(ir.NullPointerIsValid) }

// AlignAt returns the alignment of the address that is offset bytes from one aligned to align.
func AlignAt(align, offset int64) int64 {
	both := align | offset
	return both & -both
}

// maxCaptureUses bounds the search for a use that captures a pointer.
const maxCaptureUses = 400

// VisitPointerUses calls visit for the uses of p and of the pointers derived from
// it, other than those that derive. It reports whether all were visited and returned true.
func VisitPointerUses(p *ir.Value, visit func(*ir.Use) bool) bool {
	var merges map[*ir.Value]bool
	budget := maxCaptureUses
	for work := append(make([]*ir.Value, 0, 16), p); len(work) > 0; {
		p = work[len(work)-1]
		work = work[:len(work)-1]
		for use := range p.Uses() {
			budget--
			if budget < 0 {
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
					merges[user] = true
					work = append(work, user)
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

// Escapes reports whether a use that derives no pointer may leave behind a copy of the one that it is
// given, through which memory could be reached. It is the opposite of what [ir.NoEscape] promises.
func Escapes(use *ir.Use) bool {
	switch user := use.User(); user.Op {
	case ir.OpLoad, ir.OpMemcpy, ir.OpMemmove, ir.OpMemset:
		return user.Has(ir.Volatile) // a device may note the address
	case ir.OpStore:
		isStored := use.Index() == 0
		return isStored || user.Has(ir.Volatile)
	case ir.OpICmp, ir.OpLifetimeStart, ir.OpLifetimeEnd, ir.OpVAStart, ir.OpVAEnd, ir.OpVACopy, ir.OpPrefetch, ir.OpObjectSize:
		return false
	case ir.OpCall, ir.OpInvoke:
		if use.Index() == 0 {
			return false // it is called, not passed
		}
		flags := user.ArgAttrs(use.Index() - 1).Flags
		return flags&ir.ByVal == 0 && flags.MayEscape()
	}
	return true
}

// IsLifetime reports whether v starts or ends the life of a stack slot.
func IsLifetime(v *ir.Value) bool { return v.Op == ir.OpLifetimeStart || v.Op == ir.OpLifetimeEnd }

// Sanitizers are the attributes under which each access will be checked.
const Sanitizers = ir.SanitizeAddress | ir.SanitizeThread

// IsSanitized reports whether the instruction v is in a function where an access that the program
// does not make, even one that cannot trap, could be reported as the program's mistake.
func IsSanitized(v *ir.Value) bool { return v.Block().Func.Has(Sanitizers) }
