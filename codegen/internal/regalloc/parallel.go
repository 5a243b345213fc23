package regalloc

import (
	"gocc/codegen/internal/reuse"
	"gocc/mir"
)

// A parallelMove orders transfers that happen at once: one is ready when no other needs what it overwrites.
// They go as if the list were swept again and again, but each is looked at only when it has become ready.
type parallelMove struct {
	transfers []transfer
	states    []transferState
	// cells is indexed by [location.cell]. It is all zero once every transfer is done.
	cells []cellState
	// ready is ordered by sweep, and then by index.
	ready queue
}

type transferState struct {
	// nextWriter goes on with the list of those that write the same cell.
	nextWriter int32
	isDone     bool
}

// A cellState says how many transfers have yet to read a register or slot, and starts the list of
// those that wait to write it. The list counts them from 1.
type cellState struct{ readers, firstWriter int32 }

// cell returns a small number for each register and slot, and 0 for a constant.
func (l location) cell() int {
	if l.slot != 0 {
		return int(mir.VirtualReg(0)) - int(l.slot)
	}
	return int(l.reg)
}

func (m *parallelMove) at(l location) *cellState {
	for l.cell() >= len(m.cells) {
		m.cells = append(m.cells, cellState{})
	}
	return &m.cells[l.cell()]
}

func (m *parallelMove) start(transfers []transfer) {
	m.transfers, m.states = transfers, reuse.Zeroed(m.states, len(transfers))
	for _, t := range transfers {
		m.at(t.from).readers++
	}
	for i, t := range transfers {
		if to := m.at(t.to); to.readers > 0 {
			m.states[i].nextWriter, to.firstWriter = to.firstWriter, int32(i+1)
		} else {
			m.schedule(0, int32(i))
		}
	}
}

func (m *parallelMove) schedule(sweep uint32, index int32) {
	m.ready.push(uint64(^sweep)<<32 | uint64(^uint32(index)))
}

func (m *parallelMove) hasReady() bool { return len(m.ready) > 0 }

func (m *parallelMove) isDone(index int) bool { return m.states[index].isDone }

// take returns the next transfer that is ready, and counts it as done.
func (m *parallelMove) take() transfer {
	sweep := ^uint32(m.ready[0] >> 32)
	index := m.ready.pop()
	m.states[index].isDone = true
	m.release(m.transfers[index].from, sweep, index)
	return m.transfers[index]
}

// redirect has a transfer read from a place that no other writes. None may be ready.
func (m *parallelMove) redirect(index int, from location) {
	t := &m.transfers[index]
	m.release(t.from, 0, -1) // which starts the sweeps anew
	t.from = from
	m.at(from).readers++
}

// release notes that from has one reader less, when the given sweep has come to the given index.
func (m *parallelMove) release(from location, sweep uint32, index int32) {
	cell := m.at(from)
	cell.readers--
	for cell.readers == 0 && cell.firstWriter != 0 {
		writer := cell.firstWriter - 1
		cell.firstWriter = m.states[writer].nextWriter
		if writer > index {
			m.schedule(sweep, writer)
		} else {
			m.schedule(sweep+1, writer)
		}
	}
}
