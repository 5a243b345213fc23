package tests

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// TestExplorer opens a page in a browser, with a script added that uses it as a reader would.
func TestExplorer(t *testing.T) {
	need(t, "chromium", "chromium")
	dir := t.TempDir()
	page := filepath.Join(dir, "page.html")
	compile := []string{"-O2", "-S", "-o", "-", "testdata/explorer/histogram.c"}
	if run(t, "gocc", compile...) != run(t, "gocc", append(compile, "--explore="+page)...) {
		t.Error("exploring changes the code")
	}
	writeFile(t, page, strings.Replace(readFile(t, page), "<body>", "<body><script>"+readFile(t, "testdata/explorer/reader.js")+"</script>", 1))
	args := strings.Fields("--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking " +
		"--disable-component-update --disable-sync --dump-dom")
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	dom := run(t, "chromium", append(args, "--user-data-dir="+dir, "file://"+page+"#function=histogram&view=graph")...)
	if verdict := regexp.MustCompile(`<body data-verdict="[^"]*"`).FindString(dom); !strings.HasSuffix(verdict, `"passed"`) {
		t.Errorf("the script says %q", verdict)
	}
}
