package bitcode

func (a *assembler) instruction() record {
	tail := a.flags(tailFlags)
	opcode := a.next()
	flags := a.flags(flagsOf(opcode))
	switch opcode {
	case "call", "invoke", "callbr":
		return a.call(opcode, tail, flags)
	case "ret", "br", "switch", "indirectbr", "resume", "unreachable":
		return a.terminator(opcode)
	case "alloca":
		return a.alloca()
	case "load", "store":
		return a.access(opcode)
	case "fence", "cmpxchg", "atomicrmw":
		return a.atomic(opcode)
	case "extractelement", "insertelement", "shufflevector", "extractvalue", "insertvalue":
		return a.memberInstruction(opcode)
	case "getelementptr":
		ops := operands{flags, a.typeIDs[a.typ()]}
		for a.moreOperands() {
			ops.add(a.typed(a.use())...)
		}
		return record{instrGEP, ops}
	case "landingpad":
		return a.landingPad()
	}
	r := a.computation(opcode)
	if flags != 0 {
		r.ops.add(flags)
	}
	return r
}

// computation reads an instruction whose flags, if it has any, are its last operand.
func (a *assembler) computation(opcode string) record {
	if operator, ok := integerOperators.numbers[opcode]; ok {
		return record{instrBinary, append(a.pair(), operator)}
	}
	if operator, ok := floatOperators.numbers[opcode]; ok {
		return record{instrBinary, append(a.pair(), operator)}
	}
	if cast, ok := casts.numbers[opcode]; ok {
		ops := a.typed(a.use())
		a.expect("to")
		return record{instrCast, append(ops, a.typeIDs[a.typ()], cast)}
	}
	switch opcode {
	case "icmp":
		return a.comparison(integerPredicates)
	case "fcmp":
		return a.comparison(floatPredicates)
	case "select":
		condition, x, y := a.use(), a.nextUse(), a.nextUse()
		return record{instrSelect, a.middleUntyped(x, y, condition)}
	case "phi":
		return a.phi()
	case "fneg":
		const negation = 0 // the only unary operator
		return record{instrFNeg, append(a.typed(a.use()), negation)}
	case "freeze":
		return record{instrFreeze, a.typed(a.use())}
	}
	a.unexpected(opcode)
	return record{}
}

// pair reads two values of one type, which is written once.
func (a *assembler) pair() operands {
	x := a.use()
	a.expect(",")
	return append(a.typed(x), a.distance(a.value(x.typ)))
}

// middleUntyped encodes three operands, where the type of the second follows from the first.
func (a *assembler) middleUntyped(x, y, z use) operands {
	ops := append(a.typed(x), a.distance(y.id))
	return append(ops, a.typed(z)...)
}

func (a *assembler) comparison(predicates vocabulary) record {
	predicate := a.word(predicates)
	return record{instrCompare, append(a.pair(), predicate)}
}

func (a *assembler) phi() record {
	t := a.typ()
	ops := operands{a.typeIDs[t]}
	for more := a.tok == "["; more; more = a.moreOperands() {
		a.expect("[")
		ops.add(signInLowBit(int64(a.function.nextID() - a.value(t))))
		a.expect(",")
		ops.add(a.block())
		a.expect("]")
	}
	return record{instrPhi, ops}
}

func (a *assembler) landingPad() record {
	ops := operands{a.typeIDs[a.typ()], bit(a.accept("cleanup")), 0}
	count := len(ops) - 1
	for a.tok != "," && a.tok != "\n" {
		ops.add(a.word(clauses))
		ops.add(a.typed(a.use())...)
		ops[count]++
	}
	return record{instrLandingPad, ops}
}

func (a *assembler) memberInstruction(opcode string) record {
	x := a.use()
	var r record
	switch opcode {
	case "extractelement":
		return record{instrExtractElement, a.typed(x, a.nextUse())}
	case "insertelement":
		return record{instrInsertElement, a.middleUntyped(x, a.nextUse(), a.nextUse())}
	case "shufflevector":
		return record{instrShuffle, a.middleUntyped(x, a.nextUse(), a.nextUse())}
	case "extractvalue":
		r = record{instrExtractValue, a.typed(x)}
	default:
		r = record{instrInsertValue, a.typed(x, a.nextUse())}
	}
	for a.moreOperands() {
		r.ops.add(a.count())
	}
	return r
}

func (a *assembler) lastAlignment() uint64 {
	a.expect(",")
	return a.alignment()
}

func (a *assembler) alloca() record {
	t, i32 := a.typ(), a.typeNamed("i32")
	count := use{a.integerID(i32, "1"), i32}
	if a.moreOperands() {
		count = a.use()
	}
	align := a.lastAlignment()
	bits := allocaHasValueType | align&(1<<allocaLowAlignBits-1) | align>>allocaLowAlignBits<<allocaHighAlignShift
	return record{instrAlloca, operands{a.typeIDs[t], a.typeIDs[count.typ], count.id, bits}}
}

// access reads a load or a store.
func (a *assembler) access(opcode string) record {
	isAtomic, isVolatile := a.accept("atomic"), a.accept("volatile")
	var r record
	var atomicCode uint64
	if opcode == "load" {
		t := a.typ()
		r, atomicCode = record{instrLoad, append(a.typed(a.nextUse()), a.typeIDs[t])}, instrAtomicLoad
	} else {
		stored := a.use()
		r, atomicCode = record{instrStore, a.typed(a.nextUse(), stored)}, instrAtomicStore
	}
	var ordering operands
	if isAtomic {
		r.code, ordering = atomicCode, a.ordering()
	}
	r.ops.add(a.lastAlignment(), bit(isVolatile))
	r.ops.add(ordering...)
	return r
}

// ordering reads an optional scope and an ordering, and returns them the other way round.
func (a *assembler) ordering() operands {
	scope := uint64(scopeSystem)
	if a.accept("syncscope") {
		a.expect("(", `"singlethread"`, ")")
		scope = scopeSingleThread
	}
	return operands{a.word(orderings), scope}
}

func (a *assembler) atomic(opcode string) (r record) {
	isWeak, isVolatile := bit(a.accept("weak")), bit(a.accept("volatile"))
	switch opcode {
	case "fence":
		return record{instrFence, a.ordering()}
	case "cmpxchg":
		r = record{instrCmpXchg, a.typed(a.use(), a.nextUse())}
		r.ops.add(a.distance(a.nextUse().id), isVolatile)
		r.ops.add(a.ordering()...)
		r.ops.add(a.word(orderings), isWeak)
	default:
		operator := a.word(atomicOperators)
		r = record{instrAtomicRMW, a.typed(a.use(), a.nextUse())}
		r.ops.add(operator, isVolatile)
		r.ops.add(a.ordering()...)
	}
	r.ops.add(a.lastAlignment())
	return r
}

func (a *assembler) terminator(opcode string) record {
	switch {
	case opcode == "unreachable":
		return record{code: instrUnreachable}
	case opcode == "ret" && a.accept("void"):
		return record{code: instrRet}
	case opcode == "br" && a.tok == "label":
		return record{instrBr, operands{a.target()}}
	}
	x := a.use()
	switch opcode {
	case "ret":
		return record{instrRet, a.typed(x)}
	case "resume":
		return record{instrResume, a.typed(x)}
	case "br":
		return record{instrBr, operands{a.nextTarget(), a.nextTarget(), a.distance(x.id)}}
	case "indirectbr":
		a.expect(",")
		return record{instrIndirectBr, append(operands{a.typeIDs[x.typ], a.distance(x.id)}, a.targets()...)}
	}
	ops := operands{a.typeIDs[x.typ], a.distance(x.id), a.nextTarget()}
	a.expect("[", "\n")
	for !a.accept("]") {
		ops.add(a.use().id, a.nextTarget())
		a.expect("\n")
	}
	return record{instrSwitch, ops}
}

func (a *assembler) nextTarget() uint64 {
	a.expect(",")
	return a.target()
}
