package bitcode

import (
	"fmt"
	"math/big"
	"slices"

	"gocc/ir/internal/lexical"
)

// A value is a symbol, a constant, a parameter or the result of an instruction.
type value struct {
	typ      *typ // nil for an instruction that has not been printed yet
	symbol   *symbol
	constant record // whose code is 0 for any other value
	label           // of a parameter or instruction
}

func (d *disassembler) appendConstants(values []value, b block) []value {
	t := &typ{code: typeInteger, n: 32} // until the block says otherwise
	b.each(func(r record) {
		switch r.code {
		case 0:
			unknown("constant", r.code)
		case constantSetType:
			t = d.typeAt(r.ops.next())
		default:
			values = append(values, value{typ: t, constant: r})
		}
	})
	return values
}

func (d *disassembler) valueAt(id uint64) *value {
	if n := uint64(len(d.values)); id >= n && d.body != nil {
		return element(d.body.values, id-n, "local value")
	}
	return element(d.values, id, "value")
}

func (d *disassembler) typeOf(id uint64) *typ {
	t := d.valueAt(id).typ
	if t == nil {
		damaged("value %d is used before its type is known", id)
	}
	return t
}

func (d *disassembler) typedValue(id uint64) *disassembler {
	return d.typ(d.typeOf(id)).str(" ").value(id)
}

func (d *disassembler) value(id uint64) *disassembler {
	switch v := d.valueAt(id); {
	case v.symbol != nil:
		d.str(v.symbol.name)
	case v.constant.code != 0:
		d.nest()
		d.constant(v.typ, v.constant)
		d.unnest()
	default:
		d.str("%").label(v.label)
	}
	return d
}

func (d *disassembler) constant(t *typ, r record) {
	switch ops := r.ops; r.code {
	case constantZero:
		d.zero(t)
	case constantUndef:
		d.str("undef")
	case constantPoison:
		d.str("poison")
	case constantInteger, constantWideInteger, constantFloat:
		d.splatOrNumber(t, r)
	case constantString:
		d.str("c").quoted(ops.text())
	case constantCString:
		d.str("c").quoted(ops.text() + "\x00")
	case constantAggregate, constantData:
		d.aggregate(t, r)
	case constantBlockAddress:
		d.blockAddress(ops.at(1), ops.at(2))
	case constantLocalEquivalent:
		d.str("dso_local_equivalent ").value(ops.at(1))
	case constantNoCFI:
		d.str("no_cfi ").value(ops.at(1))
	case constantAsm:
		ops.next() // the signature, which the call has too
		d.str("asm").flags(asmFlags, ops.next())
		d.str(" ").quoted(ops.take(ops.next()).text())
		d.str(", ").quoted(ops.take(ops.next()).text())
	default:
		d.expression(t, r)
	}
}

func (d *disassembler) zero(t *typ) {
	switch t.code {
	case typeInteger:
		d.str("0")
	case typePointer:
		d.str("null")
	default:
		d.str("zeroinitializer")
	}
}

func (d *disassembler) splatOrNumber(t *typ, r record) {
	if t.code == typeVector {
		d.str("splat (").typ(t.elem).str(" ")
		defer d.str(")")
	}
	switch r.code {
	case constantInteger:
		d.int(signed(r.ops.next()))
	case constantWideInteger:
		d.wideInteger(r.ops)
	default:
		d.float(t.scalar(), r.ops)
	}
}

// wideInteger prints a number from its words, lowest first. It uses hexadecimal, which takes linear time.
func (d *disassembler) wideInteger(words operands) {
	d.str("u0x0")
	for _, word := range slices.Backward(words) {
		d.out = fmt.Appendf(d.out, "%016X", uint64(signed(word)))
	}
}

func (d *disassembler) float(t *typ, ops operands) {
	switch first, second := ops.at(0), ops.at(1); t.code {
	case typeHalf:
		d.out = fmt.Appendf(d.out, "0xH%04X", first)
	case typeBFloat:
		d.out = fmt.Appendf(d.out, "0xR%04X", first)
	case typeFloat:
		d.out = fmt.Appendf(d.out, "0x%016X", lexical.WidenFloat(uint32(first)))
	case typeDouble:
		d.out = fmt.Appendf(d.out, "0x%016X", first)
	case typeX86FP80:
		d.out = fmt.Appendf(d.out, "0xK%016X%04X", first, second)
	case typeFP128:
		d.out = fmt.Appendf(d.out, "0xL%016X%016X", first, second)
	case typePPCFP128:
		d.out = fmt.Appendf(d.out, "0xM%016X%016X", first, second)
	default:
		damaged("a floating-point constant has another type")
	}
}

// aggregate prints a constant whose operands are the IDs of its members or, for data, their bits.
func (d *disassembler) aggregate(t *typ, r record) {
	opening, closing := t.brackets()
	d.str(opening)
	for i, op := range r.ops {
		d.comma(i)
		switch member := t.member(uint64(i)); {
		case r.code == constantAggregate:
			d.typedValue(op)
		case member.code == typeInteger:
			d.typ(member).str(" ").int(int64(op))
		default:
			d.typ(member).str(" ").float(member, r.ops[i:i+1])
		}
	}
	d.str(closing)
}

func (d *disassembler) blockAddress(function, index uint64) {
	s := d.valueAt(function).symbol
	if s == nil || s.body == nil {
		damaged("a blockaddress names no function that is defined")
	}
	if s.labels == nil {
		var b body
		d.readBody(&b, s)
		s.labels = b.blocks
		for i, l := range s.labels {
			s.labels[i].name = slices.Clone(l.name) // which outlives the function that is being printed
		}
	}
	d.str("blockaddress(").str(s.name).str(", %").label(*element(s.labels, index, "block")).str(")")
}

func (d *disassembler) expression(t *typ, r record) {
	switch ops := r.ops; r.code {
	case constantBinary:
		opcode := operatorOf(t, ops.next())
		d.str(opcode).flags(flagsOf(opcode), ops.at(2)).str(" (").valueList(ops.take(2))
	case constantCast:
		d.str(casts.word(ops.next())).str(" (").typedValue(ops.at(1)).str(" to ").typ(t)
	case constantSelect:
		d.str("select (").valueList(ops.take(3))
	case constantCompare:
		opcode, predicate := comparisonOf(d.typeAt(ops.next()), ops.at(2))
		d.str(opcode).word(predicate).str(" (").valueList(ops.take(2))
	case constantGEP, constantInRangeGEP, constantPlainGEP, constantInBoundsGEP, constantIndexInRangeGEP:
		d.gepExpression(r)
	default:
		unknown("constant", r.code)
	}
	d.str(")")
}

func (d *disassembler) valueList(ids operands) {
	for i, id := range ids {
		d.comma(i).typedValue(id)
	}
}

func (d *disassembler) gepExpression(r record) {
	ops := r.ops
	elem := d.typeAt(ops.next())
	d.str("getelementptr")
	switch r.code {
	case constantInBoundsGEP:
		d.flags(gepFlags, gepInBounds)
	case constantIndexInRangeGEP:
		d.flags(gepFlags, ops.next()&gepInBounds)
	case constantGEP:
		d.flags(gepFlags, ops.next())
	case constantInRangeGEP:
		d.flags(gepFlags, ops.next())
		d.str(" inrange(").bounds(&ops, ops.next())
		d.str(")")
	}
	d.str(" (").typ(elem)
	for len(ops) > 0 {
		ops.next() // the type, which the value has too
		d.str(", ").typedValue(ops.next())
	}
}

// bounds prints the two ends of a range of integers of the given width.
func (d *disassembler) bounds(ops *operands, width uint64) {
	if width <= 64 {
		d.int(signed(ops.next())).str(", ")
		d.int(signed(ops.next()))
		return
	}
	counts := ops.next() // of the words of each end
	d.bound(ops.take(counts&(1<<32-1)), width)
	d.str(", ").bound(ops.take(counts>>32), width)
}

// bound prints an end of a wide range. The attribute is carried as it is spelled, so an i128 is in decimal, as LLVM has it.
func (d *disassembler) bound(words operands, width uint64) {
	if width != 128 {
		d.wideInteger(words)
		return
	}
	n := new(big.Int).Lsh(big.NewInt(signed(words.at(1))), 64)
	d.str(n.Add(n, new(big.Int).SetUint64(uint64(signed(words.at(0))))).String())
}

// operatorOf returns the binary operator for operands of type t.
func operatorOf(t *typ, code uint64) string {
	if t.scalar().code == typeInteger {
		return integerOperators.word(code)
	}
	return floatOperators.word(code)
}

// comparisonOf returns the comparison for operands of type t.
func comparisonOf(t *typ, code uint64) (opcode, predicate string) {
	if lane := t.scalar(); lane.code == typeInteger || lane.code == typePointer {
		return "icmp", integerPredicates.word(code)
	}
	return "fcmp", floatPredicates.word(code)
}
