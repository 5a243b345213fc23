package regalloc

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"gocc/mir"
)

// shuffledFunction returns a random function, for an odd seed with its blocks in any order.
func shuffledFunction(seed uint64) *mir.Func {
	f := randomFunction(seed)
	rest := f.Blocks[1:]
	if seed%2 == 1 {
		rand.New(rand.NewPCG(seed, 1)).Shuffle(len(rest), func(i, j int) { rest[i], rest[j] = rest[j], rest[i] })
	}
	f.SetBlocks(f.Blocks)
	return f
}

// TestSegmentsAgreeWithLiveness compares the tracer with the plain liveness of package mir. One allocator serves all the functions.
func TestSegmentsAgreeWithLiveness(t *testing.T) {
	a, mostCrossing := new(allocator), 0
	for seed := range uint64(300) {
		f := shuffledFunction(seed)
		a.start(f, Options{})
		a.copyFixedOperands()
		a.number()
		a.computeLiveness()
		liveIn, liveOut := f.Liveness()
		crossing := 0
		for i, v := range a.values {
			r := mir.VirtualReg(i)
			for _, b := range f.Blocks {
				start := a.starts[b.ID]
				if got := covers(v.segments, start) && start != v.from; got != slices.Contains(liveIn[b.ID], r) {
					t.Fatalf("seed %d: that value %d is live into %v is said to be %v", seed, i, b, got)
				}
				if slices.Contains(liveOut[b.ID], r) && !covers(v.segments, a.end(b)-1) {
					t.Fatalf("seed %d: value %d does not reach the end of %v", seed, i, b)
				}
			}
			if _, isLocal := a.tables.tracer.withinBlock(&a.values[i]); !isLocal {
				crossing++
			}
		}
		mostCrossing = max(mostCrossing, crossing)
	}
	if mostCrossing <= batchSize {
		t.Errorf("no function needs a second batch: the most values are %d", mostCrossing)
	}
}

func randomSegments(random *rand.Rand, positions position) (segments []segment) {
	for from := random.Int32N(positions); from < positions && len(segments) < 3; from += random.Int32N(chunk) {
		to := min(from+1+random.Int32N(1<<random.IntN(8)), positions)
		segments, from = append(segments, segment{from, to}), to
	}
	return segments
}

// TestMasksAgreeWithTheirSets compares the unions at every level with those of the plain sets.
func TestMasksAgreeWithTheirSets(t *testing.T) {
	const positions = 5*chunk*chunk + 7
	random := rand.New(rand.NewPCG(1, 0))
	anySegment := func() segment {
		from := random.Int32N(positions)
		return segment{from, min(from+1+random.Int32N(1<<random.IntN(13)), positions)}
	}
	var m masks
	m.reset(positions)
	var where [64]segment
	for range 3000 {
		r := mir.Reg(random.IntN(len(where)))
		if !where[r].isEmpty() {
			m.remove(where[r], mir.SetOf(r))
		}
		where[r] = anySegment()
		m.add(where[r], mir.SetOf(r))
		s := anySegment()
		if got, want := m.within(s), unionOf(m.at[s.from:s.to]); got != want {
			t.Fatalf("within %v it finds %b, want %b", s, got, want)
		}
	}
}

// TestOccupancyFindsEachHolder compares the occupancy with a table of every register at every position.
func TestOccupancyFindsEachHolder(t *testing.T) {
	const positions, registers = 10 * chunk, 4
	var o occupancy
	for seed := range uint64(100) {
		random := rand.New(rand.NewPCG(seed, 0))
		o.reset(positions)
		var pieces []*piece
		for id := range int32(40) {
			pieces = append(pieces, &piece{id: id, segments: randomSegments(random, positions)})
		}
		holders := func(segments []segment) (regs mir.RegSet, found map[int32]mir.Reg) {
			found = map[int32]mir.Reg{}
			for _, p := range pieces {
				for at := range position(positions) {
					if p.reg != mir.NoReg && covers(segments, at) && covers(p.segments, at) {
						regs, found[p.id] = regs|mir.SetOf(p.reg), p.reg
					}
				}
			}
			return regs, found
		}
		for range 100 {
			p, r := pieces[random.IntN(len(pieces))], mir.Reg(1+random.IntN(registers))
			busy, want := holders(p.segments)
			got := map[int32]mir.Reg{}
			o.conflicts(p.segments, ^mir.RegSet(0), func(r mir.Reg, id int32) bool {
				got[id] = r
				return true
			})
			if !maps.Equal(got, want) || o.busy.over(p.segments, ^mir.RegSet(0)) != busy {
				t.Fatalf("seed %d: within %v it finds %v, want %v", seed, p.segments, got, want)
			}
			if p.reg != mir.NoReg {
				o.remove(p)
				p.reg = mir.NoReg
			} else if !busy.Has(r) {
				p.reg = r
				o.add(p)
			}
		}
	}
}

// TestParallelMoveKeepsEachValue runs random transfers, with chains and cycles, among a few registers and slots.
func TestParallelMoveKeepsEachValue(t *testing.T) {
	places := []location{{reg: 1}, {reg: 2}, {reg: 3}, {reg: 4}, {slot: -1}, {slot: -2}, {slot: -3}, {slot: -4}}
	aside := location{slot: -5}
	var m parallelMove
	for seed := range uint64(2000) {
		random := rand.New(rand.NewPCG(seed, 0))
		holds, want := map[location]location{}, map[location]location{}
		var transfers []transfer
		for _, i := range random.Perm(len(places)) {
			to, from := places[i], places[random.IntN(len(places))]
			holds[to], want[to] = to, from
			if to != from {
				transfers = append(transfers, transfer{to, from})
			}
		}
		runReady := func() {
			for m.hasReady() {
				next := m.take()
				holds[next.to] = holds[next.from]
			}
		}
		m.start(transfers)
		runReady()
		for i, stuck := range transfers {
			if !m.isDone(i) {
				holds[aside] = holds[stuck.from]
				m.redirect(i, aside)
				runReady()
			}
		}
		delete(holds, aside)
		if !maps.Equal(holds, want) {
			t.Fatalf("seed %d: the places hold %v, want %v", seed, holds, want)
		}
	}
}
