// Package heap suits Go's memory manager to a compiler: a process that is
// short-lived, and keeps much of what it allocates. Nothing here changes a result.
package heap

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
)

const (
	// allowance is the size that the heap may reach without a collection. A typical compile ends before that.
	allowance = 64 << 20
	// leastGrowth is the percentage by which a larger heap may grow between collections. It trades time
	// for memory: at 200, Duktape takes a fifth less time, and over half as much memory again.
	leastGrowth = 30
	// usualStack is enough for the parser and the passes in an ordinary file.
	usualStack = 48 << 10
)

// Prepare is called as the process starts. It leaves the heap alone if the user has set the collector's pace.
func Prepare() {
	// The linker turns this off by itself, except in a program that can load plugins.
	runtime.MemProfileRate = 0
	// The stack is nearly empty now. Later, each doubling would copy and decode every frame.
	growStack[[usualStack]byte](nil)
	if os.Getenv("GOGC") != "" {
		return
	}
	allow(allowance, usage{})
	trackCollections()
}

// Expect announces that about size bytes will be allocated, and nearly all kept.
// A collection would then free little, and slow every store.
func Expect(size int) {
	if size > allowance && os.Getenv("GOGC") == "" {
		allow(size, measure())
	}
}

// budget is the room that the heap may take. It never falls: memory that has
// been touched is paid for, and to use it saves collections.
var budget struct {
	sync.Mutex
	room     int
	reserved int // how much of the heap comes in huge pages
}

// allow lets the heap take room bytes, or as many as it needs to grow.
func allow(room int, now usage) {
	budget.Lock()
	defer budget.Unlock()
	// The runtime takes a percentage of what is live, and counts no less than this.
	const smallestHeap = 4 << 20
	live := max(now.live, smallestHeap)
	budget.room = max(budget.room, room, now.holes+live+live/100*leastGrowth)
	debug.SetGCPercent(100*(budget.room-now.holes)/live - 100)
	if budget.room > budget.reserved {
		budget.reserved += reservePages(budget.room - budget.reserved)
	}
}

// trackCollections sets the pace anew after each collection, which is what frees the object made here.
func trackCollections() {
	runtime.AddCleanup(new(*byte), func(struct{}) {
		trackCollections()
		allow(0, measure())
	}, struct{}{})
}

// A usage is the state of the heap after a collection.
type usage struct {
	live  int // what was kept
	holes int // the gaps between objects, which only others of the same size can fill
}

func measure() usage {
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/memory/classes/heap/unused:bytes"}}
	metrics.Read(samples)
	return usage{int(samples[0].Value.Uint64()), int(samples[1].Value.Uint64())}
}
