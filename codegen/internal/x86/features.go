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
	x87 features = 1 << iota
	sse
	sse2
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
	avx512vbmi
	avx512vbmi2
	avx512vnni
	avx512ifma
	avx512vpopcntdq
	avx512bitalg
	avxvnni
	adx
	aes
	pclmul
	sha
	vaes
	vpclmulqdq
	gfni
	rdrnd
	rdseed
	rdpid
	xsaveopt
	xsavec
	xsaves
	prfchw
	clflushopt
	clwb
	fsgsbase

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
	{"x87", x87, 0},
	{"sse", sse, 0},
	{"sse2", sse2, sse},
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
	{"avx512vbmi", avx512vbmi, avx512bw},
	{"avx512vbmi2", avx512vbmi2, avx512bw},
	{"avx512vnni", avx512vnni, avx512f},
	{"avx512ifma", avx512ifma, avx512f},
	{"avx512vpopcntdq", avx512vpopcntdq, avx512f},
	{"avx512bitalg", avx512bitalg, avx512bw},
	{"avxvnni", avxvnni, avx2},
	{"adx", adx, 0},
	{"aes", aes, sse2},
	{"pclmul", pclmul, sse2},
	{"sha", sha, sse2},
	{"vaes", vaes, aes | avx2},
	{"vpclmulqdq", vpclmulqdq, pclmul | avx},
	{"gfni", gfni, sse2},
	{"rdrnd", rdrnd, 0},
	{"rdseed", rdseed, 0},
	{"rdpid", rdpid, 0},
	{"xsaveopt", xsaveopt, xsave},
	{"xsavec", xsavec, xsave},
	{"xsaves", xsaves, xsave},
	{"prfchw", prfchw, 0},
	{"clflushopt", clflushopt, 0},
	{"clwb", clwb, 0},
	{"fsgsbase", fsgsbase, 0},
	{"sse4a", 0, sse3},
	{"fma4", 0, avx},
	{"xop", 0, avx},
	{"avxifma", 0, avx2},
	{"avxneconvert", 0, avx2},
	{"avxvnniint8", 0, avx2},
	{"avxvnniint16", 0, avx2},
	{"sha512", 0, avx2},
	{"sm3", 0, avx},
	{"sm4", 0, avx2},
	{"avx512vp2intersect", 0, avx512f},
	{"avx512bf16", 0, avx512bw},
	{"avx512fp16", 0, avx512bw},
	{"avx10.1", 0, level4},
	{"avx10.2", 0, level4},
}

// independentFeatures are the other extensions that may be asked for. The first few are in every
// x86-64 processor; the rest imply nothing, and only allow instructions that gocc never chooses.
const independentFeatures = "mmx cmov cx8 fxsr 64bit cldemote clzero enqcmd evex512 hreset invpcid kl lwp movdir64b movdiri mwaitx pconfig " +
	"pku prefetchi ptwrite rdpru rtm serialize sgx shstk tbm tsxldtrk uintr waitpkg wbnoinvd widekl amx-tile amx-int8 amx-bf16"

func featureNamed(name string) (feature, bool) {
	if i := slices.IndexFunc(featureTable, func(f feature) bool { return f.name == name }); i >= 0 {
		return featureTable[i], true
	}
	return feature{name: name}, hasWord(independentFeatures, name)
}

func hasWord(words, wanted string) bool {
	for word := range strings.FieldsSeq(words) {
		if word == wanted {
			return true
		}
	}
	return false
}

// refusedFeatures are the settings that would change code in a way that gocc cannot.
var refusedFeatures = []string{
	"-cmov", "+soft-float", "+retpoline", "+retpoline-external-thunk", "+retpoline-indirect-branches",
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
		f, _ := featureNamed(item[1:])
		if item[0] == '+' {
			s = (s | f.own | f.implies).withImplied()
		} else {
			s = (s &^ f.own).withoutUnfounded()
		}
	}
	return s, nil
}

// companions are the extensions that come with another unless they are refused, though it can do without them.
var companions = []feature{{"popcnt", popcnt, sse42}, {"crc32", crc32, sse42}, {"xsave", xsave, avx}}

// changedByUser is like changedBy for a list from flags or the source, and not from IR. It must name known extensions, and gets their companions.
func (s features) changedByUser(list string) (features, error) {
	items := strings.Split(list, ",")
	for _, item := range items {
		name := strings.TrimLeft(item, "+-")
		if _, known := featureNamed(name); !known && item != "" {
			return 0, fmt.Errorf("unknown x86-64 feature '%s'", name)
		}
	}
	changed, err := s.changedBy(list)
	for _, c := range companions {
		if gained := changed &^ s; gained.includes(c.implies) && !slices.Contains(items, "-"+c.name) {
			changed |= c.own
		}
	}
	return changed, err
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
