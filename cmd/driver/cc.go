package driver

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"golang.org/x/sync/errgroup"

	"gocc/cmd/internal/toolchain"
	"gocc/ir/diag"
)

// CC runs gocc with the given arguments, and with plugins loaded.
func CC(args []string, plugins ...Plugin) int {
	return runTool("gocc", func(session *toolchain.Session) error {
		o, err := parseCommandLine(args, plugins)
		if err != nil {
			return err
		}
		if o.query != nil {
			reply, err := o.query(session)
			if err != nil {
				return err
			}
			return answer(reply + "\n")
		}
		if err := o.finish(); err != nil {
			return err
		}
		if o.verbose || o.dryRun {
			session.Trace, session.DryRun = os.Stderr, o.dryRun
			say(os.Stderr, "%s\n", o.banner())
		}
		o.pipeline.explore.reserve(session)
		b := build{o, session}
		return b.run()
	})
}

// A build is one run of gocc.
type build struct {
	*ccOptions
	session *toolchain.Session
}

func (b *build) run() error {
	if !slices.ContainsFunc(b.inputs, func(in input) bool { return in.lang != linkerFlag || b.stopAt == linked }) {
		if b.verbose {
			return nil
		}
		return errors.New("no input files")
	}
	units, err := b.plan()
	if err != nil {
		return err
	}
	if b.verbose && len(units) > 0 {
		say(os.Stderr, "%s", b.searchList())
	}
	if err := b.translate(units); err != nil {
		return err
	}
	if err := b.writeDatabaseEntries(units); err != nil {
		return err
	}
	if !b.links() {
		return nil
	}
	return b.linkUnits(units)
}

// links reports whether the build ends in a link. Headers are precompiled, and call for none.
func (b *build) links() bool {
	hasHeader := slices.ContainsFunc(b.inputs, func(in input) bool { return in.lang == langHeader })
	hasCode := slices.ContainsFunc(b.inputs, func(in input) bool { return in.lang != langHeader && in.lang != linkerFlag })
	return b.stopAt == linked && (hasCode || !hasHeader)
}

// plan checks the inputs, and returns a unit for each that has to be translated.
func (b *build) plan() ([]*unit, error) {
	rep, unknown := b.newReporter()
	for _, flag := range unknown {
		rep.Warnf(diag.NoPos, "unknown-warning-option", "unknown warning option '%s'", flag)
	}
	var units []*unit
	for i := range b.inputs {
		in := &b.inputs[i]
		if in.lang == linkerFlag {
			continue
		}
		if err := b.checkInput(in.name); err != nil {
			return nil, err
		}
		if b.uses(in.lang) {
			if in.lang != linkerInput {
				units = append(units, &unit{build: b, input: *in})
			}
		} else {
			rep.Warnf(diag.NoPos, "unused-command-line-argument", "input '%s' is unused, since gocc stops before it would be needed", in.name)
		}
	}
	if b.output != "" && len(units) > 1 && !b.links() && b.stopAt != checked {
		return nil, errors.New("cannot specify -o when generating multiple output files")
	}
	if b.pipeline.explore.path != "" && !b.mergesObjects() && (len(units) != 1 || b.stopAt >= checked) {
		return nil, errors.New("--explore needs exactly one file to compile, or a link with -flto")
	}
	return units, cmp.Or(rep.Flush(os.Stderr), rep.Err())
}

// uses reports whether the stages that are to run do anything with lang.
func (b *build) uses(lang language) bool {
	switch lang {
	case linkerInput:
		return b.stopAt == linked
	case langAssembly:
		return b.stopAt <= assembled
	case langIR:
		return b.stopAt < preprocessed
	}
	return true
}

// checkInput makes sure that an input is there, and will not be overwritten.
func (b *build) checkInput(name string) error {
	if name == "-" {
		return nil
	}
	info, err := os.Stat(name)
	if err != nil {
		return fmt.Errorf("cannot read '%s': %w", name, errors.Unwrap(err))
	}
	if output, err := os.Stat(b.output); err == nil && info.Mode().IsRegular() && os.SameFile(info, output) {
		return fmt.Errorf("input file '%s' is the same as the output file", name)
	}
	return nil
}

// translate runs the units, in parallel unless they share standard output or a
// plugin, which may keep state. Their messages come out in the order of the command line.
func (b *build) translate(units []*unit) error {
	parallel := len(units) > 1 && b.jobs > 1 && b.stopAt != preprocessed && b.output != "-" && b.session.Trace == nil && b.pipeline.plugins == nil
	var group errgroup.Group
	group.SetLimit(b.jobs)
	messages, statuses := make([]bytes.Buffer, len(units)), make([]int, len(units)+1)
	for i, u := range units {
		run := func(stderr io.Writer) {
			u.stderr = stderr
			statuses[i] = report(stderr, "gocc", guard(u.run))
		}
		if parallel {
			group.Go(func() error { run(&messages[i]); return nil })
		} else {
			run(os.Stderr)
		}
	}
	err := group.Wait()
	for i := range messages {
		say(os.Stderr, "%s", messages[i].Bytes())
	}
	if status := slices.Max(statuses); status != 0 {
		return exitStatus(status)
	}
	return err
}

func (b *build) linkUnits(units []*unit) error {
	link := b.link
	link.Output = cmp.Or(b.output, "a.out")
	for _, in := range b.inputs {
		name := in.name
		if in.lang != linkerInput && in.lang != linkerFlag {
			name, units = units[0].object, units[1:]
		}
		if in.lang != langHeader {
			link.Inputs = append(link.Inputs, name)
		}
	}
	if err := b.addCoverageRuntime(&link); err != nil {
		return err
	}
	if b.mergesObjects() && !b.dryRun {
		if err := b.mergeObjects(&link); err != nil {
			return err
		}
	}
	args, err := b.tools.LinkCommand(&link)
	if err != nil {
		return err
	}
	return b.session.Produce(link.Output, func() error {
		return b.session.Run(toolchain.Command{Args: args, Stdout: os.Stdout, Stderr: os.Stderr})
	})
}
