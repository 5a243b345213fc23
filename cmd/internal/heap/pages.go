package heap

import (
	"math"
	"sync"
	"syscall"
	"unsafe"
)

// reservation is the size of each stack that reservePages borrows, which must be a power of two.
const reservation = 64 << 20

const page = 4 << 10

// reservePages has the kernel supply the next size bytes of the heap 2 MiB at a time, which saves most of their faults.
// It returns the size, rounded up to what it has asked for.
//
// That advice sticks only to memory that is mapped, and the runtime maps its heap as that grows. So the heap is made
// to grow now, by stacks that are never used: unlike an object, a large stack is free again without a collection.
// Should the runtime place or free them otherwise, only the gain is lost.
func reservePages(size int) int {
	if isLimited(syscall.RLIMIT_AS) || isLimited(syscall.RLIMIT_DATA) {
		return 0
	}
	var advised, ended sync.WaitGroup
	stacks := (size + reservation - 1) / reservation
	advised.Add(stacks)
	for range stacks {
		ended.Go(func() {
			adviseStack()
			advised.Done()
			advised.Wait() // or the next goroutine would be given the same memory
		})
	}
	ended.Wait()
	return stacks * reservation
}

// adviseStack grows the stack to the size of a reservation, and asks for huge pages for it.
func adviseStack() {
	growStack[[reservation / 2]byte](nil)
	var nearTop byte
	top := (uintptr(unsafe.Pointer(&nearTop)) | (page - 1)) + 1
	// A kernel without huge pages refuses, which changes nothing.
	_, _, _ = syscall.RawSyscall(syscall.SYS_MADVISE, top-reservation, reservation, syscall.MADV_HUGEPAGE)
}

// growStack makes the stack of the calling goroutine larger than a Room. It is only ever given nil.
//
//go:noinline
func growStack[Room any](take func() Room) {
	if take != nil { // the room for the result is needed even so
		take()
	}
}

// isLimited reports whether ulimit has bounded a resource. To reserve what may not be needed could then be fatal.
func isLimited(resource int) bool {
	var limit syscall.Rlimit
	return syscall.Getrlimit(resource, &limit) != nil || limit.Cur != math.MaxUint64
}
