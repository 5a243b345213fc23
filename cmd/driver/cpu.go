package driver

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sys/cpu"

	"gocc/codegen"
)

// setCPU returns the action of a flag that names a processor.
func setCPU(chosen *string) func(flag, name string) error {
	return func(flag, name string) error {
		switch name {
		case "native":
			name = nativeLevel()
		case "generic", "intel":
			name = "x86-64"
		}
		if _, err := (codegen.Options{}).Processor(name, ""); err != nil {
			return fmt.Errorf("%w in '%s='", err, flag)
		}
		*chosen = name
		return nil
	}
}

// nativeLevel returns the highest of the psABI's levels that this machine has.
func nativeLevel() string {
	switch x := &cpu.X86; {
	case !x.HasSSE42 || !x.HasPOPCNT || !x.HasCX16:
		return "x86-64"
	case !x.HasAVX:
		return "x86-64-v2"
	case !x.HasAVX2 || !x.HasBMI1 || !x.HasBMI2 || !x.HasFMA:
		return "sandybridge" // no level, but it passes vectors in other registers than the one below
	case !x.HasAVX512F || !x.HasAVX512BW || !x.HasAVX512CD || !x.HasAVX512DQ || !x.HasAVX512VL:
		return "x86-64-v3"
	}
	return "x86-64-v4"
}

// hasFeature reports whether the machine that code selects has an extension.
func hasFeature(code codegen.Options, name string) bool {
	if code.CPU == "" && code.Features == "" {
		return false
	}
	attrs, _ := code.Processor("", "") // the flags have been checked
	list, _ := attrs.Lookup("target-features")
	return slices.Contains(strings.Split(list, ","), "+"+name)
}
