package legacy

import (
	"fmt"
	"slices"
	"strings"

	"gocc/midend"
)

// A kind is the unit that a pass runs on. The first four are midend's scopes.
type kind uint8

const (
	moduleKind kind = iota
	sccKind
	functionKind
	loopKind
	regionKind
	blockKind
)

func kindOf(p Pass) kind {
	switch p.(type) {
	case ModulePass:
		return moduleKind
	case SCCPass:
		return sccKind
	case FunctionPass:
		return functionKind
	case LoopPass:
		return loopKind
	case RegionPass:
		return regionKind
	case BasicBlockPass:
		return blockKind
	}
	panic(fmt.Sprintf("%T has no RunOn method", p))
}

// A Registry holds the passes that a [Manager] can schedule.
type Registry struct {
	builder *midend.PassBuilder
	infos   []Info
}

// NewRegistry returns a registry with the passes and analyses of pb. Managers add to pb's table.
func NewRegistry(pb *midend.PassBuilder) *Registry {
	r := &Registry{builder: pb}
	for _, row := range pb.Passes() {
		info := Info{Name: row.Name, Description: row.Description, kind: kind(row.Scope), Usage: builtinUsage(row.Name)}
		if name, ok := strings.CutPrefix(row.Name, "require<"); ok {
			info.Name, info.Analysis = strings.TrimSuffix(name, ">"), true
			info.Usage, info.CFGOnly = builtinUsage(info.Name), slices.Contains([]string{"domtree", "postdomtree", "loops", "regions"}, info.Name)
		}
		// What gocc works out afresh for each question is no cached analysis, but can be printed as one.
		if name, ok := strings.CutPrefix(row.Name, "print<"); ok && !r.hasPass("require<"+name) {
			info.Name, info.Analysis = strings.TrimSuffix(name, ">"), true
		}
		if _, err := r.lookup(info.Name); err != nil && !strings.Contains(info.Name, "<") {
			r.infos = append(r.infos, info)
		}
	}
	return r
}

// hasPass reports whether the builder's table has a name.
func (r *Registry) hasPass(name string) bool {
	return slices.ContainsFunc(r.builder.Passes(), func(row midend.PassInfo) bool { return row.Name == name })
}

// builtinUsage is what gocc's own passes would have to declare. One that asks for
// more than this still gets it, on demand, so the table decides only the schedule.
func builtinUsage(name string) Usage {
	switch name {
	case "regions":
		return Usage{Required: []string{"domtree", "postdomtree"}}
	case "mem2reg", "sroa", "instcombine", "reassociate":
		return Usage{Required: []string{"domtree"}, PreservesCFG: true}
	case "early-cse", "dse":
		return Usage{Required: []string{"domtree", "aa"}, PreservesCFG: true}
	case "gvn":
		return Usage{Required: []string{"domtree", "aa"}}
	case "dce", "adce", "instnamer":
		return Usage{PreservesCFG: true}
	case "loop-simplify":
		return Usage{Required: []string{"loops"}, Preserved: []string{"loops"}}
	case "lcssa":
		return Usage{Required: []string{"domtree", "loops"}, PreservesCFG: true}
	case "licm":
		return Usage{Required: []string{"domtree", "aa"}, PreservesCFG: true}
	case "verify", "print", "aa-eval", "dot-cfg", "dot-cfg-only", "dot-dom", "dot-callgraph", "dot-dsa":
		return Usage{PreservesAll: true}
	}
	return Usage{}
}

// Register adds a pass, in place of any with its name.
func (r *Registry) Register(info Info) {
	info.kind = kindOf(info.New())
	r.infos = append(slices.DeleteFunc(r.infos, func(old Info) bool { return old.Name == info.Name }), info)
}

// Passes returns the entries in order of registration.
func (r *Registry) Passes() []Info { return slices.Clone(r.infos) }

func (r *Registry) lookup(name string) (*Info, error) {
	i := slices.IndexFunc(r.infos, func(info Info) bool { return info.Name == name })
	if i < 0 {
		return nil, fmt.Errorf("the legacy pass manager has no pass '%s'", name)
	}
	return &r.infos[i], nil
}
