// Linearscan is a plugin that replaces the register allocator by linear scan (Poletto and Sarkar,
// "Linear Scan Register Allocation", 1999). Each value has one interval, and one register or one
// stack slot for all of it. As an ordinary program it is a gocc that has the allocator built in.
//
// copies.go takes the code out of SSA form and spills, intervals.go measures, and scan.go chooses.
package main

import (
	"os"

	"gocc/cmd/driver"
	"gocc/codegen"
	"gocc/mir"
)

func allocate(f *mir.Func, am *mir.Analyses, registers [][]mir.Reg) {
	replacePhis(f)
	copyTiedOperands(f)
	// Spilling adds temporaries, which need registers too. They come after these, and are never spilled, so the loop ends.
	firstTemporary := mir.VirtualReg(len(f.Virtuals))
	for {
		intervals := measure(f)
		spilled := scan(f, intervals, registers, firstTemporary)
		if len(spilled) == 0 {
			am.Publish(func() any { return describe(f, intervals) })
			assign(f, intervals)
			return
		}
		am.Count("values spilled", len(spilled))
		spill(f, spilled)
	}
}

// Plugin is what -load-pass-plugin and -fpass-plugin look for.
var Plugin = driver.Plugin{
	APIVersion: driver.PluginAPIVersion,
	Name:       "linearscan",
	Version:    "1.0",
	CodeGen:    func(pb *codegen.PassBuilder) { pb.RegAlloc = allocate },
}

func main() { os.Exit(driver.CC(os.Args[1:], Plugin)) }
