package regalloc

import "gocc/mir"

// allocation describes the assignment, as a [mir.Allocation]. It leaves out where a constant is made anew.
func (a *allocator) allocation() any {
	var ranges mir.Allocation
	for i, v := range a.values {
		for _, s := range v.segments {
			open := false
			for p := s.from; p < s.to; p++ {
				in, place := a.instrAt[p/2], v.bundle.placeAt(p).location()
				if in == nil {
					in = &a.blockOf(p).Instrs[0]
				}
				switch last := len(ranges) - 1; {
				case place.constant != nil:
				case open && ranges[last].Place == place.reg:
					ranges[last].To = in
				default:
					ranges = append(ranges, mir.LiveRange{Value: mir.VirtualReg(i), Place: place.reg, Slot: place.slot, From: in, To: in})
				}
				open = place.constant == nil
			}
		}
	}
	return ranges
}
