package driver

import (
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"gocc/cmd/internal/flags"
	"gocc/cmd/internal/instrument"
	"gocc/ir"
	"gocc/ir/diag"
	"gocc/ir/pass"
)

// profileOptions say how a profile is made or used for optimization.
type profileOptions struct {
	generate, use bool
	partial       bool
	// path is the directory of the profiles, or for -fprofile-use the one file. By default each lies beside its object.
	path string
}

func (p *profileOptions) flags() []flags.Flag {
	return []flags.Flag{
		flags.Set("-fprofile-generate", "Have the program write the profile for -fprofile-use. Give it when linking too.", &p.generate, true),
		flags.String("-fprofile-generate=<DIR>", "The same, with the profile in a directory.", &p.path).Also(func() { p.generate = true }),
		flags.Set("-fno-profile-generate", "Undo -fprofile-generate.", &p.generate, false),
		flags.Set("-fprofile-use", "Optimize for what the program did when it was built with -fprofile-generate.", &p.use, true),
		flags.String("-fprofile-use=<PATH>", "The same, with the profile in a directory or a file.", &p.path).Also(func() { p.use = true }),
		flags.Set("-fno-profile-use", "Undo -fprofile-use.", &p.use, false),
		flags.String("-fprofile-dir=<DIR>", "The directory for -fprofile-generate and -fprofile-use.", &p.path),
		flags.Toggle("-fprofile-partial-training", "Optimize a function that never ran as if there were no profile.", &p.partial, true),
	}
}

// profileFile returns the absolute path of the unit's profile. In a directory, its name
// is the path that it would have had, with # for each slash.
func (u *unit) profileFile() (string, error) {
	path, err := filepath.Abs(u.companionStem() + ".gcda")
	if err != nil || u.profile.path == "" {
		return path, err
	}
	if info, err := os.Stat(u.profile.path); err == nil && !info.IsDir() && !u.profile.generate {
		return filepath.Abs(u.profile.path)
	}
	return filepath.Abs(filepath.Join(u.profile.path, strings.ReplaceAll(path, "/", "#")))
}

// profilingPass returns the pipeline text of the pass for -fprofile-generate.
func (u *unit) profilingPass() (string, error) {
	if u.coverage.counts {
		return "", errors.New("-fprofile-generate cannot be combined with --coverage or -fprofile-arcs: both write a .gcda file")
	}
	path, err := u.profileFile()
	params := "data=" + url.QueryEscape(path)
	if u.countsAtomically() {
		params += ";atomic"
	}
	return "pgo-instr-gen<" + params + ">", err
}

// useProfile annotates m, as it was when counters went in. Whatever is wrong with the profile is only a warning.
func (u *unit) useProfile(c *compilation, m *ir.Module) error {
	path, err := u.profileFile()
	if err != nil {
		return err
	}
	if _, err := os.Stat(path); err != nil {
		if hasCode(m) {
			u.rep.Warnf(diag.NoPos, "profile-instr-missing", "there is no profile '%s'", path)
		}
		return nil
	}
	params := "data=" + url.QueryEscape(path)
	if u.profile.partial {
		params += ";partial"
	}
	warn := func(_ pass.Event, data any) {
		r, isRemark := data.(pass.Remark)
		if !isRemark {
			return
		}
		if r.Loc.Scope != nil {
			r.Message = instrument.PositionOf(r.Loc).String() + ": " + r.Message
		}
		u.rep.Warnf(diag.NoPos, "profile-instr-out-of-date", "%s", r.Message)
	}
	if err := c.instrument("pgo-instr-use<"+params+">", m, pass.Instrumentation{Data: warn}); err != nil {
		return err
	}
	return u.rep.Err()
}

// hasCode reports whether m has a function that -fprofile-generate would have counted.
func hasCode(m *ir.Module) bool {
	for f := range m.Funcs() {
		if f.Linkage != ir.AvailableExternally && !f.Has(ir.NoProfile|ir.Naked) {
			return true
		}
	}
	return false
}
