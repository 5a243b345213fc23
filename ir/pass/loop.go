package pass

import (
	"slices"

	"gocc/ir"
	"gocc/ir/graph"
)

// A Loop is a natural loop.
type Loop struct {
	Func     *ir.Func
	Header   *ir.Block
	Parent   *Loop
	Children []*Loop
	// Blocks includes those of inner loops. It is in reverse postorder, header
	// first, until a pass edits the forest; [Loop.Sort] restores that.
	Blocks []*ir.Block
	Depth  int // 1 for an outermost loop

	forest *LoopForest
	// The loops within this one, itself included, are numbered from first up to end.
	first, end int
}

// A LoopForest is the loops of a function. A pass that changes the control flow
// either keeps the forest up to date and preserves it, or lets it be computed again.
type LoopForest struct {
	// Loops lists each loop before the one that encloses it.
	Loops     []*Loop
	innermost []*Loop // by block ID
	position  []int32 // by block ID: the index in Blocks of the loop that was last sorted
}

// NewLoopForest finds the loops of f, given what [ir.Func.CFG] returned and its dominator tree.
func NewLoopForest(f *ir.Func, cfg *graph.Graph, blocks []*ir.Block, dom *graph.DomTree) *LoopForest {
	found := cfg.Loops(dom)
	forest := &LoopForest{Loops: make([]*Loop, len(found.Loops))}
	for i, l := range slices.Backward(found.Loops) {
		loop := &Loop{Func: f, Header: blocks[l.Header], Depth: int(l.Depth), forest: forest}
		if l.Parent != graph.None {
			loop.Parent = forest.Loops[l.Parent]
			loop.Parent.Children = append(loop.Parent.Children, loop)
		}
		forest.Loops[i] = loop
	}
	forest.number()
	for _, id := range dom.Order {
		if i := found.Innermost[id]; i != graph.None {
			forest.Loops[i].AddBlock(blocks[id])
		}
	}
	return forest
}

func (f *LoopForest) number() {
	for _, l := range f.Loops {
		l.end++
		if l.Parent != nil {
			l.Parent.end += l.end
		}
	}
	// Each end is now a count. Going from the outside in, it becomes where the next child's numbers start.
	var next int
	for _, l := range slices.Backward(f.Loops) {
		from := &next
		if l.Parent != nil {
			from = &l.Parent.end
		}
		l.first, *from = *from, *from+l.end
		l.end = l.first + 1
	}
}

// LoopOf returns the innermost loop that holds b, or nil.
func (f *LoopForest) LoopOf(b *ir.Block) *Loop {
	if int(b.ID) < len(f.innermost) {
		return f.innermost[b.ID]
	}
	return nil
}

// Forest returns the forest that l belongs to.
func (l *Loop) Forest() *LoopForest { return l.forest }

// DropErased takes the blocks that have been erased out of l and the loops around it. A nil l does nothing.
func (l *Loop) DropErased() {
	for ; l != nil; l = l.Parent {
		l.Blocks = slices.DeleteFunc(l.Blocks, (*ir.Block).IsErased)
	}
}

// Dissolve removes a loop that has no inner loops from the forest. Its blocks go to its parent.
func (l *Loop) Dissolve() {
	for _, b := range l.Blocks {
		l.forest.innermost[b.ID] = l.Parent
	}
	isL := func(other *Loop) bool { return other == l }
	l.forest.Loops = slices.DeleteFunc(l.forest.Loops, isL)
	if l.Parent != nil {
		l.Parent.Children = slices.DeleteFunc(l.Parent.Children, isL)
	}
}

// Sort puts Blocks in reverse postorder.
func (l *Loop) Sort() {
	const unseen, seen = -1, -2
	f := l.forest
	f.position = append(f.position, make([]int32, len(f.innermost)-len(f.position))...)
	for _, b := range l.Blocks {
		f.position[b.ID] = unseen
	}
	type frame struct {
		block *ir.Block
		left  int
	}
	f.position[l.Header.ID] = seen
	order := l.Blocks[:0]
	for stack := []frame{{l.Header, len(l.Header.Succs())}}; len(stack) > 0; {
		top := &stack[len(stack)-1]
		top.left--
		if top.left < 0 {
			order, stack = append(order, top.block), stack[:len(stack)-1]
		} else if succ := top.block.Succs()[top.left]; l.Contains(succ) && f.position[succ.ID] == unseen {
			f.position[succ.ID], stack = seen, append(stack, frame{succ, len(succ.Succs())})
		}
	}
	slices.Reverse(order)
	for i, b := range order {
		f.position[b.ID] = int32(i)
	}
	l.Blocks = order
}

// Position returns the index of b in Blocks. l must be the loop that was sorted last.
func (l *Loop) Position(b *ir.Block) int { return int(l.forest.position[b.ID]) }

// AddBlock makes l the innermost loop of b, which was in none. A nil l does nothing.
func (l *Loop) AddBlock(b *ir.Block) {
	if l == nil {
		return
	}
	f := l.forest
	if int(b.ID) >= len(f.innermost) {
		f.innermost = append(f.innermost, make([]*Loop, b.Func.NumBlocks()-len(f.innermost))...)
	}
	f.innermost[b.ID] = l
	for ; l != nil; l = l.Parent {
		l.Blocks = append(l.Blocks, b)
	}
}

// Contains reports whether b is in l or one of its inner loops.
func (l *Loop) Contains(b *ir.Block) bool {
	inner := l.forest.LoopOf(b)
	return inner != nil && l.first <= inner.first && inner.first < l.end
}

// IsInvariant reports whether v is defined outside the loop.
func (l *Loop) IsInvariant(v *ir.Value) bool { return !v.IsInstr() || !l.Contains(v.Block()) }

// Preheader returns the loop's only way in, if that block leads nowhere else, or nil.
func (l *Loop) Preheader() *ir.Block {
	if b := l.onlyHeaderPred(false); b != nil && b.Terminator().Op == ir.OpBr {
		return b
	}
	return nil
}

// Latch returns the source of the loop's only back edge, or nil.
func (l *Loop) Latch() *ir.Block { return l.onlyHeaderPred(true) }

func (l *Loop) onlyHeaderPred(inside bool) *ir.Block {
	var only *ir.Block
	for _, pred := range l.Header.Preds() {
		if l.Contains(pred) == inside {
			if only != nil {
				return nil
			}
			only = pred
		}
	}
	return only
}

// Exiting returns the blocks of the loop that have a successor outside it.
func (l *Loop) Exiting() []*ir.Block {
	return slices.DeleteFunc(slices.Clone(l.Blocks), func(b *ir.Block) bool {
		return !slices.ContainsFunc(b.Succs(), func(succ *ir.Block) bool { return !l.Contains(succ) })
	})
}

// Exits returns the blocks outside the loop that have a predecessor in it, once each.
func (l *Loop) Exits() []*ir.Block {
	var exits []*ir.Block
	for _, b := range l.Blocks {
		for _, succ := range b.Succs() {
			if !l.Contains(succ) {
				exits = append(exits, succ)
			}
		}
	}
	slices.SortFunc(exits, func(a, b *ir.Block) int { return int(a.ID - b.ID) })
	return slices.Compact(exits)
}

type (
	// A LoopPass transforms one loop, once the adaptor has put it in canonical form.
	LoopPass = Pass[*Loop, *LoopAnalyses]
	// A LoopManager runs loop passes in order.
	LoopManager = Manager[*Loop, *LoopAnalyses]
	// A LoopAnalysis computes a function's loop forest.
	LoopAnalysis = Analysis[*ir.Func, *FunctionAnalyses, *LoopForest]
)

// LoopAnalyses is the analysis manager of a loop. What a loop pass does not
// preserve is dropped for its function too.
type LoopAnalyses struct {
	Analyses
	function *FunctionAnalyses
	loops    *LoopAnalysis
	loop     *Loop
}

// Function returns the analysis manager of the loop's function.
func (am *LoopAnalyses) Function() *FunctionAnalyses { return am.function }

// current finds the loop in the function's present forest. A loop is known by its
// header, so a pass that makes another block the header must set Header.
func (am *LoopAnalyses) current() (*Loop, bool) {
	header := am.loop.Header
	if header.IsErased() {
		return nil, false
	}
	forest, cached := am.loops.Cached(am.function)
	if !cached {
		forest = am.loops.Result(header.Func, am.function)
	}
	l := forest.LoopOf(header)
	if l == nil || l.Header != header {
		return nil, false
	}
	am.loop, am.unit = l, l
	return l, true
}

// ForEachLoop returns the function pass loop(...). It runs canonicalize, which puts
// loops in the form that loop passes expect, and then passes on each loop, innermost
// first. Loops that the passes create are not visited.
func ForEachLoop(loops *LoopAnalysis, canonicalize FunctionPass, passes ...LoopPass) FunctionPass {
	return loopAdaptor{Nest("loop", passes...), loops, Sequence(canonicalize)}
}

type loopAdaptor struct {
	Nested[*Loop, *LoopAnalyses]
	loops        *LoopAnalysis
	canonicalize *FunctionManager
}

func (a loopAdaptor) Run(f *ir.Func, am *FunctionAnalyses) Preserved {
	if am.optNone || len(a.loops.Result(f, am).Loops) == 0 {
		return PreserveAll()
	}
	changed := a.canonicalize.Run(f, am).Changed()
	for _, l := range slices.Clone(a.loops.Result(f, am).Loops) {
		inner := &LoopAnalyses{Analyses: NewAnalyses(l, am), function: am, loops: a.loops, loop: l}
		inner.cascade = am.Invalidate
		changed = a.Passes.Run(l, inner).Changed() || changed
	}
	return settled(changed)
}
