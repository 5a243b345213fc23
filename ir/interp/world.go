package interp

import (
	"fmt"
	"math/big"

	"gocc/ir"
)

// The objects that are older than a run have the same numbers in every run on an input.
const (
	firstForeign = 0x10000000
	foreignCount = 1 << 16
	firstSymbol  = 0x20000000

	// foreignSize is the size of each generated object. Pointers lead to its middle.
	foreignSize = 1 << 24
	// reservedForeign objects hold the unnamed arguments of the function under test, and errno.
	reservedForeign = 3
)

// The two layouts of what a run allocates differ in order, in alignment, and in which side of all else they lie on.
var (
	usualLayout = layout{first: 0x3A500000, step: 1, skew: 1}
	otherLayout = layout{first: 0x0A5FFFFF, step: ^uint64(0)}

	generatedVarargs = vaList{0, gpEnd, foreignAddress(0), foreignAddress(1)}
	generatedErrno   = foreignAddress(2)
)

func foreignAddress(i uint64) uint64 { return (firstForeign+i)<<offsetBits + middle + foreignSize/2 }

func isForeign(address uint64) bool { return address>>offsetBits-firstForeign < foreignCount }

// isAllocated reports whether a word looks like the address of an object that a run has allocated.
func isAllocated(bits uint64) bool {
	const serialBits = 20
	region := bits >> offsetBits >> serialBits
	return region == usualLayout.first>>serialBits || region == otherLayout.first>>serialBits
}

func describeForeign(address uint64) string {
	i := address>>offsetBits - firstForeign
	return fmt.Sprintf("object%d%+d", i, int64(address-foreignAddress(i)))
}

// A world surrounds one run of a function: it supplies the input, and notes the outcome.
type world struct {
	*Baseline
	*outcome
	vm *machine
	in *input

	outer  map[uint64]*object // the foreign objects and symbols in use, by number
	dirty  []*object          // those that have been written
	handed []value            // the pointers that unknown callees have been given
	kept   []int              // which of those they may have kept
	stream uint64             // the latest to be printed to

	searching bool
	edges     map[edge]int // how often each of the function's own has been taken, if searching
}

type edge struct {
	from  *ir.Block
	index int
}

func (b *Baseline) newWorld(in *input, where layout, maxSteps int64) *world {
	// unspecifiedSeed makes unspecified values odd, large and negative, so that they are noticed.
	const unspecifiedSeed = 0xA5
	vm := newMachine(Options{MaxSteps: maxSteps, Seed: unspecifiedSeed})
	vm.layout, vm.tags = where, &b.tags
	vm.world = &world{Baseline: b, outcome: newOutcome(), vm: vm, in: in, outer: map[uint64]*object{}}
	return vm.world
}

// run calls the function under test. If that fails, the outcome says why.
func (w *world) run() {
	f, vm := w.function, w.vm
	w.blocks = make([]bool, f.NumBlocks())
	w.blocks[f.Entry().ID] = true
	w.stop = vm.catch(func() {
		c := &call{callee: f}
		for i, param := range f.Params {
			c.args = append(c.args, w.choose(placeOf(uint64(i)), param.Type, fmt.Sprint("argument ", i+1)))
		}
		w.noteCallee(f)
		result := vm.invoke(c)
		e := event{what: "return", readsAll: true, kept: w.keptPointers()}
		if t := f.Type.Result; t != ir.Void {
			e.operands = []operand{{value: result, t: t, isRead: true}}
		}
		w.record(e)
	})
	if w.stop == nil && (len(w.events) == 0 || w.events[len(w.events)-1].what != "return") {
		w.record(event{what: "exit or longjmp", readsAll: true})
	}
	w.steps, w.guessed, w.entered = vm.Steps, vm.guessed, vm.Called
	for number, o := range w.outer {
		if o.storage == foreignObject {
			w.footprints[number] = footprint{o.reached, o.written}
		}
	}
	for g := range vm.symbols {
		w.used = append(w.used, g)
	}
}

// choose returns the value of type t that the input has at a place.
func (w *world) choose(place uint64, t *ir.Type, what string) value {
	switch {
	case isCompound(t):
		return compose(t, func(i int) value { return w.choose(placeOf(mix(place, uint64(i))), t.Member(i), what) })
	case t.Bits > 64 && t.IsFloat():
		return fromScalar(ir.FoldOp(ir.OpFPExt, t, w.choose(place, ir.Double, what).toConstant(ir.Double)))
	case t.Bits > 64:
		n := new(big.Int).SetUint64(w.choose(place+8, ir.I64, what).bits)
		return fromBits(t, n.Lsh(n, 64).Or(n, new(big.Int).SetUint64(w.choose(place, ir.I64, what).bits)))
	}
	var proposal uint64
	if w.in.words[place/8].chosen != ^uint64(0) {
		proposal = w.in.invent(t, &w.palette, mix(w.in.seed, place))
	}
	bits := w.in.take(place, uint64(t.StoreSize()), proposal)
	w.choices = append(w.choices, choice{place, t, bits & mask(t), what})
	return integer(t, bits)
}

// reveal gives the pending bytes of a scalar in memory their values.
func (w *world) reveal(o *object, t *ir.Type, offset uint64) {
	w.choose(o.place+offset, t, "")
	size := uint64(t.StoreSize())
	bits := w.in.take(o.place+offset, size, 0)
	for i := range size {
		if c := o.at(offset + i); c.state&pending != 0 {
			*c = cell{bits: byte(bits >> (8 * i))}
		}
	}
}

// revealUntyped is reveal for a byte that is only being copied. Its word may be used as anything later.
func (w *world) revealUntyped(o *object, offset uint64) {
	switch {
	case offset%8 != 0 || offset+8 > o.size:
		w.reveal(o, ir.I8, offset)
	case mix(w.in.seed, o.place+offset)>>60 < 6:
		w.reveal(o, ir.Ptr, offset)
	default:
		w.reveal(o, ir.I64, offset)
	}
}

// revealWideFloat proposes the bytes of a number, since few of x86_fp80's encodings are one.
func (w *world) revealWideFloat(o *object, t *ir.Type, offset uint64) {
	for i, bits := range bytesOf(t, w.choose(placeOf(o.place+offset), t, "a wide number in memory"), nil) {
		w.in.take(o.place+offset+uint64(i), 1, uint64(bits))
	}
}

func (w *world) addressOf(g *ir.Global) uint64 {
	number, ok := w.numbers[g]
	if !ok {
		number = firstSymbol + uint64(len(w.symbols))
		w.numbers[g] = number
		w.symbols = append(w.symbols, g)
	}
	return number<<offsetBits + middle
}

// labelOffset is like the block's ID, but stays the same when the function is numbered afresh.
func (w *world) labelOffset(b *ir.Block) uint64 {
	if w.labels[b] == 0 {
		w.labels[b] = 1 + uint64(len(w.labels))
	}
	return w.labels[b]
}

// object returns the foreign object or the symbol with a given number, or nil.
func (w *world) object(number uint64) *object {
	if o := w.outer[number]; o != nil {
		return o
	}
	o := &object{start: number<<offsetBits + middle, serial: -1}
	o.place = o.start
	blank := cell{state: pending}
	switch {
	case sameObject(o.start, generatedErrno):
		o.start, o.place = generatedErrno, generatedErrno
		o.size = 4
	case isForeign(o.start):
		o.storage, o.size = foreignObject, foreignSize
	case number-firstSymbol < uint64(len(w.symbols)):
		g := w.symbols[number-firstSymbol]
		o.define(g)
		o.size = uint64(g.Type.Size())
		if g.Func == nil && g.Init == nil && o.size == 0 {
			o.size = foreignSize // an array of unknown length
		}
		if w.hasInitialValue(g) {
			blank = cell{}
		} else {
			o.init = nil
		}
	default:
		return nil
	}
	o.reset(blank)
	w.outer[number] = o
	return o
}

func (w *world) hasInitialValue(g *ir.Global) bool {
	return g.Init != nil && !g.IsInterposable() && (g.Constant || g.IsLocal() && !w.in.isolated)
}

func (w *world) noteWrite(o *object, offset, size uint64) {
	if o.serial >= 0 {
		return
	}
	if o.written.end == 0 {
		w.dirty = append(w.dirty, o)
	}
	o.written.include(offset, size)
}

// noteAllocation sets errno on some inputs, as malloc may even when it succeeds (C17 7.5p3).
func (w *world) noteAllocation() {
	const outOfMemory = 12
	if !w.in.setsErrno() {
		return
	}
	w.errnoWrites++
	w.vm.guessed = w.vm.guessed || w.isRestricted(generatedErrno)
	o := w.vm.objectAt(generatedErrno)
	o.set(ir.I32, 0, 0, value{bits: outOfMemory})
	o.image = nil
	w.noteWrite(o, 0, o.size)
}

// checkErrnoAccess rejects an input that passes errno off as anything but an int.
func (w *world) checkErrnoAccess(p value, tag *ir.AliasTag) {
	if tag != nil && sameObject(p.bits, generatedErrno) && (tag.Base != tag.Access || tag.Access.Name != "int") {
		w.vm.guessed = true
	}
}

func (w *world) noteEdge(from *ir.Block, i int) {
	if from.Func != w.function {
		return
	}
	w.blocks[from.Succs()[i].ID] = true
	if w.searching {
		w.edges[edge{from, i}]++
	}
}

// print keeps all output in one sequence, so that it does not matter which functions wrote it, or in what pieces.
func (w *world) print(stream uint64, s string) {
	if stream != w.stream && s != "" {
		w.stream = stream
		w.output = fmt.Appendf(w.output, "<stream %x>", stream)
	}
	w.output = append(w.output, s...)
}

// noteOrdered records a volatile access or a constrained operation, which must stay as it is.
func (w *world) noteOrdered(v *ir.Value, args []value) {
	e := event{what: "volatile " + v.Op.String()}
	switch v.Op {
	case ir.OpConstrained:
		e.what = "constrained " + v.ConstrainedOp().String()
	case ir.OpLoad:
		e.what += " " + v.Type.String()
	}
	ownStack := false
	for i, arg := range args {
		ownStack = ownStack || isAllocated(arg.bits)
		e.operands = append(e.operands, operand{value: arg, t: v.Arg(i).Type, anywhere: true})
	}
	if !ownStack {
		w.vm.affect(ir.NoHiddenWrite, "makes a "+e.what)
	}
	w.record(e)
}

// checkClaim asks whether an integer that has been computed is what the caller's analyses expect.
func (w *world) checkClaim(v *ir.Value, x value) {
	t := v.Type.Scalar()
	switch {
	case w.admits == nil || !t.IsInt() || t.Bits > 64 || w.refuted != nil:
	case x.large != nil:
		for _, lane := range x.members {
			w.checkClaim(v, lane)
		}
	case !x.isPoison() && x.unspecified == 0:
		if err := w.admits(v, x.bits); err != nil {
			w.refuted = err
		}
	}
}
