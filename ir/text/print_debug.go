package text

import (
	"fmt"
	"strconv"
	"strings"

	"gocc/ir"
	"gocc/ir/internal/lexical"
)

// debugTags are DWARF's names for the kinds of type, without their prefixes.
var debugTags = []string{
	ir.DebugBool: "boolean", ir.DebugSigned: "signed", ir.DebugUnsigned: "unsigned", ir.DebugSignedChar: "signed_char",
	ir.DebugUnsignedChar: "unsigned_char", ir.DebugFloat: "float", ir.DebugComplex: "complex_float",
	ir.DebugPointer: "pointer_type", ir.DebugConst: "const_type", ir.DebugVolatile: "volatile_type",
	ir.DebugRestrict: "restrict_type", ir.DebugAtomic: "atomic_type", ir.DebugTypedef: "typedef",
	ir.DebugArray: "array_type", ir.DebugVector: "array_type", ir.DebugStruct: "structure_type",
	ir.DebugUnion: "union_type", ir.DebugEnum: "enumeration_type",
}

var emissionKinds = map[bool]string{false: "FullDebug", true: "LineTablesOnly"}

// debugPrinter writes debug information as LLVM's specialized metadata.
type debugPrinter struct {
	*printer
	module  *ir.Module
	records map[*ir.Value][]ir.DebugRecord // of the function being printed, by address
}

// specialized returns a node of the given kind, from names and values in turn. Zero values are left out.
func specialized(kind string, fields ...any) string {
	var parts []string
	for i := 0; i < len(fields); i += 2 {
		if value := fmt.Sprint(fields[i+1]); value != "" && value != "0" && value != `""` {
			parts = append(parts, fmt.Sprint(fields[i], ": ", value))
		}
	}
	return "!" + kind + "(" + strings.Join(parts, ", ") + ")"
}

func quote(s string) string { return string(lexical.AppendQuoted(nil, s)) }

func when(cond bool, text string) string {
	if cond {
		return text
	}
	return ""
}

// interned returns the reference to a node that refers to nothing which refers back to it.
func (d *debugPrinter) interned(text string) string {
	return d.node(text, func(string) string { return text })
}

func (d *debugPrinter) unit() string {
	unit := d.module.Unit
	return d.node(unit, func(string) string {
		var enums, globals []string
		for _, t := range unit.Types {
			enums = append(enums, d.debugType(t))
		}
		for _, g := range d.module.Globals() {
			if g.Debug != nil {
				globals = append(globals, d.global(g))
			}
		}
		return "distinct " + specialized("DICompileUnit", "language", "DW_LANG_C11", "file", d.file(unit.File),
			"producer", quote(unit.Producer), "isOptimized", unit.Optimized, "emissionKind", emissionKinds[unit.LinesOnly],
			"enums", tuple(enums...), "globals", tuple(globals...))
	})
}

func (d *debugPrinter) file(name string) string {
	if name == "" {
		return ""
	}
	return d.interned(fmt.Sprintf("!DIFile(filename: %s, directory: %s)", quote(name), quote(d.module.Unit.Directory)))
}

func (d *debugPrinter) global(g *ir.Global) string {
	return d.node(g, func(string) string {
		v := g.Debug
		variable := d.node(v, func(string) string {
			scope := d.unit()
			if sub := v.Loc.Scope.Subprogram; sub != nil {
				scope = d.subprogram(sub)
			}
			return "distinct " + specialized("DIGlobalVariable", "name", quote(v.Name), "scope", scope, "file", d.file(v.Loc.Scope.File),
				"line", v.Loc.Line, "type", d.debugType(v.Type), "isLocal", g.IsLocal(), "isDefinition", true)
		})
		return specialized("DIGlobalVariableExpression", "var", variable, "expr", "!DIExpression()")
	})
}

func (d *debugPrinter) subprogram(sub *ir.Subprogram) string {
	return d.node(sub, func(string) string {
		signature, flags := "!DISubroutineType(types: !{})", ""
		if sub.Type != nil {
			signature, flags = d.debugType(sub.Type), when(sub.Type.Prototyped, "DIFlagPrototyped")
		}
		var retained []string
		for _, v := range sub.Variables {
			retained = append(retained, d.local(v))
		}
		return "distinct " + specialized("DISubprogram", "name", quote(sub.Name), "scope", d.file(sub.File), "file", d.file(sub.File),
			"line", sub.Line, "type", signature, "scopeLine", sub.Line, "flags", flags,
			"spFlags", "DISPFlagDefinition"+when(!sub.External, " | DISPFlagLocalToUnit"), "unit", d.unit(), "retainedNodes", tuple(retained...))
	})
}

// scope returns the node of s, which its inlined copies share.
func (d *debugPrinter) scope(s *ir.Scope) string {
	if s.Parent == nil {
		return d.subprogram(s.Subprogram)
	}
	text := specialized("DILexicalBlock", "scope", d.scope(s.Parent), "file", d.file(s.File), "line", s.Line, "column", s.Col)
	return d.interned("distinct " + text)
}

// location returns the node of loc, which is shared by those whose scopes print alike.
func (d *debugPrinter) location(loc ir.Loc) string {
	ref, known := d.metadata.numbers[loc]
	if !known {
		call := ""
		if loc.Scope.InlinedAt.Scope != nil {
			call = d.location(loc.Scope.InlinedAt)
		}
		ref = d.interned(specialized("DILocation", "line", loc.Line, "column", loc.Col, "scope", d.scope(loc.Scope), "inlinedAt", call))
		d.metadata.numbers[loc] = ref
	}
	return ref
}

// local returns the node of v, which its inlined copies share. An unnamed length gets a name of its own.
func (d *debugPrinter) local(v *ir.Variable) string {
	name := v.Name
	if name == "" {
		return d.node(v, func(self string) string {
			return specialized("DILocalVariable", "name", quote("__vla_length"+self[1:]), "scope", d.scope(v.Loc.Scope),
				"type", d.debugType(v.Type), "flags", "DIFlagArtificial")
		})
	}
	return d.interned(specialized("DILocalVariable", "name", quote(name), "arg", v.Arg, "scope", d.scope(v.Loc.Scope),
		"file", d.file(v.Loc.Scope.File), "line", v.Loc.Line, "type", d.debugType(v.Type)))
}

func (d *debugPrinter) debugType(t *ir.DebugType) string {
	if t == nil {
		return "null"
	}
	return d.node(t, func(self string) string {
		scope := ""
		if t.Scope != nil {
			scope = d.scope(t.Scope)
		}
		switch {
		case t.Kind < ir.DebugPointer:
			return specialized("DIBasicType", "name", quote(t.Name), "size", 8*t.Size, "encoding", "DW_ATE_"+debugTags[t.Kind])
		case t.Kind < ir.DebugArray:
			return specialized("DIDerivedType", "tag", "DW_TAG_"+debugTags[t.Kind], "name", quote(t.Name), "scope", scope,
				"baseType", d.debugType(t.Base), "size", when(t.Kind == ir.DebugPointer, "64"))
		case t.Kind == ir.DebugFunc:
			types := []string{d.debugType(t.Base)}
			for _, param := range t.Members {
				types = append(types, d.debugType(param.Type))
			}
			if t.Variadic || !t.Prototyped && len(t.Members) == 0 {
				types = append(types, "null")
			}
			return specialized("DISubroutineType", "types", tuple(types...))
		}
		base := ""
		if t.Base != nil {
			base = d.debugType(t.Base)
		}
		return when(t.Kind == ir.DebugStruct || t.Kind == ir.DebugUnion, "distinct ") + specialized("DICompositeType",
			"tag", "DW_TAG_"+debugTags[t.Kind], "name", quote(t.Name), "scope", scope, "file", d.file(t.File), "line", t.Line,
			"baseType", base, "size", 8*t.Size,
			"flags", when(t.Incomplete, "DIFlagFwdDecl")+when(t.Kind == ir.DebugVector, "DIFlagVector"), "elements", tuple(d.elements(t, self)...))
	})
}

func (d *debugPrinter) elements(t *ir.DebugType, self string) (elements []string) {
	if t.Kind == ir.DebugArray || t.Kind == ir.DebugVector {
		count := strconv.FormatInt(t.Count, 10)
		if t.Length != nil && t.Length.Loc.Scope != nil {
			count = d.local(t.Length)
		}
		return []string{"!DISubrange(count: " + count + ")"}
	}
	for _, m := range t.Members {
		if t.Kind == ir.DebugEnum {
			elements = append(elements, fmt.Sprintf("!DIEnumerator(name: %s, value: %d)", quote(m.Name), m.Value))
			continue
		}
		size, storage := m.BitSize, "i64 0"
		if size == 0 {
			size, storage = 8*m.Type.Size, ""
		}
		elements = append(elements, d.interned(specialized("DIDerivedType", "tag", "DW_TAG_member", "name", quote(m.Name), "scope", self,
			"file", d.file(t.File), "line", m.Line, "baseType", d.debugType(m.Type), "size", size, "offset", m.BitOffset,
			"flags", when(m.BitSize != 0, "DIFlagBitField"), "extraData", storage)))
	}
	return elements
}

// beginFunction attaches the subprogram of f, and reports whether it has one.
func (d *debugPrinter) beginFunction(f *ir.Func) bool {
	if f.Loc.Scope == nil {
		return false
	}
	d.str(" !dbg ").str(d.subprogram(f.Loc.Scope.Subprogram))
	d.records = map[*ir.Value][]ir.DebugRecord{}
	for _, record := range f.DebugRecords {
		d.records[record.Address] = append(d.records[record.Address], record)
	}
	return true
}

// finishInstruction ends the line of v with its location, and declares the variables that live at it.
func (d *debugPrinter) finishInstruction(v *ir.Value) {
	loc := v.Loc
	if loc.Scope == nil {
		loc = ir.Loc{Scope: v.Block().Func.Loc.Scope}
	}
	if v.IsDisplaced() && !v.Op.IsCall() {
		loc.Line, loc.Col = 0, 0 // which is how LLVM keeps a debugger from stopping there
	}
	d.str(", !dbg ").str(d.location(loc)).str("\n")
	d.declare(v)
}
