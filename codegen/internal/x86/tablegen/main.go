// Tablegen compiles the x86 instruction table to Go. It is run by go generate, as
//
//	tablegen instructions.table
package main

import (
	"fmt"
	"go/format"
	"os"
	"strings"

	"github.com/alecthomas/participle/v2"
)

type table struct {
	Entries []entry `parser:"@@*"`
}

// An entry is a row, or a group of rows that have the same forms.
type entry struct {
	Forms []form `parser:"  'forms' @@+"`
	Group []row  `parser:"  '{' @@* '}'"`
	Row   *row   `parser:"| @@"`
}

type form struct {
	Encoding string `parser:"@('legacy' | 'vex' | 'vex256' | 'evex512') ':'"`
	Feature  string `parser:"@Ident"`
}

type row struct {
	Name     string    `parser:"@Ident"`
	Spelling string    `parser:"( @String"`
	Pseudo   bool      `parser:"| @'pseudo' )"`
	Operands []operand `parser:"@@*"`
	Traits   []string  `parser:"('[' @Ident* ']')?"`
	Cost     int       `parser:"('cost' @Int)?"`
	Needs    []string  `parser:"('needs' @Ident)?"`
	Lanes    []lane    `parser:"('lanes' @@+)?"`

	// forms names the row's other forms, by encoding.
	forms map[string]string
}

type operand struct {
	Role  string `parser:"@('def' | 'early' | 'tied' | 'use') ':'"`
	Kinds string `parser:"@Ident"`
	Width int    `parser:"('/' @Int)?"`
	Fixed string `parser:"('@' @Ident)?"`
}

type lane struct {
	Width   int      `parser:"@Int"`
	Feature []string `parser:"(':' @Ident)?"`
}

func main() {
	if err := run(os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, "tablegen:", err)
		os.Exit(1)
	}
}

func run(path string) error {
	source, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	t, err := participle.MustBuild[table](participle.Unquote("String")).ParseBytes(path, source)
	if err != nil {
		return err
	}
	var rows []row
	for _, e := range t.Entries {
		if e.Row != nil {
			rows = append(rows, *e.Row)
		}
		for _, r := range e.Group {
			rows = append(rows, r.inForms(e.Forms)...)
		}
	}
	code, err := format.Source(generate(path, rows))
	if err != nil {
		return err
	}
	return os.WriteFile(strings.TrimSuffix(path, ".table")+"_table.go", code, 0o644)
}
