package bitcode

import (
	"slices"
	"strconv"
)

// A group is the attributes of a function, its result or one parameter. A list is the groups of a function or call.
type attributeTables struct {
	groups       map[uint64]*attributeGroup
	lists        []attributeList
	usedGroups   []*attributeGroup // those of functions, which the text refers to by number
	noAttributes attributeList
}

type attributeGroup struct {
	slot uint64
	ops  operands
	text string // once it has been needed
}

// In the texts of an attributeList, a space comes before each attribute.
type attributeList struct {
	groups   operands // that have not been spelled yet
	function string
	slots    map[uint64]string
}

func (l *attributeList) param(i int) string { return l.slots[slotResult+1+uint64(i)] }

func (d *disassembler) readAttributeGroups(b block) {
	d.groups = map[uint64]*attributeGroup{}
	b.each(func(r record) {
		id := r.ops.next()
		slot := r.ops.next()
		d.groups[id] = &attributeGroup{slot: slot, ops: r.ops}
	})
}

// attributeList returns a list that is encoded as its index plus 1, or as 0 for none.
func (d *disassembler) attributeList(encoded uint64) *attributeList {
	if encoded == 0 {
		return &d.noAttributes
	}
	l := element(d.lists, encoded-1, "list of attributes")
	if l.slots == nil {
		l.slots = map[uint64]string{}
	}
	for len(l.groups) > 0 {
		if g := d.attributeGroup(l.groups.next()); g.slot == slotFunction {
			l.function = g.text
		} else {
			l.slots[g.slot] = g.text
		}
	}
	return l
}

func (d *disassembler) attributeGroup(id uint64) *attributeGroup {
	g := d.groups[id]
	switch {
	case g == nil:
		damaged("there is no group of attributes %d", id)
	case g.text != "":
	case g.slot == slotFunction:
		g.text = " #" + strconv.Itoa(len(d.usedGroups))
		d.usedGroups = append(d.usedGroups, g)
	default:
		g.text = d.capture(func() { d.attributes(g.ops) })
	}
	return g
}

func (d *disassembler) attributeDefinitions() {
	for _, g := range d.usedGroups {
		d.str("attributes").str(g.text).str(" = {").attributes(g.ops)
		d.str(" }\n")
	}
}

func (d *disassembler) attributes(ops operands) {
	for len(ops) > 0 {
		d.str(" ").attribute(&ops)
	}
}

func (d *disassembler) attribute(ops *operands) {
	form := ops.next()
	if form == attributeKey || form == attributeKeyValue {
		d.quoted(ops.terminatedText())
		if form == attributeKeyValue {
			d.str("=").quoted(ops.terminatedText())
		}
		return
	}
	name := attributes.word(ops.next())
	d.str(name)
	switch form {
	case attributePlain, attributeWithoutType:
	case attributeNumber:
		d.attributeNumber(name, ops.next())
	case attributeType:
		d.str("(").typ(d.typeAt(ops.next())).str(")")
	case attributeRange:
		width := ops.next()
		d.str("(i").uint(width).str(" ").bounds(ops, width)
		d.str(")")
	case attributeRangeList:
		count, width := ops.next(), ops.next()
		d.str("(")
		for i := range count {
			d.comma(int(i)).str("(").bounds(ops, width)
			d.str(")")
		}
		d.str(")")
	default:
		unknown("form of attribute", form)
	}
}

// terminatedText takes a string that ends in a zero.
func (o *operands) terminatedText() string {
	length := slices.IndexFunc(*o, func(op uint64) bool { return byte(op) == 0 })
	text := o.take(uint64(length)).text() // -1 is more than any record has
	o.next()
	return text
}

func (d *disassembler) attributeNumber(name string, n uint64) {
	if name == "align" {
		d.str(" ").uint(n)
		return
	}
	d.str("(")
	switch name {
	case "allocsize":
		d.uint(n >> allocSizeShift)
		if count := n & allocSizeNoCount; count != allocSizeNoCount {
			d.str(", ").uint(count)
		}
	case "captures":
		d.captures(n >> capturesBits)
		d.str(", ret: ").captures(n & (1<<capturesBits - 1))
	case "memory":
		d.memory(n)
	case "nofpclass":
		d.str(floatClasses.join(n, " "))
	case "allockind":
		d.quoted(allocKinds.join(n, ","))
	case "vscale_range":
		d.uint(n >> allocSizeShift).str(", ").uint(n & allocSizeNoCount)
	case "uwtable":
		d.str(unwindTables.word(n))
	default:
		d.uint(n)
	}
	d.str(")")
}

func (d *disassembler) captures(bits uint64) {
	count := 0
	captureFlags.words(bits, func(word string) {
		d.comma(count).str(word)
		count++
	})
	if count == 0 {
		d.str("none")
	}
}

// memory prints the access to other memory, and then the locations that differ from it.
func (d *disassembler) memory(n uint64) {
	locations := *element(memoryLocations, n>>memoryVersionShift, "encoding of memory effects")
	access := func(i int) string { return accesses.word(n >> (i * memoryAccessBits) & (1<<memoryAccessBits - 1)) }
	other := access(slices.Index(locations, ""))
	d.str(other)
	for i, location := range locations {
		if access(i) != other {
			d.str(", ").str(location).str(": ").str(access(i))
		}
	}
}
