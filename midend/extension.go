package midend

import (
	"fmt"

	"gocc/ir"
	"gocc/ir/pass"
)

// An Extension is a place in the default pipelines where plugins may add passes.
type Extension[U any, AM pass.Level] struct {
	callbacks []func(*pass.Manager[U, AM], Level)
}

type (
	// A ModuleExtension is an extension point for module passes.
	ModuleExtension = Extension[*ir.Module, *pass.ModuleAnalyses]
	// A ComponentExtension is an extension point for component passes.
	ComponentExtension = Extension[*pass.Component, *pass.ComponentAnalyses]
	// A FunctionExtension is an extension point for function passes.
	FunctionExtension = Extension[*ir.Func, *pass.FunctionAnalyses]
	// A LoopExtension is an extension point for loop passes.
	LoopExtension = Extension[*pass.Loop, *pass.LoopAnalyses]
)

// Register has callback called whenever a default pipeline that is being built reaches the point.
func (e *Extension[U, AM]) Register(callback func(pm *pass.Manager[U, AM], level Level)) {
	e.callbacks = append(e.callbacks, callback)
}

func (e *Extension[U, AM]) isUsed() bool { return len(e.callbacks) > 0 }

func (e *Extension[U, AM]) passes(level Level) *pass.Manager[U, AM] {
	pm := pass.Sequence[U, AM]()
	for _, callback := range e.callbacks {
		callback(pm, level)
	}
	return pm
}

func (e *Extension[U, AM]) registerText(pb *PassBuilder, text string) error {
	passes, err := parseText[U, AM](pb, text)
	if err == nil {
		e.Register(func(pm *pass.Manager[U, AM], _ Level) { pm.Add(passes) })
	}
	return err
}

type namedExtension struct {
	name         string
	registerText func(*PassBuilder, string) error
}

func (pb *PassBuilder) extensions() []namedExtension {
	return []namedExtension{
		{"pipeline-start", pb.PipelineStart.registerText},
		{"pipeline-early-simplification", pb.PipelineEarlySimplification.registerText},
		{"peephole", pb.Peephole.registerText},
		{"cgscc-optimizer-late", pb.CGSCCOptimizerLate.registerText},
		{"late-loop-optimizations", pb.LateLoopOptimizations.registerText},
		{"loop-optimizer-end", pb.LoopOptimizerEnd.registerText},
		{"scalar-optimizer-late", pb.ScalarOptimizerLate.registerText},
		{"optimizer-early", pb.OptimizerEarly.registerText},
		{"vectorizer-start", pb.VectorizerStart.registerText},
		{"vectorizer-end", pb.VectorizerEnd.registerText},
		{"optimizer-last", pb.OptimizerLast.registerText},
		{"full-link-time-optimization-early", pb.FullLinkTimeOptimizationEarly.registerText},
		{"full-link-time-optimization-last", pb.FullLinkTimeOptimizationLast.registerText},
	}
}

// ExtensionNames returns the names of the extension points.
func ExtensionNames() []string {
	var names []string
	for _, e := range new(PassBuilder).extensions() {
		names = append(names, e.name)
	}
	return names
}

// Extend adds the passes of pipeline text at the extension point with the given name.
func (pb *PassBuilder) Extend(name, text string) error {
	for _, e := range pb.extensions() {
		if e.name == name {
			return e.registerText(pb, text)
		}
	}
	return fmt.Errorf("unknown extension point '%s'", name)
}
