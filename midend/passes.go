package midend

import (
	"gocc/midend/analysis"
	"gocc/midend/internal/loop"
)

// registerBuiltins fills in the pass table.
func (pb *PassBuilder) registerBuiltins() {
	out := pb.options.Output

	RegisterParser(pb, "default", "The pipeline of a level: `default<O0>` to `default<O3>`, or `default<Os>`", levelParser(pb.DefaultPipeline))
	RegisterParser(pb, "lto", "The pipeline of a level between the two link-time extension points: `lto<O2>`", levelParser(pb.linkTimePipeline))
	Register(pb, verifier{}, "Checks that the IR is well formed")

	Register(pb, loop.Simplify{}, "Gives each loop a preheader, one latch and dedicated exits")
	Register(pb, loop.LCSSA{}, "Routes each value that leaves a loop through a phi at the exit")

	Register(pb, printer{analysis: "domtree", w: out, describe: describeTree("DominatorTree", analysis.DomTree)}, "Prints the dominator tree")
	Register(pb, printer{analysis: "postdomtree", w: out, describe: describeTree("PostDominatorTree", analysis.PostDomTree)}, "Prints the post-dominator tree")
	Register(pb, printer{analysis: "loops", w: out, describe: describeLoops}, "Prints the loop forest")
	Register(pb, printer{analysis: "regions", w: out, describe: describeRegions}, "Prints the tree of single-entry, single-exit regions")
	Register(pb, cfgDrawer{w: out, instructions: true}, "Draws the control-flow graph in the Graphviz file `.FUNCTION.dot`")
	Register(pb, cfgDrawer{w: out}, "Like `dot-cfg`, without the instructions")
	RegisterAnalysis(pb, analysis.DomTree, "the dominator tree")
	RegisterAnalysis(pb, analysis.PostDomTree, "the post-dominator tree")
	RegisterAnalysis(pb, analysis.Loops, "the loop forest")
	RegisterAnalysis(pb, analysis.Regions, "the region tree")
	RegisterAnalysis(pb, pb.Aliases, "the alias analyses")
}
