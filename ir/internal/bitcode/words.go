package bitcode

import "strings"

// This file holds the words of the assembly language that numbers stand for.

// A vocabulary gives the word for each number, and back.
type vocabulary struct {
	what    string
	words   map[uint64]string
	numbers map[string]uint64
}

func newVocabulary(what string, words map[uint64]string) vocabulary {
	v := vocabulary{what, words, map[string]uint64{}}
	for n, word := range words {
		v.numbers[word] = n
	}
	return v
}

func (v vocabulary) word(n uint64) string {
	word, ok := v.words[n]
	if !ok {
		unknown(v.what, n)
	}
	return word
}

// numbered gives words the numbers from first on. A "-" leaves one out.
func numbered(what string, first uint64, words ...string) vocabulary {
	byNumber := map[uint64]string{}
	for i, word := range words {
		if word != "-" {
			byNumber[first+uint64(i)] = word
		}
	}
	return newVocabulary(what, byNumber)
}

var (
	scalarTypes = newVocabulary("type", map[uint64]string{
		typeVoid: "void", typeHalf: "half", typeBFloat: "bfloat", typeFloat: "float", typeDouble: "double", typeX86FP80: "x86_fp80",
		typeFP128: "fp128", typePPCFP128: "ppc_fp128", typeLabel: "label", typeMetadata: "metadata", typeToken: "token",
		typeMMX: "x86_mmx", typeAMX: "x86_amx",
	})
	linkages = newVocabulary("linkage", map[uint64]string{
		0: "external", 2: "appending", 3: "internal", 7: "extern_weak", 8: "common", 9: "private", 12: "available_externally",
		16: "weak", 17: "weak_odr", 18: "linkonce", 19: "linkonce_odr",
	})
	conventions = newVocabulary("calling convention", map[uint64]string{
		0: "", 8: "fastcc", 9: "coldcc", 10: "ghccc", 13: "anyregcc", 14: "preserve_mostcc", 15: "preserve_allcc", 16: "swiftcc",
		17: "cxx_fast_tlscc", 18: "tailcc", 20: "swifttailcc", 21: "preserve_nonecc", 64: "x86_stdcallcc", 65: "x86_fastcallcc",
		70: "x86_thiscallcc", 77: "intel_ocl_bicc", 78: "x86_64_sysvcc", 79: "win64cc", 80: "x86_vectorcallcc", 83: "x86_intrcc",
		92: "x86_regcallcc",
	})
	visibilities = numbered("visibility", 0, "", "hidden", "protected")
	dllStorages  = numbered("storage class", 0, "", "dllimport", "dllexport")
	unnamedAddrs = numbered("kind of unnamed_addr", 0, "", "unnamed_addr", "local_unnamed_addr")
	tlsModels    = numbered("thread-local model", 0, "", "thread_local", "thread_local(localdynamic)", "thread_local(initialexec)",
		"thread_local(localexec)")
	codeModels  = numbered("code model", 1, "tiny", "small", "kernel", "medium", "large")
	comdatKinds = numbered("kind of comdat", 1, "any", "exactmatch", "largest", "nodeduplicate", "samesize")

	integerOperators = numbered("operator", 0, "add", "sub", "mul", "udiv", "sdiv", "urem", "srem", "shl", "lshr", "ashr", "and", "or", "xor")
	floatOperators   = numbered("floating-point operator", 0, "fadd", "fsub", "fmul", "-", "fdiv", "-", "frem")
	casts            = numbered("cast", 0, "trunc", "zext", "sext", "fptoui", "fptosi", "uitofp", "sitofp", "fptrunc", "fpext",
		"ptrtoint", "inttoptr", "bitcast", "addrspacecast", "ptrtoaddr")
	floatPredicates = numbered("predicate", 0, "false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge",
		"ult", "ule", "une", "true")
	integerPredicates = numbered("predicate", 32, "eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle")
	orderings         = numbered("atomic ordering", 1, "unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst")
	atomicOperators   = numbered("atomic operation", 0, "xchg", "add", "sub", "and", "nand", "or", "xor", "max", "min", "umax", "umin",
		"fadd", "fsub", "fmax", "fmin", "uinc_wrap", "udec_wrap", "usub_cond", "usub_sat", "fmaximum", "fminimum")
	clauses = numbered("clause", 0, "catch", "filter")

	accesses     = numbered("access", 0, "none", "read", "write", "readwrite")
	unwindTables = numbered("kind of unwind table", 1, "sync", "async")
	attributes   = numbered("attribute", 1,
		"align", "alwaysinline", "byval", "inlinehint", "inreg", "minsize", "naked", "nest", "noalias", "nobuiltin", // to 10
		"nocapture", "noduplicate", "noimplicitfloat", "noinline", "nonlazybind", "noredzone", "noreturn", "nounwind", "optsize", "readnone",
		"readonly", "returned", "returns_twice", "signext", "alignstack", "ssp", "sspreq", "sspstrong", "sret", "sanitize_address", // to 30
		"sanitize_thread", "sanitize_memory", "uwtable", "zeroext", "builtin", "cold", "optnone", "inalloca", "nonnull", "jumptable",
		"dereferenceable", "dereferenceable_or_null", "convergent", "safestack", "argmemonly",
		"swiftself", "swifterror", "norecurse", "inaccessiblememonly", "inaccessiblemem_or_argmemonly", // to 50
		"allocsize", "writeonly", "speculatable", "strictfp", "sanitize_hwaddress",
		"nocf_check", "optforfuzzing", "shadowcallstack", "speculative_load_hardening", "immarg",
		"willreturn", "nofree", "nosync", "sanitize_memtag", "preallocated",
		"nomerge", "null_pointer_is_valid", "noundef", "byref", "mustprogress", // to 70
		"nocallback", "hot", "noprofile", "vscale_range", "swiftasync",
		"nosanitize_coverage", "elementtype", "disable_sanitizer_instrumentation", "nosanitize_bounds", "allocalign",
		"allocptr", "allockind", "presplitcoroutine", "fn_ret_thunk_extern", "skipprofile",
		"memory", "nofpclass", "optdebug", "writable", "coro_only_destroy_when_complete", // to 90
		"dead_on_unwind", "range", "sanitize_numerical_stability", "initializes", "hybrid_patchable",
		"sanitize_realtime", "sanitize_realtime_blocking", "coro_elide_safe", "noext", "nodivergencesource",
		"sanitize_type", "captures", "dead_on_return", "sanitize_alloc_token", "nocreateundeforpoison")
)

// memoryLocations are the parts of a memory attribute, from the lowest bits up, for each version
// of its encoding. The one without a name is all other memory.
var memoryLocations = [][]string{
	{"argmem", "inaccessiblemem", ""},
	{"argmem", "inaccessiblemem", "errnomem", "", "target_mem0", "target_mem1"},
}

// A flag is the word for some bits.
type flag struct {
	word string
	bits uint64
}

// In a flagSet, an earlier word may cover later ones.
type flagSet []flag

// words calls yield for each word that it takes to spell bits.
func (set flagSet) words(bits uint64, yield func(string)) {
	for i := 0; bits != 0 && i < len(set); i++ {
		if f := set[i]; bits&f.bits == f.bits {
			yield(f.word)
			bits &^= f.bits
		}
	}
}

// join spells bits with a separator between the words.
func (set flagSet) join(bits uint64, separator string) string {
	var list []string
	set.words(bits, func(word string) { list = append(list, word) })
	return strings.Join(list, separator)
}

const gepInBounds = 1

var (
	wrapFlags     = flagSet{{"nuw", 1}, {"nsw", 2}}
	exactFlags    = flagSet{{"exact", 1}}
	signFlags     = flagSet{{"nneg", 1}}
	fastMathFlags = flagSet{{"fast", 0xfe}, {"reassoc", 0x80}, {"nnan", 2}, {"ninf", 4}, {"nsz", 8}, {"arcp", 0x10}, {"contract", 0x20}, {"afn", 0x40}}
	// Since there has been nusw, inbounds has implied it and set its bit.
	gepFlags     = flagSet{{"inbounds", gepInBounds | 2}, {"inbounds", gepInBounds}, {"nusw", 2}, {"nuw", 4}}
	tailFlags    = flagSet{{"musttail", callMustTail | callTail}, {"musttail", callMustTail}, {"tail", callTail}, {"notail", callNoTail}}
	allocaFlags  = flagSet{{"inalloca", allocaInArguments}, {"swifterror", allocaSwiftError}}
	asmFlags     = flagSet{{"sideeffect", 1}, {"alignstack", 2}, {"inteldialect", 4}, {"unwind", 8}}
	captureFlags = flagSet{{"address", 3}, {"address_is_null", 1}, {"provenance", 12}, {"read_provenance", 4}}
	floatClasses = flagSet{
		{"all", 0x3ff}, {"nan", 3}, {"snan", 1}, {"qnan", 2}, {"inf", 0x204}, {"ninf", 4}, {"pinf", 0x200}, {"zero", 0x60}, {"nzero", 0x20},
		{"pzero", 0x40}, {"sub", 0x90}, {"nsub", 0x10}, {"psub", 0x80}, {"norm", 0x108}, {"nnorm", 8}, {"pnorm", 0x100},
	}
	allocKinds     = flagSet{{"alloc", 1}, {"realloc", 2}, {"free", 4}, {"uninitialized", 8}, {"zeroed", 0x10}, {"aligned", 0x20}}
	sanitizerFlags = flagSet{{"no_sanitize_address", 1}, {"no_sanitize_hwaddress", 2}, {"sanitize_memtag", 4}, {"sanitize_address_dyninit", 8}}
)

// flagsOf returns the flags of an instruction that computes. The same bit means something else in each family.
func flagsOf(opcode string) flagSet {
	switch opcode {
	case "add", "sub", "mul", "shl", "trunc":
		return wrapFlags
	case "udiv", "sdiv", "lshr", "ashr":
		return exactFlags
	case "zext", "uitofp":
		return signFlags
	case "or":
		return flagSet{{"disjoint", 1}}
	case "icmp":
		return flagSet{{"samesign", 1}}
	case "getelementptr":
		return gepFlags
	case "fadd", "fsub", "fmul", "fdiv", "frem", "fneg", "fcmp", "fptrunc", "fpext", "phi", "select", "call":
		return fastMathFlags
	}
	return nil
}
