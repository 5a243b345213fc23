package x86

import (
	"fmt"
	"slices"
	"strings"
)

// features is a set of extensions to the instruction set.
type features uint64

// The extensions that the instruction table or a processor names.
const (
	sse2 features = 1 << iota
	sse3
	ssse3
	sse41
	sse42
	crc32
	popcnt
	cx16
	sahf
	xsave
	avx
	avx2
	f16c
	fma
	bmi
	bmi2
	lzcnt
	movbe
	avx512f
	avx512bw
	avx512cd
	avx512dq
	avx512vl

	// never is needed by what no processor has.
	never features = 1 << 63
)

func (s features) includes(other features) bool { return s&other == other }

// A feature is an extension under LLVM's name, with those that it cannot do without.
type feature struct {
	name         string
	own, implies features
}

// featureTable is in an order in which each row implies only earlier ones. A row with no bit of
// its own is an extension for which gocc has no instructions; it matters for what it implies.
var featureTable = []feature{
	{"sse2", sse2, 0},
	{"sse3", sse3, sse2},
	{"ssse3", ssse3, sse3},
	{"sse4.1", sse41, ssse3},
	{"crc32", crc32, 0},
	{"sse4.2", sse42, sse41},
	{"popcnt", popcnt, 0},
	{"cx16", cx16, 0},
	{"sahf", sahf, 0},
	{"xsave", xsave, 0},
	{"avx", avx, sse42},
	{"avx2", avx2, avx},
	{"f16c", f16c, avx},
	{"fma", fma, avx},
	{"bmi", bmi, 0},
	{"bmi2", bmi2, 0},
	{"lzcnt", lzcnt, 0},
	{"movbe", movbe, 0},
	{"avx512f", avx512f, avx2 | f16c | fma},
	{"avx512bw", avx512bw, avx512f},
	{"avx512cd", avx512cd, avx512f},
	{"avx512dq", avx512dq, avx512f},
	{"avx512vl", avx512vl, avx512f},
	{"sse4a", 0, sse3},
	{"fma4", 0, avx},
	{"xop", 0, avx},
	{"vpclmulqdq", 0, avx},
	{"vaes", 0, avx2},
	{"avxvnni", 0, avx2},
	{"avxifma", 0, avx2},
	{"avx512ifma", 0, avx512f},
	{"avx512vnni", 0, avx512f},
	{"avx512vpopcntdq", 0, avx512f},
	{"avx512vp2intersect", 0, avx512f},
	{"avx512vbmi", 0, avx512bw},
	{"avx512vbmi2", 0, avx512bw},
	{"avx512bitalg", 0, avx512bw},
	{"avx512bf16", 0, avx512bw},
	{"avx512fp16", 0, avx512bw},
	{"avx10.1", 0, level4},
	{"avx10.2", 0, level4},
}

// The levels of the psABI (3.1.1), and the steps between them at which real processors stand.
const (
	level1      = sse2
	core2       = level1 | sse3 | ssse3 | cx16 | sahf
	barcelona   = level1 | sse3 | popcnt | lzcnt | cx16 | sahf
	level2      = core2 | sse41 | sse42 | crc32 | popcnt
	sandyBridge = level2 | avx | xsave
	level3      = sandyBridge | avx2 | f16c | fma | bmi | bmi2 | lzcnt | movbe
	level4      = level3 | avx512f | avx512bw | avx512cd | avx512dq | avx512vl
)

// baselineProcessor is what code is made for when nothing names another.
const baselineProcessor = "x86-64"

var processors = []struct {
	features features
	names    string
}{
	{level1, "x86-64 k8 opteron athlon64 athlon-fx"},
	{level1 | sse3, "nocona k8-sse3 opteron-sse3 athlon64-sse3"},
	{core2, "core2 atom bonnell"},
	{core2 | sse41, "penryn"},
	{barcelona, "amdfam10 barcelona"},
	{barcelona | ssse3, "btver1"},
	{level2, "x86-64-v2 corei7 nehalem westmere silvermont slm goldmont goldmont-plus tremont"},
	{sandyBridge, "corei7-avx sandybridge"},
	{sandyBridge | f16c, "core-avx-i ivybridge"},
	{sandyBridge | lzcnt, "bdver1"},
	{sandyBridge | lzcnt | f16c | bmi | movbe, "btver2"},
	{sandyBridge | lzcnt | f16c | bmi | fma, "bdver2 bdver3"},
	{level3, "x86-64-v3 core-avx2 haswell broadwell skylake alderlake raptorlake meteorlake arrowlake lunarlake " +
		"pantherlake gracemont sierraforest grandridge bdver4 znver1 znver2 znver3"},
	{level4, "x86-64-v4 skylake-avx512 skx cascadelake cooperlake cannonlake icelake-client icelake-server tigerlake " +
		"rocketlake sapphirerapids emeraldrapids graniterapids graniterapids-d znver4 znver5"},
}

func featuresOfProcessor(name string) (features, error) {
	for _, p := range processors {
		for known := range strings.FieldsSeq(p.names) {
			if known == name {
				return p.features, nil
			}
		}
	}
	return 0, fmt.Errorf("unknown x86-64 processor '%s'", name)
}

// refusedFeatures are the settings that would change code in a way that gocc cannot.
var refusedFeatures = []string{
	"-sse", "-sse2", "-x87", "-cmov", "+soft-float", "+retpoline", "+retpoline-external-thunk", "+retpoline-indirect-branches",
	"+retpoline-indirect-calls", "+lvi-cfi", "+lvi-load-hardening", "+seses", "+harden-sls-ret", "+harden-sls-ijmp",
}

// changedBy applies a list such as "+avx2,-fma", in order. An extension that
// is not in the table only allows instructions that gocc would never choose.
func (s features) changedBy(list string) (features, error) {
	for item := range strings.SplitSeq(list, ",") {
		if item == "" {
			continue
		}
		if item[0] != '+' && item[0] != '-' || slices.Contains(refusedFeatures, item) {
			return 0, fmt.Errorf("the target feature '%s' is not supported", item)
		}
		switch i := slices.IndexFunc(featureTable, func(f feature) bool { return f.name == item[1:] }); {
		case i < 0:
		case item[0] == '+':
			s = (s | featureTable[i].own | featureTable[i].implies).withImplied()
		default:
			s = (s &^ featureTable[i].own).withoutUnfounded()
		}
	}
	return s, nil
}

// foreignFeatures returns the items of a list that have no bit in a set.
func foreignFeatures(list string) []string {
	return slices.DeleteFunc(strings.Split(list, ","), func(item string) bool {
		return item == "" || slices.ContainsFunc(featureTable, func(f feature) bool { return f.own != 0 && f.name == item[1:] })
	})
}

// withImplied adds what the members of s need.
func (s features) withImplied() features {
	for _, f := range slices.Backward(featureTable) {
		if s&f.own != 0 {
			s |= f.implies
		}
	}
	return s
}

// withoutUnfounded removes the members of s that need what it lacks.
func (s features) withoutUnfounded() features {
	for _, f := range featureTable {
		if !s.includes(f.implies) {
			s &^= f.own
		}
	}
	return s
}

// list spells all of s, and what it lacks of a processor's features, for "target-features".
func (s features) list(processor features) string {
	var items []string
	for _, f := range featureTable {
		switch {
		case s&f.own != 0:
			items = append(items, "+"+f.name)
		case processor&f.own != 0:
			items = append(items, "-"+f.name)
		}
	}
	slices.Sort(items)
	return strings.Join(items, ",")
}
