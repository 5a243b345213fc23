// Package include holds the headers that belong to the compiler rather than to
// the C library. They ship inside the binary.
package include

import (
	"embed"
	"io/fs"
)

//go:embed *.h
var headers embed.FS

// Headers returns the headers, each at the top level under its usual name.
func Headers() fs.FS { return headers }
