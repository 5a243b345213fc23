// Package browser drives Chromium or Firefox, without a window, for tests. Both
// speak WebDriver BiDi (https://www.w3.org/TR/webdriver-bidi/), so clicks and keys are real ones.
package browser

import (
	"bufio"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"syscall"
	"testing"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

// A Kind is a make of browser.
type Kind struct {
	Name             string
	Program, Package string // what it needs, and the Debian package that has it

	// launch returns the program's arguments and the capabilities to ask for, given an empty directory for the profile.
	// No name is ever resolved, so a browser's own services reach nothing.
	launch func(t testing.TB, profile string) ([]string, object)
	// announcement matches the line in which the program tells its port.
	announcement *regexp.Regexp
}

type object = map[string]any

// Kinds are the browsers that the tests run in.
var Kinds = []Kind{
	{"Chromium", "chromedriver", "chromium-driver", launchChromium, regexp.MustCompile(`successfully on port (\d+)`)},
	{"Firefox", "firefox-esr", "firefox-esr", launchFirefox, regexp.MustCompile(`BiDi listening on ws://127.0.0.1:(\d+)`)},
}

func launchChromium(_ testing.TB, profile string) ([]string, object) {
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--disable-component-update", "--user-data-dir=" + profile,
		"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	return []string{"--port=0"}, object{"goog:chromeOptions": object{"args": args}}
}

func launchFirefox(t testing.TB, profile string) ([]string, object) {
	check(t, os.WriteFile(filepath.Join(profile, "user.js"), []byte(`user_pref("network.dns.disabled", true);`), 0o666))
	return []string{"--headless", "--no-remote", "--profile", profile, "--remote-debugging-port=0"}, object{}
}

// A Browser is one that is running.
type Browser struct {
	socket *websocket.Conn
	calls  int
	faults []string // what pages have thrown or logged as errors
}

// Start starts a browser, which ends with the test.
func (k Kind) Start(t testing.TB) *Browser {
	home := t.TempDir()
	args, capabilities := k.launch(t, t.TempDir())
	cmd := exec.Command(k.Program, args...)
	cmd.Env = append(os.Environ(), "HOME="+home)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // so that its helpers can be ended with it
	output, err := cmd.StdoutPipe()
	check(t, err)
	cmd.Stderr = cmd.Stdout
	check(t, cmd.Start())
	drained := make(chan struct{})
	t.Cleanup(func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		<-drained // every process has let go of the pipe, so none is still writing to the profile
		_ = cmd.Wait()
	})
	port := k.readPort(output)
	go func() {
		_, _ = io.Copy(io.Discard, output)
		close(drained)
	}()
	if port == "" {
		t.Fatalf("%s ended without naming a port", k.Program)
	}

	socket, _, err := websocket.Dial(t.Context(), "ws://127.0.0.1:"+port+"/session", nil)
	check(t, err)
	socket.SetReadLimit(-1)
	b := &Browser{socket: socket}
	b.call(t, "session.new", object{"capabilities": object{"alwaysMatch": capabilities}}, nil)
	b.call(t, "session.subscribe", object{"events": []string{"log.entryAdded"}}, nil)
	return b
}

func (k Kind) readPort(output io.Reader) string {
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if match := k.announcement.FindStringSubmatch(lines.Text()); match != nil {
			return match[1]
		}
	}
	return ""
}

// call sends a command, and stores its result unless that is nil.
func (b *Browser) call(t testing.TB, method string, params object, result any) {
	t.Helper()
	b.calls++
	check(t, wsjson.Write(t.Context(), b.socket, object{"id": b.calls, "method": method, "params": params}))
	for {
		var message struct {
			Type, Message string
			Result        json.RawMessage
			Params        struct{ Level, Text string }
		}
		check(t, wsjson.Read(t.Context(), b.socket, &message))
		switch message.Type {
		case "error":
			t.Fatalf("%s: %s", method, message.Message)
		case "success":
			if result != nil {
				check(t, json.Unmarshal(message.Result, result))
			}
			return
		}
		if message.Params.Level == "error" {
			b.faults = append(b.faults, message.Params.Text)
		}
	}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
