package interp

import (
	"maps"
	"math"
	"math/rand/v2"

	"gocc/ir"
)

// An input is everything that a function gets from outside: its arguments, the memory that it finds,
// and what unknown callees do. Each part is made up when a run first needs it, to suit the type
// that it is needed as, and is then kept. So all runs see the same bytes, however they read them.
type input struct {
	seed uint64
	// isolated says that the module's other functions count as unknown, and its static variables hold anything.
	isolated bool
	aliasing uint64 // how many pointers in 8 lead to an object that is known already
	leaveAt  int    // from which event on a callee that may exit or longjmp does so

	words    map[uint64]word // by place, over 8
	pointers []uint64        // those made up so far
	writes   map[int][]write // what the callee of each event writes
}

// A word is eight bytes of an input, of which some have been chosen.
type word struct{ bits, chosen uint64 }

// A choice is a scalar that a run has taken from its input. Its place is an address, or a number that no address equals.
type choice struct {
	place uint64
	t     *ir.Type
	bits  uint64
	what  string // empty for the contents of memory
}

func newInput(random *rand.Rand, isolated bool) *input {
	in := &input{isolated: isolated, words: map[uint64]word{}, writes: map[int][]write{}}
	in.reseed(random)
	return in
}

func (in *input) reseed(random *rand.Rand) {
	in.seed = random.Uint64()
	in.aliasing = [...]uint64{0, 1, 2, 7}[random.IntN(4)]
	in.leaveAt = maxCalls
	if random.IntN(5) == 0 {
		in.leaveAt = random.IntN(1 + random.IntN(12))
	}
}

// setsErrno reports whether allocations set errno.
func (in *input) setsErrno() bool { return in.seed%3 == 0 }

// variant returns a copy to be changed. Callees' writes are left out, as they fit only one path.
func (in *input) variant() *input {
	copied := *in
	copied.words, copied.writes = maps.Clone(in.words), map[int][]write{}
	copied.pointers = in.pointers[:len(in.pointers):len(in.pointers)]
	return &copied
}

// mix hashes two numbers, with the finalizer of SplitMix64.
func mix(a, b uint64) uint64 {
	x := a*0x9E3779B97F4A7C15 + b + 1
	x = (x ^ x>>30) * 0xBF58476D1CE4E5B9
	x = (x ^ x>>27) * 0x94D049BB133111EB
	return x ^ x>>31
}

// placeOf returns the place of what is not in memory, with room for a large object.
func placeOf(key uint64) uint64 { return 1<<63 | key<<20 }

// take returns the size bytes at a place. Those that have not been chosen yet come from proposal.
func (in *input) take(place, size, proposal uint64) (bits uint64) {
	for done := uint64(0); done < size; {
		at := place + done
		n, shift := min(size-done, 8-at%8), at%8*8
		wanted := ^uint64(0) >> (64 - 8*n) << shift
		w := in.words[at/8]
		if fresh := wanted &^ w.chosen; fresh != 0 {
			w = word{w.bits&^fresh | proposal>>(8*done)<<shift&fresh, w.chosen | fresh}
			in.words[at/8] = w
		}
		bits |= w.bits & wanted >> shift << (8 * done)
		done += n
	}
	return bits
}

// replace overrules a choice.
func (in *input) replace(c choice, bits uint64) {
	size := uint64(c.t.StoreSize())
	for at := c.place; at < c.place+size; at++ {
		w := in.words[at/8]
		w.chosen &^= 0xFF << (at % 8 * 8)
		in.words[at/8] = w
	}
	in.take(c.place, size, bits)
}

// A palette holds the values that mean something to a function.
type palette struct {
	integers     []uint64
	floats       []float64
	variables    []uint64 // the addresses of those that other modules can name
	mayMeetErrno bool     // the function allocates
}

var (
	edgeIntegers = []int64{-1, -2, 7, 8, 15, 16, 17, 31, 32, 33, 63, 64, 127, 128, 255, 256, math.MaxInt32, math.MinInt32, math.MaxUint32}
	edgeFloats   = []float64{0, math.Copysign(0, -1), 1, -1, 0.5, 0.1, 1e10, -1e30, 5e-324, 1 << 31, 1 << 63, math.Inf(1), math.Inf(-1), math.NaN()}
)

func among[T any](list []T, dice uint64) T { return list[dice%uint64(len(list))] }

// invent makes up a scalar of at most 64 bits.
func (in *input) invent(t *ir.Type, p *palette, dice uint64) uint64 {
	kind, rest := dice%16, dice/16
	switch {
	case t == ir.Ptr:
		return in.inventPointer(p, dice)
	case t.IsFloat() && kind < 3 && len(p.floats) > 0:
		return float(t, among(p.floats, rest)).bits
	case t.IsFloat() && kind < 7:
		return float(t, among(edgeFloats, rest)).bits
	case t.IsFloat():
		return float(t, float64(int64(rest%200)-60)/4).bits
	case kind < 2:
		return 0
	case kind < 7:
		return rest % 5
	case kind < 9:
		return rest % 40
	case kind < 12 && len(p.integers) > 0:
		return among(p.integers, rest/4) + [...]uint64{0, 0, 1, math.MaxUint64}[rest%4]
	case kind < 14:
		return uint64(among(edgeIntegers, rest))
	case kind == 14:
		return 1<<(t.Bits-1) - rest%2
	}
	return mix(dice, 0)
}

func (in *input) inventPointer(p *palette, dice uint64) uint64 {
	switch kind, rest := dice%16, dice/16; {
	case kind == 0:
		return 0
	case kind >= 12 && p.mayMeetErrno && in.setsErrno():
		return generatedErrno
	case kind == 1 && len(p.variables) > 0 && in.aliasing > 0:
		return among(p.variables, rest)
	case rest%8 < in.aliasing && len(in.pointers) > 0:
		distance := among([]int64{0, 0, 0, 0, 0, 0, 8, 16, -16, 32, 64, 4, 1}, rest/8)
		return among(in.pointers, rest/128) + uint64(distance)
	}
	// Half of them are aligned to 8 and no more.
	fresh := foreignAddress(reservedForeign+uint64(len(in.pointers))%(foreignCount-reservedForeign)) + dice>>40&8
	in.pointers = append(in.pointers, fresh)
	return fresh
}
