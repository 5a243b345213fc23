package tests

import (
	"bufio"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"gocc/tests/internal/browser"
)

// buildExplorer returns the path of gocc-explore, which is not in the test binary as the other commands are.
func buildExplorer(t testing.TB) string {
	program := filepath.Join(t.TempDir(), "gocc-explore")
	run(t, "go", "build", "-o", program, "gocc/cmd/gocc-explore")
	return program
}

// serve starts gocc-explore for as long as the test lasts, and returns its address.
func serve(t testing.TB, args ...string) string {
	cmd := exec.CommandContext(t.Context(), buildExplorer(t), args...)
	output, err := cmd.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Wait() })
	address, err := bufio.NewReader(output).ReadString('\n')
	if err != nil {
		t.Fatal(err)
	}
	return strings.TrimSpace(address)
}

const isUpToDate = `document.body.ariaBusy === 'false'`

func TestLiveExplorer(t *testing.T) {
	address := serve(t, "-O2", "-Wall", "testdata/explorer/histogram.c")
	inBrowsers(t, []visit{
		{"edit", address + "#function=histogram&step=asm-printer", 1500, 850, editTheSource},
		{"diagnostics", address, 1500, 850, seeDiagnostics},
		{"flags", address, 1500, 850, editTheFlags},
		{"two-pipelines", address, 1500, 850, compareTwoPipelines},
		{"live-telephone", address, 390, 800, editOnATelephone},
	})
}

func editTheSource(p *browser.Page) {
	p.Expect("the page starts with the file and the flags", isUpToDate+` && one('#source').value.includes('clamp') && one('#flags').value === '-O2 -Wall'`)
	p.Replace("#source", "return clipped;", "return clipped + 4321;"+browser.Up+browser.Left)
	p.Expect("the edit is in the same view, which its keys have not moved",
		withEveryRow+isUpToDate+` && `+showing("histogram", "asm-printer", "diff")+` && text('#view').includes('4321')`)
	p.Expect("the editor keeps the focus", `document.activeElement.id === 'source'`)
	p.Replace("#source", "", "int x;")
	p.Expect("a file may have no function", `text('#view').includes('no function')`)
	p.Type(" int f(void) { return x; }")
	p.Expect("a new one is shown", showing("f", "input", "diff"))
}

func seeDiagnostics(p *browser.Page) {
	p.Expect("the page is ready", isUpToDate+` && text('#messages') === ''`)
	p.Replace("#source", "int clipped = 0;", "int clipped = 0, spare;")
	p.Expect("a warning is on its line", isUpToDate+` && one('#marks .warning').dataset.line === '9' && text('#marks u') === 'spare' && !one('.stale')`)
	p.Replace("#source", "level > 255", "levle > 255")
	p.Expect("an error is on its line", isUpToDate+` && text('#marks .error u') === 'levle' && text('#marks .error i').includes('undeclared')`)
	p.Expect("it is drawn level with that line", `Math.abs(box('#marks .error').top - box('#source').top - 12 * box('#marks .error').height) < 2`)
	p.Expect("the last good result stays, faded", `one('.stale') && text('#view').includes('%spare')`)
	p.Click(`one('#messages .error')`)
	p.Expect("the message leads to its place", `document.activeElement.id === 'source' && one('#source').value.startsWith('levle', one('#source').selectionStart)`)
}

func editTheFlags(p *browser.Page) {
	p.Expect("the page is ready", isUpToDate+` && `+listedPass("inline"))
	p.Replace("#flags", "", "-fpass-plugin=x.so")
	p.Expect("a flag is refused", isUpToDate+` && text('#messages').includes("unknown argument '-fpass-plugin=x.so'")`)
	p.Replace("#flags", "", "-O0"+browser.Enter)
	p.Expect("the level is changed", isUpToDate+` && text('#messages') === '' && !`+listedPass("inline"))
}

func compareTwoPipelines(p *browser.Page) {
	p.Expect("one pipeline has nothing to compare", isUpToDate+` && !`+tab("compare"))
	p.Replace(`[aria-label="Pipeline B"]`, "", "mem2rag")
	p.Expect("a mistake in the second is reported", isUpToDate+` && /mem2rag.*pipeline B/.test(text('#messages'))`)
	p.Replace(`[aria-label="Pipeline B"]`, "rag", "reg")
	p.Click(tab("compare"))
	p.Expect("only the second still calls clamp", withEveryRow+`/call .*@clamp/.test(text('.added')) && !text('.removed').includes('clamp')`)
	p.Expect("IR and assembly are both compared", `/A: IR.*\nB: IR.*\nA: assembly.*\nB: assembly/.test(text('.title'))`)
	p.Click(`one('[name="shown"][value="1"]')`)
	p.Expect("the second's passes can be followed", listedPass("mem2reg")+` && !`+listedPass("inline")+` && `+tab("compare")+`.ariaCurrent === 'true'`)
}

func editOnATelephone(p *browser.Page) {
	p.Expect("the editor and the view have the window's width",
		isUpToDate+` && document.documentElement.scrollWidth <= 390 && box('#sheet').width > 360 && box('#view').width > 360`)
	p.Expect("a result does not scroll the editor away", `scrollY === 0`)
}

// BenchmarkLiveEdit times an edit to a file of a hundred lines, from the key until the page shows its result.
func BenchmarkLiveEdit(b *testing.B) {
	var c strings.Builder
	c.WriteString("#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\nint first(void) { return 0; }\n")
	for i := range 12 {
		fmt.Fprintf(&c, `long sum%d(const int *a, int n) {
	long sum = 0;
	for (int i = 0; i < n; i++)
		if (a[i] > %[1]d)
			sum += a[i];
	printf("%%ld\n", sum);
	return sum;
}
`, i)
	}
	address := serve(b, "-O2", writeFile(b, filepath.Join(b.TempDir(), "hundred.c"), c.String()))
	for _, kind := range browser.Kinds {
		b.Run(kind.Name, func(b *testing.B) {
			need(b, kind.Program, kind.Package)
			p := kind.Start(b).Open(b, address+"#function=first", 1500, 850)
			p.Expect("the page is ready", isUpToDate)
			for digit := 0; b.Loop(); digit = 1 - digit {
				p.Replace("#source", fmt.Sprint(digit), fmt.Sprint(1-digit))
				p.Expect("the edit is shown", fmt.Sprintf(`%s && text('#view').includes('ret i32 %d')`, isUpToDate, 1-digit))
			}
		})
	}
}
