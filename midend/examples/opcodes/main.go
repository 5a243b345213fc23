// Opcodes is a plugin for the legacy pass manager: the analysis opcodes counts
// a function's instructions by opcode, and -analyze prints the counts.
package main

import (
	"fmt"
	"io"
	"maps"
	"os"
	"slices"

	"gocc/cmd/driver"
	"gocc/ir"
	"gocc/midend/legacy"
)

// An opcodeCounter keeps its result in itself, as legacy analyses do.
type opcodeCounter struct {
	function string
	counts   map[string]int
}

func (c *opcodeCounter) RunOnFunction(f *ir.Func, _ *legacy.Resolver) (changed bool) {
	c.function, c.counts = f.Name(), map[string]int{}
	for v := range f.Instrs() {
		c.counts[v.Op.String()]++
	}
	return false
}

func (c *opcodeCounter) Print(w io.Writer) error {
	for _, opcode := range slices.Sorted(maps.Keys(c.counts)) {
		if _, err := fmt.Fprintf(w, "%s: %d %s\n", c.function, c.counts[opcode], opcode); err != nil {
			return err
		}
	}
	return nil
}

// Plugin is what -load looks for.
var Plugin = driver.Plugin{
	APIVersion: driver.PluginAPIVersion,
	Name:       "opcodes",
	Version:    "1.0",
	Legacy: func(r *legacy.Registry) {
		r.Register(legacy.Info{
			Name: "opcodes", Description: "Counts instructions by opcode", Analysis: true,
			New: func() legacy.Pass { return new(opcodeCounter) },
		})
	},
}

func main() { os.Exit(driver.Opt(os.Args[1:], Plugin)) }
