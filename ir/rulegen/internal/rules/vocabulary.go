package rules

import (
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"path/filepath"
	"strings"

	"gocc/ir"
)

// A vocabulary holds the opcodes, flags and predicates by their names in rules:
// those of package ir in lower case, without "Op". It is read from ir's source,
// so there is no second list to keep in step.
type vocabulary struct {
	ops, flags, preds map[string]constant
}

type constant struct {
	goName  string
	ordinal int
}

func loadVocabulary() (*vocabulary, error) {
	pkg, err := build.Import("gocc/ir", ".", build.FindOnly)
	if err != nil {
		return nil, err
	}
	v := &vocabulary{map[string]constant{}, map[string]constant{}, map[string]constant{}}
	tables := map[string]map[string]constant{"Op": v.ops, "Flags": v.flags, "Pred": v.preds}
	for _, name := range []string{"op.go", "flags.go"} {
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(pkg.Dir, name), nil, 0)
		if err != nil {
			return nil, err
		}
		for _, decl := range file.Decls {
			if group, ok := decl.(*ast.GenDecl); ok && group.Tok == token.CONST {
				addConstants(tables, group)
			}
		}
	}
	return v, nil
}

func addConstants(tables map[string]map[string]constant, group *ast.GenDecl) {
	typ, ok := group.Specs[0].(*ast.ValueSpec).Type.(*ast.Ident)
	if !ok || tables[typ.Name] == nil {
		return
	}
	for i, spec := range group.Specs {
		if name := spec.(*ast.ValueSpec).Names[0]; name.IsExported() {
			tables[typ.Name][strings.ToLower(strings.TrimPrefix(name.Name, "Op"))] = constant{"ir." + name.Name, i}
		}
	}
}

// Opcode returns the opcode that a list's head names, if it names one.
func (f *File) Opcode(n *Node) (ir.Op, bool) {
	c, ok := f.names.ops[n.Head]
	return ir.Op(c.ordinal), ok
}

// predicate returns the modifier that is no flag, or "".
func (f *File) predicate(n *Node) string {
	for _, m := range n.Modifiers {
		if _, isFlag := f.names.flags[m]; !isFlag {
			return m
		}
	}
	return ""
}

// swapped returns the name of the predicate that is pred with its operands exchanged.
func (v *vocabulary) swapped(pred string) string {
	if c, ok := v.preds[pred]; ok {
		for name, other := range v.preds {
			if other.ordinal == int(ir.Pred(c.ordinal).Swapped()) {
				return name
			}
		}
	}
	return pred
}

// builtinConstraint returns a Go test of the value %[1]s, or "" if name is not built in.
func builtinConstraint(name string) string {
	if t := builtinType(name); t != "" {
		return "%[1]s.Type == " + t
	}
	return map[string]string{
		"int": "%[1]s.Type.IsInt()", "fp": "%[1]s.Type.IsFloat()", "vector": "%[1]s.Type.IsVector()",
		"const": "%[1]s.IsConst()", "once": "%[1]s.HasOneUse()",
	}[name]
}

func builtinType(name string) string {
	return map[string]string{
		"i1": "ir.I1", "i8": "ir.I8", "i16": "ir.I16", "i32": "ir.I32", "i64": "ir.I64", "i128": "ir.I128",
		"f32": "ir.Float", "f64": "ir.Double", "f80": "ir.X86FP80", "f128": "ir.FP128", "ptr": "ir.Ptr", "void": "ir.Void",
	}[name]
}
