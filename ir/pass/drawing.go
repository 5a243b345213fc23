package pass

import "gocc/ir"

// A Drawing is a directed graph that a pass has to show, such as a points-to
// graph. The explorer draws one that is given to [Analyses.Publish].
type Drawing struct {
	Kind  string // what it is, such as "Points-to graph"
	Title string
	Funcs []*ir.Func // those that it describes
	Nodes []DrawingNode
}

// A DrawingNode is a box of text, and the arrows that leave it.
type DrawingNode struct {
	Lines  []string
	Marked bool // it stands out
	Edges  []DrawingEdge
}

// A DrawingEdge is an arrow to the node with the index To.
type DrawingEdge struct {
	To    int
	Label string
}
