package text

import (
	"cmp"
	"strconv"

	"gocc/ir"
	"gocc/ir/internal/spelling"
)

func init() {
	spelling.Of = func(valueOrBlock any) string {
		if b, ok := valueOrBlock.(*ir.Block); ok {
			return NamesOf(b.Func).Block(b)
		}
		return valueString(valueOrBlock.(*ir.Value))
	}
}

func valueString(v *ir.Value) string {
	switch {
	case v.IsErased():
		return "<erased>"
	case v.IsConst():
		return v.Type.String() + " " + new(Names).Value(v)
	case v.Op == ir.OpParam:
		return v.Type.String() + " " + paramName(v)
	case v.Block() == nil:
		return new(Names).Instr(v) // outside a function, nothing has a name
	}
	return NamesOf(v.Block().Func).Instr(v)
}

// paramName finds a parameter's function through a use of it, which is the only way there.
func paramName(param *ir.Value) string {
	for user := range param.Users() {
		if b := user.Block(); b != nil {
			return NamesOf(b.Func).Value(param)
		}
	}
	return string(appendLocal(nil, cmp.Or(param.Name, strconv.Itoa(param.ParamIndex()))))
}
