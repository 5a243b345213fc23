package codegen

import (
	"sync"

	"gocc/mir"
)

// Every processor has the same names, so the default one serves. It is made only if something is printed.
func init() {
	mir.SetNamingTarget(sync.OnceValue(func() *mir.Target {
		machine, err := NewPassBuilder(Options{}).Machine()
		if err != nil {
			panic(err)
		}
		return machine
	}))
}
