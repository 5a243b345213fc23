package text

import (
	"io"
	"strings"

	"gocc/ir"
	"gocc/ir/internal/bitcode"
)

// WriteBitcode writes m to w as the bitcode of LLVM 22. That holds what [Print] writes, except that
// values whose names are numbers are numbered afresh when it is read.
func WriteBitcode(w io.Writer, m *ir.Module) error {
	// Going by way of the text leaves one place that says how the IR looks to LLVM.
	var text strings.Builder
	if err := Print(&text, m); err != nil {
		return err
	}
	data, err := bitcode.Assemble(text.String())
	if err != nil {
		return err
	}
	_, err = w.Write(data)
	return err
}
