package bitcode

import (
	"errors"
	"strconv"
	"unsafe"

	"gocc/ir/internal/lexical"
)

// Bitcode names a type or a constant where text repeats it, so a small file can stand for an
// enormous text. The text of a real module is about ten times the size of its bitcode.
const (
	maxFileSize  = 256 << 20
	maxTextSize  = 1 << 30
	maxExpansion = 128
	spareText    = 4 << 20 // so that a small module may expand further
	maxNesting   = 4096    // of types and constants

	usualExpansion = 8
)

// A disassembler reads a module's tables, and then prints it.
type disassembler struct {
	out   []byte
	limit int // of the length of out
	depth int

	stream      *stream
	stringTable []byte
	properties  []record // the source file, target and assembly
	sections    []string
	comdats     []operands
	symbols     []*symbol
	bodies      []block
	bundleTags  []string
	syncScopes  []string

	types  []typ
	values []value // the symbols, then the module's constants
	attributeTables
	metadataTables

	body *body // of the function being printed, or nil
	kept body  // memory that one function leaves to the next
}

// Disassemble returns the text of the module in data, for which [Is] holds. The text has all that
// package text can use, but of debug information not all that LLVM's own tools would want.
func Disassemble(data string) (text string, err error) {
	defer catch(&err)
	if len(data) > maxFileSize {
		fail("the bitcode is too large: the limit is %d MiB", maxFileSize>>20)
	}
	d := &disassembler{limit: min(spareText+maxExpansion*len(data), maxTextSize)}
	d.readFile(openStream(data))
	d.out = make([]byte, 0, min(usualExpansion*len(data), d.limit))
	d.stream.arena = nil // the module's records stay, and the functions' come and go
	d.module()
	return unsafe.String(unsafe.SliceData(d.out), len(d.out)), nil // a copy would double the memory, and nothing else holds out
}

func (d *disassembler) readFile(file block) {
	const smallestBlock = 3 * wordBits // anything less is padding
	d.stream = file.stream
	hasModule := false
	for file.end-file.at >= smallestBlock {
		entry := file.fixed(topLevelBits)
		if entry == entryEnd && hasModule {
			break // padding
		}
		if entry != entryBlock {
			damaged("there is no block at byte %d", file.at/8)
		}
		switch b := file.child(); b.id {
		case blockIdentification:
			b.each(checkEpoch)
		case blockModule:
			if hasModule {
				fail("the bitcode holds several modules, which is not supported")
			}
			hasModule = true
			b.read(d.readModuleRecord, d.readModuleBlock)
		case blockStrings:
			b.each(func(record) { d.stringTable = b.blob })
		}
	}
	if !hasModule {
		damaged("it holds no module")
	}
}

func checkEpoch(r record) {
	if r.code == identificationEpoch && r.ops.at(0) != 0 {
		unknown("epoch", r.ops.at(0))
	}
}

func (d *disassembler) readModuleRecord(r record) {
	switch r.code {
	case moduleVersion:
		if r.ops.at(0) != formatVersion {
			unknown("version", r.ops.at(0))
		}
	case moduleSourceFile, moduleTriple, moduleDataLayout, moduleAsm:
		d.properties = append(d.properties, r)
	case moduleSection:
		d.sections = append(d.sections, r.ops.text())
	case moduleComdat:
		d.comdats = append(d.comdats, r.ops)
	case moduleVariable, moduleFunction, moduleAlias, moduleIFunc:
		s := &symbol{record: r, id: uint64(len(d.values))}
		d.symbols = append(d.symbols, s)
		d.values = append(d.values, value{typ: pointerType, symbol: s})
	}
}

func (d *disassembler) readModuleBlock(b block) {
	switch b.id {
	case blockInfo:
		b.each(func(record) {})
	case blockTypes:
		d.readTypes(b)
	case blockAttributeGroups:
		d.readAttributeGroups(b)
	case blockAttributeLists:
		b.each(func(r record) { d.lists = append(d.lists, attributeList{groups: r.ops}) })
	case blockConstants:
		d.values = d.appendConstants(d.values, b)
	case blockMetadataKinds, blockMetadata:
		d.metadata = d.appendMetadata(d.metadata, b)
	case blockBundleTags:
		b.each(func(r record) { d.bundleTags = append(d.bundleTags, r.ops.text()) })
	case blockSyncScopes:
		b.each(func(r record) { d.syncScopes = append(d.syncScopes, r.ops.text()) })
	case blockFunction:
		d.bodies = append(d.bodies, b) // for later, since the names of the symbols follow the module
	}
}

// str prints s. All else that is printed comes between two calls of it, so this enforces the limit.
func (d *disassembler) str(s string) *disassembler {
	if len(d.out) > d.limit {
		panic(failure{errTooMuchText}) // not a call, so that this is inlined
	}
	d.out = append(d.out, s...)
	return d
}

var errTooMuchText = errors.New("the bitcode is damaged or too large: its text is out of all proportion")

func (d *disassembler) uint(n uint64) *disassembler {
	d.out = strconv.AppendUint(d.out, n, 10)
	return d
}

func (d *disassembler) int(n int64) *disassembler {
	d.out = strconv.AppendInt(d.out, n, 10)
	return d
}

func (d *disassembler) quoted(s string) *disassembler {
	d.out = lexical.AppendQuoted(d.out, s)
	return d
}

// word prints a space and s, unless s is empty.
func (d *disassembler) word(s string) *disassembler {
	if s != "" {
		d.str(" ").str(s)
	}
	return d
}

// wordIf prints a word if a field is set.
func (d *disassembler) wordIf(field uint64, s string) *disassembler {
	if field != 0 {
		d.word(s)
	}
	return d
}

func (d *disassembler) flags(set flagSet, bits uint64) *disassembler {
	set.words(bits, func(word string) { d.word(word) })
	return d
}

// comma separates item i of a list from the one before.
func (d *disassembler) comma(i int) *disassembler {
	if i > 0 {
		d.str(", ")
	}
	return d
}

// capture returns what write prints, in place of printing it. That counts against the limit too.
func (d *disassembler) capture(write func()) string {
	start := len(d.out)
	write()
	text := string(d.out[start:])
	d.out = d.out[:start]
	d.limit -= len(text)
	return text
}

// nest counts one more level of nesting, which the caller undoes with unnest.
func (d *disassembler) nest() {
	d.depth++
	if d.depth > maxNesting {
		damaged("a type or constant contains itself, or is nested more than %d deep", maxNesting)
	}
}

func (d *disassembler) unnest() { d.depth-- }

// spelled returns a name with its sigil, in quotes if it needs them.
func spelled(sigil, name string) string { return string(lexical.AppendName([]byte(sigil), name)) }
