package legacy_test

import (
	"fmt"
	"log"

	"gocc/midend"
	"gocc/midend/legacy"
)

func ExampleManager() {
	manager := legacy.NewManager(legacy.NewRegistry(midend.NewPassBuilder(midend.Options{})))
	for _, name := range []string{"mem2reg", "simplifycfg", "instcombine"} {
		if err := manager.Add(name); err != nil {
			log.Fatal(err)
		}
	}
	fmt.Print(manager.Structure())
	// Output:
	// ModulePass Manager
	//   FunctionPass Manager
	//     domtree
	//     mem2reg
	//     simplifycfg
	//     domtree
	//     instcombine
}
