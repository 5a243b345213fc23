package x86

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"gocc/ir"
	"gocc/mir"
)

// A constraint is one entry of an inline assembly's constraint string, in LLVM's syntax.
type constraint struct {
	source                         string
	output, early, indirect, label bool
	// letters are the kinds of place that it allows, and registers those that it names, by letter or in braces.
	letters   string
	registers mir.RegSet
	// tie is the output whose place an input shares, or -1.
	tie int
	// x87 is a position on the x87 stack, counted from 1 at the top.
	x87 int
	// isFlag marks an output that is whether cond holds.
	isFlag bool
	cond   mir.Cond
}

// parseConstraint reads one of the alternatives of a constraint. One that has fewer stays with its last.
func parseConstraint(text string, alternative int) constraint {
	c := constraint{source: text, tie: -1}
	rest := strings.TrimLeft(text, "=&*%!")
	prefix := text[:len(text)-len(rest)]
	c.output, c.early = strings.Contains(prefix, "="), strings.Contains(prefix, "&")
	c.indirect, c.label = strings.Contains(prefix, "*"), strings.Contains(prefix, "!")
	alternatives := strings.Split(rest, "|")
	rest = alternatives[min(alternative, len(alternatives)-1)]
	if tie, err := strconv.Atoi(rest); err == nil {
		c.tie = tie
		return c
	}
	for rest != "" {
		rest = c.addPlace(rest)
	}
	return c
}

// lettersForRegisters are the letters that stand for some of the general registers.
var lettersForRegisters = [1 << 8]mir.RegSet{
	'a': 1 << rax, 'b': 1 << rbx, 'c': 1 << rcx, 'd': 1 << rdx, 'S': 1 << rsi, 'D': 1 << rdi,
	'A': 1<<rax | 1<<rdx,
	'Q': 1<<rax | 1<<rbx | 1<<rcx | 1<<rdx,
	'R': 1<<rax | 1<<rbx | 1<<rcx | 1<<rdx | 1<<rsi | 1<<rdi | 1<<rbp,
}

// addPlace adds the place that text starts with to those that c allows, and returns the rest of text.
func (c *constraint) addPlace(text string) (rest string) {
	if braced, ok := strings.CutPrefix(text, "{"); ok {
		name, rest, _ := strings.Cut(braced, "}")
		c.registers |= mir.SetOf(registerNamed(name)) &^ mir.SetOf(mir.NoReg)
		c.x87 = max(c.x87, x87Position(name))
		if cond, ok := strings.CutPrefix(name, "@cc"); ok {
			c.cond, c.isFlag = conditionNamed(cond)
		}
		return rest
	}
	if rest, ok := strings.CutPrefix(text, "^Yz"); ok {
		c.registers |= mir.SetOf(xmm0)
		return rest
	}
	text = strings.Replace(text, "^Yk", "k", 1) // k0, which that leaves out, is never chosen
	if text[0] == 'f' {
		c.x87 = math.MaxInt8
	}
	c.letters += text[:1]
	c.registers |= lettersForRegisters[text[0]]
	return text[1:]
}

func (c constraint) allows(letters string) bool { return strings.ContainsAny(c.letters, letters) }

func (c constraint) allowsMemory() bool { return c.allows("moVgX<>") }

func (c constraint) allowsInteger(v *ir.Value) bool {
	n, u := intValue(v), v.Uint()
	hasOtherPlace := c.allows("rqm") || c.registers != 0
	return c.allows("inX") && (fitsInt32(n) || !hasOtherPlace) || c.allows("ge") && fitsInt32(n) || c.allows("Z") && u <= math.MaxUint32 ||
		c.allows("I") && u < 32 || c.allows("J") && u < 64 || c.allows("K") && n == int64(int8(n)) || c.allows("M") && u < 4 ||
		c.allows("N") && u < 256 || c.allows("O") && u < 128 || c.allows("L") && (u == 0xff || u == 0xffff || u == math.MaxUint32)
}

// registerNamed returns the register that name is a part of, or none.
func registerNamed(name string) mir.Reg {
	if len(name) == 2 && name[1] == 'h' {
		name = name[:1] + "l"
	}
	for r, names := range registerNames {
		if name != "" && slices.Contains(names[:], name) {
			return mir.Reg(r)
		}
	}
	return mir.NoReg
}

func x87Position(name string) int {
	switch name {
	case "st", "st(0)":
		return 1
	case "st(1)":
		return 2
	}
	return 0
}

func conditionNamed(name string) (mir.Cond, bool) {
	positive, negated := strings.CutPrefix(name, "n")
	i := slices.Index(condNames[:condOrderedEqual], strings.NewReplacer("z", "e", "c", "b").Replace(positive))
	if negated {
		return mir.Cond(i).Inverse(), i >= 0
	}
	return mir.Cond(i), i >= 0
}
