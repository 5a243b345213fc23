package instrument

import (
	"fmt"

	"gocc/ir"
	"gocc/ir/text"
	"gocc/midend/analysis"
)

// claims holds what the midend's analyses say of the integers of each function, by ID, until it changes.
type claims map[*ir.Func][]*claim

type claim struct {
	bits    analysis.Bits
	bounds  analysis.Range
	nonZero bool
}

// admit returns an error if the analyses say that v cannot have the value n.
func (cs claims) admit(v *ir.Value, n uint64) error {
	f := v.Block().Func
	table := cs[f]
	if len(table) != f.NumValues() {
		table = make([]*claim, f.NumValues())
		cs[f] = table
	}
	if table[v.ID] == nil {
		table[v.ID] = &claim{analysis.KnownBits(v), analysis.RangeOf(v), analysis.IsNonZero(v)}
	}
	c, unused := table[v.ID], 64-v.Type.Scalar().Bits
	signed := int64(n<<unused) >> unused
	var said string
	switch r := c.bounds; {
	case n&c.bits.Zero != 0 || ^n&c.bits.One != 0:
		said = fmt.Sprintf("the known bits have %#x clear and %#x set", c.bits.Zero, c.bits.One)
	case signed < r.Min || signed > r.Max || n < r.UMin || n > r.UMax:
		said = fmt.Sprintf("the range is %d to %d, and unsigned %d to %d", r.Min, r.Max, r.UMin, r.UMax)
	case n == 0 && c.nonZero:
		said = "it is known not to be zero"
	default:
		return nil
	}
	return fmt.Errorf("an analysis is wrong in %s: %s, but the value is %d, at\n  %s", f.Name(), said, signed, text.NamesOf(f).Instr(v))
}
