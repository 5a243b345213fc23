package pass

import (
	"cmp"
	"slices"
	"sync"
)

// workers returns how many goroutines may run p.
func (c *Config) workers(p any) int {
	if !isParallel(p) || slices.ContainsFunc(c.Instrumentation, func(in Instrumentation) bool { return !in.Concurrent }) {
		return 1
	}
	return max(c.Jobs, 1)
}

// A task is a piece of work that may start once the earlier tasks in after have ended.
type task struct {
	after []int32
	run   func()
}

// runTasks runs the tasks on up to workers goroutines, preferring those that come
// first. If some fail, it fails as the first of them did, as a serial run would.
func runTasks(tasks []task, workers int) {
	workers = min(workers, len(tasks))
	if workers <= 1 {
		for _, t := range tasks {
			t.run()
		}
		return
	}
	s := &schedule{tasks: tasks, waits: make([]int, len(tasks)), unlocks: make([][]int32, len(tasks)), failed: int32(len(tasks))}
	s.wake.L = &s.mu
	for i, t := range slices.Backward(tasks) {
		s.waits[i] = len(t.after)
		if len(t.after) == 0 {
			s.ready = append(s.ready, int32(i))
		}
		for _, earlier := range t.after {
			s.unlocks[earlier] = append(s.unlocks[earlier], int32(i))
		}
	}
	var group sync.WaitGroup
	for range workers - 1 {
		group.Go(func() {
			reserveStack(false)
			s.work()
		})
	}
	s.work()
	group.Wait()
	if s.failure != nil {
		panic(s.failure)
	}
}

// reserveStack makes the stack as large as passes need, while it is empty. To double it
// again and again on the way down would cost a fortieth of a small compile.
//
//go:noinline
func reserveStack(call bool) {
	if call { // the room for the argument is needed even if not
		takeRoom([48 << 10]byte{})
	}
}

//go:noinline
func takeRoom([48 << 10]byte) {}

type schedule struct {
	tasks   []task
	unlocks [][]int32

	mu      sync.Mutex
	wake    sync.Cond
	waits   []int   // how many tasks each one still waits for
	ready   []int32 // in decreasing order
	running int
	failed  int32 // the first task that failed
	failure error
}

func (s *schedule) work() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for len(s.ready) > 0 || s.running > 0 {
		if len(s.ready) == 0 {
			s.wake.Wait()
			continue
		}
		i := s.ready[len(s.ready)-1]
		s.ready = s.ready[:len(s.ready)-1]
		if i > s.failed {
			continue
		}
		s.running++
		s.mu.Unlock()
		err := catch(s.tasks[i].run)
		s.mu.Lock()
		s.running--
		s.finish(i, err)
		s.wake.Broadcast()
	}
}

func (s *schedule) finish(i int32, err error) {
	if err != nil {
		if i < s.failed {
			s.failed, s.failure = i, err
		}
		return
	}
	for _, later := range s.unlocks[i] {
		s.waits[later]--
		if s.waits[later] == 0 {
			at, _ := slices.BinarySearchFunc(s.ready, later, func(a, b int32) int { return cmp.Compare(b, a) })
			s.ready = slices.Insert(s.ready, at, later)
		}
	}
}
