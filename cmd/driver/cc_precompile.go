package driver

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gocc/cmd/internal/toolchain"
	"gocc/frontend"
)

// A precompiled header only lists the files that it was made from, one to a line, and they are read again
// at each use. That means the same as restoring a compiler's state, and it cannot be out of date.
const precompiledMagic = "gocc-pch 1\n"

// precompile checks a header, and writes its precompiled form.
func (u *unit) precompile() error {
	if u.name == "-" {
		return errors.New("a header on standard input cannot be precompiled")
	}
	if err := frontend.Check(u.name, u.text, &u.options, u.rep); err != nil {
		return err
	}
	text := precompiledMagic
	for _, name := range slices.Concat(u.options.Preprocess.Includes, []string{u.name}) {
		text += fromAnyDirectory(name) + "\n"
	}
	output := u.name + ".pch"
	if u.output != "" && !u.links() {
		output = u.output
	}
	return u.session.WriteFile(output, writeString(text))
}

// fromAnyDirectory returns a name for -include that does not depend on the current directory.
func fromAnyDirectory(name string) string {
	path, err := filepath.Abs(name)
	if _, missing := os.Stat(name); err != nil || missing != nil {
		return name // it is found on the search path
	}
	return path
}

// includePrecompiled carries out -include-pch. As in clang, -include does not repeat a file that it covers.
func (o *ccOptions) includePrecompiled() error {
	if o.precompiled == "" {
		return nil
	}
	text, err := toolchain.ReadFile(o.precompiled)
	if err != nil {
		return err
	}
	list, ok := strings.CutPrefix(text, precompiledMagic)
	if !ok {
		return fmt.Errorf("'%s' is not a header that gocc precompiled", o.precompiled)
	}
	covered := strings.Split(strings.TrimSuffix(list, "\n"), "\n")
	pp := &o.frontend.Preprocess
	others := slices.DeleteFunc(pp.Includes, func(name string) bool { return slices.Contains(covered, fromAnyDirectory(name)) })
	pp.Includes = append(covered, others...)
	return nil
}
