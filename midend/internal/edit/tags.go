package edit

import (
	"slices"

	"gocc/ir"
)

// Speculate readies v for running on paths where it did not. A load's tag holds only
// where the program made the load: elsewhere the memory may have another type.
func Speculate(v *ir.Value) {
	if v.Op == ir.OpLoad {
		v.SetAliasTag(nil)
	}
}

// CommonTag returns the tag for one access that stands for several.
func CommonTag(accesses []*ir.Value) *ir.AliasTag {
	tag := accesses[0].AliasTag()
	if slices.ContainsFunc(accesses, func(v *ir.Value) bool { return v.AliasTag() != tag }) {
		return nil
	}
	return tag
}
