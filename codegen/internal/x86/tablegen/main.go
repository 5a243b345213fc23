// Tablegen compiles the x86 instruction table to Go. It is run by go generate, as
//
//	tablegen OUTPUT TABLE...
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
	Encoding string   `parser:"@('legacy' | 'vex' | 'vex256' | 'evex' | 'evex128' | 'evex256' | 'evex512')"`
	Feature  []string `parser:"(':' @Ident)?"`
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
	Masks    bool      `parser:"( @'masks'"`
	MaskLane int       `parser:"  @Int? )?"`
	Released string    `parser:"('released' @Ident)?"`

	// needs is the features for widths of 1, 2, 4 and 8 bytes.
	needs [4][]string
	// links names the row's other forms, by the field of its encoding that holds them.
	links map[string]string
	// reachesAll says that the instruction can name the registers that only EVEX encodes.
	reachesAll bool
	// isMasked marks a form that only selection chooses, and IR never names.
	isMasked bool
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
	if err := run(os.Args[1], os.Args[2:]); err != nil {
		fmt.Fprintln(os.Stderr, "tablegen:", err)
		os.Exit(1)
	}
}

func run(output string, tables []string) error {
	parser := participle.MustBuild[table](participle.Unquote("String"))
	var rows []row
	for _, path := range tables {
		source, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		t, err := parser.ParseBytes(path, source)
		if err != nil {
			return err
		}
		for _, e := range t.Entries {
			if e.Row != nil {
				rows = append(rows, e.Row.alone())
			}
			for _, r := range e.Group {
				rows = append(rows, r.inForms(e.Forms)...)
			}
		}
	}
	code, err := format.Source(generate(strings.Join(tables, " and "), rows))
	if err != nil {
		return err
	}
	return os.WriteFile(output, code, 0o644)
}
