package driver

import (
	"fmt"
	"os"
	"runtime/debug"
	"strings"
)

// An internalError is a panic: a fault in gocc or a plugin, not in the input.
type internalError struct {
	value any
	stack string
}

// guard calls f, and turns a panic into an error.
func guard(f func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = &internalError{value, string(debug.Stack())}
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
	return "internal error: " + strings.TrimSpace(message) +
		"\nThis is a bug in gocc. Please report it with the command line and the input (for C, the output" +
		"\nof -E). Set GOCC_TRACEBACK=1 to see where it happened."
}
