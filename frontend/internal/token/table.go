package token

// A Name is an interned identifier. Names are dense, so they can index slices.
type Name uint32

// NoName is the name of what is anonymous. Its spelling is empty.
const NoName Name = 0

// UsualNames is room for the names of a unit that includes a few system headers. A table by name that starts with it seldom grows.
const UsualNames = 1 << 12

// A Table interns the spellings of one translation unit.
type Table struct {
	names, literals interner
	keywords        []Kind // by Name; keywords are interned first
}

// NewTable returns a table that knows the keywords of lang.
func NewTable(lang Language) *Table {
	const usualLiterals = 1 << 9
	t := &Table{names: newInterner(UsualNames), literals: newInterner(usualLiterals), keywords: []Kind{Ident}}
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

// ByName holds a T for each name, which starts as zero.
type ByName[T any] []T

// Get returns the element for n.
func (t ByName[T]) Get(n Name) (element T) {
	if int(n) < len(t) {
		element = t[n]
	}
	return element
}

// Ref returns the address of the element for n, which holds until the next call.
func (t *ByName[T]) Ref(n Name) *T {
	if int(n) >= len(*t) {
		t.reach(int(n))
	}
	return &(*t)[n]
}

func (t *ByName[T]) reach(i int) {
	if i >= cap(*t) {
		*t = append(make([]T, 0, max(UsualNames, 2*i)), *t...)
	}
	*t = append(*t, make([]T, i+1-len(*t))...)
}
