package x86

import (
	"slices"

	"gocc/mir"
)

// A function with landing pads has a table for its personality routine, in the format that gcc set
// for the Itanium C++ ABI. It lists the ranges of code that an exception may come out of. Each has
// a landing pad, or none, and a chain of actions, which name types by their numbers.
type exceptionTable struct {
	sites []callRange
	// sawCall says that a call has been printed since the last of the sites.
	sawCall bool
}

// A callRange lies between the labels with its index.
type callRange struct {
	pad     *mir.Block
	clauses []mir.Operand // see isel.Selector.Clauses
	// followsCalls says that there are calls between the range before and this one.
	followsCalls bool
}

// How the tables hold an address or a distance (DW_EH_PE_*).
const (
	omitted          = "0xff"
	asULEB128        = "0x01"
	relative         = "0x1b" // four bytes, counted from themselves
	relativeIndirect = "0x9b" // the same, of a place that holds the address
)

// hasLandingPads reports whether f needs an exception table.
func hasLandingPads(f *mir.Func) bool {
	return f.IR.Personality != nil && slices.ContainsFunc(f.Blocks, func(b *mir.Block) bool { return landingPadOf(b) != nil })
}

// landingPadOf returns where the call that ends b unwinds to, once branches are lowered, or nil.
func landingPadOf(b *mir.Block) *mir.Block {
	if n := len(b.Instrs); n >= 2 && b.Instrs[n-2].Op == CALLUNWIND {
		return b.Succs[1]
	}
	return nil
}

func (p *functionPrinter) tableLabel(name string, index int) string {
	return ".L" + name + p.prefix + itoa(int64(index))
}

func (p *functionPrinter) startExceptionTable() {
	p.exceptions = new(exceptionTable)
	p.text(p.tableLabel("start", 0), ":\n")
	p.line(".cfi_personality ", relativeIndirect, ", ", pointerTo(symbolName(p.f.IR.Personality.Global())))
	p.line(".cfi_lsda ", relative, ", ", p.tableLabel("exceptions", 0))
}

func (p *functionPrinter) printUnwindingCall(in *mir.Instr) {
	t := p.exceptions
	clauses := slices.DeleteFunc(slices.Clone(in.Ops[1:]), func(o mir.Operand) bool { return o.Kind != mir.Immediate })
	p.text(p.tableLabel("call", len(t.sites)), ":\n")
	p.spell(p.f.Desc(in).Spelling, in)
	p.text(p.tableLabel("return", len(t.sites)), ":\n")
	t.sites = append(t.sites, callRange{landingPadOf(p.block), clauses, t.sawCall})
	t.sawCall = false
}

// printExceptionTable must directly follow the function's code.
func (p *functionPrinter) printExceptionTable() {
	p.text(p.tableLabel("end", 0), ":\n")
	p.namedSection(p.companion(), ".gcc_except_table", p.f.IR.Name(), `"a",@progbits`, p.FunctionSections)
	p.text(p.tableLabel("exceptions", 0), ":\n")
	p.line(".byte ", omitted, ", ", relativeIndirect) // landing pads count from the function's start
	p.printLength("types", "header")
	p.line(".byte ", asULEB128)
	p.printLength("actions", "sites")
	chains := p.printCallSites()
	p.text(p.tableLabel("actions", 0), ":\n")
	var types []mir.Ref
	var filters [][]mir.Operand
	for i, clauses := range chains {
		p.text(p.tableLabel("action", i), ":\n")
		filters = p.printActions(clauses, filters)
		for _, clause := range clauses {
			if clause.Imm > 0 {
				types = append(types, make([]mir.Ref, max(int(clause.Imm)-len(types), 0))...)
				types[clause.Imm-1] = clause.Ref
			}
		}
	}
	p.printTypes(types, filters)
	p.definePointer(symbolName(p.f.IR.Personality.Global()))
	for _, ref := range types {
		if ref != 0 {
			p.definePointer(p.f.Symbol(ref).Name)
		}
	}
}

// printLength prints the distance from its own end, which it labels from, to the label to.
func (p *functionPrinter) printLength(to, from string) {
	p.line(".uleb128 ", p.tableLabel(to, 0), "-", p.tableLabel(from, 0))
	p.text(p.tableLabel(from, 0), ":\n")
}

// printCallSites returns the distinct lists of clauses that the sites refer to.
func (p *functionPrinter) printCallSites() (chains [][]mir.Operand) {
	start := p.tableLabel("start", 0)
	printRange := func(from, to string) { p.text("\t.uleb128 ", from, "-", start, ", ", to, "-", from, ", ") }
	previous := start
	for i, site := range p.exceptions.sites {
		// An exception out of a call that no range covers would end the program.
		if site.followsCalls {
			printRange(previous, p.tableLabel("call", i))
			p.text("0, 0\n")
		}
		previous = p.tableLabel("return", i)
		printRange(p.tableLabel("call", i), previous)
		p.label(site.pad)
		p.text("-", start, ", ")
		if isCleanupOnly := len(site.clauses) == 1 && site.clauses[0].Imm == 0; isCleanupOnly || len(site.clauses) == 0 {
			p.text("0\n")
			continue
		}
		chain := slices.IndexFunc(chains, func(c []mir.Operand) bool { return slices.Equal(c, site.clauses) })
		if chain < 0 {
			chain, chains = len(chains), append(chains, site.clauses)
		}
		p.text(p.tableLabel("action", chain), "-", p.tableLabel("actions", 0), "+1\n")
	}
	if p.exceptions.sawCall {
		printRange(previous, p.tableLabel("end", 0))
		p.text("0, 0\n")
	}
	return chains
}

// printActions prints a chain with an action for each clause, and appends the types of its filters to filters.
func (p *functionPrinter) printActions(clauses []mir.Operand, filters [][]mir.Operand) [][]mir.Operand {
	for len(clauses) > 0 {
		n := clauses[0].Imm
		clauses = clauses[1:]
		action := itoa(n)
		if n < 0 {
			action = p.tableLabel("types", 0) + "-" + p.tableLabel("filter", len(filters)) + "-1"
			filters, clauses = append(filters, clauses[:-n-1]), clauses[-n-1:]
		}
		// The second number is the distance from itself to the next action, or 0.
		p.line(".sleb128 ", action, ", ", itoa(int64(min(len(clauses), 1))))
	}
	return filters
}

// printTypes prints the types backward from one label, and the filters forward from it.
func (p *functionPrinter) printTypes(types []mir.Ref, filters [][]mir.Operand) {
	for _, ref := range slices.Backward(types) {
		if ref == 0 {
			p.line(".long 0")
		} else {
			p.line(".long ", pointerTo(p.f.Symbol(ref).Name), "-.")
		}
	}
	p.text(p.tableLabel("types", 0), ":\n")
	for i, filter := range filters {
		p.text(p.tableLabel("filter", i), ":\n")
		for _, t := range filter {
			p.line(".uleb128 ", itoa(t.Imm))
		}
		p.line(".byte 0")
	}
}

// pointerTo returns the label of a place that holds a symbol's address. With that the tables need no relocation at run time.
func pointerTo(symbol string) string {
	if symbol[0] == '"' {
		return `".Lref.` + symbol[1:]
	}
	return ".Lref." + symbol
}

// definePointer makes that place, unless an earlier function has.
func (p *printer) definePointer(symbol string) {
	p.line(".ifndef ", pointerTo(symbol))
	p.line(`.section .data.rel.ro,"aw",@progbits`)
	p.alignTo(8)
	p.text(pointerTo(symbol), ":\n")
	p.line(".quad ", symbol)
	p.line(".endif")
}
