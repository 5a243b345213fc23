package text

import "gocc/ir"

// This file holds the words that the printer and the reader share.

const (
	dataLayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
	triple     = "x86_64-pc-linux-gnu"
)

// A word is the spelling of a set of bits.
type word[T ~uint8 | ~uint16 | ~uint32] struct {
	text string
	bits T
}

type words[T ~uint8 | ~uint16 | ~uint32] []word[T]

// find returns the bits that text spells, or 0.
func (list words[T]) find(text string) T {
	for _, w := range list {
		if w.text == text {
			return w.bits
		}
	}
	return 0
}

// appendTo appends a space and a word for each part of set. Earlier words may
// cover several later ones.
func (list words[T]) appendTo(out []byte, set T) []byte {
	for i := 0; set != 0 && i < len(list); i++ {
		if w := list[i]; set&w.bits == w.bits {
			out, set = append(append(out, ' '), w.text...), set&^w.bits
		}
	}
	return out
}

var operatorFlags = words[ir.Flags]{
	{"nuw", ir.NUW}, {"nsw", ir.NSW}, {"exact", ir.Exact}, {"disjoint", ir.Disjoint},
	{"nneg", ir.NNeg}, {"samesign", ir.SameSign},
	{"fast", ir.FastMath}, {"reassoc", ir.AllowReassoc}, {"nnan", ir.NoNaNs}, {"ninf", ir.NoInfs},
	{"nsz", ir.NoSignedZeros}, {"arcp", ir.AllowReciprocal}, {"contract", ir.AllowContract}, {"afn", ir.ApproxFunc},
}

var gepFlags = words[ir.Flags]{{"inbounds", ir.InBounds}, {"nusw", ir.NSW}, {"nuw", ir.NUW}}

var accessFlags = words[ir.Flags]{{"weak", ir.Weak}, {"volatile", ir.Volatile}}

var tailFlags = words[ir.Flags]{{"musttail", ir.MustTail}, {"tail", ir.Tail}, {"notail", ir.NoTail}}

var loopProperties = words[ir.Flags]{
	{"llvm.loop.mustprogress", ir.MustProgress}, {"llvm.loop.unroll.disable", ir.NoUnroll},
	{"llvm.loop.isvectorized", ir.NoVectorize}, {"llvm.loop.vectorize.enable", ir.MustVectorize}, {"gocc.loop.independent", ir.Independent},
}

const loopLanes = "llvm.loop.vectorize.width"

var funcAttrs = words[ir.FuncAttrs]{
	{"alwaysinline", ir.AlwaysInline}, {"cold", ir.Cold}, {"hot", ir.Hot}, {"inlinehint", ir.InlineHint},
	{"minsize", ir.MinSize}, {"mustprogress", ir.FuncMustProgress}, {"naked", ir.Naked}, {"nobuiltin", ir.NoBuiltin},
	{"nocf_check", ir.NoCFCheck}, {"nofree", ir.NoFree}, {"noinline", ir.NoInline}, {"nonlazybind", ir.NonLazyBind},
	{"nomerge", ir.NoMerge}, {"noprofile", ir.NoProfile}, {"norecurse", ir.NoRecurse}, {"noredzone", ir.NoRedZone}, {"noreturn", ir.NoReturn},
	{"nosync", ir.NoSync}, {"nounwind", ir.NoUnwind}, {"null_pointer_is_valid", ir.NullPointerIsValid},
	{"optnone", ir.OptNone}, {"optsize", ir.OptSize},
	{"sanitize_address", ir.SanitizeAddress}, {"sanitize_thread", ir.SanitizeThread},
	{"returns_twice", ir.ReturnsTwice}, {"ssp", ir.StackProtect}, {"sspreq", ir.StackProtectAll},
	{"sspstrong", ir.StackProtectStrong}, {"strictfp", ir.StrictFP}, {"uwtable", ir.UnwindTable}, {"willreturn", ir.WillReturn},
}

var conventionNames = []string{
	ir.CConvention: "ccc", ir.Win64Convention: "win64cc", ir.PreserveNoneConvention: "preserve_nonecc", ir.PreserveMostConvention: "preserve_mostcc",
	ir.PreserveAllConvention: "preserve_allcc", ir.FastConvention: "fastcc", ir.ColdConvention: "coldcc",
}

var paramFlags = words[ir.ParamFlags]{
	{"noalias", ir.NoAlias}, {"noundef", ir.NoUndef}, {"nonnull", ir.NonNull},
	{"readnone", ir.ReadOnly | ir.WriteOnly}, {"readonly", ir.ReadOnly}, {"writeonly", ir.WriteOnly},
	{"returned", ir.Returned}, {"signext", ir.SignExt}, {"zeroext", ir.ZeroExt},
}

// typedParamFlags are followed by a type in parentheses.
var typedParamFlags = words[ir.ParamFlags]{{"byval", ir.ByVal}, {"sret", ir.SRet}, {"elementtype", ir.ElementType}}

// accessNames is indexed by the two bits that [ir.Memory] has for each kind of
// memory, which lie at these shifts.
var accessNames = []string{"readwrite", "write", "read", "none"}

const (
	argMemory    = 0
	hiddenMemory = 2
	otherMemory  = 4
	accessMask   = 3
)

var linkageNames = []string{
	ir.External: "external", ir.Internal: "internal", ir.Private: "private",
	ir.AvailableExternally: "available_externally", ir.LinkOnce: "linkonce", ir.LinkOnceODR: "linkonce_odr",
	ir.WeakAny: "weak", ir.WeakODR: "weak_odr", ir.Common: "common", ir.ExternWeak: "extern_weak",
}

var visibilityNames = []string{ir.DefaultVisibility: "default", ir.Hidden: "hidden", ir.Protected: "protected"}

var tlsModelNames = []string{ir.LocalDynamic: "localdynamic", ir.InitialExec: "initialexec", ir.LocalExec: "localexec"}
