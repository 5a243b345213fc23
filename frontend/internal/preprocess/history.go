package preprocess

import (
	"slices"
	"strings"

	"gocc/ir"
	"gocc/ir/diag"
)

// A history notes, for a debugger, which macros are defined where. Its methods do nothing on a nil one.
type history struct {
	*Preprocessor
	// initial is what precedes the main file, and has no line.
	initial, steps []ir.Macro
}

// KeepHistory must be called before the first token is read.
func (p *Preprocessor) KeepHistory() { p.history = &history{Preprocessor: p} }

// History returns what has happened to the macros since [Preprocessor.KeepHistory].
func (p *Preprocessor) History() []ir.Macro {
	h := p.history
	return slices.Concat(h.initial, []ir.Macro{{Kind: ir.MacroEnterFile, Text: p.mainName}}, h.steps, []ir.Macro{{Kind: ir.MacroLeaveFile}})
}

// lineOf returns 0 for the predefined macros and the command line, which are read from files whose parent is the main one.
func (h *history) lineOf(f *file, pos diag.Pos) uint32 {
	if f.depth == 0 && f.parent != nil {
		return 0
	}
	return uint32(h.rep.Sources.Position(pos).Line)
}

func (h *history) note(kind ir.MacroKind, pos diag.Pos, text string) {
	if line := h.lineOf(h.file, pos); line == 0 {
		h.initial = append(h.initial, ir.Macro{Kind: kind, Text: text})
	} else {
		h.steps = append(h.steps, ir.Macro{Kind: kind, Line: line, Text: text})
	}
}

func (h *history) defined(m *macro) {
	if h != nil {
		h.note(ir.MacroDefine, m.pos, strings.TrimPrefix(h.definition(m), "#define "))
	}
}

func (h *history) undefined(name string, pos diag.Pos) {
	if h != nil {
		h.note(ir.MacroUndefine, pos, name)
	}
}

// entered notes that the #include at from has opened the present file.
func (h *history) entered(from diag.Pos) {
	if h != nil {
		h.steps = append(h.steps, ir.Macro{Kind: ir.MacroEnterFile, Line: h.lineOf(h.file.parent, from), Text: h.file.name})
	}
}

func (h *history) left() {
	if h != nil {
		h.steps = append(h.steps, ir.Macro{Kind: ir.MacroLeaveFile})
	}
}
