package text

import (
	"math"
	"sort"
	"strconv"

	"gocc/ir"
	"gocc/ir/internal/lexical"
)

// Names says what the values and blocks of one function are called in print.
// It is stale once the function changes.
//
// A name hint is used as it is if it can be, and otherwise gets a suffix. What
// has no hint is numbered. Hints that are numbers, as the reader leaves them,
// are kept as far as LLVM allows, which is as long as they increase.
type Names struct {
	values, blocks []string // by ID
	implicitEntry  bool     // the entry block needs no label
}

// NamesOf names the values and blocks of f.
func NamesOf(f *ir.Func) *Names {
	n := &Names{values: make([]string, f.NumValues()), blocks: make([]string, f.NumBlocks())}
	slots := make([]*string, 0, len(n.values)+len(n.blocks))
	add := func(slot *string, hint string) { *slot, slots = hint, append(slots, slot) }
	for _, param := range f.Params {
		add(&n.values[param.ID], param.Name)
	}
	for b := range f.Blocks() {
		add(&n.blocks[b.ID], b.Name)
		for v := range b.Instrs() {
			if v.Type != ir.Void {
				add(&n.values[v.ID], v.Name)
			}
		}
	}
	assignNumbers(slots, makeUnique(slots))

	next := 0
	for _, param := range f.Params {
		if number, ok := numberOf(n.values[param.ID]); ok {
			next = number + 1
		}
	}
	n.implicitEntry = f.Entry() != nil && n.blocks[f.Entry().ID] == strconv.Itoa(next)
	return n
}

// Block returns b as an operand, such as %entry.
func (n *Names) Block(b *ir.Block) string { return string(appendLocal(nil, nameAt(n.blocks, b.ID))) }

// Value returns v as an operand without its type, such as %x, @f or 1.
func (n *Names) Value(v *ir.Value) string {
	p := printer{names: n}
	p.operand(v)
	return string(p.out)
}

// Instr returns the text of an instruction, without indentation or metadata.
func (n *Names) Instr(v *ir.Value) string {
	p := printer{names: n}
	p.instruction(v)
	return string(p.out)
}

// Header returns the line that opens f, the function that n names, without its brace or metadata.
func (n *Names) Header(f *ir.Func) string {
	p := printer{names: n}
	p.header(f)
	return string(p.out)
}

// nameAt tolerates IR that is broken, which is when it most needs printing.
func nameAt(names []string, id int32) string {
	if int(id) >= len(names) || names[id] == "" {
		return "<badref>"
	}
	return names[id]
}

func numberOf(name string) (int, bool) {
	if name == "" || !isDigit(name[0]) || name[0] == '0' && len(name) > 1 {
		return 0, false
	}
	n := 0
	for i := range len(name) {
		n = 10*n + int(name[i]-'0')
		if !isDigit(name[i]) || n > math.MaxInt32 {
			return 0, false
		}
	}
	return n, true
}

// A nameSet hands out names that are not yet taken. It maps each name to the
// last suffix that it was given.
type nameSet map[string]int

func (taken nameSet) claim(hint string) string {
	name := hint
	for {
		if _, clash := taken[name]; !clash {
			taken[name] = 0
			return name
		}
		taken[hint]++
		name = hint + "." + strconv.Itoa(taken[hint])
	}
}

// makeUnique resolves the clashes among the hints that are words. Every first
// claim is settled before any suffix is chosen, so no suffix displaces a hint.
func makeUnique(slots []*string) nameSet {
	taken := nameSet{}
	var clashes []*string
	for _, slot := range slots {
		if _, isNumber := numberOf(*slot); isNumber || *slot == "" {
			continue
		}
		if _, clash := taken[*slot]; clash {
			clashes = append(clashes, slot)
		} else {
			taken[*slot] = 0
		}
	}
	for _, slot := range clashes {
		*slot = taken.claim(*slot)
	}
	return taken
}

// assignNumbers names the slots that hold a number or nothing. One that cannot
// keep its number takes a free one between its neighbours, or else a word.
func assignNumbers(slots []*string, taken nameSet) {
	kept, next := increasingNumbers(slots), 0
	for i, slot := range slots {
		limit := math.MaxInt
		if len(kept) > 0 {
			limit, _ = numberOf(*slots[kept[0]])
		}
		switch _, isNumber := numberOf(*slot); {
		case len(kept) > 0 && kept[0] == i:
			kept, next = kept[1:], limit+1
		case !isNumber && *slot != "":
		case next < limit:
			*slot = strconv.Itoa(next)
			next++
		default:
			*slot = taken.claim("v" + *slot)
		}
	}
}

// increasingNumbers returns the indices of a longest run of slots whose numbers
// increase, by patience sorting.
func increasingNumbers(slots []*string) []int {
	type pile struct{ number, top int }
	var piles []pile
	before := make([]int, len(slots))
	for i, slot := range slots {
		number, ok := numberOf(*slot)
		if !ok {
			continue
		}
		k := sort.Search(len(piles), func(k int) bool { return piles[k].number >= number })
		if k > 0 {
			before[i] = piles[k-1].top
		}
		if k == len(piles) {
			piles = append(piles, pile{})
		}
		piles[k] = pile{number, i}
	}
	run := make([]int, len(piles))
	for k := len(run) - 1; k >= 0; k-- {
		run[k] = piles[k].top
		if k+1 < len(run) {
			run[k] = before[run[k+1]]
		}
	}
	return run
}

func appendLocal(out []byte, name string) []byte { return appendLabel(append(out, '%'), name) }

// appendLabel appends the name of a local, for which a number needs no quotes.
func appendLabel(out []byte, name string) []byte {
	if _, ok := numberOf(name); ok {
		return append(out, name...)
	}
	return lexical.AppendName(out, name)
}
