package text

import (
	"gocc/ir"
)

// A node is metadata: a tuple, a string, a constant, or a specialized node such as
// !DILocation. A numbered one is read when it is first needed.
type node struct {
	offset   int // of its text; 0 once that has been read
	operands []*node
	text     string
	value    *ir.Value
	kind     string // of a specialized node
	fieldsAt int    // where its fields are
	fields   fields // once they have been read

	isTuple, isString, isDistinct bool
	carried                       *ir.Metadata // once it has been needed
}

// metadata reads a metadata operand, but not the numbered nodes it refers to.
func (r *reader) metadata() *node {
	isDistinct := r.acceptWord("distinct")
	switch {
	case r.is(bangName) && isDigit(r.tok.text[0]):
		n := r.nodes.get(r.tok.text)
		if n == nil {
			r.fail("use of undefined metadata '!%s'", r.tok.text)
		}
		r.next()
		return n
	case r.is(bangName):
		n := &node{kind: r.next().text}
		n.fieldsAt = r.tok.start
		r.skipParentheses()
		return n
	case r.acceptWord("null"):
		return new(node)
	case !r.accept('!'):
		return &node{value: r.constant(r.valueType())}
	case r.is(stringToken):
		return &node{text: r.next().text, isString: true}
	}
	r.nest()
	defer r.unnest()
	n := &node{isTuple: true, isDistinct: isDistinct}
	r.expect('{')
	r.list('}', func() { n.operands = append(n.operands, r.metadata()) })
	return n
}

// operands returns the operands of n, if it is a tuple.
func (r *reader) operands(n *node) []*node {
	if offset := n.offset; offset != 0 {
		n.offset = 0
		r.detour(offset, func() {
			read := r.metadata()
			n.operands, n.kind, n.fieldsAt = read.operands, read.kind, read.fieldsAt
			n.isTuple, n.isDistinct = read.isTuple, read.isDistinct
		})
	}
	return n.operands
}

// integer returns the value of n, if it is an integer.
func (n *node) integer() (int64, bool) {
	if n.value == nil || n.value.Op != ir.OpConstInt {
		return 0, false
	}
	return n.value.Int(), true
}

// attachment reads "!kind node" and gives it to v, which may be nil. Whatever is not understood is carried.
func (r *reader) attachment(v *ir.Value) {
	kind := r.expect(bangName).text
	if kind == "dbg" && v != nil {
		r.noteLocation(v)
		return
	}
	switch n := r.metadata(); {
	case v == nil:
	case kind == "tbaa" && (v.Op == ir.OpLoad || v.Op == ir.OpStore):
		r.tagged = append(r.tagged, taggedAccess{v, n})
	case kind == "nontemporal" && (v.Op == ir.OpLoad || v.Op == ir.OpStore):
		v.Flags |= ir.NonTemporal
	case kind == "prof":
		r.setWeights(v, r.operands(n))
	case kind == "llvm.loop" && v.Op.IsTerminator():
		r.loopProperties(v, n)
	default:
		r.carry(carriedNode{instr: v, name: kind, node: n})
	}
}

// loopProperties gives a latch the flags that its loop's node stands for, and the node too if they do not say it all.
func (r *reader) loopProperties(latch *ir.Value, loop *node) {
	saysMore := false
	for _, property := range r.operands(loop) {
		operands := r.operands(property)
		if len(operands) == 0 || property == loop {
			continue
		}
		name := operands[0].text
		latch.Flags = withLoopProperty(latch.Flags, name, operands[len(operands)-1])
		saysMore = saysMore || name != loopLanes && loopProperties.find(name) == 0
	}
	if saysMore {
		r.carry(carriedNode{instr: latch, name: "llvm.loop", node: loop})
	}
}

func withLoopProperty(flags ir.Flags, name string, value *node) ir.Flags {
	property := loopProperties.find(name)
	switch n, isNumber := value.integer(); {
	case name == loopLanes && n == 1, property == ir.MustVectorize && isNumber && n == 0:
		return flags | ir.NoVectorize
	case name == loopLanes:
		return flags.WithLanes(int(n))
	}
	return flags | property
}

func (r *reader) setWeights(v *ir.Value, operands []*node) {
	var weights []uint32
	for _, operand := range operands {
		if n, ok := operand.integer(); ok {
			weights = append(weights, uint32(n))
		}
	}
	twoWay := v.Op == ir.OpCondBr || v.Op == ir.OpSelect
	manyWay := v.Op == ir.OpSwitch || v.Op == ir.OpIndirectBr
	fits := twoWay && len(weights) == 2 || manyWay && len(weights) == len(v.Block().Succs())
	if fits && weights != nil && operands[0].text == "branch_weights" {
		v.SetWeights(weights)
	}
}

func (r *reader) setEntryCount(f *ir.Func, operands []*node) {
	if len(operands) < 2 || operands[0].text != entryCountKey {
		return
	}
	if count, ok := operands[1].integer(); ok && count >= 0 {
		f.SetEntryCount(uint64(count))
	}
}

// moduleFlags reads !llvm.module.flags.
func (r *reader) moduleFlags() {
	list := r.nodes.get("llvm.module.flags")
	if list == nil {
		return
	}
	for _, entry := range r.operands(list) {
		parts := r.operands(entry)
		if len(parts) != 3 {
			continue
		}
		merge, hasRule := parts[0].integer()
		value, isNumber := parts[2].integer()
		switch key := parts[1].text; {
		case !hasRule || key == debugVersionKey:
		case !isNumber:
			r.module.SetFlag(ir.ModuleFlag{Key: key, Node: r.carriedMetadata(parts[2]), Merge: ir.FlagMerge(merge)})
		case key == dwarfVersionKey:
			r.dwarfVersion = int(value)
		default:
			r.module.SetFlag(ir.ModuleFlag{Key: key, Value: value, Merge: ir.FlagMerge(merge)})
		}
	}
}

// A taggedAccess is a load or store and its !tbaa node.
type taggedAccess struct {
	access *ir.Value
	tag    *node
}

// aliasGraph turns !tbaa nodes into alias types.
type aliasGraph struct {
	*reader
	// A struct with one field is written just like a scalar with a parent. What
	// is accessed is a scalar, and so are its ancestors.
	scalars map[*node]bool
	types   map[*node]*ir.AliasType // nil while being built, or if malformed
}

func (r *reader) attachAliasTags() {
	g := aliasGraph{r, map[*node]bool{}, map[*node]*ir.AliasType{}}
	for _, t := range r.tagged {
		for operands := r.operands(t.tag); len(operands) > 1 && !g.scalars[operands[1]]; operands = r.operands(operands[1]) {
			g.scalars[operands[1]] = true
		}
	}
	tags := map[*node]*ir.AliasTag{}
	for _, t := range r.tagged {
		tag, ok := tags[t.tag]
		if !ok {
			tag = g.tag(r.operands(t.tag))
			tags[t.tag] = tag
		}
		t.access.SetAliasTag(tag)
	}
}

func (g aliasGraph) tag(operands []*node) *ir.AliasTag {
	if len(operands) < 3 {
		return nil
	}
	base, access := g.aliasType(operands[0]), g.aliasType(operands[1])
	offset, ok := operands[2].integer()
	if base == nil || access == nil || !ok {
		return nil
	}
	return &ir.AliasTag{Base: base, Access: access, Offset: offset}
}

func (g aliasGraph) aliasType(n *node) *ir.AliasType {
	t, seen := g.types[n]
	operands := g.operands(n)
	if seen || len(operands)%2 == 0 || operands[0].operands != nil || operands[0].offset != 0 {
		return t
	}
	g.types[n] = nil
	t = &ir.AliasType{Name: operands[0].text}
	for i := 1; i < len(operands); i += 2 {
		member := g.aliasType(operands[i])
		offset, ok := operands[i+1].integer()
		if member == nil || !ok {
			return nil
		}
		t.Fields = append(t.Fields, ir.AliasField{Type: member, Offset: offset})
	}
	if len(t.Fields) == 1 && g.scalars[n] {
		t.Parent, t.Fields = t.Fields[0].Type, nil
	}
	g.types[n] = t
	return t
}
