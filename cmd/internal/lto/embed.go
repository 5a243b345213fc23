// Package lto is the linker's side of link-time optimization. An object made with
// -flto holds ordinary code, and beside it the IR that it was made from. At link
// time a trial link of the ordinary code says which objects are in use and which
// symbols something else needs. The IR of those objects can then be merged and
// compiled as one, and wherever that would not be safe, their code still serves.
package lto

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"gocc/ir"
	"gocc/ir/diag"
	"gocc/ir/text"
)

const (
	// section has the flag "e", so that a linker leaves it out of its output.
	section = ".gocc.ir"
	// header starts the section, and changes whenever the format or the meaning of what it holds does.
	header = "gocc-ir 2\n"
	// headerOfVersion1 marks the same format, with IR that the reader brings up to date.
	headerOfVersion1 = "gocc-ir 1\n"
)

// A Payload is what the section holds: after the header, gzip of the settings as one line of JSON, and the IR.
type Payload struct {
	Settings []byte
	name     string // of the object
	text     string
}

// Embed makes m's object carry m as it now is, with the settings to compile it under.
// A module with file-scope assembly is left alone, since that may use any symbol.
func Embed(m *ir.Module, settings any) error {
	if m.Asm != "" {
		return nil
	}
	data := bytes.NewBufferString(header)
	w, err := gzip.NewWriterLevel(data, gzip.BestSpeed)
	if err != nil {
		return err
	}
	if err := json.NewEncoder(w).Encode(settings); err != nil {
		return err
	}
	if err := printWithLocations(w, m); err != nil {
		return err
	}
	if err := w.Close(); err != nil {
		return err
	}
	var asm strings.Builder
	fmt.Fprintf(&asm, "\t.pushsection %s,\"e\",@progbits\n", section)
	const wordSize = 16
	for data.Len() >= wordSize {
		word := data.Next(wordSize)
		slices.Reverse(word)
		fmt.Fprintf(&asm, "\t.octa %#x\n", word)
	}
	for _, b := range data.Bytes() {
		fmt.Fprintf(&asm, "\t.byte %d\n", b)
	}
	m.Asm = asm.String() + "\t.popsection\n"
	return nil
}

// locationsOnly is the producer of a compile unit that is there only because the
// text of IR has no locations without one. Remarks and errors need them.
const locationsOnly = "locations only"

func printWithLocations(w io.Writer, m *ir.Module) error {
	if m.Unit == nil {
		m.Unit = &ir.CompileUnit{File: m.SourceFile, Producer: locationsOnly}
		defer func() { m.Unit = nil }()
	}
	return text.Print(w, m)
}

// Parse returns the module that was embedded.
func (p *Payload) Parse(rep *diag.Reporter) (*ir.Module, error) {
	m, err := text.Parse(p.name, p.text, rep)
	if err != nil {
		return nil, err
	}
	if m.Unit != nil && m.Unit.Producer == locationsOnly {
		m.Unit = nil
	}
	return m, nil
}

// decode returns nil for a section of an unknown version, and for several that ld -r has joined.
func decode(name string, data []byte) *Payload {
	data, current := bytes.CutPrefix(data, []byte(header))
	data, version1 := bytes.CutPrefix(data, []byte(headerOfVersion1))
	if !current && !version1 {
		return nil
	}
	r, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil
	}
	if data, err = io.ReadAll(r); err != nil {
		return nil
	}
	settings, source, _ := bytes.Cut(data, []byte("\n"))
	return &Payload{settings, name, string(source)}
}
