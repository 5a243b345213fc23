package lint

import (
	"slices"
	"strings"

	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/constant"
	"gocc/frontend/internal/types"
)

// EnumSwitch checks that a switch with no default has a case for each enumerator. Its cases are given in order.
func (l *Linter) EnumSwitch(s *ast.Switch, enum *types.Enum, sorted []*ast.Case) {
	t := s.Value.Type()
	var missing []string
	for _, enumerator := range enum.Enumerators {
		value := constant.Int64(enumerator.Value).Wrap(t.Bits(), t.IsSigned())
		i, _ := slices.BinarySearchFunc(sorted, value, func(label *ast.Case, v constant.Int) int { return label.High.Cmp(v) })
		if i == len(sorted) || sorted[i].Low.Cmp(value) > 0 {
			missing = append(missing, "'"+enumerator.Name+"'")
		}
	}
	const mostNamed = 3
	if len(missing) > mostNamed {
		missing = append(missing[:mostNamed], "...")
	}
	if s.CoversEnum = len(missing) == 0; !s.CoversEnum {
		l.warn(s.Value, "switch", "enumeration values not handled in switch: %s", strings.Join(missing, ", "))
	}
}
