package bitcode

import (
	"encoding/binary"
	"strconv"
)

// typ reads a type. Equal types are one pointer, which has an ID in a.typeIDs.
func (a *assembler) typ() *typ {
	t := a.baseType()
	if !a.accept("(") {
		return t
	}
	signature := &typ{code: typeFunction, elem: t}
	a.list(")", func() {
		signature.isVariadic = a.accept("...")
		if !signature.isVariadic {
			signature.members = append(signature.members, a.typ())
		}
	})
	return a.intern(signature)
}

func (a *assembler) baseType() *typ {
	switch first := a.next(); {
	case first == "{", first == "<" && a.tok == "{":
		return a.intern(a.structBody(first))
	case first == "[":
		return a.sequenceType(typeArray, "]")
	case first == "<":
		return a.sequenceType(typeVector, ">")
	default:
		return a.typeNamed(first)
	}
}

// structBody reads the rest of a struct that started with the given token.
func (a *assembler) structBody(first string) *typ {
	t := &typ{code: typeStruct, isPacked: first == "<"}
	if t.isPacked {
		a.expect("{")
		defer a.accept(">")
	}
	a.list("}", func() { t.members = append(t.members, a.typ()) })
	return t
}

func (a *assembler) sequenceType(code uint64, closing string) *typ {
	t := &typ{code: code, n: a.count()}
	a.expect("x")
	t.elem = a.typ()
	a.expect(closing)
	return a.intern(t)
}

// typeNamed returns the type that is one token.
func (a *assembler) typeNamed(tok string) *typ {
	if t := a.typeOfText[tok]; t != nil {
		return t
	}
	t := &typ{code: scalarTypes.numbers[tok]}
	switch offset, isDefined := a.definitions[tok]; {
	case t.code != 0:
	case tok == "ptr":
		t.code = typePointer
	case isDefined:
		a.detour(offset+len("type"), func() { t = a.structBody(a.next()) })
		t.code, t.text = typeNamedStruct, unquoted(tok[1:])
	default:
		width, err := strconv.ParseUint(tok[min(1, len(tok)):], 10, 64)
		if err != nil || tok[0] != 'i' {
			a.unexpected(tok)
		}
		t.code, t.n = typeInteger, width
	}
	t = a.intern(t)
	a.typeOfText[tok] = t
	return t
}

// intern returns the one type that equals t, whose parts have been interned.
func (a *assembler) intern(t *typ) *typ {
	r := a.typeRecord(t)
	key := r.key() + t.text
	if id, ok := a.typeKeys[key]; ok {
		return a.types[id]
	}
	id := uint64(len(a.types))
	a.types = append(a.types, t)
	a.typeKeys[key], a.typeIDs[t] = id, id
	return t
}

// key returns a string that no other record has, not even as its start.
func (r record) key() string {
	key := binary.AppendUvarint(nil, r.code)
	key = binary.AppendUvarint(key, uint64(len(r.ops)))
	for _, op := range r.ops {
		key = binary.AppendUvarint(key, op)
	}
	return string(key)
}

func (a *assembler) typeRecord(t *typ) record {
	var ops operands
	switch t.code {
	case typeInteger, typePointer:
		ops.add(t.n)
	case typeArray, typeVector:
		ops.add(t.n, a.typeIDs[t.elem])
	case typeStruct, typeNamedStruct:
		ops.add(bit(t.isPacked))
	case typeFunction:
		ops.add(bit(t.isVariadic), a.typeIDs[t.elem])
	}
	for _, member := range t.members {
		ops.add(a.typeIDs[member])
	}
	return record{t.code, ops}
}

func (a *assembler) writeTypes(w *bitWriter) {
	w.record(typeCount, uint64(len(a.types)))
	for _, t := range a.types {
		if t.code == typeNamedStruct {
			w.record(typeName, operands{}.withText(t.text)...)
		}
		r := a.typeRecord(t)
		w.record(r.code, r.ops...)
	}
}
