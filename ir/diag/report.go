package diag

import (
	"errors"
	"fmt"
	"sync"
)

// ErrReported is returned by a stage that failed and has already told its
// Reporter why.
var ErrReported = errors.New("errors were reported")

// Severity says how much a diagnostic matters.
type Severity uint8

// The severities, mildest first. Nothing is reported after a fatal error.
const (
	Ignored Severity = iota
	Note
	Remark
	Warning
	Error
	Fatal
)

func (s Severity) String() string {
	return [...]string{"ignored", "note", "remark", "warning", "error", "fatal error"}[s]
}

// DefaultErrorLimit is the number of errors after which more are rarely read.
const DefaultErrorLimit = 20

// A Diagnostic is a message waiting to be printed. Its methods add detail and
// can be chained; they do nothing on the nil that stands for a suppressed one.
type Diagnostic struct {
	severity Severity
	pos      Pos
	where    Position // used if pos is NoPos
	message  string
	option   string // the flag that controls it
	ranges   [][2]Pos
	notes    []*Diagnostic
}

// Range underlines from the token at first through the token at last.
func (d *Diagnostic) Range(first, last Pos) *Diagnostic {
	if d != nil && first != NoPos && last != NoPos {
		d.ranges = append(d.ranges, [2]Pos{first, last})
	}
	return d
}

// Notef attaches a note about another place, such as an earlier declaration.
func (d *Diagnostic) Notef(pos Pos, format string, args ...any) *Diagnostic {
	if d != nil {
		d.notes = append(d.notes, &Diagnostic{severity: Note, pos: pos, message: fmt.Sprintf(format, args...)})
	}
	return d
}

// A Reporter collects the diagnostics of one translation unit until
// [Reporter.Flush] prints them. The zero value is ready, with the default
// warnings on. ReportAt may be called from several goroutines at once; the
// methods that take a Pos share the limits of [Sources].
type Reporter struct {
	Sources    Sources
	Color      bool // print with terminal colours
	NoCarets   bool // print no source lines
	ErrorLimit int  // 0 means DefaultErrorLimit; negative means no limit

	policy

	mu          sync.Mutex
	pending     []*Diagnostic
	errors      int
	stopped     bool
	lastInclude Pos // the innermost #include last shown
}

// Errorf reports an error.
func (r *Reporter) Errorf(pos Pos, format string, args ...any) *Diagnostic {
	return r.add(&Diagnostic{severity: Error, pos: pos, message: fmt.Sprintf(format, args...)})
}

// Fatalf reports an error after which it is pointless to go on.
func (r *Reporter) Fatalf(pos Pos, format string, args ...any) *Diagnostic {
	return r.add(&Diagnostic{severity: Fatal, pos: pos, message: fmt.Sprintf(format, args...)})
}

// Warnf reports the warning that -Wname controls, if it is enabled at pos.
func (r *Reporter) Warnf(pos Pos, name, format string, args ...any) *Diagnostic {
	severity := r.severityAt(pos, name)
	if severity == Ignored {
		return nil
	}
	option := "-W" + name
	if severity == Error && warnings[name].level != isError {
		option = "-Werror," + option
	}
	return r.add(&Diagnostic{severity: severity, pos: pos, option: option, message: fmt.Sprintf(format, args...)})
}

// Enabled reports whether Warnf would report the named warning at pos, so that
// a costly check can be skipped.
func (r *Reporter) Enabled(pos Pos, name string) bool { return r.severityAt(pos, name) != Ignored }

// ReportAt reports at a place known only by name, as the locations in IR are.
func (r *Reporter) ReportAt(where Position, severity Severity, format string, args ...any) {
	if severity == Warning && r.silent {
		return
	}
	r.add(&Diagnostic{severity: severity, where: where, message: fmt.Sprintf(format, args...)})
}

// Err returns ErrReported if there has been an error, and otherwise nil.
func (r *Reporter) Err() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.errors > 0 {
		return ErrReported
	}
	return nil
}

// Stopped reports whether a fatal error or the error limit has been reached.
// Later diagnostics are dropped, so the caller only has to unwind.
func (r *Reporter) Stopped() bool { return r.stopped }

func (r *Reporter) add(d *Diagnostic) *Diagnostic {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.stopped {
		return nil
	}
	if d.severity >= Error {
		if limit := r.ErrorLimit; r.errors == limit && limit > 0 || r.errors == DefaultErrorLimit && limit == 0 {
			r.stopped = true
			r.pending = append(r.pending, &Diagnostic{
				severity: Fatal, message: "too many errors emitted, stopping now", option: "-ferror-limit=",
			})
			return nil
		}
		r.errors++
		r.stopped = d.severity == Fatal
	}
	r.pending = append(r.pending, d)
	return d
}
