package bitcode

// A callSite is what a call, invoke or callbr has before its callee.
type callSite struct {
	attributes, convention uint64
	tail, fastMath         uint64
	next                   uint64   // the block where an invoke or callbr goes on
	others                 operands // its other targets
	signature              *typ
	rest                   operands // the callee and the arguments
}

func (d *disassembler) callSite(r record) callSite {
	ops := r.ops
	c := callSite{attributes: ops.next()}
	bits := ops.next()
	c.convention = bits >> callConventionShift & callConventionMask
	switch r.code {
	case instrCall:
		c.tail = bits
		if bits&callHasFastMath != 0 {
			c.fastMath = ops.next()
		}
	case instrInvoke:
		c.convention = bits & callConventionMask
		c.next = ops.next()
		c.others = ops.take(1)
	case instrCallBr:
		c.next = ops.next()
		c.others = ops.take(ops.next())
	}
	c.signature = d.signatureAt(ops.next())
	c.rest = ops
	return c
}

func (d *disassembler) call(r record, bundles []record) *typ {
	c := d.callSite(r)
	attrs := d.attributeList(c.attributes)
	switch r.code {
	case instrCall:
		tailFlags.words(c.tail, func(word string) { d.str(word).str(" ") })
		d.str("call").flags(fastMathFlags, c.fastMath)
	case instrInvoke:
		d.str("invoke")
	case instrCallBr:
		d.str("callbr")
	}
	d.word(conventions.word(c.convention)).str(attrs.slots[slotResult]).str(" ")
	if c.signature.isVariadic {
		d.typ(c.signature)
	} else {
		d.typ(c.signature.elem)
	}
	d.str(" ").value(d.operand(&c.rest).id)
	d.arguments(c.signature, attrs, c.rest)
	d.str(attrs.function).bundles(bundles)
	switch r.code {
	case instrInvoke:
		d.str(" to ").targets(c.next).str(" unwind ").targets(c.others...)
	case instrCallBr:
		d.str(" to ").targets(c.next).str(" [").targets(c.others...).str("]")
	}
	return c.signature.elem
}

func (d *disassembler) arguments(signature *typ, attrs *attributeList, ops operands) {
	d.str("(")
	for i := 0; i < len(signature.members) || len(ops) > 0; i++ {
		var arg use
		if i < len(signature.members) {
			arg = d.operandOf(signature.members[i], &ops)
		} else {
			arg = d.operand(&ops)
		}
		d.comma(i).typ(arg.typ).str(attrs.param(i)).str(" ")
		if arg.typ.code == typeMetadata {
			d.reference(arg.id)
		} else {
			d.value(arg.id)
		}
	}
	d.str(")")
}

func (d *disassembler) bundles(bundles []record) {
	const metadataFollows = 1 << 31 // in place of a distance
	if len(bundles) == 0 {
		return
	}
	d.str(" [")
	for i, r := range bundles {
		d.comma(i).quoted(*element(d.bundleTags, r.ops.next(), "tag of a bundle")).str("(")
		for j := 0; len(r.ops) > 0; j++ {
			d.comma(j)
			if r.ops[0] == metadataFollows {
				d.str("metadata ").reference(d.relative(r.ops.take(2)[1]))
			} else {
				d.uses(d.operand(&r.ops))
			}
		}
		d.str(")")
	}
	d.str("]")
}
