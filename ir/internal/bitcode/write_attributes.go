package bitcode

import (
	"slices"
	"strings"
)

// appendGroup reads any attributes, and appends the ID of their group for the given slot.
func (a *assembler) appendGroup(groups operands, slot uint64) operands {
	var ops operands
	for a.isAttribute(slot) {
		a.attribute(&ops)
	}
	if ops == nil {
		return groups
	}
	r := record{attributeGroupRecord, append(operands{0, slot}, ops...)}
	r.ops[0] = a.groups.put(r.key(), r) + 1
	return append(groups, r.ops[0])
}

func (a *assembler) isAttribute(slot uint64) bool {
	if slot == slotFunction && a.tok == "align" {
		return false // that is the function's own
	}
	return attributes.numbers[a.tok] != 0 || a.startsWith('"')
}

// attributeList returns the index of a list plus 1, or 0 if it is empty.
func (a *assembler) attributeList(groups operands) uint64 {
	if len(groups) == 0 {
		return 0
	}
	r := record{attributeListRecord, groups}
	return a.lists.put(r.key(), r) + 1
}

func (a *assembler) attribute(ops *operands) {
	if a.startsWith('"') {
		form, text := uint64(attributeKey), a.terminatedText()
		if a.accept("=") {
			form, text = attributeKeyValue, text+a.terminatedText()
		}
		*ops = append(*ops, form).withText(text)
		return
	}
	name := a.tok
	switch key := a.word(attributes); {
	case name == "align":
		ops.add(attributeNumber, key, a.count())
	case name == "uwtable":
		ops.add(attributeNumber, key, unwindTables.numbers["async"])
	case !a.accept("("):
		ops.add(attributePlain, key)
	case name == "byval", name == "sret", name == "elementtype":
		ops.add(attributeType, key, a.typeIDs[a.typ()])
		a.expect(")")
	case name == "range":
		t := a.typ()
		ops.add(attributeRange, key, t.n)
		ops.add(a.bounds(t)...)
		a.expect(")")
	case name == "initializes":
		t, count, ranges := &typ{n: 64}, uint64(0), operands{}
		a.list(")", func() {
			a.expect("(")
			ranges.add(a.bounds(t)...)
			a.expect(")")
			count++
		})
		ops.add(attributeRangeList, key, count, t.n)
		ops.add(ranges...)
	default:
		ops.add(attributeNumber, key, a.attributeNumber(name))
		a.expect(")")
	}
}

// bounds reads the two ends of a range of integers of type t.
func (a *assembler) bounds(t *typ) operands {
	low := a.integer(t, a.next()).ops
	a.expect(",")
	high := a.integer(t, a.next()).ops
	if t.n <= 64 {
		return slices.Concat(low, high)
	}
	return slices.Concat(operands{uint64(len(low)) | uint64(len(high))<<32}, low, high)
}

// terminatedText reads a string, and returns it with the zero that ends it in a record.
func (a *assembler) terminatedText() string {
	if strings.Contains(unquoted(a.tok), "\x00") {
		a.unexpected(a.tok)
	}
	return a.quoted() + "\x00"
}

// attributeNumber reads what is in the parentheses of an attribute.
func (a *assembler) attributeNumber(name string) uint64 {
	switch name {
	case "nofpclass":
		if isNumber(a.tok) {
			break
		}
		return a.flags(floatClasses)
	case "allockind":
		var bits uint64
		kinds := strings.Split(a.quoted(), ",")
		for _, f := range allocKinds {
			bits |= bit(slices.Contains(kinds, f.word)) * f.bits
		}
		return bits
	case "vscale_range":
		least := a.count()
		most := least
		if a.accept(",") {
			most = a.count()
		}
		return least<<allocSizeShift | most
	case "allocsize":
		size, count := a.count(), uint64(allocSizeNoCount)
		if a.accept(",") {
			count = a.count()
		}
		return size<<allocSizeShift | count
	case "captures":
		a.accept("none")
		bits := a.flags(captureFlags)
		return bits<<capturesBits | bits // the result is a way out like any other
	case "memory":
		return a.memory()
	}
	return a.count()
}

func (a *assembler) memory() uint64 {
	version := len(memoryLocations) - 1
	locations := memoryLocations[version]
	access := slices.Repeat(operands{a.optionalWord(accesses)}, len(locations))
	a.accept(",")
	for i := slices.Index(locations, a.tok); i >= 0; i = slices.Index(locations, a.tok) {
		a.expect(locations[i], ":")
		access[i] = a.word(accesses)
		a.accept(",")
	}
	n := uint64(version) << memoryVersionShift
	for i, bits := range access {
		n |= bits << (i * memoryAccessBits)
	}
	return n
}
