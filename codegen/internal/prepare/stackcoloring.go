package prepare

import (
	"cmp"
	"math/big"
	"slices"

	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/analysis"
)

// StackColoring lets allocas whose lifetimes never overlap share one. Without it, a
// function's frame would hold the locals of all that was inlined into it at once.
type StackColoring struct{ pass.Parallel }

// Name implements [pass.Pass].
func (StackColoring) Name() string { return "stack-coloring" }

// Run implements [pass.Pass].
func (StackColoring) Run(f *ir.Func, am *pass.FunctionAnalyses) pass.Preserved {
	const mostAllocas = 512 // the work is quadratic
	markers, allocas := lifetimeMarkers(f)
	if len(allocas) < 2 || len(allocas) > mostAllocas {
		return pass.PreserveAll()
	}
	slices.SortStableFunc(allocas, func(a, b *ir.Value) int { return cmp.Compare(b.AllocaSize(), a.AllocaSize()) })
	overlaps := findOverlaps(f, analysis.DomTree.Result(f, am).Order, markers, allocas)
	for _, inBlock := range markers {
		for _, marker := range inBlock {
			marker.Erase()
		}
	}
	hosts := map[*ir.Value]*ir.Value{}
	for i, host := range allocas {
		for j := i + 1; j < len(allocas) && !host.IsErased(); j++ {
			if guest := allocas[j]; !guest.IsErased() && overlaps[i].Bit(j) == 0 && protectedAlike(host, guest) {
				overlaps[i].Or(&overlaps[i], &overlaps[j])
				host.SetAlign(max(host.Align(), guest.Align()))
				host.MoveBefore(f.Entry().First())
				guest.Replace(host)
				hosts[guest] = host
			}
		}
	}
	for i, record := range f.DebugRecords {
		f.DebugRecords[i].Address = cmp.Or(hosts[record.Address], record.Address)
	}
	am.Count("allocas merged", len(hosts))
	return pass.Preserve(analysis.CFG)
}

// lifetimeMarkers returns the markers of each block, and the allocas whose lifetime
// starts at one. It returns none if the markers cannot be trusted.
func lifetimeMarkers(f *ir.Func) (markers map[*ir.Block][]*ir.Value, allocas []*ir.Value) {
	markers = map[*ir.Block][]*ir.Value{}
	seen := map[*ir.Value]bool{}
	for v := range f.Instrs() {
		switch {
		case v.Op.IsCall() && v.CallHas(ir.ReturnsTwice):
			return nil, nil
		case v.Op != ir.OpLifetimeStart && v.Op != ir.OpLifetimeEnd || v.Arg(0).IsConst():
			continue
		case v.Arg(0).Op != ir.OpAlloca:
			return nil, nil
		}
		markers[v.Block()] = append(markers[v.Block()], v)
		if alloca := v.Arg(0); v.Op == ir.OpLifetimeStart && alloca.IsStaticAlloca() && !seen[alloca] {
			seen[alloca], allocas = true, append(allocas, alloca)
		}
	}
	return markers, allocas
}

// findOverlaps returns, for each alloca, the set of those that may be alive when it is.
func findOverlaps(f *ir.Func, order []*ir.Block, markers map[*ir.Block][]*ir.Value, allocas []*ir.Value) []big.Int {
	index := map[*ir.Value]int{}
	for i, alloca := range allocas {
		index[alloca] = i
	}
	overlaps, aliveOut := make([]big.Int, len(allocas)), make([]big.Int, f.NumBlocks())
	var alive big.Int
	for changed := true; changed; {
		changed = false
		for _, b := range order {
			alive.SetInt64(0)
			for _, pred := range b.Preds() {
				alive.Or(&alive, &aliveOut[pred.ID])
			}
			for _, marker := range markers[b] {
				if i, ok := index[marker.Arg(0)]; ok && marker.Op == ir.OpLifetimeStart {
					overlaps[i].Or(&overlaps[i], alive.SetBit(&alive, i, 1))
				} else if ok {
					alive.SetBit(&alive, i, 0)
				}
			}
			if alive.Cmp(&aliveOut[b.ID]) != 0 {
				aliveOut[b.ID].Set(&alive)
				changed = true
			}
		}
	}
	for i := range overlaps {
		for j := range overlaps {
			if overlaps[i].Bit(j) == 1 {
				overlaps[j].SetBit(&overlaps[j], i, 1)
			}
		}
	}
	return overlaps
}
