package text

import (
	"strconv"

	"gocc/ir"
)

// Limits that keep sizes from overflowing, and constants from filling memory.
const (
	maxIntBits     = 1 << 23
	maxVectorLanes = 1 << 16
	maxTypeSize    = 1 << 60
)

type typeDefinition struct {
	offset  int
	t       *ir.Type
	started bool
}

// valueType reads the type of something that can be held in memory.
func (r *reader) valueType() *ir.Type {
	at, t := r.tok.start, r.anyType()
	if t.Kind == ir.VoidKind || t.Kind == ir.FuncKind {
		r.failAt(at, "'%s' is not the type of a value", t)
	}
	return t
}

func (r *reader) resultType() *ir.Type {
	at, t := r.tok.start, r.anyType()
	if t.Kind == ir.FuncKind {
		r.failAt(at, "a function cannot return a function")
	}
	return t
}

func (r *reader) expectType(want *ir.Type) {
	if at, t := r.tok.start, r.anyType(); t != want {
		r.failAt(at, "expected type '%s', not '%s'", want, t)
	}
}

// anyType reads a type. A typed pointer becomes ptr.
func (r *reader) anyType() *ir.Type {
	// A struct may point to itself, so its pointees must not be looked into.
	if r.resolving > 0 && r.skipTypedPointer() {
		return ir.Ptr
	}
	t := r.baseType()
	for {
		switch {
		case r.accept('*'):
			t = ir.Ptr
		case r.is('('):
			t = r.functionType(t)
		case r.word() == "addrspace":
			r.fail("address spaces are not supported")
		default:
			return t
		}
	}
}

func (r *reader) skipTypedPointer() bool {
	start, isPointer := r.tok, false
	for r.skip(); r.is('*') || r.is('('); r.skip() {
		isPointer = r.is('*')
	}
	if !isPointer {
		r.tok = start
	}
	return isPointer
}

func (r *reader) baseType() *ir.Type {
	if r.is(wordToken) {
		return r.scalarType()
	}
	r.nest()
	defer r.unnest()
	switch open := r.next(); {
	case open.kind == localName:
		return r.namedType(open)
	case open.kind == '{':
		return ir.Struct(r.fieldTypes()...)
	case open.kind == '<' && r.accept('{'):
		t := ir.PackedStruct(r.fieldTypes()...)
		r.expect('>')
		return t
	case open.kind == '[' || open.kind == '<':
		return r.sequenceType(open)
	default:
		r.failAt(open.start, "expected a type")
		return nil
	}
}

func (r *reader) scalarType() *ir.Type {
	var t *ir.Type
	switch name := r.tok.text; name {
	case "ptr":
		t = ir.Ptr
	case "i32": // these two are most of the integers
		t = ir.I32
	case "i64":
		t = ir.I64
	case "void":
		t = ir.Void
	case "half":
		t = ir.Half
	case "float":
		t = ir.Float
	case "double":
		t = ir.Double
	case "x86_fp80":
		t = ir.X86FP80
	case "fp128":
		t = ir.FP128
	case "x86_mmx": // until LLVM 20
		t = ir.Vector(ir.I64, 1)
	case "bfloat", "ppc_fp128", "x86_amx", "token", "metadata":
		r.fail("the type '%s' is not supported", name)
	default:
		bits, err := strconv.Atoi(name[1:])
		if name[0] != 'i' || err != nil || bits < 1 || bits > maxIntBits {
			r.fail("expected a type")
		}
		t = ir.Int(bits)
	}
	r.next()
	return t
}

func (r *reader) sequenceType(open token) *ir.Type {
	n := r.count()
	r.expectWord("x")
	elem := r.valueType()
	if open.kind == '[' {
		r.expect(']')
		if n > maxTypeSize/max(elem.Size(), 1) {
			r.failAt(open.start, "the array is too large")
		}
		return ir.Array(elem, int(n))
	}
	r.expect('>')
	if n == 0 || n > maxVectorLanes || elem.IsAggregate() || elem.IsVector() {
		r.failAt(open.start, "a vector must have from 1 to %d scalar lanes", maxVectorLanes)
	}
	return ir.Vector(elem, int(n))
}

func (r *reader) fieldTypes() []*ir.Type {
	var fields []*ir.Type
	r.list('}', func() { fields = append(fields, r.valueType()) })
	return fields
}

func (r *reader) functionType(result *ir.Type) *ir.Type {
	r.nest()
	defer r.unnest()
	var params []*ir.Type
	variadic := false
	r.expect('(')
	r.list(')', func() {
		variadic = r.acceptWord("...")
		if !variadic {
			params = append(params, r.valueType())
		}
	})
	return ir.FuncType(result, params, variadic)
}

func (r *reader) namedType(name token) *ir.Type {
	d := r.types[name.text]
	switch {
	case d == nil:
		r.failAt(name.start, "use of undefined type '%%%s'", name.text)
	case d.t != nil:
		return d.t
	case d.started:
		r.failAt(name.start, "the type '%%%s' contains itself", name.text)
	}
	d.started = true
	r.resolving++
	r.detour(d.offset, func() {
		if r.acceptWord("opaque") {
			d.t = ir.NamedStruct(name.text, false)
		} else if d.t = r.valueType(); d.t.Kind == ir.StructKind && d.t.Name == "" {
			d.t = ir.NamedStruct(name.text, d.t.Packed, d.t.Fields...)
		}
	})
	r.resolving--
	return d.t
}
