// Package libc is the table of what gocc knows of the C library's functions: their prototypes,
// for a frontend, and their effects, for passes. Whether a name stands for the library's
// function at a given call is for the user of the table to decide.
package libc

import (
	"strings"
	"sync"
	"sync/atomic"

	"gocc/ir"
)

// A Function describes one function of the library. It is shared, and must not be changed.
type Function struct {
	// Header declares it, with ".h" left off.
	Header string
	// Prototype has a word for the result and for each parameter, as in "int(stream cstr ...)". The words are
	// void, int, long, llong, size, float, double, ldouble and valist; ptr and str for pointers to void
	// and char, cptr and cstr if those are const; stream for a FILE *; and complex-float and its kin.
	Prototype string
	// Type is nil if nothing but the prototype is known. Passes then treat the function as any other.
	Type   *ir.Type
	Attrs  ir.Attributes
	Traits Traits
}

// Traits say what a function does with pointers, beyond what attributes can.
type Traits uint16

// The traits. Several speak of the first argument.
const (
	// Allocates says that the result is null or a new block of the heap.
	Allocates Traits = 1 << iota
	// Frees says that the first argument is a block that is given back. If the function allocates too, the contents move.
	Frees
	// ReturnsFirst says that the result is the first argument.
	ReturnsFirst
	// ReturnsInside says that the result is null or points into the first argument's object.
	ReturnsInside
	// Copies says that it copies bytes, which may be those of pointers, from the second argument to the first.
	Copies
	// Fills says that it sets bytes at the first argument to the second.
	Fills
	// Bytewise says that it treats all the memory that it is given, or returns, as characters.
	Bytewise
	// Formats says that its last named argument is a printf format.
	Formats
	// Checks marks __NAME_chk, which is NAME with one more argument: the room at the first. It aborts if that is too little.
	Checks
)

// Lookup returns the function with the given name, or nil.
func Lookup(name string) *Function {
	if e := entries()[name]; e != nil {
		return e.member(0)
	}
	for i := 1; i < len(members); i++ {
		if stem, ok := strings.CutSuffix(name, members[i].suffix); ok {
			if e := entries()[stem]; e != nil && e.isFamily() {
				return e.member(i)
			}
		}
	}
	return nil
}

// members are those of a family: how each one's name ends, and what F stands for in its prototype.
var members = [...]struct{ suffix, word string }{{"", "double"}, {"f", "float"}, {"l", "ldouble"}}

// An entry is a row with its functions, which are made when asked for, since a unit calls few of them.
type entry struct {
	*row
	functions [len(members)]atomic.Pointer[Function]
}

var entries = sync.OnceValue(func() map[string]*entry {
	all, byName := make([]entry, len(table)), make(map[string]*entry, 2*len(table))
	for i := range table {
		all[i].row = &table[i]
		for name := range strings.SplitSeq(table[i].names, " ") {
			byName[name] = &all[i]
		}
	}
	return byName
})

func (r *row) isFamily() bool { return strings.ContainsAny(r.prototype, "FC") }

func (e *entry) member(i int) *Function {
	if e.functions[i].Load() == nil {
		r, word := *e.row, members[i].word
		r.prototype = strings.ReplaceAll(strings.ReplaceAll(r.prototype, "F", word), "C", "complex-"+word)
		e.functions[i].CompareAndSwap(nil, r.function())
	}
	return e.functions[i].Load()
}

func (r row) function() *Function {
	f := &Function{Header: r.header, Prototype: r.prototype, Traits: r.traits}
	if r.facts == (facts{}) {
		return f
	}
	result, list, _ := strings.Cut(strings.TrimSuffix(r.prototype, ")"), "(")
	list, variadic := strings.CutSuffix(list, "...")
	var params []*ir.Type
	for i, word := range strings.Fields(list) {
		params = append(params, typeOf(word))
		f.Attrs.Params = append(f.Attrs.Params, ir.ParamAttrs{Flags: r.paramFlags(i, word)})
	}
	f.Type = ir.FuncType(typeOf(result), params, variadic)
	f.Attrs.Memory, f.Attrs.AllocSize = r.memory, r.size
	if r.memory != 0 {
		// What touches only some of memory runs none of the program's code, and does not abort.
		f.Attrs.Func = ir.WillReturn | ir.NoUnwind | ir.NoRecurse
	}
	if r.traits&Allocates != 0 {
		f.Attrs.Result.Flags = ir.NoAlias
	}
	return f
}

// paramFlags returns what is known of parameter i, whose type is word.
func (r row) paramFlags(i int, word string) (flags ir.ParamFlags) {
	if word == "cptr" || word == "cstr" {
		flags = ir.ReadOnly
	}
	isFreed := i == 0 && r.traits&Frees != 0
	mayBeResult := i == 0 && r.traits&(ReturnsFirst|ReturnsInside) != 0 || isFreed && r.traits&Allocates != 0
	switch {
	case typeOf(word) != ir.Ptr || mayBeResult:
	case isFreed || word == "stream":
		flags |= ir.NoEscape // it is not kept, but is known by its address
	case r.traits&(Bytewise|Copies) != 0:
		flags |= ir.NoCapture // only the contents matter
	}
	return flags
}

func typeOf(word string) *ir.Type {
	switch word {
	case "void":
		return ir.Void
	case "int":
		return ir.I32
	case "long", "llong", "size":
		return ir.I64
	case "float":
		return ir.Float
	case "double":
		return ir.Double
	case "ldouble":
		return ir.X86FP80
	case "ptr", "cptr", "str", "cstr", "stream":
		return ir.Ptr
	}
	panic("libc: no IR type for " + word)
}
