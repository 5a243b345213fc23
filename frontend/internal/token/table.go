package token

import "hash/maphash"

// A Name is an interned identifier. Names are dense, so they can index slices.
type Name uint32

// NoName is the name of what is anonymous. Its spelling is empty.
const NoName Name = 0

// A Table interns the spellings of one translation unit.
type Table struct {
	names, literals interner
	keywords        []Kind // by Name; keywords are interned first
}

// NewTable returns a table that knows the keywords of lang.
func NewTable(lang Language) *Table {
	const nameSlots, literalSlots = 1 << 13, 1 << 11 // a few system headers' worth
	t := &Table{names: newInterner(nameSlots), literals: newInterner(literalSlots), keywords: []Kind{Ident}}
	for _, keyword := range keywords {
		if lang.has(keyword.in) {
			t.Intern(keyword.spelling)
			t.keywords = append(t.keywords, keyword.kind)
		}
	}
	return t
}

// Intern returns the name with the given spelling.
func (t *Table) Intern(spelling string) Name { return Name(t.names.intern(spelling)) }

// InternLiteral returns the ID of a literal token with the given spelling.
func (t *Table) InternLiteral(spelling string) uint32 { return t.literals.intern(spelling) }

// String returns the spelling of n, in UTF-8.
func (t *Table) String(n Name) string { return t.names.spellings[n] }

// Classify returns the keyword that n spells, or Ident.
func (t *Table) Classify(n Name) Kind {
	if int(n) < len(t.keywords) {
		return t.keywords[n]
	}
	return Ident
}

// Text returns tok as it was written, less line splices. For an Embed token it
// returns the embedded bytes.
func (t *Table) Text(tok Token) string {
	switch k := tok.Kind; {
	case k == Ident || k.IsKeyword():
		return t.String(tok.Name())
	case Number <= k && k <= Embed:
		return t.literals.spellings[tok.ID]
	case tok.Flags&Digraph != 0:
		return digraphs[k]
	default:
		return kindNames[k]
	}
}

var digraphs = [...]string{LBracket: "<:", RBracket: ":>", LBrace: "<%", RBrace: "%>", Hash: "%:", HashHash: "%:%:"}

// An interner numbers strings from 1 in order of appearance; 0 is the empty
// string. It is an open-addressed table whose slots hold no pointers, which is
// quicker than a map to probe, to grow and to collect.
type interner struct {
	seed      maphash.Seed
	slots     []slot // a power of two, at most half full
	spellings []string
}

type slot struct{ hash, id uint32 }

func newInterner(slots int) interner {
	return interner{maphash.MakeSeed(), make([]slot, slots), make([]string, 1, slots/2)}
}

func (in *interner) intern(s string) uint32 {
	if s == "" {
		return 0
	}
	hash, mask := uint32(maphash.String(in.seed, s)), uint32(len(in.slots)-1)
	i := hash & mask
	for ; in.slots[i].id != 0; i = (i + 1) & mask {
		if slot := in.slots[i]; slot.hash == hash && in.spellings[slot.id] == s {
			return slot.id
		}
	}
	id := uint32(len(in.spellings))
	in.spellings = append(in.spellings, s)
	in.slots[i] = slot{hash, id}
	if 2*len(in.spellings) > len(in.slots) {
		in.grow()
	}
	return id
}

func (in *interner) grow() {
	old := in.slots
	in.slots = make([]slot, 4*len(old))
	mask := uint32(len(in.slots) - 1)
	for _, slot := range old {
		if slot.id == 0 {
			continue
		}
		i := slot.hash & mask
		for in.slots[i].id != 0 {
			i = (i + 1) & mask
		}
		in.slots[i] = slot
	}
}
