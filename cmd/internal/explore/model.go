package explore

import (
	"gocc/ir"
	"gocc/ir/pass"
	"gocc/mir"
)

// This file is the data that the page is given, as JSON.

type page struct {
	Title     string                 `json:"title"`
	Files     map[string]*sourceFile `json:"files"`
	Passes    map[string]passInfo    `json:"passes"`
	Managers  []manager              `json:"managers"`
	Functions []*function            `json:"functions"`
	Omitted   []string               `json:"omitted"`
}

type passInfo struct {
	Description string `json:"description"`
	Part        string `json:"part,omitempty"`
}

// A manager is one run of a stage or an adaptor.
type manager struct {
	Name   string `json:"name"`
	Parent int    `json:"parent"` // -1 for a stage
}

type function struct {
	Name     string  `json:"name"`
	File     string  `json:"file"`
	InHeader bool    `json:"inHeader,omitempty"`
	Changes  int     `json:"changes"`
	Drawn    *string `json:"drawn,omitempty"` // the kind of its first drawing
	Packed   []byte  `json:"packed"`          // the history, which the page unpacks when the function is chosen

	history    `json:"-"`
	lineIndex  map[line]int
	blockIndex map[string]int

	ir       *ir.Func
	source   *sourceFile
	assembly string
	deduced  *ir.Attributes // those that it is about to get
	names    stableNames
	numbers  map[*mir.Block]int // of its machine blocks, which keep them when they are laid out anew
	early    []string           // the analyses that an adaptor has computed for the next step
	cached   map[string]bool    // the analyses that hold
	step     *step              // the one that is running
}

// A history is what happened to a function. Most of it stays the same across
// a pass, so lines and blocks are kept once and named by index.
type history struct {
	Steps     []*step    `json:"steps"`
	Snapshots []snapshot `json:"snapshots"`
	Lines     []line     `json:"lines"`
	Blocks    []block    `json:"blocks"`
	Code      []codeLine `json:"code,omitempty"`
}

// A step is one run of a pass that could have changed the function.
type step struct {
	Pass       string            `json:"pass"`
	Manager    int               `json:"manager"`
	Unit       string            `json:"unit,omitempty"` // if it is not the function
	Micros     int64             `json:"micros"`
	Skipped    bool              `json:"skipped,omitempty"`
	Prints     bool              `json:"prints,omitempty"`  // the pass wrote the function's assembly
	Removed    bool              `json:"removed,omitempty"` // the pass took the function out of the module
	After      int               `json:"after"`             // the snapshot
	Analyses   map[string]string `json:"analyses,omitempty"`
	Counts     map[string]int    `json:"counts,omitempty"`
	Remarks    []remark          `json:"remarks,omitempty"`
	Allocation *allocation       `json:"allocation,omitempty"`
	Drawing    *drawing          `json:"drawing,omitempty"`
}

type drawing struct {
	Kind  string             `json:"kind"`
	Title string             `json:"title"`
	Nodes []pass.DrawingNode `json:"nodes"`
}

type remark struct {
	Text   string `json:"text"`
	Source int    `json:"source"`
	Missed bool   `json:"missed"`
}

type snapshot struct {
	Machine bool  `json:"machine,omitempty"`
	Head    int   `json:"head"` // the line that opens the function
	Blocks  []int `json:"blocks"`
}

type block struct {
	Name     string   `json:"name"`
	Lines    []int    `json:"lines"`
	Succs    []string `json:"succs,omitempty"`
	Depth    int      `json:"depth,omitempty"` // of its loop
	IsHeader bool     `json:"header,omitempty"`
}

type line struct {
	Text   string `json:"t"`
	Source int    `json:"s,omitempty"` // the line of the source file, if it has one
}

// A codeLine is a line of assembly, and what the assembler made of it.
type codeLine struct {
	line
	Bytes   string `json:"bytes,omitempty"`
	Decoded string `json:"decoded,omitempty"`

	start, end int // in the function's assembly
}

// A liveRange is a stretch of instructions, counted through the function, for which a virtual register stays in one place.
type liveRange struct {
	Value     string `json:"value"`
	Place     string `json:"place"` // a register or a slot
	IsSpilled bool   `json:"spilled,omitempty"`
	From      int    `json:"from"`
	To        int    `json:"to"`
}
