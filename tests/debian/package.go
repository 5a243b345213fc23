package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// A sourcePackage is one of Debian's, with the directory that its files and builds go in.
type sourcePackage struct{ name, dir string }

// profiles leaves out the building of documentation, for the packages that can.
const profiles = "--build-profiles=nodoc"

// run runs a command in dir, and writes its output to w.
func run(ctx context.Context, w io.Writer, dir string, args ...string) error {
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, w, w
	cmd.Env = []string{"PATH=/usr/sbin:/usr/bin:/sbin:/bin", "LC_ALL=C.UTF-8", "DEBIAN_FRONTEND=noninteractive"}
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%s: %w", args[0], errors.Join(ctx.Err(), err))
	}
	return nil
}

// unpack puts a fresh copy of the source in a directory of the given name, and returns its path and the package's version.
func (p sourcePackage) unpack(w io.Writer, name string) (tree, version string, err error) {
	ctx := context.Background()
	if err := run(ctx, w, p.dir, "apt-get", "source", "-q", "--only-source", "--download-only", p.name); err != nil {
		return "", "", err
	}
	descriptions, _ := filepath.Glob(filepath.Join(p.dir, p.name+"_*.dsc"))
	if len(descriptions) != 1 {
		return "", "", fmt.Errorf("%s has %d .dsc files", p.dir, len(descriptions))
	}
	_, version, _ = strings.Cut(strings.TrimSuffix(filepath.Base(descriptions[0]), ".dsc"), "_")
	// The rules write their packages beside the tree.
	parent := filepath.Join(p.dir, name)
	if err := recreate(parent); err != nil {
		return "", "", err
	}
	tree = filepath.Join(parent, p.name)
	return tree, version, run(ctx, w, p.dir, "dpkg-source", "--extract", descriptions[0], tree)
}

// logged calls step with a new log file, which an error then names.
func (p sourcePackage) logged(name string, step func(log io.Writer) (string, error)) (string, error) {
	if err := os.MkdirAll(p.dir, 0o755); err != nil {
		return "", err
	}
	log, err := os.Create(filepath.Join(p.dir, name+".log"))
	if err != nil {
		return "", err
	}
	result, err := step(log)
	if err := errors.Join(err, log.Close()); err != nil {
		return "", fmt.Errorf("%w; see %s", err, log.Name())
	}
	return result, nil
}

// showRules returns the path of the package's rules.
func (p sourcePackage) showRules() (string, error) {
	return p.logged("source", func(log io.Writer) (string, error) {
		tree, _, err := p.unpack(log, "source")
		return filepath.Join(tree, "debian", "rules"), err
	})
}

// build builds and tests the package, and returns a line about that. Only a failure leaves its tree behind.
func (p sourcePackage) build(cc standIn) (string, error) {
	return p.logged(cc.name, func(log io.Writer) (string, error) {
		tree, version, err := p.unpack(log, cc.name)
		if err != nil {
			return "", err
		}
		err = run(context.Background(), log, tree, "apt-get", "build-dep", "-qy", "--arch-only", "--no-install-recommends",
			"--no-remove", "-o", "DPkg::Lock::Timeout=-1", profiles, "./")
		if err != nil {
			return "", err
		}
		start := time.Now()
		if err := runRules(log, tree, cc); err != nil {
			return "", err
		}
		count, err := countObjects(tree, cc.ident, start)
		if err != nil {
			return "", err
		}
		summary := fmt.Sprintf("%s, %d binary files from %s, %v", version, count, cc.name, time.Since(start).Round(time.Second))
		return summary, os.RemoveAll(filepath.Dir(tree))
	})
}

// runRules runs dpkg-buildpackage as the user nobody. It has a network of its own, which is only a loopback,
// and process numbers of its own, so that whatever it starts ends with it.
func runRules(log io.Writer, tree string, cc standIn) error {
	ctx, cancel := context.WithTimeout(context.Background(), *limit)
	defer cancel()
	if err := run(ctx, log, tree, "chown", "-R", "nobody:nogroup", ".."); err != nil {
		return err
	}
	return run(ctx, log, tree, "unshare", "--net", "--pid", "--mount-proc", "--kill-child",
		"sh", "-c", `ip link set lo up && "$@"`, "sh",
		"setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups",
		"env", "PATH="+cc.dir+":/usr/bin:/bin", "HOME=/nonexistent", "DEB_BUILD_OPTIONS=nodoc",
		"dpkg-buildpackage", "--build=any", "--no-sign", "--no-pre-clean", "--jobs=1", "--compression-level=1", profiles)
}
