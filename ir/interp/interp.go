// Package interp runs IR, and says when a program does what LLVM leaves undefined.
// It is the reference that passes are checked against, so it favours being
// exact over being fast.
//
// It tracks poison through values and memory, and checks every access against
// the bounds, lifetime and alignment of its object. It has one thread, no input,
// and the part of the C library that prints, allocates and handles strings.
//
// Where the IR allows any value (undef, fresh memory, a frozen poison, an
// address), it takes one that depends on [Options.Seed]. A program that behaves
// differently under two seeds depends on such a value.
//
// It holds each call to its attributes, and each load to the effective type of
// what it reads, as package ir defines them.
//
// A [Baseline] runs one function on generated arguments and memory, in place of a program.
package interp

import (
	"errors"
	"fmt"

	"gocc/ir"
)

// Options bound and vary a run.
type Options struct {
	// MaxSteps is about how many instructions may run; 0 means no limit.
	MaxSteps int64
	// Seed chooses the unspecified values. Under 0, their bits are zero.
	Seed uint8
}

// A Result is what a run did, up to its end or its error.
type Result struct {
	Stdout, Stderr []byte
	// Status is the exit status, or 128 plus the signal after an abort or a trap.
	Status int
	Steps  int64
	// Called holds the functions that ran.
	Called map[*ir.Func]bool
}

// The reasons for which a run stops early. Test for them with [errors.Is].
var (
	ErrUndefined   = errors.New("undefined behaviour")
	ErrUnsupported = errors.New("beyond the interpreter")
	ErrTooLong     = errors.New("out of steps")
)

// An Error says why and where a run stopped early.
type Error struct {
	Reason  error // ErrUndefined, ErrUnsupported or ErrTooLong
	Message string
	At      *ir.Value // the instruction; nil before the first
}

func (e *Error) Error() string {
	if e.At == nil || e.At.IsErased() {
		return fmt.Sprintf("%v: %s", e.Reason, e.Message)
	}
	return fmt.Sprintf("%v in %s: %s", e.Reason, e.At.Block().Func.Name(), e.Message)
}

func (e *Error) Unwrap() error { return e.Reason }

// Run runs a module's constructors, main and destructors. The error is an [*Error].
func Run(m *ir.Module, options Options) (Result, error) {
	vm := newMachine(options)
	err := vm.catch(func() { vm.runProgram(m) })
	return vm.Result, err
}

// Call calls f on constants, and returns its result as a constant, which may be
// or contain poison; for a void function it is nil. The error is an [*Error].
func Call(f *ir.Func, options Options, args ...*ir.Value) (result *ir.Value, err error) {
	vm := newMachine(options)
	err = vm.catch(func() {
		values := make([]value, len(args))
		for i, arg := range args {
			values[i] = vm.constant(arg)
		}
		if x := vm.invoke(&call{callee: f, args: values}); f.Type.Result != ir.Void {
			result = x.toConstant(f.Type.Result)
		}
	})
	return result, err
}

// A machine is the state of one run.
type machine struct {
	Options
	Result
	memory
	library

	at    *ir.Value // the running instruction
	depth int
	jump  *jump     // the longjmp that is unwinding the stack, if any
	spare [][]value // room from frames that have ended

	promises []*call // the running calls whose attributes are watched, outermost first
	// guessed says that the run has taken a turn that depends on an unspecified value.
	guessed bool
	world   *world // what surrounds a function that is run by itself; nil for a program
}

func newMachine(options Options) *machine {
	return &machine{Options: options, Result: Result{Called: map[*ir.Func]bool{}}, memory: newMemory(options.Seed)}
}

// exit is the panic that ends a program.
type exit struct{}

func (vm *machine) catch(work func()) (err error) {
	defer func() {
		switch stop := recover().(type) {
		case nil, exit:
		case *Error:
			err = stop
		default:
			panic(stop)
		}
	}()
	work()
	return nil
}

func (vm *machine) undefined(format string, args ...any) {
	panic(&Error{ErrUndefined, fmt.Sprintf(format, args...), vm.at})
}

func (vm *machine) unsupported(format string, args ...any) {
	panic(&Error{ErrUnsupported, fmt.Sprintf(format, args...), vm.at})
}

// spend counts steps.
func (vm *machine) spend(steps int64) {
	if vm.Steps += steps; vm.Steps > vm.MaxSteps && vm.MaxSteps > 0 {
		panic(&Error{ErrTooLong, fmt.Sprint("it did not end within ", vm.MaxSteps), vm.at})
	}
}
