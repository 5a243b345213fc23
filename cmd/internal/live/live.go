// Package live is gocc-explore: a server of the explorer's page, which compiles
// the source again whenever it is edited there. It is apart from the driver so
// that gocc itself links no HTTP server.
package live

import (
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"strconv"

	"gocc/cmd/internal/flags"
	"gocc/cmd/internal/release"
	"gocc/cmd/internal/toolchain"
)

// Main runs gocc-explore until it is interrupted, and returns its exit status.
// The program must act as gocc when it is run under [CompilerName].
func Main(args []string) int {
	err := run(args)
	if errors.Is(err, errAnswered) {
		return 0
	}
	fmt.Fprintln(os.Stderr, "gocc-explore: error:", err)
	return 1
}

// errAnswered stops the command once a flag such as --help has been answered.
var errAnswered = errors.New("answered")

func run(args []string) error {
	o, err := parseCommandLine(args)
	if err != nil {
		return err
	}
	listener, s, err := listen(o)
	if err != nil {
		return err
	}
	fmt.Println(s.address())
	return http.Serve(listener, s.handler())
}

// listen opens a port that only this machine can reach.
func listen(o *options) (net.Listener, *server, error) {
	listener, err := net.Listen("tcp", net.JoinHostPort(loopback, strconv.Itoa(o.port)))
	if err != nil {
		return nil, nil, err
	}
	port := strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
	return listener, &server{options: o, boundPort: port, token: rand.Text()}, nil
}

// options are the command line, which says what the page starts with.
type options struct {
	file      string
	flags     []string
	pipelines []string
	port      int
}

func parseCommandLine(args []string) (*options, error) {
	o := new(options)
	if err := o.command().Parse(args); err != nil {
		return nil, err
	}
	if o.file == "" {
		return nil, errors.New("name the C file to explore")
	}
	if len(o.pipelines) > 2 {
		return nil, errors.New("the page has room for two pipelines")
	}
	for _, pipeline := range o.pipelines {
		if err := checkPipeline(pipeline); err != nil {
			return nil, err
		}
	}
	_, err := toolchain.ReadFile(o.file)
	return o, err
}

func (o *options) command() *flags.Command {
	c := &flags.Command{
		Name:    "gocc-explore",
		Summary: "watch gocc compile a C file as you edit it",
		Usage:   "[options] file",
		Description: "gocc-explore prints the address of a web page, which it serves to this machine alone. The page shows what each pass " +
			"does to the file, and its source, flags and pipeline can be edited there. Nothing is saved, and the program is never run.",
		Operand: o.setFile,
	}
	answer := func(text func() string) func(_, _ string) error {
		return func(_, _ string) error {
			fmt.Print(text())
			return errAnswered
		}
	}
	c.Sections = []flags.Section{
		{Title: "General", Flags: []flags.Flag{
			flags.List("-passes=<PIPELINE>", "Start with PIPELINE in place of the one that -O chooses. A second is compared with the first.", &o.pipelines),
			flags.Int("--port=<N>", "Listen on port N; the default is any that is free.", &o.port, 0),
			flags.New("--help", "Print this help.", answer(c.Help)),
			flags.New("--manual", "Print the manual page, in roff.", answer(c.Manual)),
			flags.New("--version", "Print the version.", answer(func() string { return c.Name + " " + release.Version + "\n" })),
		}},
		{Title: "Flags of gocc, here or on the page", Flags: allowedFlags(&o.flags)},
	}
	return c
}

func (o *options) setFile(name string) error {
	if name == "-" {
		return errors.New("the source must be a file, not standard input")
	}
	if o.file != "" {
		return fmt.Errorf("one file is explored at a time, not both '%s' and '%s'", o.file, name)
	}
	o.file = name
	return nil
}
