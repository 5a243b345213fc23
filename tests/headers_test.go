package tests

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

// TestLibraryHeaders includes each header of the C library on its own, plainly and
// with its extensions. gocc may refuse only those that clang refuses too.
func TestLibraryHeaders(t *testing.T) {
	need(t, "dpkg-query", "dpkg")
	need(t, "clang-22", "clang-22")
	listing, err := exec.Command("dpkg-query", "-L", "libc6-dev").Output()
	if err != nil {
		t.Fatal(err)
	}
	headers := regexp.MustCompile(`(?m)^/usr/include/(?:x86_64-linux-gnu/)?(.*\.h)$`).FindAllStringSubmatch(string(listing), -1)
	if len(headers) == 0 {
		t.Fatal("libc6-dev lists no header")
	}
	for _, flags := range []string{"-O0", "-O2 -D_GNU_SOURCE -D_FORTIFY_SOURCE=2"} {
		t.Run(flags, func(t *testing.T) {
			t.Parallel()
			for _, header := range headers {
				if strings.HasPrefix(header[1], "bits/") { // a part of another
					continue
				}
				check := func(compiler string) ([]byte, error) {
					cmd := exec.Command(compiler, append(strings.Fields(flags), "-fsyntax-only", "-x", "c", "-")...)
					cmd.Stdin = strings.NewReader("#include <" + header[1] + ">\n")
					return cmd.CombinedOutput()
				}
				if out, err := check("gocc"); err != nil {
					if _, err := check("clang-22"); err == nil {
						t.Errorf("%s:\n%s", header[1], out)
					}
				}
			}
		})
	}
}
