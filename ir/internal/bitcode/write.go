package bitcode

import "strings"

// An assembler goes through the text twice. An operand needs the ID of what it names, which may be
// defined later, and how many constants or strings there are in all. The first pass finds those
// out, and the records that it makes are thrown away. The second does just the same, and is right.
//
// All constants and metadata belong to the module, which costs some bits and saves a second level of tables.
type assembler struct {
	scanner
	definitions map[string]int // where the text of each named type and numbered node is

	// What keeps its IDs from pass to pass.
	types      []*typ
	typeKeys   map[string]uint64
	typeOfText map[string]*typ
	typeIDs    map[*typ]uint64
	groups     table // of attributes
	lists      table // of groups
	symbols    table
	constants  table
	sections   table
	comdats    table
	kinds      table // of attachments
	strings    table // of metadata, as are the next two
	wrapped    table // constants
	nodes      table
	functions  map[string]*function

	output
	function *function // the one being read, or nil
}

// output is what each pass makes anew.
type output struct {
	properties  []record
	stringTable []byte
	listings    []record // the named lists of metadata, and the attachments of variables
	bodies      []*function
	visited     map[string]bool // the numbered nodes
}

// A table numbers records by a key, in the order in which they are first put.
type table struct {
	ids     map[string]uint64
	records []record
}

func (t *table) put(key string, r record) uint64 {
	id, ok := t.ids[key]
	if ok {
		t.records[id] = r
		return id
	}
	if t.ids == nil {
		t.ids = map[string]uint64{}
	}
	id = t.size()
	t.ids[key], t.records = id, append(t.records, r)
	return id
}

func (t *table) size() uint64 { return uint64(len(t.records)) }

// Assemble returns the bitcode of LLVM 22 for a module that package text has printed.
func Assemble(text string) (data []byte, err error) {
	defer catch(&err)
	a := &assembler{
		scanner:     scanner{source: text},
		definitions: definitionsIn(text),
		typeOfText:  map[string]*typ{},
		typeKeys:    map[string]uint64{},
		typeIDs:     map[*typ]uint64{},
		functions:   map[string]*function{},
	}
	for range 2 {
		a.output = output{visited: map[string]bool{}}
		a.seek(0)
		for a.tok != "" {
			a.entity()
			a.expect("\n")
		}
	}
	return a.file(), nil
}

func definitionsIn(text string) map[string]int {
	definitions := map[string]int{}
	offset := 0
	for line := range strings.Lines(text) {
		if line[0] == '%' || line[0] == '!' {
			name := line[:tokenLength(line)]
			definitions[name] = offset + len(name) + len(" = ")
		}
		offset += len(line)
	}
	return definitions
}

func (a *assembler) file() []byte {
	const producer = "gocc"
	w := &bitWriter{out: []byte(magic)}
	w.blockOf(blockIdentification, []record{{identificationProducer, operands{}.withText(producer)}, {identificationEpoch, operands{0}}})
	w.block(blockModule, func() {
		w.record(moduleVersion, formatVersion)
		w.block(blockTypes, func() { a.writeTypes(w) })
		w.blockOf(blockAttributeGroups, a.groups.records)
		w.blockOf(blockAttributeLists, a.lists.records)
		w.records(a.properties)
		w.records(a.sections.records)
		w.records(a.comdats.records)
		w.records(a.symbols.records)
		w.block(blockConstants, func() { a.writeConstants(w) })
		w.blockOf(blockMetadataKinds, a.kinds.records)
		w.block(blockMetadata, func() { a.writeMetadata(w) })
		for _, f := range a.bodies {
			w.block(blockFunction, func() { f.write(w) })
		}
	})
	w.block(blockStrings, func() { w.blobRecord(a.stringTable, soleRecord) })
	return w.out
}
