package bitcode

// An operand names a value by how far back it was defined, modulo 2^32.
func (d *disassembler) relative(distance uint64) uint64 {
	return uint64(uint32(d.body.next - distance))
}

// A use is an operand with its type.
type use struct {
	id  uint64
	typ *typ
}

// operand takes a value, which is followed by its type if it is not yet defined.
func (d *disassembler) operand(ops *operands) use {
	id := d.relative(ops.next())
	if id >= d.body.next {
		return use{id, d.typeAt(ops.next())}
	}
	return use{id, d.typeOf(id)}
}

// operandOf takes a value whose type is known.
func (d *disassembler) operandOf(t *typ, ops *operands) use { return use{d.relative(ops.next()), t} }

// uses prints a list of operands with their types.
func (d *disassembler) uses(list ...use) *disassembler {
	for i, u := range list {
		d.comma(i).typ(u.typ).str(" ").value(u.id)
	}
	return d
}

// opcode prints an opcode with its flags, and a space.
func (d *disassembler) opcode(name string, flags uint64) *disassembler {
	d.str(name)
	if flags != 0 {
		d.flags(flagsOf(name), flags)
	}
	return d.str(" ")
}

// instruction prints an instruction, and returns the type of its result if it has one.
func (d *disassembler) instruction(r record, bundles []record) *typ {
	switch r.code {
	case instrCall, instrInvoke, instrCallBr:
		return d.call(r, bundles)
	case instrRet, instrBr, instrSwitch, instrIndirectBr, instrResume, instrUnreachable:
		d.terminator(r)
		return nil
	case instrAlloca, instrLoad, instrAtomicLoad, instrStore, instrAtomicStore, instrFence, instrCmpXchg, instrAtomicRMW:
		return d.memoryInstruction(r)
	case instrExtractElement, instrInsertElement, instrShuffle, instrExtractValue, instrInsertValue:
		return d.memberInstruction(r)
	case instrGEP:
		return d.gep(r.ops)
	case instrPhi:
		return d.phi(r.ops)
	case instrLandingPad:
		return d.landingPad(r.ops)
	case instrVAArg:
		list := d.operandOf(d.typeAt(r.ops.next()), &r.ops)
		t := d.typeAt(r.ops.next())
		d.str("va_arg ").uses(list).str(", ").typ(t)
		return t
	case instrBinary, instrCompare, instrCast, instrSelect, instrFNeg, instrFreeze:
		return d.computation(r)
	}
	unknown("instruction", r.code)
	return nil
}

// computation prints an instruction whose flags, if it has any, are its last operand.
func (d *disassembler) computation(r record) *typ {
	ops := &r.ops
	x := d.operand(ops)
	switch r.code {
	case instrBinary:
		y := d.operandOf(x.typ, ops)
		name := operatorOf(x.typ, ops.next())
		d.opcode(name, ops.at(0)).uses(x).str(", ").value(y.id)
	case instrCompare:
		y := d.operandOf(x.typ, ops)
		name, predicate := comparisonOf(x.typ, ops.next())
		d.opcode(name, ops.at(0)).str(predicate).str(" ").uses(x).str(", ").value(y.id)
		return x.typ.withLanes(boolType)
	case instrCast:
		t := d.typeAt(ops.next())
		name := casts.word(ops.next())
		d.opcode(name, ops.at(0)).uses(x).str(" to ").typ(t)
		return t
	case instrSelect:
		y := d.operandOf(x.typ, ops)
		condition := d.operand(ops)
		d.opcode("select", ops.at(0)).uses(condition, x, y)
	case instrFNeg:
		d.opcode("fneg", ops.at(1)).uses(x)
	case instrFreeze:
		d.str("freeze ").uses(x)
	}
	return x.typ
}

func (d *disassembler) memberInstruction(r record) *typ {
	ops := &r.ops
	x := d.operand(ops)
	switch r.code {
	case instrExtractElement:
		d.str("extractelement ").uses(x, d.operand(ops))
		return x.typ.scalar()
	case instrInsertElement:
		lane := d.operandOf(x.typ.scalar(), ops)
		d.str("insertelement ").uses(x, lane, d.operand(ops))
	case instrShuffle:
		y := d.operandOf(x.typ, ops)
		mask := d.operand(ops)
		d.str("shufflevector ").uses(x, y, mask)
		return mask.typ.withLanes(x.typ.scalar())
	case instrExtractValue:
		d.str("extractvalue ").uses(x)
		return d.path(x.typ, *ops)
	case instrInsertValue:
		d.str("insertvalue ").uses(x, d.operand(ops))
		d.path(x.typ, *ops)
	}
	return x.typ
}

// path prints indices into an aggregate of type t, and returns the type that they lead to.
func (d *disassembler) path(t *typ, indices operands) *typ {
	for _, i := range indices {
		d.str(", ").uint(i)
		t = t.member(i)
	}
	return t
}

func (d *disassembler) gep(ops operands) *typ {
	d.opcode("getelementptr", ops.next())
	d.typ(d.typeAt(ops.next()))
	pointer := d.operand(&ops)
	d.str(", ").uses(pointer)
	result := pointer.typ
	for len(ops) > 0 {
		index := d.operand(&ops)
		d.str(", ").uses(index)
		if result.code != typeVector {
			result = index.typ.withLanes(result)
		}
	}
	return result
}

// phi prints pairs of a value and a block. Its distances have a sign, since many lead forward.
func (d *disassembler) phi(ops operands) *typ {
	t := d.typeAt(ops.next())
	pairs := len(ops) / 2
	d.opcode("phi", ops.at(2*pairs)).typ(t).str(" ")
	for i := range pairs {
		d.comma(i).str("[").value(d.relative(uint64(signed(ops[2*i])))).str(", ").block(ops[2*i+1]).str("]")
	}
	return t
}

func (d *disassembler) landingPad(ops operands) *typ {
	t := d.typeAt(ops.next())
	d.str("landingpad ").typ(t).wordIf(ops.next(), "cleanup")
	for range ops.next() {
		d.word(clauses.word(ops.next()))
		d.str(" ").uses(d.operand(&ops))
	}
	return t
}

func (d *disassembler) memoryInstruction(r record) *typ {
	switch ops := &r.ops; r.code {
	case instrAlloca:
		return d.alloca(*ops)
	case instrLoad, instrAtomicLoad:
		pointer := d.operand(ops)
		t := d.typeAt(ops.next())
		d.accessHead("load", r.code == instrAtomicLoad, *ops).typ(t).str(", ").uses(pointer)
		d.accessTail(t, r.code == instrAtomicLoad, *ops)
		return t
	case instrStore, instrAtomicStore:
		pointer := d.operand(ops)
		stored := d.operand(ops)
		d.accessHead("store", r.code == instrAtomicStore, *ops).uses(stored, pointer)
		d.accessTail(stored.typ, r.code == instrAtomicStore, *ops)
	case instrFence:
		d.str("fence").ordering(ops.at(0), ops.at(1))
	case instrCmpXchg:
		pointer, expected := d.operand(ops), d.operand(ops)
		wanted := d.operandOf(expected.typ, ops)
		isVolatile, success, scope, failure, isWeak := ops.next(), ops.next(), ops.next(), ops.next(), ops.next()
		d.str("cmpxchg").wordIf(isWeak, "weak").wordIf(isVolatile, "volatile").str(" ").uses(pointer, expected, wanted)
		d.ordering(success, scope).word(orderings.word(failure)).alignment(", ", ops.at(0))
		return &typ{code: typeStruct, members: []*typ{expected.typ, boolType}}
	case instrAtomicRMW:
		pointer, x := d.operand(ops), d.operand(ops)
		operator, isVolatile, ordering, scope := ops.next(), ops.next(), ops.next(), ops.next()
		d.str("atomicrmw").wordIf(isVolatile, "volatile").word(atomicOperators.word(operator)).str(" ").uses(pointer, x)
		d.ordering(ordering, scope).alignment(", ", ops.at(0))
		return x.typ
	}
	return nil
}

// What follows the values of a load or store.
const (
	accessAlign = iota
	accessIsVolatile
	accessOrdering
	accessScope
)

func (d *disassembler) accessHead(name string, isAtomic bool, ops operands) *disassembler {
	d.str(name)
	if isAtomic {
		d.word("atomic")
	}
	return d.wordIf(ops.at(accessIsVolatile), "volatile").str(" ")
}

func (d *disassembler) accessTail(t *typ, isAtomic bool, ops operands) {
	if isAtomic {
		d.ordering(ops.at(accessOrdering), ops.at(accessScope))
	}
	d.accessAlignment(t, ops.at(accessAlign))
}

// accessAlignment leaves out the commonest alignments that go without saying.
// Unoptimized code is mostly accesses, so that much shortens its text.
func (d *disassembler) accessAlignment(t *typ, encoded uint64) {
	const align4, align8 = 3, 4
	switch isInteger := t.code == typeInteger; {
	case encoded == align4 && isInteger && t.n == 32:
	case encoded == align8 && (isInteger && t.n == 64 || t.code == typePointer):
	default:
		d.alignment(", ", encoded)
	}
}

func (d *disassembler) ordering(ordering, scope uint64) *disassembler {
	switch scope {
	case scopeSystem:
	case scopeSingleThread:
		d.str(` syncscope("singlethread")`)
	default:
		d.str(" syncscope(").quoted(*element(d.syncScopes, scope, "synchronization scope")).str(")")
	}
	return d.word(orderings.word(ordering))
}

func (d *disassembler) alloca(ops operands) *typ {
	t, countType := d.typeAt(ops.next()), d.typeAt(ops.next())
	count, bits := ops.next(), ops.next() // the count is named by its ID, not by a distance
	d.str("alloca").flags(allocaFlags, bits).str(" ").typ(t)
	if !d.isOne(count) {
		d.str(", ").uses(use{count, countType})
	}
	d.accessAlignment(t, bits&(1<<allocaLowAlignBits-1)|bits>>allocaHighAlignShift<<allocaLowAlignBits)
	if space := ops.at(0); space != 0 {
		d.str(",").addressSpace(space)
	}
	return pointerType
}

// isOne reports whether a value is the i32 1 that an alloca has unless it says otherwise.
func (d *disassembler) isOne(id uint64) bool {
	v := d.valueAt(id)
	return v.constant.code == constantInteger && v.typ.n == 32 && signed(v.constant.ops.at(0)) == 1
}

func (d *disassembler) block(index uint64) *disassembler {
	return d.str("%").label(*element(d.body.blocks, index, "block"))
}

func (d *disassembler) targets(indices ...uint64) *disassembler {
	for i, index := range indices {
		d.comma(i).str("label ").block(index)
	}
	return d
}

func (d *disassembler) terminator(r record) {
	switch ops := &r.ops; {
	case r.code == instrRet && len(*ops) == 0:
		d.str("ret void")
	case r.code == instrRet:
		d.str("ret ").uses(d.operand(ops))
	case r.code == instrResume:
		d.str("resume ").uses(d.operand(ops))
	case r.code == instrBr && len(*ops) == 1:
		d.str("br ").targets(ops.next())
	case r.code == instrBr:
		targets := ops.take(2)
		d.str("br ").uses(d.operandOf(boolType, ops)).str(", ").targets(targets...)
	case r.code == instrIndirectBr:
		address := d.operandOf(d.typeAt(ops.next()), ops)
		d.str("indirectbr ").uses(address).str(", [").targets(*ops...).str("]")
	case r.code == instrSwitch:
		x := d.operandOf(d.typeAt(ops.next()), ops)
		d.str("switch ").uses(x).str(", ").targets(ops.next()).str(" [\n")
		for len(*ops) > 0 {
			id, target := ops.next(), ops.next()
			d.uses(use{id, x.typ}).str(", ").targets(target).str("\n")
		}
		d.str("]")
	default:
		d.str("unreachable")
	}
}
