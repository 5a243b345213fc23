package live

import (
	"fmt"
	"regexp"
	"strings"

	"gocc/cmd/internal/flags"
)

// This file says what the page may ask of gocc: nothing that loads a plugin, runs
// another program or writes a file.

// allowedFlags returns the rows of the flags that may reach gocc. Each adds
// its flag to list as one word, so gocc can take no value for a flag or a response file.
func allowedFlags(list *[]string) []flags.Flag {
	joined := func(specification, help, between string) flags.Flag {
		return flags.New(specification, help, func(name, value string) error {
			*list = append(*list, name+between+value)
			return nil
		})
	}
	// A toggle is a bare -fNAME, together with -fno-NAME.
	toggles := func(names, help string) flags.Flag {
		var spellings []string
		for name := range strings.FieldsSeq(names) {
			spellings = append(spellings, "-f"+name, "-fno-"+name)
		}
		return joined(strings.Join(spellings, " | "), help, "")
	}
	withValue := func(name, value string) error {
		if value == "" { // gocc would take the next word for it
			return fmt.Errorf("argument to '%s' is missing", name)
		}
		*list = append(*list, name+value)
		return nil
	}
	warning := func(name, value string) error {
		if strings.Contains(value, ",") { // -Wp, -Wa and -Wl pass on other flags
			return fmt.Errorf("'%s' is not a warning", name+value)
		}
		*list = append(*list, name+value)
		return nil
	}
	return []flags.Flag{
		joined("-O[<LEVEL>] | -g", "The level of optimization, and debugging information.", ""),
		flags.New("-D <NAME=BODY> | -U <NAME> | -I <DIR> | -iquote <DIR> | -isystem <DIR>", "Macros and headers.", withValue),
		flags.New("-W[<NAME>] | -w | -pedantic | -pedantic-errors", "Warnings.", warning),
		joined("-Rpass=<REGEXP> | -Rpass-missed=<REGEXP> | --explore-func=<NAMES>", "Remarks, and the functions to show.", "="),
		joined("-std=<NAME> | -ffp-contract=<WHEN> | -fsanitize=<CHECKS>", "The standard, fused arithmetic and the sanitizers.", "="),
		toggles("wrapv trapv strict-aliasing strict-overflow builtin signed-char unsigned-char short-enums openmp-simd", "The language."),
		toggles("fast-math math-errno associative-math reciprocal-math finite-math-only signed-zeros rounding-math", "Floating point."),
		toggles("inline unroll-loops vectorize slp-vectorize multiversion optimize-sibling-calls", "Passes."),
		toggles("PIC PIE pic pie plt omit-frame-pointer jump-tables stack-protector stack-clash-protection", "Code generation."),
		joined("-fstack-protector-strong | -fstack-protector-all | -fcf-protection | -ffreestanding", "More of the same.", ""),
		joined("-march=<CPU> | -mtune=<CPU> | -mprefer-vector-width=<BITS>", "The processor.", "="),
		joined("-msse[<N>] | -mssse3 | -mavx[<N>] | -mbmi[<N>] | -mfma | -mf16c | -mpopcnt | -mlzcnt | -mno-<FEATURE>", "Its extensions.", ""),
	}
}

// parseFlags returns the flags in text, which is quoted as for a shell, if all are allowed.
func parseFlags(text string) ([]string, error) {
	var list []string
	c := flags.Command{
		Sections: []flags.Section{{Flags: allowedFlags(&list)}},
		Operand:  func(arg string) error { return fmt.Errorf("'%s' is not a flag", arg) },
	}
	if err := c.Parse(flags.SplitWords(text)); err != nil {
		return nil, fmt.Errorf("%w; gocc-explore --help lists the flags that the page takes", err)
	}
	return list, nil
}

// usesFiles matches the names of the passes that write a file, or are given one. A pipeline has no other way to spell a name.
var usesFiles = regexp.MustCompile(`dot-[\w-]*|insert-gcov-profiling|pgo-instr-\w*`)

func checkPipeline(text string) error {
	if name := usesFiles.FindString(text); name != "" {
		return fmt.Errorf("the pass '%s' uses files, which gocc-explore does not allow", name)
	}
	return nil
}
