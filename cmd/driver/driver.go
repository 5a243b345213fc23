// Package driver is the whole of gocc, gocc-opt and gocc-llc. Their mains only
// call [CC], [Opt] and [LLC], so a program with passes of its own can do the
// same and be a complete tool.
//
// Each of the three takes over the process: it uses the standard streams,
// handles interrupts and tunes the garbage collector. It returns the exit
// status: 0, 1 after an error in the input, or 2 after an internal error.
package driver

import (
	"errors"
	"fmt"
	"io"
	"os"
	"syscall"

	"gocc/cmd/internal/flags"
	"gocc/cmd/internal/heap"
	"gocc/cmd/internal/release"
	"gocc/cmd/internal/toolchain"
	"gocc/ir/diag"
)

const version = release.Version

const (
	exitError      = 1
	exitInternal   = 2
	exitBrokenPipe = 128 + int(syscall.SIGPIPE) // what a shell shows for a program that died of it
)

// errDone stops a tool, successfully, once a flag such as --help has been answered.
var errDone = errors.New("done")

// runTool runs the body of the named tool, and returns its exit status.
func runTool(name string, body func(*toolchain.Session) error) int {
	heap.Prepare()
	session := toolchain.NewSession()
	defer session.Close()
	return report(os.Stderr, name, guard(func() error { return body(session) }))
}

// An exitStatus is an error that has been printed already.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprint("exit status ", int(s)) }

// report prints err if that has not been done, and returns the exit status.
func report(w io.Writer, tool string, err error) int {
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	if crash, ok := errors.AsType[*internalError](err); ok {
		say(w, "%s: %v\n", tool, crash)
		return exitInternal
	}
	switch {
	case err == nil, errors.Is(err, errDone):
		return 0
	case errors.Is(err, syscall.EPIPE): // the reader has seen enough, as head does
		return exitBrokenPipe
	case !errors.Is(err, diag.ErrReported):
		say(w, "%s: error: %v\n", tool, err)
	}
	return exitError
}

// say prints a message for the user. If that fails, there is no way to tell them.
func say(w io.Writer, format string, args ...any) { _, _ = fmt.Fprintf(w, format, args...) }

// answer prints the reply to a flag such as --help, and stops the tool.
func answer(text string) error {
	if _, err := io.WriteString(os.Stdout, text); err != nil {
		return err
	}
	return errDone
}

// helpFlags returns the flags that describe c.
func helpFlags(c *flags.Command) []flags.Flag {
	return []flags.Flag{
		flags.New("--help", "Print this help.", func(_, _ string) error { return answer(c.Help()) }),
		flags.New("--manual", "Print the manual page, in roff.", func(_, _ string) error { return answer(c.Manual()) }),
	}
}
