package check

import (
	"slices"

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
	return hint(word, append(c.visibleNames(ast.Typedef),
		"int", "char", "void", "long", "short", "float", "double", "unsigned", "const", "static", "struct", "typedef", "return"))
}

func suggestMember(word string, record *types.Record) string {
	var names []string
	for _, field := range record.Fields {
		field.EachNamed(func(f *types.Field) { names = append(names, f.Name) })
	}
	return hint(word, names)
}
