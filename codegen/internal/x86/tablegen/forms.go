package main

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// An encoding says how its forms are named and linked, how many times 16 bytes its registers hold, and what it needs.
type encoding struct {
	prefix, link string
	scale        int
	needs        []string
}

var encodings = map[string]encoding{
	"legacy":  {"", "size128", 1, []string{"sse2"}},
	"vex":     {"V", "size128", 1, []string{"avx"}},
	"vex256":  {"Y", "size256", 2, []string{"avx"}},
	"evex128": {"E", "size128", 1, []string{"avx512f", "avx512vl"}},
	"evex256": {"Y", "size256", 2, []string{"avx512f", "avx512vl"}},
	"evex512": {"Z", "size512", 4, []string{"avx512f"}},
}

func (f form) isEVEX() bool { return strings.HasPrefix(f.Encoding, "evex") }

func isOfAVX512(feature string) bool { return strings.HasPrefix(feature, "avx512") }

// alone completes a row that has only one form.
func (r row) alone() row {
	r.links = map[string]string{"first": r.Name}
	r.reachesAll = r.Pseudo && !slices.Contains(r.Traits, "variadic") || slices.ContainsFunc(r.Needs, isOfAVX512)
	for i := range r.needs {
		r.needs[i] = slices.Concat(r.Needs, r.needsOfLane(1<<i))
	}
	return r
}

func (r row) needsOfLane(width int) []string {
	switch i := slices.IndexFunc(r.Lanes, func(l lane) bool { return l.Width == width }); {
	case i >= 0:
		return r.Lanes[i].Feature
	case len(r.Lanes) > 0:
		return []string{"never"}
	}
	return nil
}

// A family is a row with the forms that its group gives it.
type family struct {
	row
	forms []form
}

func (f family) find(encodings ...string) (form, bool) {
	i := slices.IndexFunc(f.forms, func(f form) bool { return slices.Contains(encodings, f.Encoding) })
	if i < 0 {
		return form{}, false
	}
	return f.forms[i], true
}

// inForms returns a row for each of the forms of r, which is written in the first.
func (r row) inForms(forms []form) (rows []row) {
	f := family{r, forms}
	sizes, names := map[string]string{}, map[string]string{}
	for _, one := range forms {
		if one.Encoding != "evex" {
			names[one.Encoding] = f.nameOf(one)
			link := encodings[one.Encoding].link
			sizes[link] = cmp.Or(sizes[link], f.nameOf(one))
		}
	}
	for i, one := range forms {
		if one.Encoding == "evex" {
			continue
		}
		derived := f.derive(one)
		derived.links["vex"] = map[string]string{"legacy": names["vex"]}[one.Encoding]
		derived.links["evex"] = map[string]string{"vex": names["evex128"], "vex256": names["evex256"]}[one.Encoding]
		if i == 0 {
			for link, name := range sizes {
				derived.links[link] = name
			}
		}
		rows = append(rows, f.withVariants(derived, one)...)
	}
	return rows
}

func (f family) nameOf(one form) string {
	_, hasVEX := f.find("vex256")
	switch {
	case one.Encoding == f.forms[0].Encoding:
		return f.Name
	case one.Encoding == "vex256" && f.Released != "":
		return f.Released
	case one.Encoding == "evex256" && hasVEX:
		return "EY" + f.Name
	}
	return encodings[one.Encoding].prefix + f.Name
}

// derive returns the row in one form, which still has its placeholders for rounding.
func (f family) derive(one form) row {
	r := f.row
	r.Name, r.Operands, r.links = f.nameOf(one), slices.Clone(r.Operands), map[string]string{"first": f.Name}
	if one.Encoding != "legacy" && f.forms[0].Encoding == "legacy" {
		r.untie()
	}
	if _, hasSizes := f.find("vex256", "evex256"); hasSizes {
		r.widen(encodings[one.Encoding].scale)
	}
	spellings := strings.NewReplacer("$e", "", "$v", "{vex} ")
	if one.isEVEX() {
		spellings = strings.NewReplacer("$e", "q", "$v", "")
	}
	r.Spelling = spellings.Replace(r.Spelling)
	r.reachesAll = one.isEVEX() || one.Encoding != "legacy" && f.assemblesAsEVEX()
	for i := range r.needs {
		r.needs[i] = f.needsIn(one, 1<<i)
	}
	return r
}

// assemblesAsEVEX reports whether the VEX forms can be encoded with EVEX wherever there are 32 registers, which is at x86-64-v4.
func (f family) assemblesAsEVEX() bool {
	_, isSpelledOtherwise := f.find("evex128")
	evex, exists := f.find("evex", "evex512")
	isBeyond := func(feature string) bool { return feature != "avx512bw" && feature != "avx512dq" }
	return exists && !isSpelledOtherwise && !slices.ContainsFunc(evex.Feature, isBeyond)
}

// needsIn returns the features of one form at a width.
func (f family) needsIn(one form, width int) []string {
	ofLane := f.needsOfLane(width)
	needs := slices.Concat(encodings[one.Encoding].needs, one.Feature, f.Needs, ofLane)
	switch onlyEVEX := slices.ContainsFunc(ofLane, isOfAVX512); {
	case one.isEVEX() && f.widerLane(width) <= 2:
		return append(needs, "avx512bw")
	case onlyEVEX && one.Encoding == "legacy":
		return []string{"never"}
	case onlyEVEX && !one.isEVEX():
		return append(needs, "avx512vl")
	}
	return needs
}

// widerLane returns the size of the wider lanes of the instruction at a width, or 8 if its spelling does not depend on that.
func (f family) widerLane(width int) int {
	switch has := func(text string) bool { return strings.Contains(f.Spelling, text) }; {
	case has("x$u"): // an extension
		return 2 * width
	case has("$l") || has("$b") || has("$u") || has("$p"):
		return width
	}
	return 8
}

// untie turns a legacy instruction into its VEX form, whose result need not replace an operand:
//
//	addps $2, $0   =>   vaddps $2, $1, $0
//	xorps $0, $0   =>   vxorps $0, $0, $0
func (r *row) untie() {
	switch {
	case r.isTied():
		r.Spelling = strings.ReplaceAll(r.Spelling, "$0", "$1") + ", $0"
		r.Operands[1].Role = "use"
		r.Operands[len(r.Operands)-1].Fixed = "" // a blend's mask, which is then no longer in xmm0
	case strings.Count(r.Spelling, "$0") > 1:
		r.Spelling += ", $0"
	}
	r.Spelling = "v" + r.Spelling
}

func (r row) isTied() bool { return len(r.Operands) > 1 && r.Operands[1].Role == "tied" }

// widen scales the vector operands. The count of a shift, which may also be an immediate, stays in
// the narrowest register. An operand that is never memory takes at least the whole of that.
func (r *row) widen(scale int) {
	for i := range r.Operands {
		o := &r.Operands[i]
		if strings.Contains(o.Kinds, "x") && !strings.Contains(o.Kinds, "i") {
			o.Width *= scale
		}
		if o.Kinds == "x" {
			o.Width = max(o.Width, 16)
		}
	}
}

// withVariants returns r, which is in the given form, with the rows that add a rounding mode or a mask to it.
func (f family) withVariants(r row, one form) []row {
	var variants []row
	_, isScalar := f.find("evex")
	hasPlace := strings.Contains(r.Spelling, "$r") || strings.Contains(r.Spelling, "$z")
	if hasPlace && (one.Encoding == "evex512" || isScalar && one.Encoding == "vex") {
		variants = append(variants, r.rounded())
		r.links["rounded"] = r.Name + "R"
	}
	r.Spelling = strings.NewReplacer("$r", "", "$z", "").Replace(r.Spelling)
	if r.Masks && one.Encoding != "legacy" {
		masked := f.masked(r, one)
		variants = append(variants, masked.merged())
		r.links["merged"] = r.Name + "K"
		if r.Operands[0].Kinds != "k" {
			variants = append(variants, masked.zeroed())
			r.links["zeroed"] = r.Name + "KZ"
		}
	}
	return append([]row{r}, variants...)
}

// variant returns a copy of r under another name.
func (r row) variant(suffix string) row {
	r.Name += suffix
	r.Operands, r.links = slices.Clone(r.Operands), map[string]string{"first": r.links["first"]}
	r.reachesAll, r.Masks = true, false
	return r
}

func (r row) rounded() row {
	r = r.variant("R")
	for i := range r.Operands {
		r.Operands[i].Kinds = strings.TrimSuffix(r.Operands[i].Kinds, "m")
	}
	for i := range r.needs {
		r.needs[i] = append(slices.Clip(r.needs[i]), "avx512f")
	}
	r.Spelling = strings.NewReplacer("$r", fmt.Sprintf("${%d:R}, ", len(r.Operands)), "$z", "{sae}, ").Replace(r.Spelling)
	r.Operands = append(r.Operands, operand{Role: "use", Kinds: "i"})
	return r
}

// masked returns r with a mask as its last operand.
func (f family) masked(r row, one form) row {
	r = r.variant("K")
	r.isMasked = true
	widest, _ := f.find("evex512")
	if !one.isEVEX() {
		one = form{map[string]string{"vex": "evex128", "vex256": "evex256"}[one.Encoding], widest.Feature}
	}
	for i := range r.needs {
		r.needs[i] = f.needsIn(one, 1<<i)
	}
	r.Spelling += fmt.Sprintf("{$%d}", len(r.Operands))
	r.Operands = append(r.Operands, operand{Role: "use", Kinds: "k"})
	return r
}

func (r row) zeroed() row {
	r.Name += "Z"
	r.Spelling += "{z}"
	return r
}

var laterOperand = regexp.MustCompile(`\$\{?[1-9]`)

// merged ties the result to the vector whose lanes are kept. A mask has none such, and a result that is tied keeps its own.
func (r row) merged() row {
	if r.Operands[0].Kinds == "k" || r.isTied() {
		return r
	}
	kept := r.Operands[0]
	kept.Role = "tied"
	r.Operands = slices.Insert(slices.Clone(r.Operands), 1, kept)
	r.Traits = nil // the operands that commute have moved
	r.Spelling = laterOperand.ReplaceAllStringFunc(r.Spelling, func(text string) string {
		last := len(text) - 1
		return text[:last] + string(text[last]+1)
	})
	return r
}
