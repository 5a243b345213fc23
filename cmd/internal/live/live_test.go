package live

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"os"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"gocc/cmd/driver"
	"gocc/cmd/internal/flags"
	"gocc/midend"
)

func TestMain(m *testing.M) {
	if os.Args[0] == CompilerName {
		os.Exit(driver.CC(os.Args[1:]))
	}
	os.Exit(m.Run())
}

const (
	savedSource = "#include \"answer.h\"\nint main(void) { return ANSWER; }\n"
	plainSource = "int f(int x) { return x; }"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// start serves src/main.c from a new directory, in which the test must leave nothing else.
func start(t *testing.T) *server {
	t.Chdir(t.TempDir())
	check(t, os.Mkdir("src", 0o777))
	check(t, os.WriteFile("src/main.c", []byte(savedSource), 0o666))
	check(t, os.WriteFile("src/answer.h", []byte("#define ANSWER 42\n"), 0o666))
	o, err := parseCommandLine([]string{"src/main.c"})
	check(t, err)
	listener, s, err := listen(o)
	check(t, err)
	if ip := listener.Addr().(*net.TCPAddr).IP; !ip.IsLoopback() {
		t.Fatalf("the server listens on %v", ip)
	}
	go func() { _ = http.Serve(listener, s.handler()) }()
	t.Cleanup(func() {
		check(t, listener.Close())
		if entries, _ := os.ReadDir("."); len(entries) != 1 {
			t.Errorf("files have been written: %v", entries)
		}
		if text, _ := os.ReadFile("src/main.c"); string(text) != savedSource {
			t.Errorf("the source has been changed to %q", text)
		}
	})
	return s
}

// send makes a request, which change may alter, and returns the response and its body.
func send(t *testing.T, method, address string, body any, change func(*http.Request)) (*http.Response, []byte) {
	t.Helper()
	encoded, err := json.Marshal(body)
	check(t, err)
	request, err := http.NewRequestWithContext(t.Context(), method, address, bytes.NewReader(encoded))
	check(t, err)
	if change != nil {
		change(request)
	}
	response, err := http.DefaultClient.Do(request)
	check(t, err)
	text, err := io.ReadAll(response.Body)
	check(t, cmp.Or(err, response.Body.Close()))
	return response, text
}

func post(t *testing.T, s *server, e edit) (result outcome) {
	t.Helper()
	_, text := send(t, "POST", s.address()+"compile", e, nil)
	check(t, json.Unmarshal(text, &result))
	return result
}

func TestAnEditStandsForTheFile(t *testing.T) {
	result := post(t, start(t), edit{Source: savedSource + "int added(void) { int spare; return VALUE; }\n", Flags: "-Wall -D 'VALUE=1 + 2'"})
	if !bytes.Contains(result.Data, []byte(`"name":"added"`)) || !strings.HasPrefix(result.Messages, "src/main.c:3:23: warning: unused variable") {
		t.Errorf("got %.200s with the messages %s", result.Data, result.Messages)
	}
}

func TestOnlyItsOwnPageIsAnswered(t *testing.T) {
	s := start(t)
	withPath := func(token string) func(*http.Request) {
		return func(r *http.Request) { r.URL.Path = strings.Replace(r.URL.Path, "/"+s.token, token, 1) }
	}
	withHost := func(host string) func(*http.Request) { return func(r *http.Request) { r.Host = host } }
	for name, test := range map[string]struct {
		change func(*http.Request)
		want   int
	}{
		"as printed":      {nil, http.StatusOK},
		"as localhost":    {withHost("localhost:" + s.boundPort), http.StatusOK},
		"no token":        {withPath(""), http.StatusForbidden},
		"another token":   {withPath("/" + strings.Repeat("A", len(s.token))), http.StatusForbidden},
		"part of a token": {withPath("/" + s.token[:len(s.token)-1]), http.StatusForbidden},
		"another host":    {withHost("rebound.invalid:" + s.boundPort), http.StatusForbidden},
		"another port":    {withHost("127.0.0.1:1"), http.StatusForbidden},
	} {
		for path, method := range map[string]string{"": "GET", "start": "GET", "compile": "POST"} {
			if response, _ := send(t, method, s.address()+path, edit{}, test.change); response.StatusCode != test.want {
				t.Errorf("%s, %s /%s: got %s, want %d", name, method, path, response.Status, test.want)
			}
		}
	}

	fromElsewhere := func(r *http.Request) { r.Header.Set("Origin", "http://elsewhere.invalid") }
	if response, _ := send(t, "POST", s.address()+"compile", edit{}, fromElsewhere); response.StatusCode != http.StatusForbidden {
		t.Errorf("another site's page gets %s", response.Status)
	}
	if response, _ := send(t, "GET", s.address(), nil, nil); !strings.Contains(response.Header.Get("Content-Security-Policy"), "frame-ancestors 'none'") {
		t.Error("another site could frame the page")
	}
	if other := start(t); other.token == s.token {
		t.Error("two servers have the same token")
	}
}

func TestFlagsThatLoadOrWriteAreRefused(t *testing.T) {
	s := start(t)
	response := t.TempDir() + "/flags"
	check(t, os.WriteFile(response, []byte("-MD -MF written"), 0o666))
	for _, given := range []string{
		"-fpass-plugin=x.so", "-o written", "-c", "-MD", "-MF written", "-MJ written", "-save-temps", "--explore=written", "--coverage", "-ftest-coverage",
		"-Wp,-MD,written", "-Wa,-a=written", "-Wl,-Map=written", "-W -Wp,-MD,written", "-Xpreprocessor -MD", "-Xclang -load",
		"-mllvm -passes=dot-cfg", "-mllvm-passes=dot-cfg", "-B.", "--config=" + response, "-specs=" + response, "@" + response, "other.c", "-D '' -O2",
	} {
		if result := post(t, s, edit{Source: plainSource, Flags: given}); result.Data != nil || !strings.Contains(result.Messages, "lists the flags that the page takes") {
			t.Errorf("%s is not refused: %s", given, result.Messages)
		}
		if _, err := parseCommandLine(append([]string{"src/main.c"}, flags.SplitWords(given)...)); err == nil {
			t.Errorf("the command line takes %s", given)
		}
	}
	// A value stays a value, whatever it looks like.
	for _, given := range []string{"-I -save-temps", "-I@" + response, "-Rpass -MD"} {
		if result := post(t, s, edit{Source: plainSource, Flags: given}); result.Data == nil {
			t.Errorf("%s: %s", given, result.Messages)
		}
	}
}

func TestGoccTakesEveryAllowedFlag(t *testing.T) {
	s := start(t)
	values := strings.NewReplacer("[LEVEL]", "2", "NAME=BODY", "A=1", "[NAME]", "all", "NAMES", "f", "std=NAME", "std=c11", "WHEN", "off", "CHECKS", "undefined",
		"CPU", "skylake", "BITS", "256", "sse[N]", "sse4.2", "[N]", "2", "FEATURE", "avx")
	for _, row := range allowedFlags(nil) {
		given := values.Replace(strings.Join(row.Spellings(), " "))
		if result := post(t, s, edit{Source: plainSource, Flags: given}); result.Data == nil {
			t.Errorf("%s: %s", given, result.Messages)
		}
	}
}

// A pass that is added later, and writes a file, fails this test until it is refused.
func TestNoPassWritesAFile(t *testing.T) {
	s := start(t)
	namesFile := regexp.MustCompile(`FILE|\.dot\b|^dot-`)
	pb := midend.NewPassBuilder(midend.Options{})
	parses := func(name string) bool { // as it stands, with no parameters
		_, err := pb.ParsePipeline(name)
		return err == nil
	}
	var allowed []string
	for _, info := range pb.Passes() {
		switch {
		case namesFile.MatchString(info.Name + " " + info.Description):
			result := post(t, s, edit{Source: plainSource, Pipeline: "mem2reg, " + info.Name})
			if !strings.Contains(result.Messages, "uses files") {
				t.Errorf("%s is not refused: %s", info.Name, result.Messages)
			}
		case parses(info.Name):
			allowed = append(allowed, info.Name)
		}
	}
	if result := post(t, s, edit{Source: plainSource, Pipeline: strings.Join(allowed, ",")}); result.Data == nil {
		t.Error(result.Messages)
	}
}

func TestTheProgramIsNotRun(t *testing.T) {
	const source = `#include <stdio.h>
__attribute__((constructor)) void early(void) { fopen("ran-early", "w"); }
int main(void) { fopen("ran", "w"); }`
	if result := post(t, start(t), edit{Source: source, Flags: "-O2"}); result.Data == nil {
		t.Error(result.Messages)
	}
}

func TestAnAbandonedCompileEnds(t *testing.T) {
	// The compiler waits for a header that is a pipe, until it is stopped.
	header := t.TempDir() + "/pipe.h"
	check(t, syscall.Mkfifo(header, 0o666))
	ctx, abandon := context.WithCancel(t.Context())
	done := make(chan outcome)
	go func() { done <- edit{Source: `#include "` + header + `"`}.compile(ctx, "main.c") }()
	writer, err := os.OpenFile(header, os.O_WRONLY, 0) // returns once the compiler has opened it
	check(t, err)
	abandon()
	if result := <-done; result.Data != nil {
		t.Error("the compile went on")
	}
	check(t, writer.Close())
}
