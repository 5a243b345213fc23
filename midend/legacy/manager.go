package legacy

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
)

// A Manager plans a run of passes.
type Manager struct {
	// Analyze, if set, receives the result of each analysis that is added by name.
	// gocc's own print where their PassBuilder's options say.
	Analyze io.Writer

	registry  *Registry
	open      []*node          // the managers that can still take passes, outermost first
	available map[string]*node // the analyses that hold after the last pass
	pending   []string         // the passes whose requirements are being scheduled
}

// A node of the schedule is a pass, or else a manager of passes of one kind.
type node struct {
	kind     kind
	children []*node

	info     *Info
	pass     Pass // nil for one of gocc's own
	resolver Resolver
	printed  bool
}

// NewManager returns a manager with no passes.
func NewManager(r *Registry) *Manager {
	return &Manager{registry: r, open: []*node{{kind: moduleKind}}, available: map[string]*node{}}
}

// Add appends the named pass, after any analysis that it requires and that does not hold there.
func (m *Manager) Add(name string) error {
	n, err := m.schedule(name)
	if err == nil {
		n.printed = n.info.Analysis && m.Analyze != nil
	}
	return err
}

func (m *Manager) schedule(name string) (*node, error) {
	info, err := m.registry.lookup(name)
	if err != nil {
		return nil, err
	}
	if slices.Contains(m.pending, name) {
		return nil, fmt.Errorf("the analysis '%s' requires itself", name)
	}
	m.pending = append(m.pending, name)
	defer func() { m.pending = m.pending[:len(m.pending)-1] }()

	n := &node{kind: info.kind, info: info, resolver: Resolver{user: name, required: map[string]Pass{}}}
	if info.New != nil {
		n.pass = info.New()
	}
	if err := m.require(n); err != nil {
		return nil, err
	}
	parent := m.managerFor(info.kind)
	parent.children = append(parent.children, n)
	if info.Analysis {
		m.available[name] = n
	} else if !info.PreservesAll {
		m.invalidate(info)
	}
	return n, nil
}

// require schedules what n needs. Outer analyses go first, since one closes the inner managers.
func (m *Manager) require(n *node) error {
	var needs []*Info
	for _, name := range slices.Concat(n.info.Required, map[kind][]string{loopKind: {"loops"}, regionKind: {"regions"}}[n.kind]) {
		need, err := m.registry.lookup(name)
		if err != nil {
			return err
		}
		if !need.Analysis || need.kind > min(n.kind, functionKind) {
			return fmt.Errorf("'%s' requires '%s', which is not an analysis of its function, SCC or module", n.info.Name, name)
		}
		needs = append(needs, need)
	}
	slices.SortStableFunc(needs, func(a, b *Info) int { return int(a.kind) - int(b.kind) })
	for _, need := range needs {
		if m.available[need.Name] == nil {
			if _, err := m.schedule(need.Name); err != nil {
				return err
			}
		}
		n.resolver.required[need.Name] = m.available[need.Name].pass
	}
	return nil
}

// invalidate forgets what a pass does not declare that it preserves, whether or not it will change anything.
func (m *Manager) invalidate(by *Info) {
	keepsCFG := by.PreservesCFG || by.kind >= regionKind
	maps.DeleteFunc(m.available, func(name string, held *node) bool {
		return !slices.Contains(by.Preserved, name) && (!keepsCFG || !held.info.CFGOnly) && (by.kind != loopKind || name != "loops")
	})
}

// managerFor returns the manager that takes the next pass of kind k, closing and opening managers to get there.
func (m *Manager) managerFor(k kind) *node {
	for {
		top := m.open[len(m.open)-1]
		switch {
		case top.kind == k:
			return top
		case top.kind > min(k, functionKind):
			m.open = m.open[:len(m.open)-1]
			maps.DeleteFunc(m.available, func(_ string, held *node) bool { return held.kind == top.kind })
			continue
		}
		inner := &node{kind: k}
		if top.kind < functionKind {
			inner.kind = min(k, functionKind)
		}
		top.children = append(top.children, inner)
		m.open = append(m.open, inner)
	}
}

// Structure returns the schedule as an indented tree, under LLVM's headings.
func (m *Manager) Structure() string {
	var b strings.Builder
	var describe func(n *node, depth int)
	describe = func(n *node, depth int) {
		name := [...]string{"ModulePass", "Call Graph SCC Pass", "FunctionPass", "Loop Pass", "Region Pass", "BasicBlockPass"}[n.kind] + " Manager"
		if n.info != nil {
			name = n.info.Name
		}
		fmt.Fprintf(&b, "%*s%s\n", 2*depth, "", name)
		for _, child := range n.children {
			describe(child, depth+1)
		}
	}
	describe(m.open[0], 0)
	return b.String()
}
