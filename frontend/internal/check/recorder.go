package check

import (
	"slices"

	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/constant"
	"gocc/frontend/internal/eval"
	"gocc/frontend/internal/types"
	"gocc/ir/diag"
)

const (
	// An automatic object up to this size is initialized member by member, which
	// the optimizer can take apart. A larger one is copied from an image.
	maxStoredSize = 128

	// maxInitializedSize lets the bits of an initialized object be counted in an int64.
	maxInitializedSize = 1 << 59

	// bucketBits is the granularity at which entries are found by position.
	bucketBits = 512
	// overridden is the size of an entry that is to be dropped.
	overridden = -1
)

// recorder builds an initializer out of values for subobjects, in any order. A
// later value overrides an earlier one (C17 6.7.9p19).
type recorder struct {
	c        *Checker
	object   *ast.Object
	init     *ast.Initializer
	constant bool // every value must be known before the program runs
	useImage bool
	ranges   []repetition // the GNU range designators in force

	// Initializers usually run forwards. Only when one goes back before the
	// frontier, in bits, are the entries indexed to find those it overrides.
	frontier int64
	buckets  map[int64][]int
	indexed  int
}

// repetition repeats a write at each of count elements, ending with the current one.
type repetition struct{ count, stride int64 }

func newRecorder(c *Checker, object *ast.Object) recorder {
	r := recorder{c: c, object: object, init: &ast.Initializer{}}
	r.constant = !object.Is(ast.Automatic) || object.Is(ast.Constexpr)
	r.useImage = r.constant || !object.Type.IsComplete() || object.Type.Size() > maxStoredSize
	if object.Type.Size() > maxInitializedSize {
		c.rep.Errorf(object.Pos, "object is too large to be initialized")
		object.Type = c.invalid
	}
	return r
}

// finish returns the initializer, less the entries that were overridden.
func (r *recorder) finish(size int64) *ast.Initializer {
	r.init.Size = size
	r.init.Entries = slices.DeleteFunc(r.init.Entries, func(e ast.InitEntry) bool { return e.Size == overridden })
	return r.init
}

// store gives s the value of e.
func (r *recorder) store(s subobject, e ast.Expr) {
	c := r.c
	if s.typ.Kind == types.Array && !ast.IsBad(e) {
		c.reject(e, "a variable length array may only have an empty initializer")
		return
	}
	if known, ok := e.(*ast.IntConst); ok && r.appendInteger(s, known) {
		return
	}
	written := e
	if e = c.assignable(e, s.typ, initializing); ast.IsBad(e) {
		return
	}
	if r.object.Is(ast.Constexpr) {
		c.requireRepresentable(written, e)
	}
	r.record(s, e)
}

// appendInteger stores what large tables are made of, and reports whether this is such: an integer
// that overrides nothing, and whose conversion changes no value, and so needs no check and no node.
func (r *recorder) appendInteger(s subobject, e *ast.IntConst) bool {
	t := s.typ
	isNext := r.useImage && len(r.ranges) == 0 && s.bitField == nil && 8*s.offset >= r.frontier
	if !isNext || !t.IsInteger() || t.Enum != nil || !e.Typ.IsInteger() || !e.Value.Fits(t.Bits(), t.IsSigned()) {
		return false
	}
	r.frontier = 8 * (s.offset + t.Size())
	r.writeInteger(s.offset, t.Size(), e.Value)
	return true
}

// record gives s the value e, which has its type.
func (r *recorder) record(s subobject, e ast.Expr) {
	if r.useImage && !ast.IsConstant(e) {
		if source, offset := r.c.evaluator(true).Source(e); r.constant && hasParts(s.typ) && source != nil {
			r.copy(s, source, offset, s.typ.Size(), e)
			return
		}
		known := r.c.evaluate(e, r.constant)
		if _, isAddress := known.(*ast.AddressConst); known != nil && (!isAddress || s.bitField == nil) {
			e = known
		} else if r.constant {
			r.c.reject(e, "initializer element is not a compile-time constant")
			return
		}
	}
	if r.constant {
		r.c.checkNotCloned(e)
	}
	if _, isAddress := e.(*ast.AddressConst); len(r.ranges) > 0 && !isAddress {
		e = ast.Share(e)
	}
	r.repeat(r.ranges, ast.InitEntry{Offset: s.offset, Size: s.typ.Size(), BitField: s.bitField, Value: e}, e.Info().Pos)
}

// copy gives s the size bytes at offset in the initializer of source.
func (r *recorder) copy(s subobject, source *ast.Object, offset, size int64, e ast.Expr) {
	r.clear(s, e.Info().Pos)
	from := source.Init
	if from.Image.NextNonzero(offset, offset+size) < offset+size {
		data := make([]byte, size)
		from.Image.Read(offset, data)
		r.repeat(r.ranges, ast.InitEntry{Offset: s.offset, Size: size, Value: &ast.StringLit{Node: ast.Over(e, s.typ), Data: string(data)}}, diag.NoPos)
	}
	outer := r.ranges
	for _, entry := range from.Entries {
		if entry.Offset < offset || entry.Offset >= offset+size {
			continue
		}
		part := subobject{offset: s.offset + entry.Offset - offset, bitField: entry.BitField}
		if _, isString := entry.Value.(*ast.StringLit); entry.Value == nil || isString {
			entry.Offset = part.offset
			r.repeat(outer, entry, diag.NoPos)
		} else {
			part.typ = entry.Value.Type()
			r.record(part, entry.Value)
		}
	}
}

func (r *recorder) recordString(s subobject, literal *ast.StringLit) {
	r.clear(s, literal.Pos)
	size := min(s.typ.Size(), literal.Typ.Size())
	r.repeat(r.ranges, ast.InitEntry{Offset: s.offset, Size: size, Value: literal}, diag.NoPos)
}

// clear returns s to zero.
func (r *recorder) clear(s subobject, pos diag.Pos) {
	if s.typ.Kind != types.Invalid && s.bitField == nil {
		r.repeat(r.ranges, ast.InitEntry{Offset: s.offset, Size: s.typ.Size()}, pos)
	}
}

// repeat writes entry at each place that the ranges cover. An override is
// reported at pos, unless that is NoPos.
func (r *recorder) repeat(ranges []repetition, entry ast.InitEntry, pos diag.Pos) {
	if len(ranges) > 0 {
		pos = diag.NoPos
	}
	eachPlace(ranges, entry.Offset, func(offset int64) {
		entry.Offset = offset
		r.write(entry, pos)
	})
}

// eachPlace visits the offsets that the ranges cover, given the last of them.
func eachPlace(ranges []repetition, last int64, visit func(offset int64)) {
	if len(ranges) == 0 {
		visit(last)
		return
	}
	for i := ranges[0].count - 1; i >= 0; i-- {
		eachPlace(ranges[1:], last-i*ranges[0].stride, visit)
	}
}

func (r *recorder) write(entry ast.InitEntry, pos diag.Pos) {
	start, end := entry.Bits()
	covered := start < r.frontier && r.override(entry, pos)
	if entry.Value != nil {
		r.frontier = max(r.frontier, end)
	}
	literal, isString := entry.Value.(*ast.StringLit)
	switch {
	case covered:
		r.init.Entries = append(r.init.Entries, entry) // the image would lie below the entry that covers it
	case entry.Value == nil:
	case isString:
		r.init.Image.Write(entry.Offset, []byte(literal.Data[:min(entry.Size, int64(len(literal.Data)))]))
	case r.useImage && ast.IsConstant(entry.Value) && entry.BitField != nil:
		r.writeBits(start, end, entry.Value.(*ast.IntConst).Value)
	case r.useImage && ast.IsConstant(entry.Value):
		r.writeConstant(entry.Offset, entry.Value)
	default:
		r.init.Entries = append(r.init.Entries, entry)
	}
}

func (r *recorder) writeConstant(offset int64, e ast.Expr) {
	switch e := e.(type) {
	case *ast.IntConst:
		r.writeInteger(offset, e.Typ.Size(), e.Value)
	case *ast.FloatConst:
		r.writeInteger(offset, e.Typ.Size(), eval.Representation(e.Value))
	case *ast.MakeComplex:
		r.writeConstant(offset, e.Real)
		r.writeConstant(offset+e.Typ.Elem.Size(), e.Imag)
	}
}

func (r *recorder) writeInteger(offset, size int64, value constant.Int) {
	if !value.IsZero() {
		r.init.Image.Write(offset, value.AppendBytes(make([]byte, 0, 16), int(size)))
	}
}

// writeBits replaces the bits from start up to end with the low bits of value.
func (r *recorder) writeBits(start, end int64, value constant.Int) {
	for start < end {
		shift := start % 8
		n := min(8-shift, end-start)
		mask := byte(1<<n-1) << shift
		var b [1]byte
		r.init.Image.Read(start/8, b[:])
		b[0] = b[0]&^mask | byte(value.Uint64())<<shift&mask
		r.init.Image.Write(start/8, b[:])
		start, value = start+n, value.Shr(uint(n))
	}
}

// override erases what was recorded where entry is about to go, and reports
// whether a larger entry still covers that place.
func (r *recorder) override(entry ast.InitEntry, pos diag.Pos) (covered bool) {
	start, end := entry.Bits()
	overrides := false
	if entry.BitField != nil {
		r.writeBits(start, end, constant.Int{})
	} else {
		overrides = r.init.Image.NextNonzero(entry.Offset, entry.Offset+entry.Size) < entry.Offset+entry.Size
		r.init.Image.Clear(entry.Offset, entry.Size)
	}
	r.indexEntries()
	for bucket := start / bucketBits; len(r.buckets) > 0 && bucket*bucketBits < min(end, r.frontier); bucket++ {
		r.buckets[bucket] = slices.DeleteFunc(r.buckets[bucket], func(i int) bool {
			old := &r.init.Entries[i]
			if from, to := old.Bits(); old.Size > 0 && from < end && start < to {
				if overrides = true; start <= from && to <= end || r.constant {
					old.Size = overridden
				} else {
					covered = true
				}
			}
			return old.Size == overridden
		})
	}
	if overrides && pos != diag.NoPos {
		r.c.rep.Warnf(pos, "initializer-overrides", "initializer overrides prior initialization of this subobject")
	}
	return covered
}

func (r *recorder) indexEntries() {
	for ; r.indexed < len(r.init.Entries); r.indexed++ {
		if r.buckets == nil {
			r.buckets = map[int64][]int{}
		}
		start, end := r.init.Entries[r.indexed].Bits()
		for bucket := start / bucketBits; bucket*bucketBits < end; bucket++ {
			r.buckets[bucket] = append(r.buckets[bucket], r.indexed)
		}
	}
}

// requireRepresentable checks that converting a constexpr initializer kept its value (C23 6.7.2p6).
func (c *Checker) requireRepresentable(written, converted ast.Expr) {
	before, isInteger := written.(*ast.IntConst)
	after, staysInteger := converted.(*ast.IntConst)
	if isInteger && staysInteger && before.Value != after.Value || written.Type().IsFloat() && converted.Type().IsInteger() {
		c.reject(written, "constexpr initializer is not exactly representable in type %s", converted.Type().Quoted())
	}
}
