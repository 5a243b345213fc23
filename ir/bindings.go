package ir

import (
	"iter"
	"slices"
)

// A Piece is a source variable, or some of its bytes.
type Piece struct {
	Variable     *Variable
	Offset, Size int64 // a Size of 0 stands for the whole
}

// A Binding says that a piece has a value from here until its next binding. It is LLVM's #dbg_value.
//
// It sits in a block, before an instruction, and is no use of anything, so it never changes the code. The edits
// of this package keep it right: it stays where it is when that instruction moves or goes, it follows a value that
// is replaced, and it is rewritten in terms of the operands of one that is erased. A pass has three duties:
//
//   - Before it makes an instruction compute another value, it calls [Value.Unbind].
//   - If it does the work of some blocks elsewhere, other than by cloning them, it calls [Block.Forget].
//   - If it leaves out a write to memory, or does it in another statement, it calls [Value.NoteOmitted].
type Binding struct {
	Piece
	// Formula is nil if the piece is optimized out. It must not be modified.
	Formula Formula

	block *Block // nil once that is erased
	next  *Binding
}

// A bindingList is in the order of execution.
type bindingList struct{ first, last *Binding }

// valueDebug is what only a debugger needs to know of a value.
type valueDebug struct {
	before bindingList
	// watchers are the bindings whose formulas mention the value, and some that once did.
	watchers  []*Binding
	displaced bool
}

func (v *Value) debugState() *valueDebug {
	if v.debug == nil {
		v.debug = new(valueDebug)
	}
	return v.debug
}

func concat(a, b bindingList) bindingList {
	if a.first == nil {
		return b
	}
	if b.first == nil {
		return a
	}
	a.last.next = b.first
	return bindingList{a.first, b.last}
}

// takeBindings detaches those before v.
func (v *Value) takeBindings() (list bindingList) {
	if v.debug != nil {
		list, v.debug.before = v.debug.before, bindingList{}
	}
	return list
}

// bindingsBefore returns the list before pos. Without one it is that at the end of b, which the next instruction to be appended takes over.
func (b *Block) bindingsBefore(pos *Value) *bindingList {
	if pos == nil {
		return &b.trailing
	}
	return &pos.debugState().before
}

// prependBindings puts list before pos, and before the bindings that are there.
func (b *Block) prependBindings(list bindingList, pos *Value) {
	if list.first != nil {
		to := b.bindingsBefore(pos)
		*to = concat(list, *to)
	}
}

// adoptBindings makes the new instruction v, which is just before pos, follow the bindings that pos did.
func (b *Block) adoptBindings(v, pos *Value) {
	if v.Op == OpPhi || v.Op == OpLandingPad {
		return // they are first in their block
	}
	list := b.trailing
	if pos != nil {
		list = pos.takeBindings()
	} else {
		b.trailing = bindingList{}
	}
	b.prependBindings(list, v)
}

func (b *Block) newBinding(piece Piece, formula Formula) bindingList {
	b.Func.hasBindings = true
	if b.Func.hasLostTrack() {
		formula = nil
	}
	binding := &Binding{Piece: piece, Formula: formula, block: b}
	for _, term := range formula {
		binding.watch(term.Value)
	}
	return bindingList{binding, binding}
}

func (b *Binding) watch(v *Value) {
	if v != nil && !v.IsConst() {
		state := v.debugState()
		state.watchers = append(state.watchers, b)
	}
}

// substitute puts with in the place of v. If that is nil, or makes for too long a formula, the piece is optimized out.
func (b *Binding) substitute(v *Value, with Formula) {
	if b.block == nil || !b.Formula.mentions(v) {
		return
	}
	b.Formula = b.Formula.substitute(v, with)
	if b.Formula != nil {
		for _, term := range with {
			b.watch(term.Value)
		}
	}
}

// Bind adds a binding where the builder would put an instruction. A nil formula makes the piece optimized out.
func (b *Builder) Bind(piece Piece, formula Formula) {
	list := b.Block().bindingsBefore(b.pos)
	*list = concat(*list, b.Block().newBinding(piece, formula))
}

// BindLike repeats the bindings before v, each value in them replaced by what mapping returns for it.
func (b *Builder) BindLike(v *Value, mapping func(*Value) *Value) {
	for binding := range v.Bindings() {
		b.Bind(binding.Piece, binding.Formula.Map(mapping))
	}
}

// BindFirst adds a binding before all the others of the block.
func (b *Block) BindFirst(piece Piece, formula Formula) {
	b.prependBindings(b.newBinding(piece, formula), b.Start())
}

// Bindings yields the bindings between the instruction v and the one before it, in order.
func (v *Value) Bindings() iter.Seq[*Binding] {
	return func(yield func(*Binding) bool) {
		if v.debug == nil {
			return
		}
		for b := v.debug.before.first; b != nil && yield(b); {
			b = b.next
		}
	}
}

// HasBindings reports whether f has, or once had, a binding or a displaced instruction.
func (f *Func) HasBindings() bool { return f.hasBindings }

// IsBound reports whether a binding may mention v.
func (v *Value) IsBound() bool { return v.debug != nil && len(v.debug.watchers) > 0 }

// IsDisplaced reports whether an instruction has been moved away from its statement, so that the
// bindings around it are not those of its line. It is known only in a module with debug information.
func (v *Value) IsDisplaced() bool { return v.debug != nil && v.debug.displaced }

func (v *Value) displace() {
	if f := v.block.Func; f.module.Unit != nil && v.Op != OpAlloca {
		v.debugState().displaced, f.hasBindings = true, true
	}
}

func (v *Value) takeWatchers() (watchers []*Binding) {
	if v.debug != nil {
		watchers, v.debug.watchers = v.debug.watchers, nil
	}
	return watchers
}

// Rebind makes each binding that mentions v mention what choose returns for its block: v itself, another value, or nil for none.
func (v *Value) Rebind(choose func(*Block) *Value) {
	for _, b := range v.takeWatchers() {
		if b.block == nil || !b.Formula.mentions(v) {
			continue
		}
		if chosen := choose(b.block); chosen == v {
			b.watch(v)
		} else {
			b.substitute(v, FormulaOf(chosen))
		}
	}
}

// Unbind rewrites the bindings that mention v in terms of its operands, or else makes their pieces optimized out.
func (v *Value) Unbind() {
	if !v.IsBound() {
		return
	}
	definition := v.Definition()
	for _, b := range v.takeWatchers() {
		b.substitute(v, definition)
	}
}

// unbindUsers unbinds what is computed from v, the furthest first, while they still have their operands.
func (v *Value) unbindUsers(depth int) {
	const deepest, widest = 3, 4
	seen := 0
	for user := range v.Users() {
		if seen++; seen <= widest && depth < deepest && user.Op != OpPhi {
			user.unbindUsers(depth + 1)
		}
		if user.Op != OpPhi && user.Op.IsPure() {
			user.Unbind()
		}
	}
}

// Forget makes each piece that is bound in blocks optimized out at the start of b.
func (b *Block) Forget(blocks ...*Block) {
	f := b.Func
	if !f.hasBindings || f.hasLostTrack() {
		return
	}
	var pieces []Piece
	seen := map[Piece]bool{}
	for _, source := range blocks {
		for v := source.first; v != nil; v = v.next {
			for binding := range v.Bindings() {
				if !seen[binding.Piece] {
					seen[binding.Piece] = true
					pieces = append(pieces, binding.Piece)
				}
			}
		}
	}
	for _, piece := range slices.Backward(pieces) {
		b.BindFirst(piece, nil)
	}
	f.forgotten += len(pieces)
	if f.hasLostTrack() {
		f.loseTrack()
	}
}

// maxForgotten bounds the bindings that Forget adds to one function. They can come to the square of its size.
const maxForgotten = 1 << 17

func (f *Func) hasLostTrack() bool { return f.forgotten > maxForgotten }

// loseTrack leaves every binding without a value, as all new ones will be. Then there is nothing more to forget.
func (f *Func) loseTrack() {
	for v := range f.Instrs() {
		for binding := range v.Bindings() {
			binding.Formula = nil
		}
	}
}

// handOn makes what b binds optimized out at the start of its only successor. It is Forget for a block that is about
// to go, and moves the bindings themselves: along a chain of such blocks, copies would add up to their square.
func (b *Block) handOn() {
	var list bindingList
	for v := b.first; v != nil; v = v.next {
		list = concat(list, v.takeBindings())
	}
	succ := b.succs[0]
	for binding := list.first; binding != nil; binding = binding.next {
		binding.Formula, binding.block = nil, succ
	}
	succ.prependBindings(list, succ.Start())
}

// NoteOmitted says that the memory which the write v changes will not be as the source has it from at on: the write is left out,
// or done at another time. A local variable that lives there is optimized out until the program shows that its memory is up to date.
func (v *Value) NoteOmitted(at *Value) {
	records := v.block.Func.DebugRecords
	if len(records) == 0 {
		return
	}
	const mostSteps = 16
	sources := []*Value{v.Pointer()}
	for i := 0; i < len(sources) && i < mostSteps; i++ {
		switch p := sources[i]; p.Op {
		case OpGEP:
			sources = append(sources, p.Arg(0))
		case OpSelect, OpPhi:
			sources = p.AppendArgs(sources)
		case OpAlloca, OpParam:
			for _, record := range records {
				if record.Address == p && !record.Indirect {
					Before(at).Bind(record.Piece(), nil)
				}
			}
		}
	}
}

// MergeLoc gives v a location that is also true of w, which it is about to stand for.
func (v *Value) MergeLoc(w *Value) {
	if v.block.Func.module.Unit == nil || v.Loc.Scope == w.Loc.Scope && v.Loc.Line == w.Loc.Line {
		return
	}
	around := map[*Scope]bool{}
	for s := w.Loc.Scope; s != nil; s = s.Outer() {
		around[s] = true
	}
	common := v.Loc.Scope
	for common != nil && !around[common] {
		common = common.Outer()
	}
	v.Loc = Loc{Scope: common}
}
