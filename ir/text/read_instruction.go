package text

import (
	"sync"

	"gocc/ir"
)

// opcodes maps the name of each instruction and intrinsic to its opcode.
var opcodes = sync.OnceValue(func() map[string]ir.Op {
	byName := map[string]ir.Op{}
	for _, op := range ir.Ops() {
		if op.IsInstruction() {
			byName[op.String()] = op
		}
	}
	byName["ptrtoaddr"] = ir.OpPtrToInt // which promises less
	return byName
})

// instruction reads one instruction. It returns nil for one that is dropped.
func (r *reader) instruction() *ir.Value {
	tail := r.flags(tailFlags)
	op, ok := opcodes()[r.word()]
	switch {
	case r.word() == "":
		r.fail("expected an instruction; a block must end in a terminator")
	case r.acceptWord("va_arg"):
		return r.vaArg()
	case !ok || op.IsIntrinsic():
		r.fail("unknown or unsupported instruction '%s'", r.word())
	}
	r.next()
	switch {
	case op.IsCall():
		return r.call(op, tail)
	case op.IsTerminator():
		return r.terminator(op)
	case op == ir.OpGEP:
		return r.gep(&r.build, r.flags(gepFlags))
	case op.ConcernsMemory():
		return r.memoryInstruction(op)
	case op.MovesMembers():
		return r.memberInstruction(op)
	}
	return r.computation(op, r.flags(operatorFlags))
}

func (r *reader) flags(spellings words[ir.Flags]) (set ir.Flags) {
	for flag := spellings.find(r.word()); flag != 0; flag = spellings.find(r.word()) {
		r.next()
		set |= flag
	}
	return set
}

// choice reads the word for one of the values from first to last.
func choice[T interface {
	~uint8
	String() string
}](r *reader, first, last T, what string) T {
	for value := first; value <= last; value++ {
		if r.acceptWord(value.String()) {
			return value
		}
	}
	r.fail("expected %s", what)
	return first
}

func (r *reader) predicate(op ir.Op) ir.Pred {
	if op == ir.OpICmp {
		return choice(r, ir.EQ, ir.SGE, "an integer predicate")
	}
	return choice(r, ir.FFalse, ir.FTrue, "a floating-point predicate")
}

// nextOperand reads a comma and a typed value.
func (r *reader) nextOperand() *ir.Value {
	r.expect(',')
	return r.typedValue()
}

// pair reads two values of one type, which is written once.
func (r *reader) pair() (x, y *ir.Value) {
	x = r.typedValue()
	r.expect(',')
	return x, r.value(x.Type)
}

func (r *reader) computation(op ir.Op, flags ir.Flags) *ir.Value {
	b := &r.build
	switch {
	case op.IsBinary():
		x, y := r.pair()
		return b.Binary(op, flags, x, y)
	case op == ir.OpICmp || op == ir.OpFCmp:
		pred := r.predicate(op)
		x, y := r.pair()
		v := b.Cmp(pred, x, y)
		v.Flags = flags
		return v
	case op.IsCast():
		x := r.typedValue()
		r.expectWord("to")
		t := r.valueType()
		if op == ir.OpBitcast && x.Type == t && t.Scalar() == ir.Ptr {
			return r.identity(x)
		}
		return b.Emit(op, flags, t, x)
	case op == ir.OpSelect:
		condition := r.typedValue()
		r.expect(',')
		x, y := r.typedPair()
		return b.Emit(op, flags, x.Type, condition, x, y)
	case op == ir.OpPhi:
		return r.phi(flags)
	case op == ir.OpLandingPad:
		t := r.valueType()
		isCleanup := r.acceptWord("cleanup")
		var clauses []*ir.Value
		for r.acceptWord("catch") || r.acceptWord("filter") {
			clauses = append(clauses, r.constant(r.valueType()))
		}
		pad := b.Emit(op, 0, t, clauses...)
		pad.SetCleanup(isCleanup)
		return pad
	}
	x := r.typedValue()
	return b.Emit(op, flags, x.Type, x)
}

// identity returns an instruction that will be replaced by x, which may as yet
// be a stand-in.
func (r *reader) identity(x *ir.Value) *ir.Value {
	v := r.build.Emit(ir.OpFreeze, 0, x.Type, x)
	r.identities = append(r.identities, v)
	return v
}

// memberInstruction reads an operation on the parts of a vector or aggregate.
func (r *reader) memberInstruction(op ir.Op) *ir.Value {
	b, at, x := &r.build, r.tok.start, r.typedValue()
	if op != ir.OpExtractValue && op != ir.OpInsertValue && !x.Type.IsVector() {
		r.failAt(at, "expected a vector")
	}
	switch op {
	case ir.OpExtractElement:
		return b.ExtractElement(x, r.nextOperand())
	case ir.OpInsertElement:
		return b.InsertElement(x, r.nextOperand(), r.nextOperand())
	case ir.OpShuffleVector:
		return b.Shuffle(x, r.nextOperand(), r.mask(2*x.Type.Len))
	case ir.OpExtractValue:
		return b.ExtractValue(x, r.indices(x.Type)...)
	}
	return b.InsertValue(x, r.nextOperand(), r.indices(x.Type)...)
}

func (r *reader) mask(limit int) []int {
	r.expect(',')
	at, v := r.tok.start, r.constant(r.valueType())
	if !v.Type.IsVector() || v.Type.Elem != ir.I32 {
		r.failAt(at, "a shuffle's mask must be a vector of i32")
	}
	mask := make([]int, v.Type.Len)
	for i := range mask {
		switch lane := v.Member(i); {
		case lane.IsUndefined():
			mask[i] = -1
		case lane.Op != ir.OpConstInt || lane.Uint() >= uint64(limit):
			r.failAt(at, "lane %d of the mask is out of range", i)
		default:
			mask[i] = int(lane.Uint())
		}
	}
	return mask
}

// indices reads a path into an aggregate of type t.
func (r *reader) indices(t *ir.Type) []int {
	var path []int
	r.expect(',')
	for more := true; more; more = r.moreOperands() {
		at, i := r.tok.start, int(r.count())
		if !t.IsAggregate() || i >= t.NumMembers() {
			r.failAt(at, "type '%s' has no member %d", t, i)
		}
		path, t = append(path, i), t.Member(i)
	}
	return path
}

// pointer reads a typed value that must be an address.
func (r *reader) pointer() *ir.Value {
	r.expectType(ir.Ptr)
	return r.value(ir.Ptr)
}

// endOfResultType reads the comma after the type that starts a load or a getelementptr.
func (r *reader) endOfResultType() {
	if r.is(localName) || r.is(globalName) {
		r.fail("expected ','; since LLVM 3.7, the type that is pointed to comes before the pointer")
	}
	r.expect(',')
}

func (r *reader) gep(b *ir.Builder, flags ir.Flags) *ir.Value {
	elem := r.valueType()
	r.endOfResultType()
	at, pointer := r.tok.start, r.typedValue()
	if pointer.Type.Scalar() != ir.Ptr {
		r.failAt(at, "expected a pointer")
	}
	var indices []*ir.Value
	for t := elem; r.moreOperands(); {
		r.acceptWord("inrange")
		at, index := r.tok.start, r.typedValue()
		switch field := index.Splat(); {
		case !index.Type.Scalar().IsInt():
			r.failAt(at, "an index must be an integer")
		case len(indices) == 0:
		case t.Elem != nil:
			t = t.Elem
		case field.Op != ir.OpConstInt || field.Uint() >= uint64(len(t.Fields)):
			r.failAt(at, "this is not the index of a member of type '%s'", t)
		default:
			t = t.Fields[field.Uint()]
		}
		indices = append(indices, index)
	}
	return b.GEP(flags, elem, pointer, indices...)
}

func (r *reader) memoryInstruction(op ir.Op) *ir.Value {
	b := &r.build
	atomic := r.acceptWord("atomic")
	flags := r.flags(accessFlags)
	ordering := func() ir.Ordering {
		if r.acceptWord("syncscope") {
			r.expect('(')
			if r.expect(stringToken).text == "singlethread" {
				flags |= ir.SingleThread
			}
			r.expect(')')
		}
		return choice(r, ir.Unordered, ir.SeqCst, "an atomic ordering")
	}
	var v *ir.Value
	switch op {
	case ir.OpAlloca:
		t, count := r.valueType(), ir.ConstInt(ir.I32, 1)
		if r.is(',') && r.peek().text != "align" && r.moreOperands() {
			count = r.typedValue()
		}
		v = b.AllocaArray(t, count, t.Align())
	case ir.OpLoad:
		t := r.valueType()
		r.endOfResultType()
		v = b.Load(t, r.pointer(), t.Align())
	case ir.OpStore:
		value := r.typedValue()
		r.expect(',')
		v = b.Store(value, r.pointer(), value.Type.Align())
	case ir.OpFence:
		v = b.Fence(ordering())
	case ir.OpCmpXchg:
		v = b.CmpXchg(r.pointer(), r.nextOperand(), r.nextOperand(), ordering(), ordering())
	case ir.OpAtomicRMW:
		v = b.AtomicRMW(choice(r, ir.RMWXchg, ir.RMWFMin, "a supported atomic operation"), r.pointer(), r.nextOperand(), ordering())
	}
	if atomic {
		v.Ordering = ordering()
	}
	v.Flags = flags
	if r.moreOperands() {
		r.expectWord("align")
		v.SetAlign(r.alignment())
	}
	return v
}

// vaArg expands va_arg, which has no opcode, for a va_list of the System V ABI (3.5.7).
func (r *reader) vaArg() *ir.Value {
	const slot, overflowArea, saveArea = 8, 8, 16
	b, list := &r.build, r.pointer()
	r.expect(',')
	at, t := r.tok.start, r.valueType()
	cursor, size, end := list, int64(slot), int64(6*slot)
	switch {
	case t.Bits > 64 || t.IsAggregate() || t.IsVector():
		r.failAt(at, "va_arg of type '%s' is not supported", t)
	case t.IsFloat():
		cursor, size, end = b.PtrAdd(0, list, 4), 2*slot, end+8*2*slot
	}
	offset, stackCursor := b.Load(ir.I32, cursor, 4), b.PtrAdd(0, list, overflowArea)
	inRegister := b.GEP(0, ir.I8, b.Load(ir.Ptr, b.PtrAdd(0, list, saveArea), slot), offset)
	onStack, fits := b.Load(ir.Ptr, stackCursor, slot), b.Cmp(ir.ULT, offset, ir.ConstInt(ir.I32, end))
	b.Store(b.Select(fits, b.Binary(ir.OpAdd, 0, offset, ir.ConstInt(ir.I32, size)), offset), cursor, 4)
	b.Store(b.Select(fits, onStack, b.PtrAdd(0, onStack, slot)), stackCursor, slot)
	return b.Load(t, b.Select(fits, inRegister, onStack), slot)
}

func (r *reader) targets() []*ir.Block {
	var blocks []*ir.Block
	r.expect('[')
	r.list(']', func() { blocks = append(blocks, r.target()) })
	return blocks
}

func (r *reader) nextTarget() *ir.Block {
	r.expect(',')
	return r.target()
}

func (r *reader) terminator(op ir.Op) *ir.Value {
	b := &r.build
	switch op {
	case ir.OpRet:
		result := r.function.Type.Result
		r.expectType(result)
		if result == ir.Void {
			return b.Ret(nil)
		}
		return b.Ret(r.value(result))
	case ir.OpBr, ir.OpCondBr:
		if r.word() == "label" {
			return b.Br(r.target())
		}
		r.expectType(ir.I1)
		return b.CondBr(r.value(ir.I1), r.nextTarget(), r.nextTarget())
	case ir.OpSwitch:
		x := r.typedValue()
		v := b.Switch(x, r.nextTarget())
		for r.expect('['); !r.accept(']'); {
			r.expectType(x.Type)
			v.AddCase(r.constant(x.Type), r.nextTarget())
		}
		return v
	case ir.OpIndirectBr:
		address := r.pointer()
		r.expect(',')
		return b.IndirectBr(address, r.targets()...)
	case ir.OpResume:
		return b.Emit(op, 0, ir.Void, r.typedValue())
	}
	return b.Unreachable()
}
