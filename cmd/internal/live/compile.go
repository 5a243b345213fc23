package live

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"gocc/cmd/internal/explore"
)

// CompilerName is the name under which the program runs itself to compile. A process
// for each compile can be stopped when the next edit comes, and gives its memory back.
const CompilerName = "gocc"

const (
	// compileLimit is several times what the largest page takes.
	compileLimit = 2 * time.Minute
	// cleanUpLimit is how long a compiler that is told to stop has to remove its temporary files.
	cleanUpLimit = time.Second
)

// An edit is what the page asks to have compiled.
type edit struct {
	Source   string `json:"source"`
	Flags    string `json:"flags"`
	Pipeline string `json:"pipeline"` // "" for that of the flags
}

// An outcome is what came of an edit.
type outcome struct {
	Data     json.RawMessage `json:"data,omitempty"` // for the page to show, unless there was an error
	Messages string          `json:"messages"`
}

func failure(err error) outcome { return outcome{Messages: "error: " + err.Error() + "\n"} }

// arguments returns gocc's command line for an edit of the named file, whose source goes to standard input.
func (e edit) arguments(file string) ([]string, error) {
	args, err := parseFlags(e.Flags)
	if err != nil {
		return nil, err
	}
	if err := checkPipeline(e.Pipeline); err != nil {
		return nil, err
	}
	if strings.TrimSpace(e.Pipeline) != "" {
		args = append(args, "-mllvm", "-passes="+e.Pipeline)
	}
	// With -S nothing is linked, so there is never a program to run.
	return append(args, "-S", "-o", os.DevNull, "--explore=-", "-fno-caret-diagnostics", "--stdin-name="+file, "-x", "c", "-"), nil
}

// compile runs gocc on an edit of the named file.
func (e edit) compile(ctx context.Context, file string) outcome {
	args, err := e.arguments(file)
	if err != nil {
		return failure(err)
	}
	self, err := os.Executable()
	if err != nil {
		return failure(err)
	}
	ctx, cancel := context.WithTimeout(ctx, compileLimit)
	defer cancel()
	var page, messages bytes.Buffer
	cmd := exec.CommandContext(ctx, self, args...)
	cmd.Args[0] = CompilerName
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(e.Source), &page, &messages
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = cleanUpLimit
	err = cmd.Run()
	exit, hasEnded := errors.AsType[*exec.ExitError](err)
	switch {
	case err == nil:
		return outcome{explore.DataOf(page.Bytes()), messages.String()}
	case hasEnded && exit.Exited():
		return outcome{Messages: messages.String()} // gocc has said why
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return failure(fmt.Errorf("the compile was stopped after %v", compileLimit))
	}
	return failure(err)
}
