package text

// A nameTable says what names stand for. Most names are small numbers, which it finds without hashing.
// The zero value is empty.
type nameTable[T any] struct {
	numbered []*T
	others   map[string]*T
	count    int
}

func (t *nameTable[T]) get(name string) *T {
	if n, ok := numberOf(name); ok && n < len(t.numbered) && t.numbered[n] != nil {
		return t.numbered[n]
	}
	return t.others[name]
}

func (t *nameTable[T]) set(name string, value *T) {
	const slotsPerName = 256 // on average, so that a few large numbers cannot fill memory
	t.count++
	if n, ok := numberOf(name); ok && n < t.count*slotsPerName {
		if n >= len(t.numbered) {
			t.numbered = append(t.numbered, make([]*T, 2*n+1-len(t.numbered))...)
		}
		t.numbered[n] = value
		return
	}
	if t.others == nil {
		t.others = map[string]*T{}
	}
	t.others[name] = value
}

// reset empties the table, but keeps the slice's memory.
func (t *nameTable[T]) reset() { *t = nameTable[T]{numbered: t.numbered[:0]} }
