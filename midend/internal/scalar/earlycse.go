package scalar

import (
	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/analysis"
)

// EarlyCSE replaces an instruction by a dominating one that computes the same:
//
//	%a = add i32 %x, %y
//	%b = add i32 %y, %x   =>   %b is %a
//
// It also reuses a value that was loaded or stored if nothing has been written
// since. It asks no alias analysis, which makes it much cheaper than [GVN].
type EarlyCSE struct {
	pass.Parallel
	pass.Idempotent
}

func (EarlyCSE) Name() string { return "early-cse" }

// A memoryEpoch names a stretch of execution in which nothing is written.
type memoryEpoch int32

type epochAccess struct {
	access *ir.Value
	epoch  memoryEpoch
}

type cse struct {
	expressions
	lastAccess  *scoped[epochAccess] // by the hash of the pointer
	epoch, used memoryEpoch
}

func (EarlyCSE) Run(f *ir.Func, am *pass.FunctionAnalyses) pass.Preserved {
	dom, erased := analysis.DomTree.Result(f, am), 0
	c := cse{expressions: newExpressions(f)}
	c.lastAccess = accessTables.get(len(c.buckets.values))
	defer c.release()
	defer accessTables.put(c.lastAccess)
	atEnd := make([]memoryEpoch, f.NumBlocks())
	for _, b := range dom.Preorder {
		c.buckets.enter(dom.Depth(b))
		c.lastAccess.enter(dom.Depth(b))
		if preds := b.Preds(); len(preds) == 1 {
			c.epoch = atEnd[preds[0].ID]
		} else {
			c.newEpoch()
		}
		for v := range b.Instrs() {
			if c.eliminate(v) {
				erased++
			}
		}
		atEnd[b.ID] = c.epoch
	}
	am.Count("instructions erased", erased)
	return pass.PreserveIf(erased > 0, analysis.CFG)
}

func (c *cse) newEpoch() {
	c.used++
	c.epoch = c.used
}

func (c *cse) eliminate(v *ir.Value) bool {
	switch {
	case v.IsDead():
		v.Erase()
		return true
	case isExpression(v):
		if folded := v.Fold(); folded != nil {
			v.Replace(folded)
		} else if w := c.intern(v); w != nil {
			replaceBy(v, w)
		}
		return v.IsErased()
	case (v.Op == ir.OpLoad || v.Op == ir.OpStore) && v.IsSimple():
		return c.eliminateAccess(v)
	case v.MayWrite():
		c.newEpoch()
	}
	return false
}

func (c *cse) eliminateAccess(v *ir.Value) bool {
	bucket := int32(hashOperand(v.Pointer()) >> 20 & uint64(len(c.lastAccess.values)-1))
	if last := c.lastAccess.values[bucket]; last.epoch == c.epoch && last.access.Pointer() == v.Pointer() {
		switch known := accessedValue(last.access); {
		case v.Op == ir.OpLoad && known.Type == v.Type:
			reuseAccess(v, last.access, known)
			return true
		case v.Op == ir.OpStore && last.access.Op == ir.OpStore && known == v.Arg(0) && last.access.AliasTag() == v.AliasTag():
			// The bytes have this value and this type already. After a load only the value would be known.
			v.Erase()
			return true
		}
	}
	if v.Op == ir.OpStore {
		c.newEpoch()
	}
	c.lastAccess.set(bucket, epochAccess{v, c.epoch})
	return false
}

// accessedValue returns what memory holds after a load or store.
func accessedValue(v *ir.Value) *ir.Value {
	if v.Op == ir.OpStore {
		return v.Arg(0)
	}
	return v
}

// reuseAccess replaces load by value, which comes from the earlier access.
func reuseAccess(load, earlier, value *ir.Value) {
	if earlier.Op == ir.OpLoad && earlier.AliasTag() != load.AliasTag() {
		earlier.SetAliasTag(nil)
	}
	load.Replace(value)
}
