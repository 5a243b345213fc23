package interp

import "gocc/ir"

// laneAddress returns where lane i of a masked access is, given the address of the first or of each.
func (vm *machine) laneAddress(t *ir.Type, address value, i int) value {
	if address.large != nil {
		address, i = address.members[i], 0
	}
	vm.defined(address, "masked access to")
	address.bits += uint64(t.Offset(i))
	return address
}

func (vm *machine) loadLanes(t *ir.Type, address, mask, others value) value {
	return compose(t, func(i int) value {
		if vm.defined(mask.members[i], "the mask of a load is") == 0 {
			return others.members[i]
		}
		return vm.load(t.Elem, vm.laneAddress(t, address, i), 1, nil)
	})
}

func (vm *machine) storeLanes(t *ir.Type, address, mask, vector value) {
	for i, lane := range vector.members {
		if vm.defined(mask.members[i], "the mask of a store is") != 0 {
			vm.store(t.Elem, vm.laneAddress(t, address, i), 1, nil, lane)
		}
	}
}
