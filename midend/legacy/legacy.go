// Package legacy is a pass manager in the style of LLVM's legacy one, for
// following older tutorials and for comparing the two designs.
//
// A pass says ahead which analyses it needs and preserves. From that alone the
// [Manager] fixes a schedule, in which analyses are passes like any other, and
// nests the passes by their kind. The schedule then runs gocc's own
// transformations under gocc's own instrumentation: only the planning differs.
package legacy

import (
	"fmt"
	"io"

	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/analysis"
)

// A Pass is a [ModulePass], [SCCPass], [FunctionPass], [LoopPass], [RegionPass] or
// [BasicBlockPass]. Its RunOn method reports whether it changed the IR.
type Pass any

type (
	// A ModulePass runs once, on the whole module.
	ModulePass interface {
		RunOnModule(*ir.Module, *Resolver) bool
	}
	// An SCCPass sees the components of the call graph, callees first.
	SCCPass interface {
		RunOnSCC(*pass.Component, *Resolver) bool
	}
	// A FunctionPass sees each defined function.
	FunctionPass interface {
		RunOnFunction(*ir.Func, *Resolver) bool
	}
	// A LoopPass sees inner loops first.
	LoopPass interface {
		RunOnLoop(*pass.Loop, *Resolver) bool
	}
	// A RegionPass sees inner regions first. It must not change the control flow.
	RegionPass interface {
		RunOnRegion(*analysis.Region, *Resolver) bool
	}
	// A BasicBlockPass must not change the control flow.
	BasicBlockPass interface {
		RunOnBasicBlock(*ir.Block, *Resolver) bool
	}
)

// A Printer is an analysis that can describe its result, for -analyze.
type Printer interface {
	Print(w io.Writer) error
}

// An Info is a pass's entry in a [Registry].
type Info struct {
	Name, Description string
	New               func() Pass
	Usage
	// Analysis says that the pass changes nothing, and keeps a result in itself for later passes.
	Analysis bool
	// CFGOnly says that an analysis depends only on the blocks and their edges.
	CFGOnly bool

	kind kind
}

// A Usage is what a pass declares ahead about analyses, by their names.
type Usage struct {
	Required, Preserved        []string
	PreservesCFG, PreservesAll bool
}

// A Resolver gives a running pass the analyses that it requires.
type Resolver struct {
	// Function holds gocc's own analyses of the current function. It is nil in a module or SCC pass.
	Function *pass.FunctionAnalyses

	user     string
	required map[string]Pass
}

// Analysis returns the registered analysis pass with the given name, which has run on the current unit.
func (r *Resolver) Analysis(name string) Pass {
	p := r.required[name]
	if p == nil {
		panic(fmt.Sprintf("%s asks for the analysis %s, which it does not declare as required", r.user, name))
	}
	return p
}
