package sanitize

import (
	"slices"

	"gocc/ir"
	"gocc/midend/internal/match"
)

// A stack is what a function keeps in its frame that a wrong pointer could be made from.
type stack struct {
	f       *ir.Func
	exposed []*ir.Value // static slots
	dynamic []*ir.Value // variable length arrays, and the results of alloca()
	// scoped says, by ID, which exposed slots may be touched only between their lifetime markers.
	scoped []bool
	// pinned says that the frame must be on the real stack, since setjmp or assembly may depend on it.
	pinned bool
}

func surveyStack(f *ir.Func) *stack {
	s := &stack{f: f, scoped: make([]bool, f.NumValues())}
	markersAreClear := true
	for v := range f.Instrs() {
		switch {
		case v.IsStaticAlloca():
			if v.AllocaSize() > 0 && isExposed(v) {
				s.exposed = append(s.exposed, v)
			}
		case v.Op == ir.OpAlloca:
			s.dynamic = append(s.dynamic, v)
		case match.IsLifetime(v):
			markersAreClear = markersAreClear && (v.Arg(0).Op == ir.OpAlloca || v.Arg(0).IsConst())
		case v.Op.IsCall():
			s.pinned = s.pinned || v.CallHas(ir.ReturnsTwice) || v.Arg(0).Op == ir.OpInlineAsm
		}
	}
	for _, slot := range s.exposed {
		for user := range slot.Users() {
			s.scoped[slot.ID] = s.scoped[slot.ID] || markersAreClear && user.Op == ir.OpLifetimeStart
		}
	}
	return s
}

func (s *stack) isScoped(variable *ir.Value) bool {
	return variable.Op == ir.OpAlloca && s.scoped[variable.ID]
}

// isExposed reports whether p, which points into a variable, is used for anything but accesses that stay inside that.
func isExposed(p *ir.Value) bool {
	for use := range p.Uses() {
		var safe bool
		switch user := use.User(); {
		case match.IsLifetime(user):
			safe = true
		case user.Op == ir.OpGEP:
			safe = user.Type == ir.Ptr && !isExposed(user)
		case user.Op == ir.OpLoad, user.Op == ir.OpStore && use.Index() == 1:
			safe = variableAround(p, user.AccessType().StoreSize()) != nil
		case isBlockOperation(user):
			safe = user.Arg(2).Op == ir.OpConstInt && variableAround(p, user.Arg(2).Int()) != nil
		}
		if !safe {
			return true
		}
	}
	return false
}

// copyExposedParameters moves the records that are passed in memory to slots, which can have red zones.
func copyExposedParameters(f *ir.Func) {
	for i, param := range f.Params {
		attrs := f.Attrs.Param(i)
		if attrs.Flags&ir.ByVal == 0 || !isExposed(param) {
			continue
		}
		b := ir.Before(f.Entry().First())
		slot := b.Alloca(attrs.Type, max(attrs.Align, attrs.Type.Align()))
		slot.Name = param.Name
		for user := range param.Users() {
			user.Flags &^= ir.Tail
		}
		param.ReplaceUses(slot)
		b.Copy(ir.OpMemcpy, slot, 1, param, 1, i64(attrs.Type.Size()))
		moveDebugRecords(f, param, slot, false)
	}
}

func moveDebugRecords(f *ir.Func, from, to *ir.Value, indirect bool) {
	for i := range f.DebugRecords {
		if record := &f.DebugRecords[i]; record.Address == from {
			record.Address, record.Indirect = to, record.Indirect || indirect
		}
	}
}

// guard puts red zones around all that is in s.
func (s *stack) guard() {
	if len(s.dynamic) > 0 {
		s.guardDynamicSlots()
	}
	if len(s.exposed) > 0 {
		newFrame(s).build()
	}
}

// guardDynamicSlots has the runtime mark the space around each block as it is made, and clear it as the stack is cut back.
func (s *stack) guardDynamicSlots() {
	base := ir.Before(afterSlots(s.f)).Emit(ir.OpStackSave, 0, ir.Ptr)
	clearUpTo := func(pos, limit *ir.Value) {
		b := ir.Before(pos)
		call(b, "__asan_allocas_unpoison", ir.Void, b.Emit(ir.OpStackSave, 0, ir.Ptr), limit)
	}
	for v := range s.f.Instrs() {
		if v.Op == ir.OpStackRestore {
			clearUpTo(v, v.Arg(0))
		}
	}
	for _, exit := range exits(s.f) {
		clearUpTo(exit, base)
	}
	for _, slot := range s.dynamic {
		b, left := ir.Before(slot), max(slot.Align(), redZoneUnit)
		size := b.Binary(ir.OpMul, 0, b.Resize(slot.Arg(0), ir.I64, false), i64(slot.ElemType.Size()))
		// On the right, the block is filled up to a whole unit, and one more unit follows.
		padded := b.Binary(ir.OpAdd, 0, size, i64(left+2*redZoneUnit-1))
		block := b.PtrAdd(0, b.AllocaArray(ir.I8, b.Binary(ir.OpAnd, 0, padded, i64(-redZoneUnit)), left), left)
		call(b, "__asan_alloca_poison", ir.Void, block, size)
		for _, marker := range lifetimeMarkers(slot) {
			marker.Erase()
		}
		slot.Replace(block)
	}
}

func lifetimeMarkers(slot *ir.Value) []*ir.Value {
	return slices.DeleteFunc(slices.Collect(slot.Users()), func(user *ir.Value) bool { return !match.IsLifetime(user) })
}
