package preprocess

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func writeFile(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

func TestTextsShareChunksAndStayWhole(t *testing.T) {
	var r diskReader
	var got, want []string
	for i, size := range []int{0, 1, textChunk - 2, 1, 5, textChunk, 3 * textChunk, 7} {
		path, text := filepath.Join(t.TempDir(), "f"), strings.Repeat(string(rune('a'+i)), size)
		writeFile(t, path, text)
		for _, limit := range []int{maxFileSize, 3, 0} {
			read, _, err := r.readPrefix(path, limit)
			if err != nil {
				t.Fatal(err)
			}
			got, want = append(got, read), append(want, text[:min(size, limit)])
		}
	}
	for i := range want {
		if got[i] != want[i] {
			t.Errorf("text %d: got %d bytes of %.1q, want %d of %.1q", i, len(got[i]), got[i], len(want[i]), want[i])
		}
	}
}

func TestPipeIsReadToItsEnd(t *testing.T) {
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = reader.Close() }()
	want := strings.Repeat("abc", textChunk)
	go func() {
		_, _ = writer.WriteString(want) // the reader sees any failure
		_ = writer.Close()
	}()
	got, _, err := new(diskReader).readPrefix(fmt.Sprint("/dev/fd/", reader.Fd()), maxFileSize)
	if got != want || err != nil {
		t.Errorf("got %d bytes of %d, and error %v", len(got), len(want), err)
	}
}

func TestSearchOnDisk(t *testing.T) {
	root := t.TempDir()
	for name, text := range map[string]string{
		"1/sys": "a file, and no folder", "2/sys/b.h": "b2", "2/c.h/folder": "",
		"3/sys/a.h": "a3", "3/sys/b.h": "b3", "3/c.h": "c3", "3/once.h": "#pragma once\no", "3/copy.h": "#pragma once\no",
	} {
		writeFile(t, filepath.Join(root, name), text)
	}
	cfg := Config{Language: gnu23}
	for _, dir := range []string{"0", "1", "2", "3"} {
		cfg.Dirs = append(cfg.Dirs, Dir{Path: filepath.Join(root, dir)})
	}
	var text strings.Builder
	for _, name := range []string{"sys/a.h", "sys/b.h", "c.h", "once.h", "../3/once.h", "copy.h", root + "/3/sys/b.h"} {
		fmt.Fprintf(&text, "#include <%s>\n", name)
	}
	const want = "a3 b2 c3 o o b3"
	if got, messages := run(text.String(), cfg); got != want || messages != "" {
		t.Errorf("got  %s\nwant %s\n%s", got, want, messages)
	}
}
