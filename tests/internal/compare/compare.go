// Package compare builds one C program with gcc and with gocc, and compares what the two print.
package compare

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// CsmithHeaders is where Debian keeps the headers that Csmith's programs include.
const CsmithHeaders = "/usr/include/csmith"

// The limits are far apart, so that a busy machine is not taken for a hang.
const (
	referenceLimit = 2 * time.Second
	runLimit       = 60 * time.Second
)

// ErrNoReference means that gcc's build does not finish soon, as happens with some of Csmith's programs.
var ErrNoReference = errors.New("the reference does not finish")

// A Failure is a fault of gocc's.
type Failure struct {
	Flags    []string
	Compiled bool // the compiler succeeded, and the program is wrong
	Detail   string
}

func (f *Failure) Error() string { return strings.Join(f.Flags, " ") + ": " + f.Detail }

// Csmith returns Csmith's program for a seed. It runs in dir, where it leaves a file.
func Csmith(dir string, seed uint64) (string, error) {
	out, err := run(dir, runLimit, "csmith", "--seed", strconv.FormatUint(seed, 10))
	return string(out), err
}

// LibraryMark starts the part of a program that is built as a shared library, for the rest to link with.
const LibraryMark = "#ifdef LIBRARY"

// build compiles the file at path to "program", in that file's directory.
func build(compiler, path string, flags []string) error {
	source, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	dir, args := filepath.Dir(path), slices.Concat(flags, []string{"-w", "-I" + CsmithHeaders, filepath.Base(path)})
	if bytes.Contains(source, []byte(LibraryMark)) {
		if _, err := run(dir, runLimit, compiler, append(args, "-DLIBRARY", "-fPIC", "-shared", "-o", "library.so")...); err != nil {
			return err
		}
		args = append(args, "./library.so")
	}
	_, err = run(dir, runLimit, compiler, append(args, "-o", "program", "-lm")...)
	return err
}

// Program checks the file at path with each set of flags. It builds in that file's directory.
// For a set with -fprofile-use, it first checks a build that writes the profile.
func Program(gocc, path string, flagSets [][]string) error {
	dir := filepath.Dir(path)
	// By default gcc 12 rewrites 0.0 - x as -x when x comes from an integer, and so loses the sign of a zero.
	if err := build("gcc", path, []string{"-frounding-math"}); err != nil {
		return fmt.Errorf("gcc: %w", err)
	}
	want, err := run(dir, referenceLimit, "./program")
	if err != nil {
		return fmt.Errorf("%w: %w", ErrNoReference, err)
	}
	for _, flags := range flagSets {
		if slices.Contains(flags, "-fprofile-use") {
			if err := check(gocc, path, []string{"-O1", "-fprofile-generate"}, want); err != nil {
				return err
			}
		}
		if err := check(gocc, path, flags, want); err != nil {
			return err
		}
	}
	return nil
}

func check(gocc, path string, flags []string, want []byte) error {
	if err := build(gocc, path, flags); err != nil {
		return &Failure{flags, false, "the compiler failed: " + err.Error()}
	}
	if got, err := run(filepath.Dir(path), runLimit, "./program"); err != nil {
		return &Failure{flags, true, "the program failed: " + err.Error()}
	} else if !bytes.Equal(got, want) {
		return &Failure{flags, true, "the output differs from gcc's"}
	}
	return nil
}

func run(dir string, limit time.Duration, program string, args ...string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = dir
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		message, rest, _ := strings.Cut(string(exit.Stderr), "\n")
		if strings.Contains(message, "In function") { // gcc says where before it says what
			message, _, _ = strings.Cut(rest, "\n")
		}
		err = errors.New(message)
	}
	return out, err
}
