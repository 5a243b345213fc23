package mir

import (
	"cmp"
	"encoding/hex"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"gocc/ir"
	"gocc/ir/diag"
)

// maxVirtuals keeps a mistyped register from taking all memory.
const maxVirtuals = 1 << 24

// Heading is the first line of a .mir file, which gives the version of its format. A file without one has version 1.
const Heading = headingPrefix + "2\n"

const (
	headingPrefix = "; gocc machine IR, version "
	latestVersion = 2
)

// Split divides a .mir file into the IR that it starts with and the machine functions after that.
func Split(source string) (module, functions string) {
	at := strings.Index("\n"+source, "\nmachine-function ")
	if at < 0 {
		return source, ""
	}
	return source[:at], source[at:]
}

// Parse reads the machine functions of a .mir file with the given name and text,
// whose IR has been read as m. It stops at the first error, reports it to rep and
// returns [diag.ErrReported]. The functions pass [Func.Verify].
func Parse(name, source string, m *ir.Module, target *Target, rep *diag.Reporter) (funcs []*Func, err error) {
	module, text := Split(source)
	r := &reader{rep: rep, base: rep.Sources.AddFile(name, source, diag.NoPos, false) + diag.Pos(len(module))}
	defer func() {
		if value := recover(); value == diag.ErrReported {
			funcs, err = nil, diag.ErrReported
		} else if value != nil {
			panic(value)
		}
	}()
	r.version = 1
	first, _, _ := strings.Cut(source, "\n")
	if number, ok := strings.CutPrefix(strings.TrimSpace(first), headingPrefix); ok {
		r.version, err = strconv.Atoi(number)
		if err != nil || r.version < 1 || r.version > latestVersion {
			r.fail(lexer.Position{Offset: len(headingPrefix) - len(module)}, "this version of machine IR needs a later gocc")
		}
	}
	file, err := newParser().ParseString(name, text)
	if located, ok := errors.AsType[participle.Error](err); ok {
		r.fail(located.Position(), "%s", located.Message())
	} else if err != nil {
		return nil, err
	}
	for _, syntax := range file.Funcs {
		g := m.Lookup(syntax.Name)
		if g == nil || g.Func == nil || g.IsDeclaration() {
			r.fail(syntax.Pos, "the IR defines no function '%s'", syntax.Name)
		}
		r.f = &Func{IR: g.Func, Target: target}
		r.function(&syntax)
		funcs = append(funcs, r.f)
	}
	return funcs, nil
}

// A reader turns syntax into a function.
type reader struct {
	rep     *diag.Reporter
	base    diag.Pos
	version int
	f       *Func
}

func (r *reader) fail(at lexer.Position, format string, args ...any) {
	r.rep.Errorf(r.base+diag.Pos(at.Offset), format, args...)
	panic(diag.ErrReported)
}

// find returns the position of the item that has a name.
func find[T any](r *reader, at lexer.Position, what, name string, list []T, nameOf func(T) string) int {
	i := slices.IndexFunc(list, func(item T) bool { return nameOf(item) == name })
	if i < 0 {
		r.fail(at, "unknown %s '%s'", what, name)
	}
	return i
}

func itself(name string) string { return name }

func (r *reader) checkNumber(at lexer.Position, got, want int) {
	if got != want {
		r.fail(at, "this should have the number %d", want)
	}
}

func (r *reader) function(syntax *funcSyntax) {
	f, frame := r.f, &syntax.Frame
	f.Frame = Frame{Size: frame.Size, Align: frame.Align, Outgoing: frame.Outgoing, Saved: r.set(frame.Saved)}
	for _, word := range syntax.Facts {
		*f.facts()[find(r, syntax.Pos, "property", word, f.facts(), func(f fact) string { return f.word })].holds = true
	}
	for i, s := range syntax.Slots {
		r.checkNumber(s.Pos, s.Number, i)
		slot := Slot{Kind: SlotKind(find(r, s.Pos, "kind of slot", s.Kind, slotWords[:], itself)), Size: s.Size, Align: s.Align}
		if s.At != nil {
			at := r.operand(s.At, Use)
			slot.Base, slot.Offset = at.Reg, at.Imm
		}
		f.Frame.Slots = append(f.Frame.Slots, slot)
	}
	for i, s := range syntax.Symbols {
		r.checkNumber(s.Pos, s.Number, i)
		data, err := hex.DecodeString(s.Data)
		if err != nil {
			r.fail(s.Pos, "the data is not pairs of hexadecimal digits")
		}
		f.NewSymbol(Symbol{s.Name, s.Modifier, string(data), s.Fixed})
	}
	for i, s := range syntax.Blocks {
		r.checkNumber(s.Pos, s.Number, i)
		b := f.NewBlock(s.Freq)
		b.Align, b.Labels = s.Align, s.Labels
		for i := range s.Instrs {
			b.Instrs = append(b.Instrs, r.instr(&s.Instrs[i]))
		}
	}
	r.edges(syntax.Blocks)
	if adopt := f.Target.Adopt; adopt != nil {
		if err := adopt(f, r.version); err != nil {
			r.fail(syntax.Pos, "%v", err)
		}
	}
	if err := f.Verify(); err != nil {
		r.fail(syntax.Pos, "%v", err)
	}
}

// edges adds the edges. A block need list its predecessors only to fix their order, which is that of its phis' operands.
func (r *reader) edges(blocks []blockSyntax) {
	end := func(e edgeSyntax) *Block {
		if e.Block < 0 || e.Block >= len(r.f.Blocks) {
			r.fail(e.Pos, "there is no bb.%d", e.Block)
		}
		return r.f.Blocks[e.Block]
	}
	for i, s := range blocks {
		for _, e := range s.Succs {
			r.f.Blocks[i].AddSucc(end(e), e.Prob)
		}
	}
	for i, s := range blocks {
		var listed []*Block
		for _, e := range s.Preds {
			listed = append(listed, end(e))
		}
		if b := r.f.Blocks[i]; slices.Equal(b.Preds, slices.SortedFunc(slices.Values(listed), func(a, b *Block) int { return int(a.ID - b.ID) })) {
			b.Preds = listed
		} else if listed != nil {
			r.fail(s.Pos, "these are not the blocks that lead to bb.%d", i)
		}
	}
}

func (r *reader) instr(s *instrSyntax) Instr {
	target := r.f.Target
	in := Instr{Width: s.Width, Volatile: s.Volatile, Clobbers: r.set(s.Clobbers)}
	in.Op = Opcode(find(r, s.Pos, "opcode", s.Opcode, target.Instrs, func(d Desc) string { return d.Name }))
	if s.Cond != "" {
		in.Cond = Cond(find(r, s.Pos, "condition", s.Cond, target.Conds, itself))
	}
	for i := range s.Results {
		in.Ops = append(in.Ops, r.operand(&s.Results[i], Def))
	}
	for i := range s.Operands {
		in.Ops = append(in.Ops, r.operand(&s.Operands[i], Use))
	}
	if slices.ContainsFunc(in.Ops, func(o Operand) bool { return int(o.Tie) >= len(in.Ops) }) {
		r.fail(s.Pos, "an operand is tied to one that is not there")
	}
	return in
}

func (r *reader) operand(s *operandSyntax, role Role) Operand {
	o := Operand{Role: role, Tie: s.Tie}
	if s.Role != "" {
		o.Role = Role(slices.Index(roleWords[:], s.Role))
	}
	if s.Fixed != "" {
		o.Fixed = uint8(r.physical(s.Pos, s.Fixed))
	}
	for _, term := range slices.Concat(s.Memory, s.Value) {
		r.addTerm(&o, term)
	}
	switch {
	case s.Memory != nil:
		o.Kind = Memory
	case o.Reg != NoReg:
		o.Kind = Register
		o = o.Among(r.set(s.Choices))
	case !s.Undefined:
		o.Kind = Immediate
	}
	if (s.Class != "") != (o.DefinesReg() && o.Reg.IsVirtual()) {
		r.fail(s.Pos, "a virtual register has its class and size where it is defined, and only there")
	}
	if s.Class != "" {
		class := find(r, s.Pos, "register class", s.Class, r.f.Target.Classes, func(c RegClass) string { return c.Name })
		r.f.Virtuals[o.Reg.Index()] = Virtual{Class(class), s.Size}
	}
	return o
}

func (r *reader) addTerm(o *Operand, t termSyntax) {
	f := r.f
	switch {
	case t.Scale != nil:
		o.Index, o.Scale = r.register(t.Pos, t.Register), *t.Scale
	case t.Register != "":
		o.Reg = r.register(t.Pos, t.Register)
	case t.Symbol != nil:
		o.Ref = f.findSymbol(*t.Symbol)
		if o.Ref == 0 {
			o.Ref = f.NewSymbol(Symbol{Name: *t.Symbol})
		}
	case t.Table == "":
		o.Imm += t.Imm
	case t.Table == "slot" && t.Entry >= 0 && t.Entry < len(f.Frame.Slots):
		o.Ref = Ref(-t.Entry - 1)
	case t.Table == "symbol" && t.Entry >= 0 && t.Entry < len(f.Symbols):
		o.Ref = Ref(t.Entry + 1)
	default:
		r.fail(t.Pos, "there is no %s.%d", t.Table, t.Entry)
	}
}

func (r *reader) register(at lexer.Position, text string) Reg {
	if text[0] == '$' {
		return r.physical(at, text)
	}
	index, err := strconv.Atoi(text[1:])
	if err != nil || index >= maxVirtuals {
		r.fail(at, "the number of %s is too large", text)
	}
	if missing := index + 1 - len(r.f.Virtuals); missing > 0 {
		r.f.Virtuals = append(r.f.Virtuals, make([]Virtual, missing)...)
	}
	return VirtualReg(index)
}

func (r *reader) physical(at lexer.Position, text string) Reg {
	return 1 + Reg(find(r, at, "register", text, r.f.Target.Regs[1:], func(name string) string { return "$" + name }))
}

func (r *reader) set(s setSyntax) (set RegSet) {
	for _, span := range s.Ranges {
		for reg := r.physical(span.Pos, span.First); reg <= r.physical(span.Pos, cmp.Or(span.Last, span.First)); reg++ {
			set |= SetOf(reg)
		}
	}
	return set
}
