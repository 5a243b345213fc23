package diag

import (
	_ "embed"
	"strings"
)

// names lists every name of a warning or group that a build may pass, whether or not gocc can
// give that warning. Projects that take gocc for clang do not probe for them.
//
//go:embed names.txt
var names string

// membersOf returns a name with all that it is a group of, or nil if it is not known.
func membersOf(name string) []string {
	if strings.Contains(name, " ") {
		return nil
	}
	if strings.Contains(names, "\n"+name+"\n") {
		return []string{name}
	}
	_, rest, isGroup := strings.Cut(names, "\n"+name+" ")
	if !isGroup {
		return nil
	}
	line, _, _ := strings.Cut(rest, "\n")
	all := []string{name}
	for member := range strings.FieldsSeq(line) {
		all = append(all, membersOf(member)...)
	}
	return all
}
