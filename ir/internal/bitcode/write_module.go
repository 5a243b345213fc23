package bitcode

import "math/bits"

// entity reads one top-level line or function, up to its last newline.
func (a *assembler) entity() {
	switch {
	case a.tok == "\n":
	case a.startsWith('%'), a.isNumberedNode(): // these are read where they are used
		for a.tok != "\n" {
			a.next()
		}
	case a.startsWith('!'):
		a.namedList()
	case a.startsWith('$'):
		name := a.next()
		a.expect("=", "comdat")
		a.comdats.put(name[1:], record{moduleComdat, append(a.tableName(name), a.word(comdatKinds))})
	case a.startsWith('@'):
		a.dataSymbol()
	case a.tok == "define", a.tok == "declare":
		a.functionSymbol()
	case a.accept("source_filename"):
		a.property(moduleSourceFile)
	case a.accept("module"):
		a.moduleAsm()
	default:
		a.expect("target")
		if a.accept("triple") {
			a.property(moduleTriple)
		} else {
			a.expect("datalayout")
			a.property(moduleDataLayout)
		}
	}
}

func (a *assembler) property(code uint64) {
	a.expect("=")
	a.properties = append(a.properties, record{code, operands{}.withText(a.quoted())})
}

// moduleAsm adds a line to the one record that has them all.
func (a *assembler) moduleAsm() {
	a.expect("asm")
	if a.properties[len(a.properties)-1].code != moduleAsm {
		a.properties = append(a.properties, record{code: moduleAsm})
	}
	all := &a.properties[len(a.properties)-1]
	all.ops = all.ops.withText(a.quoted() + "\n")
}

// tableName puts the name of a symbol or comdat in the string table, and returns its offset and size.
func (a *assembler) tableName(tok string) operands {
	name, offset := unquoted(tok[1:]), len(a.stringTable)
	a.stringTable = append(a.stringTable, name...)
	return operands{uint64(offset), uint64(len(name))}
}

// symbolRecord returns the given number of fields, with those that all symbols have filled in.
func (a *assembler) symbolRecord(fields int, name string, t *typ) operands {
	ops := make(operands, fields)
	copy(ops, a.tableName(name))
	ops[symbolType] = a.typeIDs[t]
	return ops
}

// A prefix is what comes before the kind of a symbol.
type prefix struct{ linkage, dsoLocal, visibility, tls, unnamedAddr uint64 }

func (a *assembler) prefix() (p prefix) {
	p.linkage = a.optionalWord(linkages)
	p.dsoLocal = bit(a.accept("dso_local"))
	p.visibility = a.optionalWord(visibilities)
	if start := a.start; a.accept("thread_local") {
		if a.accept("(") {
			a.next()
			a.expect(")")
		}
		p.tls = tlsModels.numbers[a.since(start)]
	}
	p.unnamedAddr = a.optionalWord(unnamedAddrs)
	return p
}

func (a *assembler) dataSymbol() {
	name := a.next()
	a.expect("=")
	p := a.prefix()
	switch kind := a.next(); kind {
	case "alias", "ifunc":
		a.symbols.put(name, a.indirectSymbol(name, kind, p))
	case "global", "constant":
		a.symbols.put(name, a.variable(name, kind, p))
	default:
		a.unexpected(kind)
	}
}

func (a *assembler) indirectSymbol(name, kind string, p prefix) record {
	ops := a.symbolRecord(aliasDSOLocal+1, name, a.typ())
	a.expect(",")
	ops[aliasTarget], ops[aliasLinkage], ops[aliasVisibility] = a.constant(a.typ()), p.linkage, p.visibility
	if kind == "ifunc" {
		ops[ifuncDSOLocal] = p.dsoLocal
		return record{moduleIFunc, ops[:ifuncDSOLocal+1]}
	}
	ops[aliasTLS], ops[aliasUnnamedAddr], ops[aliasDSOLocal] = p.tls, p.unnamedAddr, p.dsoLocal
	return record{moduleAlias, ops}
}

func (a *assembler) variable(name, kind string, p prefix) record {
	t := a.typ()
	ops := a.symbolRecord(variableSanitizer+1, name, t)
	ops[variableFlags] = variableHasValueType | bit(kind == "constant")*variableIsConstant
	ops[variableLinkage], ops[variableDSOLocal], ops[variableVisibility] = p.linkage, p.dsoLocal, p.visibility
	ops[variableTLS], ops[variableUnnamedAddr] = p.tls, p.unnamedAddr
	if a.tok != "," && a.tok != "\n" {
		ops[variableInit] = a.constant(t) + 1
	}
	ops[variableSection], ops[variableComdat], ops[variableAlign] = a.placement(name)
	a.accept(",")
	ops[variableSanitizer] = a.flags(sanitizerFlags)
	a.attachTo(name, a.attachments())
	return record{moduleVariable, ops}
}

// attachTo gives a variable or a declaration its attachments.
func (a *assembler) attachTo(name string, pairs operands) {
	if len(pairs) > 0 {
		a.listings = append(a.listings, record{metadataSymbolAttachment, append(operands{a.symbols.ids[name]}, pairs...)})
	}
}

// placement reads a symbol's section, comdat and alignment, each with or without a comma after it.
func (a *assembler) placement(symbol string) (section, comdat, align uint64) {
	a.accept(",")
	if a.accept("section") {
		name := a.quoted()
		section = a.sections.put(name, record{moduleSection, operands{}.withText(name)}) + 1
		a.accept(",")
	}
	if a.accept("comdat") {
		if a.accept("(") {
			symbol = a.next()
			a.expect(")")
		}
		comdat = a.comdats.ids[symbol[1:]] + 1
		a.accept(",")
	}
	if a.tok == "align" {
		align = a.alignment()
	}
	return section, comdat, align
}

// alignment reads one, and returns its logarithm plus 1.
func (a *assembler) alignment() uint64 {
	a.expect("align")
	return uint64(bits.Len64(a.count()))
}

func (a *assembler) functionSymbol() {
	isDeclaration := a.next() == "declare"
	attached := a.attachments() // which only a declaration has here
	p, convention := a.prefix(), a.optionalWord(conventions)
	groups := a.appendGroup(nil, slotResult)
	signature := &typ{code: typeFunction, elem: a.typ()}
	name := a.next()
	var params []string
	a.expect("(")
	a.list(")", func() {
		signature.isVariadic = a.accept("...")
		if signature.isVariadic {
			return
		}
		signature.members = append(signature.members, a.typ())
		groups = a.appendGroup(groups, slotResult+uint64(len(signature.members)))
		if !isDeclaration {
			params = append(params, a.next())
		}
	})
	ops := a.symbolRecord(functionAddressSpace+1, name, a.intern(signature))
	ops[functionConvention], ops[functionIsDeclaration] = convention, bit(isDeclaration)
	ops[functionLinkage], ops[functionDSOLocal], ops[functionVisibility] = p.linkage, p.dsoLocal, p.visibility
	ops[functionUnnamedAddr] = a.optionalWord(unnamedAddrs)
	ops[functionAttributes] = a.attributeList(a.appendGroup(groups, slotFunction))
	ops[functionSection], ops[functionComdat], ops[functionAlign] = a.placement(name)
	if a.accept("personality") {
		ops[functionPersonality] = a.constant(a.typ()) + 1
	}
	a.symbols.put(name, record{moduleFunction, ops})
	a.attachTo(name, attached)
	if !isDeclaration {
		a.body(a.functionNamed(name), params)
	}
}
