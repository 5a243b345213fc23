package ir

import (
	"iter"

	"gocc/ir/graph"
)

// A Func is a function, defined or only declared. Its Type is its signature.
type Func struct {
	Global
	Params []*Value
	Attrs  Attributes
	// Personality is the address of the routine that reads the function's landing pads to the unwinder, or nil.
	Personality *Value
	// Loc is where the function is defined, in its outermost scope.
	Loc          Loc
	DebugRecords []DebugRecord

	first, last *Block
	defined     bool // read by other functions' passes, so it never changes under a function pass
	hasBindings bool
	forgotten   int // see Block.Forget
	numValues   int32
	numBlocks   int32
	queued      []*Global
	entryCount  *uint64
	notes       map[*Value][]Attachment
	assertions  *assertions
}

func newFunc(m *Module, name string, signature *Type) *Func {
	f := new(Func)
	f.init(m, FuncSymbol, name, signature).Func = f
	f.SetSignature(signature)
	return f
}

// SetSignature changes the function's type and gives it new parameters. If it has
// a body, the caller must replace the uses of the old parameters, and the returns.
func (f *Func) SetSignature(signature *Type) {
	f.Type = signature
	params := make([]Value, len(signature.Params))
	f.Params = make([]*Value, len(params))
	for i, t := range signature.Params {
		params[i] = Value{Op: OpParam, Type: t, ID: f.numValues, bits: uint64(i)}
		f.Params[i] = &params[i]
		f.numValues++
	}
}

// Has reports whether the function has one of attrs.
func (f *Func) Has(attrs FuncAttrs) bool { return f.Attrs.Func&attrs != 0 }

// EntryCount returns how often a profile saw the function called, and whether there is a profile for it.
// If so, the weights of its branches are measurements and not guesses. Both are only hints.
func (f *Func) EntryCount() (count uint64, ok bool) {
	if f.entryCount == nil {
		return 0, false
	}
	return *f.entryCount, true
}

// SetEntryCount sets what [Func.EntryCount] returns.
func (f *Func) SetEntryCount(count uint64) { f.entryCount = &count }

// NumValues returns a bound on the IDs of the function's parameters and instructions.
func (f *Func) NumValues() int { return int(f.numValues) }

// NumBlocks returns a bound on the IDs of the function's blocks.
func (f *Func) NumBlocks() int { return int(f.numBlocks) }

// Entry returns the first block, or nil for a declaration.
func (f *Func) Entry() *Block { return f.first }

// Blocks yields the blocks in layout order. The loop's body may add and erase blocks.
func (f *Func) Blocks() iter.Seq[*Block] {
	return func(yield func(*Block) bool) {
		for b := f.first; b != nil; b = b.next {
			if !b.erased && !yield(b) {
				return
			}
		}
	}
}

// Instrs yields the instructions of every block, under the rules of [Block.Instrs].
func (f *Func) Instrs() iter.Seq[*Value] {
	return func(yield func(*Value) bool) {
		for b := f.first; b != nil; b = b.next {
			for v := b.first; v != nil; {
				next := v.next
				if v.Op != opErased && !yield(v) {
					return
				}
				v = next
			}
		}
	}
}

// NewBlock appends an empty block. The name is a hint for printing.
func (f *Func) NewBlock(name string) *Block { return f.NewBlockAfter(name, f.last) }

// NewBlockAfter adds an empty block after pos, or as the new entry if pos is nil.
func (f *Func) NewBlockAfter(name string, pos *Block) *Block {
	b := &Block{Func: f, ID: f.numBlocks, Name: name, ordered: true}
	b.preds, b.succs = b.room.preds[:0], b.room.succs[:0]
	b.predSlots, b.succSlots = b.room.predSlots[:0], b.room.succSlots[:0]
	f.numBlocks++
	if !f.defined {
		f.defined = true
	}
	f.linkBlock(b, pos)
	return b
}

func (f *Func) linkBlock(b, after *Block) {
	b.prev = after
	if after != nil {
		b.next, after.next = after.next, b
	} else {
		b.next, f.first = f.first, b
	}
	if b.next != nil {
		b.next.prev = b
	} else {
		f.last = b
	}
}

// unlinkBlock takes b out of the layout. b.next stays, so that a walk can go on from b.
func (f *Func) unlinkBlock(b *Block) {
	if b.prev != nil {
		b.prev.next = b.next
	} else {
		f.first = b.next
	}
	if b.next != nil {
		b.next.prev = b.prev
	} else {
		f.last = b.prev
	}
}

// DeleteBody turns a definition into a declaration, and frees its instructions.
func (f *Func) DeleteBody() {
	f.first, f.last, f.defined, f.DebugRecords = nil, nil, false, nil
	f.Personality = nil
	f.notes, f.assertions = nil, nil
	f.numValues, f.numBlocks = 0, 0
	f.SetSignature(f.Type)
}

// ReleaseBody frees the instructions of a function that has been compiled, and leaves one
// that is unreachable. Unlike [Func.DeleteBody], it changes nothing that another function's passes read.
func (f *Func) ReleaseBody() {
	f.first, f.last, f.DebugRecords = nil, nil, nil
	f.notes, f.assertions, f.hasBindings = nil, nil, false
	for _, param := range f.Params {
		param.firstUse, param.debug = nil, nil
	}
	AtEnd(f.NewBlock("entry")).Unreachable()
}

// Renumber makes the IDs dense again, in layout order. Side tables become stale.
func (f *Func) Renumber() {
	f.numValues, f.numBlocks = 0, 0
	for _, param := range f.Params {
		param.ID = f.numValues
		f.numValues++
	}
	for b := f.first; b != nil; b = b.next {
		b.ID = f.numBlocks
		f.numBlocks++
		for v := b.first; v != nil; v = v.next {
			v.ID = f.numValues
			f.numValues++
		}
	}
}

// CFG returns the control-flow graph over block IDs, and the block of each ID,
// which is nil where one was erased.
func (f *Func) CFG() (*graph.Graph, []*Block) {
	blocks := make([]*Block, f.numBlocks)
	for b := f.first; b != nil; b = b.next {
		blocks[b.ID] = b
	}
	return graph.New(len(blocks), func(id int32, succs []int32) []int32 {
		if b := blocks[id]; b != nil {
			for _, succ := range b.succs {
				succs = append(succs, succ.ID)
			}
		}
		return succs
	}), blocks
}

// newValue allocates an instruction, in one piece with its operands if they are few. Instructions
// share no slab: most are erased sooner or later, and one that lasts would keep its neighbours' memory.
func (f *Func) newValue(op Op, t *Type, numArgs int) *Value {
	var v *Value
	var uses []Use
	switch numArgs {
	case 1:
		piece := new(withUses[[1]Use])
		v, uses = &piece.Value, piece.uses[:]
	case 2:
		piece := new(withUses[[2]Use])
		v, uses = &piece.Value, piece.uses[:]
	case 3:
		piece := new(withUses[[3]Use])
		v, uses = &piece.Value, piece.uses[:]
	default:
		v, uses = new(Value), make([]Use, numArgs)
	}
	v.Op, v.Type, v.ID, v.operands = op, t, f.numValues, listOf(uses)
	f.numValues++
	for i := range uses {
		uses[i].user = v
	}
	return v
}

type withUses[Array any] struct {
	Value
	uses Array
}
