// Package llir converts modules to and from those of github.com/llir/llvm, so
// that a Go program that builds IR with that library gets an optimizer and a
// back end with no LLVM installed.
//
// The library has the typed pointers of LLVM 14, so [To] is also the way to
// write IR for that and older versions.
package llir

import (
	"errors"
	"fmt"
	"io"
	"strings"

	ll "github.com/llir/llvm/ir"

	"gocc/ir"
	"gocc/ir/diag"
	"gocc/ir/text"
)

// From converts a module of the library's. An error quotes the line at fault.
func From(m *ll.Module) (converted *ir.Module, err error) {
	defer catch(&err)
	var rep diag.Reporter
	if converted, err = text.Parse("llir", m.String(), &rep); err == nil {
		return converted, nil
	}
	var message strings.Builder
	if err := rep.Flush(&message); err != nil {
		return nil, err
	}
	return nil, errors.New(strings.TrimSpace(message.String()))
}

// To converts a module to the library's. A pointer that is held in memory or
// passed to a function becomes i8*, with casts where it is used. Metadata, and
// the hints that LLVM 14 lacks, are dropped.
func To(m *ir.Module) (converted *ll.Module, err error) {
	defer catch(&err)
	return newConverter().module(m), nil
}

// Print writes m with typed pointers.
func Print(w io.Writer, m *ir.Module) (err error) {
	defer catch(&err)
	_, err = io.WriteString(w, newConverter().module(m).String())
	return err
}

// catch turns a panic, which is how the library refuses what it does not like, into an error.
func catch(err *error) {
	if value := recover(); value != nil {
		message, _, _ := strings.Cut(fmt.Sprint(value), "\n")
		*err = errors.New("llir: " + message)
	}
}

// unsupported stops the conversion.
func unsupported(what any) { panic(fmt.Sprint(what, " cannot be written for LLVM 14")) }
