package check

import (
	"slices"
	"strings"

	"gocc/frontend/internal/abi"
	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/builtin"
	"gocc/frontend/internal/types"
	"gocc/ir/diag"
)

// This file deals with functions that are compiled for a processor of their own.

func (c *Checker) processor(pos diag.Pos, cpu, features string) *ast.Processor {
	p, err := c.config.Processor(cpu, features)
	if err != nil {
		c.rep.Errorf(pos, "%v", err)
		return &ast.Processor{}
	}
	return p
}

// requestsOf returns the items of an attribute such as target("arch=haswell,aes", "no-fma").
func (c *Checker) requestsOf(attr ast.Attribute) (requests []string) {
	for _, arg := range attr.Args {
		requests = append(requests, strings.Split(c.Text(arg), ",")...)
	}
	return requests
}

// applyTarget gives a function the processor that the pragmas in force and then its own requests come to.
func (c *Checker) applyTarget(function *ast.Object, pos diag.Pos, requests []string) {
	cpu, features := parseTarget(append(strings.Split(c.target, ","), requests...))
	rare := function.Edit()
	rare.Requests, rare.Processor = requests, c.processor(pos, cpu, features)
	// One that asks for nothing new stays like the others, which can then inline it.
	if function.Processor.Attrs.Equal(c.unit.Processor.Attrs) {
		function.Edit().Processor = nil
	}
}

// applyClones reads an attribute such as target_clones("avx2", "arch=x86-64-v2", "default").
func (c *Checker) applyClones(function *ast.Object, attr ast.Attribute) {
	function.Edit().Clones = nil
	hasDefault := false
	for _, request := range c.requestsOf(attr) {
		request = strings.TrimSpace(request)
		name, isProcessor := strings.CutPrefix(request, "arch=")
		test, ok := builtin.FeatureTest(name)
		if isProcessor && !ok {
			test, ok = builtin.ModelTest(name)
		}
		switch cpu, features := parseTarget([]string{request}); {
		case request == "default":
			hasDefault = true
		case !ok:
			c.rep.Errorf(attr.Pos, "'target_clones' attribute cannot test for '%s'", request)
		default:
			function.Edit().Clones = append(function.Clones, ast.Clone{Name: name, Processor: c.processor(attr.Pos, cpu, features), Test: test})
		}
	}
	if !hasDefault {
		c.rep.Errorf(attr.Pos, "'target_clones' attribute needs a default")
	}
}

// checkNotCloned refuses the constant value of a static variable if it is the address of a label that each clone has its own of.
func (c *Checker) checkNotCloned(value ast.Expr) {
	address, isAddress := value.(*ast.AddressConst)
	if !isAddress {
		return
	}
	if label, isLabel := address.Base.(*ast.LabelAddr); isLabel && len(label.Label.Func.Clones) > 0 {
		c.reject(value, "a function with the 'target_clones' attribute cannot initialize a static variable with the address of a label")
	}
}

// finishClones gives each clone all the features of the function itself, and puts the best first. The body has been
// checked with those features, and they decide how its vectors are passed. arch= may name a processor that lacks them.
func (c *Checker) finishClones(function *ast.Object) {
	for i, clone := range function.Clones {
		cpu, _ := clone.Processor.Attrs.Lookup("target-cpu")
		own := slices.Collect(c.unit.ProcessorOf(function).Features())
		_, features := parseTarget(slices.AppendSeq(own, clone.Processor.Features()))
		function.Clones[i].Processor = c.processor(function.Pos, cpu, features)
	}
	richness := func(clone ast.Clone) int { return len(slices.Collect(clone.Processor.Features())) }
	slices.SortStableFunc(function.Clones, func(a, b ast.Clone) int { return richness(b) - richness(a) })
}

func parseTarget(requests []string) (cpu, features string) {
	for _, request := range requests {
		key, value, _ := strings.Cut(strings.TrimSpace(request), "=")
		switch key {
		case "", "default", "tune": // gocc tunes alike for all processors
		case "arch":
			cpu = value
		case "sse4":
			features += ",+sse4.2"
		case "no-sse4":
			features += ",-sse4.1"
		default:
			if name, refused := strings.CutPrefix(key, "no-"); refused {
				features += ",-" + name
			} else {
				features += ",+" + key
			}
		}
	}
	return cpu, features
}

// currentProcessor returns the machine that the code being read is compiled for.
func (c *Checker) currentProcessor() *ast.Processor {
	if c.fn == nil {
		return c.unit.Processor
	}
	return c.unit.ProcessorOf(c.fn.object)
}

// checkProcessors checks a call of a function that has a processor of its own, or from one.
func (c *Checker) checkProcessors(call *ast.Call, callee *ast.Object) {
	own, other := c.currentProcessor(), c.unit.ProcessorOf(callee)
	if c.fn == nil || own == other {
		return
	}
	if callee.Is(ast.AlwaysInline) {
		for feature := range other.Features() {
			if !own.Has(feature) {
				c.reject(call, "always_inline function '%s' needs the target feature '%s', which '%s' lacks", callee.Name, feature, c.fn.object.Name)
				return
			}
		}
	}
	has, wants := abi.For(own.Has), abi.For(other.Has)
	needsWiderRegister := func(t *types.Type) bool {
		return t.IsComplete() && wants.Argument(t).Vectors > has.Argument(t).Vectors
	}
	mismatch := needsWiderRegister(call.Typ)
	for _, param := range callee.Type.Sig.Params {
		mismatch = mismatch || needsWiderRegister(param)
	}
	if mismatch {
		c.reject(call, "'%s' takes or returns a vector in a register that '%s' lacks the target features for", callee.Name, c.fn.object.Name)
	}
}
