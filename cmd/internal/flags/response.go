package flags

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// maxResponseDepth stops a response file that names itself.
const maxResponseDepth = 32

// expandResponseFiles replaces each @file by the arguments in that file. As in
// gcc, one that names no file is left as it is.
func expandResponseFiles(args []string, depth int) ([]string, error) {
	var expanded []string
	for _, arg := range args {
		name, ok := strings.CutPrefix(arg, "@")
		if !ok {
			expanded = append(expanded, arg)
			continue
		}
		text, err := os.ReadFile(name)
		inner := []string{arg}
		switch {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return nil, err
		case depth == maxResponseDepth:
			return nil, fmt.Errorf("response file '%s' includes itself", name)
		default:
			if inner, err = expandResponseFiles(SplitWords(string(text)), depth+1); err != nil {
				return nil, err
			}
		}
		expanded = append(expanded, inner...)
	}
	return expanded, nil
}

// ReadConfig returns the arguments in one of clang's configuration files. It is a response file
// that may have comment lines and continued lines, and in which <CFGDIR> stands for its directory.
func ReadConfig(path string) ([]string, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	dir := filepath.Dir(path)
	args := SplitWords(regexp.MustCompile(`(?m)^\s*#.*|\\\r?\n`).ReplaceAllString(string(data), ""))
	for i, arg := range args {
		if name, ok := strings.CutPrefix(arg, "@"); ok && !filepath.IsAbs(name) && !strings.HasPrefix(name, "<CFGDIR>") {
			arg = "@" + filepath.Join(dir, name)
		}
		args[i] = strings.ReplaceAll(arg, "<CFGDIR>", dir)
	}
	return args, nil
}

// SplitWords splits text at white space that is not quoted or escaped.
func SplitWords(text string) []string {
	var words []string
	var word []byte // nil between words
	var quote byte
	for i := 0; i < len(text); i++ {
		c := text[i]
		if quote == 0 && strings.IndexByte(" \t\r\n", c) >= 0 {
			if word != nil {
				words, word = append(words, string(word)), nil
			}
			continue
		}
		if word == nil {
			word = []byte{}
		}
		switch {
		case c == '\\' && i+1 < len(text):
			i++
			word = append(word, text[i])
		case c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		default:
			word = append(word, c)
		}
	}
	if word != nil {
		words = append(words, string(word))
	}
	return words
}
