package driver

import (
	"path/filepath"
	"slices"
	"strings"

	"gocc/frontend"
)

// dependencyOptions are the -M family.
type dependencyOptions struct {
	enabled   bool
	only      bool // the rule replaces the output
	userOnly  bool
	phony     bool
	generated bool
	file      string
	targets   []string // quoted already
}

// trackDependencies has the preprocessor tell u which files it reads.
func (u *unit) trackDependencies(pp *frontend.PreprocessOptions) {
	add := func(path string) { u.headers = append(u.headers, strings.TrimPrefix(path, "./")) }
	pp.OnFile = func(path string, system bool) {
		if !system || !u.dependencies.userOnly {
			add(path)
		}
	}
	if u.dependencies.generated {
		pp.OnMissing = add
	}
}

// writeDependencies writes the rule, named and placed as gcc would have it.
func (u *unit) writeDependencies() error {
	d := &u.dependencies
	target, path := u.derivedName(".o"), u.derivedName(".d")
	if u.output != "" && u.output != "-" {
		path = strings.TrimSuffix(u.output, filepath.Ext(u.output)) + ".d"
		if u.stopAt != preprocessed {
			target = u.output
		}
	}
	switch {
	case d.file != "":
		path = d.file
	case d.only:
		path = u.outputName("-")
	}
	targets := d.targets
	if len(targets) == 0 {
		targets = []string{quoteForMake(target)}
	}
	return u.session.WriteFile(path, writeString(makeRule(targets, u.name, u.headers, d.phony)))
}

func makeRule(targets []string, source string, headers []string, phony bool) string {
	const width = 76
	var b strings.Builder
	b.WriteString(strings.Join(targets, " ") + ":")
	column := b.Len()
	for _, name := range slices.Concat([]string{source}, headers) {
		if name == "-" {
			continue
		}
		if name = quoteForMake(name); column+len(name) > width {
			b.WriteString(" \\\n")
			column = 0
		}
		b.WriteString(" " + name)
		column += 1 + len(name)
	}
	b.WriteString("\n")
	if phony {
		for _, name := range headers {
			b.WriteString(quoteForMake(name) + ":\n")
		}
	}
	return b.String()
}

func quoteForMake(name string) string {
	for _, special := range []string{" ", "\t", "#"} {
		name = strings.ReplaceAll(name, special, `\`+special)
	}
	return strings.ReplaceAll(name, "$", "$$")
}
