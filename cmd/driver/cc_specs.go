package driver

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
)

// Distributions add flags to every compile through gcc's spec files, such as Debian's
//
//	*self_spec:
//	+ %{!shared:%{!r:-fno-PIE -no-pie}}
//
// gocc reads that much of their language: flags to add, each on the condition that another was or was not given.

// flagsOfSpecs returns the flags that a spec file adds to args.
func flagsOfSpecs(path string, args []string) ([]string, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the spec file: %w", err)
	}
	text := strings.TrimSpace(strings.TrimPrefix(string(data), "\ufeff"))
	heading := regexp.MustCompile(`^\*(self_spec|cc1_options|cc1):\s*\+`).FindString(text)
	text = text[len(heading):]
	innermost := regexp.MustCompile(`%\{(!?)([\w=-]+):([^{}]*)\}`) // a condition with no other within it
	for innermost.MatchString(text) {
		text = innermost.ReplaceAllStringFunc(text, func(condition string) string {
			parts := innermost.FindStringSubmatch(condition)
			if wanted := parts[1] == ""; slices.Contains(args, "-"+parts[2]) == wanted {
				return parts[3]
			}
			return ""
		})
	}
	if heading == "" || strings.ContainsAny(text, "%*{}") {
		return nil, fmt.Errorf("the spec file '%s' does more than add flags; see --config, --target and --sysroot", path)
	}
	return strings.Fields(text), nil
}
