package driver

import (
	"fmt"
	"strings"

	"golang.org/x/sys/cpu"
)

// The levels of the x86-64 psABI.
const (
	baseline = "x86-64"
	level2   = "x86-64-v2"
	level3   = "x86-64-v3"
)

// setCPU returns the action of a flag that names a processor: it stores a level that the processor has.
func setCPU(level *string) func(flag, name string) error {
	return func(flag, name string) error {
		if name == "native" {
			*level = nativeLevel()
			return nil
		}
		// Each family is given by the start of its names, so the order matters.
		for _, row := range []struct{ level, families string }{
			{level3, "x86-64-v3 x86-64-v4 core-avx2 haswell broadwell skylake cascadelake cooperlake cannonlake icelake tigerlake rocketlake " +
				"alderlake raptorlake meteorlake sapphirerapids emeraldrapids graniterapids znver"},
			{level2, "x86-64-v2 corei7 core-avx-i nehalem westmere sandybridge ivybridge silvermont goldmont tremont btver2 bdver"},
			{baseline, "x86-64 generic intel nocona core2 atom bonnell k8 opteron athlon64 amdfam10 barcelona btver1"},
		} {
			for family := range strings.FieldsSeq(row.families) {
				if strings.HasPrefix(name, family) {
					*level = row.level
					return nil
				}
			}
		}
		return fmt.Errorf("unknown x86-64 processor '%s' in '%s='", name, flag)
	}
}

func nativeLevel() string {
	switch x := &cpu.X86; {
	case !x.HasSSE42 || !x.HasPOPCNT || !x.HasCX16:
		return baseline
	case x.HasAVX2 && x.HasBMI1 && x.HasBMI2 && x.HasFMA:
		return level3
	}
	return level2
}
