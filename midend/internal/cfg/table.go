package cfg

import (
	"slices"

	"gocc/ir"
	"gocc/midend/analysis"
	"gocc/midend/internal/edit"
)

const (
	minTableCases = 3
	// maxEntriesPerCase keeps a sparse switch from becoming a mostly empty table.
	maxEntriesPerCase = 4
)

// switchToTable replaces a switch that only picks constants by a range test and a lookup.
func switchToTable(b *ir.Block) bool {
	sw := b.Terminator()
	x, cases := sw.Arg(0), sw.NumArgs()-1
	// Code that may have no jump tables may be unable to read any table: it may run before it is relocated.
	noTables, _ := b.Func.Attrs.Strings.Lookup("no-jump-tables")
	if cases < minTableCases || x.Type.Bits > 64 || noTables == "true" {
		return false
	}
	low, high := caseBounds(sw)
	join := b.Succs()[1]
	if !join.HasPhis() {
		join = edit.OnlySucc(join)
	}
	if join == nil || !join.HasPhis() || uint64(high-low) >= uint64(cases*maxEntriesPerCase) {
		return false
	}
	rows := make([][]*ir.Value, high-low+1)
	for i := 1; i <= cases; i++ {
		row := constantResults(b, i, join)
		if row == nil {
			return false
		}
		rows[sw.Arg(i).Int()-low] = row
	}
	otherwise := b.Succs()[0]
	filler := constantResults(b, 0, join)
	if isUnreachable(otherwise) {
		filler = rows[0]
	}
	for i := range rows {
		if rows[i] == nil {
			rows[i] = filler
			if filler == nil {
				return false
			}
		}
	}
	targets, otherOperands := slices.Clone(b.Succs()[1:]), edit.PhiOperands(b, 0)
	odds := edit.Odds(sw)
	lookup, build := b.Func.NewBlockAfter("switch.lookup", b), edit.Reterminate(b)
	index := build.Binary(ir.OpAdd, 0, x, ir.ConstInt(x.Type, -low))
	test := build.CondBr(build.Cmp(ir.ULE, index, ir.ConstInt(x.Type, high-low)), lookup, otherwise)
	if odds != nil {
		edit.SetOdds(test, 1-odds[0], odds[0])
	}
	edit.SetPhiOperands(b, 1, otherOperands)
	build.SetAtEnd(lookup)
	results, column := make([]*ir.Value, len(rows[0])), make([]*ir.Value, len(rows))
	for i := range results {
		for j, row := range rows {
			column[j] = row[i]
		}
		results[i] = lookUp(build, column, index)
	}
	build.Br(join)
	edit.SetPhiOperands(lookup, 0, results)
	for _, target := range targets {
		if !target.IsErased() && len(target.Preds()) == 0 {
			target.Erase()
		}
	}
	return true
}

// constantResults returns what join's phis receive when b takes its edge i, if that leads there at once and they are all constants.
func constantResults(b *ir.Block, i int, join *ir.Block) []*ir.Value {
	if via := b.Succs()[i]; via != join {
		if via.First() != via.Terminator() || edit.OnlySucc(via) != join {
			return nil
		}
		b, i = via, 0
	}
	results := edit.PhiOperands(b, i)
	for _, v := range results {
		// The address of a thread-local variable differs between threads, so no table can hold it.
		g, _ := v.SymbolOffset()
		isFixed := v.Op == ir.OpConstInt || v.Op == ir.OpConstFloat || g != nil && g.TLS == ir.NotThreadLocal
		if !isFixed || v.Type.Bits > 64 {
			return nil
		}
	}
	return results
}

// lookUp returns entries[index]: by arithmetic if they are evenly spaced, from a word if they fit in one, or else from memory.
func lookUp(b *ir.Builder, entries []*ir.Value, index *ir.Value) *ir.Value {
	t := entries[0].Type
	if !slices.ContainsFunc(entries, func(v *ir.Value) bool { return v != entries[0] }) {
		return entries[0]
	}
	if t.IsInt() {
		step, even, word := entries[1].Uint()-entries[0].Uint(), true, uint64(0)
		for i, entry := range entries {
			even = even && entry.Uint() == (entries[0].Uint()+uint64(i)*step)&analysis.LowBits(t.Bits)
			word |= entry.Uint() << (i * t.Bits)
		}
		if even {
			return b.Binary(ir.OpAdd, 0, b.Binary(ir.OpMul, 0, b.Resize(index, t, false), ir.ConstInt(t, int64(step))), entries[0])
		}
		if len(entries)*t.Bits <= 64 {
			shift := b.Binary(ir.OpMul, 0, b.Resize(index, ir.I64, false), ir.ConstInt(ir.I64, int64(t.Bits)))
			return b.Cast(ir.OpTrunc, b.Binary(ir.OpLShr, 0, ir.ConstInt(ir.I64, int64(word)), shift), t)
		}
	}
	f := b.Block().Func
	table := f.AddConstant("switch.table."+f.Name(), ir.ConstAggregate(ir.Array(t, len(entries)), entries...))
	return b.Load(t, b.GEP(ir.InBounds, t, table.Address(), b.Resize(index, ir.I64, false)), t.Align())
}
