package bitcode

// This file holds the layouts of the specialized metadata nodes, which carry debug information.
// It names the fields that package text reads or prints. To carry one more, name it here.

// A fieldKind says how a field is encoded and spelled.
type fieldKind uint8

const (
	asNumber fieldKind = iota
	asBool             // 0 or 1
	asNode             // an ID plus 1, or 0 for none
	asScope            // an ID, since there always is one
	asString           // like asNode
	asBound            // like asNode, but a constant is spelled without its type
	asSize             // like asNumber, or like asBound if the node has its layout's sizesAreNodes bit
	asWord             // one of the field's words
	asFlags            // any of the field's flags
)

type field struct {
	at     int // the index of the operand
	name   string
	kind   fieldKind
	words  vocabulary
	flags  flagSet
	preset uint64 // what is written if the text leaves the field out
}

type layout struct {
	name          string
	length        int    // how many operands are written; those without a field are 0
	version       uint64 // the bits of the first operand that are written, to tell this layout from older ones
	sizesAreNodes uint64 // a bit of the first operand, which LLVM has set since 21
	fields        []field
}

const locationScope = 3

// layouts has them by the code of their record.
var layouts = map[uint64]*layout{
	7: {name: "DILocation", length: 6, fields: []field{
		number(1, "line"), number(2, "column"), {at: locationScope, name: "scope", kind: asScope}, node(4, "inlinedAt"),
	}},
	13: {name: "DISubrange", length: 5, version: 2 << 1, fields: []field{{at: 1, name: "count", kind: asBound}}},
	15: {name: "DIBasicType", length: 7, sizesAreNodes: 2, fields: []field{
		word(1, "tag", dwarfTags).or(tagBaseType), text(2, "name"), size(3, "size"), word(5, "encoding", dwarfEncodings),
	}},
	16: {name: "DIFile", length: 3, fields: []field{text(1, "filename"), text(2, "directory")}},
	17: {name: "DIDerivedType", length: 14, sizesAreNodes: 2, fields: typeFields(node(11, "extraData"))},
	18: {name: "DICompositeType", length: 16, version: 2, sizesAreNodes: 4, fields: typeFields(node(11, "elements"))},
	19: {name: "DISubroutineType", length: 4, version: 2, fields: []field{node(2, "types")}},
	20: {name: "DICompileUnit", length: 17, fields: []field{
		word(1, "language", dwarfLanguages), node(2, "file"), text(3, "producer"), boolean(4, "isOptimized"),
		word(8, "emissionKind", emissionKinds), node(9, "enums"), node(12, "globals"), boolean(16, "splitDebugInlining").or(1),
	}},
	21: {name: "DISubprogram", length: 18, version: 2 | 4, fields: []field{
		node(1, "scope"), text(2, "name"), node(4, "file"), number(5, "line"), node(6, "type"), number(7, "scopeLine"),
		flags(9, "spFlags", subprogramFlags), flags(11, "flags", debugFlags), node(12, "unit"), node(15, "retainedNodes"),
	}},
	22: {name: "DILexicalBlock", length: 5, fields: []field{node(1, "scope"), node(2, "file"), number(3, "line"), number(4, "column")}},
	23: {name: "DILexicalBlockFile", length: 4, fields: []field{node(1, "scope"), node(2, "file")}},
	27: {name: "DIGlobalVariable", length: 13, version: 2 << 1, fields: []field{
		node(1, "scope"), text(2, "name"), node(4, "file"), number(5, "line"), node(6, "type"), boolean(7, "isLocal"), boolean(8, "isDefinition"),
	}},
	28: {name: "DILocalVariable", length: 10, version: 2, fields: []field{
		node(1, "scope"), text(2, "name"), node(3, "file"), number(4, "line"), node(5, "type"), number(6, "arg"), flags(7, "flags", debugFlags),
	}},
	37: {name: "DIGlobalVariableExpression", length: 3, fields: []field{node(1, "var"), node(2, "expr")}},
}

var layoutCodes = func() map[string]uint64 {
	codes := map[string]uint64{}
	for code, l := range layouts {
		codes[l.name] = code
	}
	return codes
}()

// typeFields returns the fields that derived and composite types share, and one more.
func typeFields(last field) []field {
	return []field{
		word(1, "tag", dwarfTags), text(2, "name"), node(3, "file"), number(4, "line"), node(5, "scope"), node(6, "baseType"),
		size(7, "size"), size(9, "offset"), flags(10, "flags", debugFlags), last,
	}
}

func number(at int, name string) field  { return field{at: at, name: name, kind: asNumber} }
func boolean(at int, name string) field { return field{at: at, name: name, kind: asBool} }
func node(at int, name string) field    { return field{at: at, name: name, kind: asNode} }
func text(at int, name string) field    { return field{at: at, name: name, kind: asString} }
func size(at int, name string) field    { return field{at: at, name: name, kind: asSize} }

func word(at int, name string, words vocabulary) field {
	return field{at: at, name: name, kind: asWord, words: words}
}

func flags(at int, name string, set flagSet) field {
	return field{at: at, name: name, kind: asFlags, flags: set}
}

func (f field) or(preset uint64) field {
	f.preset = preset
	return f
}

const tagBaseType = 0x24

// The assembly language takes a number wherever these have no word.
var (
	dwarfTags = newVocabulary("tag", map[uint64]string{
		0x01: "DW_TAG_array_type", 0x04: "DW_TAG_enumeration_type", 0x0d: "DW_TAG_member", 0x0f: "DW_TAG_pointer_type",
		0x13: "DW_TAG_structure_type", 0x16: "DW_TAG_typedef", 0x17: "DW_TAG_union_type", tagBaseType: "DW_TAG_base_type",
		0x26: "DW_TAG_const_type", 0x35: "DW_TAG_volatile_type", 0x37: "DW_TAG_restrict_type", 0x47: "DW_TAG_atomic_type",
	})
	dwarfEncodings = numbered("encoding", 2, "DW_ATE_boolean", "DW_ATE_complex_float", "DW_ATE_float", "DW_ATE_signed",
		"DW_ATE_signed_char", "DW_ATE_unsigned", "DW_ATE_unsigned_char")
	dwarfLanguages = numbered("language", 0x1d, "DW_LANG_C11")
	emissionKinds  = numbered("emission kind", 0, "NoDebug", "FullDebug", "LineTablesOnly")

	debugFlags = flagSet{
		{"DIFlagFwdDecl", 1 << 2}, {"DIFlagArtificial", 1 << 6}, {"DIFlagPrototyped", 1 << 8}, {"DIFlagVector", 1 << 11}, {"DIFlagBitField", 1 << 19},
	}
	subprogramFlags = flagSet{{"DISPFlagLocalToUnit", 1 << 2}, {"DISPFlagDefinition", 1 << 3}, {"DISPFlagOptimized", 1 << 4}}
)
