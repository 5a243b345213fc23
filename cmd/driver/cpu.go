package driver

import (
	"fmt"
	"slices"
	"strings"

	"gocc/cmd/internal/flags"
	"gocc/codegen"
	"gocc/frontend"
)

// extensions are those that a flag may turn on, since gocc has their intrinsics.
const extensions = "mmx fxsr sse sse2 sse3 ssse3 sse4.1 sse4.2 crc32 popcnt cx16 sahf xsave xsaveopt xsavec xsaves avx avx2 f16c fma " +
	"bmi bmi2 lzcnt movbe adx aes pclmul sha vaes vpclmulqdq gfni rdrnd rdseed rdpid prfchw clflushopt clwb fsgsbase avxvnni " +
	"avx512f avx512cd avx512bw avx512dq avx512vl avx512vbmi avx512vbmi2 avx512vnni avx512ifma avx512vpopcntdq avx512bitalg"

// absentExtensions have no intrinsics here. Their flags are refused, so that a build which tries them chooses other code.
const absentExtensions = "3dnow 3dnowa sse4a fma4 xop tbm lwp avxifma avxneconvert avxvnniint8 avxvnniint16 sha512 sm3 sm4 avx512er avx512pf " +
	"avx512vp2intersect avx512bf16 avx512fp16 avx10.1 avx10.2 amx-tile amx-int8 amx-bf16 apxf cldemote clzero enqcmd hreset invpcid kl " +
	"movdir64b movdiri mwaitx pconfig pku prefetchi ptwrite rdpru rtm serialize sgx shstk tsxldtrk uintr waitpkg wbnoinvd widekl"

// flagsOf returns the pattern that has a flag for each of the names.
func flagsOf(prefix, names string) string {
	return prefix + strings.ReplaceAll(names, " ", " | "+prefix)
}

func (o *ccOptions) processorFlags() []flags.Flag {
	code := &o.code
	change := func(list string) func(string) { return func(string) { code.Features += "," + list } }
	toggle := func(flag, _ string) error {
		code.Features += "," + strings.NewReplacer("-mno-", "-", "-m", "+").Replace(flag)
		return nil
	}
	return []flags.Flag{
		flags.New("-march=<CPU>", "Use the instructions of an x86-64 processor, of a level such as x86-64-v2, or of this machine: native.", setCPU(&code.CPU)),
		flags.New(flagsOf("-m", extensions), "Use an extension, and those that it needs. -mno-NAME gives it up, and those that need it.", toggle),
		flags.New(flagsOf("-mno-", extensions), "", toggle),
		flags.Do("-msse4", "The same as -msse4.2.", change("+sse4.2")),
		flags.Do("-mno-sse4", "", change("-sse4.1")),
		flags.Do("-mno-x87 | -mno-80387", "Do not use the x87 unit.", change("-x87")),
		flags.Do("-mgeneral-regs-only", "Use no floating-point or vector register.", change("-sse,-x87,-mmx")),
		flags.Set("-mprefer-vector-width=512", "Let the vectorizers fill AVX-512's registers. By default they stop at 256 bits.", &code.VectorWidth, 512),
		flags.Set("-mprefer-vector-width=256", "", &code.VectorWidth, 256),
		flags.Set("-mprefer-vector-width=128", "Keep them to 128 bits.", &code.VectorWidth, 128),
		flags.Set("-mprefer-vector-width=none", "", &code.VectorWidth, 0),
	}
}

// setCPU returns the action of a flag that names a processor.
func setCPU(chosen *string) func(flag, name string) error {
	return func(flag, name string) error {
		if name == "generic" || name == "intel" {
			name = "x86-64"
		}
		if _, err := (codegen.Options{}).Processor(name, ""); err != nil {
			return fmt.Errorf("%w in '%s='", err, flag)
		}
		*chosen = name
		return nil
	}
}

// featureChanges returns how the machine that code selects differs from the baseline, in items such as "+avx2" and "-sse".
func featureChanges(code codegen.Options) []string {
	if code.CPU == "" && code.Features == "" {
		return nil
	}
	attrs, _ := code.Processor("", "") // the flags have been checked
	list, _ := attrs.Lookup("target-features")
	return strings.Split(list, ",")
}

func hasFeature(code codegen.Options, name string) bool {
	return slices.Contains(featureChanges(code), "+"+name)
}

// featureMacros returns the predefined macros that tell of the extensions.
func featureMacros(code codegen.Options) (macros []frontend.Macro) {
	for _, change := range featureChanges(code) {
		var names []string
		switch feature := change[1:]; feature {
		case "x87":
		case "cx16":
			names = []string{"__GCC_HAVE_SYNC_COMPARE_AND_SWAP_16"}
		case "sahf":
			names = []string{"__LAHF_SAHF__"}
		case "sse", "sse2":
			names = []string{"__" + strings.ToUpper(feature) + "__", "__" + strings.ToUpper(feature) + "_MATH__"}
		default:
			names = []string{"__" + strings.ToUpper(strings.ReplaceAll(feature, ".", "_")) + "__"}
		}
		for _, name := range names {
			macros = append(macros, frontend.Macro{Text: name, Undefine: change[0] == '-'})
		}
	}
	return macros
}
