package pass

import (
	"errors"
	"fmt"
	"strings"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"
)

// An Element is one entry of pipeline text: name, name<params> or name(inner, ...).
type Element struct {
	Name   string
	Params string
	Nested bool // it has parentheses, even if they are empty
	Inner  []Element
}

type elementSyntax struct {
	Name   string          `parser:"@Name"`
	Params string          `parser:"@Params?"`
	Nested bool            `parser:"( @'('"`
	Inner  []elementSyntax `parser:"( @@ ( ',' @@ )* )? ')' )?"`
}

type pipelineSyntax struct {
	Elements []elementSyntax `parser:"( @@ ( ',' @@ )* )?"`
}

// ParsePipeline splits pipeline text, such as "function(sroa,loop(licm)),globaldce", into its elements.
func ParsePipeline(text string) ([]Element, error) {
	parser := participle.MustBuild[pipelineSyntax](participle.Lexer(lexer.MustSimple([]lexer.SimpleRule{
		{Name: "Name", Pattern: `[\w.-]+`},
		{Name: "Params", Pattern: `<(?:[^<>]|<[^<>]*>)*>`},
		{Name: "Punct", Pattern: `[(),]`},
		{Name: "space", Pattern: `\s+`},
	})))
	syntax, err := parser.ParseString("", text)
	if located, ok := errors.AsType[participle.Error](err); ok {
		message := strings.NewReplacer("ElementSyntax", "a pass", `token "<EOF>"`, "end").Replace(located.Message())
		return nil, fmt.Errorf("invalid pipeline at column %d: %s", located.Position().Column, message)
	} else if err != nil {
		return nil, fmt.Errorf("invalid pipeline: %w", err)
	}
	return elements(syntax.Elements), nil
}

func elements(syntax []elementSyntax) []Element {
	var list []Element
	for _, s := range syntax {
		params := strings.TrimSuffix(strings.TrimPrefix(s.Params, "<"), ">")
		list = append(list, Element{s.Name, params, s.Nested, elements(s.Inner)})
	}
	return list
}
