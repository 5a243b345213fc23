package driver

import (
	"bytes"
	"cmp"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"gocc/cmd/internal/toolchain"
	"gocc/frontend"
	"gocc/ir/diag"
)

// A unit is one input on its way through the stages.
type unit struct {
	*build
	input
	stderr io.Writer
	rep    *diag.Reporter

	options frontend.Options
	text    string
	headers []string // what it depends on
	object  string   // the file to link
}

// A producer writes the text of one stage.
type producer func(io.Writer) error

func (u *unit) run() (err error) {
	u.rep, _ = u.newReporter()
	defer func() { err = cmp.Or(err, u.rep.Flush(u.stderr)) }()
	if u.lang == langAssembly && u.name != "-" {
		return u.assemble(u.name, nil)
	}
	if u.dryRun {
		return u.produceCode(nil)
	}
	if u.text, err = toolchain.ReadFile(u.name); err != nil {
		return err
	}
	u.options = u.frontend
	pp := &u.options.Preprocess
	pp.Preprocessed, pp.Assembler = u.lang == langPreprocessedC, u.lang == langAssemblyWithCPP
	if u.showIncludes {
		pp.OnInclude = func(path string, depth int) { say(u.stderr, "%s %s\n", strings.Repeat(".", depth), path) }
	}
	hasDependencies := u.dependencies.enabled && u.lang != langIR && u.lang != langAssembly
	if hasDependencies {
		u.trackDependencies(pp)
	}
	if err := guard(u.translate); err != nil || !hasDependencies {
		return withReproducer(err, u.reproducer)
	}
	return u.writeDependencies()
}

func (u *unit) translate() error {
	switch {
	case u.dependencies.only:
		return u.preprocess(io.Discard)
	case u.stopAt == preprocessed, u.stopAt == compiled && u.lang == langAssemblyWithCPP:
		return u.session.WriteFile(u.outputName("-"), u.preprocess)
	case u.stopAt == checked && u.lang == langAssemblyWithCPP:
		return u.preprocess(io.Discard)
	case u.lang == langAssemblyWithCPP:
		return u.produceCode(u.preprocess)
	case u.lang == langAssembly:
		return u.produceCode(writeString(u.text))
	case u.lang == langHeader && u.stopAt != checked:
		return u.precompile()
	}
	if u.saveTemps && u.lang == langC {
		if err := u.savePreprocessed(); err != nil {
			return err
		}
	}
	return u.compile()
}

func (u *unit) preprocess(w io.Writer) error {
	return frontend.Preprocess(w, u.displayName(), u.text, &u.options, u.rep)
}

// reproducer returns an input that needs no headers, and the command that compiles it as u was.
func (u *unit) reproducer() reproducer {
	r := reproducer{append(u.commandWithoutInputs(), "-S", "-o", os.DevNull, "-x", "none"), []source{{u.derivedName(".ll"), u.text}}}
	if u.lang != langIR {
		r.inputs[0].name = u.derivedName(".c")
		var text strings.Builder
		if guard(func() error {
			return frontend.Preprocess(&text, u.displayName(), u.text, &u.options, new(diag.Reporter))
		}) == nil {
			r.inputs[0] = source{u.derivedName(".i"), text.String()}
		}
	}
	return r
}

// commandWithoutInputs returns the command line with its flags only.
func (b *build) commandWithoutInputs() []string {
	return slices.Concat(os.Args[:1], slices.DeleteFunc(slices.Clone(b.args), func(arg string) bool {
		return slices.ContainsFunc(b.inputs, func(in input) bool { return in.name == arg && in.lang != linkerFlag })
	}))
}

// savePreprocessed writes the .i file, and goes on from that.
func (u *unit) savePreprocessed() error {
	var text bytes.Buffer
	err := u.session.WriteFile(u.derivedName(".i"), func(w io.Writer) error { return u.preprocess(io.MultiWriter(w, &text)) })
	u.text, u.options.Preprocess.Preprocessed = text.String(), true
	return err
}

// produceCode takes the assembly that write produces as far as it is to go.
func (u *unit) produceCode(write producer) error {
	switch {
	case u.stopAt >= compiled:
		return u.session.WriteFile(u.outputName(u.derivedName(".s")), write)
	case u.saveTemps:
		path := u.derivedName(".s")
		if err := u.session.WriteFile(path, write); err != nil {
			return err
		}
		return u.assemble(path, nil)
	}
	return u.assemble("-", write)
}

// assemble makes the object from a file, or from what feed writes while the
// assembler is running.
func (u *unit) assemble(source string, feed producer) (err error) {
	u.object = u.derivedName(".o")
	if u.stopAt == assembled {
		u.object = u.outputName(u.object)
	} else if !u.saveTemps {
		if u.object, err = u.session.TempFile(u.object); err != nil {
			return err
		}
	}
	var extra []string
	if u.lang == langAssembly || u.lang == langAssemblyWithCPP {
		for _, dir := range u.frontend.Preprocess.IncludeDirs {
			extra = append(extra, "-I", dir)
		}
		if u.frontend.Debug {
			extra = append(extra, "--gdwarf-"+strconv.Itoa(cmp.Or(u.code.DwarfVersion, 5)))
		}
		for _, entry := range u.debugPrefixes {
			extra = append(extra, "--debug-prefix-map", entry.old+"="+entry.new)
		}
	}
	return runAssembler(u.session, &u.tools, append(extra, u.assemblerArgs...), source, u.object, feed, u.stderr)
}

// runAssembler makes object from source, which is "-" if feed writes it.
func runAssembler(session *toolchain.Session, tools *toolchain.Toolchain, extra []string, source, object string, feed producer, stderr io.Writer) error {
	if object == "-" { // which the assembler cannot write to
		temp, err := session.TempFile("out.o")
		if err != nil {
			return err
		}
		if err := runAssembler(session, tools, extra, source, temp, feed, stderr); err != nil || session.DryRun {
			return err
		}
		data, err := toolchain.ReadFile(temp)
		return cmp.Or(err, session.WriteFile(object, writeString(data)))
	}
	assemble := func(output string) error {
		args, err := tools.AssembleCommand(source, output, extra)
		if err != nil {
			return err
		}
		// The assembler's messages wait, since feed may be writing some of its own.
		var messages bytes.Buffer
		err = session.Run(toolchain.Command{Args: args, Stdout: &messages, Stderr: &messages, Feed: feed})
		say(stderr, "%s", messages.Bytes())
		return err
	}
	writesRule := slices.ContainsFunc(extra, func(arg string) bool { return strings.HasPrefix(strings.TrimLeft(arg, "-"), "MD") })
	if feed != nil && !writesRule { // a rule for make would name the draft
		// If gocc dies, the assembler takes that for the end of its input, and makes an object of what it has.
		return session.Replace(object, assemble)
	}
	return session.Produce(object, func() error { return assemble(object) })
}

func (u *unit) displayName() string {
	if u.name == "-" && u.stdinName != "" {
		return u.stdinName
	}
	return displayName(u.name)
}

// displayName returns what diagnostics call the file at path.
func displayName(path string) string {
	if path == "-" {
		return "<stdin>"
	}
	return path
}

// derivedName returns the input's name with another suffix, in the current directory.
func (u *unit) derivedName(suffix string) string {
	base := filepath.Base(u.name)
	if len(base) > 1 && base[0] == '-' { // as and ld would take it for a flag
		base = "./" + base
	}
	return strings.TrimSuffix(base, filepath.Ext(base)) + suffix
}

func (u *unit) outputName(fallback string) string { return cmp.Or(u.output, fallback) }
