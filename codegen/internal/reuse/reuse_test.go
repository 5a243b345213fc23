package reuse

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestPoolLendsEachWorkspaceOnce(t *testing.T) {
	var pool Pool[int]
	first, second := pool.Get(), pool.Get()
	pool.Put(first)
	if again, third := pool.Get(), pool.Get(); first == second || again != first || third == first || third == second {
		t.Errorf("the workspaces are %p, %p, %p and %p", first, second, again, third)
	}
}

func TestTablesKeepTheirRoom(t *testing.T) {
	old := []int{1, 2, 3, 4}
	if grown := Grown(old, 1); !slices.Equal(grown, old) || cap(grown) <= len(old) {
		t.Errorf("the grown list is %v, with room for %d", grown, cap(grown))
	}
	if table := Zeroed(old[:1], 3); !slices.Equal(table, []int{0, 0, 0}) || &table[0] != &old[0] {
		t.Errorf("the table is %v, or has moved", table)
	}
}

func TestSlabHandsOutNothingTwice(t *testing.T) {
	var slab Slab[int]
	random := rand.New(rand.NewPCG(1, 0))
	for range 20 {
		slab.Reset()
		var kept, want [][]int
		for i := range 200 {
			items := slices.Repeat([]int{i}, random.IntN(1<<random.IntN(10)))
			kept, want = append(kept, slab.Keep(items)), append(want, items)
		}
		for i := range kept {
			if !slices.Equal(kept[i], want[i]) || cap(kept[i]) != len(want[i]) {
				t.Fatalf("slice %d has been overwritten, or can grow into the next", i)
			}
		}
	}
}

func TestSlabAllocatesNothingTheSecondTime(t *testing.T) {
	var slab Slab[int]
	fill := func() {
		slab.Reset()
		for n := range 100 {
			slab.Take(n)
		}
	}
	if allocations := testing.AllocsPerRun(1, fill); allocations != 0 {
		t.Errorf("it allocates %g times", allocations)
	}
}

func TestSlabKeepsNoMoreThanOneUseNeeds(t *testing.T) {
	var slab Slab[int]
	for round := range 100 {
		slab.Reset()
		slab.Take(5000 + round)
		slab.Take(1)
	}
	if len(slab.arrays) != 2 {
		t.Errorf("the slab has %d arrays", len(slab.arrays))
	}
}
