package token

import "hash/maphash"

// An interner numbers strings from 1 in order of appearance; 0 is the empty
// string. It is an open-addressed table whose slots hold no pointers, which is
// quicker than a map to probe, to grow and to collect.
type interner struct {
	seed maphash.Seed
	// slots are a power of two, and at most half full. So a number fits in the low bits that
	// index them, and a slot has the rest for those of the string's hash. An empty one is 0.
	slots     []uint32
	spellings []string
}

// newInterner returns an interner with room for n strings, which is a power of two.
func newInterner(n int) interner {
	in := interner{seed: maphash.MakeSeed(), spellings: []string{""}}
	in.makeRoom(n)
	return in
}

func (in *interner) intern(s string) uint32 {
	if s == "" {
		return 0
	}
	hash, mask := uint32(maphash.String(in.seed, s)), uint32(len(in.slots)-1)
	i := hash & mask
	for ; in.slots[i] != 0; i = (i + 1) & mask {
		if id := in.slots[i] ^ hash&^mask; id <= mask && in.spellings[id] == s {
			return id
		}
	}
	id := uint32(len(in.spellings))
	in.spellings = append(in.spellings, s)
	in.slots[i] = hash&^mask | id
	if 2*len(in.spellings) == len(in.slots) {
		in.makeRoom(len(in.slots))
	}
	return id
}

// makeRoom moves the strings to tables that can hold n.
func (in *interner) makeRoom(n int) {
	in.spellings = append(make([]string, 0, n), in.spellings...)
	in.slots = make([]uint32, 2*n)
	mask := uint32(len(in.slots) - 1)
	for id := 1; id < len(in.spellings); id++ {
		hash := uint32(maphash.String(in.seed, in.spellings[id]))
		i := hash & mask
		for in.slots[i] != 0 {
			i = (i + 1) & mask
		}
		in.slots[i] = hash&^mask | uint32(id)
	}
}
