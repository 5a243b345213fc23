package regalloc

import "gocc/mir"

// limited returns as many of a class's registers as the limit allows. Up to half are ones that calls preserve,
// so that a small machine keeps both kinds, and a call whose arguments fill the others can still have its address in one.
func (o Options) limited(set mir.RegSet, class *mir.RegClass, target *mir.Target) mir.RegSet {
	if o.Limit == 0 {
		return set
	}
	var kept mir.RegSet
	keep := func(from mir.RegSet, total int) {
		for _, r := range class.Order {
			if from.Has(r) && kept.Len() < total {
				kept |= mir.SetOf(r)
			}
		}
	}
	keep(set&target.CalleeSaved, o.Limit/2)
	keep(set, o.Limit)
	return kept
}
