package text

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"gocc/ir"
)

// A function has a body. Its blocks may be named from anywhere, by blockaddress.
type function struct {
	*ir.Func
	blocks    nameTable[label]
	undefined int // how many blocks have been mentioned, but not defined
}

type label struct {
	block    *ir.Block
	firstUse int // its offset
	defined  bool
}

// label returns the block with the given name, creating it on first mention.
func (f *function) label(name token) *label {
	l := f.blocks.get(name.text)
	if l == nil {
		l = &label{block: f.NewBlock(name.text), firstUse: name.start}
		f.blocks.set(name.text, l)
		f.undefined++
	}
	return l
}

// body is the state of reading one function's instructions.
type body struct {
	function   *function // nil between functions
	build      ir.Builder
	forward    map[string]forwardUse
	nextNumber int
	phis       []pendingPhi
	identities []*ir.Value // instructions that only repeat their operand
	bindings   []pendingBinding
}

// A forwardUse stands in for a value that is used before its definition.
type forwardUse struct {
	standIn *ir.Value
	offset  int
}

// A pendingPhi's operands are read last, when the block's edges exist.
type pendingPhi struct {
	phi    *ir.Value
	offset int
}

func (r *reader) functionBody(f *function, name token, params []token) {
	if r.acceptWord("personality") {
		at := r.tok.start
		f.Personality = r.constant(r.valueType())
		if f.Personality.Op != ir.OpGlobal {
			r.failAt(at, "a personality routine must be a symbol")
		}
		for r.placement(&f.Global) {
		}
	}
	if !r.accept('{') {
		r.fail("expected '{' or a supported function attribute")
	}
	f.Loc = r.location(nil, name)
	f.Loc.Scope = &ir.Scope{File: r.file, Line: f.Loc.Line, Subprogram: &ir.Subprogram{
		Name: f.Name(), File: r.file, Line: f.Loc.Line, External: !f.IsLocal(),
	}}
	r.body = body{function: f, build: ir.Builder{NoFold: true}, forward: map[string]forwardUse{}}
	r.locals.reset()
	for i, param := range f.Params {
		r.define(params[i], param)
	}
	for previous := r.block(nil); !r.is('}'); {
		previous = r.block(previous)
	}
	r.finishBody()
	r.next()
	r.body = body{}
}

func (r *reader) location(scope *ir.Scope, at token) ir.Loc {
	// Bodies are read in order, so only the lines since the last location need counting.
	for {
		n := strings.IndexByte(r.source[r.counted:at.start], '\n')
		if n < 0 {
			break
		}
		r.counted += n + 1
		r.lineStart = r.counted
		r.line++
	}
	r.counted = at.start
	return ir.Loc{Scope: scope, Line: r.line + 1, Col: uint32(at.start-r.lineStart) + 1}
}

// offsetOf undoes location.
func (r *reader) offsetOf(loc ir.Loc) int {
	offset := 0
	for range loc.Line - 1 {
		offset += strings.IndexByte(r.source[offset:], '\n') + 1
	}
	return offset + int(loc.Col) - 1
}

// block reads a basic block and places it after previous.
func (r *reader) block(previous *ir.Block) *ir.Block {
	f, name := r.function, token{start: r.tok.start}
	if r.is(labelToken) {
		name = r.next()
	}
	name = r.numbered(name)
	if previous == nil && f.blocks.get(name.text) == nil {
		f.blocks.set(name.text, &label{block: f.NewBlockAfter(name.text, nil)})
		f.undefined++
	}
	l := f.label(name)
	if l.defined || r.locals.get(name.text) != nil {
		r.failAt(name.start, "redefinition of '%%%s'", name.text)
	}
	l.defined = true
	f.undefined--
	if previous != nil {
		l.block.MoveAfter(previous)
	} else if l.block != f.Entry() {
		r.failAt(l.firstUse, "the entry block's address cannot be taken")
	}
	for r.build.SetAtEnd(l.block); l.block.Terminator() == nil; {
		r.statement()
	}
	return l.block
}

// numbered gives the next number to what has no name.
func (r *reader) numbered(name token) token {
	if name.kind == endOfFile {
		name.text = strconv.Itoa(r.nextNumber)
	}
	if n, ok := numberOf(name.text); ok {
		r.nextNumber = max(r.nextNumber, n+1)
	}
	return name
}

// statement reads an instruction with its name and attachments, or a debug record.
func (r *reader) statement() {
	if r.is(hashName) {
		r.debugRecord(r.next().text)
		return
	}
	name := token{start: r.tok.start}
	r.build.Loc = r.location(r.function.Loc.Scope, r.tok)
	if r.is(localName) {
		name = r.next()
		r.expect('=')
	}
	v := r.instruction()
	for r.accept(',') {
		r.attachment(v)
	}
	if v != nil && v.Type != ir.Void {
		r.define(name, v)
	} else if name.kind == localName {
		r.failAt(name.start, "an instruction that yields no value cannot have a name")
	}
}

func (r *reader) define(name token, v *ir.Value) {
	name = r.numbered(name)
	if l := r.function.blocks.get(name.text); r.locals.get(name.text) != nil || l != nil && l.defined {
		r.failAt(name.start, "redefinition of '%%%s'", name.text)
	}
	r.locals.set(name.text, v)
	v.Name = name.text
	if use, ok := r.forward[name.text]; ok {
		if use.standIn.Type != v.Type {
			r.failAt(use.offset, "'%%%s' has type '%s', but '%s' is expected", name.text, v.Type, use.standIn.Type)
		}
		use.standIn.Replace(v)
		delete(r.forward, name.text)
	}
}

// local reads a use of a local value, which is expected to have type t.
func (r *reader) local(t *ir.Type) *ir.Value {
	if r.function == nil {
		r.fail("expected a constant")
	}
	name := r.next()
	if v := r.locals.get(name.text); v != nil {
		return v
	}
	use, ok := r.forward[name.text]
	if !ok {
		use = forwardUse{r.scratch.Emit(ir.OpFreeze, 0, t), name.start}
		r.forward[name.text] = use
	}
	return use.standIn
}

// target reads "label %name".
func (r *reader) target() *ir.Block {
	r.expectWord("label")
	return r.function.label(r.expect(localName)).block
}

func (r *reader) finishBody() {
	// Each phi puts the edges in its own order, so the first has the last word.
	for _, pending := range slices.Backward(r.phis) {
		r.detour(pending.offset, func() { r.phiOperands(pending.phi) })
	}
	if len(r.bindings) > 0 && r.debug.start(r) {
		for _, pending := range r.bindings {
			r.detour(pending.offset, func() { r.debug.readBinding(pending) })
		}
	}
	if len(r.forward) > 0 {
		name := slices.MinFunc(slices.Collect(maps.Keys(r.forward)), func(a, b string) int { return r.forward[a].offset - r.forward[b].offset })
		r.failAt(r.forward[name].offset, "use of undefined value '%%%s'", name)
	}
	r.checkLabels(r.function)
	for _, v := range r.identities {
		v.Replace(v.Arg(0))
	}
	bindLifetimes(r.function.Func)
	r.function.Renumber()
}

// bindLifetimes makes each lifetime marker name its alloca, where older LLVM
// named a pointer to the first member. If one cannot be traced, all are dropped:
// an end without its start would be wrong.
func bindLifetimes(f *ir.Func) {
	var markers []*ir.Value
	traced := true
	for v := range f.Instrs() {
		if v.Op != ir.OpLifetimeStart && v.Op != ir.OpLifetimeEnd {
			continue
		}
		slot := v.Arg(0)
		if slot.Op == ir.OpGEP && !slices.ContainsFunc(slot.AppendArgs(nil)[1:], func(i *ir.Value) bool { return !i.IsZero() }) {
			slot = slot.Arg(0)
		}
		v.SetArg(0, slot)
		markers, traced = append(markers, v), traced && (slot.Op == ir.OpAlloca || slot.Op == ir.OpPoison)
	}
	for _, v := range markers {
		if !traced {
			v.Erase()
		}
	}
}

func (r *reader) checkLabels(f *function) {
	if f.undefined == 0 {
		return
	}
	for b := range f.Blocks() {
		if l := f.blocks.get(b.Name); !l.defined {
			r.failAt(l.firstUse, "use of undefined label '%%%s'", b.Name)
		}
	}
}

// checkBlocksDefined catches a blockaddress that follows its function.
func (r *reader) checkBlocksDefined() {
	for f := range r.module.Funcs() {
		r.checkLabels(r.functions[f])
	}
}

func (r *reader) phi(flags ir.Flags) *ir.Value {
	if r.build.Block().FirstNonPhi() != nil {
		r.fail("a phi must come before the other instructions of its block")
	}
	phi := r.build.Phi(r.valueType())
	phi.Flags = flags
	r.phis = append(r.phis, pendingPhi{phi, r.tok.start})
	for more := r.is('['); more; more = r.moreOperands() {
		r.skip()
	}
	return phi
}

// moreOperands consumes a comma that is followed by an operand, not an attachment.
func (r *reader) moreOperands() bool {
	return r.is(',') && !strings.HasPrefix(r.source[r.skipSpace(r.tok.end):], "!") && r.accept(',')
}

func (r *reader) phiOperands(phi *ir.Value) {
	b, start, n := phi.Block(), r.tok.start, 0
	for more := r.is('['); more; more = r.moreOperands() {
		r.expect('[')
		value := r.tok.start
		for !r.accept(',') {
			r.skip()
		}
		name := r.expect(localName)
		r.expect(']')
		pred := r.function.label(name).block
		i := slices.Index(b.Preds()[n:], pred)
		if i < 0 {
			r.failAt(name.start, "'%%%s' is not a predecessor of this block, or is listed too often", name.text)
		} else if i > 0 {
			b.SwapPreds(n, n+i)
		}
		r.detour(value, func() {
			r.build.SetBefore(pred.Terminator())
			v := r.value(phi.Type)
			phi.SetArg(n, v)
			if r.source[value] != '%' && !v.IsConst() {
				phi.SetIncoming(pred, v) // parallel edges must share one expansion
			}
			r.expect(',')
		})
		n++
	}
	if n < len(b.Preds()) {
		r.failAt(start, "the phi has no value for predecessor '%%%s'", b.Preds()[n].Name)
	}
}
