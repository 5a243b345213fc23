package codegen

import (
	"bufio"
	"io"
	"sync"

	"gocc/codegen/internal/dwarf"
	"gocc/codegen/internal/reuse"
	"gocc/ir"
	"gocc/ir/pass"
	"gocc/mir"
)

// An asmPrinter writes the functions in the module's order, each as soon as those before it are done.
type asmPrinter struct {
	target target
	w      *bufio.Writer
	index  map[*ir.Func]int

	debug      *dwarf.Unit   // nil without debug information
	debugFuncs []*dwarf.Func // by index
	splitFile  string

	buffers reuse.Pool[[]byte]
	mu      sync.Mutex
	waiting []*[]byte // by index
	written int
}

func newAsmPrinter(t target, w io.Writer, splitFile string) *asmPrinter {
	// Each write wakes the assembler, which costs more than printing a small function.
	const batchBytes = 16 << 10
	return &asmPrinter{target: t, w: bufio.NewWriterSize(w, batchBytes), splitFile: splitFile}
}

func (p *asmPrinter) write(text []byte) {
	_, err := p.w.Write(text)
	checkWritten(err)
}

func (p *asmPrinter) flush() { checkWritten(p.w.Flush()) }

func checkWritten(err error) {
	if err != nil {
		pass.Fail(ir.Loc{}, "cannot write the assembly: %v", err)
	}
}

type beginAssembly struct {
	pass.Required
	printer *asmPrinter
}

func (beginAssembly) Name() string { return "asm-printer-begin" }

func (b beginAssembly) Run(m *ir.Module, _ *pass.ModuleAnalyses) pass.Preserved {
	p := b.printer
	p.index = map[*ir.Func]int{}
	for f := range m.Funcs() {
		if isEmitted(f) {
			p.index[f] = len(p.index)
		}
	}
	p.waiting = make([]*[]byte, len(p.index))
	var files []byte
	if m.Unit != nil {
		p.debug, p.debugFuncs = dwarf.NewUnit(m, p.target.DebugTarget(), p.splitFile), make([]*dwarf.Func, len(p.index))
		files = p.debug.AppendHeader(nil)
	}
	p.write(p.target.AppendHeader(files, m))
	return pass.PreserveAll()
}

type printFunction struct {
	pass.Required
	pass.Parallel
	printer *asmPrinter
}

func (printFunction) Name() string { return "asm-printer" }

func (f printFunction) Run(function *mir.Func, am *mir.Analyses) pass.Preserved {
	const bytesPerInstr, bytesPerFunction = 24, 512
	size := bytesPerFunction
	for _, b := range function.Blocks {
		size += bytesPerInstr * len(b.Instrs)
	}
	p := f.printer
	index := p.index[function.IR]
	var debug *dwarf.Func
	if p.debug != nil {
		debug = p.debug.NewFunc(function, index)
		p.debugFuncs[index] = debug
	}
	var listing mir.Listing
	am.Publish(func() any {
		listing.Text = p.target.AppendFunction(nil, function, index, debug, &listing.Marks)
		return listing
	})
	text := p.buffers.Get()
	*text = append(reuse.Emptied(*text, size), listing.Text...)
	if listing.Text == nil {
		*text = p.target.AppendFunction(*text, function, index, debug, nil)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.waiting[index] = text
	for ; p.written < len(p.waiting) && p.waiting[p.written] != nil; p.written++ {
		p.write(*p.waiting[p.written])
		p.buffers.Put(p.waiting[p.written])
		p.waiting[p.written] = nil
	}
	return pass.PreserveAll()
}

type endAssembly struct {
	pass.Required
	printer *asmPrinter
}

func (endAssembly) Name() string { return "asm-printer-end" }

func (e endAssembly) Run(m *ir.Module, _ *pass.ModuleAnalyses) pass.Preserved {
	p := e.printer
	p.write(p.target.AppendTrailer(nil, m))
	if p.debug != nil {
		p.flush() // so that the assembler has work meanwhile
		p.debug.WriteSections(p.write, p.debugFuncs)
	}
	p.flush()
	return pass.PreserveAll()
}
