package heap

import (
	"runtime"
	"runtime/metrics"
	"testing"
	"time"
)

// awaitGoal collects, and waits until the next collection is due at a size from least to most.
func awaitGoal(t *testing.T, least, most int) {
	t.Helper()
	runtime.GC()
	samples := []metrics.Sample{{Name: "/gc/heap/goal:bytes"}}
	for range 10000 {
		metrics.Read(samples)
		if goal := int(samples[0].Value.Uint64()); least <= goal && goal <= most {
			return
		}
		time.Sleep(time.Millisecond)
	}
	t.Fatalf("the goal is %d, not from %d to %d", samples[0].Value.Uint64(), least, most)
}

func TestGoalFollowsTheLargestHeap(t *testing.T) {
	t.Setenv("GOGC", "")
	Prepare()
	awaitGoal(t, allowance*3/4, allowance*5/4)

	const size, grown = 4 * allowance, 4 * allowance / 100 * (100 + leastGrowth)
	kept := make([]byte, size)
	awaitGoal(t, grown*19/20, grown*21/20)
	runtime.KeepAlive(kept)

	// What has been freed is used again before the next collection.
	awaitGoal(t, grown*19/20, grown*3/2)
}
