// Gocc-llc compiles LLVM IR to x86-64 assembly. Run gocc-llc --help for its flags.
package main

import (
	"os"

	"gocc/cmd/driver"
)

func main() { os.Exit(driver.LLC(os.Args[1:])) }
