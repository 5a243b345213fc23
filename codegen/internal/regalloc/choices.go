package regalloc

import (
	"slices"

	"gocc/ir/pass"
	"gocc/mir"
)

// An operand of inline assembly may be limited to a few registers. Picking for one at a time can
// paint the others into a corner: with {a, d}, {a, b} and {a, b}, the first must take d. So all
// of an instruction's choices are made together, before anything else is allocated.

// searchBudget bounds the search, which is exponential when the operands cannot be placed.
const searchBudget = 1 << 14

// A claim is an operand's need of a register: as the instruction starts, as it ends, or both.
type claim struct {
	operand       *mir.Operand
	choices       mir.RegSet
	before, after bool
	// value is what the register holds as the instruction starts, if it still holds it throughout.
	value mir.Reg
	reg   mir.Reg
}

// excludes reports whether two claims need different registers.
func (c *claim) excludes(other *claim) bool {
	sameInput := c.value != mir.NoReg && c.value == other.value
	return c.before && other.before && !sameInput || c.after && other.after
}

// PickChoices gives each of in's operands that has [mir.Operand.Choices] one of them as its
// fixed register. It fails if the operands, fixed ones included, cannot all have what they need.
func PickChoices(f *mir.Func, in *mir.Instr) {
	claims := claimsOf(f, in)
	slices.SortStableFunc(claims, func(a, b claim) int { return a.choices.Len() - b.choices.Len() })
	search := picker{claims: claims, budget: searchBudget}
	// The choices say the class. During selection, an operand's register may not have one yet.
	for _, class := range f.Target.Classes {
		search.order = append(search.order, class.Order...)
	}
	if !search.pickFrom(0) {
		pass.Fail(in.Loc, "inline assembly needs more registers than there are")
	}
	for _, c := range claims {
		*c.operand = c.operand.Among(0).In(c.reg)
	}
	for i := range in.Ops {
		// Two operands in one fixed register need no other tie.
		if o := &in.Ops[i]; o.Role == mir.Tied && in.Ops[o.Tie].Fixed != 0 {
			*o = mir.RegOp(o.Reg).In(mir.Reg(in.Ops[o.Tie].Fixed))
		}
	}
}

func claimsOf(f *mir.Func, in *mir.Instr) (claims []claim) {
	unavailable := in.Clobbers
	if f.Frame.Pointer {
		unavailable |= mir.SetOf(f.Target.FramePointer)
	}
	for i := range in.Ops {
		o := &in.Ops[i]
		c := claim{operand: o, choices: o.Choices() &^ unavailable}
		switch {
		case o.Fixed != 0:
			c.choices = mir.SetOf(mir.Reg(o.Fixed))
		case o.Choices() == 0:
			continue
		}
		if o.IsDef() {
			isTied := func(input mir.Operand) bool { return input.Role == mir.Tied && int(input.Tie) == i }
			c.before, c.after = o.Role == mir.EarlyDef || slices.ContainsFunc(in.Ops, isTied), true
		} else {
			c.before, c.value = true, o.Reg
		}
		claims = append(claims, c)
	}
	return claims
}

type picker struct {
	order  []mir.Reg
	claims []claim
	budget int
}

// pickFrom gives registers to the claims from the i-th on, by backtracking.
func (p *picker) pickFrom(i int) bool {
	if i == len(p.claims) {
		return true
	}
	c := &p.claims[i]
	free := c.choices
	for j := range p.claims[:i] {
		if c.excludes(&p.claims[j]) {
			free &^= mir.SetOf(p.claims[j].reg)
		}
	}
	for _, r := range p.order {
		if !free.Has(r) || p.budget == 0 {
			continue
		}
		p.budget--
		c.reg = r
		if p.pickFrom(i + 1) {
			return true
		}
	}
	return false
}

func hasChoices(in *mir.Instr) bool {
	return slices.ContainsFunc(in.Ops, func(o mir.Operand) bool { return o.Choices() != 0 })
}
