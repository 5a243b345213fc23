package flags

import (
	"fmt"
	"slices"
	"strings"
)

const (
	helpWidth  = 100
	helpColumn = 30 // where descriptions start
)

// Help returns the text that --help prints.
func (c *Command) Help() string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s: %s\n\nUsage: %s %s\n\n%s\n", c.Name, c.Summary, c.Name, c.Usage, wrap(c.Description, 0))
	for _, section := range c.shownSections() {
		fmt.Fprintf(&b, "\n%s:\n", section.Title)
		for _, f := range section.Flags {
			head := "  " + wrap(strings.Join(f.Spellings(), ", "), 2)
			if len(head) >= helpColumn-1 {
				b.WriteString(head + "\n")
				head = ""
			}
			fmt.Fprintf(&b, "%-*s%s\n", helpColumn, head, wrap(f.help, helpColumn))
		}
	}
	return b.String()
}

// Manual returns the manual page, in roff.
func (c *Command) Manual() string {
	roff := strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, "|", `|\:`).Replace
	var b strings.Builder
	fmt.Fprintf(&b, ".TH %s 1\n.ad l\n.SH NAME\n%s \\- %s\n", strings.ToUpper(c.Name), roff(c.Name), roff(c.Summary))
	fmt.Fprintf(&b, ".SH SYNOPSIS\n.B %s\n%s\n.SH DESCRIPTION\n%s\n.SH OPTIONS\n", roff(c.Name), roff(c.Usage), roff(c.Description))
	for _, section := range c.shownSections() {
		fmt.Fprintf(&b, ".SS %s\n", roff(section.Title))
		for _, f := range section.Flags {
			fmt.Fprintf(&b, ".TP\n\\fB%s\\fR\n\\&%s\n", roff(strings.Join(f.Spellings(), ", ")), roff(f.help))
		}
	}
	return b.String()
}

// shownSections returns the sections that have flags with help, and only those flags.
func (c *Command) shownSections() []Section {
	var shown []Section
	for _, s := range c.Sections {
		if s.Flags = slices.DeleteFunc(slices.Clone(s.Flags), func(f Flag) bool { return f.help == "" }); len(s.Flags) > 0 {
			shown = append(shown, s)
		}
	}
	return shown
}

// Spellings returns the ways to write f, with placeholders for values.
func (f *Flag) Spellings() []string {
	formats := [...]string{bare: "%s%s", joined: "%s%s", separate: "%s %s", equals: "%s=%s", optional: "%s[%s]"}
	spellings := f.spellings()
	all := make([]string, len(spellings))
	for i, s := range spellings {
		all[i] = fmt.Sprintf(formats[s.form], s.name, strings.ReplaceAll(s.placeholder, ",", "|"))
	}
	return all
}

// wrap fills text that starts at column indent, and indents its later lines.
func wrap(text string, indent int) string {
	var b strings.Builder
	column := indent
	for word := range strings.FieldsSeq(text) {
		if column > indent && column+1+len(word) > helpWidth {
			b.WriteString("\n" + strings.Repeat(" ", indent))
			column = indent
		} else if column > indent {
			b.WriteByte(' ')
			column++
		}
		b.WriteString(word)
		column += len(word)
	}
	return b.String()
}
