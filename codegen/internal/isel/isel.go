// Package isel is the part of instruction selection that knows no machine: the order of the
// walk, which values are wanted in registers, when a load may be folded, and the blocks and phis.
//
// It visits users before the values that they use: blocks in postorder, instructions
// from last to first. The [Machine] matches a tree of instructions, and demands the leaves
// in registers. An instruction with no effect that nobody has demanded by its turn
// has been folded into all its users, and is skipped.
package isel

import (
	"slices"

	"gocc/codegen/internal/legalize"
	"gocc/codegen/internal/regalloc"
	"gocc/codegen/internal/reuse"
	"gocc/codegen/internal/variables"
	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/analysis"
	"gocc/mir"
)

// A Machine chooses the instructions for one function, and emits them through its [Selector].
type Machine interface {
	// Register returns the kind of register that holds a value of a legal type.
	Register(t *ir.Type) mir.Virtual
	// Rematerialize puts v in a new register if it is made anew at each use, as constants must be.
	Rematerialize(v *ir.Value) (mir.Operand, bool)
	// SelectValue emits the code for an instruction, and binds its results.
	SelectValue(v *ir.Value)
	// SelectTerminator emits the code for a terminator other than a plain branch,
	// and returns the earliest instruction of its block that it has dealt with.
	SelectTerminator(v *ir.Value) *ir.Value
	// StartEdge emits what begins the block on the edge from the last terminator to the given block.
	StartEdge(to *ir.Block)
	// ReceiveParameters emits the start of the function, and binds the parameters that are demanded.
	ReceiveParameters()
	// Label returns the symbol for a block whose address is taken.
	Label(b *ir.Block) string
}

// Frequencies say how often each block runs, and how likely it is to leave by each edge. [analysis.Frequency] estimates them.
type Frequencies interface {
	Of(b *ir.Block) float32
	Probability(b *ir.Block, edge int) float32
}

// Uniform is the [Frequencies] that prefer no block and no edge.
type Uniform struct{}

// Of implements [Frequencies].
func (Uniform) Of(*ir.Block) float32 { return 1 }

// Probability implements [Frequencies].
func (Uniform) Probability(b *ir.Block, _ int) float32 { return 1 / float32(len(b.Succs())) }

// A Selector holds the state of selection for one function.
type Selector struct {
	legalize.Types
	F *mir.Func
	// Root is the instruction being selected, and Loc the location of what is emitted.
	Root *ir.Value
	Loc  ir.Loc
	// Variables is nil unless source variables are to be followed.
	Variables *variables.Table

	machine Machine
	order   []*ir.Block // reverse postorder
	freq    Frequencies
	allocas int
	typeIDs map[*ir.Value]int64
	*Workspace
}

// A Workspace is the tables of a [Selector], which the next can use again. The zero value will do.
type Workspace struct {
	values []valueState // by value ID
	blocks []blockState // by block ID
	// edges and phis hold those of all the blocks.
	edges    []edge
	phis     []mir.Instr
	operands []mir.Operand // of the phi that is being made
	// symbols finds what has been added to F.Symbols.
	symbols map[mir.Symbol]mir.Ref
	// batch is the code for Root, and reversed that for the rest of its block, backwards.
	batch, reversed []mir.Instr
}

func (w *Workspace) reset(f *ir.Func) {
	const fewSymbols = 64 // clearing a map takes as long as it has ever been large
	w.values, w.blocks = reuse.Zeroed(w.values, f.NumValues()), reuse.Zeroed(w.blocks, f.NumBlocks())
	w.edges, w.phis = reuse.Emptied(w.edges, f.NumBlocks()), w.phis[:0]
	if w.symbols == nil || len(w.symbols) > fewSymbols {
		w.symbols = map[mir.Symbol]mir.Ref{}
	}
	clear(w.symbols)
}

// New returns a selector for the empty machine function f. It notes in f.Frame what the IR alone says of it.
func New(f *mir.Func, am *mir.Analyses, types legalize.Types, machine Machine, freq Frequencies, w *Workspace) *Selector {
	w.reset(f.IR)
	s := &Selector{
		Types: types, F: f, machine: machine, freq: freq, Workspace: w,
		order: analysis.DomTree.Result(f.IR, am.Function()).Order,
	}
	s.Variables = variables.New(f.IR, analysis.DomTree.Result(f.IR, am.Function()))
	f.Debug = s.Variables
	s.survey()
	return s
}

// survey numbers the epochs, finds out what the frame needs, and makes room for the code.
func (s *Selector) survey() {
	frame, epoch, size := &s.F.Frame, int32(0), 0
	for _, b := range s.order {
		for v := range b.Instrs() {
			size++
			s.values[v.ID].epoch = epoch
			if v.Op == ir.OpPart || v.Op == ir.OpJoin {
				s.checkParts(v)
			}
			if v.Op.IsPure() {
				continue
			}
			if v.MayWrite() || v.Op.IsCall() {
				epoch++
			}
			switch {
			case v.IsStaticAlloca():
				s.allocas++
			case v.Op == ir.OpAlloca, v.Op == ir.OpStackRestore:
				frame.Dynamic, frame.Pointer = true, true
			case v.Op == ir.OpFrameAddress, v.Op == ir.OpReturnAddress && !v.Arg(0).IsZero():
				frame.Pointer = true
			case v.Op.IsCall() && v.CallHas(ir.ReturnsTwice):
				frame.ReturnsTwice = true
			}
		}
	}
	s.F.Virtuals, s.reversed = make([]mir.Virtual, 0, size), reuse.Emptied(s.reversed, size)
}

// checkParts catches IR that was legalized for a machine with other registers.
func (s *Selector) checkParts(v *ir.Value) {
	var fits bool
	if v.Op == ir.OpJoin {
		fits = len(s.Parts(v.Type)) == v.NumArgs()
	} else {
		parts, i := s.Parts(v.Arg(0).Type), v.Arg(1).Uint()
		fits = i < uint64(len(parts)) && parts[i] == v.Type
	}
	if !fits {
		pass.Fail(v.Loc, "%s was legalized for other vector registers than it has", s.F.IR.Name())
	}
}

// Run selects the whole function.
func (s *Selector) Run() {
	s.createBlocks()
	for _, b := range slices.Backward(s.order) {
		s.selectBlock(b)
	}
	s.resolvePlaceholders()
	s.Variables.Selected(func(v *ir.Value) (mir.Reg, mir.Ref) { return s.resolve(s.values[v.ID].reg), s.SlotAt(v) })
}

func (s *Selector) selectBlock(b *ir.Block) {
	s.reversed = s.reversed[:0]
	for v := b.Terminator(); v != nil && v.Op != ir.OpPhi; v = v.Prev() {
		// All of v's users have had their turn, except phis, which demand their operands on the edge.
		if !s.IsDemanded(v) && !v.HasSideEffects() {
			continue
		}
		s.Root, s.Loc = v, v.Loc
		if v.Op.IsTerminator() {
			v = s.selectTerminator(v)
		} else {
			s.machine.SelectValue(v)
		}
		s.flush()
	}
	if b == s.F.IR.Entry() {
		s.Loc = s.F.IR.Loc
		s.machine.ReceiveParameters()
		s.flush()
	}
	out, phis := s.blocks[b.ID].out, s.blocks[b.ID].phis
	out.Instrs = make([]mir.Instr, 0, len(phis)+len(s.reversed)+roomToGrow(out, s.reversed))
	out.Instrs = append(out.Instrs, phis...)
	for i := range slices.Backward(s.reversed) {
		out.Instrs = append(out.Instrs, s.reversed[i])
	}
}

// roomToGrow returns how many instructions later passes are likely to add to the code of b. With that room they need not move it.
func roomToGrow(b *mir.Block, code []mir.Instr) int {
	const usualPrologue, usualEpilogue = 8, 4
	room := regalloc.FixedOperands(code)
	if b.ID == 0 {
		room += usualPrologue
	}
	switch len(b.Succs) {
	case 0:
		room += usualEpilogue
	case 2:
		room++ // a branch becomes two jumps
	}
	return room
}

func (s *Selector) flush() {
	for i := len(s.batch) - 1; i >= 0; i-- {
		s.reversed = append(s.reversed, s.batch[i])
	}
	s.batch = s.batch[:0]
}

// Emit appends an instruction, and returns its first result. The results are new registers, and
// args are the other operands; but if args are all the operands, results too, it makes no register.
// Each operand gets the role and the fixed register that the instruction's description gives.
func (s *Selector) Emit(op mir.Opcode, width uint8, args ...mir.Operand) mir.Operand {
	// Spilling less than this would only make for slower loads.
	const leastSize = 4
	descs := s.F.Target.Instrs[op].Operands
	var room [7]mir.Operand
	ops := room[:0]
	for _, d := range descs[:len(descs)-len(args)] {
		size := d.Width
		if size == 0 {
			size = width
		}
		ops = append(ops, mir.RegOp(s.F.NewVirtual(d.Class, max(size, leastSize))))
	}
	ops = append(ops, args...)
	ties := uint8(0)
	for i := range ops {
		ops[i].Role = descs[i].Role
		if ops[i].Role == mir.Tied {
			ops[i].Tie = ties
			ties++
		}
		if ops[i].Kind == mir.Register {
			ops[i].Fixed = uint8(descs[i].Fixed)
		}
	}
	s.Add(op, width, ops...)
	if len(descs) == len(args) {
		return mir.Operand{}
	}
	return mir.RegOp(ops[0].Reg)
}

// Add appends an instruction whose operands are complete. The result is valid until the next one.
func (s *Selector) Add(op mir.Opcode, width uint8, ops ...mir.Operand) *mir.Instr {
	s.batch = append(s.batch, mir.Instr{Op: op, Width: width, Ops: s.F.Operands(ops...), Loc: s.Loc})
	if s.Loc == s.Root.Loc {
		s.Last().Note = s.Variables.NoteAt(s.Root)
	}
	return s.Last()
}

// Last returns the instruction that was appended last.
func (s *Selector) Last() *mir.Instr { return &s.batch[len(s.batch)-1] }

// Symbol returns the reference to a symbol, adding it to the function if it is new.
func (s *Selector) Symbol(symbol mir.Symbol) mir.Ref {
	ref, ok := s.symbols[symbol]
	if !ok {
		ref = s.F.NewSymbol(symbol)
		s.symbols[symbol] = ref
	}
	return ref
}
