package driver

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"

	"gocc/cmd/internal/toolchain"
)

// An internalError is a panic: a fault in gocc or a plugin, not in the input.
type internalError struct {
	value  any
	stack  string
	replay string // the command that makes it happen again
}

// guard calls f, and turns a panic into an error.
func guard(f func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = &internalError{value: value, stack: string(debug.Stack())}
		}
	}()
	return f()
}

func (e *internalError) Error() string {
	message := fmt.Sprint(e.value)
	if os.Getenv("GOCC_TRACEBACK") != "" {
		return "internal error: " + message + "\n" + e.stack
	}
	// A panic passed on from another goroutine brings that one's stack along.
	message, _, _ = strings.Cut(message, "\ngoroutine ")
	message = "internal error: " + strings.TrimSpace(message) +
		"\nThis is a bug in gocc or a plugin. Set GOCC_TRACEBACK=1 to see where it happened."
	if e.replay != "" {
		message += "\nPlease report it with this command, which replays it, and the file that it names:\n  " + e.replay
	}
	return message
}

// A reproducer is a command that lacks only its inputs, and those, which need no other file.
type reproducer struct {
	command []string
	inputs  []source
}

// withReproducer saves a reproducer if err is an internal error. The files are
// meant to outlive the run, so the session does not own them.
func withReproducer(err error, prepare func() reproducer) error {
	crash, ok := errors.AsType[*internalError](err)
	if !ok {
		return err
	}
	dir, mkdirErr := os.MkdirTemp("", "gocc-crash-")
	if mkdirErr != nil {
		return err
	}
	r := prepare()
	for i, input := range r.inputs {
		path := filepath.Join(dir, fmt.Sprint("input", i+1, filepath.Ext(input.name)))
		if os.WriteFile(path, []byte(input.text), 0o666) != nil {
			return err
		}
		r.command = append(r.command, path)
	}
	crash.replay = toolchain.QuoteCommand(r.command)
	return err
}
