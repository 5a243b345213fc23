package regalloc

import (
	"math"
	"slices"

	"gocc/codegen/internal/reuse"
	"gocc/ir/pass"
	"gocc/mir"
)

// A piece is a part of a bundle that wants one register throughout.
type piece struct {
	id       int32
	bundle   *bundle
	segments []segment
	uses     []use
	length   int32
	// allowed is the registers that all of the uses can name.
	allowed mir.RegSet
	// freq is how often the piece is used, and weight what that is worth for each position.
	freq, weight float32
	reg          mir.Reg
	// firstStart is where the occupancy keeps the starts of its segments, or 0 until it has had a register.
	firstStart int32
	// splits is how many splits across blocks have led to this piece.
	splits uint8
	// deferred says that the piece has failed once, and waited for the others to be placed.
	deferred bool
}

const (
	// shortLength is added to a piece's length, so that among short pieces use counts more than length.
	shortLength = 50
	// tightWeight is for a piece that splitting would hardly shorten.
	tightWeight = 1e30
)

func (a *allocator) newPiece(b *bundle, segments []segment, uses []use) *piece {
	p := &a.pieceSlab.Take(1)[0]
	*p = piece{id: int32(len(a.pieces)), bundle: b, segments: segments, uses: uses, allowed: a.allowed[b.Class]}
	a.pieces = append(a.pieces, p)
	for _, s := range segments {
		p.length += s.to - s.from
	}
	needsRegister := false
	for i := range uses {
		p.freq += uses[i].freq
		p.allowed &^= uses[i].barred
		needsRegister = needsRegister || uses[i].need != anywhere
	}
	p.weight = p.freq / float32(p.length+shortLength)
	if b.constant != nil {
		p.weight /= 2 // evicting it costs no store
		p.allowed &^= a.f.Desc(b.constant).Barred
	}
	hull := p.hull()
	if spansTwoInstrs := (hull.to-1)/2-hull.from/2 <= 1; needsRegister && spansTwoInstrs {
		p.weight = tightWeight
	}
	return p
}

func (p *piece) hull() segment { return segment{p.segments[0].from, p.segments[len(p.segments)-1].to} }

func (a *allocator) isLocal(p *piece) bool {
	hull := p.hull()
	return a.blockAt[hull.from/2] == a.blockAt[(hull.to-1)/2]
}

// assignAll finds a register for each piece, or splits it until that is possible or needless.
func (a *allocator) assignAll() {
	a.regions.start(a)
	a.evictionBudget = budgetPerInstr * len(a.instrAt)
	a.pieces, a.locals = reuse.Emptied(a.pieces, len(a.bundles)), reuse.Emptied(a.locals, len(a.bundles))
	locals := a.locals
	for _, b := range a.bundles {
		if p := a.newPiece(b, b.segments, b.uses); a.isLocal(p) && !p.hasFixedHint() {
			locals = append(locals, p)
		} else {
			a.enqueue(p)
		}
	}
	// Within a block, going in order colours an interval graph with the fewest registers.
	slices.SortFunc(locals, func(p, q *piece) int { return int(p.segments[0].from - q.segments[0].from) })
	for len(locals) > 0 || len(a.queue) > 0 {
		if queueFirst := len(a.queue) > 0 && (len(locals) == 0 || a.queue[0]>>rankShift > rankDeferred); queueFirst {
			a.assign(a.pieces[a.queue.pop()])
		} else {
			a.assign(locals[0])
			locals = locals[1:]
		}
	}
}

func (p *piece) hasFixedHint() bool {
	return slices.ContainsFunc(p.uses, func(u use) bool { return u.hint != mir.NoReg && !u.hint.IsVirtual() })
}

// The ranks of pieces in the queue. Those that start out local come between the first two.
const (
	rankDeferred = iota
	rankLocal
	rankGlobal
	rankShift = 62
)

// enqueue orders pieces by rank, and then the longest first; but deferred ones, the most used first.
func (a *allocator) enqueue(p *piece) {
	rank, order := uint64(rankGlobal), uint32(p.length)
	if p.deferred {
		rank, order = rankDeferred, math.Float32bits(p.freq)>>1
	} else if a.isLocal(p) {
		rank = rankLocal
	}
	a.queue.push(rank<<rankShift | uint64(order)<<32 | uint64(^uint32(p.id)))
}

// assign takes one step with p. It ends: an eviction puts a heavier piece in the place of lighter
// ones, a piece is deferred only once, and a split leaves smaller pieces, down to single uses.
func (a *allocator) assign(p *piece) {
	allowed := p.allowed
	if free := allowed &^ a.occupied.busy.over(p.segments, allowed); free != 0 {
		r := a.choose(p, free)
		if !a.touched.Has(r) && a.avoidsSaving(p) {
			return
		}
		a.place(p, r)
		return
	}
	if r := a.findVictim(p, allowed); r != mir.NoReg {
		a.evict(p, r)
		a.place(p, r)
		return
	}
	// Splitting goes better once it can see where all the others are.
	if !p.deferred && !a.isLocal(p) && !a.Fast {
		p.deferred = true
		a.enqueue(p)
		return
	}
	// A single use outweighs all else, so here every register is needed by this one instruction.
	if math.IsInf(float64(p.weight), 1) {
		pass.Fail(a.instrAt[p.uses[0].from/2].Loc, "inline assembly needs more registers than there are")
	}
	a.splits++
	a.split(p)
}

// avoidsSaving splits p, if that is cheaper than saving one more register in the prologue.
func (a *allocator) avoidsSaving(p *piece) bool {
	// A push and a pop are short and off the critical path, and may be shrink-wrapped.
	const saveCost, fewUses = 0.5, 1.5
	if p.bundle.constant != nil && p.freq < fewUses && p.weight < tightWeight {
		a.split(p)
		return true
	}
	return !a.Fast && !a.isLocal(p) && p.splits == 0 && a.regions.splitWithin(p, a.touched, saveCost)
}

func (a *allocator) place(p *piece, r mir.Reg) {
	p.reg, p.bundle.recent = r, r
	a.touched |= 1 << r
	a.occupied.add(p)
}

// choose returns the register among candidates that saves the most moves, or else the cheapest.
func (a *allocator) choose(p *piece, candidates mir.RegSet) mir.Reg {
	var saved [64]float32
	best := mir.NoReg
	vote := func(r mir.Reg, freq float32) {
		if r != mir.NoReg && candidates.Has(r) {
			saved[r] += freq
			if best == mir.NoReg || saved[r] > saved[best] {
				best = r
			}
		}
	}
	vote(p.bundle.recent, a.blockOf(p.segments[0].from).Freq/2)
	for i := range p.uses {
		if u := &p.uses[i]; u.hint.IsVirtual() {
			vote(a.expectedReg(a.bundleOf(u.hint)), u.freq)
		} else {
			vote(u.hint, u.freq)
		}
	}
	if best != mir.NoReg {
		return best
	}
	if cheap := candidates & a.touched; cheap != 0 {
		candidates = cheap
	}
	order := a.f.Target.Classes[p.bundle.Class].Order
	return order[slices.IndexFunc(order, candidates.Has)]
}

// expectedReg returns the register that b has or is likely to get, if any.
func (*allocator) expectedReg(b *bundle) mir.Reg {
	if n := len(b.uses); b.recent == mir.NoReg && n > 0 && !b.uses[n-1].hint.IsVirtual() {
		return b.uses[n-1].hint
	}
	return b.recent
}

// findVictim returns the register whose pieces are lightest, if they are all lighter than p.
func (a *allocator) findVictim(p *piece, allowed mir.RegSet) mir.Reg {
	// Looking costs the piece's length. Once that has added up, only short pieces may.
	const shortPiece = 256
	a.evictionBudget -= int(p.length)
	if a.evictionBudget < 0 && p.length > shortPiece {
		return mir.NoReg
	}
	var heaviest [64]float32
	candidates := allowed &^ a.occupied.fixed.over(p.segments, allowed)
	candidates = a.occupied.conflicts(p.segments, candidates, func(r mir.Reg, other int32) bool {
		heaviest[r] = max(heaviest[r], a.pieces[other].weight)
		return heaviest[r] < p.weight
	})
	best := mir.NoReg
	for r := range candidates.All() {
		if best == mir.NoReg || heaviest[r] < heaviest[best] {
			best = r
		}
	}
	return best
}

func (a *allocator) evict(p *piece, r mir.Reg) {
	a.occupied.conflicts(p.segments, mir.SetOf(r), func(_ mir.Reg, id int32) bool {
		other := a.pieces[id]
		a.occupied.remove(other)
		a.evictionBudget -= int(other.length)
		other.reg = mir.NoReg
		a.enqueue(other)
		return true
	})
}
