package x86

import (
	"cmp"
	"fmt"
	"os"
	"strings"
	"sync"
)

// The levels of the psABI (3.1.1), and the steps between them at which real processors stand.
const (
	level1 = x87 | sse | sse2
	level2 = core2 | sse41 | sse42 | crc32 | popcnt
	level3 = level2 | xsave | avx | avx2 | f16c | fma | bmi | bmi2 | lzcnt | movbe
	level4 = level3 | avx512f | avx512bw | avx512cd | avx512dq | avx512vl

	core2       = level1 | sse3 | ssse3 | cx16 | sahf
	westmere    = level2 | pclmul
	silvermont  = westmere | movbe | rdrnd | prfchw
	goldmont    = silvermont | xsave | xsaveopt | xsavec | xsaves | aes | sha | rdseed | clflushopt | fsgsbase
	sandyBridge = westmere | xsave | xsaveopt | avx
	haswell     = level3 | sandyBridge | rdrnd | fsgsbase
	broadwell   = haswell | adx | rdseed | prfchw
	skylake     = broadwell | xsavec | xsaves | aes | clflushopt
	cannonLake  = skylake | level4 | sha | avx512vbmi | avx512ifma
	iceLake     = cannonLake | rdpid | vaes | vpclmulqdq | gfni | avx512vbmi2 | avx512vnni | avx512vpopcntdq | avx512bitalg

	barcelona = level1 | sse3 | popcnt | lzcnt | cx16 | sahf | prfchw
	bulldozer = westmere | xsave | avx | lzcnt | aes | prfchw
	zen2      = skylake | sha | clwb | rdpid
	zen3      = zen2 | vaes | vpclmulqdq
)

// baselineProcessor is what code is made for when nothing names another.
const baselineProcessor = "x86-64"

// nativeProcessor stands for the machine that the compiler runs on.
const nativeProcessor = "native"

var processors = []struct {
	features features
	names    string
}{
	{level1, "x86-64"},
	{level2, "x86-64-v2 corei7 nehalem"},
	{level3, "x86-64-v3"},
	{level4, "x86-64-v4"},

	{level1 | sse3 | cx16, "nocona"},
	{core2, "core2"},
	{core2 | movbe, "atom bonnell"},
	{core2 | sse41, "penryn"},
	{westmere, "westmere"},
	{silvermont, "silvermont slm"},
	{goldmont, "goldmont"},
	{goldmont | rdpid, "goldmont-plus"},
	{goldmont | rdpid | clwb | gfni, "tremont"},
	{sandyBridge, "sandybridge corei7-avx"},
	{sandyBridge | f16c | rdrnd | fsgsbase, "ivybridge core-avx-i"},
	{haswell, "haswell core-avx2"},
	{broadwell, "broadwell"},
	{skylake, "skylake"},
	{skylake | level4 | clwb, "skylake-avx512 skx"},
	{skylake | level4 | clwb | avx512vnni, "cascadelake cooperlake"},
	{cannonLake, "cannonlake"},
	{iceLake, "icelake-client rocketlake"},
	{iceLake | clwb, "icelake-server tigerlake znver4"},
	{iceLake | clwb | avxvnni, "sapphirerapids emeraldrapids graniterapids graniterapids-d diamondrapids novalake znver5"},
	{zen3 | gfni | avxvnni, "alderlake raptorlake meteorlake arrowlake arrowlake-s lunarlake pantherlake wildcatlake " +
		"gracemont sierraforest grandridge clearwaterforest"},

	{level1 | prfchw, "k8 opteron athlon64 athlon-fx"},
	{level1 | prfchw | sse3, "k8-sse3 opteron-sse3 athlon64-sse3"},
	{barcelona, "amdfam10 barcelona"},
	{barcelona | ssse3, "btver1"},
	{bulldozer | xsaveopt | f16c | bmi | movbe, "btver2"},
	{bulldozer, "bdver1"},
	{bulldozer | f16c | fma | bmi, "bdver2"},
	{bulldozer | f16c | fma | bmi | xsaveopt | fsgsbase, "bdver3"},
	{haswell | aes | prfchw, "bdver4"},
	{skylake | sha, "znver1"},
	{zen2, "znver2"},
	{zen3, "znver3"},
}

func featuresOfProcessor(name string) (features, error) {
	if name == nativeProcessor {
		return nativeFeatures()
	}
	for _, p := range processors {
		if hasWord(p.names, name) {
			return p.features, nil
		}
	}
	return 0, fmt.Errorf("unknown x86-64 processor '%s'", name)
}

// nativeFeatures asks the kernel, which leaves out the extensions whose registers it does not save.
var nativeFeatures = sync.OnceValues(func() (set features, err error) {
	// kernelNames has Linux's names for the extensions that it does not call as LLVM does, but for an underscore.
	kernelNames := map[string]string{
		"x87": "fpu", "sse3": "pni", "sse4.1": "sse41", "sse4.2": "sse42", "crc32": "sse42", "sahf": "lahflm", "bmi": "bmi1",
		"lzcnt": "abm", "pclmul": "pclmulqdq", "sha": "shani", "rdrnd": "rdrand", "prfchw": "3dnowprefetch",
	}
	info, err := os.ReadFile("/proc/cpuinfo")
	if err != nil {
		return 0, fmt.Errorf("cannot tell what this processor has: %w", err)
	}
	_, line, _ := strings.Cut(string(info), "\nflags")
	line, _, _ = strings.Cut(line, "\n")
	line = strings.ReplaceAll(line, "_", "")
	for _, f := range featureTable {
		if hasWord(line, cmp.Or(kernelNames[f.name], f.name)) {
			set |= f.own
		}
	}
	return (set | level1).withoutUnfounded(), nil
})
