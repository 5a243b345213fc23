// Package rules parses the rule language of docs/rules.md and compiles it to Go.
package rules

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"
)

// A File is a list of rules, and the Go function that they become.
type File struct {
	Package  string
	Imports  []string
	Receiver string // the type of r
	Function string
	Result   string // the Go type of a rule's result
	Enter    string // the method that allows looking inside an operand, if any
	Fired    string // the method that is told the name of each rule that matches, if any
	Rules    []*Rule

	path  string
	names *vocabulary
}

// A Rule yields Result for an instruction that matches Pattern, if Guard holds.
type Rule struct {
	Pos     lexer.Position
	Name    string `parser:"@Ident ':'"`
	Pattern *Node  `parser:"@@"`
	Guard   string `parser:"('if' @Go)?"`
	Result  *Node  `parser:"'=>' @@"`
}

// A Node is part of a pattern or a result: an atom, or a list with a head. An
// atom is a name, an integer or Go code in braces.
type Node struct {
	Binding     string   `parser:"(@Ident '@')?"`
	Atom        string   `parser:"( @(Ident | Int | Go)"`
	AtomTypes   []string `parser:"  (':' @Ident)*"`
	Head        string   `parser:"| '(' @Ident"`
	Modifiers   []string `parser:"  ('[' @(Ident | Go)+ ']')?"` // flags and a predicate
	ListTypes   []string `parser:"  (':' @(Ident | Go))*"`
	Args        []*Node  `parser:"  @@*"`
	AllowsExtra bool     `parser:"  @'...'? ')' )"`
}

type source struct {
	Items []*item `parser:"@@*"`
}

type item struct {
	Rule    *Rule        `parser:"  @@"`
	Loop    *alternation `parser:"| @@"`
	Setting *setting     `parser:"| @@"`
}

type setting struct {
	Key   string `parser:"@('package' | 'import' | 'receiver' | 'function' | 'result' | 'enter' | 'fired')"`
	Value string `parser:"@(Ident | Go | String)"`
}

type alternation struct {
	Pos   lexer.Position
	Names []string `parser:"'for' @Ident (',' @Ident)* 'in'"`
	Rows  []*row   `parser:"@@+ Open"`
	Body  []*item  `parser:"@@* '}'"`
}

type row struct {
	Values []string `parser:"'(' @(Ident | Int | Go)+ ')' | @(Ident | Int | Go)"`
}

func newParser() *participle.Parser[source] {
	tokens := lexer.MustSimple([]lexer.SimpleRule{
		{Name: "space", Pattern: `\s+|//.*`},
		{Name: "Open", Pattern: `\{ *\n`},
		{Name: "Go", Pattern: `\{([^{}]|\{([^{}]|\{[^{}]*\})*\})*\}`},
		{Name: "String", Pattern: `"[^"]*"`},
		{Name: "Int", Pattern: `-?(0x[0-9a-fA-F]+|\d+)`},
		{Name: "Ident", Pattern: `[A-Za-z_]\w*([.-]\w+)*`},
		{Name: "Punct", Pattern: `=>|\.\.\.|[][():@,}]`},
	})
	return participle.MustBuild[source](participle.Lexer(tokens), participle.UseLookahead(1))
}

// Parse reads a rule file and expands its alternations. It rejects a rule that
// earlier ones leave nothing to match.
func Parse(path, text string) (*File, error) {
	src, err := newParser().ParseString(path, text)
	if err != nil {
		return nil, err
	}
	f := &File{path: path}
	if f.names, err = loadVocabulary(); err != nil {
		return nil, err
	}
	if err := f.add(src.Items, nil, ""); err != nil {
		return nil, err
	}
	if f.Package == "" || f.Receiver == "" || f.Function == "" || f.Result == "" {
		return nil, fmt.Errorf("%s: the header needs package, receiver, function and result", path)
	}
	return f, f.check()
}

func (f *File) add(items []*item, env substitution, suffix string) error {
	for _, it := range items {
		switch {
		case it.Setting != nil:
			f.set(it.Setting.Key, goCode(it.Setting.Value))
		case it.Rule != nil:
			r := it.Rule
			f.Rules = append(f.Rules, &Rule{r.Pos, r.Name + suffix, env.node(r.Pattern), env.word(r.Guard), env.node(r.Result)})
		default:
			for _, row := range it.Loop.Rows {
				if len(row.Values) != len(it.Loop.Names) {
					return fmt.Errorf("%s: a row has %d values for %d names", it.Loop.Pos, len(row.Values), len(it.Loop.Names))
				}
				inner, values := substitution{}, env.words(row.Values)
				for name, value := range env {
					inner[name] = value
				}
				for i, name := range it.Loop.Names {
					inner[name] = values[i]
				}
				if err := f.add(it.Loop.Body, inner, suffix+"/"+goCode(values[0])); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (f *File) set(key, value string) {
	if key == "import" {
		f.Imports = append(f.Imports, value)
		return
	}
	fields := map[string]*string{"package": &f.Package, "receiver": &f.Receiver, "function": &f.Function, "result": &f.Result, "enter": &f.Enter, "fired": &f.Fired}
	*fields[key] = value
}

// A substitution holds the values of the enclosing alternations' names.
type substitution map[string]string

// goName matches an identifier of Go code, with the dot that makes it a selector.
var goName = regexp.MustCompile(`\.?\b[A-Za-z_]\w*`)

func (env substitution) word(w string) string {
	if value, ok := env[w]; ok {
		return value
	}
	if !isGo(w) {
		return w
	}
	return goName.ReplaceAllStringFunc(w, func(name string) string {
		if value, ok := env[name]; ok {
			return goCode(value)
		}
		return name
	})
}

func (env substitution) words(list []string) []string {
	var out []string
	for _, w := range list {
		out = append(out, env.word(w))
	}
	return out
}

func (env substitution) node(n *Node) *Node {
	out := *n
	out.Atom, out.Head, out.Args = env.word(n.Atom), env.word(n.Head), nil
	out.AtomTypes, out.ListTypes, out.Modifiers = env.words(n.AtomTypes), env.words(n.ListTypes), env.words(n.Modifiers)
	for _, arg := range n.Args {
		out.Args = append(out.Args, env.node(arg))
	}
	return &out
}

// Types returns the node's constraints; in a result, its type.
func (n *Node) Types() []string {
	if n.Head != "" {
		return n.ListTypes
	}
	return n.AtomTypes
}

// String returns the node as it would be written.
func (n *Node) String() string {
	text := n.Atom + n.Head
	if len(n.Modifiers) > 0 {
		text += "[" + strings.Join(n.Modifiers, " ") + "]"
	}
	for _, t := range n.Types() {
		text += ":" + t
	}
	for _, arg := range n.Args {
		text += " " + arg.String()
	}
	if n.AllowsExtra {
		text += " ..."
	}
	if n.Head != "" {
		text = "(" + text + ")"
	}
	if n.Binding != "" {
		text = n.Binding + "@" + text
	}
	return text
}

func isGo(word string) bool { return strings.HasPrefix(word, "{") }

func isInteger(word string) bool { return word != "" && strings.ContainsAny(word[:1], "-0123456789") }

func isVariable(word string) bool {
	return word != "" && word != "_" && !isGo(word) && !isInteger(word)
}

// goCode strips the braces from a Go escape, and leaves any other word alone.
func goCode(word string) string {
	if isGo(word) {
		return strings.TrimSpace(word[1 : len(word)-1])
	}
	return word
}
