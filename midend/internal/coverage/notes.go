package coverage

import (
	"encoding/binary"
	"hash/crc32"
)

// This file writes .gcno files in the format of gcc 12: a header, and then records, each
// of which is a tag, a length in bytes and its contents. Numbers are 32-bit words.

const (
	notesMagic    = 0x67636e6f // "gcno"
	formatVersion = 0x4232322a // "B22*", for gcc 12.2

	functionTag = 0x01000000
	blocksTag   = 0x01410000
	arcsTag     = 0x01430000
	linesTag    = 0x01450000
)

// notes describe the functions of a unit.
type notes struct {
	records   encoding
	functions []summary
}

// A summary is what the file of counts must repeat of a function. Its identifier is its place in the list, from 1.
type summary struct{ checksum, counters uint32 }

type encoding []byte

func (e *encoding) words(words ...uint32) {
	for _, w := range words {
		*e = binary.LittleEndian.AppendUint32(*e, w)
	}
}

func (e *encoding) text(s string) {
	e.words(uint32(len(s) + 1))
	*e = append(append(*e, s...), 0)
}

func (e *encoding) record(tag uint32, contents encoding) {
	e.words(tag, uint32(len(contents)))
	*e = append(*e, contents...)
}

func describe(graphs []*flowGraph) notes {
	var n notes
	for i, g := range graphs {
		body := encodeGraph(g)
		s := summary{checksum: crc32.ChecksumIEEE(body), counters: uint32(len(g.countedArcs()))}
		n.functions = append(n.functions, s)
		n.records.record(functionTag, encodeFunction(g, uint32(i+1), s.checksum))
		n.records = append(n.records, body...)
	}
	return n
}

// stamp ties counts to the notes that explain them. It depends on nothing else, so builds are reproducible.
func (n notes) stamp() uint32 { return crc32.ChecksumIEEE(n.records) }

// file returns the whole file. The names of sources are relative to directory.
func (n notes) file(directory string) []byte {
	const unitChecksum, marksUnexecutedBlocks = 0, 1
	var e encoding
	e.words(notesMagic, formatVersion, n.stamp(), unitChecksum)
	e.text(directory)
	e.words(marksUnexecutedBlocks)
	return append(e, n.records...)
}

func encodeFunction(g *flowGraph, identifier, checksum uint32) encoding {
	const isArtificial = 0
	start, end := g.f.Loc, g.f.Loc
	for v := range g.f.Instrs() {
		if v.Loc.Scope != nil && v.Loc.Scope.File == start.Scope.File && v.Loc.Line >= end.Line {
			end = v.Loc
		}
	}
	var e encoding
	e.words(identifier, checksum, checksum) // one checksum serves for the lines and for the graph
	e.text(g.f.Name())
	e.words(isArtificial)
	e.text(start.Scope.File)
	e.words(start.Line, start.Col, end.Line, end.Col)
	return e
}

func encodeGraph(g *flowGraph) encoding {
	var e, count encoding
	count.words(uint32(len(g.nodes)))
	e.record(blocksTag, count)
	for i, n := range g.nodes {
		if len(n.arcs) > 0 {
			e.record(arcsTag, encodeArcs(i, n.arcs))
		}
	}
	for i, n := range g.nodes {
		if len(n.lines) > 0 {
			e.record(linesTag, encodeLines(i, n.lines))
		}
	}
	return e
}

func encodeArcs(from int, arcs []arc) encoding {
	var e encoding
	e.words(uint32(from))
	for _, a := range arcs {
		e.words(uint32(a.to), uint32(a.flags))
	}
	return e
}

// encodeLines lists line numbers. In place of one, 0 announces the name of a file, and a name of length 0 ends the list.
func encodeLines(node int, lines []line) encoding {
	var e encoding
	e.words(uint32(node))
	for i, l := range lines {
		if i == 0 || l.file != lines[i-1].file {
			e.words(0)
			e.text(l.file)
		}
		e.words(l.number)
	}
	e.words(0, 0)
	return e
}
