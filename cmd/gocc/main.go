// Gocc is an optimizing C compiler for x86-64 Linux. Run gocc --help for its flags.
package main

import (
	"os"

	"gocc/cmd/driver"
)

func main() { os.Exit(driver.CC(os.Args[1:])) }
