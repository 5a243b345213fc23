package text

import (
	"strings"

	"gocc/ir"
)

// A group is a numbered list of attributes.
type group struct {
	offset int            // where the list starts
	alone  *ir.Attributes // what it says by itself, once that is known
}

// addParam records the attributes of parameter i, the last so far.
func addParam(attrs *ir.Attributes, i int, param ir.ParamAttrs) {
	if param != (ir.ParamAttrs{}) {
		attrs.Params = append(append(attrs.Params, make([]ir.ParamAttrs, i-len(attrs.Params))...), param)
	}
}

// paramAttrs reads the attributes of a parameter, argument or result.
func (r *reader) paramAttrs() (a ir.ParamAttrs) {
	for {
		switch w := r.word(); w {
		case "":
			return a
		case "align":
			r.next()
			a.Align = r.alignment()
		case "dereferenceable":
			r.next()
			r.expect('(')
			a.Dereferenceable = r.count()
			r.expect(')')
		case "byval", "sret", "elementtype":
			r.next()
			r.expect('(')
			a.Flags, a.Type = a.Flags|typedParamFlags.find(w), r.valueType()
			r.expect(')')
		case "nocapture":
			r.next()
			a.Flags |= ir.NoCapture
		case "captures":
			r.next()
			a.Flags |= r.captures()
		case "allocalign", "allocptr", "dead_on_return", "dead_on_unwind", "dereferenceable_or_null",
			"initializes", "noext", "nofpclass", "nofree", "range", "writable":
			a.Others += r.otherAttribute()
		case "immarg":
			r.next()
		case "alignstack", "byref", "inalloca", "inreg", "nest", "preallocated", "swiftasync", "swifterror", "swiftself":
			r.fail("the attribute '%s' is not supported", w)
		default:
			flag := paramFlags.find(w)
			if flag == 0 {
				return a
			}
			r.next()
			a.Flags |= flag
		}
	}
}

// otherAttribute reads an attribute that gocc only carries, and returns it after a space, with LLVM's spacing.
func (r *reader) otherAttribute() string {
	var b strings.Builder
	b.WriteString(" " + r.next().text)
	if !r.is('(') {
		return b.String()
	}
	start := r.tok.start
	r.skip()
	end := r.tok.start
	r.detour(start, func() {
		for previous := endOfFile; r.tok.start < end; {
			if previous == ',' || previous == wordToken && r.is(wordToken) {
				b.WriteByte(' ')
			}
			b.WriteString(r.source[r.tok.start:r.tok.end])
			previous = r.next().kind
		}
	})
	return b.String()
}

// captures reads the operand of captures(...), and returns what is left of a promise.
func (r *reader) captures() ir.ParamFlags {
	promise := ir.NoCapture
	r.expect('(')
	r.list(')', func() {
		r.accept(labelToken) // "ret:", which counts like any other way out
		switch r.acceptOneOf([]string{"none", "address", "address_is_null", "provenance", "read_provenance"}) {
		case -1:
			r.fail("expected none, address or provenance")
		case 1, 2:
			if promise != 0 {
				promise = ir.NoEscape
			}
		case 3, 4:
			promise = 0
		}
	})
	return promise
}

// funcAttr reads one attribute or group of a function or call, if one is next.
func (r *reader) funcAttr(a *ir.Attributes) bool {
	switch {
	case r.is(hashName) && r.tok.text != "" && isDigit(r.tok.text[0]):
		r.attributeGroup(a)
		return true
	case r.is(stringToken):
		key, value := r.next().text, ""
		if r.accept('=') {
			value = r.expect(stringToken).text
		}
		a.Strings = a.Strings.With(key, value)
		return true
	}
	switch w := r.word(); w {
	case "memory":
		r.next()
		a.Memory |= r.memoryEffects()
		return true
	case "allocsize":
		r.next()
		a.AllocSize = r.allocSize()
		return true
	case "readnone":
		a.Memory |= ir.NoMemory
	case "readonly":
		a.Memory |= ir.NoWrites
	case "writeonly":
		a.Memory |= ir.NoReads
	case "argmemonly":
		a.Memory |= ir.ArgMemOnly
	case "inaccessiblememonly":
		a.Memory |= ir.NoMemory &^ (ir.NoHiddenRead | ir.NoHiddenWrite)
	case "inaccessiblemem_or_argmemonly":
		a.Memory |= ir.NoOtherRead | ir.NoOtherWrite
	case "allockind", "builtin", "convergent", "disable_sanitizer_instrumentation", "jumptable", "nocallback",
		"nocreateundeforpoison", "nodivergencesource", "noduplicate", "nosanitize_bounds",
		"nosanitize_coverage", "optdebug", "optforfuzzing", "skipprofile", "speculatable", "vscale_range":
		a.Others += r.otherAttribute()
		return true
	case "presplitcoroutine":
		r.fail("coroutines are supported only once LLVM has split them, which clang does at every level unless its passes are disabled")
	default:
		flag := funcAttrs.find(w)
		if flag == 0 {
			return false
		}
		a.Func |= flag
	}
	r.next()
	r.skipParentheses()
	return true
}

// allocSize reads the operands of allocsize(...), which count from 0.
func (r *reader) allocSize() (a ir.AllocSize) {
	r.expect('(')
	a.Size = int(r.count()) + 1
	if r.accept(',') {
		a.Count = int(r.count()) + 1
	}
	r.expect(')')
	return a
}

// attributeGroup applies a group. As in LLVM, one that is not defined is empty,
// which lets a function be cut out of its file.
func (r *reader) attributeGroup(a *ir.Attributes) {
	g := r.groups.get(r.next().text)
	if g == nil {
		return
	}
	// Most uses add a group to nothing, and come to what the first such use did.
	own := *a
	own.Convention, own.Result, own.Params = ir.CConvention, ir.ParamAttrs{}, nil
	switch {
	case !own.Equal(ir.Attributes{}):
		r.readGroup(g, &own)
	case g.alone == nil:
		g.alone = new(ir.Attributes)
		r.readGroup(g, g.alone)
		fallthrough
	default:
		own = *g.alone
	}
	own.Convention, own.Result, own.Params = a.Convention, a.Result, a.Params
	*a = own
}

func (r *reader) readGroup(g *group, a *ir.Attributes) {
	r.detour(g.offset, func() {
		for !r.is('}') {
			if r.is(hashName) || !r.funcAttr(a) {
				r.fail("unknown or unsupported attribute '%s'", r.tok.text)
			}
		}
	})
}

// memoryEffects reads the operand of memory(...).
func (r *reader) memoryEffects() ir.Memory {
	const none = accessMask
	arg, hidden, other := ir.Memory(none), ir.Memory(none), ir.Memory(none)
	r.expect('(')
	r.list(')', func() {
		location := ""
		if r.is(labelToken) {
			location = r.next().text
		}
		i := r.acceptOneOf(accessNames)
		if i < 0 {
			r.fail("expected none, read, write or readwrite")
		}
		switch access := ir.Memory(i); location {
		case "":
			arg, hidden, other = access, access, access
		case "argmem":
			arg = access
		case "inaccessiblemem":
			hidden = access
		default: // errno and the like, which the IR does not tell from other memory
			other &= access
		}
	})
	return arg<<argMemory | hidden<<hiddenMemory | other<<otherMemory
}
