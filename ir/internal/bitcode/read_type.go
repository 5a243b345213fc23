package bitcode

import "strconv"

// A typ is as much of a type as it takes to print it, and to tell the type of an instruction's result.
type typ struct {
	code       uint64
	n          uint64 // the width of an integer, the length of a sequence, or an address space
	elem       *typ   // of a sequence; the result of a function
	members    []*typ // the fields of a struct; the parameters of a function
	isPacked   bool
	isVariadic bool
	isScalable bool
	text       string // from the start if the type has a name, and otherwise once it has been printed
}

// These have their text already, so they never change and can be shared.
var (
	pointerType = &typ{code: typePointer, text: "ptr"}
	boolType    = &typ{code: typeInteger, n: 1, text: "i1"}
)

// scalar returns the type of a vector's lanes, and any other type itself.
func (t *typ) scalar() *typ {
	if t.code == typeVector {
		return t.elem
	}
	return t
}

// withLanes returns lane, or if t is a vector, one of as many such lanes.
func (t *typ) withLanes(lane *typ) *typ {
	if t.code != typeVector {
		return lane
	}
	return &typ{code: typeVector, n: t.n, elem: lane, isScalable: t.isScalable}
}

// member returns the type of part i of an aggregate or vector.
func (t *typ) member(i uint64) *typ {
	if t.code == typeArray || t.code == typeVector {
		return t.elem
	}
	return *element(t.members, i, "member")
}

func (d *disassembler) typeAt(id uint64) *typ { return element(d.types, id, "type") }

func (d *disassembler) signatureAt(id uint64) *typ {
	t := d.typeAt(id)
	if t.code != typeFunction {
		damaged("type %d is not that of a function", id)
	}
	return t
}

func (d *disassembler) readTypes(b block) {
	// A struct may be mentioned before it is defined, so all types are made before any is filled in.
	var records []record
	var names []string
	name := ""
	b.each(func(r record) {
		switch r.code {
		case typeCount:
		case typeName:
			name = r.ops.text()
		default:
			records, names = append(records, r), append(names, name)
			name = ""
		}
	})
	d.types = make([]typ, len(records))
	unnamed := 0
	for i, r := range records {
		t := &d.types[i]
		d.defineType(t, r)
		switch {
		case r.code == typeTarget:
			t.text = "target(" + strconv.Quote(names[i]) + ")"
		case r.code != typeNamedStruct && r.code != typeOpaque:
		case names[i] != "":
			t.text = spelled("%", names[i])
		default:
			t.text = "%" + strconv.Itoa(unnamed)
			unnamed++
		}
	}
}

func (d *disassembler) defineType(t *typ, r record) {
	t.code = r.code
	switch ops := r.ops; r.code {
	case typeInteger, typePointer:
		t.n = ops.next()
	case typeTypedPointer: // since LLVM 14, whatever needs the pointee names it again
		t.code, t.n = typePointer, ops.at(1)
	case typeArray, typeVector:
		t.n = ops.next()
		t.elem = d.typeAt(ops.next())
		t.isScalable = ops.at(0) != 0
	case typeStruct, typeNamedStruct:
		t.isPacked = ops.next() != 0
		t.members = d.typesAt(ops)
	case typeFunction:
		t.isVariadic = ops.next() != 0
		t.elem = d.typeAt(ops.next())
		t.members = d.typesAt(ops)
	case typeOpaque, typeTarget:
	default:
		t.text = scalarTypes.word(r.code)
	}
}

func (d *disassembler) typesAt(ids operands) []*typ {
	types := make([]*typ, len(ids))
	for i, id := range ids {
		types[i] = d.typeAt(id)
	}
	return types
}

func (d *disassembler) typeDefinitions() {
	for i := range d.types {
		switch t := &d.types[i]; t.code {
		case typeOpaque:
			d.str(t.text).str(" = type opaque\n")
		case typeNamedStruct:
			d.str(t.text).str(" = type ").structBody(t)
			d.str("\n")
		}
	}
}

func (d *disassembler) typ(t *typ) *disassembler {
	if t.text == "" {
		d.nest()
		t.text = d.capture(func() { d.spellType(t) })
		d.unnest()
	}
	return d.str(t.text)
}

func (d *disassembler) spellType(t *typ) {
	switch t.code {
	case typeInteger:
		d.str("i").uint(t.n)
	case typePointer:
		d.str("ptr").addressSpace(t.n)
	case typeArray:
		d.str("[").uint(t.n).str(" x ").typ(t.elem).str("]")
	case typeVector:
		d.str("<")
		if t.isScalable {
			d.str("vscale x ")
		}
		d.uint(t.n).str(" x ").typ(t.elem).str(">")
	case typeStruct:
		d.structBody(t)
	case typeFunction:
		d.typ(t.elem).str(" (").typeList(t.members)
		if t.isVariadic {
			d.comma(len(t.members)).str("...")
		}
		d.str(")")
	}
}

func (d *disassembler) structBody(t *typ) {
	opening, closing := t.brackets()
	d.str(opening).typeList(t.members)
	d.str(closing)
}

func (d *disassembler) typeList(types []*typ) {
	for i, t := range types {
		d.comma(i).typ(t)
	}
}

// brackets returns what encloses the members of a constant of type t.
func (t *typ) brackets() (opening, closing string) {
	switch {
	case t.code == typeArray:
		return "[", "]"
	case t.code == typeVector:
		return "<", ">"
	case t.isPacked:
		return "<{", "}>"
	}
	return "{", "}"
}
