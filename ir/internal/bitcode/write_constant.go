package bitcode

import (
	"encoding/binary"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"gocc/ir/internal/lexical"
)

// constant reads a symbol or constant of type t, and returns its ID.
func (a *assembler) constant(t *typ) uint64 {
	if a.startsWith('@') {
		return a.symbols.ids[a.next()]
	}
	start := a.start
	r := a.constantRecord(t)
	return a.constantID(t, a.since(start), r)
}

// constantID enters a constant in the table, where its record has its type as one more operand.
func (a *assembler) constantID(t *typ, text string, r record) uint64 {
	id := a.typeIDs[t]
	r.ops.add(id)
	return a.symbols.size() + a.constants.put(strconv.FormatUint(id, 10)+" "+text, r)
}

func (a *assembler) integerID(t *typ, text string) uint64 {
	return a.constantID(t, text, a.integer(t, text))
}

func (a *assembler) writeConstants(w *bitWriter) {
	current := uint64(math.MaxUint64)
	for _, r := range a.constants.records {
		last := len(r.ops) - 1
		if t := r.ops[last]; t != current {
			w.record(constantSetType, t)
			current = t
		}
		w.record(r.code, r.ops[:last]...)
	}
}

// typedConstant reads a type and a constant, and returns the IDs of both.
func (a *assembler) typedConstant() (typeID, id uint64) {
	t := a.typ()
	return a.typeIDs[t], a.constant(t)
}

func (a *assembler) constantRecord(t *typ) record {
	switch first := a.next(); first {
	case "zeroinitializer", "null", "false":
		return record{code: constantZero}
	case "true":
		return a.integer(t, "-1")
	case "undef":
		return record{code: constantUndef}
	case "poison":
		return record{code: constantPoison}
	case "c":
		return record{constantString, operands{}.withText(a.quoted())}
	case "[", "{", "<":
		return a.aggregate(t)
	default:
		if a.accept("(") {
			defer a.accept(")")
			return a.expression(t, first)
		}
		if t.code == typeInteger {
			return a.integer(t, first)
		}
		return record{constantFloat, a.float(t, first)}
	}
}

func (a *assembler) aggregate(t *typ) record {
	_, closing := t.brackets()
	if t.isPacked {
		a.expect("{")
		defer a.accept(">")
	}
	r := record{code: constantAggregate}
	a.list(closing[:1], func() { r.ops.add(a.constant(a.typ())) })
	if len(r.ops) == 0 {
		r.code = constantZero // LLVM takes no aggregate without members
	}
	return r
}

func (a *assembler) integer(t *typ, text string) record {
	if n, err := strconv.ParseInt(text, 10, 64); err == nil && t.n <= 64 {
		return record{constantInteger, operands{signInLowBit(n)}}
	}
	n, ok := new(big.Int).SetString(text, 10)
	if !ok {
		a.unexpected(text)
	}
	n.Mod(n, new(big.Int).Lsh(big.NewInt(1), uint(t.n)))
	bytes := n.FillBytes(make([]byte, (t.n+63)/64*8))
	r := record{code: constantWideInteger}
	for word := range slices.Chunk(bytes, 8) {
		r.ops.add(signInLowBit(int64(binary.BigEndian.Uint64(word))))
	}
	slices.Reverse(r.ops)
	return r
}

func (a *assembler) float(t *typ, text string) operands {
	const wordDigits = 16
	hex, isHex := strings.CutPrefix(text, "0x")
	var words operands
	for digits := range slices.Chunk([]byte(strings.TrimLeft(hex, "HKL")), wordDigits) {
		word, err := strconv.ParseUint(string(digits), 16, 64)
		if isHex && err != nil {
			a.unexpected(text)
		}
		words.add(word)
	}
	if !isHex {
		x, err := strconv.ParseFloat(text, 64)
		if err != nil {
			a.unexpected(text)
		}
		words = operands{math.Float64bits(x)}
	}
	if t.code == typeFloat {
		words[0], _ = lexical.NarrowFloat(words[0]) // exactly, since the printer widened it
	}
	return words
}

// expression reads what is in the parentheses after an opcode.
func (a *assembler) expression(t *typ, opcode string) (r record) {
	operand := func() { r.ops.add(a.constant(a.typ())) }
	if cast, ok := casts.numbers[opcode]; ok {
		from, x := a.typedConstant()
		a.expect("to")
		a.typ()
		return record{constantCast, operands{cast, from, x}}
	}
	switch opcode {
	case "splat":
		r = record{constantAggregate, slices.Repeat(operands{a.constant(a.typ())}, int(t.n))}
	case "blockaddress":
		name := a.next()
		a.expect(",")
		r = record{constantBlockAddress, operands{a.typeIDs[t], a.symbols.ids[name], a.functionNamed(name).blocks[a.next()[1:]]}}
	case "getelementptr":
		const noFlags = 0
		r = record{constantGEP, operands{a.typeIDs[a.typ()], noFlags}}
		for a.accept(",") {
			r.ops.add(a.typedConstant())
		}
	case "sub":
		r = record{constantBinary, operands{integerOperators.numbers[opcode]}}
		operand()
		a.expect(",")
		operand()
	default:
		a.unexpected(opcode)
	}
	return r
}

// asm reads inline assembly. Its record needs the signature, which only the rest of the call tells.
func (a *assembler) asm() func(signature *typ) uint64 {
	start := a.start
	a.expect("asm")
	flags, template := a.flags(asmFlags), a.quoted()
	a.expect(",")
	constraints := a.quoted()
	text := a.since(start)
	return func(signature *typ) uint64 {
		ops := operands{a.typeIDs[signature], flags, uint64(len(template))}.withText(template)
		ops.add(uint64(len(constraints)))
		return a.constantID(a.typeNamed("ptr"), strconv.FormatUint(ops[0], 10)+text, record{constantAsm, ops.withText(constraints)})
	}
}
