package vectorize

import (
	"math"

	"gocc/ir"
	"gocc/midend/analysis"
	"gocc/midend/internal/loop"
)

const (
	// loopOverhead is the cost of stepping and testing a counter.
	loopOverhead = 2
	// maxRegistersWide is how many registers the widest value may fill, and spareRegisters how many are left for constants and temporaries.
	maxRegistersWide = 4
	spareRegisters   = 2
	// smallBody is the cost below which a vector loop gains from being twice as wide again.
	smallBody = 20
	// laneMoveCost is the cost of moving one lane into or out of a vector.
	laneMoveCost = 2
)

// chooseLanes returns the number of lanes with the least cost for each, or 1.
func (p *plan) chooseLanes() int {
	widest, register := p.widestLane(), p.target.VectorBits()
	trips := p.vectorTrips()
	allows := func(lanes int) bool { return lanes <= p.maxLanes && uint64(lanes) <= trips }
	if asked := p.hints.Lanes(); asked != 0 && allows(asked) {
		return asked
	}
	best := choice{1, p.scalarCost()}
	for lanes := 2; allows(lanes) && lanes*widest <= maxRegistersWide*register; lanes *= 2 {
		if lanes*widest < register && allows(2*lanes) {
			continue // more lanes would be free
		}
		if leftOver := trips % uint64(lanes); leftOver >= max(trips/4, 1) {
			continue
		}
		c := choice{lanes, p.vectorCost(lanes)}
		if best.lanes == 1 && (c.beatsScalar(best.cost) || p.isForced()) {
			best = c
		} else if best.lanes > 1 && c.beats(best, best.lanes*widest <= register) && !p.spills(lanes) {
			best = c
		}
	}
	return best.lanes
}

// A choice is a number of lanes, and what an iteration of that many costs.
type choice struct{ lanes, cost int }

func (c choice) beatsScalar(cost int) bool {
	const margin = 8 // the vector loop must win by one part in this many
	return c.cost*margin < cost*c.lanes*(margin-1)
}

// beats compares c with a narrower vector loop. inOneRegister says that no value of that takes more.
func (c choice) beats(narrower choice, inOneRegister bool) bool {
	isCheaper := c.cost*narrower.lanes < narrower.cost*c.lanes
	bodyIsCheaper := (c.cost-loopOverhead)*narrower.lanes < (narrower.cost-loopOverhead)*c.lanes
	// Spreading the loop's overhead thinner is a reason to widen only a small body: the remainder grows too.
	return isCheaper && (bodyIsCheaper || inOneRegister && narrower.cost < smallBody)
}

// widestLane returns the width in bits of the widest value that becomes a vector.
func (p *plan) widestLane() int {
	widest := 8
	for v := range p.needed {
		widest = max(widest, p.laneType(v).Bits)
		if v.Op == ir.OpStore {
			widest = max(widest, v.AccessType().Bits)
		} else if k := p.picks[v]; k != nil {
			widest = max(widest, k.laneType().Bits)
		}
	}
	return widest
}

// vectorTrips returns how many iterations the vector loop may take over, at most.
func (p *plan) vectorTrips() uint64 {
	switch last, known := p.count.Constant(); {
	case !known:
		return math.MaxUint64
	case p.keepsLast:
		return last
	default:
		return last + 1
	}
}

func (p *plan) scalarCost() int {
	cost := 0
	for v := range loop.Instrs(p.loop) {
		own := p.target.Cost(v.Op, v.Type, v.Type)
		if isDivision(v.Op) && v.Arg(1).IsConst() {
			own = 3
		}
		if !p.always[v.Block()] {
			own = (own + 1) / 2
		}
		cost += own
	}
	return cost
}

func isDivision(op ir.Op) bool {
	return op == ir.OpUDiv || op == ir.OpSDiv || op == ir.OpURem || op == ir.OpSRem
}

// heldType returns the lane type of the register that holds v: for a comparison's result, an integer as wide as what was compared.
func heldType(v *ir.Value) *ir.Type {
	if v.Type != ir.I1 {
		return v.Type
	}
	const maxSteps = 4
	for range maxSteps {
		if !isLanewise(v.Op) {
			break // it is loaded, merged, or a part of something, as an overflow flag is
		}
		v = v.Arg(0)
		if v.Type != ir.I1 && isLaneType(v.Type) {
			return ir.Int(v.Type.Bits)
		}
	}
	return ir.I8
}

func (p *plan) vectorCost(lanes int) int {
	cost := loopOverhead + p.searchCost(lanes)
	for v := range loop.Instrs(p.loop) {
		if !p.needed[v] {
			continue
		}
		_, isInduction := p.inductionOf(v)
		t := ir.Vector(p.laneType(v), lanes)
		switch a := p.accessOf[v]; {
		case p.picks[v] != nil:
			cost += p.pickCost(p.picks[v], lanes)
		case a != nil && a.group != nil:
			cost += p.groupCost(a, lanes)
		case a != nil:
			cost += p.accessCost(a, lanes)
		case isInduction:
			cost += p.target.Cost(ir.OpAdd, t, t)
		case v.Op != ir.OpPhi:
			operand := heldType(v.Arg(0))
			if p.short[v] != 0 && operand.Bits > shortBits || v.Op == ir.OpTrunc || v.Arg(0).Type == ir.I1 {
				operand = p.laneType(v.Arg(0))
			}
			uniform := v.NumArgs() < 2 || p.loop.IsInvariant(v.Arg(v.NumArgs()-1))
			cost += operationCost(p.target, v, t, ir.Vector(operand, lanes), uniform)
		case p.recurrences[v]:
			cost += 3 * p.target.Cost(ir.OpShuffleVector, t, t)
		case v.Block() != p.loop.Header:
			cost += (v.NumArgs() - 1) * (p.target.Cost(ir.OpSelect, t, t) + 1)
		}
		if p.short[v] != 0 && v.Type != ir.I1 && p.isNeededWhole(v) {
			cost += p.target.Cost(p.short[v], ir.Vector(v.Type, lanes), t)
		}
	}
	return cost
}

// isNeededWhole reports whether a value that is computed in short lanes must also be extended.
func (p *plan) isNeededWhole(v *ir.Value) bool {
	for user := range v.Users() {
		if p.needed[user] && p.short[user] == 0 && user.Op != ir.OpTrunc && !isHalfProduct(user) {
			return true
		}
	}
	return false
}

// operationCost returns the cost of doing v on vectors. uniform says that its last operand is the same in every lane.
func operationCost(target analysis.MachineTarget, v *ir.Value, result, operand *ir.Type, uniform bool) int {
	lanes := result.Len
	if result == operand && v.Op.IsCast() && v.Arg(0).Type != ir.I1 {
		return 0
	}
	switch v.Op {
	case ir.OpShl, ir.OpLShr, ir.OpAShr, ir.OpFShl, ir.OpFShr:
		if !uniform && !target.HasLanewise(v.Op, result) {
			return lanes * (1 + 2*laneMoveCost)
		}
	case ir.OpSelect:
		return target.Cost(v.Op, result, result) + resizeCost(target, result, operand)
	case ir.OpZExt, ir.OpSExt:
		if v.Arg(0).Type == ir.I1 {
			return target.Cost(ir.OpAnd, operand, operand) + resizeCost(target, result, operand)
		}
	case ir.OpMul:
		// A product of extended 16-bit numbers is made from 16-bit multiplications.
		if result.Elem == ir.I32 && isHalfProduct(v) {
			return 2 * target.Cost(ir.OpAdd, result, result)
		}
	}
	return target.Cost(v.Op, result, operand)
}

func isHalfProduct(v *ir.Value) bool {
	return v.Op == ir.OpMul && fitsHalf(v.Arg(0)) && fitsHalf(v.Arg(1))
}

func fitsHalf(v *ir.Value) bool {
	r := analysis.RangeOf(v)
	return r.Min >= math.MinInt16 && r.Max <= math.MaxInt16
}

// resizeCost returns the cost of giving a mask lanes of another width.
func resizeCost(target analysis.Target, to, from *ir.Type) int {
	switch t := ir.Vector(ir.Int(to.Elem.Bits), to.Len); {
	case to.Bits > from.Bits:
		return target.Cost(ir.OpZExt, t, from)
	case to.Bits < from.Bits:
		return target.Cost(ir.OpTrunc, t, from)
	}
	return 0
}

func (p *plan) accessCost(a *access, lanes int) int {
	t := ir.Vector(a.AccessType(), lanes)
	switch whole := p.target.Cost(a.Op, t, t); {
	case a.isUniform():
		return 1 + laneMoveCost
	case a.isMasked && !p.hasMasked(a):
		return p.maskedStoreCost(t)
	case a.isMasked || p.gathers(a):
		return p.target.Cost(a.maskedOp(), t, t)
	case a.direction() > 0 || p.backward:
		return whole
	case a.direction() < 0:
		return whole + p.target.Cost(ir.OpShuffleVector, t, t)*max(1, 4/int(a.size))
	case a.isAffine:
		return lanes * (1 + laneMoveCost)
	}
	return lanes * (1 + 2*laneMoveCost)
}

// gathers reports whether an access is done by one instruction that takes an address for each lane. With few lanes, that is slower than loading each.
func (p *plan) gathers(a *access) bool {
	return !a.isAffine && p.hasMasked(a) && (a.isMasked || a.size == 4)
}

func (p *plan) spills(lanes int) bool {
	return p.liveRegisters(lanes) > p.target.VectorRegisters()-spareRegisters
}

// liveRegisters returns the most vector registers that the loop's own values fill at any point.
func (p *plan) liveRegisters(lanes int) (most int) {
	live, now := map[*ir.Value]bool{}, 0
	registers := func(v *ir.Value) int {
		return (lanes*p.laneType(v).Bits + p.target.VectorBits() - 1) / p.target.VectorBits()
	}
	for i := len(p.loop.Blocks) - 1; i >= 0; i-- {
		for v := range p.loop.Blocks[i].Backward() {
			if !p.needed[v] {
				continue
			}
			if v.Op == ir.OpPhi && v.Block() == p.loop.Header {
				most = max(most, now)
				continue
			}
			if live[v] {
				now -= registers(v)
			}
			for _, arg := range v.Args() {
				if p.needed[arg] && !live[arg] {
					live[arg] = true
					now += registers(arg)
				}
			}
			most = max(most, now)
		}
	}
	return most
}
