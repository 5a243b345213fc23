package main

import (
	"debug/dwarf"
	"debug/elf"
	"errors"
	"fmt"
	"io/fs"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// identOf returns what a compiler writes to the .comment section. It leaves an object in dir.
func identOf(compiler, dir string) (string, error) {
	object := filepath.Join(dir, "empty.o")
	if out, err := exec.Command(compiler, "-c", "-xc", "/dev/null", "-o", object).CombinedOutput(); err != nil {
		return "", fmt.Errorf("%s: %w\n%s", compiler, err, out)
	}
	comment, _ := inspect(object)
	if comment == "" {
		return "", fmt.Errorf("%s does not name itself in its objects", compiler)
	}
	return comment, nil
}

// countObjects returns how many ELF files were made under tree since start, with ident in them.
// It fails if there are none, or if another compiler made an object from C.
func countObjects(tree, ident string, start time.Time) (count int, err error) {
	err = filepath.WalkDir(tree, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		info, err := entry.Info()
		if err != nil || info.ModTime().Before(start) {
			return err
		}
		comment, isFromC := inspect(path)
		switch {
		case strings.Contains(comment, ident):
			count++
		case isFromC && comment != "":
			return fmt.Errorf("%s was compiled by %q", path, comment)
		}
		return nil
	})
	if err == nil && count == 0 {
		err = errors.New("the compiler under test made nothing")
	}
	return count, err
}

// inspect returns a file's .comment section, and whether it is the object of a C file. What is not ELF has neither.
func inspect(path string) (comment string, isFromC bool) {
	file, err := elf.Open(path)
	if err != nil {
		return "", false
	}
	defer func() { _ = file.Close() }() // it was only read
	if section := file.Section(".comment"); section != nil {
		data, _ := section.Data()
		comment = strings.Trim(string(data), "\x00")
	}
	symbols, _ := file.Symbols()
	isCFile := func(s elf.Symbol) bool { return elf.ST_TYPE(s.Info) == elf.STT_FILE && strings.HasSuffix(s.Name, ".c") }
	return comment, file.Type == elf.ET_REL && slices.ContainsFunc(symbols, isCFile) && !isCPlusPlus(file)
}

// isCPlusPlus reports whether an object's debugging information says that its source, whatever its name, was compiled as C++.
func isCPlusPlus(file *elf.File) bool {
	data, err := file.DWARF()
	if err != nil {
		return false
	}
	unit, err := data.Reader().Next()
	if err != nil || unit == nil {
		return false
	}
	producer, _ := unit.Val(dwarf.AttrProducer).(string)
	return strings.Contains(producer, "C++")
}
