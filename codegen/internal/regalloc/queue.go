package regalloc

// A queue is a max-heap of keys whose low half is the complement of an index, so that of equals the
// first comes first. It is not container/heap, which would allocate for each key.
type queue []uint64

func (q *queue) push(key uint64) {
	h := append(*q, key)
	for i := len(h) - 1; i > 0 && h[(i-1)/2] < h[i]; i = (i - 1) / 2 {
		h[i], h[(i-1)/2] = h[(i-1)/2], h[i]
	}
	*q = h
}

func (q *queue) peek() int32 { return int32(^uint32((*q)[0])) }

func (q *queue) pop() int32 {
	h := *q
	top, last := q.peek(), len(h)-1
	h[0] = h[last]
	h = h[:last]
	for i := 0; 2*i+1 < last; {
		child := 2*i + 1
		if child+1 < last && h[child+1] > h[child] {
			child++
		}
		if h[i] >= h[child] {
			break
		}
		h[i], h[child] = h[child], h[i]
		i = child
	}
	*q = h
	return top
}
