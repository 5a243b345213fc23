// Package include holds the headers that belong to the compiler rather than to
// the C library. They ship inside the binary.
package include

import (
	"embed"
	"io/fs"
)

//go:embed *.h sanitizer/*.h sys/*.h
var headers embed.FS

// Headers returns the headers, each under the name by which it is included.
func Headers() fs.FS { return headers }
