// Gocc-opt runs passes on LLVM IR. Run gocc-opt --help for its flags.
package main

import (
	"os"

	"gocc/cmd/driver"
)

func main() { os.Exit(driver.Opt(os.Args[1:])) }
