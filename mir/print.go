package mir

import (
	"fmt"
	"io"
	"strconv"
	"strings"
)

// Print writes the function as text.
func (f *Func) Print(w io.Writer) error {
	var out strings.Builder
	fmt.Fprintf(&out, "machine-function %q {\n", f.IR.Name())
	for i, s := range f.Frame.Slots {
		fmt.Fprintf(&out, "  slot.%d = %s size %d align %d\n", i, [...]string{"local", "spill", "argument", "byval"}[s.Kind], s.Size, s.Align)
	}
	for _, b := range f.Blocks {
		fmt.Fprintf(&out, "bb.%d freq %g", b.ID, b.Freq)
		for i, succ := range b.Succs {
			fmt.Fprintf(&out, " -> bb.%d %g", succ.ID, b.Probs[i])
		}
		out.WriteString(":\n")
		for i := range b.Instrs {
			out.WriteString("  " + f.Format(&b.Instrs[i]) + "\n")
		}
	}
	out.WriteString("}\n")
	_, err := io.WriteString(w, out.String())
	return err
}

// Format returns the text of one of the function's instructions.
func (f *Func) Format(in *Instr) string {
	var results, operands []string
	for i := range in.Ops {
		if o := &in.Ops[i]; o.IsDef() {
			results = append(results, f.formatOperand(o))
		} else {
			operands = append(operands, f.formatOperand(o))
		}
	}
	text := f.Desc(in).Name
	if in.Width != 0 {
		text += "." + strconv.Itoa(int(in.Width))
	}
	if f.Desc(in).Is(ReadsFlags) {
		text += " if " + f.Target.Conds[in.Cond]
	}
	if in.Volatile {
		text += " volatile"
	}
	if len(results) > 0 {
		text = strings.Join(results, ", ") + " = " + text
	}
	return strings.TrimSpace(text + " " + strings.Join(operands, ", "))
}

func (f *Func) formatOperand(o *Operand) string {
	var terms []string
	switch {
	case o.Kind == Undefined:
		return "undef"
	case o.Ref.IsSlot():
		terms = append(terms, "slot."+strconv.Itoa(int(-o.Ref-1)))
	case o.Ref.IsSymbol():
		terms = append(terms, strconv.Quote(f.Symbol(o.Ref).Name+f.Symbol(o.Ref).Modifier))
	}
	if o.Reg != NoReg {
		terms = append(terms, f.formatReg(o.Reg))
	}
	if o.Index != NoReg {
		terms = append(terms, fmt.Sprintf("%s*%d", f.formatReg(o.Index), o.Scale))
	}
	if o.Imm != 0 || len(terms) == 0 {
		terms = append(terms, strconv.FormatInt(o.Imm, 10))
	}
	text := strings.Join(terms, " + ")
	if o.Kind == Memory {
		text = "[" + text + "]"
	}
	if o.Fixed != 0 {
		text += " in " + f.formatReg(Reg(o.Fixed))
	}
	return text
}

func (f *Func) formatReg(r Reg) string {
	if r.IsVirtual() {
		return "%" + strconv.Itoa(r.Index())
	}
	return "$" + f.Target.Regs[r]
}
