package midend

import (
	"fmt"
	"strings"

	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/analysis"
	"gocc/midend/internal/cfg"
	"gocc/midend/internal/combine"
	"gocc/midend/internal/coverage"
	"gocc/midend/internal/dsa"
	"gocc/midend/internal/ipo"
	"gocc/midend/internal/loop"
	"gocc/midend/internal/nest"
	"gocc/midend/internal/normalize"
	"gocc/midend/internal/poolalloc"
	"gocc/midend/internal/sanitize"
	"gocc/midend/internal/scalar"
	"gocc/midend/internal/sccp"
	"gocc/midend/internal/symbol"
	"gocc/midend/internal/vectorize"
)

// registerBuiltins fills in the pass table.
func (pb *PassBuilder) registerBuiltins() {
	aa, limits := pb.Aliases, O2.thresholds()

	RegisterParser(pb, "default", "The pipeline of a level: `default<O0>` to `default<O3>`, `default<Os>` or `default<Og>`", levelParser(pb.DefaultPipeline))
	RegisterParser(pb, "lto", "The pipeline of a level between the two link-time extension points: `lto<O2>`", levelParser(pb.linkTimePipeline))

	Register(pb, ipo.InferAttrs{}, "Marks C library functions with what the standard promises of them")
	Register(pb, sccp.Interprocedural{}, "Propagates constants through the arguments and results of static functions")
	registerTunable(pb, limits.specialize, "Copies a function for the calls that pass it constants or functions, where that saves much of its time",
		func(n int) pass.ModulePass { return ipo.Specialize{Threshold: n} })
	Register(pb, ipo.GlobalOpt{}, "Makes unwritten static variables constant, and drops writes to unread ones")
	Register(pb, ipo.DeadArgElim{}, "Removes unused parameters and results of static functions")
	Register(pb, pb.multiversion(), "Compiles functions with vector loops a second time for wider vectors, to be chosen when the program runs")
	Register(pb, ipo.PartialInline{}, "Copies to its callers the test by which a function often returns at once")
	Register(pb, ipo.MergeFunctions{}, "Keeps one of each set of identical functions")
	RegisterParser(pb, "poolalloc", "Gives each data structure on the heap a pool of its own; `poolalloc<alone>` knows that only the C library is linked in",
		func(params string) (pass.ModulePass, error) {
			if params != "" && params != "alone" {
				return nil, fmt.Errorf("takes only <alone>, but has <%s>", params)
			}
			return poolalloc.Pass{Heuristic: poolalloc.Collections{}, Alone: params != ""}, nil
		})
	Register(pb, sanitize.Address{}, "Checks the accesses of `sanitize_address` functions, and puts red zones around variables")
	Register(pb, sanitize.Thread{}, "Tells the race detector of the accesses of `sanitize_thread` functions")
	Register(pb, sanitize.Coverage{}, "Tells a fuzzer of the edges and comparisons of `\"sanitize-coverage\"` functions")
	Register(pb, ipo.DropAvailable{}, "Drops the definitions that exist only to be inlined")
	Register(pb, ipo.GlobalDCE{}, "Removes unused functions, variables and declarations")

	RegisterParser(pb, coverage.GCOV{}.Name(), "Counts arcs for gcov: `insert-gcov-profiling<notes=FILE;data=FILE;atomic>`", coverage.ParseGCOV)
	RegisterParser(pb, coverage.ProfileGenerate{}.Name(), "Has the program write a profile: `pgo-instr-gen<data=FILE;atomic>`", coverage.ParseProfileGenerate)
	RegisterParser(pb, coverage.ProfileUse{}.Name(), "Turns a profile into entry counts and branch weights: `pgo-instr-use<data=FILE;partial>`", coverage.ParseProfileUse)
	Register(pb, coverage.PromoteCalls{}, "Calls directly the function that, by the profile, an indirect call mostly reaches")
	Register(pb, coverage.Hooks{}, "Calls the hooks that `instrument-function-entry` and `instrument-function-exit` name")
	Register(pb, coverage.Hooks{PostInline: true}, "Like `ee-instrument`, for the attributes that end in `-inlined`")

	registerTunable(pb, limits.inline, "Inlines small callees, and static ones that have one caller", func(n int) pass.ComponentPass { return ipo.Inline{Threshold: n} })
	Register(pb, ipo.AlwaysInline{}, "Inlines the functions marked `always_inline`")
	Register(pb, ipo.FunctionAttrs{}, "Deduces which memory a function touches and which pointers it keeps")

	RegisterParser(pb, "mem2reg", "Promotes stack slots to SSA values; `mem2reg<keep-stores>` still writes them, for a debugger", func(params string) (pass.FunctionPass, error) {
		if params != "" && params != "keep-stores" {
			return nil, fmt.Errorf("takes only <keep-stores>, but has <%s>", params)
		}
		return scalar.Mem2Reg{KeepStores: params != ""}, nil
	})
	Register(pb, cfg.FoldConstants{}, "Removes the branches on constants, and the code that they cut off")
	Register(pb, scalar.SROA{}, "Splits aggregates on the stack into their fields, and promotes those")
	Register(pb, combine.InstCombine{}, "Applies the peephole rules until none matches")
	Register(pb, scalar.EarlyCSE{}, "Removes repeated computations, and loads with no write in between")
	Register(pb, scalar.GVN{Aliases: aa}, "Removes repeated computations and loads, across stores, calls and joins")
	Register(pb, sccp.Local{}, "Propagates constants and finds dead blocks together")
	Register(pb, scalar.CorrelatedPropagation{}, "Simplifies by the ranges that earlier branches establish")
	Register(pb, scalar.Reassociate{}, "Regroups sums and products so that constants and invariants meet")
	Register(pb, scalar.MemCpyOpt{Aliases: aa}, "Copies from the original source, and joins stores into memset")
	Register(pb, scalar.DSE{Aliases: aa}, "Removes writes that nothing can read")
	Register(pb, scalar.StoreMerging{}, "Joins narrow stores of constants, or of the pieces of one value")
	Register(pb, scalar.DCE{}, "Removes unused instructions")
	Register(pb, scalar.ADCE{}, "Removes unused instructions, and cycles of them")
	Register(pb, scalar.Sink{}, "Moves instructions to the side of a branch that uses them")
	Register(pb, scalar.LowerExpect{}, "Turns `__builtin_expect` into branch weights")
	Register(pb, scalar.LowerConstantIntrinsics{}, "Settles `__builtin_constant_p` and `__builtin_object_size`")
	Register(pb, cfg.Simplify{}, "Merges and removes blocks, and forms selects and switches")
	Register(pb, cfg.Simplify{Late: true}, "Like `simplifycfg`, and turns switches into lookup tables")
	Register(pb, cfg.JumpThreading{}, "Lets an edge skip a branch whose outcome it determines")
	Register(pb, cfg.Flatten{}, "Joins the branches of `&&` and `||` into one")
	RegisterParser(pb, "flattencfg", "The older name of `flatten-cfg`", withoutParams(pass.FunctionPass(cfg.Flatten{})))
	Register(pb, cfg.SelectOptimize{}, "Turns the selects that a profile shows to be predictable into branches")
	Register(pb, cfg.TailCallElim{}, "Turns tail recursion into loops, and marks tail calls")
	registerTunable(pb, limits.recursion, "Inlines a small recursive function into itself", func(n int) pass.FunctionPass { return ipo.InlineRecursion{Threshold: n} })

	Register(pb, loop.Rotate{}, "Moves a loop's test to its bottom")
	Register(pb, loop.LICM{Aliases: aa}, "Hoists invariants, and keeps memory in registers across a loop")
	Register(pb, loop.IndVars{}, "Widens and merges counters, and computes their final values")
	Register(pb, loop.Idiom{Aliases: aa}, "Turns loops into memset, memcpy and strlen, and bitwise CRCs into tables")
	Register(pb, loop.Deletion{}, "Removes loops that have no effect")
	Register(pb, loop.Peel{}, "Takes out of a loop the first iterations, where only those are irregular")
	Register(pb, loop.PeelTip{}, "Takes out of a triangular nest the first iteration, which skips the inner loop")
	registerTunable(pb, limits.unroll, "Unrolls short loops completely", func(n int) pass.LoopPass { return loop.FullUnroll{Threshold: n} })
	registerTunable(pb, limits.unroll, "Runs `loop-unroll-full` if some loop is short, and else changes nothing",
		func(n int) pass.FunctionPass { return loop.LateUnroll{Threshold: n} })
	registerTunable(pb, limits.unswitch, "Moves invariant branches out of loops", func(n int) pass.FunctionPass { return loop.Unswitch{Threshold: n} })
	Register(pb, loop.VersionDescents{}, "Gives binary searches and heaps a copy that branches, for arrays too large for the cache")
	Register(pb, nest.Interchange{Aliases: aa}, "Swaps two nested loops that walk down the columns of their arrays")
	registerTunable(pb, limits.jam, "Has one inner loop serve several iterations of the loop around it",
		func(n int) pass.FunctionPass { return nest.Jam{Aliases: aa, Threshold: n} })
	Register(pb, loop.Unroll{}, "Repeats the body of small counted loops")
	Register(pb, vectorize.Loop{Aliases: aa, Target: pb.options.Target}, "Does several iterations of a loop at once, in vectors")
	Register(pb, vectorize.SLP{Aliases: aa, Target: pb.options.Target}, "Joins like statements on neighbouring memory into vectors")
	Register(pb, loop.Simplify{}, "Gives each loop a preheader, one latch and dedicated exits")
	Register(pb, loop.LCSSA{}, "Routes each value that leaves a loop through a phi at the exit")

	Register(pb, normalize.Internalize{}, "Makes every definition but `main` static, as for a whole program")
	Register(pb, normalize.NameValues{}, "Gives a name to each value and block that has only a number")
	Register(pb, normalize.MergeReturns{}, "Leaves a function one return")
	Register(pb, normalize.BreakCriticalEdges{}, "Puts a block on each edge from a branch to a join")
	Register(pb, normalize.Reg2Mem{}, "Demotes phis, and values that leave their block, to stack slots")
	pb.registerInspectors()
	pb.registerDSA()
}

// registerInspectors adds the passes that leave the IR as it is. Of two with one name, the module's comes last, to be found first.
func (pb *PassBuilder) registerInspectors() {
	out, aa := pb.options.Output, pb.Aliases

	Register(pb, verifier[*ir.Func, *pass.FunctionAnalyses]{verify: ir.VerifyFunc}, "Checks that the function is well formed")
	Register(pb, verifier[*ir.Module, *pass.ModuleAnalyses]{verify: ir.Verify}, "Checks that the module is well formed")
	Register(pb, newPrinter("print", out, describeFunction), "Prints the function")
	Register(pb, newPrinter("print", out, describeModule), "Prints the module")
	Register(pb, newPrinter("print<callgraph>", out, describeCallGraph), "Prints what each function calls")
	Register(pb, newPrinter("print<domfrontier>", out, describeFrontiers), "Prints the dominance frontiers")
	Register(pb, newPrinter("print<block-freq>", out, describeFrequencies), "Prints how often each block is estimated to run")
	Register(pb, newPrinter("aa-eval", out, describeAliases(aa)), "Prints whether each two places that are loaded or stored may overlap")
	Register(pb, newPrinter("print<domtree>", out, describeTree("DominatorTree", analysis.DomTree)), "Prints the dominator tree")
	Register(pb, newPrinter("print<postdomtree>", out, describeTree("PostDominatorTree", analysis.PostDomTree)), "Prints the post-dominator tree")
	Register(pb, newPrinter("print<loops>", out, describeLoops), "Prints the loop forest")
	Register(pb, newPrinter("print<scalar-evolution>", out, describeEvolutions), "Prints how values change in each loop, and how often it runs")
	Register(pb, newPrinter("print<memoryssa>", out, describeMemorySSA(aa)), "Prints the function with its states of memory")
	Register(pb, newPrinter("print<regions>", out, describeRegions), "Prints the tree of single-entry, single-exit regions")
	Register(pb, newDrawer("dot-cfg", ".FUNCTION.dot", out, drawCFG(true)), "Draws the control-flow graph in the Graphviz file `.FUNCTION.dot`")
	Register(pb, newDrawer("dot-cfg-only", ".FUNCTION.dot", out, drawCFG(false)), "Like `dot-cfg`, without the instructions")
	Register(pb, newDrawer("dot-dom", "dom.FUNCTION.dot", out, drawDominators), "Draws the dominator tree in `dom.FUNCTION.dot`")
	Register(pb, newDrawer("dot-callgraph", "callgraph.dot", out, drawCallGraph), "Draws the direct calls in `callgraph.dot`")

	Register(pb, invalidateAll[*ir.Func, *pass.FunctionAnalyses]{}, "Discards every analysis of the function")
	Register(pb, invalidateAll[*ir.Module, *pass.ModuleAnalyses]{}, "Discards every analysis")
	RegisterAnalysis(pb, analysis.DomTree, "the dominator tree")
	RegisterAnalysis(pb, analysis.PostDomTree, "the post-dominator tree")
	RegisterAnalysis(pb, analysis.Loops, "the loop forest")
	RegisterAnalysis(pb, analysis.Frequencies, "how often each block is estimated to run")
	RegisterAnalysis(pb, analysis.Regions, "the region tree")
	RegisterAnalysis(pb, analysis.MemorySSA, "memory SSA")
	RegisterAnalysis(pb, symbol.Mentions, "the list of symbols that a function mentions")
	RegisterAnalysis(pb, symbol.Globals, "how the module uses its static variables")
	RegisterAnalysis(pb, aa, "the alias analyses")
}

func (pb *PassBuilder) registerDSA() {
	Register(pb, newDrawer("dot-dsa", "dsa.FUNCTION.dot", pb.options.Output, drawDataStructures), "Draws the bottom-up points-to graphs in the Graphviz files `dsa.FUNCTION.dot`")
	for _, phase := range []struct {
		*dsa.Analysis
		description string
	}{
		{dsa.Local, "the points-to graph of each function by itself"},
		{dsa.BottomUp, "the points-to graph of each function with its callees"},
		{dsa.TopDown, "the points-to graph of each function with its callees and callers, which alias analysis then uses"},
	} {
		describe := func(w *strings.Builder, m *ir.Module, am *pass.ModuleAnalyses) { phase.Result(m, am).Describe(w) }
		Register(pb, newPrinter("print<"+phase.Name()+">", pb.options.Output, describe), "Prints "+phase.description)
		RegisterAnalysis(pb, phase.Analysis, phase.description)
	}
	pb.RegisterAliasAnalysis(func(_ *ir.Func, am *pass.FunctionAnalyses) analysis.AliasAnalysis {
		if program, cached := dsa.TopDown.Outer(am.Module()); cached {
			return program
		}
		return nil
	})
}

// registerTunable registers a pass that is written NAME or NAME<threshold=N>.
func registerTunable[U any, AM pass.Level](pb *PassBuilder, standard int, description string, withThreshold func(int) pass.Pass[U, AM]) {
	RegisterParser(pb, withThreshold(standard).Name(), description, func(params string) (pass.Pass[U, AM], error) {
		n := standard
		if _, err := fmt.Sscanf(params+">", "threshold=%d>", &n); params != "" && (err != nil || n < 0) {
			return nil, fmt.Errorf("takes <threshold=N>, but has <%s>", params)
		}
		return withThreshold(n), nil
	})
}
