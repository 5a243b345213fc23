package pass

import (
	"fmt"
	"runtime/debug"

	"gocc/ir"
)

// An Error is a fault in the input that a pass found, such as a construct that the target lacks.
type Error struct {
	Loc     ir.Loc
	Message string
}

func (e *Error) Error() string { return e.Message }

// Fail stops the pipeline: [Run] returns an [Error].
func Fail(loc ir.Loc, format string, args ...any) {
	panic(&Error{loc, fmt.Sprintf(format, args...)})
}

// A Crash is a panic inside a pass, which is a bug in that pass or an earlier one.
type Crash struct {
	Pass, UnitName string
	Value          any
	Stack          []byte
}

func (c *Crash) Error() string {
	return fmt.Sprintf("pass %s crashed on %s: %v", c.Pass, c.UnitName, c.Value)
}

// blame, when deferred, turns a panic into a Crash of the innermost running pass.
func blame(pass string, unitName func() string) {
	switch value := recover().(type) {
	case nil:
	case *Error, *Crash:
		panic(value)
	default:
		panic(&Crash{pass, unitName(), value, debug.Stack()})
	}
}

// catch runs work, and returns the Error or Crash that stops it.
func catch(work func()) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = value.(error)
		}
	}()
	defer blame("manager", func() string { return "the module" })
	work()
	return nil
}

// Run runs p on a module. The error is an [*Error] or a [*Crash]; after either,
// the module is in no defined state.
func Run(p ModulePass, m *ir.Module, config Config) error {
	return catch(func() { Sequence(p).Run(m, newModuleAnalyses(m, config)) })
}
