package explore

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"gocc/ir"
	"gocc/ir/graph"
	"gocc/ir/pass"
	"gocc/ir/text"
	"gocc/mir"
)

// stableNames gives each value and block of a function one name for all its life.
// In ordinary print, erasing a value renumbers the later ones, which would fill a diff.
type stableNames struct {
	of    map[*string]string // by the address of the name hint
	taken map[string]bool
	next  map[string]int
}

// apply replaces the function's name hints until restore is called.
func (s *stableNames) apply(f *ir.Func) (restore func()) {
	if s.of == nil {
		*s = stableNames{map[*string]string{}, map[string]bool{}, map[string]int{}}
	}
	hints := map[*string]string{}
	rename := func(hint *string, fallback string) {
		if s.of[hint] == "" {
			stem := *hint
			if strings.Trim(stem, "0123456789") == "" {
				stem = fallback + stem
			}
			name := stem
			for s.taken[name] || name == fallback {
				s.next[stem]++
				name = stem + strconv.Itoa(s.next[stem])
			}
			s.of[hint], s.taken[name] = name, true
		}
		hints[hint], *hint = *hint, s.of[hint]
	}
	for _, param := range f.Params {
		rename(&param.Name, "arg")
	}
	for b := range f.Blocks() {
		rename(&b.Name, "bb")
		for v := range b.Instrs() {
			if v.Type != ir.Void {
				rename(&v.Name, "t")
			}
		}
	}
	return func() {
		for hint, original := range hints {
			*hint = original
		}
	}
}

func (fn *function) line(text string, loc ir.Loc) int {
	l := line{text, fn.source.lineOf(loc)}
	i, ok := fn.lineIndex[l]
	if !ok {
		i = len(fn.Lines)
		fn.lineIndex[l], fn.Lines = i, append(fn.Lines, l)
	}
	return i
}

// block adds b, which is node id of a graph with the given loops.
func (fn *function) block(b block, id int32, loops *graph.Forest) int {
	if i := loops.Innermost[id]; i != graph.None {
		b.Depth, b.IsHeader = int(loops.Loops[i].Depth), loops.Loops[i].Header == id
	}
	key := fmt.Sprint(b)
	i, ok := fn.blockIndex[key]
	if !ok {
		i = len(fn.Blocks)
		fn.blockIndex[key], fn.Blocks = i, append(fn.Blocks, b)
	}
	return i
}

func (fn *function) snapshotIR() snapshot {
	f := fn.ir
	defer fn.names.apply(f)()
	if fn.deduced != nil {
		defer func(own ir.Attributes) { f.Attrs = own }(f.Attrs)
		f.Attrs = *fn.deduced
	}
	names := text.NamesOf(f)
	s := snapshot{Head: fn.line(names.Header(f), f.Loc)}
	cfg, _ := f.CFG()
	loops := cfg.Loops(cfg.Dominators(f.Entry().ID))
	for b := range f.Blocks() {
		shown := block{Name: b.Name}
		for v := range b.Instrs() {
			shown.Lines = append(shown.Lines, fn.line(strings.ReplaceAll(names.Instr(v), "\n", ""), v.Loc))
		}
		for _, succ := range b.Succs() {
			shown.Succs = append(shown.Succs, succ.Name)
		}
		s.Blocks = append(s.Blocks, fn.block(shown, b.ID, loops))
	}
	return s
}

func (fn *function) snapshotMachine(f *mir.Func) snapshot {
	s := snapshot{Machine: true, Head: fn.line("machine-function "+f.IR.Name(), f.IR.Loc)}
	cfg := f.CFG()
	loops := cfg.Loops(cfg.Dominators(0))
	if fn.numbers == nil {
		fn.numbers = map[*mir.Block]int{}
	}
	for _, b := range f.Blocks {
		if _, known := fn.numbers[b]; !known {
			fn.numbers[b] = len(fn.numbers)
		}
	}
	name := func(b *mir.Block) string { return fmt.Sprint("bb.", fn.numbers[b]) }
	for _, b := range f.Blocks {
		shown := block{Name: name(b)}
		for _, succ := range b.Succs {
			shown.Succs = append(shown.Succs, name(succ))
		}
		for i := range b.Instrs {
			text := f.Format(&b.Instrs[i])
			if i == len(b.Instrs)-1 && shown.Succs != nil {
				text += " -> " + strings.Join(shown.Succs, ", ")
			}
			shown.Lines = append(shown.Lines, fn.line(text, b.Instrs[i].Loc))
		}
		s.Blocks = append(s.Blocks, fn.block(shown, b.ID, loops))
	}
	return s
}

var localName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`%[\w.$-]+`)
})

// drawing returns d with the function's values under the names that the page gives them, or nil if it is empty.
func (fn *function) drawing(d pass.Drawing) *drawing {
	if len(d.Nodes) == 0 {
		return nil
	}
	names, stable := text.NamesOf(fn.ir), map[string]string{}
	for _, v := range slices.AppendSeq(slices.Clone(fn.ir.Params), fn.ir.Instrs()) {
		if name := fn.names.of[&v.Name]; name != "" {
			stable[names.Value(v)] = "%" + name
		}
	}
	nodes := slices.Clone(d.Nodes)
	for i := range nodes {
		nodes[i].Lines = slices.Clone(nodes[i].Lines)
		for j, line := range nodes[i].Lines {
			nodes[i].Lines[j] = localName().ReplaceAllStringFunc(line, func(name string) string { return cmp.Or(stable[name], name) })
		}
	}
	return &drawing{d.Kind, d.Title, nodes}
}

// record makes s the function's latest snapshot, unless that is the same.
func (fn *function) record(s snapshot) {
	if n := len(fn.Snapshots); n == 0 || cmp.Or(s.Head-fn.Snapshots[n-1].Head, slices.Compare(s.Blocks, fn.Snapshots[n-1].Blocks)) != 0 {
		fn.Snapshots = append(fn.Snapshots, s)
	}
}
