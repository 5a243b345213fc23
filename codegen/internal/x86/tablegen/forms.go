package main

import (
	"slices"
	"strings"
)

// encodings says how each encoding names its forms, and how many times 16 bytes its registers hold.
var encodings = map[string]struct {
	prefix string
	scale  int
}{"legacy": {"", 1}, "vex": {"V", 1}, "vex256": {"Y", 2}, "evex512": {"Z", 4}}

// inForms returns a row for each of the forms of r, which is written in the first.
func (r row) inForms(forms []form) []row {
	rows := make([]row, len(forms))
	names := map[string]string{}
	for i, f := range forms {
		derived := r
		derived.Operands = slices.Clone(r.Operands)
		derived.Needs = append(slices.Clone(r.Needs), f.Feature)
		if i > 0 {
			derived.Name = encodings[f.Encoding].prefix + r.Name
		}
		if i > 0 && forms[0].Encoding == "legacy" {
			derived.untie()
		}
		derived.widen(encodings[f.Encoding].scale)
		laneLetter := map[string]string{"evex512": "q"}[f.Encoding]
		derived.Spelling = strings.ReplaceAll(derived.Spelling, "$e", laneLetter)
		rows[i], names[f.Encoding] = derived, derived.Name
	}
	rows[0].forms = names
	return rows
}

// untie turns a legacy instruction into its VEX form, whose result need not replace an operand:
//
//	addps $2, $0   =>   vaddps $2, $1, $0
//	xorps $0, $0   =>   vxorps $0, $0, $0
func (r *row) untie() {
	switch {
	case len(r.Operands) > 1 && r.Operands[1].Role == "tied":
		r.Spelling = strings.ReplaceAll(r.Spelling, "$0", "$1") + ", $0"
		r.Operands[1].Role = "use"
	case strings.Count(r.Spelling, "$0") > 1:
		r.Spelling += ", $0"
	}
	r.Spelling = "v" + r.Spelling
}

// widen scales the vector operands. The count of a shift, which may also be an immediate, stays in the narrowest register.
func (r *row) widen(scale int) {
	for i, o := range r.Operands {
		if strings.Contains(o.Kinds, "x") && !strings.Contains(o.Kinds, "i") {
			r.Operands[i].Width *= scale
		}
	}
}
