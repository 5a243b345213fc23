package builtin

import (
	"math"
	"slices"
	"strings"

	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/token"
	"gocc/frontend/internal/types"
)

// This file holds the built-ins that are particular to x86-64.

// machineRows are the part of the table that belongs to the machine. Lowering finds an instruction by its built-in's name.
var machineRows = []Row{
	honoured("ia32_pause", "void()", 0, (*Expander).instruction),
	honoured("ia32_rdtsc", "ullong()", 0, (*Expander).instruction),
	honoured("readcyclecounter", "ullong()", 0, (*Expander).instruction),
	honoured("thread_pointer", "ptr()", 0, (*Expander).instruction),
	honoured("unwind_init", "void()", 0, (*Expander).instruction),
	honoured("dwarf_cfa", "ptr()", 0, (*Expander).instruction),
	honoured("cpu_init", "void()", 0, (*Expander).cpuInit),
	honoured("cpu_is", "bool(cstr)", 0, (*Expander).cpuIs),
	honoured("cpu_supports", "bool(cstr)", 0, (*Expander).cpuSupports),
	inert("__clear_cache", "void(ptr ptr)", (*Expander).ignore), // the processor keeps its caches coherent
	inert("{extract,frob}_return_addr", "ptr(ptr)", (*Expander).firstArgument),
}

func (c *Expander) instruction(call invocation) ast.Expr {
	return &ast.Builtin{Node: call.Node, Op: ast.Machine, Name: strings.TrimPrefix(call.name, "__builtin_")}
}

// libgcc describes the processor in two arrays of words. __cpu_model has its vendor, its type, its subtype
// and a bit for each of the first 32 features; __cpu_features2 has the other features.
const (
	cpuFeatures = `cmov mmx popcnt sse sse2 sse3 ssse3 sse4.1 sse4.2 avx avx2 sse4a fma4 xop fma avx512f
		bmi bmi2 aes pclmul avx512vl avx512bw avx512dq avx512cd avx512er avx512pf avx512vbmi avx512ifma
		avx5124vnniw avx5124fmaps avx512vpopcntdq avx512vbmi2

		gfni vpclmulqdq avx512vnni avx512bitalg avx512bf16 avx512vp2intersect 3dnow 3dnowp adx abm cldemote clflushopt
		clwb clzero cmpxchg16b/cx16 cmpxchg8b enqcmd f16c fsgsbase fxsave hle ibt lahf_lm lm lwp lzcnt movbe
		movdir64b movdiri mwaitx osxsave pconfig

		pku prefetchwt1 prfchw ptwrite rdpid rdrnd rdseed rtm serialize sgx sha shstk tbm tsxldtrk vaes waitpkg
		wbnoinvd xsave xsavec xsaveopt xsaves amx-tile amx-int8 amx-bf16 uintr hreset kl aeskle widekl avxvnni
		avx512fp16 x86-64

		x86-64-v2 x86-64-v3 x86-64-v4`
	featureWord = 3
)

// cpuModels has the names of the values, from 1, of the first words of __cpu_model.
var cpuModels = [featureWord]string{
	"intel amd",
	`atom/bonnell core2 corei7 amdfam10h/amdfam10 amdfam15h/amdfam15 slm/silvermont knl btver1 btver2 amdfam17h knm
		goldmont goldmont-plus tremont amdfam19h`,
	`nehalem westmere sandybridge barcelona shanghai istanbul bdver1 bdver2 bdver3 bdver4 znver1 ivybridge haswell
		broadwell skylake skylake-avx512 cannonlake icelake-client icelake-server znver2 cascadelake tigerlake
		cooperlake sapphirerapids alderlake znver3 rocketlake`,
}

// position returns where name is in a list, in which a slash separates two names of one thing, or else -1.
func position(list, name string) int {
	return slices.IndexFunc(strings.Fields(list), func(names string) bool { return slices.Contains(strings.Split(names, "/"), name) })
}

func (c *Expander) cpuInit(call invocation) ast.Expr {
	return c.callSymbol(call, "__cpu_indicator_init")
}

// FeatureTest returns the test for an extension, or for a level such as x86-64-v3.
func FeatureTest(name string) (test ast.CPUTest, ok bool) {
	bit := position(cpuFeatures, name)
	switch {
	case bit < 0:
		return test, false
	case bit < 32:
		test.Array, test.Word = "__cpu_model", featureWord
	default:
		test.Array, test.Word = "__cpu_features2", bit/32-1
	}
	test.Mask = 1 << (bit % 32)
	test.Want = test.Mask
	return test, true
}

// ModelTest returns the test for a maker or a model.
func ModelTest(name string) (test ast.CPUTest, ok bool) {
	for word, names := range cpuModels {
		if i := position(names, name); i >= 0 {
			return ast.CPUTest{Array: "__cpu_model", Word: word, Mask: math.MaxUint32, Want: uint32(i + 1)}, true
		}
	}
	return test, false
}

func (c *Expander) cpuSupports(call invocation) ast.Expr {
	return c.testCPU(call, FeatureTest, "processor feature")
}

func (c *Expander) cpuIs(call invocation) ast.Expr { return c.testCPU(call, ModelTest, "processor") }

func (c *Expander) testCPU(call invocation, lookup func(string) (ast.CPUTest, bool), kind string) ast.Expr {
	name, _ := c.Constants().String(call.args[0])
	test, ok := lookup(name)
	if !ok {
		return c.reject(call.args[0], "this is not the name of a %s that can be tested", kind)
	}
	n := call.Node
	word := c.cpuWord(n, test.Array, test.Word)
	masked := c.Operate(n, token.Amp, word, c.small(n, word.Type(), int64(test.Mask)))
	return c.Convert(c.Operate(n, token.Eq, masked, c.small(n, word.Type(), int64(test.Want))), n.Typ)
}

func (c *Expander) cpuWord(n ast.Node, array string, index int) ast.Expr {
	words := c.Value(c.Symbol(n, array, types.ArrayOf(c.types.Basic(types.UInt), types.Unknown)))
	return c.Value(deref(n, c.Operate(n, token.Plus, words, c.small(n, c.long, int64(index)))))
}
