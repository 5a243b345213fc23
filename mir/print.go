package mir

import (
	"fmt"
	"io"
	"math/bits"
	"slices"
	"strconv"
	"strings"
)

// The words for the kinds of slot and for the roles that need one.
var (
	slotWords = [...]string{LocalSlot: "local", SpillSlot: "spill", ArgumentSlot: "argument", ByValSlot: "byval"}
	roleWords = [...]string{Tied: "tied", Address: "address", Def: "def", EarlyDef: "early"}
)

// A fact is a word of the text that stands for a boolean.
type fact struct {
	word  string
	holds *bool
}

func (f *Func) facts() []fact {
	return []fact{
		{"allocated", &f.Allocated}, {"calls", &f.Frame.Calls}, {"dynamic", &f.Frame.Dynamic},
		{"pointer", &f.Frame.Pointer}, {"returns_twice", &f.Frame.ReturnsTwice},
	}
}

// Print writes the function as text, from which [Parse] gets back all but its debug information.
func (f *Func) Print(w io.Writer) error {
	var out strings.Builder
	fmt.Fprintf(&out, "machine-function %q", f.IR.Name())
	for _, fact := range f.facts() {
		if *fact.holds {
			out.WriteString(" " + fact.word)
		}
	}
	frame := &f.Frame
	fmt.Fprintf(&out, " {\n  frame size %d align %d outgoing %d saved %s\n", frame.Size, frame.Align, frame.Outgoing, f.formatSet(frame.Saved))
	for i, s := range frame.Slots {
		fmt.Fprintf(&out, "  slot.%d = %s size %d align %d", i, slotWords[s.Kind], s.Size, s.Align)
		if s.Base != NoReg || s.Offset != 0 {
			out.WriteString(" at " + f.formatOperand(&Operand{Kind: Memory, Reg: s.Base, Imm: s.Offset}, false))
		}
		out.WriteString("\n")
	}
	for i, s := range f.Symbols {
		fmt.Fprintf(&out, "  symbol.%d = %q", i, s.Name)
		if s.Modifier != "" {
			fmt.Fprintf(&out, " %q", s.Modifier)
		}
		if s.Data != "" {
			fmt.Fprintf(&out, ` data "%x"`, s.Data)
		}
		if s.Fixed {
			out.WriteString(" fixed")
		}
		out.WriteString("\n")
	}
	for _, b := range f.Blocks {
		f.printBlock(&out, b)
	}
	out.WriteString("}\n")
	_, err := io.WriteString(w, out.String())
	return err
}

func (f *Func) printBlock(out *strings.Builder, b *Block) {
	fmt.Fprintf(out, "bb.%d freq %g", b.ID, b.Freq)
	if b.Align != 0 {
		fmt.Fprintf(out, " align %d", b.Align)
	}
	for _, label := range b.Labels {
		fmt.Fprintf(out, " label %q", label)
	}
	for _, pred := range b.Preds {
		fmt.Fprintf(out, " <- bb.%d", pred.ID)
	}
	for i, succ := range b.Succs {
		fmt.Fprintf(out, " -> bb.%d %g", succ.ID, b.Probs[i])
	}
	out.WriteString(":\n")
	for i := range b.Instrs {
		out.WriteString("  " + f.Format(&b.Instrs[i]) + "\n")
	}
}

// Format returns the text of one of the function's instructions.
func (f *Func) Format(in *Instr) string {
	var results, operands []string
	for i := range in.Ops {
		if o := &in.Ops[i]; o.IsDef() && operands == nil {
			results = append(results, f.formatOperand(o, true))
		} else {
			operands = append(operands, f.formatOperand(o, false))
		}
	}
	text := f.Desc(in).Name
	if in.Width != 0 {
		text += "." + strconv.Itoa(int(in.Width))
	}
	if in.Cond != 0 || f.Desc(in).Is(ReadsFlags) {
		text += " if " + f.Target.Conds[in.Cond]
	}
	if in.Volatile {
		text += " volatile"
	}
	if results != nil {
		text = strings.Join(results, ", ") + " = " + text
	}
	if operands != nil {
		text += " " + strings.Join(operands, ", ")
	}
	if in.Clobbers != 0 {
		text += " clobbers " + f.formatSet(in.Clobbers)
	}
	return text
}

// formatOperand leaves out the role Def of an operand that stands before the equals sign.
func (f *Func) formatOperand(o *Operand, isResult bool) string {
	var terms []string
	if o.Ref != 0 {
		terms = append(terms, f.formatRef(o.Ref))
	}
	if o.Reg != NoReg {
		terms = append(terms, f.FormatReg(o.Reg))
	}
	if o.Index != NoReg {
		terms = append(terms, fmt.Sprintf("%s*%d", f.FormatReg(o.Index), o.Scale))
	}
	if o.Imm != 0 && o.Kind != Register || len(terms) == 0 {
		terms = append(terms, strconv.FormatInt(o.Imm, 10))
	}
	text := strings.Join(terms, " + ")
	switch {
	case o.Kind == Undefined:
		text = "undef"
	case o.Kind == Memory:
		text = "[" + text + "]"
	case o.DefinesReg() && o.Reg.IsVirtual() && f.Virtuals != nil:
		v := f.Virtuals[o.Reg.Index()]
		text += fmt.Sprintf(":%s.%d", f.Target.Classes[v.Class].Name, v.Size)
	}
	if o.Fixed != 0 {
		text += " in " + f.FormatReg(Reg(o.Fixed))
	}
	if o.Choices() != 0 {
		text += " among " + f.formatSet(o.Choices())
	}
	switch {
	case o.Role == Use, o.Role == Def && isResult:
		return text
	case o.Role == Tied && o.Tie != 0:
		return fmt.Sprintf("tied.%d %s", o.Tie, text)
	}
	return roleWords[o.Role] + " " + text
}

// formatRef spells a symbol as the assembler will, if that tells it from the others.
func (f *Func) formatRef(ref Ref) string {
	if ref.IsSlot() {
		return fmt.Sprint("slot.", -ref-1)
	}
	if f.Symbols != nil { // Instr.String has none
		if s := f.Symbol(ref); s.Data == "" && f.findSymbol(s.Name+s.Modifier) == ref {
			return strconv.Quote(s.Name + s.Modifier)
		}
	}
	return fmt.Sprint("symbol.", ref-1)
}

// findSymbol returns the first symbol with the given name and modifier, or 0.
func (f *Func) findSymbol(spelling string) Ref {
	return Ref(1 + slices.IndexFunc(f.Symbols, func(s Symbol) bool {
		modifier, ok := strings.CutPrefix(spelling, s.Name)
		return ok && modifier == s.Modifier
	}))
}

// FormatReg returns the text of a register.
func (f *Func) FormatReg(r Reg) string {
	if r.IsVirtual() {
		return "%" + strconv.Itoa(r.Index())
	}
	return "$" + f.Target.Regs[r]
}

// formatSet writes a run of more than two registers as a range.
func (f *Func) formatSet(set RegSet) string {
	var parts []string
	for set != 0 {
		first := Reg(bits.TrailingZeros64(uint64(set)))
		last := first + Reg(bits.TrailingZeros64(^uint64(set>>first))) - 1
		if text := f.FormatReg(first); last-first < 2 {
			parts, last = append(parts, text), first
		} else {
			parts = append(parts, text+".."+f.FormatReg(last))
		}
		set &^= 2<<last - 1
	}
	return "{" + strings.Join(parts, ", ") + "}"
}
