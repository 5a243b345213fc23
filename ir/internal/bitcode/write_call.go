package bitcode

func (a *assembler) call(opcode string, tail, fastMath uint64) record {
	convention := a.optionalWord(conventions)
	groups := a.appendGroup(nil, slotResult)
	signature := a.typ()
	callee := a.callee()
	args, groups := a.arguments(groups)
	r := record{ops: operands{a.attributeList(a.appendGroup(groups, slotFunction))}}
	if signature.code != typeFunction { // only the result was written
		signature = &typ{code: typeFunction, elem: signature}
		for _, arg := range args {
			signature.members = append(signature.members, arg.typ)
		}
		signature = a.intern(signature)
	}

	switch bits := convention<<callConventionShift | callHasSignature; opcode {
	case "call":
		r.code = instrCall
		r.ops.add(bits | tail | bit(fastMath != 0)*callHasFastMath)
		if fastMath != 0 {
			r.ops.add(fastMath)
		}
	case "invoke":
		r.code = instrInvoke
		a.expect("\n", "to")
		r.ops.add(convention|invokeHasSignature, a.target())
		a.expect("unwind")
		r.ops.add(a.target())
	default:
		r.code = instrCallBr
		a.expect("\n", "to")
		next, others := a.target(), a.targets()
		r.ops.add(bits, next, uint64(len(others)))
		r.ops.add(others...)
	}

	r.ops.add(a.typeIDs[signature])
	r.ops.add(a.typed(use{callee(signature), a.typeNamed("ptr")})...)
	fixed := len(signature.members)
	for _, arg := range args[:fixed] {
		r.ops.add(a.distance(arg.id))
	}
	r.ops.add(a.typed(args[fixed:]...)...)
	return r
}

// callee reads one, and returns the function that gives its ID once its signature is known.
func (a *assembler) callee() func(signature *typ) uint64 {
	if a.tok == "asm" {
		return a.asm()
	}
	id := a.value(a.typeNamed("ptr"))
	return func(*typ) uint64 { return id }
}

// arguments reads those of a call, and appends the groups of their attributes.
func (a *assembler) arguments(groups operands) ([]use, operands) {
	var args []use
	a.expect("(")
	a.list(")", func() {
		t := a.typ()
		groups = a.appendGroup(groups, slotResult+1+uint64(len(args)))
		if t.code == typeMetadata {
			args = append(args, use{a.metadata(), t})
		} else {
			args = append(args, use{a.value(t), t})
		}
	})
	return args, groups
}
