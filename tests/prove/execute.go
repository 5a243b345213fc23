package main

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
)

// A frame runs the statements of one Go function. A Go value is held as one of these:
//
//	*term     a number or a bool
//	flagSet   an ir.Flags
//	*value    an *ir.Value
//	opcodeOf  the Op of a value, which need not be settled yet
//	*ir.Type  itself
//	record    a struct
//	[]any     an array, a slice or several results
//	closure   a function literal
//	nil       nil, or something that does not matter, such as the builder
type frame struct {
	*path
	variables map[types.Object]any
	result    any
}

type (
	opcodeOf struct{ *value }
	record   map[string]any // never changed, so that it can be shared
	closure  struct {
		*ast.FuncLit
		variables map[types.Object]any
	}
)

// An exit is how a statement ends.
type exit int

const (
	fallsThrough exit = iota
	breaks
	continues
	returns
)

// maxSteps bounds the depth of calls, and the turns of a loop.
const maxSteps = 12

// invoke runs a function's body, where variables holds what it has captured and its receiver.
func (p *path) invoke(signature *ast.FuncType, body *ast.BlockStmt, variables map[types.Object]any, args []any) any {
	p.depth++
	defer func() { p.depth-- }()
	if p.depth > maxSteps {
		panic(beyond("it searches to any depth"))
	}
	f := &frame{path: p, variables: variables}
	for _, field := range signature.Params.List {
		for _, name := range field.Names {
			f.assign(name, args[0])
			args = args[1:]
		}
	}
	if signature.Results != nil {
		for _, field := range signature.Results.List {
			f.declare(field.Names)
		}
	}
	f.statement(body)
	return f.result
}

func (f *frame) statements(list []ast.Stmt) exit {
	for _, s := range list {
		if how := f.statement(s); how != fallsThrough {
			return how
		}
	}
	return fallsThrough
}

func (f *frame) statement(s ast.Stmt) exit {
	switch s := s.(type) {
	case nil:
	case *ast.BlockStmt:
		return f.statements(s.List)
	case *ast.ExprStmt:
		f.evaluate(s.X)
	case *ast.AssignStmt:
		f.assignment(s)
	case *ast.DeclStmt:
		f.declaration(s.Decl.(*ast.GenDecl))
	case *ast.IfStmt:
		f.statement(s.Init)
		if f.holds(s.Cond) {
			return f.statement(s.Body)
		}
		return f.statement(s.Else)
	case *ast.SwitchStmt:
		return f.switchStatement(s)
	case *ast.RangeStmt:
		return f.rangeStatement(s)
	case *ast.ReturnStmt:
		f.result = f.evaluateAll(s.Results)
		if results := f.result.([]any); len(results) == 1 {
			f.result = results[0]
		}
		return returns
	case *ast.BranchStmt:
		how, known := map[token.Token]exit{token.BREAK: breaks, token.CONTINUE: continues}[s.Tok]
		if !known || s.Label != nil {
			panic(f.unsupported(s))
		}
		return how
	default:
		panic(f.unsupported(s))
	}
	return fallsThrough
}

func (f *frame) unsupported(n ast.Node) stop {
	return beyond("the Go in %s is not modelled", f.enclosingFunction(n))
}

func (f *frame) declaration(d *ast.GenDecl) {
	if d.Tok != token.VAR {
		return // the type checker has worked out the constants
	}
	for _, spec := range d.Specs {
		variables := spec.(*ast.ValueSpec)
		if variables.Values != nil {
			panic(f.unsupported(d))
		}
		f.declare(variables.Names)
	}
}

func (f *frame) declare(names []*ast.Ident) {
	for _, name := range names {
		f.assign(name, zeroOf(f.info.TypeOf(name)))
	}
}

func zeroOf(t types.Type) any {
	switch fields := t.Underlying().(type) {
	case *types.Basic:
		return literal(t, 0)
	case *types.Struct:
		r := record{}
		for field := range fields.Fields() {
			r[field.Name()] = zeroOf(field.Type())
		}
		return r
	}
	return nil
}

func (f *frame) assignment(s *ast.AssignStmt) {
	values := f.evaluateAll(s.Rhs)
	switch {
	case s.Tok != token.ASSIGN && s.Tok != token.DEFINE:
		op := s.Tok - token.ADD_ASSIGN + token.ADD // go/token lists both kinds in one order
		values[0] = f.operate(op, f.info.TypeOf(s.Lhs[0]), f.evaluate(s.Lhs[0]), values[0])
	case len(s.Lhs) > len(values):
		values = values[0].([]any)
	}
	for i, target := range s.Lhs {
		f.assign(target, values[i])
	}
}

func (f *frame) assign(target ast.Expr, x any) {
	switch target := target.(type) {
	case *ast.Ident:
		f.variables[f.info.ObjectOf(target)] = x
		return
	case *ast.SelectorExpr:
		// Through a pointer, the change would be seen elsewhere too.
		_, isPointer := f.info.TypeOf(target.X).(*types.Pointer)
		if whole, isRecord := f.evaluate(target.X).(record); isRecord && !isPointer {
			whole = maps.Clone(whole)
			whole[target.Sel.Name] = x
			f.assign(target.X, whole)
			return
		}
	}
	panic(f.unsupported(target))
}

func (f *frame) switchStatement(s *ast.SwitchStmt) exit {
	f.statement(s.Init)
	if how := f.statements(f.chosenCase(s)); how != breaks {
		return how
	}
	return fallsThrough
}

func (f *frame) chosenCase(s *ast.SwitchStmt) (otherwise []ast.Stmt) {
	var tag any = always
	if s.Tag != nil {
		tag = f.evaluate(s.Tag)
	}
	for _, statement := range s.Body.List {
		clause := statement.(*ast.CaseClause)
		if clause.List == nil {
			otherwise = clause.Body
		}
		for _, e := range clause.List {
			if s.Tag == nil && f.holds(e) || s.Tag != nil && f.decide(f.equal(tag, f.evaluate(e))) {
				return clause.Body
			}
		}
	}
	return otherwise
}

func (f *frame) rangeStatement(s *ast.RangeStmt) exit {
	count, isNumber := f.evaluate(s.X).(*term)
	if !isNumber || !count.isConstant() || count.bits > maxSteps {
		panic(f.unsupported(s))
	}
	first, end := uint64(0), count.bits
	if f.depth == 0 {
		// The rule is trying each order of some operands. It must be right for any one, however the others failed.
		first = uint64(f.choose(int(end)))
		end = first + 1
	}
	for i := first; i < end; i++ {
		if s.Key != nil {
			f.assign(s.Key, number(count.width, i))
		}
		switch f.statement(s.Body) {
		case breaks:
			return fallsThrough
		case returns:
			return returns
		}
	}
	return fallsThrough
}
