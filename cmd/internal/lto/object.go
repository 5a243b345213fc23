package lto

import (
	"bytes"
	"debug/elf"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// An object is a relocatable ELF file that the linker uses.
type object struct {
	payload *Payload // nil if it has none that can be used
	symbols []string // the global ones that it defines or refers to
}

// readObject returns the zero object for a file of any other kind.
func readObject(name string, data []byte) (o object, err error) {
	f, err := elf.NewFile(bytes.NewReader(data))
	if err != nil || f.Type != elf.ET_REL {
		return o, nil
	}
	symbols, err := f.Symbols()
	if err != nil && !errors.Is(err, elf.ErrNoSymbols) {
		return o, fmt.Errorf("%s: %w", name, err)
	}
	sources := 0
	for _, s := range symbols {
		if elf.ST_TYPE(s.Info) == elf.STT_FILE {
			sources++
		} else if elf.ST_BIND(s.Info) != elf.STB_LOCAL {
			o.symbols = append(o.symbols, s.Name)
		}
	}
	// After ld -r, the IR is that of only a part of the object.
	if s := f.Section(section); s != nil && sources <= 1 {
		if data, err = s.Data(); err != nil {
			return o, fmt.Errorf("%s: %w", name, err)
		}
		o.payload = decode(name, data)
	}
	return o, nil
}

// An archive holds the contents of its members by name, which need not be unique.
type archive map[string][][]byte

// readArchive reads the System V format, as GNU ar writes it, thin or not.
func readArchive(path string) (archive, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	const magicSize, headerSize = 8, 60
	members, thin, longNames := archive{}, bytes.HasPrefix(data, []byte("!<thin>\n")), ""
	for at := magicSize; at+headerSize <= len(data); at += at % 2 {
		name := strings.TrimSpace(string(data[at : at+16]))
		size, err := strconv.Atoi(strings.TrimSpace(string(data[at+48 : at+58])))
		at += headerSize
		offset, notLong := strconv.Atoi(strings.TrimPrefix(name, "/"))
		isIndex := strings.HasPrefix(name, "/") && notLong != nil
		if notLong == nil && offset >= 0 && offset < len(longNames) {
			name, _, _ = strings.Cut(longNames[offset:], "\n")
		}
		if thin && !isIndex {
			size = 0
		}
		if err != nil || size < 0 || size > len(data)-at {
			return nil, fmt.Errorf("%s is not a well-formed archive", path)
		}
		contents := data[at : at+size]
		at += size
		if name == "//" {
			longNames = string(contents)
		}
		if name = strings.TrimSuffix(name, "/"); thin && !isIndex {
			if !filepath.IsAbs(name) {
				name = filepath.Join(filepath.Dir(path), name)
			}
			if contents, err = os.ReadFile(name); err != nil {
				return nil, err
			}
		}
		members[name] = append(members[name], contents)
	}
	return members, nil
}
