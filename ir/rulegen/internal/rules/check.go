package rules

import (
	"fmt"
	"slices"

	"gocc/ir"
)

// check rejects malformed patterns, and rules that an earlier one shadows.
func (f *File) check() error {
	for i, rule := range f.Rules {
		if _, ok := f.Opcode(rule.Pattern); !ok {
			return fmt.Errorf("%s: %s: a pattern must start with an opcode", rule.Pos, rule.Name)
		}
		for _, earlier := range f.Rules[:i] {
			if (earlier.Guard == "" || earlier.Guard == rule.Guard && earlier.Pattern.String() == rule.Pattern.String()) &&
				f.covers(earlier.Pattern, rule.Pattern, map[string]string{}) {
				return fmt.Errorf("%s: %s is shadowed by %s", rule.Pos, rule.Name, earlier.Name)
			}
		}
	}
	return nil
}

// commutes reports whether a pattern also matches with its two operands exchanged.
func (f *File) commutes(n *Node) bool {
	op, ok := f.Opcode(n)
	return ok && len(n.Args) == 2 && (op.IsCommutative() || (op == ir.OpICmp || op == ir.OpFCmp) && f.predicate(n) != "")
}

// covers reports whether general matches all that specific does. bound holds
// the text that each of general's variables stands for.
func (f *File) covers(general, specific *Node, bound map[string]string) bool {
	for _, t := range general.Types() {
		if !slices.Contains(specific.Types(), t) {
			return false
		}
	}
	if general.Binding != "" && !bind(bound, general.Binding, specific) {
		return false
	}
	switch {
	case general.Atom == "_":
		return true
	case isVariable(general.Atom):
		return bind(bound, general.Atom, specific)
	case general.Head == "":
		return general.Atom == specific.Atom
	case general.Head != specific.Head || len(general.Args) != len(specific.Args) || specific.AllowsExtra && !general.AllowsExtra:
		return false
	}
	for _, m := range general.Modifiers {
		if _, isFlag := f.names.flags[m]; isFlag && !slices.Contains(specific.Modifiers, m) {
			return false
		}
	}
	if f.coversOperands(general, f.predicate(specific), specific.Args, bound) {
		return true
	}
	return f.commutes(general) &&
		f.coversOperands(general, f.names.swapped(f.predicate(specific)), []*Node{specific.Args[1], specific.Args[0]}, bound)
}

func (f *File) coversOperands(general *Node, pred string, args []*Node, bound map[string]string) bool {
	if own := f.predicate(general); f.names.preds[own].goName != "" && own != pred {
		return false
	}
	trial := map[string]string{}
	for name, text := range bound {
		trial[name] = text
	}
	for i, arg := range general.Args {
		if !f.covers(arg, args[i], trial) {
			return false
		}
	}
	for name, text := range trial {
		bound[name] = text
	}
	return true
}

func bind(bound map[string]string, name string, n *Node) bool {
	text := n.Binding
	if text == "" && n.Atom != "_" {
		text = n.Atom
	}
	if earlier, ok := bound[name]; ok {
		return earlier == text && text != ""
	}
	bound[name] = text
	return true
}
