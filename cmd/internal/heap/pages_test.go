package heap

import (
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"unsafe"
)

// isAdvised reports whether the kernel has been asked for huge pages at an address.
func isAdvised(t *testing.T, address uintptr) bool {
	t.Helper()
	maps, err := os.ReadFile("/proc/self/smaps")
	if err != nil {
		t.Fatal(err)
	}
	var start, end uintptr
	for line := range strings.Lines(string(maps)) {
		var from, to uintptr
		if _, err := fmt.Sscanf(line, "%x-%x ", &from, &to); err == nil {
			start, end = from, to
		}
		if strings.HasPrefix(line, "VmFlags:") && start <= address && address < end {
			return slices.Contains(strings.Fields(line), "hg")
		}
	}
	return false
}

// This fails if a later Go places or frees stacks otherwise, and the reservation then does no good.
func TestObjectsGetTheReservedPages(t *testing.T) {
	if _, err := os.Stat("/sys/kernel/mm/transparent_hugepage"); err != nil || isLimited(syscall.RLIMIT_AS) || isLimited(syscall.RLIMIT_DATA) {
		t.Skip("needs a kernel with transparent huge pages, and no ulimit on memory")
	}
	if got := reservePages(2*reservation + 1); got != 3*reservation {
		t.Errorf("%d bytes were reserved", got)
	}
	// The last goroutine may take a moment to end.
	for range 10 {
		object := make([]byte, reservation/4)
		if isAdvised(t, uintptr(unsafe.Pointer(&object[len(object)/2]))) {
			return
		}
		runtime.GC()
	}
	t.Error("no object was put in the reserved pages")
}
