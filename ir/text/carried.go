package text

import (
	"slices"
	"strings"

	"gocc/ir"
	"gocc/ir/internal/lexical"
)

// This file reads and prints the metadata that gocc only carries.

var (
	// assertingMetadata is what LLVM takes as a fact about an instruction.
	assertingMetadata = []string{
		"alias.scope", "align", "callees", "callsite", "dereferenceable", "dereferenceable_or_null", "fpmath", "invariant.load",
		"llvm.access.group", "llvm.loop", "llvm.mem.parallel_loop_access", "memprof", "noalias", "noalias.addrspace", "nofpclass", "nofree",
		"nonnull", "noundef", "range", "captures", "tbaa", "tbaa.struct",
	}
	// droppedMetadata is false without what the reader drops: llvm.launder.invariant.group, and the profile's own records.
	droppedMetadata = []string{"invariant.group", "prof", "dbg"}
)

// A carriedNode is metadata that has been seen on an instruction, or else on a symbol.
type carriedNode struct {
	instr  *ir.Value
	symbol *ir.Global
	name   string
	node   *node
}

// carrier is the reader's state for such metadata.
type carrier struct {
	carried []carriedNode
	// declaresScopes has the functions whose alias scopes start anew at some place, which the IR does not keep.
	declaresScopes map[*ir.Func]bool
	listNames      []string
}

func (r *reader) carry(c carriedNode) {
	if !slices.Contains(droppedMetadata, c.name) {
		r.carried = append(r.carried, c)
	}
}

// attachCarried is the last step of reading, since assertions are tied to a body as it then is.
func (r *reader) attachCarried() {
	assertions := map[*ir.Func]map[*ir.Value][]ir.Attachment{}
	for _, c := range r.carried {
		tuple := r.carriedTuple(c.node)
		switch {
		case tuple == nil:
		case c.symbol != nil:
			c.symbol.Metadata = append(c.symbol.Metadata, ir.Attachment{Name: c.name, Node: tuple})
		case c.instr.IsErased():
		case !slices.Contains(assertingMetadata, c.name):
			c.instr.SetMetadata(c.name, tuple)
		case r.stillHolds(c):
			f := c.instr.Block().Func
			if assertions[f] == nil {
				assertions[f] = map[*ir.Value][]ir.Attachment{}
			}
			assertions[f][c.instr] = append(assertions[f][c.instr], ir.Attachment{Name: c.name, Node: tuple})
		}
	}
	for f, byInstr := range assertions {
		f.SetAssertions(byInstr)
	}
	for _, name := range r.listNames {
		if name == "llvm.module.flags" || strings.HasPrefix(name, "llvm.dbg.") {
			continue
		}
		if list := r.carriedTuple(r.nodes.get(name)); list != nil {
			list.Operands = slices.DeleteFunc(list.Operands, func(n *ir.Metadata) bool { return n == nil || n.Kind != ir.MetadataTuple })
			if len(list.Operands) > 0 {
				r.module.Metadata = append(r.module.Metadata, ir.Attachment{Name: name, Node: list})
			}
		}
	}
}

// stillHolds reports whether an assertion fits what its instruction has been read as.
func (r *reader) stillHolds(c carriedNode) bool {
	switch op := c.instr.Op; c.name {
	case "alias.scope", "noalias":
		if r.declaresScopes[c.instr.Block().Func] {
			return false
		}
	case "llvm.loop":
		return op.IsTerminator()
	case "fpmath":
		return true
	}
	// An intrinsic may have been spelled out with instructions that take no such metadata.
	op := c.instr.Op
	return op.IsCall() || op.IsIntrinsic() || op.ConcernsMemory() && op != ir.OpGEP
}

// carriedTuple returns n as the IR holds it, or nil if it is no tuple.
func (r *reader) carriedTuple(n *node) *ir.Metadata {
	if m := r.carriedMetadata(n); m != nil && m.Kind == ir.MetadataTuple {
		return m
	}
	return nil
}

// carriedMetadata returns n as the IR holds it. Debug nodes are left out of a tuple, since the printer makes its own.
func (r *reader) carriedMetadata(n *node) *ir.Metadata {
	operands := r.operands(n)
	switch {
	case n.carried != nil:
	case n.value != nil:
		n.carried = &ir.Metadata{Kind: ir.MetadataConstant, Value: n.value}
	case n.isString:
		n.carried = &ir.Metadata{Kind: ir.MetadataString, Text: n.text}
	case n.isTuple:
		r.nest()
		defer r.unnest()
		n.carried = &ir.Metadata{Distinct: n.isDistinct}
		for _, operand := range operands {
			if m := r.carriedMetadata(operand); operand.kind == "" {
				n.carried.Operands = append(n.carried.Operands, m)
			}
		}
	}
	return n.carried
}

// attached prints each attachment after a separator.
func (p *printer) attached(separator string, list []ir.Attachment) {
	for _, a := range list {
		p.str(separator).str(metadataName(a.Name)).str(" ").str(p.carried(a.Node))
	}
}

// metadataName spells the name of a list or of an attachment, which cannot be quoted.
func metadataName(name string) string {
	return "!" + strings.Map(func(c rune) rune {
		if c >= 0x80 || !lexical.IsNameByte(byte(c)) {
			return '_'
		}
		return c
	}, name)
}

// carried returns n as an operand.
func (p *printer) carried(n *ir.Metadata) string {
	switch {
	case n == nil, n.Kind == ir.MetadataConstant && mentionsRemoved(n.Value):
		return "null"
	case n.Kind == ir.MetadataConstant:
		return p.capture(func() { p.typed(n.Value) })
	case n.Kind == ir.MetadataString:
		return metadataString(n.Text)
	}
	return p.node(n, func(string) string {
		if n.Distinct {
			return "distinct " + p.carriedOperands(n)
		}
		return p.carriedOperands(n)
	})
}

func (p *printer) carriedOperands(n *ir.Metadata) string {
	operands := make([]string, len(n.Operands))
	for i, operand := range n.Operands {
		operands[i] = p.carried(operand)
	}
	return tuple(operands...)
}

// mentionsRemoved reports whether a constant has a symbol that its module has lost.
func mentionsRemoved(constant *ir.Value) (removed bool) {
	constant.References(func(g *ir.Global) {
		// Linking leaves the name of an external symbol to the definition that won.
		found := g.Module().Lookup(g.Name())
		removed = removed || found == nil || found != g && g.IsLocal()
	})
	return removed
}
