package check

import (
	"slices"
	"strings"

	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/types"
	"gocc/ir/diag"
)

// hint returns the end of a message that suggests the candidate nearest to word, if any is near.
func hint(word string, candidates []string) string {
	if nearest := diag.Nearest(word, slices.Values(candidates)); nearest != "" && nearest != word {
		return "; did you mean '" + nearest + "'?"
	}
	return ""
}

// commonNames are what beginners most often use without its header.
var commonNames = []struct{ header, names string }{
	{"stdbool", "bool true false"},
	{"stddef", "NULL size_t ptrdiff_t wchar_t offsetof"},
	{"stdint", "int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t intptr_t uintptr_t SIZE_MAX"},
	{"stdio", "FILE EOF stdin stdout stderr fopen fclose fgets fread getchar perror"},
	{"stdlib", "EXIT_SUCCESS EXIT_FAILURE RAND_MAX atoi atof strtol qsort rand srand"},
	{"stdarg", "va_list va_start va_arg va_end"},
	{"limits", "CHAR_BIT INT_MAX INT_MIN UINT_MAX LONG_MAX LONG_MIN"},
	{"assert", "assert"},
	{"errno", "errno"},
}

// advise is hint for an undeclared name, which may be one that a standard header has.
func advise(word string, candidates []string) string {
	for _, group := range commonNames {
		if slices.Contains(strings.Fields(group.names), word) {
			return "; include <" + group.header + ".h>"
		}
	}
	return hint(word, candidates)
}

// visibleNames returns the declared identifiers of the given kinds, innermost first.
func (c *Checker) visibleNames(kinds ...ast.ObjectKind) (names []string) {
	for _, b := range slices.Backward(c.bindings) {
		if b.Object != nil && b.Object.Type.Kind != types.Invalid && slices.Contains(kinds, b.Object.Kind) {
			names = append(names, b.Object.Name)
		}
	}
	return names
}

func (c *Checker) suggestType(word string) string {
	return advise(word, append(c.visibleNames(ast.Typedef),
		"int", "char", "void", "long", "short", "float", "double", "unsigned", "const", "static", "struct", "typedef", "return"))
}

func (c *Checker) suggestValue(word string) string {
	return advise(word, append(c.visibleNames(ast.Variable, ast.Function, ast.Enumerator), "return", "break", "continue"))
}

func suggestMember(word string, record *types.Record) string {
	var names []string
	for _, field := range record.Fields {
		field.EachNamed(func(f *types.Field) { names = append(names, f.Name) })
	}
	return hint(word, names)
}
