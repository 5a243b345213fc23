package main

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"gocc/ir"
)

const combinePackage = "gocc/midend/internal/combine"

// sourcePackages are those whose functions are run from their source.
var sourcePackages = []string{"gocc/ir", "gocc/midend/analysis", "gocc/midend/internal/match", combinePackage}

// A program is the rules, compiled to Go, with the source of all that they call.
type program struct {
	files     *token.FileSet
	info      *types.Info
	functions map[string]*ast.FuncDecl // by full name
	rules     []*rule

	directories, exports map[string]string // by import path
	opcodes              *types.Scope
}

// A rule is the block that rulegen writes for one.
type rule struct {
	name     string
	op       ir.Op
	function *ast.FuncDecl
	body     ast.Stmt
}

func goCommand(args ...string) (string, error) {
	command := exec.Command("go", args...)
	command.Stderr = os.Stderr
	out, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w", args[0], err)
	}
	return string(out), nil
}

// load compiles rule files afresh, as part of package combine. With none, it takes that package's own.
func load(ruleFiles []string) (*program, error) {
	p := &program{
		files: token.NewFileSet(), functions: map[string]*ast.FuncDecl{}, directories: map[string]string{}, exports: map[string]string{},
		info: &types.Info{
			Types: map[ast.Expr]types.TypeAndValue{}, Selections: map[*ast.SelectorExpr]*types.Selection{},
			Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
		},
	}
	listing, err := goCommand("list", "-export", "-deps", "-f", "{{.ImportPath}}\t{{.Dir}}\t{{.Export}}", combinePackage)
	if err != nil {
		return nil, err
	}
	for line := range strings.Lines(listing) {
		fields := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		p.directories[fields[0]], p.exports[fields[0]] = fields[1], fields[2]
	}
	if len(ruleFiles) == 0 {
		ruleFiles, _ = filepath.Glob(filepath.Join(p.directories[combinePackage], "*.rules"))
	}
	generated, err := p.generate(ruleFiles)
	if err != nil {
		return nil, err
	}
	for _, path := range sourcePackages {
		if err := p.check(path, generated); err != nil {
			return nil, err
		}
	}
	for _, file := range generated {
		p.addRules(file)
	}
	return p, nil
}

func (p *program) generate(ruleFiles []string) (generated []*ast.File, err error) {
	dir, err := os.MkdirTemp("", "prove")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	var copies []string
	for i, path := range ruleFiles {
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		copies = append(copies, filepath.Join(dir, fmt.Sprintf("%d-%s.rules", i, strings.TrimSuffix(filepath.Base(path), ".rules"))))
		if err := os.WriteFile(copies[i], text, 0o666); err != nil {
			return nil, err
		}
	}
	if _, err := goCommand(append([]string{"run", "gocc/ir/rulegen"}, copies...)...); err != nil {
		return nil, err
	}
	for _, path := range copies {
		file, err := parser.ParseFile(p.files, strings.TrimSuffix(path, ".rules")+"_rules.go", nil, parser.ParseComments)
		if err != nil {
			return nil, err
		}
		generated = append(generated, file)
	}
	return generated, nil
}

// check type-checks a package. In package combine, the rules that were given take the place of its own.
func (p *program) check(path string, generated []*ast.File) (failure error) {
	var files []*ast.File
	if path == combinePackage {
		files = append(files, generated...)
	}
	names, _ := filepath.Glob(filepath.Join(p.directories[path], "*.go"))
	for _, name := range names {
		if strings.HasSuffix(name, "_test.go") || strings.HasSuffix(name, "_rules.go") {
			continue
		}
		file, err := parser.ParseFile(p.files, name, nil, 0)
		if err != nil {
			return err
		}
		files = append(files, file)
	}
	config := types.Config{
		Importer: importer.ForCompiler(p.files, "gc", func(path string) (io.ReadCloser, error) { return os.Open(p.exports[path]) }),
		Error: func(err error) {
			// The rest has just been compiled, and can only miss the rule files that were not given.
			if strings.Contains(err.Error(), "_rules.go:") && failure == nil {
				failure = err
			}
		},
	}
	checked, _ := config.Check(path, p.files, files, p.info)
	if path == "gocc/ir" {
		p.opcodes = checked.Scope()
	}
	for _, file := range files {
		for _, declaration := range file.Decls {
			if function, ok := declaration.(*ast.FuncDecl); ok && p.info.Defs[function.Name] != nil {
				p.functions[p.info.Defs[function.Name].(*types.Func).FullName()] = function
			}
		}
	}
	return failure
}

// addRules finds the rules of a generated file. Its first function only dispatches to the
// others, whose names add an opcode to its own, and which have a commented block for each rule.
func (p *program) addRules(file *ast.File) {
	comments := ast.NewCommentMap(p.files, file, file.Comments)
	var prefix string
	for _, declaration := range file.Decls {
		function, ok := declaration.(*ast.FuncDecl)
		switch {
		case !ok:
			continue
		case prefix == "":
			prefix = function.Name.Name
			continue
		}
		op, _ := constant.Int64Val(p.opcodes.Lookup(strings.TrimPrefix(function.Name.Name, prefix)).(*types.Const).Val())
		for _, statement := range function.Body.List {
			if _, isBlock := statement.(*ast.BlockStmt); isBlock {
				name, _, _ := strings.Cut(comments[statement][0].Text(), ":")
				p.rules = append(p.rules, &rule{name, ir.Op(op), function, statement})
			}
		}
	}
}

// enclosingFunction returns the name of the function that n is part of.
func (p *program) enclosingFunction(n ast.Node) string {
	for _, function := range p.functions {
		if function.Pos() <= n.Pos() && n.End() <= function.End() {
			return function.Name.Name
		}
	}
	return "a function"
}
