package edit

import (
	"gocc/ir"
	"gocc/midend/analysis"
	"gocc/midend/internal/match"
)

// FoldLoad returns the constant of type t that is at p in read-only memory, or nil.
func FoldLoad(t *ir.Type, p *ir.Value) *ir.Value {
	if p.IsConst() {
		if object, offset := analysis.BaseOffset(p); match.ConstantContents(object) != nil {
			return ir.FoldLoad(t, match.ConstantContents(object), offset)
		}
	}
	return nil
}
