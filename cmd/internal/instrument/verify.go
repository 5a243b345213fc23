package instrument

import (
	"fmt"
	"hash/maphash"

	"gocc/ir"
	"gocc/ir/pass"
)

// A verifier is -verify-each. It panics inside the pass at fault, so that the pass is blamed.
type verifier struct {
	seed   maphash.Seed
	before uint64
}

func newVerifier() pass.Instrumentation {
	v := &verifier{seed: maphash.MakeSeed()}
	return pass.Instrumentation{BeforePass: v.remember, AfterPass: v.verify}
}

func (v *verifier) remember(e pass.Event) {
	if !e.Container {
		v.before = v.fingerprint(e.Unit)
	}
}

func (v *verifier) verify(e pass.Event, preserved pass.Preserved) {
	if e.Container {
		return
	}
	_, isForeign := e.Unit.(foreignUnit)
	switch changed := v.fingerprint(e.Unit) != v.before; {
	case changed && !preserved.Changed():
		panic("it changed the IR, but returned PreserveAll")
	case !preserved.Changed() && !isForeign:
		return
	}
	if err := faultIn(e.Unit); err != nil {
		panic(fmt.Sprint("it left invalid IR: ", err))
	}
	if name := e.StaleAnalysis(); name != "" {
		panic(fmt.Sprintf("it claimed to preserve the analysis %s, which no longer holds", name))
	}
}

// fingerprint hashes the instructions and edges of an IR unit, much sooner than they could be printed.
func (v *verifier) fingerprint(unit any) uint64 {
	type instr struct {
		self  *ir.Value
		block *ir.Block
		t     *ir.Type
		flags ir.Flags
		op    ir.Op
		pred  ir.Pred
	}
	var sum uint64
	mix := func(hash uint64) { sum = sum*31 + hash }
	for _, f := range functionsOf(unit) {
		for b := range f.Blocks() {
			for i := range b.Instrs() {
				mix(maphash.Comparable(v.seed, instr{i, b, i.Type, i.Flags, i.Op, i.Pred}))
				for _, arg := range i.Args() {
					mix(maphash.Comparable(v.seed, arg))
				}
			}
			for _, succ := range b.Succs() {
				mix(maphash.Comparable(v.seed, succ))
			}
		}
	}
	return sum
}

func faultIn(unit any) error {
	switch u := unit.(type) {
	case *ir.Module:
		return ir.Verify(u)
	case foreignUnit:
		return u.Verify()
	}
	for _, f := range functionsOf(unit) {
		if f.Entry() == nil {
			continue
		}
		if err := ir.VerifyFunc(f); err != nil {
			return err
		}
	}
	return nil
}
