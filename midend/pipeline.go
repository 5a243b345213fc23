package midend

import (
	"fmt"

	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/internal/cfg"
	"gocc/midend/internal/combine"
	"gocc/midend/internal/coverage"
	"gocc/midend/internal/ipo"
	"gocc/midend/internal/loop"
	"gocc/midend/internal/nest"
	"gocc/midend/internal/scalar"
	"gocc/midend/internal/sccp"
	"gocc/midend/internal/symbol"
	"gocc/midend/internal/vectorize"
)

// A Level says how hard the default pipeline works, and for what.
type Level uint8

// The optimization levels.
const (
	O0 Level = iota
	O1
	O2
	O3
	Os
	// Og keeps every variable where a debugger can see it, and every statement in its place.
	Og
)

// String returns the level as it is written in flags and pipeline text.
func (l Level) String() string { return [...]string{"O0", "O1", "O2", "O3", "Os", "Og"}[l] }

func levelParser(build func(Level) pass.ModulePass) func(string) (pass.ModulePass, error) {
	return func(params string) (pass.ModulePass, error) {
		level, ok := map[string]Level{"O0": O0, "O1": O1, "O2": O2, "O3": O3, "Os": Os, "Oz": Os, "Og": Og}[params]
		if !ok {
			return nil, fmt.Errorf("needs a level, <O0> to <O3>, <Os> or <Og>, but has <%s>", params)
		}
		return build(level), nil
	}
}

// thresholds are the sizes, in instructions, that a level is willing to copy.
type thresholds struct{ inline, unroll, unswitch, specialize, recursion, jam int }

func (l Level) thresholds() thresholds {
	return [...]thresholds{
		O1: {inline: 25, unroll: 40},
		O2: {inline: 45, unroll: 160, unswitch: 50, specialize: 400, recursion: 120, jam: 96},
		O3: {inline: 60, unroll: 320, unswitch: 100, specialize: 1200, recursion: 200, jam: 320},
		Os: {inline: 3, unroll: 12},
	}[l]
}

func modulePasses(passes ...pass.ModulePass) pass.ModulePass {
	return pass.Sequence[*ir.Module, *pass.ModuleAnalyses](passes...)
}

func functionPasses(passes ...pass.FunctionPass) pass.FunctionPass {
	return pass.Sequence[*ir.Func, *pass.FunctionAnalyses](passes...)
}

// onlyIf returns a manager that runs passes if wanted, and is empty if not.
func onlyIf[U any, AM pass.Level](wanted bool, p pass.Pass[U, AM]) pass.Pass[U, AM] {
	if !wanted {
		return pass.Sequence[U, AM]()
	}
	return p
}

func (pb *PassBuilder) linkTimePipeline(level Level) pass.ModulePass {
	return modulePasses(
		pb.FullLinkTimeOptimizationEarly.passes(level),
		pb.DefaultPipeline(level),
		pb.FullLinkTimeOptimizationLast.passes(level),
	)
}

// DefaultPipeline returns the pipeline default<level>.
func (pb *PassBuilder) DefaultPipeline(level Level) pass.ModulePass {
	if level == O0 || level == Og {
		return pb.debuggablePipeline(level)
	}
	mentions := symbol.Mentions.RequirePass()
	limits := level.thresholds()
	inliner := pass.ComponentPass(ipo.Inline{Threshold: limits.inline, FreesCallees: !pb.extendsInlining()})
	if pb.options.NoInline {
		inliner = ipo.AlwaysInline{}
	}
	return modulePasses(
		pb.PipelineStart.passes(level),
		ipo.InferAttrs{},
		coverage.PromoteCalls{},
		pass.ForEachFunction(scalar.SROA{}, scalar.LowerExpect{}, scalar.EarlyCSE{}, cfg.Simplify{}, pb.peephole(level), cfg.Simplify{}, mentions),
		pb.PipelineEarlySimplification.passes(level),
		ipo.GlobalOpt{},
		sccp.Interprocedural{},
		onlyIf(limits.specialize > 0 && !pb.options.NoInline, pass.ModulePass(ipo.Specialize{Threshold: limits.specialize})),
		// What a round of components learns is visible only once it ends, so this one is separate from the next.
		pass.ForEachComponent(ipo.FunctionAttrs{}),
		symbol.Globals.RequirePass(),
		pass.ForEachComponent(inliner, pb.CGSCCOptimizerLate.passes(level), pass.ForEachMember(pb.simplification(level), mentions)),
		ipo.DropAvailable{},
		ipo.GlobalDCE{},
		ipo.GlobalOpt{},
		ipo.DeadArgElim{},
		onlyIf(limits.recursion > 0 && !pb.options.NoInline, pass.ModulePass(ipo.PartialInline{})),
		pass.ForEachComponent(ipo.FunctionAttrs{}),
		pb.OptimizerEarly.passes(level),
		symbol.Globals.RequirePass(),
		pb.optimization(level, mentions),
		onlyIf(level == Os, pass.ModulePass(ipo.MergeFunctions{})),
		pb.OptimizerLast.passes(level),
		ipo.GlobalDCE{},
	)
}

// extendsInlining reports whether a plugin has passes in the inliner's round. They may call any function, such as a hook that they know by name.
func (pb *PassBuilder) extendsInlining() bool {
	return pb.CGSCCOptimizerLate.isUsed() || pb.Peephole.isUsed() || pb.LateLoopOptimizations.isUsed() ||
		pb.LoopOptimizerEnd.isUsed() || pb.ScalarOptimizerLate.isUsed()
}

// debuggablePipeline does only what the language asks for, and what plugins do. At Og it also tidies each statement by itself.
func (pb *PassBuilder) debuggablePipeline(level Level) pass.ModulePass {
	late := pass.Sequence(pb.LateLoopOptimizations.passes(level), pb.LoopOptimizerEnd.passes(level))
	functions := pass.Sequence(onlyIf(len(late.Passes()) > 0, loop.ForEach(late)),
		pb.ScalarOptimizerLate.passes(level), pb.VectorizerStart.passes(level), pb.VectorizerEnd.passes(level))
	return modulePasses(
		pb.PipelineStart.passes(level),
		pb.PipelineEarlySimplification.passes(level),
		pass.ForEachComponent(ipo.AlwaysInline{}, pb.CGSCCOptimizerLate.passes(level)),
		onlyIf(level == Og, pass.ForEachFunction(
			scalar.Mem2Reg{KeepStores: true}, scalar.LowerExpect{}, scalar.EarlyCSE{}, scalar.LowerConstantIntrinsics{}, pb.peephole(level), cfg.FoldConstants{},
		)),
		onlyIf(level == Og, pass.ModulePass(ipo.GlobalDCE{})),
		pb.OptimizerEarly.passes(level),
		onlyIf(len(functions.Passes()) > 0, pass.ForEachFunction(functions)),
		pb.OptimizerLast.passes(level),
	)
}

func (pb *PassBuilder) peephole(level Level) pass.FunctionPass {
	return functionPasses(combine.InstCombine{}, pb.Peephole.passes(level))
}

// simplification is run on each function after inlining into it, and before it is itself inlined.
func (pb *PassBuilder) simplification(level Level) pass.FunctionPass {
	aa, limits := pb.Aliases, level.thresholds()
	return functionPasses(
		scalar.SROA{},
		scalar.EarlyCSE{},
		cfg.JumpThreading{},
		// Before rotation, a loop's test still guards its increment, which proves that that does not wrap.
		scalar.CorrelatedPropagation{},
		cfg.Simplify{},
		pb.peephole(level),
		cfg.TailCallElim{},
		loop.ForEach(loop.LICM{Aliases: aa}, loop.Rotate{}, loop.LICM{Aliases: aa}),
		onlyIf(limits.unswitch > 0, pass.FunctionPass(loop.Unswitch{Threshold: limits.unswitch})),
		loop.ForEach(loop.Idiom{Aliases: aa}, loop.IndVars{}, pb.LateLoopOptimizations.passes(level), loop.Deletion{},
			onlyIf(!pb.options.NoUnroll, pass.LoopPass(loop.FullUnroll{Threshold: limits.unroll})), pb.LoopOptimizerEnd.passes(level)),
		// Unrolling has made array indices constant.
		scalar.SROA{},
		pb.peephole(level),
		scalar.GVN{Aliases: aa},
		cfg.JumpThreading{},
		scalar.CorrelatedPropagation{},
		scalar.MemCpyOpt{Aliases: aa},
		scalar.DSE{Aliases: aa},
		scalar.ADCE{},
		pb.ScalarOptimizerLate.passes(level),
		cfg.Simplify{},
		pb.peephole(level),
		// GVN has made constants of what was loaded, too late for the passes before it.
		onlyIf(!pb.options.NoUnroll, pb.followUp(level, loop.LateUnroll{Threshold: limits.unroll})),
		ifChanged(cfg.JumpThreading{}, cfg.Simplify{}, pb.peephole(level)),
		onlyIf(limits.recursion > 0 && !pb.options.NoInline, pb.followUp(level, ipo.InlineRecursion{Threshold: limits.recursion})),
	)
}

// followUp runs a pass that seldom finds work, and simplifies again where it has.
func (pb *PassBuilder) followUp(level Level, p pass.FunctionPass) pass.FunctionPass {
	aa := pb.Aliases
	return ifChanged(p, scalar.SROA{}, pb.peephole(level), scalar.GVN{Aliases: aa}, cfg.JumpThreading{}, scalar.CorrelatedPropagation{},
		scalar.DSE{Aliases: aa}, scalar.ADCE{}, cfg.Simplify{}, pb.peephole(level))
}

// optimization is run once on each function that is left. It makes code quicker, but harder to reason about.
func (pb *PassBuilder) optimization(level Level, last pass.FunctionPass) pass.ModulePass {
	if !pb.options.Multiversion || pb.options.NoLoopVectorize || !level.isForSpeed() {
		return pass.ForEachFunction(pb.loopPreparation(level), pb.vectorization(level), last)
	}
	// A twin is made of loops that are ready to be vectorized, since only those show whether one is worth having.
	versions := pb.multiversion()
	return modulePasses(
		pass.ForEachFunction(pb.loopPreparation(level), versions.Survey()),
		versions,
		pass.ForEachFunction(pb.vectorization(level), last),
	)
}

func (l Level) isForSpeed() bool { return l == O2 || l == O3 }

func (pb *PassBuilder) multiversion() ipo.Multiversion {
	return ipo.NewMultiversion(pb.options.Target, vectorize.Loop{Aliases: pb.Aliases}.GainsFrom)
}

func (pb *PassBuilder) loopPreparation(level Level) pass.FunctionPass {
	aa, forSpeed := pb.Aliases, level.isForSpeed()
	return functionPasses(
		scalar.LowerConstantIntrinsics{},
		scalar.Reassociate{},
		onlyIf(forSpeed && !pb.options.NoUnroll, pass.FunctionPass(loop.Peel{})),
		loop.ForEach(loop.Rotate{}, loop.LICM{Aliases: aa}, loop.IndVars{}, loop.Deletion{}),
		// Interchange leaves in its inner loop what was outside, and counters that the vectorizer would rather have as phis.
		onlyIf(forSpeed, ifChanged(nest.Interchange{Aliases: aa}, pb.peephole(level), loop.ForEach(loop.LICM{Aliases: aa}, loop.IndVars{}))),
		onlyIf(level == O3 && !pb.options.NoUnroll, ifChanged(loop.PeelTip{}, cfg.Simplify{})),
		onlyIf(forSpeed && !pb.options.NoUnroll, pass.FunctionPass(nest.Jam{Aliases: aa, Threshold: level.thresholds().jam})),
	)
}

func (pb *PassBuilder) vectorization(level Level) pass.FunctionPass {
	aa, target, forSpeed := pb.Aliases, pb.options.Target, level.isForSpeed()
	return functionPasses(
		pb.VectorizerStart.passes(level),
		onlyIf(forSpeed && !pb.options.NoLoopVectorize, pass.FunctionPass(vectorize.Loop{Aliases: aa, Target: target})),
		onlyIf(forSpeed && !pb.options.NoUnroll, pass.FunctionPass(loop.Unroll{})),
		pb.VectorizerEnd.passes(level),
		pb.peephole(level),
		scalar.GVN{Aliases: aa},
		cfg.Simplify{Late: true},
		onlyIf(level != O1 && !pb.options.NoSLPVectorize, pass.FunctionPass(vectorize.SLP{Aliases: aa, Target: target})),
		pb.peephole(level),
		scalar.StoreMerging{},
		// No simplifycfg may follow these two, or it would make selects again. Sinking fills their arms.
		cfg.SelectOptimize{},
		onlyIf(forSpeed, pass.FunctionPass(loop.VersionDescents{})),
		scalar.Sink{},
		cfg.TailCallElim{},
	)
}
