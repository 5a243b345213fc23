package regalloc

import (
	"slices"

	"gocc/ir"
	"gocc/mir"
)

// A location is a register, a slot or a constant, with the size and class of what it holds.
type location struct {
	reg      mir.Reg
	slot     mir.Ref
	constant *mir.Instr
	mir.Virtual
}

func (p place) location() location {
	switch {
	case p.bundle == nil:
		return location{reg: p.reg}
	case p.reg != mir.NoReg:
		return location{reg: p.reg, Virtual: p.bundle.Virtual}
	}
	return location{slot: p.bundle.slot, constant: p.bundle.constant, Virtual: p.bundle.Virtual}
}

func (l location) is(other location) bool {
	return l.reg == other.reg && l.slot == other.slot && l.constant == other.constant
}

func (l location) operand() mir.Operand {
	switch {
	case l.reg != mir.NoReg:
		return mir.RegOp(l.reg)
	case l.constant != nil:
		return l.constant.Ops[1]
	}
	return mir.MemOp(l.slot)
}

// A transfer is a move between locations.
type transfer struct {
	to, from location
}

// scratchSlots are made on demand, for when a parallel move finds no free register.
type scratchSlots struct {
	cycle, borrowed mir.Ref
}

// A sequencer turns moves that happen at once into instructions.
type sequencer struct {
	a   *allocator
	out []mir.Instr
	loc ir.Loc
	// busy is the registers that hold something around the moves.
	busy     mir.RegSet
	scratch  scratchSlots
	parallel parallelMove
}

// sequence emits the transfers, which it consumes, at position p.
func (s *sequencer) sequence(p position, pending []transfer) {
	s.busy = s.a.occupied.busy.within(segment{max(p-1, 0), nextInstr(p)})
	for _, t := range pending {
		s.busy |= mir.SetOf(t.to.reg, t.from.reg)
	}
	pending = slices.DeleteFunc(pending, func(t transfer) bool { return t.to.is(t.from) })
	if len(pending) == 1 {
		s.emit(pending[0])
		return
	}
	s.parallel.start(pending)
	s.emitReady()
	// Only cycles remain. Setting one value aside opens one of them.
	for i, t := range pending {
		if s.parallel.isDone(i) {
			continue
		}
		aside := s.temporary(t.from.Virtual)
		s.emit(transfer{aside, t.from})
		s.parallel.redirect(i, aside)
		s.busy |= mir.SetOf(aside.reg)
		s.emitReady()
	}
}

func (s *sequencer) emitReady() {
	for s.parallel.hasReady() {
		s.emit(s.parallel.take())
	}
}

func (s *sequencer) freeRegister(class mir.Class, barred mir.RegSet) mir.Reg {
	for r := range (s.a.allowed[class] & s.a.touched &^ s.busy &^ barred).All() {
		return r
	}
	return mir.NoReg
}

// temporary returns a location that nothing else uses.
func (s *sequencer) temporary(v mir.Virtual) location {
	if r := s.freeRegister(v.Class, 0); r != mir.NoReg {
		return location{reg: r, Virtual: v}
	}
	return location{slot: s.scratchSlot(&s.scratch.cycle), Virtual: v}
}

func (s *sequencer) scratchSlot(slot *mir.Ref) mir.Ref {
	if *slot == 0 {
		var size int64
		for _, class := range s.a.f.Target.Classes {
			size = max(size, int64(class.Size))
		}
		*slot = s.a.newSlot(size)
	}
	return *slot
}

func (s *sequencer) emit(t transfer) {
	f := s.a.f
	to := t.to.operand().As(mir.Def)
	switch constant := t.from.constant; {
	case constant != nil && f.Desc(constant).Barred.Has(t.to.reg):
		s.emitThroughRegister(t)
	case constant != nil && (t.to.reg != mir.NoReg || s.canStore(constant, t.to.Size)):
		again := f.Clone(constant)
		again.Ops[0], again.Loc, again.Note = to, s.loc, 0
		s.out = append(s.out, again)
	case t.to.reg == mir.NoReg && t.from.reg == mir.NoReg:
		s.emitThroughRegister(t)
	default:
		width := t.from.Size
		if t.to.reg == mir.NoReg {
			width = t.to.Size // a reload reads the whole slot
		}
		s.out = append(s.out, mir.Instr{Op: mir.Copy, Width: width, Ops: f.Operands(to, t.from.operand()), Loc: s.loc})
	}
}

// canStore reports whether a constant's definition can write a slot of the given size directly.
func (s *sequencer) canStore(constant *mir.Instr, size uint8) bool {
	d := s.a.f.Desc(constant)
	return d.Is(mir.Move) && d.Operands[0].Kinds&mir.Memory != 0 && constant.Ops[1].Kind == mir.Immediate && constant.Width == size
}

// emitThroughRegister does a transfer that no one instruction can. If no register is free, it borrows one.
func (s *sequencer) emitThroughRegister(t transfer) {
	var barred mir.RegSet
	if t.from.constant != nil {
		barred = s.a.f.Desc(t.from.constant).Barred
	}
	via := location{reg: s.freeRegister(t.to.Class, barred), Virtual: t.from.Virtual}
	if via.reg == mir.NoReg {
		class := &s.a.f.Target.Classes[t.to.Class]
		whole := mir.Virtual{Class: t.to.Class, Size: class.Size}
		via.reg = class.Order[0]
		victim, saved := location{reg: via.reg, Virtual: whole}, location{slot: s.scratchSlot(&s.scratch.borrowed), Virtual: whole}
		s.emit(transfer{saved, victim})
		defer s.emit(transfer{victim, saved})
	}
	s.emit(transfer{via, t.from})
	s.emit(transfer{t.to, via})
}
