// Package flags parses command lines in the styles of gcc and of LLVM's tools.
// One [Command] drives the parser, the help text and the manual page, so the
// three cannot disagree.
package flags

import (
	"cmp"
	"flag"
	"fmt"
	"iter"
	"strconv"
	"strings"

	"gocc/ir/diag"
)

// A Command describes a program and its flags.
type Command struct {
	Name        string
	Summary     string // one line, without a full stop
	Usage       string // what follows the name
	Description string
	Sections    []Section

	// AnyDashes lets every flag start with one dash or two, as in LLVM's tools.
	AnyDashes bool
	// Operand receives each argument that is not a flag.
	Operand func(arg string) error
}

// A Section is a group of flags under one heading.
type Section struct {
	Title string
	Flags []Flag
}

// A Flag is one row of a table. One without help is not shown.
type Flag struct {
	specification string // see [New]
	parsed        []spelling
	help          string
	treatment     Treatment
	set           func(name, value string) error // nil if the flag is refused
}

// A Treatment says what becomes of a flag.
type Treatment uint8

// The treatments.
const (
	Honoured Treatment = iota
	Inert              // accepted, and no program, linker or security check could tell if it were honoured
	Refused            // an error
)

// Treatment returns what becomes of f.
func (f *Flag) Treatment() Treatment { return f.treatment }

// Help returns what f does, or why it is inert or refused.
func (f *Flag) Help() string { return f.help }

type spelling struct {
	name        string
	form        form
	placeholder string
}

// A form says where a flag's value is written.
type form uint8

const (
	bare     form = iota // -c
	joined               // -Wl,ARGS
	separate             // -o FILE, or joined
	equals               // --sysroot=DIR, or separate
	optional             // -g, or joined
)

// New returns a flag that calls set with the name that was used and the value.
// The specification lists its spellings, separated by " | ", each of which
// shows how it is written:
//
//	-c            no value
//	-Wl,<ARGS>    a value joined to the name
//	-o <FILE>     a value joined to the name, or in the next argument
//	-std=<NAME>   a value after =, or in the next argument
//	-O[<LEVEL>]   a joined value that may be empty
func New(specification, help string, set func(name, value string) error) Flag {
	return Flag{specification: specification, help: help, set: set}
}

// spellings takes the specification apart. That waits until now, since a run has a use for few rows.
func (f *Flag) spellings() []spelling {
	if f.parsed != nil {
		return f.parsed
	}
	for text := range strings.SplitSeq(f.specification, " | ") {
		name, placeholder, _ := strings.Cut(text, "<")
		s := spelling{name: name, form: joined, placeholder: strings.TrimRight(placeholder, ">]")}
		switch last := len(name) - 1; {
		case placeholder == "":
			s.form = bare
		case name[last] == ' ':
			s.name, s.form = name[:last], separate
		case name[last] == '=':
			s.name, s.form = name[:last], equals
		case name[last] == '[':
			s.name, s.form = name[:last], optional
		}
		f.parsed = append(f.parsed, s)
	}
	return f.parsed
}

// Do returns a flag that calls action with its value, and cannot fail.
func Do(specification, help string, action func(value string)) Flag {
	return New(specification, help, func(_, value string) error { action(value); return nil })
}

// Set returns a flag that stores a fixed value.
func Set[T any](specification, help string, p *T, value T) Flag {
	return Do(specification, help, func(string) { *p = value })
}

// String returns a flag that stores its value.
func String(specification, help string, p *string) Flag {
	return Do(specification, help, func(value string) { *p = value })
}

// List returns a flag that appends its value.
func List(specification, help string, p *[]string) Flag {
	return Do(specification, help, func(value string) { *p = append(*p, value) })
}

// Int returns a flag that stores a number no less than least.
func Int(specification, help string, p *int, least int) Flag {
	return New(specification, help, func(name, value string) error {
		n, err := strconv.Atoi(value)
		if err != nil || n < least {
			return fmt.Errorf("'%s' needs a number from %d up, not '%s'", name, least, value)
		}
		*p = n
		return nil
	})
}

// Choice returns a flag that stores one of the values that its placeholder
// lists, as in -filetype=<asm,obj>.
func Choice(specification, help string, p *string) Flag {
	f := New(specification, help, nil)
	choices := f.spellings()[0].placeholder
	f.set = func(name, value string) error {
		if strings.Contains(value, ",") || !strings.Contains(","+choices+",", ","+value+",") {
			return fmt.Errorf("invalid value '%s' for '%s'; choose from %s", value, name, strings.ReplaceAll(choices, ",", ", "))
		}
		*p = value
		return nil
	}
	return f
}

// Toggle returns a flag such as -fcommon that stores value, together with its
// negation, such as -fno-common. The name may be either of the two.
func Toggle(name, help string, p *bool, value bool) Flag {
	opposite := name[:2] + "no-" + name[2:]
	if rest, ok := strings.CutPrefix(name[2:], "no-"); ok {
		opposite = name[:2] + rest
	}
	return New(name+" | "+opposite, help, func(used, _ string) error {
		*p = value == (used == name)
		return nil
	})
}

// Standard returns the row for f, a flag of the standard library's that is in set.
func Standard(set *flag.FlagSet, f *flag.Flag) Flag {
	placeholder, help := flag.UnquoteUsage(f)
	specification := fmt.Sprintf("-%s=<%s>", f.Name, strings.ToUpper(cmp.Or(placeholder, "bool")))
	asSwitch, ok := f.Value.(interface{ IsBoolFlag() bool })
	isSwitch := ok && asSwitch.IsBoolFlag()
	if isSwitch {
		specification = "-" + f.Name + " | " + specification
	}
	return New(specification, help, func(name, value string) error {
		if isSwitch {
			value = cmp.Or(value, "true")
		}
		if err := set.Set(f.Name, value); err != nil {
			return fmt.Errorf("invalid value '%s' for '%s': %w", value, name, err)
		}
		return nil
	})
}

// Ignore returns a flag that is inert.
func Ignore(specification, reason string) Flag {
	f := Do(specification, reason, func(string) {})
	f.treatment = Inert
	return f
}

// Refuse returns a flag that is known, but asks for what cannot be done.
func Refuse(specification, reason string) Flag {
	f := New(specification, reason, nil)
	f.treatment = Refused
	return f
}

// Also returns a flag that does what f does, and then action.
func (f Flag) Also(action func()) Flag {
	set := f.set
	f.set = func(name, value string) error {
		defer action()
		return set(name, value)
	}
	return f
}

// Parse applies args in order, after expanding @file arguments.
func (c *Command) Parse(args []string) error {
	args, err := expandResponseFiles(args, 0)
	for err == nil && len(args) > 0 {
		arg := args[0]
		if args = args[1:]; len(arg) < 2 || arg[0] != '-' {
			err = c.Operand(arg)
			continue
		}
		flag, s, value := c.find(arg)
		if name, truth, _ := strings.Cut(arg, "="); flag == nil && c.AnyDashes {
			// LLVM's switches may be spelt with a value. All are off at first.
			on, notBool := strconv.ParseBool(truth)
			if flag, s, value = c.find(name); notBool != nil || s.form != bare {
				flag = nil
			} else if flag != nil && !on {
				continue
			}
		}
		if flag == nil {
			return c.unknown(arg)
		}
		if flag.treatment == Refused {
			return fmt.Errorf("unsupported option '%s': %s", arg, flag.help)
		}
		if s.form == separate && value == "" || s.form == equals && !strings.Contains(arg, "=") {
			if len(args) == 0 {
				return fmt.Errorf("argument to '%s' is missing", arg)
			}
			value, args = args[0], args[1:]
		}
		err = flag.set(s.name, value)
	}
	return err
}

// Flags yields the rows of the table.
func (c *Command) Flags() iter.Seq[*Flag] {
	return func(yield func(*Flag) bool) {
		for _, section := range c.Sections {
			for i := range section.Flags {
				if !yield(&section.Flags[i]) {
					return
				}
			}
		}
	}
}

// Lookup returns the row that arg falls under, or nil.
func (c *Command) Lookup(arg string) *Flag {
	flag, _, _ := c.find(arg)
	return flag
}

// spellings yields those of the rows that mention part.
func (c *Command) spellings(part string) iter.Seq2[*Flag, spelling] {
	return func(yield func(*Flag, spelling) bool) {
		for f := range c.Flags() {
			if !strings.Contains(f.specification, part) {
				continue
			}
			for _, s := range f.spellings() {
				if !yield(f, s) {
					return
				}
			}
		}
	}
}

// find returns the flag with the longest name that arg fits, the first of a
// tie, and the value joined to it.
func (c *Command) find(arg string) (flag *Flag, best spelling, value string) {
	// A name that fits has a dash and then the same first letter.
	letters := strings.TrimLeft(arg, "-")
	for f, s := range c.spellings("-" + letters[:min(len(letters), 1)]) {
		text, name := arg, s.name
		if c.AnyDashes {
			text, name = strings.TrimPrefix(text[1:], "-"), strings.TrimLeft(name, "-")
		}
		rest, ok := strings.CutPrefix(text, name)
		switch {
		case !ok || len(s.name) <= len(best.name):
			continue
		case s.form == bare:
			ok = rest == ""
		case s.form == joined:
			ok = rest != ""
		case s.form == equals && rest != "":
			rest, ok = strings.CutPrefix(rest, "=")
		}
		if ok {
			flag, best, value = f, s, rest
		}
	}
	return flag, best, value
}

func (c *Command) unknown(arg string) error {
	name, value, hasValue := strings.Cut(arg, "=")
	nearest := diag.Nearest(name, func(yield func(string) bool) {
		for _, s := range c.spellings("") {
			if hasValue == (s.form == equals) && len(s.name) > len("-xy") && !yield(s.name) {
				return
			}
		}
	})
	if nearest == "" {
		return fmt.Errorf("unknown argument '%s'", arg)
	}
	if hasValue {
		nearest += "=" + value
	}
	return fmt.Errorf("unknown argument '%s'; did you mean '%s'?", arg, nearest)
}
