package isel

import (
	"gocc/ir"
	"gocc/mir"
)

type valueState struct {
	// reg holds the value. It may be another value's placeholder.
	reg mir.Reg
	// slot is that of a static alloca, or where a value that no register holds is kept.
	slot mir.Ref
	// addressSlot holds the address of a static alloca that has no slot.
	addressSlot mir.Ref
	// epoch counts the writes to memory that precede the instruction.
	epoch    int32
	demanded bool
}

// placeholder is set in a register that stands for a value, by its ID, that is not selected yet.
const placeholder mir.Reg = 1 << 30

// Reg returns v in a register.
func (s *Selector) Reg(v *ir.Value) mir.Operand {
	if fresh, ok := s.machine.Rematerialize(v); ok {
		return fresh
	}
	s.Demand(v)
	return mir.RegOp(placeholder | mir.Reg(v.ID))
}

// Demand makes sure that the instruction v gets selected, or the parameter v received.
func (s *Selector) Demand(v *ir.Value) { s.values[v.ID].demanded = true }

// IsDemanded reports whether anything selected so far needs v.
func (s *Selector) IsDemanded(v *ir.Value) bool { return s.values[v.ID].demanded }

// Bind says which register holds v. It may be one that [Selector.Reg] returned for another value.
func (s *Selector) Bind(v *ir.Value, reg mir.Operand) { s.values[v.ID].reg = reg.Reg }

// Bound returns the register that v has been bound to.
func (s *Selector) Bound(v *ir.Value) mir.Operand { return mir.RegOp(s.values[v.ID].reg) }

// BindParts says which registers hold the parts of v.
func (s *Selector) BindParts(v *ir.Value, regs ...mir.Operand) {
	for i, part := range s.PartValues(v) {
		if part != nil {
			s.Bind(part, regs[i])
		}
	}
}

func (s *Selector) resolvePlaceholders() {
	for _, b := range s.F.Blocks {
		for i := range b.Instrs {
			for reg := range b.Instrs[i].Reads() {
				*reg = s.resolve(*reg)
			}
		}
	}
}

func (s *Selector) resolve(reg mir.Reg) mir.Reg {
	for reg&placeholder != 0 {
		reg = s.values[reg&^placeholder].reg
	}
	return reg
}

// NewRegister returns a new register for a value of a legal type.
func (s *Selector) NewRegister(t *ir.Type) mir.Operand {
	kind := s.machine.Register(t)
	return mir.RegOp(s.F.NewVirtual(kind.Class, kind.Size))
}

// Receive returns the result operand for a value of type t that arrives in reg. The value v may be nil.
func (s *Selector) Receive(v *ir.Value, t *ir.Type, reg mir.Reg) mir.Operand {
	o := s.NewRegister(t).As(mir.Def).In(reg)
	if v != nil {
		s.Bind(v, o)
	}
	return o
}

// Pinned copies x by a move that no machine pass may touch.
func (s *Selector) Pinned(x *ir.Value) mir.Operand {
	result := s.NewRegister(x.Type)
	s.Add(mir.Copy, s.machine.Register(x.Type).Size, result.As(mir.Def), s.Reg(x)).Volatile = true
	return result
}

// Slot returns the slot that belongs to an instruction or parameter, or 0.
func (s *Selector) Slot(v *ir.Value) mir.Ref { return s.values[v.ID].slot }

// SetSlot gives a slot to an instruction or parameter.
func (s *Selector) SetSlot(v *ir.Value, slot mir.Ref) { s.values[v.ID].slot = slot }

// CreateSlots gives each static alloca a slot, in order. A frame that grows is addressed from the frame pointer,
// which has no more than the given alignment; there an alloca that needs more is left to be allocated like a dynamic one.
// It gets a slot for its address, where a debugger can find it.
func (s *Selector) CreateSlots(pointerAlign int64) {
	s.F.Frame.Slots = make([]mir.Slot, 0, s.allocas)
	for v := range s.F.IR.Entry().Instrs() {
		switch {
		case !v.IsStaticAlloca():
		case v.Align() <= pointerAlign || !s.F.Frame.Dynamic:
			s.SetSlot(v, s.F.NewSlot(mir.LocalSlot, v.AllocaSize(), v.Align()))
		default:
			s.values[v.ID].addressSlot = s.F.NewSlot(mir.LocalSlot, ir.Ptr.Size(), ir.Ptr.Align())
		}
	}
}

// AddressSlot returns the slot in which the target is to store the address of an alloca, or 0.
func (s *Selector) AddressSlot(v *ir.Value) mir.Ref {
	if v == nil || v.Op != ir.OpAlloca {
		return 0
	}
	return s.values[v.ID].addressSlot
}

// SlotAt returns the slot whose address v is, or 0. The value may be nil.
func (s *Selector) SlotAt(v *ir.Value) mir.Ref {
	if v != nil && (v.Op == ir.OpAlloca || v.Op == ir.OpParam && v.Type == ir.Ptr) {
		return s.Slot(v)
	}
	return 0
}

// LocateVariables notes in each slot the source variables that live there.
func (s *Selector) LocateVariables() {
	for i, record := range s.F.IR.DebugRecords {
		ref := s.SlotAt(record.Address)
		if pointer := s.AddressSlot(record.Address); pointer != 0 && !record.Indirect {
			ref = pointer
			s.F.IR.DebugRecords[i].Indirect = true
		}
		if ref != 0 {
			slot := s.F.Slot(ref)
			slot.Variables = append(slot.Variables, i)
		}
	}
}

// IsFoldableLoad reports whether v is a load that the root may do itself. That moves the load down
// to the root, which is safe if nothing between them may write memory, and is the only load if v has no other use.
func (s *Selector) IsFoldableLoad(v *ir.Value) bool {
	return v.Op == ir.OpLoad && v.HasOneUse() && v.IsSimple() && v.Block() == s.Root.Block() &&
		s.values[v.ID].epoch == s.values[s.Root.ID].epoch
}

// IsNear reports whether the root may compute v again: v is not in a colder place, such as outside its loop.
func (s *Selector) IsNear(v *ir.Value) bool {
	const slack = 1.5
	return v.Block() == s.Root.Block() || s.freq.Of(s.Root.Block()) <= slack*s.freq.Of(v.Block())
}
