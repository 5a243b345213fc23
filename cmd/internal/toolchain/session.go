package toolchain

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"unsafe"
)

// A Session runs programs and creates files for one command. Closing it, or an
// interrupt, ends the programs and removes temporary files and unfinished
// outputs. It is safe for concurrent use.
type Session struct {
	Trace  io.Writer // if set, each command is shown here
	DryRun bool      // commands are shown, but not run

	mu         sync.Mutex
	running    map[*os.Process]func() error // waits for the process to end
	unfinished map[string]bool
	reserved   map[string]string // for each path, what it is kept for
	tempDir    string
	temps      int
	signals    chan os.Signal
	unheeded   chan os.Signal
}

// NewSession returns a session that handles interrupts until it is closed.
func NewSession() *Session {
	s := &Session{running: map[*os.Process]func() error{}, unfinished: map[string]bool{}, reserved: map[string]string{}, signals: make(chan os.Signal, 1)}
	for _, sig := range []os.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(sig) {
			signal.Notify(s.signals, sig)
		}
	}
	// A write to a closed pipe then fails like any other, instead of ending the process before it has cleaned up.
	s.unheeded = make(chan os.Signal, 1)
	signal.Notify(s.unheeded, syscall.SIGPIPE)
	go s.dieOnSignal()
	return s
}

// dieOnSignal cleans up and then dies of the same signal, which is how make
// and the shell know to stop. It keeps the lock, so nothing new can start.
func (s *Session) dieOnSignal() {
	sig, ok := <-s.signals
	if !ok {
		return
	}
	s.mu.Lock()
	s.cleanUp()
	signal.Reset(sig)
	if err := syscall.Kill(os.Getpid(), sig.(syscall.Signal)); err != nil {
		os.Exit(1)
	}
}

// Close ends the session.
func (s *Session) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.cleanUp()
	signal.Stop(s.unheeded)
	signal.Stop(s.signals)
	close(s.signals)
}

// cleanUp does what it can; there is nobody left to tell of a failure.
func (s *Session) cleanUp() {
	for process, wait := range s.running {
		_ = process.Kill()
		_ = wait()
	}
	for path := range s.unfinished {
		// An output such as /dev/null is not ours to remove.
		if info, err := os.Lstat(path); err == nil && info.Mode().IsRegular() {
			_ = os.Remove(path)
		}
	}
	if s.tempDir != "" {
		_ = os.RemoveAll(s.tempDir)
	}
}

// TempFile returns an unused path that ends in name.
func (s *Session) TempFile(name string) (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.tempDir == "" {
		dir, err := os.MkdirTemp("", "gocc-")
		if err != nil {
			return "", fmt.Errorf("cannot create a temporary directory: %w", err)
		}
		s.tempDir = dir
	}
	s.temps++
	return filepath.Join(s.tempDir, fmt.Sprint(s.temps, "-", filepath.Base(name))), nil
}

// Reserve makes it an error to produce the file at path, by any name, except through the function that it returns.
// It must be called before the session is shared.
func (s *Session) Reserve(path, purpose string) func(write func(io.Writer) error) error {
	s.reserved[path] = purpose
	return func(write func(io.Writer) error) error { return s.writeFile(path, write) }
}

func (s *Session) checkReserved(path string) error {
	for reserved, purpose := range s.reserved {
		// A file that does not exist yet is known by its directory and its name.
		if sameFile(path, reserved) || filepath.Base(path) == filepath.Base(reserved) && sameFile(filepath.Dir(path), filepath.Dir(reserved)) {
			return fmt.Errorf("an output and %s both name '%s'", purpose, reserved)
		}
	}
	return nil
}

// sameFile reports whether two paths lead to one file or directory.
func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// Produce calls create, which makes the file at path. The file is removed in
// the end unless create succeeds.
func (s *Session) Produce(path string, create func() error) error {
	if err := s.checkReserved(path); err != nil {
		return err
	}
	return s.produce(path, create)
}

func (s *Session) produce(path string, create func() error) error {
	if s.DryRun {
		return create()
	}
	s.mu.Lock()
	s.unfinished[path] = true
	s.mu.Unlock()
	if err := create(); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.unfinished, path)
	return nil
}

// Replace is like Produce, but has create make a draft beside path, which takes its place if all goes well.
// Otherwise what was at path stays. So even if this process is killed, and the program
// that it started runs on, make finds no file that is new and incomplete.
func (s *Session) Replace(path string, create func(draft string) error) error {
	if err := s.checkReserved(path); err != nil {
		return err
	}
	draft, ok := s.newDraft(path)
	if !ok {
		return s.produce(path, func() error { return create(path) })
	}
	return s.produce(draft, func() error {
		if err := create(draft); err != nil {
			return err
		}
		if s.Trace != nil {
			if _, err := fmt.Fprintln(s.Trace, "", QuoteCommand([]string{"mv", draft, path})); err != nil {
				return err
			}
		}
		return os.Rename(draft, path)
	})
}

// newDraft makes an empty file beside path. It does not for a device or a link, which must be written through.
func (s *Session) newDraft(path string) (draft string, ok bool) {
	if info, err := os.Lstat(path); s.DryRun || err == nil && !info.Mode().IsRegular() {
		return "", false
	}
	dir, _ := filepath.Split(path)
	draft = fmt.Sprintf("%s.gocc-%x.tmp", dir, rand.Uint64())
	s.mu.Lock()
	defer s.mu.Unlock()
	s.unfinished[draft] = true
	return draft, os.WriteFile(draft, nil, 0o666) == nil
}

// WriteFile produces the file at path, or standard output if that is "-".
func (s *Session) WriteFile(path string, write func(io.Writer) error) error {
	if err := s.checkReserved(path); err != nil {
		return err
	}
	return s.writeFile(path, write)
}

func (s *Session) writeFile(path string, write func(io.Writer) error) error {
	switch {
	case s.DryRun:
		return nil
	case path == "-":
		return writeTo(os.Stdout, "standard output", write)
	}
	s.mu.Lock()
	f, err := os.Create(path)
	if err == nil {
		s.unfinished[path] = true
	}
	s.mu.Unlock()
	if err != nil {
		return describe("open output file", "'"+path+"'", err)
	}
	return s.produce(path, func() error {
		err := writeTo(f, "'"+path+"'", write)
		return cmp.Or(err, describe("write to", "'"+path+"'", f.Close()))
	})
}

// writeTo calls write, and tells the failure of f from those that write meets elsewhere.
func writeTo(f *os.File, what string, write func(io.Writer) error) error {
	w := &watchedWriter{Writer: f}
	err := write(w)
	return cmp.Or(describe("write to", what, w.err), err)
}

// describe rewords a file system's error, and passes any other through.
func describe(action, what string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("cannot %s %s: %w", action, what, pathErr.Err)
	}
	return err
}

// ReadFile returns the text of the file at path, or of standard input if that is "-".
func ReadFile(path string) (string, error) {
	var data []byte
	var err error
	if path == "-" {
		data, err = io.ReadAll(os.Stdin)
	} else {
		data, err = os.ReadFile(path)
	}
	// Nothing else has the bytes, so they need no copy to stay as they are.
	return unsafe.String(unsafe.SliceData(data), len(data)), describe("read", "'"+path+"'", err)
}

// A Command is a program to run.
type Command struct {
	Args           []string
	Stdout, Stderr io.Writer
	// Feed, if set, writes the program's standard input while it runs. If it
	// fails the program is killed, so that it does not act on half its input.
	Feed func(io.Writer) error
}

// Run runs a program to its end.
func (s *Session) Run(c Command) (err error) {
	if s.Trace != nil {
		if _, err := fmt.Fprintln(s.Trace, "", QuoteCommand(c.Args)); err != nil || s.DryRun {
			return err
		}
	}
	cmd := exec.Command(c.Args[0], c.Args[1:]...)
	cmd.Stdout, cmd.Stderr = c.Stdout, c.Stderr
	var stdin io.WriteCloser
	if c.Feed != nil {
		if stdin, err = cmd.StdinPipe(); err != nil {
			return err
		}
	}
	wait, err := s.start(cmd)
	if err != nil {
		return fmt.Errorf("cannot run '%s': %w", c.Args[0], err)
	}
	if c.Feed != nil {
		// If the program has stopped reading, its own failure is the one to report.
		pipe := &watchedWriter{Writer: stdin}
		if err := c.Feed(pipe); err != nil && pipe.err == nil {
			_ = cmd.Process.Kill() // it may have ended already
			_ = wait()
			return err
		}
		_ = stdin.Close() // Wait closes it too
	}
	if err := wait(); err != nil {
		return fmt.Errorf("%s failed (%w)", filepath.Base(c.Args[0]), err)
	}
	return nil
}

// A watchedWriter remembers that a write has failed, whatever its user makes of the error.
type watchedWriter struct {
	io.Writer
	err error
}

func (w *watchedWriter) Write(data []byte) (int, error) {
	n, err := w.Writer.Write(data)
	w.err = cmp.Or(w.err, err)
	return n, err
}

func (s *Session) start(cmd *exec.Cmd) (wait func() error, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	waitOnce := sync.OnceValue(cmd.Wait)
	s.running[cmd.Process] = waitOnce
	return func() error {
		result := waitOnce()
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.running, cmd.Process)
		return result
	}, nil
}

// QuoteCommand returns args as they would be typed at a shell.
func QuoteCommand(args []string) string {
	quoted := make([]string, len(args))
	for i, arg := range args {
		if quoted[i] = arg; arg == "" || strings.ContainsAny(arg, " \t\n\"'\\$`*?[]()<>|&;#~") {
			quoted[i] = "'" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}
