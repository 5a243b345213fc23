// Debian builds and tests Debian's source packages by their own rules, with gocc in the place of the C compiler.
//
//	go run ./tests/debian [-cc clang-22] [-fetch] PACKAGE...
//
// It runs as root, on a Debian system that has deb-src lines and may be changed: it installs each
// package's build dependencies. The rules run as the user nobody, with no network but their own loopback.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

var (
	compiler  = flag.String("cc", "", "the compiler to build with; the default is gocc, built from this checkout")
	workDir   = flag.String("work", filepath.Join(os.TempDir(), "gocc-debian"), "where sources, logs and failed builds are kept")
	onlyFetch = flag.Bool("fetch", false, "only get the sources, so that debian/rules can be read before it is run")
	limit     = flag.Duration("timeout", 30*time.Minute, "the time that one package may take")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	if flag.NArg() == 0 {
		log.Fatal("usage: go run ./tests/debian [flags] PACKAGE...")
	}
	work, err := filepath.Abs(*workDir)
	if err != nil {
		log.Fatal(err)
	}
	try := sourcePackage.showRules
	if !*onlyFetch {
		cc, err := installCompiler(work, *compiler)
		if err != nil {
			log.Fatal(err)
		}
		try = func(p sourcePackage) (string, error) { return p.build(cc) }
	}
	failed := 0
	for _, name := range flag.Args() {
		verdict := "ok  "
		detail, err := try(sourcePackage{name, filepath.Join(work, "packages", name)})
		if err != nil {
			verdict, detail = "FAIL", err.Error()
			failed++
		}
		fmt.Printf("%s %s: %s\n", verdict, name, detail)
	}
	fmt.Printf("%d passed, %d failed\n", flag.NArg()-failed, failed)
	if failed > 0 {
		os.Exit(1)
	}
}

// A standIn is the compiler under test, under the names by which packages call the system's.
type standIn struct {
	name string
	dir  string // to put first on PATH
	// ident is what it writes to the .comment section of an object.
	ident string
}

// installCompiler makes the stand-in for a compiler, or for gocc if none is named.
func installCompiler(work, path string) (cc standIn, err error) {
	if path == "" {
		path = filepath.Join(work, "gocc")
		if out, err := exec.Command("go", "build", "-o", path, "gocc/cmd/gocc").CombinedOutput(); err != nil {
			return cc, fmt.Errorf("go build: %w\n%s", err, out)
		}
	}
	if path, err = exec.LookPath(path); err != nil {
		return cc, err
	}
	if path, err = filepath.Abs(path); err != nil {
		return cc, err
	}
	cc.name = filepath.Base(path)
	cc.dir = filepath.Join(work, "bin", cc.name)
	if err := recreate(cc.dir); err != nil {
		return cc, err
	}
	for _, name := range []string{"cc", "gcc", "x86_64-linux-gnu-gcc"} {
		if err := os.Symlink(path, filepath.Join(cc.dir, name)); err != nil {
			return cc, err
		}
	}
	cc.ident, err = identOf(path, cc.dir)
	return cc, err
}

// recreate makes dir an empty directory.
func recreate(dir string) error {
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	return os.MkdirAll(dir, 0o755)
}
