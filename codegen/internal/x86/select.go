package x86

import (
	"slices"

	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/analysis"
	"gocc/mir"
)

//go:generate go run gocc/ir/rulegen select.rules
//go:generate go run gocc/ir/rulegen conditions.rules

// Instruction selection fills an empty machine function from its IR.
//
// It visits users before the values that they use: blocks in postorder, instructions
// from last to first. A rule matches a tree of instructions, and demands the leaves
// in registers. An instruction with no effect that nobody has demanded by its turn
// has been folded into all its users, and is skipped. Constants are made anew at each use.
type selectPass struct {
	pass.Required
	pass.Parallel
	target *Target
}

func (selectPass) Name() string { return "x86-isel" }

func (p selectPass) Run(f *mir.Func, am *mir.Analyses) pass.Preserved {
	r := &selector{
		Target: p.target, f: f, freq: analysis.Frequencies.Result(f.IR, am.Function()),
		values: make([]valueState, f.IR.NumValues()), blocks: make([]*mir.Block, f.IR.NumBlocks()),
	}
	f.Virtuals = make([]mir.Virtual, 0, f.IR.NumValues())
	order := analysis.DomTree.Result(f.IR, am.Function()).Order
	r.survey(order)
	r.createBlocks(order)
	for _, b := range slices.Backward(order) {
		r.selectBlock(b)
	}
	r.finish()
	return pass.PreserveNone()
}

// A selector holds the state of selection for one function.
type selector struct {
	*Target
	f      *mir.Func
	freq   *analysis.Frequency
	values []valueState // by value ID
	blocks []*mir.Block // by block ID
	edges  [][]edge     // by block ID: the ways out of it that lead to phis
	// symbols finds what has been added to f.Symbols.
	symbols map[mir.Symbol]mir.Ref

	root *ir.Value // the instruction being selected
	loc  ir.Loc
	// width is that of the instructions that emit makes.
	width uint8
	// batch is the code for root, and reversed that for the rest of its block, backwards.
	batch, reversed []mir.Instr

	varargs varargsArea
	// outgoingUses are displacements to which the size of the outgoing area is yet to be added, times their sign.
	outgoingUses []*mir.Operand
}

type valueState struct {
	// reg holds the value. It may be another value's placeholder.
	reg mir.Reg
	// slot is that of a static alloca, or where a value that no register holds is kept.
	slot mir.Ref
	// epoch counts the writes to memory that precede the instruction.
	epoch    int32
	demanded bool
}

// placeholder is set in a register that stands for a value, by its ID, that is not selected yet.
const placeholder mir.Reg = 1 << 30

// survey numbers the epochs, and finds out what the frame needs.
func (r *selector) survey(order []*ir.Block) {
	frame, epoch := &r.f.Frame, int32(0)
	for _, b := range order {
		for v := range b.Instrs() {
			r.values[v.ID].epoch = epoch
			switch v.Op {
			case ir.OpAlloca:
				frame.Dynamic = frame.Dynamic || !v.IsStaticAlloca()
			case ir.OpStackRestore:
				frame.Dynamic = true
			case ir.OpFrameAddress, ir.OpReturnAddress:
				frame.Pointer = frame.Pointer || v.Op == ir.OpFrameAddress || !v.Arg(0).IsZero()
			case ir.OpCall:
				frame.ReturnsTwice = frame.ReturnsTwice || v.CallHas(ir.ReturnsTwice)
				r.surveyCall(v)
			case ir.OpVAStart:
				r.varargs.needed = true
			}
			if !v.Op.IsPure() && (v.MayWrite() || v.Op == ir.OpCall) {
				epoch++
			}
		}
	}
	r.createSlots()
	frame.Pointer = frame.Pointer || frame.Dynamic || frame.Align > stackAlign || r.FramePointer
}

func (r *selector) selectBlock(b *ir.Block) {
	r.reversed = r.reversed[:0]
	r.root = b.Terminator()
	r.loc = r.root.Loc
	for v := r.root; v != nil && v.Op != ir.OpPhi; v = v.Prev() {
		if !r.values[v.ID].demanded && (v.Op.IsPure() || !v.HasSideEffects()) {
			continue
		}
		r.root, r.loc, r.width = v, v.Loc, widthOf(v.Type)
		if v.Op.IsTerminator() {
			v = r.selectTerminator(v)
		} else {
			r.selectValue(v)
		}
		r.flush()
	}
	if b == r.f.IR.Entry() {
		r.loc = r.f.IR.Loc
		r.receiveParameters()
		r.flush()
	}
	out := r.blocks[b.ID]
	slices.Reverse(r.reversed)
	out.Instrs = slices.Concat(out.Instrs, r.reversed)
}

func (r *selector) selectValue(v *ir.Value) {
	if r.selectX87(v) {
		return
	}
	result, ok := r.selectRule(v)
	if !ok {
		pass.Fail(v.Loc, "cannot generate code for %s of type %s", v.Op, v.Type)
	}
	if result.Kind == mir.Register {
		r.values[v.ID].reg = result.Reg
	}
}

func (r *selector) flush() {
	for i := len(r.batch) - 1; i >= 0; i-- {
		r.reversed = append(r.reversed, r.batch[i])
	}
	r.batch = r.batch[:0]
}

// finish replaces the placeholders, and settles the frame's needs.
func (r *selector) finish() {
	for _, b := range r.f.Blocks {
		for i := range b.Instrs {
			for reg := range b.Instrs[i].Reads() {
				for *reg&placeholder != 0 {
					*reg = r.values[*reg&^placeholder].reg
				}
			}
		}
	}
	frame := &r.f.Frame
	frame.Outgoing = alignUp(frame.Outgoing, max(frame.Align, stackAlign))
	for _, o := range r.outgoingUses {
		o.Imm *= frame.Outgoing
	}
}

// emit appends an instruction at the current width, and returns its first result.
// The results are new registers, and args are the other operands.
func (r *selector) emit(op mir.Opcode, args ...mir.Operand) mir.Operand {
	return r.emitAt(r.width, op, args...)
}

// emitAt is like emit with a width of its own. If args are all the operands, results too, it makes no register.
func (r *selector) emitAt(width uint8, op mir.Opcode, args ...mir.Operand) mir.Operand {
	descs := r.machine.Instrs[op].Operands
	var room [6]mir.Operand
	ops := room[:0]
	for _, d := range descs[:len(descs)-len(args)] {
		size := d.Width
		if size == 0 {
			size = width
		}
		ops = append(ops, mir.RegOp(r.f.NewVirtual(d.Class, max(size, 4))))
	}
	ops = append(ops, args...)
	for i := range ops {
		if ops[i].Role = descs[i].Role; ops[i].Kind == mir.Register {
			ops[i].Fixed = uint8(descs[i].Fixed)
		}
	}
	if r.add(op, width, ops...); len(descs) == len(args) {
		return mir.Operand{}
	}
	return mir.RegOp(ops[0].Reg)
}

// add appends an instruction whose operands are complete. The result is valid until the next one.
func (r *selector) add(op mir.Opcode, width uint8, ops ...mir.Operand) *mir.Instr {
	r.batch = append(r.batch, mir.Instr{Op: op, Width: width, Ops: r.f.Operands(ops...), Loc: r.loc})
	return r.last()
}

func (r *selector) last() *mir.Instr { return &r.batch[len(r.batch)-1] }

// second returns the second result of the instruction whose first was just returned.
func (r *selector) second(mir.Operand) mir.Operand { return mir.RegOp(r.last().Ops[1].Reg) }

func (*selector) nothing() mir.Operand { return mir.Operand{} }

func (r *selector) newRegister(t *ir.Type) mir.Operand {
	return mir.RegOp(r.f.NewVirtual(classOf(t), widthOf(t)))
}

// reg returns v in a register.
func (r *selector) reg(v *ir.Value) mir.Operand {
	if v.IsConst() {
		return r.constant(v)
	}
	state := &r.values[v.ID]
	switch {
	case state.slot != 0 && (v.Op == ir.OpAlloca || v.Op == ir.OpParam):
		return r.emitAt(8, LEA, mir.MemOp(state.slot))
	case isAsmGotoResult(v):
		return r.loadFrom(v.Type, r.asmGotoResult(v))
	case v.Op == ir.OpGEP && v.Arg(0).Op == ir.OpAlloca && r.isFrameOffset(v):
		return r.emitAt(8, LEA, r.address(v))
	}
	state.demanded = true
	return mir.RegOp(placeholder | mir.Reg(v.ID))
}

// regMem returns v in a register, or in memory that an operand of the current width may read.
func (r *selector) regMem(v *ir.Value) mir.Operand { return r.regMemAt(r.width, v) }

func (r *selector) regMemAt(width uint8, v *ir.Value) mir.Operand {
	if v.Op == ir.OpBitcast && v.HasOneUse() && classOf(v.Type) == classOf(v.Arg(0).Type) {
		v = v.Arg(0)
	}
	size := sizeOf(v.Type)
	switch {
	case size < width:
	case r.isFoldableLoad(v) && (width < vectorBytes || r.level >= 3 || max(v.Align(), analysis.KnownAlign(v.Pointer())) >= vectorBytes):
		return r.address(v.Pointer())
	case v.Op == ir.OpConstFloat && !v.IsZero():
		return r.pooled(v)
	}
	return r.reg(v)
}

// regImm returns v as an immediate, or else in a register.
func (r *selector) regImm(v *ir.Value) mir.Operand {
	if n, ok := r.imm(v); ok {
		return mir.ImmOp(n)
	}
	return r.reg(v)
}

// operand returns v as an immediate, in memory or in a register.
func (r *selector) operand(v *ir.Value) mir.Operand { return r.operandAt(r.width, v) }

func (r *selector) operandAt(width uint8, v *ir.Value) mir.Operand {
	if n, ok := r.imm(v); ok {
		return mir.ImmOp(n)
	}
	return r.regMemAt(width, v)
}

// imm extracts an integer constant that fits an instruction.
func (*selector) imm(v *ir.Value) (int64, bool) {
	if v.Op != ir.OpConstInt {
		return 0, false
	}
	n := intValue(v)
	return n, fitsInt32(n)
}

func (*selector) number(n int64) mir.Operand { return mir.ImmOp(n) }

// intValue returns an integer constant as a register holds it.
func intValue(v *ir.Value) int64 {
	if v.Type == ir.I1 {
		return int64(v.Uint())
	}
	return v.Int()
}

func fitsInt32(n int64) bool { return n == int64(int32(n)) }

func alignUp(n, align int64) int64 { return (n + align - 1) &^ (align - 1) }

// isFoldableLoad reports whether v is a load that the root may do itself.
func (r *selector) isFoldableLoad(v *ir.Value) bool {
	return v.Op == ir.OpLoad && v.HasOneUse() && v.IsSimple() && v.Block() == r.root.Block() &&
		r.values[v.ID].epoch == r.values[r.root.ID].epoch
}

// folded is the constraint that the root may do a load itself.
func (r *selector) folded(v *ir.Value) bool { return r.isFoldableLoad(v) }

// inMemory is the constraint that regMem finds v in memory.
func (r *selector) inMemory(v *ir.Value) bool {
	return r.isFoldableLoad(v) && sizeOf(v.Type) >= 4 || v.Op == ir.OpConstFloat
}

// isNear reports whether the root may compute v again: v is not in a colder place, such as outside its loop.
func (r *selector) isNear(v *ir.Value) bool {
	const slack = 1.5
	return v.Block() == r.root.Block() || r.freq.Of(r.root.Block()) <= slack*r.freq.Of(v.Block())
}

// home returns the slot of a value that lives in memory.
func (r *selector) home(v *ir.Value) mir.Operand {
	state := &r.values[v.ID]
	if state.slot == 0 {
		state.slot = r.f.NewSlot(mir.LocalSlot, v.Type.Size(), v.Type.Align())
	}
	state.demanded = true
	if v.Op == ir.OpPart && !v.Arg(0).IsConst() {
		r.values[v.Arg(0).ID].demanded = true
	}
	return mir.MemOp(state.slot)
}

func (r *selector) temporary(size int64) mir.Operand {
	return mir.MemOp(r.f.NewSlot(mir.LocalSlot, size, min(size, stackAlign)))
}

// pinned copies x by a move that no machine pass may touch.
func (r *selector) pinned(x *ir.Value) mir.Operand {
	result := r.newRegister(x.Type)
	r.add(mir.Copy, widthOf(x.Type), result.As(mir.Def), r.reg(x)).Volatile = true
	return result
}
