// Package scalar holds the function passes that work on values and memory
// accesses, and mostly leave the control flow alone.
package scalar

import (
	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/analysis"
	"gocc/midend/internal/edit"
	"gocc/midend/internal/match"
)

// Mem2Reg turns the stack slots that are only loaded and stored whole into SSA values:
//
//	store i32 %a, ptr %x
//	%v = load i32, ptr %x   =>   ret i32 %a
//	ret i32 %v
//
// It puts a phi at the iterated dominance frontier of a slot's stores wherever the
// slot is live (Cytron et al., "Efficiently Computing Static Single Assignment
// Form and the Control Dependence Graph", 1991).
type Mem2Reg struct {
	pass.Parallel
	pass.Idempotent
	// KeepStores replaces only the loads. Every write to a slot stays, made volatile, so a debugger finds each variable there.
	KeepStores bool
}

func (p Mem2Reg) Params() string {
	if p.KeepStores {
		return "keep-stores"
	}
	return ""
}

func (Mem2Reg) Name() string { return "mem2reg" }

func (p Mem2Reg) Run(f *ir.Func, am *pass.FunctionAnalyses) pass.Preserved {
	if p.KeepStores {
		promoteSlots(f, am, true)
		pinWrites(f)
		return pass.Preserve(analysis.CFG)
	}
	changed := false
	// A slot whose address was kept in a promoted slot may be promotable in turn.
	for range maxSlotRounds {
		if !promoteSlots(f, am, false) {
			break
		}
		changed = true
	}
	return pass.PreserveIf(changed, analysis.CFG)
}

func pinWrites(f *ir.Func) {
	for v := range f.Instrs() {
		if isPlainWrite(v) && analysis.UnderlyingObject(analysis.LocationOf(v).Pointer).Op == ir.OpAlloca {
			v.Flags |= ir.Volatile
		}
	}
}

// maxSlotRounds bounds the levels of pointers to local variables that one run sees through.
const maxSlotRounds = 6

func isPromotable(slot *ir.Value) bool {
	if slot.Op != ir.OpAlloca || !slot.Arg(0).IsOne() {
		return false
	}
	for use := range slot.Uses() {
		user := use.User()
		accesses := user.Op == ir.OpLoad || user.Op == ir.OpStore && use.Index() == 1
		// An atomic access is as good as any, since no other thread can have the address. A volatile one must survive a longjmp.
		isWhole := accesses && !user.Has(ir.Volatile) && user.AccessType() == slot.ElemType
		if !isWhole && !match.IsLifetime(user) {
			return false
		}
	}
	return true
}

// promoteSlots promotes the slots that can be, and reports whether there were any.
func promoteSlots(f *ir.Func, am *pass.FunctionAnalyses, keepsStores bool) bool {
	var slots []*ir.Value
	for v := range f.Entry().Instrs() {
		if isPromotable(v) {
			slots = append(slots, v)
		}
	}
	if slots == nil {
		return false
	}
	p := promotion{dom: analysis.DomTree.Result(f, am), slots: slots, keepsStores: keepsStores, slotOf: make([]int32, f.NumValues())}
	p.marks = make([]blockMarks, f.NumBlocks())
	for i, slot := range slots {
		p.slotOf[slot.ID] = int32(i + 1)
	}
	if !keepsStores {
		p.findResidents(f)
	}
	p.firstPhi = int32(f.NumValues())
	for i := range slots {
		p.placePhis(int32(i + 1))
	}
	p.rename()
	p.finish()
	am.Count("stack slots promoted", len(slots))
	return true
}

// A promotion numbers its slots from 1.
type promotion struct {
	dom         *analysis.Dominators
	frontiers   [][]*ir.Block
	slots       []*ir.Value
	slotOf      []int32 // by the ID of a slot or of a phi made for one
	firstPhi    int32
	keepsStores bool
	phis        []*ir.Value
	marks       []blockMarks
	residents   [][]ir.Piece // by number: the source variables that live in a slot; nil without any

	defining, work []*ir.Block
}

// blockMarks hold, for each fact about a block, the number of the last slot that it was true of.
type blockMarks struct {
	accessed, defines, liveIn, merges int32
	firstAccess                       *ir.Value
}

func (p *promotion) findResidents(f *ir.Func) {
	for _, record := range f.DebugRecords {
		slot := record.Address
		if slot.Op != ir.OpAlloca || p.slotOf[slot.ID] == 0 || record.Indirect || !fills(slot.ElemType, record) {
			continue
		}
		if p.residents == nil {
			p.residents = make([][]ir.Piece, len(p.slots)+1)
		}
		n := p.slotOf[slot.ID]
		p.residents[n] = append(p.residents[n], record.Piece())
	}
}

// fills reports whether a value of type t has all the bytes that record describes.
func fills(t *ir.Type, record ir.DebugRecord) bool { return t.Size() >= sizeOf(record) }

func sizeOf(record ir.DebugRecord) int64 {
	if record.Size == 0 && record.Variable.Type != nil {
		return record.Variable.Type.Size
	}
	return record.Size
}

// bind tells a debugger that what lives in slot n has a value from the instruction at on.
func (p *promotion) bind(n int32, at, value *ir.Value) {
	if p.residents == nil {
		return
	}
	for _, piece := range p.residents[n] {
		if at.Op == ir.OpPhi {
			at.Block().BindFirst(piece, ir.FormulaOf(value))
		} else {
			ir.Before(at).Bind(piece, ir.FormulaOf(value))
		}
	}
}

func (p *promotion) placePhis(n int32) {
	slot := p.slots[n-1]
	p.defining, p.work = p.defining[:0], p.work[:0]
	for user := range slot.Users() {
		b := user.Block()
		marks := &p.marks[b.ID]
		if user.Op == ir.OpLifetimeEnd {
			continue
		}
		if marks.accessed != n {
			marks.accessed = n
			marks.firstAccess = user
			p.work = append(p.work, b)
		} else if user.ComesBefore(marks.firstAccess) {
			marks.firstAccess = user
		}
		if user.Op != ir.OpLoad && marks.defines != n {
			marks.defines = n
			p.defining = append(p.defining, b)
		}
	}
	readers := p.work[:0]
	for _, b := range p.work {
		if marks := &p.marks[b.ID]; marks.firstAccess.Op == ir.OpLoad {
			marks.liveIn = n
			readers = append(readers, b)
		}
	}
	if len(readers) > 0 && !p.reachedByOneDefinition(readers) {
		p.markLive(n, readers)
		p.addPhis(n)
	}
}

func (p *promotion) reachedByOneDefinition(readers []*ir.Block) bool {
	if len(p.defining) != 1 {
		return len(p.defining) == 0
	}
	for _, b := range readers {
		if b == p.defining[0] || !p.dom.Dominates(p.defining[0], b) {
			return false
		}
	}
	return true
}

func (p *promotion) markLive(n int32, work []*ir.Block) {
	for len(work) > 0 {
		b := work[len(work)-1]
		work = work[:len(work)-1]
		for _, pred := range b.Preds() {
			if marks := &p.marks[pred.ID]; marks.liveIn != n && marks.defines != n {
				marks.liveIn = n
				work = append(work, pred)
			}
		}
	}
	p.work = work
}

func (p *promotion) addPhis(n int32) {
	if p.frontiers == nil {
		p.frontiers = p.dom.Frontiers()
	}
	slot := p.slots[n-1]
	for i := 0; i < len(p.defining); i++ {
		for _, join := range p.frontiers[p.defining[i].ID] {
			if marks := &p.marks[join.ID]; marks.merges != n && marks.liveIn == n {
				phi := join.NewPhi(slot.ElemType)
				phi.Name, marks.merges = slot.Name, n
				p.phis = append(p.phis, phi)
				p.slotOf = append(p.slotOf, n)
				p.defining = append(p.defining, join)
			}
		}
	}
}

// accessed returns the number of the slot that an instruction reads, writes or merges, or 0.
func (p *promotion) accessed(v *ir.Value) int32 {
	switch v.Op {
	case ir.OpPhi:
		return p.slotOf[v.ID]
	case ir.OpLoad, ir.OpStore, ir.OpLifetimeStart, ir.OpLifetimeEnd:
		if slot := v.Pointer(); slot.Op == ir.OpAlloca {
			return p.slotOf[slot.ID]
		}
	}
	return 0
}

// rename walks the dominator tree with the current value of each slot.
func (p *promotion) rename() {
	current := valueTables.get(len(p.slots) + 1)
	defer valueTables.put(current)
	for i, slot := range p.slots {
		current.values[i+1] = ir.Undef(slot.ElemType)
	}
	for _, b := range p.dom.Preorder {
		current.enter(p.dom.Depth(b))
		for v := range b.Instrs() {
			n := p.accessed(v)
			switch {
			case n == 0 || v.Op == ir.OpLifetimeEnd:
			case v.Op == ir.OpPhi:
				current.set(n, v)
				p.bind(n, v, v)
			case v.Op == ir.OpLoad:
				v.Replace(current.values[n])
			case v.Op == ir.OpStore:
				current.set(n, v.Arg(0))
				p.bind(n, v, v.Arg(0))
				if !p.keepsStores {
					v.Erase()
				}
			default:
				p.bind(n, v, nil)
				current.set(n, ir.Undef(p.slots[n-1].ElemType))
			}
		}
		for i, succ := range b.Succs() {
			for phi := succ.First(); phi.ID >= p.firstPhi; phi = phi.Next() {
				phi.SetArg(b.SuccSlot(i), current.values[p.slotOf[phi.ID]])
			}
		}
	}
}

// finish erases the slots, with their markers and unreachable accesses, and the phis that merge one value.
func (p *promotion) finish() {
	for _, slot := range p.slots {
		if p.keepsStores {
			break
		}
		for slot.HasUses() {
			slot.FirstUse().User().Erase()
		}
		slot.Erase()
	}
	for _, phi := range p.phis {
		if only := edit.OnlyIncoming(phi); only != nil {
			phi.Replace(only)
		}
	}
}
