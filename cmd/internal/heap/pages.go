package heap

import (
	"math"
	"runtime"
	"syscall"
)

// reservePages has the kernel supply the next size bytes of the heap 2 MiB at a time, which saves most of their faults.
// That is not for every compile: where a host takes back the free memory of a virtual machine, a small one loses more by it.
func reservePages(size int) {
	if isAddressSpaceLimited() {
		return
	}
	// The advice sticks only to memory that is mapped, and the runtime maps its heap as that grows. So a block
	// is allocated, left untouched, and freed again. A kernel without huge pages refuses, which changes nothing.
	_ = syscall.Madvise(make([]byte, size), syscall.MADV_HUGEPAGE)
	runtime.GC()
}

// isAddressSpaceLimited reports whether ulimit -v is in force. To reserve what may not be needed could then be fatal.
func isAddressSpaceLimited() bool {
	var limit syscall.Rlimit
	return syscall.Getrlimit(syscall.RLIMIT_AS, &limit) != nil || limit.Cur != math.MaxUint64
}
