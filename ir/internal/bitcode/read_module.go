package bitcode

import (
	"strconv"
	"strings"
)

// A symbol is a variable, function, alias or ifunc.
type symbol struct {
	record
	id     uint64
	name   string  // as it is printed
	body   *block  // of a function that is defined
	labels []label // of its blocks, if the address of one has been needed
}

func (d *disassembler) module() {
	for _, r := range d.properties {
		d.property(r)
	}
	d.typeDefinitions()
	for _, comdat := range d.comdats {
		d.str(d.comdatName(comdat)).str(" = comdat ").str(comdatKinds.word(comdat.at(2))).str("\n")
	}
	d.prepareSymbols()
	d.printSymbols(moduleVariable, d.variable)
	d.printSymbols(moduleAlias, d.alias)
	d.printSymbols(moduleIFunc, d.ifunc)
	d.printSymbols(moduleFunction, d.function)
	d.attributeDefinitions()
	d.namedMetadata()
	d.metadataDefinitions(d.metadata, 0)
}

func (d *disassembler) property(r record) {
	switch text := r.ops.text(); r.code {
	case moduleSourceFile:
		// The comment tells package text that this is no file of gocc's first release.
		d.str("; bitcode\nsource_filename = ").quoted(text).str("\n")
	case moduleTriple:
		d.str("target triple = ").quoted(text).str("\n")
	case moduleDataLayout:
		d.str("target datalayout = ").quoted(text).str("\n")
	case moduleAsm:
		for line := range strings.Lines(text) {
			d.str("module asm ").quoted(strings.TrimSuffix(line, "\n")).str("\n")
		}
	}
}

// tableName returns the name that a record starts with, as an offset and a size.
func (d *disassembler) tableName(ops operands) string {
	offset, size, available := ops.at(symbolNameOffset), ops.at(symbolNameSize), uint64(len(d.stringTable))
	if offset > available || size > available-offset {
		damaged("it is cut short, or a name lies outside its string table")
	}
	d.limit -= int(size) // names may overlap
	if d.limit < 0 {
		panic(failure{errTooMuchText})
	}
	return string(d.stringTable[offset:][:size])
}

func (d *disassembler) comdatName(comdat operands) string { return spelled("$", d.tableName(comdat)) }

// prepareSymbols names the symbols, and deals the bodies out to the functions that are defined, in order.
func (d *disassembler) prepareSymbols() {
	var unnamed, defined uint64
	for _, s := range d.symbols {
		if name := d.tableName(s.ops); name != "" {
			s.name = spelled("@", name)
		} else {
			s.name = "@" + strconv.FormatUint(unnamed, 10)
			unnamed++
		}
		if s.code == moduleFunction && s.ops.at(functionIsDeclaration) == 0 {
			s.body = element(d.bodies, defined, "function body")
			defined++
		}
	}
}

func (d *disassembler) printSymbols(code uint64, write func(*symbol)) {
	for _, s := range d.symbols {
		if s.code == code {
			write(s)
			d.str("\n")
		}
	}
}

// linkage prints what every kind of symbol starts with. External linkage goes without saying.
func (d *disassembler) linkage(linkage, dsoLocal, visibility, dll uint64) {
	d.wordIf(linkage, linkages.word(linkage)).wordIf(dsoLocal, "dso_local")
	d.word(visibilities.word(visibility)).word(dllStorages.word(dll))
}

func (d *disassembler) variable(s *symbol) {
	f := s.ops.at
	d.str(s.name).str(" =")
	if f(variableInit) == 0 && f(variableLinkage) == 0 {
		d.word("external")
	}
	d.linkage(f(variableLinkage), f(variableDSOLocal), f(variableVisibility), f(variableDLL))
	d.word(tlsModels.word(f(variableTLS))).word(unnamedAddrs.word(f(variableUnnamedAddr)))
	d.addressSpace(f(variableFlags) >> variableAddressSpaceShift)
	d.wordIf(f(variableExternallyInitialized), "externally_initialized")
	if f(variableFlags)&variableIsConstant != 0 {
		d.str(" constant ")
	} else {
		d.str(" global ")
	}
	d.typ(d.typeAt(f(symbolType)))
	if f(variableInit) != 0 {
		d.str(" ").value(f(variableInit) - 1)
	}
	d.placement(", ", f(variableSection), f(variableComdat), f(variableAlign))
	d.wordIf(f(variablePartitionSize), ", partition")
	if f(variableCodeModel) != 0 {
		d.str(", code_model ").quoted(codeModels.word(f(variableCodeModel)))
	}
	sanitizerFlags.words(f(variableSanitizer), func(word string) { d.str(", ").str(word) })
	d.attachments(", ", d.symbolAttachments[s.id])
	d.str(d.attributeList(f(variableAttributes)).function)
}

func (d *disassembler) addressSpace(n uint64) {
	if n != 0 {
		d.str(" addrspace(").uint(n).str(")")
	}
}

func (d *disassembler) placement(separator string, section, comdat, align uint64) {
	if section != 0 {
		d.str(separator).str("section ").quoted(*element(d.sections, section-1, "section"))
	}
	if comdat != 0 {
		d.str(separator).str("comdat(").str(d.comdatName(*element(d.comdats, comdat-1, "comdat"))).str(")")
	}
	d.alignment(separator, align)
}

// alignment prints an alignment that is encoded as its logarithm plus 1, or as 0 for none.
func (d *disassembler) alignment(separator string, encoded uint64) {
	if encoded != 0 {
		d.str(separator).str("align ").uint(1 << (encoded - 1))
	}
}

func (d *disassembler) alias(s *symbol) {
	f := s.ops.at
	d.str(s.name).str(" =").linkage(f(aliasLinkage), f(aliasDSOLocal), f(aliasVisibility), f(aliasDLL))
	d.word(tlsModels.word(f(aliasTLS))).word(unnamedAddrs.word(f(aliasUnnamedAddr)))
	d.str(" alias ").typ(d.typeAt(f(symbolType))).str(", ").typedValue(f(aliasTarget))
}

func (d *disassembler) ifunc(s *symbol) {
	f := s.ops.at
	d.str(s.name).str(" =").linkage(f(aliasLinkage), f(ifuncDSOLocal), f(aliasVisibility), 0)
	d.str(" ifunc ").typ(d.typeAt(f(symbolType))).str(", ").typedValue(f(aliasTarget))
}

func (d *disassembler) function(s *symbol) {
	if s.body == nil {
		d.str("declare").attachments(" ", d.symbolAttachments[s.id])
		d.functionHead(s)
		return
	}
	d.body = &d.kept
	d.stream.arena = d.stream.arena[:0] // the last function's records have been printed
	d.readBody(d.body, s)
	d.str("define").functionHead(s)
	d.attachments(" ", d.body.own)
	d.str(" {\n").instructions()
	d.str("}\n").finishFunctionMetadata()
	d.body = nil
}

func (d *disassembler) functionHead(s *symbol) {
	f := s.ops.at
	t, attrs := d.signatureAt(f(symbolType)), d.attributeList(f(functionAttributes))
	d.linkage(f(functionLinkage), f(functionDSOLocal), f(functionVisibility), f(functionDLL))
	d.word(conventions.word(f(functionConvention))).str(attrs.slots[slotResult])
	d.str(" ").typ(t.elem).str(" ").str(s.name).str("(")
	for i, param := range t.members {
		d.comma(i).typ(param).str(attrs.param(i))
		if s.body != nil {
			d.str(" ").value(uint64(len(d.values) + i))
		}
	}
	if t.isVariadic {
		d.comma(len(t.members)).str("...")
	}
	d.str(")").word(unnamedAddrs.word(f(functionUnnamedAddr))).addressSpace(f(functionAddressSpace))
	d.str(attrs.function).placement(" ", f(functionSection), f(functionComdat), f(functionAlign))
	d.wordIf(f(functionCollector), "gc")
	d.optionalValue(" prefix ", f(functionPrefix))
	d.optionalValue(" prologue ", f(functionPrologue))
	d.optionalValue(" personality ", f(functionPersonality))
}

// optionalValue prints a keyword and a value that is encoded as its ID plus 1, or as 0 for none.
func (d *disassembler) optionalValue(keyword string, encoded uint64) {
	if encoded != 0 {
		d.str(keyword).typedValue(encoded - 1)
	}
}
