package text

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gocc/ir"
	"gocc/ir/internal/lexical"
)

// A metadataTable numbers the nodes that have been referred to.
type metadataTable struct {
	numbers     map[any]string // "!3", by what the node describes
	definitions []string
}

// node returns the reference to the node for key, calling define for its text
// the first time. A definition may refer to its own node.
func (p *printer) node(key any, define func(self string) string) string {
	t := &p.metadata
	if ref, ok := t.numbers[key]; ok {
		return ref
	}
	if t.numbers == nil {
		t.numbers = map[any]string{}
	}
	n := len(t.definitions)
	ref := "!" + strconv.Itoa(n)
	t.numbers[key], t.definitions = ref, append(t.definitions, "")
	text := define(ref)
	t.definitions[n] = text
	return ref
}

// The module flags that go with debug information are not among the module's own.
const (
	dwarfVersionKey = "Dwarf Version"
	debugVersionKey = "Debug Info Version"
)

// entryCountKey starts the node that is a function's profile.
const entryCountKey = "function_entry_count"

func debugFlags(unit *ir.CompileUnit) []ir.ModuleFlag {
	return []ir.ModuleFlag{
		{Key: dwarfVersionKey, Value: int64(cmp.Or(unit.DwarfVersion, 5)), Merge: ir.MergeMax},
		{Key: debugVersionKey, Value: 3, Merge: 2},
	}
}

func (p *printer) namedMetadata(m *ir.Module) {
	flags := m.Flags
	if p.debug != nil {
		p.str("\n!llvm.dbg.cu = ").str(tuple(p.debug.unit()))
		flags = slices.Concat(debugFlags(m.Unit), flags)
	}
	var nodes []string
	for _, flag := range flags {
		nodes = append(nodes, p.node(flag, func(string) string {
			return tuple(fmt.Sprint("i32 ", flag.Merge), metadataString(flag.Key), p.flagValue(flag))
		}))
	}
	if len(nodes) > 0 {
		p.str("\n!llvm.module.flags = ").str(tuple(nodes...)).str("\n")
	}
	for _, list := range m.Metadata {
		p.str("\n").str(metadataName(list.Name)).str(" = ").str(p.carriedOperands(list.Node)).str("\n")
	}
}

func (p *printer) flagValue(flag ir.ModuleFlag) string {
	switch {
	case flag.Node != nil:
		return p.carried(flag.Node)
	case flag.Value != int64(int32(flag.Value)):
		return fmt.Sprint("i64 ", flag.Value)
	}
	return fmt.Sprint("i32 ", flag.Value)
}

func (p *printer) metadataDefinitions() {
	for n, text := range p.metadata.definitions {
		if n == 0 {
			p.str("\n")
		}
		p.str("!").int(int64(n)).str(" = ").str(text).str("\n")
	}
}

func tuple(operands ...string) string { return "!{" + strings.Join(operands, ", ") + "}" }

func metadataString(s string) string { return string(lexical.AppendQuoted([]byte("!"), s)) }

func metadataOffset(n int64) string { return "i64 " + strconv.FormatInt(n, 10) }

func (p *printer) attachments(v *ir.Value) {
	if v.Op == ir.OpLoad || v.Op == ir.OpStore {
		if tag := v.AliasTag(); tag != nil {
			p.str(", !tbaa ").str(p.aliasTag(tag))
		}
	}
	if v.Has(ir.NonTemporal) {
		p.str(", !nontemporal !{i32 1}")
	}
	if weights := v.Weights(); weights != nil {
		p.str(`, !prof !{!"branch_weights"`)
		for _, weight := range weights {
			p.str(", i32 ").int(int64(int32(weight)))
		}
		p.str("}")
	}
	assertions := p.assertions[v]
	hasOwnNode := slices.ContainsFunc(assertions, func(a ir.Attachment) bool { return a.Name == "llvm.loop" })
	if flags := v.Flags & ir.LoopFlags; flags != 0 && !hasOwnNode {
		p.str(", !llvm.loop ").str(p.loop(flags))
	}
	p.attached(", ", assertions)
	p.attached(", ", v.Metadata())
}

func (p *printer) aliasTag(tag *ir.AliasTag) string {
	return p.node(*tag, func(string) string {
		return tuple(p.aliasType(tag.Base), p.aliasType(tag.Access), metadataOffset(tag.Offset))
	})
}

func (p *printer) aliasType(t *ir.AliasType) string {
	return p.node(t, func(string) string {
		operands := []string{metadataString(t.Name)}
		if t.Parent != nil && len(t.Fields) == 0 {
			operands = append(operands, p.aliasType(t.Parent), metadataOffset(0))
		}
		for _, field := range t.Fields {
			operands = append(operands, p.aliasType(field.Type), metadataOffset(field.Offset))
		}
		return tuple(operands...)
	})
}

// loop returns the node that all loops with these flags share.
func (p *printer) loop(flags ir.Flags) string {
	return p.node(flags, func(self string) string {
		operands := []string{self}
		for _, w := range loopProperties {
			switch flags & w.bits {
			case 0:
			case ir.NoVectorize:
				operands = append(operands, tuple(metadataString(w.text), "i32 1"))
			case ir.MustVectorize:
				operands = append(operands, tuple(metadataString(w.text), "i1 true"))
			default:
				operands = append(operands, tuple(metadataString(w.text)))
			}
		}
		if lanes := flags.Lanes(); lanes != 0 {
			operands = append(operands, tuple(metadataString(loopLanes), "i32 "+strconv.Itoa(lanes)))
		}
		return "distinct " + tuple(operands...)
	})
}
