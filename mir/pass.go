package mir

import (
	"gocc/ir/graph"
	"gocc/ir/pass"
)

type (
	// A Pass transforms one machine function.
	Pass = pass.Pass[*Func, *Analyses]
	// A Manager runs machine passes in order.
	Manager = pass.Manager[*Func, *Analyses]
)

// Analyses is the analysis manager of a machine function.
type Analyses struct {
	pass.Analyses
	function *pass.FunctionAnalyses
}

// NewAnalyses returns an analysis manager with nothing cached.
func NewAnalyses(f *Func, function *pass.FunctionAnalyses) *Analyses {
	return &Analyses{pass.NewAnalyses(f, function), function}
}

// Function returns the analysis manager of the IR function.
func (am *Analyses) Function() *pass.FunctionAnalyses { return am.function }

// CFG is the set of analyses that depend only on the blocks, their order and their edges.
const CFG pass.Set = "machine-cfg"

// DomTree is the dominator tree over block IDs.
var DomTree = pass.NewAnalysis("machine-domtree", CFG, computeDomTree)

func computeDomTree(f *Func, am *Analyses) *graph.DomTree {
	return flowGraph.Result(f, am).Dominators(0)
}

// Loops is the forest of natural loops over block IDs.
var Loops = pass.NewAnalysis("machine-loops", CFG, computeLoops)

func computeLoops(f *Func, am *Analyses) *graph.Forest {
	return flowGraph.Result(f, am).Loops(DomTree.Result(f, am))
}

var flowGraph = pass.NewAnalysis("machine-graph", CFG, func(f *Func, _ *Analyses) *graph.Graph { return f.CFG() })
