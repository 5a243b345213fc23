package interp

import (
	"strings"

	"gocc/ir"
)

// poolFunction models the runtime of pool allocation, so that the pass can be
// checked. A pooled object is a heap object that dies with its pool.
func poolFunction(name string) libcFunction {
	name, ok := strings.CutPrefix(name, "__gocc_pool_")
	if !ok {
		return nil
	}
	switch name {
	case "create":
		return action(func(c libcCall) { c.store(ir.I64, c.pointer(0), 8, nil, value{bits: c.arg(1)}) })
	case "destroy":
		return action(libcCall.destroyPool)
	case "free":
		return modelOf(name)
	case "bump", "malloc":
		return pooled(func(c libcCall) uint64 { return c.allocate(heapObject, c.arg(0), c.poolAlignment()) })
	case "calloc", "realloc", "aligned_alloc", "strdup":
		return pooled(modelOf(name))
	}
	return nil
}

// poolAlignment returns that of the pool in a call's last argument.
func (c libcCall) poolAlignment() int64 {
	if align := c.load(ir.I64, c.pointer(len(c.args)-1), 8, nil).bits; align != 0 {
		return int64(align)
	}
	return mallocAlign
}

func pooled(allocate libcFunction) libcFunction {
	return func(c libcCall) uint64 {
		pool, address := c.arg(len(c.args)-1), allocate(c)
		if c.pools == nil {
			c.pools = map[uint64][]uint64{}
		}
		c.pools[pool] = append(c.pools[pool], address)
		return address
	}
}

func (c libcCall) destroyPool() {
	for _, address := range c.pools[c.arg(0)] {
		if o := c.objectAt(address); o != nil {
			c.release(o)
		}
	}
	delete(c.pools, c.arg(0))
}
