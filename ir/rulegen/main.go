// Rulegen compiles a file of rewrite or selection rules to Go:
//
//	//go:generate go run gocc/ir/rulegen combine.rules
//
// writes combine_rules.go beside it. docs/rules.md describes the language.
package main

import (
	"fmt"
	"os"

	"gocc/ir/rulegen/internal/rules"
)

func main() {
	if len(os.Args) < 2 {
		fmt.Fprintln(os.Stderr, "usage: rulegen FILE.rules...")
		os.Exit(2)
	}
	for _, path := range os.Args[1:] {
		if err := compile(path); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
	}
}

func compile(path string) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	file, err := rules.Parse(path, string(text))
	if err != nil {
		return err
	}
	code, err := file.Generate()
	if err != nil {
		return err
	}
	return os.WriteFile(rules.OutputPath(path), code, 0o666)
}
