package midend

import (
	"fmt"

	"gocc/ir"
	"gocc/ir/pass"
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
)

// String returns the level as it is written in flags and pipeline text.
func (l Level) String() string { return [...]string{"O0", "O1", "O2", "O3", "Os"}[l] }

func levelParser(build func(Level) pass.ModulePass) func(string) (pass.ModulePass, error) {
	return func(params string) (pass.ModulePass, error) {
		level, ok := map[string]Level{"O0": O0, "O1": O1, "O2": O2, "O3": O3, "Os": Os, "Oz": Os}[params]
		if !ok {
			return nil, fmt.Errorf("needs a level, <O0> to <O3> or <Os>, but has <%s>", params)
		}
		return build(level), nil
	}
}

func modulePasses(passes ...pass.ModulePass) pass.ModulePass {
	return pass.Sequence[*ir.Module, *pass.ModuleAnalyses](passes...)
}

func (pb *PassBuilder) linkTimePipeline(level Level) pass.ModulePass {
	return modulePasses(pb.FullLinkTimeOptimizationEarly.passes(level), pb.DefaultPipeline(level), pb.FullLinkTimeOptimizationLast.passes(level))
}

// DefaultPipeline returns the pipeline default<level>.
func (pb *PassBuilder) DefaultPipeline(level Level) pass.ModulePass {
	return modulePasses(pb.PipelineStart.passes(level), pb.OptimizerLast.passes(level))
}
