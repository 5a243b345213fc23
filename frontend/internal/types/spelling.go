package types

import (
	"fmt"
	"strings"

	"gocc/ir"
)

// String spells t as a C type name, with the typedef names that the program used.
func (t *Type) String() string { return t.spell("", true) }

// Quoted spells t for a diagnostic, adding what its typedef names stand for.
func (t *Type) Quoted() string {
	written, plain := t.String(), t.spell("", false)
	if written == plain {
		return "'" + written + "'"
	}
	return "'" + written + "' (aka '" + plain + "')"
}

// String spells the qualifiers, separated by spaces.
func (q Qualifiers) String() string {
	var words []string
	for i, word := range []string{"const", "volatile", "restrict", "_Atomic"} {
		if q&(1<<i) != 0 {
			words = append(words, word)
		}
	}
	return strings.Join(words, " ")
}

// spell wraps declarator in the derivations of t, from the outermost inwards.
func (t *Type) spell(declarator string, typedefs bool) string {
	for ; ; t = t.Elem {
		switch {
		case typedefs && t.Typedef != nil:
			return join((t.Quals &^ t.Typedef.Type.Quals).String(), join(t.Typedef.Name, declarator))
		case t.Kind == Pointer:
			declarator = "*" + join(t.Quals.String(), declarator)
			if (t.Elem.Kind == Array || t.Elem.Kind == Func) && (!typedefs || t.Elem.Typedef == nil) {
				declarator = "(" + declarator + ")"
			}
		case t.Kind == Array:
			declarator += "[" + t.bound() + "]"
		case t.Kind == Func:
			declarator += "(" + t.Sig.spell(typedefs) + ")"
			if t.Sig.Convention != ir.CConvention {
				declarator += " __attribute__((" + ConventionNames[t.Sig.Convention] + "))"
			}
		default:
			return join(t.Quals.String(), join(t.specifier(), declarator))
		}
	}
}

func join(a, b string) string {
	if a == "" || b == "" || b[0] == '[' {
		return a + b
	}
	return a + " " + b
}

func (t *Type) bound() string {
	switch {
	case t.Extent != nil:
		return t.Extent.Spelling
	case t.Len == Unknown:
		return ""
	}
	return fmt.Sprint(t.Len)
}

func (s *Signature) spell(typedefs bool) string {
	var params []string
	for _, p := range s.Params {
		params = append(params, p.spell("", typedefs))
	}
	if s.Variadic {
		params = append(params, "...")
	}
	if s.Prototype && len(params) == 0 {
		return "void"
	}
	return strings.Join(params, ", ")
}

func (t *Type) specifier() string {
	switch {
	case t.Enum != nil:
		return tagged("enum", t.Enum.Tag)
	case t.Record != nil && t.Record.Tag == "" && t.Record.Name != "":
		return t.Record.Name
	case t.Record != nil:
		return tagged(t.Kind.String(), t.Record.Tag)
	case t.Kind == Complex:
		return "_Complex " + t.Elem.specifier()
	case t.IsBitPrecise():
		return fmt.Sprintf("%s(%d)", t.Kind, t.Len)
	case t.Kind == Vector:
		return fmt.Sprintf("%s __attribute__((vector_size(%d)))", t.Elem.specifier(), t.size)
	}
	return t.Kind.String()
}

func tagged(keyword, tag string) string {
	if tag == "" {
		tag = "(unnamed)"
	}
	return keyword + " " + tag
}

// String returns the keywords that name a basic type, or that introduce a record.
func (k Kind) String() string {
	return [...]string{
		Invalid: "<invalid type>", Void: "void", Bool: "_Bool",
		Char: "char", SChar: "signed char", UChar: "unsigned char",
		Short: "short", UShort: "unsigned short", Int: "int", UInt: "unsigned int",
		Long: "long", ULong: "unsigned long", LongLong: "long long", ULongLong: "unsigned long long",
		Int128: "__int128", UInt128: "unsigned __int128",
		BitInt: "_BitInt", UBitInt: "unsigned _BitInt",
		Float16: "_Float16", Float: "float", Double: "double", LongDouble: "long double", Float128: "__float128",
		Complex: "_Complex", Pointer: "pointer", Nullptr: "nullptr_t", Vector: "vector",
		Array: "array", Struct: "struct", Union: "union", Func: "function",
	}[k]
}

// ConventionNames are the attributes that choose each calling convention.
var ConventionNames = []string{
	ir.CConvention: "sysv_abi", ir.Win64Convention: "ms_abi",
	ir.PreserveNoneConvention: "preserve_none", ir.PreserveMostConvention: "preserve_most",
}
