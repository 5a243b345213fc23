// Package midend builds the pipelines that optimize IR. A [PassBuilder] holds the
// table of passes, turns pipeline text into pass managers, and lets plugins add
// passes, analyses and callbacks at the default pipelines' extension points.
package midend

import (
	"fmt"
	"io"
	"slices"
	"sync"

	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/analysis"
)

// Options tune the passes that a [PassBuilder] makes.
type Options struct {
	// Target gives costs and the vector width; nil means [analysis.GenericTarget].
	Target analysis.Target
	// Output receives what the print<...> passes write; nil discards it.
	Output io.Writer
	// These take passes out of the default pipelines.
	NoInline, NoUnroll, NoLoopVectorize, NoSLPVectorize bool
	// Multiversion adds the pass that compiles some functions a second time, for wider vectors.
	Multiversion bool
}

// A PassBuilder makes pipelines. Register everything before building one.
type PassBuilder struct {
	// The extension points, in the order in which the default pipelines reach them.
	// The two for link-time optimization open and close the pipeline lto<On>.
	PipelineStart                 ModuleExtension
	PipelineEarlySimplification   ModuleExtension
	Peephole                      FunctionExtension // after each instcombine
	CGSCCOptimizerLate            ComponentExtension
	LateLoopOptimizations         LoopExtension
	LoopOptimizerEnd              LoopExtension
	ScalarOptimizerLate           FunctionExtension
	OptimizerEarly                ModuleExtension
	VectorizerStart               FunctionExtension
	VectorizerEnd                 FunctionExtension
	OptimizerLast                 ModuleExtension
	FullLinkTimeOptimizationEarly ModuleExtension
	FullLinkTimeOptimizationLast  ModuleExtension

	// Aliases is the analysis that combines all alias analyses.
	Aliases *analysis.AliasManager

	options       Options
	table         []entry
	hasBuiltins   sync.Once
	aliasAnalyses []func(*ir.Func, *pass.FunctionAnalyses) analysis.AliasAnalysis
}

// A Scope is the kind of unit that a pass runs on.
type Scope uint8

// The scopes, from the outermost in.
const (
	ModuleScope Scope = iota
	ComponentScope
	FunctionScope
	LoopScope
)

// String returns the scope's name in pipeline text.
func (s Scope) String() string { return [...]string{"module", "cgscc", "function", "loop"}[s] }

// A PassInfo is a row of the pass table.
type PassInfo struct {
	Name        string // as in pipeline text; with its parameter if that is fixed, as in print<loops>
	Scope       Scope
	Description string
}

// An entry makes a pass of its scope from the text between its angle brackets.
type entry struct {
	PassInfo
	make func(params string) (any, error)
}

// NewPassBuilder returns a builder that knows gocc's own passes.
func NewPassBuilder(options Options) *PassBuilder {
	if options.Target == nil {
		options.Target = analysis.GenericTarget{}
	}
	if options.Output == nil {
		options.Output = io.Discard
	}
	pb := &PassBuilder{options: options}
	pb.Aliases = analysis.NewAliasManager(func(f *ir.Func, am *pass.FunctionAnalyses) (more []analysis.AliasAnalysis) {
		for _, get := range pb.aliasAnalyses {
			if aa := get(f, am); aa != nil {
				more = append(more, aa)
			}
		}
		return more
	})
	return pb
}

// entries returns the pass table. Only text needs gocc's own passes in it, so they are put in, first, when it is read.
func (pb *PassBuilder) entries() []entry {
	pb.hasBuiltins.Do(func() {
		added := pb.table
		pb.table = nil
		pb.registerBuiltins()
		pb.table = append(pb.table, added...)
	})
	return pb.table
}

// Passes returns the pass table: by scope, and within one in order of registration.
func (pb *PassBuilder) Passes() []PassInfo {
	infos := make([]PassInfo, len(pb.entries()))
	for i, e := range pb.entries() {
		infos[i] = e.PassInfo
	}
	slices.SortStableFunc(infos, func(a, b PassInfo) int { return int(a.Scope) - int(b.Scope) })
	return infos
}

// Register makes a module, cgscc, function or loop pass known to pipeline text by its name.
func Register[U any, AM pass.Level](pb *PassBuilder, p pass.Pass[U, AM], description string) {
	RegisterParser(pb, pass.Text(p), description, withoutParams(p))
}

// withoutParams returns the parser of a pass that has no parameters.
func withoutParams[U any, AM pass.Level](p pass.Pass[U, AM]) func(string) (pass.Pass[U, AM], error) {
	return func(params string) (pass.Pass[U, AM], error) {
		if params != "" {
			return nil, fmt.Errorf("takes no parameters, but has <%s>", params)
		}
		return p, nil
	}
}

// RegisterParser is like [Register] for a pass that is written name<params>, or is made anew for each mention.
func RegisterParser[U any, AM pass.Level](pb *PassBuilder, name, description string, parse func(params string) (pass.Pass[U, AM], error)) {
	pb.table = append(pb.table, entry{PassInfo{name, scopeOf[U](), description}, func(params string) (any, error) { return parse(params) }})
}

// RegisterAnalysis makes require<NAME> and invalidate<NAME> known for an analysis.
// Passes can use an analysis whether or not it is registered.
func RegisterAnalysis[U any, AM pass.Level, R any](pb *PassBuilder, a *pass.Analysis[U, AM, R], description string) {
	Register(pb, a.RequirePass(), "Computes "+description)
	Register(pb, a.InvalidatePass(), "Discards "+description)
}

// RegisterAliasAnalysis adds an alias analysis after gocc's own. get may return nil for a function that it knows nothing of.
func (pb *PassBuilder) RegisterAliasAnalysis(get func(*ir.Func, *pass.FunctionAnalyses) analysis.AliasAnalysis) {
	pb.aliasAnalyses = append(pb.aliasAnalyses, get)
}

func scopeOf[U any]() Scope {
	switch any(*new(U)).(type) {
	case *ir.Module:
		return ModuleScope
	case *pass.Component:
		return ComponentScope
	case *ir.Func:
		return FunctionScope
	case *pass.Loop:
		return LoopScope
	}
	panic(fmt.Sprintf("the midend has no passes on %T", *new(U)))
}
