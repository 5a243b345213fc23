package coverage

import (
	"fmt"
	"net/url"
	"strings"
)

// parseParams stores the parameters of a pass, which semicolons separate: KEY=FILE for one of files, with
// the name escaped as in the query of a URL, or the bare name of one of switches. usage shows them all.
func parseParams(text, usage string, files map[string]*string, switches map[string]*bool) error {
	for param := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ';' }) {
		key, escaped, _ := strings.Cut(param, "=")
		path, err := url.QueryUnescape(escaped)
		switch {
		case err != nil:
			return err
		case files[key] != nil && path != "":
			*files[key] = path
		case switches[param] != nil:
			*switches[param] = true
		default:
			return fmt.Errorf("takes <%s>, but has <%s>", usage, text)
		}
	}
	return nil
}
