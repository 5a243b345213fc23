package diag

import (
	"slices"
	"strings"
	"testing"
)

func flushed(t *testing.T, r *Reporter) string {
	t.Helper()
	var b strings.Builder
	if err := r.Flush(&b); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func TestRendering(t *testing.T) {
	var r Reporter
	main := r.Sources.AddFile("a.c", "#include \"b.h\"\n", NoPos, false)
	header := r.Sources.AddFile("b.h", "#define M bad\n\tx = left + M;\r\n", main+9, false)
	m := r.Sources.AddMacro("M", []Pos{header + 10})
	use := r.Sources.AddExpansion(m, header+26)
	r.Errorf(use, "wrong").Range(header+19, header+19).Notef(NoPos, "why")
	want := `In file included from a.c:1:
b.h:2:13: error: wrong
    2 |         x = left + M;
      |             ~~~~   ^
b.h:1:11: note: expanded from macro 'M'
    1 | #define M bad
      |           ^
note: why
`
	if got := flushed(t, &r); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestLineDirective(t *testing.T) {
	var s Sources
	base := s.AddFile("a.c", "a\nb\ncd\n", NoPos, false)
	s.SetLine(base+2, "b.y", 70, true)
	for offset, want := range map[Pos]string{0: "a.c:1:1", 2: "b.y:70:1", 5: "b.y:71:2", 7: "b.y:72:1"} {
		if got := s.Position(base + offset).String(); got != want {
			t.Errorf("offset %d is at %s, want %s", offset, got, want)
		}
	}
	if s.InSystemHeader(base) || !s.InSystemHeader(base+2) {
		t.Error("the system header should start at the second line")
	}
}

func TestFlags(t *testing.T) {
	for flags, want := range map[string]Severity{
		"":                                       Ignored,
		"-Wall":                                  Warning,
		"-Wall -w":                               Ignored,
		"-Wall -Wno-unused":                      Ignored,
		"-Wno-unused-variable -Wall":             Ignored,
		"-Werror":                                Ignored,
		"-Werror -Wall":                          Error,
		"-Werror=unused-variable":                Error,
		"-Wall -Werror -Wno-error=unused":        Warning,
		"-Wno-unused-variable -Wunused-variable": Warning,
	} {
		var r Reporter
		for flag := range strings.FieldsSeq(flags) {
			if !r.SetFlag(flag) {
				t.Errorf("%s is not known", flag)
			}
		}
		if got := r.severityAt(NoPos, "unused-variable"); got != want {
			t.Errorf("%q: got %v, want %v", flags, got, want)
		}
	}
	if new(Reporter).SetFlag("-Wnonsense") {
		t.Error("-Wnonsense is known")
	}
}

// A warning given long after parsing must still obey the pragmas at its place.
func TestPragmasFollowIncludeOrder(t *testing.T) {
	var r Reporter
	main := r.Sources.AddFile("a.c", "0123456789", NoPos, false)
	header := r.Sources.AddFile("b.h", "0123456789", main+3, false)
	system := r.Sources.AddFile("c.h", "0123456789", main+8, true)
	r.Push()
	r.SetSeverity(header+5, "switch", Ignored)
	r.Pop(main + 6)
	for pos, want := range map[Pos]bool{main: true, header + 4: true, header + 6: false, main + 4: false, main + 7: true, system: false} {
		if got := r.Enabled(pos, "switch"); got != want {
			t.Errorf("at %v: enabled is %v", r.Sources.Position(pos), got)
		}
	}
}

func TestErrorLimit(t *testing.T) {
	var r Reporter
	for range 30 {
		r.ReportAt(Position{File: "a.c", Line: 1}, Error, "wrong")
	}
	out := flushed(t, &r)
	if n := strings.Count(out, "a.c:1: error: wrong\n"); n != 20 || !r.Stopped() || !strings.Contains(out, "too many errors") {
		t.Errorf("got\n%s", out)
	}
}

func TestNearest(t *testing.T) {
	names := strings.Fields("mem2reg licm inline instcombine")
	for name, want := range map[string]string{"mem2rge": "mem2reg", "lcim": "licm", "instcombin": "instcombine", "gvn": "", "x": ""} {
		if got := Nearest(name, slices.Values(names)); got != want {
			t.Errorf("Nearest(%q) = %q, want %q", name, got, want)
		}
	}
}
