package heap

import (
	"math"
	"runtime"
	"syscall"
	"unsafe"
)

// This file has the kernel supply the heap 2 MiB at a time. In pages of 4 KiB, fresh memory is a tenth of a compile.
//
// The advice sticks only to memory that is mapped, and the runtime maps its heap as that grows.
// So the heap is made to grow first, by something that is never touched and is freed again.
// A kernel without huge pages refuses the advice, which changes nothing.

// reservePages does that with a block of size bytes.
func reservePages(size int) {
	if isAddressSpaceLimited() {
		return
	}
	_ = syscall.Madvise(make([]byte, size), syscall.MADV_HUGEPAGE)
	runtime.GC()
}

// reserveFirstPages does it with the stack of a goroutine, which is freed without
// the collection that a small compile could not afford.
func reserveFirstPages() {
	if isAddressSpaceLimited() {
		return
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		growStack(false)
		var onStack byte
		top := uintptr(unsafe.Pointer(&onStack)) &^ (hugePage - 1)
		_, _, _ = syscall.Syscall(syscall.SYS_MADVISE, top-firstPages, firstPages, syscall.MADV_HUGEPAGE)
	}()
	<-done
}

// isAddressSpaceLimited reports whether ulimit -v is in force. To reserve what may not be needed could then be fatal.
func isAddressSpaceLimited() bool {
	var limit syscall.Rlimit
	return syscall.Getrlimit(syscall.RLIMIT_AS, &limit) != nil || limit.Cur != math.MaxUint64
}

const (
	hugePage   = 2 << 20
	firstPages = 32 << 20 // a power of two, as the size of a stack is
)

// A frame fills half of the first pages, so a stack with room for one and a little more fills them all.
type frame [firstPages / 2]byte

// growStack needs room for a frame, as an argument, whether or not it makes the call.
//
//go:noinline
func growStack(call bool) {
	if call {
		takeFrame(frame{})
	}
}

//go:noinline
func takeFrame(frame) {}
