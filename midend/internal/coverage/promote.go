package coverage

import (
	"fmt"
	"slices"
	"strings"

	"gocc/ir"
	"gocc/ir/pass"
)

// PromoteCalls tests whether an indirect call goes where the profile says that it mostly does,
// and if so makes a direct one, which can be inlined:
//
//	call %p(...)   =>   if (%p == @f) call @f(...) else call %p(...)
//
// Both sides make the same call, whatever the profile says.
type PromoteCalls struct{}

const (
	// leastTargetPercent is the share, of the calls that come to a test, that makes it worth its time.
	leastTargetPercent = 40
	mostPromotions     = 2
)

// What [ProfileUse] learns of indirect calls waits in attributes, since the target may be in a unit that only -flto brings in.
const (
	identityKey = "profile-identity" // on a function, in hexadecimal
	targetsKey  = "profile-targets"  // on a call: IDENTITY:PERCENT, for each target
)

type target struct {
	identity uint64
	percent  int
}

func setIdentity(f *ir.Func, identity uint64) {
	f.Attrs.Strings = f.Attrs.Strings.With(identityKey, fmt.Sprintf("%x", identity))
}

func setTargets(call *ir.Value, targets []target) {
	var words []string
	for _, t := range targets {
		words = append(words, fmt.Sprintf("%x:%d", t.identity, t.percent))
	}
	if words != nil {
		attrs := call.CallAttrs()
		attrs.Strings = attrs.Strings.With(targetsKey, strings.Join(words, " "))
		call.SetCallAttrs(attrs)
	}
}

// takeTargets undoes setTargets, and returns them.
func takeTargets(call *ir.Value) (targets []target) {
	attrs := call.CallAttrs()
	text, found := attrs.Strings.Lookup(targetsKey)
	if !found {
		return nil
	}
	attrs.Strings = attrs.Strings.Without(targetsKey)
	call.SetCallAttrs(attrs)
	for word := range strings.FieldsSeq(text) {
		var t target
		if _, err := fmt.Sscanf(word, "%x:%d", &t.identity, &t.percent); err == nil {
			targets = append(targets, t)
		}
	}
	return targets
}

// takeIdentities undoes setIdentity, and returns the function for each.
func takeIdentities(m *ir.Module) map[uint64]*ir.Func {
	functions := map[uint64]*ir.Func{}
	for f := range m.Funcs() {
		text, found := f.Attrs.Strings.Lookup(identityKey)
		if !found {
			continue
		}
		f.Attrs.Strings = f.Attrs.Strings.Without(identityKey)
		var identity uint64
		if _, err := fmt.Sscanf(text, "%x", &identity); err == nil {
			functions[identity] = f
		}
	}
	return functions
}

// Name implements [pass.Pass].
func (PromoteCalls) Name() string { return "pgo-icall-prom" }

// Run implements [pass.Pass].
func (PromoteCalls) Run(m *ir.Module, am *pass.ModuleAnalyses) pass.Preserved {
	functions := takeIdentities(m)
	if len(functions) == 0 {
		return pass.PreserveAll()
	}
	for f := range m.Funcs() {
		for _, call := range slices.Backward(indirectCalls(f)) { // so that no split moves an instruction twice
			targets, left := takeTargets(call), 100
			for _, t := range targets[:min(len(targets), mostPromotions)] {
				callee := functions[t.identity]
				isFrequent := t.percent > 0 && t.percent <= left && 100*t.percent >= leastTargetPercent*left
				if !isFrequent || !canPromote(call, callee) {
					break
				}
				left -= t.percent
				promote(call, callee, []uint32{uint32(t.percent), uint32(max(left, 1))})
				am.Count("calls promoted", 1)
				am.Publish(func() any {
					return pass.Remark{Loc: call.Loc, Message: fmt.Sprintf("'%s' is called directly, as it takes %d%% of the calls", callee.Name(), t.percent)}
				})
			}
		}
	}
	return pass.PreserveNone()
}

// canPromote reports whether call can be split in two, and callee is what it could rightly reach.
func canPromote(call *ir.Value, callee *ir.Func) bool {
	if callee == nil || call.Op != ir.OpCall || call.Has(ir.MustTail) || call.Block().Func.Has(ir.OptNone) {
		return false
	}
	// A direct call would tell the caller that it returns twice, and would force the inlining of an always_inline function.
	if call.CallHas(ir.ReturnsTwice) || callee.Has(ir.ReturnsTwice|ir.AlwaysInline) {
		return false
	}
	return callee.Type == call.ElemType && callee.Attrs.Convention == call.CallAttrs().Convention
}

func promote(call *ir.Value, callee *ir.Func, weights []uint32) {
	head := call.Block()
	indirect := head.SplitBefore(call, "call.indirect")
	join := indirect.SplitBefore(call.Next(), "call.join")
	direct := head.Func.NewBlockAfter("call.direct", head)

	b := ir.AtEnd(direct)
	b.Loc = call.Loc
	args := call.AppendArgs(nil)
	args[0] = callee.Address()
	twin := b.Like(call, call.Type, args...)
	b.Br(join)

	head.Terminator().Erase()
	b.SetAtEnd(head)
	b.CondBr(b.Cmp(ir.EQ, call.Arg(0), callee.Address()), direct, indirect).SetWeights(weights)
	if call.HasUses() {
		result := join.NewPhi(call.Type)
		call.ReplaceUses(result)
		result.SetIncoming(indirect, call)
		result.SetIncoming(direct, twin)
	}
}
