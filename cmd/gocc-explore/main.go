// Gocc-explore serves the explorer's page for one C file, which can be edited there.
// Run gocc-explore --help for its flags.
package main

import (
	"os"

	"gocc/cmd/driver"
	"gocc/cmd/internal/live"
)

func main() {
	if os.Args[0] == live.CompilerName {
		os.Exit(driver.CC(os.Args[1:]))
	}
	os.Exit(live.Main(os.Args[1:]))
}
