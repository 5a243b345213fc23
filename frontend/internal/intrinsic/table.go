// Package intrinsic holds the table of x86's intrinsics: the name, C type, features and meaning of each.
//
// The headers have only types and macros. The checker asks here for a name that it finds
// undeclared, so a file pays for the table only if it uses one.
package intrinsic

import (
	_ "embed"
	"iter"
	"slices"
	"strconv"
	"strings"
	"sync"
)

//go:embed x86.table
var table string

// A row is a line of the table, with one member of each list.
type row struct {
	needs              *needs
	result, parameters string
	meaning            string
}

// needs is a line of features, by its keys.
type needs struct {
	x, y, z, evex, or string
	masks             bool
}

// A Function is one intrinsic.
type Function struct {
	Name string
	*row
	// size is the width in bits of its widest vector, to the type of its lanes, and from what those are converted from.
	size     int
	to, from lane
	form     form
	// rounds says that it has the last parameter of the row, where that is optional.
	rounds, mayRound bool
}

// A form says how an intrinsic is masked, by its letter in the table.
type form byte

const (
	plain       form = 'p'
	merging     form = 'k'
	zeroing     form = 'z'
	keepsFirst  form = 't'
	keepsSecond form = '2'
	keepsThird  form = '3'
)

func (f form) prefix() string {
	switch f {
	case merging, keepsFirst:
		return "mask_"
	case zeroing:
		return "maskz_"
	case keepsSecond:
		return "mask2_"
	case keepsThird:
		return "mask3_"
	}
	return ""
}

// A lane is a type as the table names it.
type lane string

func (l lane) isFloat() bool { return l == "ps" || l == "pd" || l.isSingle() }

// isSingle reports whether only the first lane is computed.
func (l lane) isSingle() bool { return l == "ss" || l == "sd" }

func (l lane) isUnsigned() bool { return l[0] == 'u' }

func (l lane) bits() int {
	switch l {
	case "ph":
		return 16
	case "ps", "ss":
		return 32
	case "pd", "sd", "si", "-":
		return 64
	}
	bits, _ := strconv.Atoi(string(l[1:]))
	return bits
}

// suffix returns how an intrinsic of the given size names the type.
func (l lane) suffix(size int) string {
	switch {
	case l == "si" || l == "i64" && size == mmxBits:
		return "si" + strconv.Itoa(size)
	case l[0] != 'i' && l[0] != 'u':
		return string(l)
	case size == mmxBits:
		return "p" + string(l)
	}
	return "ep" + string(l)
}

// The sizes of the registers.
const (
	mmxBits = 64
	xmmBits = 128
	ymmBits = 256
	zmmBits = 512
)

var byName = sync.OnceValue(func() map[string]*Function {
	functions := make(map[string]*Function, 1<<13)
	for f := range All() {
		functions[f.Name] = f
	}
	return functions
})

// Lookup returns the intrinsic with the given name, or nil.
func Lookup(name string) *Function {
	if !strings.HasPrefix(name, "_") {
		return nil
	}
	return byName()[name]
}

// All yields every intrinsic.
func All() iter.Seq[*Function] {
	return func(yield func(*Function) bool) {
		var current *needs
		for line := range strings.Lines(table) {
			switch line = strings.TrimSpace(line); {
			case line == "" || line[0] == '#':
			case line[0] == '[':
				current = parseNeeds(line)
			default:
				for i := range members(line) {
					if !expand(chooseMember(line, i), current, yield) {
						return
					}
				}
			}
		}
	}
}

func parseNeeds(line string) *needs {
	n := new(needs)
	fields := map[string]*string{"x": &n.x, "y": &n.y, "z": &n.z, "evex": &n.evex, "or": &n.or}
	for item := range strings.FieldsSeq(strings.Trim(line, "[]")) {
		if key, value, hasValue := strings.Cut(item, "="); hasValue {
			*fields[key] = value
		} else {
			n.masks = true
		}
	}
	return n
}

// members returns the length of the lists in a line.
func members(line string) int {
	_, rest, _ := strings.Cut(line, "{")
	list, _, _ := strings.Cut(rest, "}")
	return strings.Count(list, ",") + 1
}

// chooseMember replaces each list in a line by its member i.
func chooseMember(line string, i int) string {
	before, rest, hasList := strings.Cut(line, "{")
	if !hasList {
		return line
	}
	list, after, _ := strings.Cut(rest, "}")
	return before + strings.Split(list, ",")[i] + chooseMember(after, i)
}

var laneGroups = strings.NewReplacer("i*", "i8,i16,i32,i64", "u*", "u8,u16,u32,u64", "p*", "ps,pd", "s*", "ss,sd")

// expand yields the intrinsics of a line that has no lists.
func expand(line string, needs *needs, yield func(*Function) bool) bool {
	head, rest, _ := strings.Cut(line, "(")
	columns := strings.Fields(head)
	r := &row{needs: needs, result: columns[3]}
	r.parameters, r.meaning, _ = strings.Cut(rest, ")")
	sizes, forms, hasForms := strings.Cut(strings.Replace(columns[2], "*", "pkz", 1), ":")
	if !hasForms {
		forms = string(plain)
	}
	for types := range strings.SplitSeq(laneGroups.Replace(columns[1]), ",") {
		from, to, converts := strings.Cut(types, ">")
		if !converts {
			to = from
		}
		for _, size := range sizes {
			family := Function{row: r, size: mmxBits << strings.IndexRune("mxyz", size), to: lane(to), from: lane(from)}
			if !family.inForms(columns[0], forms, yield) {
				return false
			}
		}
	}
	return true
}

// inForms yields f with each kind of mask, and with and without a rounding mode.
func (f Function) inForms(pattern, forms string, yield func(*Function) bool) bool {
	f.mayRound = strings.Contains(pattern, "$r")
	if f.size == mmxBits {
		forms = string(plain)
	}
	variants := make([]Function, 0, 2*len(forms))
	for _, f.rounds = range [...]bool{false, true} {
		if f.rounds && (!f.mayRound || !f.takesRounding()) {
			break
		}
		stem := f.stem(pattern)
		for _, letter := range forms {
			f.form, f.Name = form(letter), stem
			if pattern[0] != '_' {
				f.Name = registerPrefixes[f.size/ymmBits] + f.form.prefix() + stem
			}
			variants = append(variants, f)
		}
	}
	for i := range variants {
		if !yield(&variants[i]) {
			return false
		}
	}
	return true
}

var registerPrefixes = [...]string{"_mm_", "_mm256_", "_mm512_"}

// takesRounding reports whether the instructions of f's size have a form with a rounding mode.
func (f *Function) takesRounding() bool { return f.size == zmmBits || f.to.isSingle() }

// stem fills in the name of a row.
func (f *Function) stem(pattern string) string {
	var name strings.Builder
	hasType := pattern[0] == '_'
	for rest, found := pattern, true; found; {
		var text string
		text, rest, found = strings.Cut(rest, "$")
		name.WriteString(text)
		if found && rest == "" {
			return name.String()
		}
		if found {
			name.WriteString(f.placeholder(rest[0]))
			hasType = hasType || rest[0] == 'T' || rest[0] == 'F'
			rest = rest[1:]
		}
	}
	if !hasType {
		name.WriteString("_" + f.to.suffix(f.size))
	}
	return name.String()
}

// placeholder returns what a letter after a dollar sign stands for, in a name of C's or of LLVM's.
func (f *Function) placeholder(letter byte) string {
	switch letter {
	case 'T':
		return f.to.suffix(f.size)
	case 'F':
		return f.from.suffix(f.size)
	case 'r':
		if f.rounds {
			return "_round"
		}
		return ""
	case 'b':
		return strconv.Itoa(f.to.bits())
	case 'w':
		return strconv.Itoa(f.size)
	case 'n':
		return strconv.Itoa(f.size / f.to.bits())
	case 't':
		return f.to.letter("b", "w", "d", "q", string(f.to), string(f.to))
	case 'f':
		return f.from.letter("b", "w", "d", "q", string(f.from), string(f.from))
	case 'm': // gcc's machine mode
		return f.to.letter("qi", "hi", "si", "di", "sf", "df")
	case 'g':
		return f.to.letter("", "", "pi", "pq", "ps", "pd")
	case 's': // the extension that brought the type
		return f.to.letter("", "", "", "", "sse", "sse2")
	}
	scalar := f.to.letter("i8", "i16", "i32", "i64", "f32", "f64") // $v, the type as LLVM mangles it
	if f.to.isSingle() {
		return scalar
	}
	return "v" + strconv.Itoa(f.lanes()) + scalar
}

// letter picks among the spellings for integers of 8 to 64 bits, for float and for double.
func (l lane) letter(spellings ...string) string {
	i := slices.Index([]int{8, 16, 32, 64}, l.bits())
	if l.isFloat() {
		i += 2
	}
	return spellings[i]
}

// lanes returns how many lanes f computes.
func (f *Function) lanes() int { return f.size / max(f.to.bits(), f.from.bits()) }

// Needs returns the target features without which f cannot be used, and one that serves in their place, if there is one.
func (f *Function) Needs() (all []string, alternative string) {
	n, isMasked := f.needs, f.form != plain
	switch {
	case n.masks:
		return []string{f.to.letter("avx512dq", "avx512f", "avx512bw", "avx512bw")}, ""
	case isMasked || n.x == "" || f.size == zmmBits:
		all = f.evexNeeds()
	case f.size < ymmBits:
		all = []string{n.x}
	case n.y != "":
		all = strings.Split(n.y, ",")
	case f.to.isFloat():
		all = []string{"avx"}
	default:
		all = []string{"avx2"}
	}
	if !isMasked && f.size < zmmBits {
		alternative = n.or
	}
	return slices.DeleteFunc(all, func(name string) bool { return name == "" || name == "sse2" }), alternative
}

func (f *Function) evexNeeds() []string {
	all := []string{"avx512f", f.needs.evex}
	if isExempt := f.form == plain && f.needs.z != ""; max(f.to.bits(), f.from.bits()) <= 16 && !isExempt {
		all = append(all, "avx512bw")
	}
	if !f.takesRounding() {
		all = append(all, "avx512vl")
	}
	return all
}
