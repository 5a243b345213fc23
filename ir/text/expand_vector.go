package text

import (
	"strings"

	"gocc/ir"
)

func laneIndex(i int) *ir.Value { return ir.ConstInt(ir.I64, int64(i)) }

// extremeLane returns the least or the greatest lane of a vector.
func (e *expansion) extremeLane() *ir.Value {
	vector := e.args[0]
	if !vector.Type.IsVector() || !vector.Type.Elem.IsFloat() {
		return nil
	}
	result := e.ExtractElement(vector, laneIndex(0))
	for i := 1; i < vector.Type.Len; i++ {
		lane := e.ExtractElement(vector, laneIndex(i))
		switch name := strings.TrimPrefix(e.name, "vector.reduce.f"); name {
		case "min":
			result = e.Binary(ir.OpMinNum, e.flags, result, lane)
		case "max":
			result = e.Binary(ir.OpMaxNum, e.flags, result, lane)
		default:
			result = e.extremeOf(name, result, lane)
		}
	}
	return result
}

// firstSetLane returns the index of the first lane that is not zero, or the number of lanes.
func (e *expansion) firstSetLane() *ir.Value {
	vector := e.args[0]
	if !vector.Type.IsVector() || !vector.Type.Elem.IsInt() || !e.t.IsInt() {
		return nil
	}
	first := ir.ConstInt(e.t, int64(vector.Type.Len))
	for i := vector.Type.Len - 1; i >= 0; i-- {
		lane := e.ExtractElement(vector, laneIndex(i))
		first = e.Select(e.Cmp(ir.NE, lane, ir.Zero(lane.Type)), ir.ConstInt(e.t, int64(i)), first)
	}
	return first
}

// lastActiveLane returns the last lane that a mask picks, or else the third operand.
func (e *expansion) lastActiveLane() *ir.Value {
	vector, mask, last := e.args[0], e.args[1], e.args[2]
	if !vector.Type.IsVector() || mask.Type != vector.Type.WithScalar(ir.I1) {
		return nil
	}
	for i := range vector.Type.Len {
		last = e.Select(e.ExtractElement(mask, laneIndex(i)), e.ExtractElement(vector, laneIndex(i)), last)
	}
	return last
}

// activeLanes returns which of base, base+1 and so on are below a limit, as if nothing wrapped.
func (e *expansion) activeLanes() *ir.Value {
	base, limit := e.args[0], e.args[1]
	if !e.t.IsVector() || !base.Type.IsInt() {
		return nil
	}
	steps := make([]*ir.Value, e.t.Len)
	for i := range steps {
		steps[i] = ir.ConstInt(base.Type, int64(i))
	}
	return e.Cmp(ir.ULT, ir.ConstVector(steps...), e.Splat(e.Binary(ir.OpUSubSat, 0, limit, base), e.t.Len))
}

func (e *expansion) reverse() *ir.Value {
	vector := e.args[0]
	if !vector.Type.IsVector() {
		return nil
	}
	mask := make([]int, vector.Type.Len)
	for i := range mask {
		mask[i] = len(mask) - 1 - i
	}
	return e.Shuffle(vector, ir.Poison(vector.Type), mask)
}
