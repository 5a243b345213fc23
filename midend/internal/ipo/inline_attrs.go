package ipo

import (
	"slices"
	"strconv"
	"strings"

	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/internal/match"
)

// A function's attributes say how all of its code is compiled. This file decides
// whether a callee's code can do with its caller's, and what the caller gains or loses.

// protection is the levels of stack protector. A stronger one has a higher bit.
const protection = ir.StackProtect | ir.StackProtectStrong | ir.StackProtectAll

var (
	// demands hold for the caller if they do for either function.
	demands = []string{"probe-stack", "no-jump-tables"}
	// licences hold for the caller only if both functions have them alike.
	licences = []string{
		"approx-func-fp-math", "less-precise-fpmad", "no-infs-fp-math",
		"no-nans-fp-math", "no-signed-zeros-fp-math", "no-trapping-math", "unsafe-fp-math",
	}
)

// settings are the attributes of a function with those that it has got by
// inlining in this round, which other functions may not see in it before the round ends.
type settings struct {
	flags   ir.FuncAttrs
	strings ir.StringAttrs
}

func (in *inliner) settingsOf(f *ir.Func) settings {
	if s, changed := pass.Summary[settings](in.component, f); changed {
		return s
	}
	return settings{f.Attrs.Func, f.Attrs.Strings}
}

func (in *inliner) adopt(f *ir.Func, s settings) {
	if old := in.settingsOf(f); s.flags == old.flags && s.strings.Equal(old.strings) {
		return
	}
	pass.PublishSummary(in.component, f, s)
	in.component.Defer(func() {
		f.Attrs.Func = f.Attrs.Func&^protection | s.flags&(protection|ir.NullPointerIsValid)
		f.Attrs.Strings = s.strings
	})
}

// combine returns the settings that caller has once callee is inlined into it, or why that may not be done.
// always_inline, which forced stands for, overrides a callee's wishes but not its needs.
func (in *inliner) combine(caller, callee *ir.Func, forced bool) (after settings, obstacle string) {
	outer, inner := in.settingsOf(caller), in.settingsOf(callee)
	switch {
	case !hasFeatures(outer, inner):
		return after, "it needs processor features that the caller lacks"
	case !hasFeatures(inner, outer) && passesVectors(callee):
		return after, "its calls would pass vectors differently with the caller's processor features"
	case callee.Has(ir.StrictFP) && !caller.Has(ir.StrictFP) && (!forced || contains(callee, ir.OpConstrained)):
		// The caller's own arithmetic could move to where the callee has changed the rounding mode.
		return after, "it uses the floating-point environment and the caller does not"
	case forced:
	case (inner.flags^outer.flags)&match.Sanitizers != 0 || tellsFuzzer(inner) != tellsFuzzer(outer):
		return after, "the two are not checked by the same sanitizers"
	case !protectionAgrees(outer.flags, inner.flags, callee):
		return after, "only one of the two has a stack protector"
	case !refusesSameBuiltins(caller, callee):
		return after, "it may not use library functions that the caller may"
	case inner.flags&^outer.flags&ir.NullPointerIsValid != 0:
		return after, "it may use address 0 and the caller may not"
	case caller.Has(ir.FuncMustProgress) && !callee.Has(ir.FuncMustProgress|ir.WillReturn):
		return after, "it may loop for ever and the caller may not"
	}
	after = outer
	// A caller without protection has asked for none: it may be the code that sets the canary.
	if outer.flags&protection != 0 {
		after.flags = outer.flags&^protection | max(outer.flags&protection, inner.flags&protection)
	}
	after.flags |= inner.flags & ir.NullPointerIsValid
	for _, key := range demands {
		_, has := after.strings.Lookup(key)
		if value, demanded := inner.strings.Lookup(key); demanded && !has {
			after.strings = after.strings.With(key, value)
		}
	}
	for _, key := range licences {
		own, _ := after.strings.Lookup(key)
		if other, _ := inner.strings.Lookup(key); other != own {
			after.strings = after.strings.Without(key)
		}
	}
	after.strings = withVectorsOf(after.strings, inner.strings)
	return after, ""
}

func tellsFuzzer(s settings) bool {
	_, tells := s.strings.Lookup("sanitize-coverage")
	return tells
}

// withVectorsOf makes the caller's attributes ask for registers as wide as the callee's vectors need. To say nothing is to ask for the widest.
func withVectorsOf(caller, callee ir.StringAttrs) ir.StringAttrs {
	const key = "min-legal-vector-width"
	own, isLimited := caller.Lookup(key)
	other, otherIsLimited := callee.Lookup(key)
	switch {
	case !isLimited || own == other:
		return caller
	case !otherIsLimited:
		return caller.Without(key)
	}
	ownBits, _ := strconv.Atoi(own)
	otherBits, _ := strconv.Atoi(other)
	return caller.With(key, strconv.Itoa(max(ownBits, otherBits)))
}

// hasFeatures reports whether code for outer's processor may use all that code for inner's does.
func hasFeatures(outer, inner settings) bool {
	available, _ := outer.strings.Lookup("target-features")
	needed, _ := inner.strings.Lookup("target-features")
	if available == needed {
		return true
	}
	features := strings.Split(available, ",")
	for feature := range strings.SplitSeq(needed, ",") {
		if strings.HasPrefix(feature, "+") && !slices.Contains(features, feature) {
			return false
		}
	}
	return true
}

// passesVectors reports whether f makes a call whose convention depends on how wide the processor's vectors are.
func passesVectors(f *ir.Func) bool {
	for v := range f.Instrs() {
		if !v.Op.IsCall() || v.Arg(0).Op == ir.OpInlineAsm {
			continue
		}
		if hasWideVector(v.Type) || slices.ContainsFunc(v.AppendArgs(nil), func(arg *ir.Value) bool { return hasWideVector(arg.Type) }) {
			return true
		}
	}
	return false
}

// hasWideVector reports whether t is, or holds, a vector that some machines need several registers for.
func hasWideVector(t *ir.Type) bool {
	const narrowest = 128
	switch t.Kind {
	case ir.ArrayKind:
		return hasWideVector(t.Elem)
	case ir.StructKind:
		return slices.ContainsFunc(t.Fields, hasWideVector)
	}
	return t.IsVector() && t.Bits > narrowest
}

// protectionAgrees reports whether inlining callee takes no canary from a frame that has one, and gives none to one that has none.
func protectionAgrees(outer, inner ir.FuncAttrs, callee *ir.Func) bool {
	if (outer&protection != 0) == (inner&protection != 0) {
		return true
	}
	// It is the variables in a frame that get it a canary, and those passed by value become the caller's.
	isCopied := func(p ir.ParamAttrs) bool { return p.Flags&ir.ByVal != 0 }
	hasFrame := contains(callee, ir.OpAlloca) || slices.ContainsFunc(callee.Attrs.Params, isCopied)
	return !hasFrame && (outer|inner)&ir.StackProtectAll == 0
}

// refusesSameBuiltins reports whether caller takes no name for the C library's that callee does not.
func refusesSameBuiltins(caller, callee *ir.Func) bool {
	const anyName = ""
	if !callee.AllowsBuiltin(anyName) {
		return !caller.AllowsBuiltin(anyName)
	}
	for key := range callee.Attrs.Strings.All() {
		if name, refused := strings.CutPrefix(key, "no-builtin-"); refused && caller.AllowsBuiltin(name) {
			return false
		}
	}
	return true
}

func contains(f *ir.Func, op ir.Op) bool {
	for v := range f.Instrs() {
		if v.Op == op {
			return true
		}
	}
	return false
}

// keepMeaning makes v, which has been copied from callee, mean under its new function's attributes
// what it did under callee's. It may replace v.
func keepMeaning(v *ir.Value, callee *ir.Func) {
	caller := v.Block().Func
	becomesStrict := caller.Has(ir.StrictFP) && !callee.Has(ir.StrictFP)
	switch {
	case v.Op == ir.OpCall || v.Op == ir.OpInvoke:
		var gained ir.FuncAttrs
		if v.Op == ir.OpCall && callee.Has(ir.NoUnwind) && !caller.Has(ir.NoUnwind) {
			gained |= ir.NoUnwind
		}
		if becomesStrict {
			gained |= ir.StrictFP
		}
		if f := v.Callee(); f != nil && !callee.AllowsBuiltin(f.Name()) && caller.AllowsBuiltin(f.Name()) {
			gained |= ir.NoBuiltin
		}
		if gained != 0 {
			attrs := v.CallAttrs()
			attrs.Func |= gained
			v.SetCallAttrs(attrs)
		}
	case v.Op == ir.OpGEP && callee.Has(ir.NullPointerIsValid) && !caller.Has(ir.NullPointerIsValid):
		v.Flags &^= ir.InBounds // the caller is optimized before it gains the attribute
	case !becomesStrict || !v.Op.CanBeConstrained():
	case v.Op == ir.OpFCmp && (v.Pred == ir.FFalse || v.Pred == ir.FTrue):
		v.Replace(ir.ConstInt(v.Type, int64(v.Pred/ir.FTrue))) // neither has a constrained form
	case v.Op == ir.OpFCmp:
		v.Replace(ir.Before(v).ConstrainedCmp(v.Pred, 0, v.Arg(0), v.Arg(1)))
	default:
		// The call ran at one point among the caller's changes and tests of the environment, and so must its arithmetic.
		v.Replace(ir.Before(v).Constrained(v.Op, v.Type, v.AppendArgs(nil)...))
	}
}
