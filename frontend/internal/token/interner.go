package token

import (
	"math/bits"
	"math/rand/v2"
)

// An interner numbers strings from 1 in order of appearance; 0 is the empty
// string. It is an open-addressed table whose slots hold no pointers, which is
// quicker than a map to probe, to grow and to collect.
type interner struct {
	seed uint64
	// slots are a power of two, and at most half full. So a number fits in the low bits that
	// index them, and a slot has the rest for those of the string's hash. An empty one is 0.
	slots     []uint32
	spellings []string
}

// newInterner returns an interner with room for n strings, which is a power of two.
func newInterner(n int) interner {
	in := interner{seed: rand.Uint64(), spellings: []string{""}}
	in.makeRoom(n)
	return in
}

func (in *interner) intern(s string) uint32 {
	if s == "" {
		return 0
	}
	hash, mask := hashOf(s, in.seed), uint32(len(in.slots)-1)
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
	clear(in.slots) // a fresh page that is read before it is written faults twice
	mask := uint32(len(in.slots) - 1)
	for id := 1; id < len(in.spellings); id++ {
		hash := hashOf(in.spellings[id], in.seed)
		i := hash & mask
		for in.slots[i] != 0 {
			i = (i + 1) & mask
		}
		in.slots[i] = hash&^mask | uint32(id)
	}
}

// hashOf hashes a string that is not empty. For one as short as a name, it takes
// a third of the time of package maphash.
func hashOf(s string, seed uint64) uint32 {
	h := seed + uint64(len(s))<<56
	// The last piece overlaps those before it, which spares a loop over single bytes.
	var last uint64
	switch n := len(s); {
	case n >= 8:
		last = load64(s[n-8:])
		for ; len(s) > 8; s = s[8:] {
			h = mix(h ^ load64(s))
		}
	case n >= 4:
		last = load32(s) | load32(s[n-4:])<<32
	default:
		last = uint64(s[0]) | uint64(s[n/2])<<8 | uint64(s[n-1])<<16
	}
	return uint32(mix(h ^ last))
}

// mix folds the two halves of a product together, so that each bit of x bears on all of the result.
func mix(x uint64) uint64 {
	const goldenRatio = 0x9e3779b97f4a7c15
	high, low := bits.Mul64(x, goldenRatio)
	return high ^ low
}

func load32(s string) uint64 {
	_ = s[3] // one test of the bounds, and one load
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24
}

func load64(s string) uint64 { return load32(s) | load32(s[4:])<<32 }
