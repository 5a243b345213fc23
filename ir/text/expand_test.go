package text

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
)

// TestIllTypedIntrinsics calls each intrinsic that is spelled out with all manner of types. Each call must be read or refused.
func TestIllTypedIntrinsics(t *testing.T) {
	types := []string{"i32", "i64", "half", "double", "ptr", "<2 x i1>", "<2 x double>", "<4 x i32>", "{ double, double }", "[2 x i8]"}
	for _, name := range slices.Concat(slices.Collect(maps.Keys(expanders)), []string{"pow", "powi", "lround"}) {
		operands := 2
		if row, ok := expanders[name]; ok {
			operands = row.operands
		}
		for _, result := range append(types, "void") {
			for _, first := range types {
				for _, others := range types[:max(1, len(types)*min(operands-1, 1))] {
					args := append([]string{first + " %x"}, slices.Repeat([]string{others + " %y"}, max(operands-1, 0))...)[:operands]
					source := fmt.Sprintf("define void @f(%s %%x, %s %%y) {\ncall %s @llvm.%s(%s)\nret void\n}", first, others, result, name, strings.Join(args, ", "))
					checkReadOrRefused(t, source)
				}
			}
		}
	}
}

func checkReadOrRefused(t *testing.T, source string) {
	defer func() {
		if fault := recover(); fault != nil {
			t.Errorf("%v\n%s", fault, source)
		}
	}()
	if m, messages := parse(source); m != nil {
		mustParse(t, printed(t, m))
	} else if !strings.Contains(messages, "error:") {
		t.Errorf("no error for:\n%s", source)
	}
}
