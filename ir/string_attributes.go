package ir

import (
	"iter"
	"slices"
	"strings"
)

// StringAttrs is an immutable set of the attributes that LLVM writes as "key"="value", such
// as "frame-pointer"="all". One that is written without a value has the empty one.
type StringAttrs struct {
	sorted []stringAttr // by key; shared between sets, so never changed in place
}

type stringAttr struct{ key, value string }

func (s StringAttrs) search(key string) (int, bool) {
	return slices.BinarySearchFunc(s.sorted, key, func(a stringAttr, key string) int { return strings.Compare(a.key, key) })
}

// Lookup returns the value of key, and whether the set has it.
func (s StringAttrs) Lookup(key string) (string, bool) {
	if i, found := s.search(key); found {
		return s.sorted[i].value, true
	}
	return "", false
}

// With returns a set in which key has the given value.
func (s StringAttrs) With(key, value string) StringAttrs {
	rest := s.Without(key)
	i, _ := rest.search(key)
	return StringAttrs{slices.Insert(slices.Clip(rest.sorted), i, stringAttr{key, value})}
}

// Without returns a set that lacks key.
func (s StringAttrs) Without(key string) StringAttrs {
	i, found := s.search(key)
	if !found {
		return s
	}
	return StringAttrs{slices.Concat(s.sorted[:i], s.sorted[i+1:])}
}

// All yields each key with its value, in the order of the keys.
func (s StringAttrs) All() iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for _, a := range s.sorted {
			if !yield(a.key, a.value) {
				return
			}
		}
	}
}

// Equal reports whether two sets have the same keys with the same values.
func (s StringAttrs) Equal(other StringAttrs) bool { return slices.Equal(s.sorted, other.sorted) }

// AllowsBuiltin reports whether, within f, name stands for the C library's function: whether a
// call of it may be reasoned about, and whether a pass may make one up from other code.
func (f *Func) AllowsBuiltin(name string) bool {
	if f.Has(NoBuiltin) {
		return false
	}
	for _, a := range f.Attrs.Strings.sorted {
		if refused, ok := strings.CutPrefix(a.key, "no-builtin-"); a.key == "no-builtins" || ok && refused == name {
			return false
		}
	}
	return true
}
