package midend

import (
	"fmt"
	"slices"

	"gocc/ir"
	"gocc/ir/diag"
	"gocc/ir/pass"
	"gocc/midend/internal/loop"
)

// ParsePipeline builds the pipeline that text describes, such as "mem2reg,inline"
// or "function(sroa,loop(licm)),globaldce". A run of passes of an inner scope is
// put in an adaptor by itself.
func (pb *PassBuilder) ParsePipeline(text string) (pass.ModulePass, error) {
	pm, err := parseText[*ir.Module, *pass.ModuleAnalyses](pb, text)
	if err != nil {
		return nil, err
	}
	return pm, nil
}

// A scoped is a pass whose type depends on its scope.
type scoped struct {
	scope Scope
	pass  any
}

func parseText[U any, AM pass.Level](pb *PassBuilder, text string) (*pass.Manager[U, AM], error) {
	elements, err := pass.ParsePipeline(text)
	if err != nil {
		return nil, err
	}
	passes, err := pb.resolve(elements, scopeOf[U]())
	return sequence[U, AM](passes), err
}

// resolve makes the passes of a list that is written inside an adaptor to the scope outer.
func (pb *PassBuilder) resolve(elements []pass.Element, outer Scope) ([]scoped, error) {
	var passes []scoped
	for _, e := range elements {
		p, err := pb.resolveElement(e, outer)
		if err != nil {
			return nil, err
		}
		if p.scope < outer {
			return nil, fmt.Errorf("'%s' is a %s pass, and cannot run inside %s(...)", e.Name, p.scope, outer)
		}
		passes = append(passes, p)
	}
	return passes, nil
}

func (pb *PassBuilder) resolveElement(e pass.Element, outer Scope) (scoped, error) {
	if !e.Nested {
		return pb.makePass(e, outer)
	}
	if e.Name == ifChangedName {
		inner, err := pb.resolve(e.Inner, FunctionScope)
		return scoped{FunctionScope, ifChanged(sequence[*ir.Func, *pass.FunctionAnalyses](inner).Passes()...)}, err
	}
	scope, ok := map[string]Scope{"module": ModuleScope, "cgscc": ComponentScope, "function": FunctionScope, "loop": LoopScope, "loop-mssa": LoopScope}[e.Name]
	if !ok {
		return scoped{}, fmt.Errorf("'%s' is not module, cgscc, function, loop or if-changed, and cannot hold other passes", e.Name)
	}
	inner, err := pb.resolve(e.Inner, scope)
	if scope <= outer {
		return scoped{scope, manager(inner, scope)}, err
	}
	if scope == LoopScope {
		outer = FunctionScope
	}
	return scoped{outer, adapt(inner, scope, outer)}, err
}

func (pb *PassBuilder) makePass(e pass.Element, outer Scope) (scoped, error) {
	full := e.Name
	if e.Params != "" {
		full += "<" + e.Params + ">"
	}
	row, params := pb.lookup(full, outer), ""
	if row == nil {
		row, params = pb.lookup(e.Name, outer), e.Params
	}
	if row != nil {
		p, err := row.make(params)
		if err == nil {
			return scoped{row.Scope, p}, nil
		}
		// Of print<misspelt>, the likelier mistake is the name.
		if e.Name != "print" {
			return scoped{}, fmt.Errorf("pass '%s' %w", e.Name, err)
		}
	}
	var names []string
	for _, row := range pb.entries() {
		names = append(names, row.Name)
	}
	if near := diag.Nearest(full, slices.Values(names)); near != "" {
		return scoped{}, fmt.Errorf("unknown pass name '%s'; did you mean '%s'?", full, near)
	}
	return scoped{}, fmt.Errorf("unknown pass name '%s'", full)
}

// lookup returns the last row with a name that can run inside the scope outer, or else any with that name, or nil.
func (pb *PassBuilder) lookup(name string, outer Scope) (found *entry) {
	for i, row := range pb.entries() {
		if row.Name == name && (row.Scope >= outer || found == nil) {
			found = &pb.table[i]
		}
	}
	return found
}

// sequence returns a manager of the passes, with adaptors around those of inner scopes.
func sequence[U any, AM pass.Level](passes []scoped) *pass.Manager[U, AM] {
	pm, own := pass.Sequence[U, AM](), scopeOf[U]()
	// A loop pass gets to a module or component by way of a function.
	step := func(p scoped) Scope { return min(p.scope, max(own+1, FunctionScope)) }
	for len(passes) > 0 {
		p, n := passes[0].pass, 1
		if scope := step(passes[0]); scope != own {
			for n < len(passes) && step(passes[n]) == scope {
				n++
			}
			p = adapt(passes[:n], scope, own)
		}
		pm.Add(p.(pass.Pass[U, AM]))
		passes = passes[n:]
	}
	return pm
}

func manager(passes []scoped, scope Scope) any {
	switch scope {
	case ModuleScope:
		return sequence[*ir.Module, *pass.ModuleAnalyses](passes)
	case ComponentScope:
		return sequence[*pass.Component, *pass.ComponentAnalyses](passes)
	case FunctionScope:
		return sequence[*ir.Func, *pass.FunctionAnalyses](passes)
	}
	return sequence[*pass.Loop, *pass.LoopAnalyses](passes)
}

// adapt returns a pass of the scope outer that runs passes in the scope inner.
func adapt(passes []scoped, inner, outer Scope) any {
	switch pm := manager(passes, inner).(type) {
	case *pass.ComponentManager:
		return pass.ForEachComponent(pm)
	case *pass.LoopManager:
		return loop.ForEach(pm)
	default:
		if outer == ComponentScope {
			return pass.ForEachMember(pm.(*pass.FunctionManager))
		}
		return pass.ForEachFunction(pm.(*pass.FunctionManager))
	}
}
