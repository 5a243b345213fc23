package diag

import (
	"maps"
	"slices"
	"sort"
	"strings"
)

// policy is what the command line and pragmas have said about warnings.
type policy struct {
	silent         bool // -w
	allErrors      bool // -Werror
	pedanticErrors bool // -pedantic-errors
	inSystem       bool // -Wsystem-headers

	flags   settings
	changes []change   // made by pragmas, in source order
	pushed  []settings // by #pragma GCC diagnostic push
}

// settings maps the name of a warning to what has been said about it.
type settings map[string]setting

type setting struct{ enabled, isError choice }

type choice uint8

const (
	unsaid choice = iota
	no
	yes
)

type change struct {
	from     Pos
	settings settings
}

// SetFlag applies one of -w, -pedantic, -pedantic-errors, -Werror, -WNAME,
// -Wno-NAME, -Werror=NAME and -Wno-error=NAME, where NAME may be a group such
// as all. It reports whether the flag names something known.
func (r *Reporter) SetFlag(flag string) bool {
	switch flag {
	case "-w":
		r.silent = true
	case "-Werror", "-Wno-error":
		r.allErrors = flag == "-Werror"
	case "-Wsystem-headers", "-Wno-system-headers":
		r.inSystem = flag == "-Wsystem-headers"
	case "-pedantic", "-pedantic-errors":
		r.pedanticErrors = r.pedanticErrors || flag == "-pedantic-errors"
		return r.SetFlag("-Wpedantic")
	case "-W":
		return r.SetFlag("-Wextra")
	default:
		if r.flags == nil {
			r.flags = settings{}
		}
		return r.flags.apply(parseFlag(flag))
	}
	return true
}

func parseFlag(flag string) (name string, s setting) {
	name = strings.TrimPrefix(flag, "-W")
	if rest, ok := strings.CutPrefix(name, "no-error="); ok {
		return rest, setting{isError: no}
	}
	if rest, ok := strings.CutPrefix(name, "error="); ok {
		return rest, setting{yes, yes}
	}
	if rest, ok := strings.CutPrefix(name, "error-"); ok {
		return rest, setting{yes, yes}
	}
	if rest, ok := strings.CutPrefix(name, "no-"); ok {
		return rest, setting{enabled: no}
	}
	return name, setting{enabled: yes}
}

// SetSeverity makes the named warning or group Ignored, a Warning or an Error
// from pos on, as #pragma GCC diagnostic does. It reports whether the name is
// known. Calls to it, Push and Pop must come in source order.
func (r *Reporter) SetSeverity(pos Pos, name string, severity Severity) bool {
	s := setting{enabled: no}
	switch severity {
	case Warning:
		s = setting{yes, no}
	case Error:
		s = setting{yes, yes}
	}
	next := settings{}
	maps.Copy(next, r.current())
	r.changes = append(r.changes, change{pos, next})
	return next.apply(name, s)
}

// Push saves the severities now in force.
func (r *Reporter) Push() { r.pushed = append(r.pushed, r.current()) }

// Pop restores the severities last saved, from pos on. It reports whether
// there were any.
func (r *Reporter) Pop(pos Pos) bool {
	n := len(r.pushed)
	if n == 0 {
		return false
	}
	r.changes = append(r.changes, change{pos, r.pushed[n-1]})
	r.pushed = r.pushed[:n-1]
	return true
}

func (p *policy) current() settings {
	if n := len(p.changes); n > 0 {
		return p.changes[n-1].settings
	}
	return p.flags
}

func (all settings) apply(name string, s setting) bool {
	name, level, _ := strings.Cut(name, "=") // as in -Wformat=2
	if level == "0" {
		s.enabled = no
	}
	members := membersOf(name)
	known := members != nil
	for member, w := range warnings {
		if member != name && !w.belongsTo(name) && !slices.Contains(members, member) {
			continue
		}
		known = true
		merged := all[member]
		// As in gcc, -Wall does not undo an earlier -Wno-NAME.
		if s.enabled != unsaid && (s != setting{enabled: yes} || merged.enabled == unsaid || member == name || w.group == name) {
			merged.enabled = s.enabled
		}
		if s.isError != unsaid {
			merged.isError = s.isError
		}
		all[member] = merged
	}
	return known
}

func (r *Reporter) severityAt(pos Pos, name string) Severity {
	in := r.flags
	if pos != NoPos && len(r.changes) > 0 {
		i := sort.Search(len(r.changes), func(i int) bool { return r.Sources.before(pos, r.changes[i].from) })
		if i > 0 {
			in = r.changes[i-1].settings
		}
	}
	w, s := warnings[name], in[name]
	if w.inMacros {
		pos = r.Sources.Site(pos)
	}
	switch {
	case s.enabled == no, s.enabled == unsaid && w.level > isError:
		return Ignored
	case w.level == isError && s.isError != no:
		return Error
	case r.silent, !r.inSystem && !w.inSystem && r.Sources.InSystemHeader(pos):
		return Ignored
	case s.isError == yes, s.isError == unsaid && r.allErrors:
		return Error
	case s.isError == unsaid && r.pedanticErrors && (w.isViolation || w.level == inPedantic):
		return Error
	}
	return Warning
}
