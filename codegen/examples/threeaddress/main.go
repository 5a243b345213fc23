// Threeaddress is a plugin with a machine pass. x86's add overwrites an operand, so if
// that is needed again the allocator must copy it first. lea adds without that:
//
//	%2 = ADD.8 tied %0, %1   =>   %2 = LEA.8 address [%0 + %1*1]
//
// As an ordinary program it is a gocc-llc that has the pass built in.
package main

import (
	"os"
	"slices"

	"gocc/cmd/driver"
	"gocc/codegen"
	"gocc/ir/pass"
	"gocc/mir"
)

type threeAddress struct{}

func (threeAddress) Name() string { return "three-address" }

func (threeAddress) Run(f *mir.Func, am *mir.Analyses) pass.Preserved {
	add, _ := f.Target.Opcode("ADD")
	lea, _ := f.Target.Opcode("LEA")
	_, liveOut := f.Liveness()
	n := 0
	for _, b := range f.Blocks {
		// Walking backward, live is the registers that are read after the instruction.
		live := map[mir.Reg]bool{}
		for _, r := range liveOut[b.ID] {
			live[r] = true
		}
		flagsLive := f.FlagsLive(b, nil)
		for i := range slices.Backward(b.Instrs) {
			in := &b.Instrs[i]
			// lea does not set the flags, so it will not do if they are read.
			if in.Op == add && live[in.Ops[1].Reg] && !flagsLive[i] {
				if sum, ok := asAddress(in); ok {
					in.Op, in.Ops = lea, f.Operands(in.Ops[0], sum)
					n++
				}
			}
			// In SSA form nothing reads a register before its definition, so none need leave the set.
			for r := range in.Reads() {
				live[*r] = true
			}
		}
	}
	am.Count("additions turned into lea", n)
	return pass.PreserveIf(n > 0, mir.CFG)
}

// asAddress returns the address that equals the result of an addition, if it adds a register or a number to a whole register.
func asAddress(add *mir.Instr) (mir.Operand, bool) {
	x, y := add.Ops[1], add.Ops[2]
	sum := mir.Operand{Kind: mir.Memory, Role: mir.Address, Reg: x.Reg}
	switch {
	case x.Kind != mir.Register || add.Width < 4:
		return sum, false
	case y.Kind == mir.Register && y.Reg.IsVirtual():
		sum.Index, sum.Scale = y.Reg, 1
		return sum, true
	}
	return sum.Plus(y.Imm), y.Kind == mir.Immediate && y.Ref == 0
}

// Plugin is what -load-pass-plugin and -fpass-plugin look for.
var Plugin = driver.Plugin{
	APIVersion: driver.PluginAPIVersion,
	Name:       "threeaddress",
	Version:    "1.0",
	CodeGen:    func(pb *codegen.PassBuilder) { pb.PreRegAlloc.Add(threeAddress{}) },
}

func main() { os.Exit(driver.LLC(os.Args[1:], Plugin)) }
