package tests

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestExplorer(t *testing.T) {
	page := filepath.Join(t.TempDir(), "page.html")
	compile := []string{"-O2", "-S", "-o", "-", "testdata/explorer/histogram.c"}
	if run(t, "gocc", compile...) != run(t, "gocc", append(compile, "--explore="+page)...) {
		t.Error("exploring changes the code")
	}
	browse(t, page, "function=histogram&view=graph", "histogram.js")
}

func TestMovingAboutTheExplorer(t *testing.T) {
	page := filepath.Join(t.TempDir(), "page.html")
	run(t, "gocc", "-O2", "-S", "-o", os.DevNull, "testdata/explorer/histogram.c", "--explore="+page)
	browse(t, page, "function=absent", "moving.js", "--window-size=500,800")
}

func TestExplorerShowsTheWholeProgram(t *testing.T) {
	dir := t.TempDir()
	page := filepath.Join(dir, "page.html")
	run(t, "gocc", "-O2", "-fpoolalloc", "testdata/explorer/lists.c", "testdata/explorer/cons.c", "-o", dir+"/lists", "--explore="+page)
	browse(t, page, "function=main&view=drawing&step=poolalloc", "lists.js")
}

// browse opens a page in a browser, with a script added that uses it as a reader would.
func browse(t *testing.T, page, fragment, script string, more ...string) {
	t.Helper()
	need(t, "chromium", "chromium")
	reader := readFile(t, "testdata/explorer/"+script) + readFile(t, "testdata/explorer/reader.js")
	writeFile(t, page, strings.Replace(readFile(t, page), "<body>", "<body><script>"+reader+"</script>", 1))
	args := strings.Fields("--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking " +
		"--disable-component-update --disable-sync --dump-dom")
	args = append(args, more...)
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	dom := run(t, "chromium", append(args, "--user-data-dir="+t.TempDir(), "file://"+page+"#"+fragment)...)
	if verdict := regexp.MustCompile(`<body data-verdict="[^"]*"`).FindString(dom); !strings.HasSuffix(verdict, `"passed"`) {
		t.Errorf("the script says %q", verdict)
	}
}
