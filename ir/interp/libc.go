package interp

import (
	"bytes"
	"math"
	"slices"
	"strconv"
	"strings"

	"gocc/ir"
	"gocc/ir/libc"
)

// mallocAlign is the alignment of what glibc's malloc returns.
const mallocAlign = 16

// library is the state of the C library.
type library struct {
	atExit []uint64
	jumps  []jump
	pools  map[uint64][]uint64 // the objects of each, by its address
	errno  uint64              // its address, once asked for

	libraryArgs []value // of the running call
}

// A libcCall is a call to the C library. It has no frame or site if the library itself makes it.
type libcCall struct {
	*machine
	frame *frame
	site  *ir.Value
	args  []value
}

func (c libcCall) arg(i int) uint64 {
	if i >= len(c.args) {
		c.undefined("too few arguments to the C library")
	}
	return c.defined(c.args[i], "the C library is given")
}

func (c libcCall) pointer(i int) value { return value{bits: c.arg(i), loan: c.args[i].loan} }

func (c libcCall) string(i int) string { return c.readString(c.arg(i)) }

// prefix returns argument i as a string of at most as many bytes as argument limit says.
func (c libcCall) prefix(i, limit int) string { return c.readUntil(c.arg(i), 0, c.arg(limit)) }

// A libcFunction returns the bits of its result.
type libcFunction func(libcCall) uint64

func (vm *machine) callLibrary(c *call) value {
	run, t := modelOf(c.name()), c.resultType()
	if run == nil && vm.world != nil {
		run = inexactMathFunction(c.name())
	}
	if run == nil || isCompound(t) {
		vm.unsupported("a call to %s", c.name())
	}
	outer := vm.libraryArgs
	vm.libraryArgs = c.args
	bits := run(libcCall{vm, c.frame, c.site, c.args})
	vm.libraryArgs = outer
	if t == ir.Void {
		return value{}
	}
	result := integer(t, bits)
	if t == ir.Ptr && len(c.args) > 0 && sameObject(bits, c.args[0].bits) {
		result.loan = c.args[0].loan
	} else if t.IsFloat() && isNaN(t, result) {
		result.unspecified = payloadOf(t)
	}
	return result
}

// modelOf returns the library's function of that name, or nil.
func modelOf(name string) libcFunction {
	for _, header := range []func(string) libcFunction{stdio, stdlib, stringFunction, checkedFunction, mathFunction, poolFunction} {
		if f := header(name); f != nil {
			return f
		}
	}
	return nil
}

func action(do func(libcCall)) libcFunction {
	return func(c libcCall) uint64 { do(c); return 0 }
}

func stdlib(name string) libcFunction {
	switch name {
	case "malloc":
		return func(c libcCall) uint64 { return c.malloc(c.arg(0), mallocAlign) }
	case "aligned_alloc", "memalign":
		return func(c libcCall) uint64 { return c.malloc(c.arg(1), max(int64(c.arg(0)), mallocAlign)) }
	case "calloc":
		return libcCall.calloc
	case "realloc":
		return libcCall.realloc
	case "free":
		return action(func(c libcCall) { c.free(c.arg(0)) })
	case "exit":
		return action(func(c libcCall) { c.exit(c.arg(0)) })
	case "_exit", "_Exit":
		return action(func(c libcCall) { c.halt(int(uint8(c.arg(0)))) })
	case "abort", "__assert_fail":
		return action(func(c libcCall) { c.halt(abortStatus) })
	case "atexit":
		return action(func(c libcCall) { c.atExit = append(c.atExit, c.arg(0)) })
	case "setjmp", "_setjmp", "__sigsetjmp":
		return libcCall.setjmp
	case "longjmp", "_longjmp", "siglongjmp":
		return libcCall.longjmp
	case "qsort":
		return action(libcCall.qsort)
	case "abs":
		return func(c libcCall) uint64 { return uint64(max(int32(c.arg(0)), -int32(c.arg(0)))) }
	case "labs", "llabs":
		return func(c libcCall) uint64 { return uint64(max(int64(c.arg(0)), -int64(c.arg(0)))) }
	case "atoi", "atol":
		return func(c libcCall) uint64 { return uint64(leadingInteger(c.string(0))) }
	case "__errno_location":
		return libcCall.errnoAddress
	}
	return nil
}

func (c libcCall) errnoAddress() uint64 {
	if c.world != nil {
		return generatedErrno
	}
	if c.errno == 0 {
		c.errno = c.allocate(staticObject, 4, 4)
		c.objectAt(c.errno).serial = -1
	}
	return c.errno
}

func (c libcCall) malloc(size uint64, align int64) uint64 {
	if c.world != nil {
		c.world.noteAllocation()
	}
	return c.allocate(heapObject, size, align)
}

func (c libcCall) calloc() uint64 {
	address := c.malloc(min(c.arg(0), maxMemory+1)*min(c.arg(1), maxMemory+1), mallocAlign)
	c.objectAt(address).reset(cell{})
	return address
}

func (c libcCall) realloc() uint64 {
	// foreignBlockSize is the size that a generated block is taken to have.
	const foreignBlockSize = 64
	old, address := c.arg(0), c.malloc(c.arg(1), mallocAlign)
	if old == 0 {
		return address
	}
	size := c.heapBlock(old).size
	if c.heapBlock(old).storage == foreignObject {
		size = foreignBlockSize
	}
	c.move(value{bits: address}, c.pointer(0), min(c.arg(1), size), 1, 1)
	c.free(old)
	return address
}

func (vm *machine) heapBlock(address uint64) *object {
	o := vm.objectAt(address)
	if o == nil || o.storage != foreignObject && (o.storage != heapObject || o.start != address) {
		vm.undefined("free of what is not an allocated block")
	}
	return o
}

func (vm *machine) free(address uint64) {
	if address != 0 {
		o := vm.heapBlock(address)
		vm.checkMayFree(o)
		vm.release(o)
	}
}

// order returns the result of a comparison, of which C fixes only the sign.
func (c libcCall) order(sign int) uint64 {
	if c.skew == 0 {
		sign *= 2 // the other layout shows what depends on more
	}
	return uint64(sign)
}

func (c libcCall) qsort() {
	base, size := c.arg(0), c.arg(2)
	unsorted := c.allocate(stackObject, c.arg(1)*size, mallocAlign)
	c.move(value{bits: unsorted}, c.pointer(0), c.arg(1)*size, 1, 1)
	var elements []uint64
	for offset := uint64(0); offset < c.arg(1)*size; offset += size {
		elements = append(elements, offset)
	}
	slices.SortStableFunc(elements, func(a, b uint64) int {
		if c.jump != nil {
			return 0
		}
		return int(int32(c.defined(c.callAddress(c.arg(3), c.target(base+a), c.target(base+b)), "a comparison returns")))
	})
	for i, offset := range elements {
		c.move(c.target(base+uint64(i)*size), value{bits: unsorted + offset}, size, 1, 1)
	}
}

func leadingInteger(s string) int64 {
	s = strings.TrimSpace(s)
	rest := strings.TrimLeft(strings.TrimLeft(s, "+-"), "0123456789")
	n, _ := strconv.ParseInt(s[:len(s)-len(rest)], 10, 64)
	return n
}

// found returns the address at index i of argument 0, or null if i is negative.
func (c libcCall) found(i int) uint64 {
	if i < 0 {
		return 0
	}
	return c.arg(0) + uint64(i)
}

// update returns a function that changes memory and returns its first argument.
func update(do func(libcCall)) libcFunction {
	return func(c libcCall) uint64 { do(c); return c.arg(0) }
}

func stringFunction(name string) libcFunction {
	switch name {
	case "memcpy", "memmove":
		return update(func(c libcCall) { c.move(c.pointer(0), c.pointer(1), c.arg(2), 1, 1) })
	case "mempcpy":
		return func(c libcCall) uint64 { return stringFunction("memcpy")(c) + c.arg(2) }
	case "stpncpy":
		return func(c libcCall) uint64 { return stringFunction("strncpy")(c) + uint64(len(c.prefix(1, 2))) }
	case "memset":
		return update(func(c libcCall) { c.fill(c.pointer(0), c.arg(2), 1, c.args[1]) })
	case "memcmp", "bcmp":
		return func(c libcCall) uint64 {
			return c.order(bytes.Compare(c.read(c.arg(0), c.arg(2)), c.read(c.arg(1), c.arg(2))))
		}
	case "memchr":
		return func(c libcCall) uint64 {
			if n := len(c.readUntil(c.arg(0), byte(c.arg(1)), c.arg(2))); uint64(n) < c.arg(2) {
				return c.found(n)
			}
			return 0
		}
	case "strlen":
		return func(c libcCall) uint64 { return uint64(len(c.string(0))) }
	case "strnlen":
		return func(c libcCall) uint64 { return uint64(len(c.prefix(0, 1))) }
	case "strcmp":
		return func(c libcCall) uint64 { return c.order(strings.Compare(c.string(0), c.string(1))) }
	case "strncmp":
		return func(c libcCall) uint64 { return c.order(strings.Compare(c.prefix(0, 2), c.prefix(1, 2))) }
	case "strchr":
		return func(c libcCall) uint64 { return c.found(strings.IndexByte(c.string(0)+"\x00", byte(c.arg(1)))) }
	case "strrchr":
		return func(c libcCall) uint64 { return c.found(strings.LastIndexByte(c.string(0)+"\x00", byte(c.arg(1)))) }
	case "strstr":
		return func(c libcCall) uint64 { return c.found(strings.Index(c.string(0), c.string(1))) }
	case "strcpy":
		return update(func(c libcCall) { c.writeString(c.arg(0), c.string(1)) })
	case "stpcpy":
		return func(c libcCall) uint64 { c.writeString(c.arg(0), c.string(1)); return c.found(len(c.string(0))) }
	case "strncpy":
		return update(func(c libcCall) {
			c.fill(c.pointer(0), c.arg(2), 1, value{})
			c.write(c.arg(0), []byte(c.prefix(1, 2)))
		})
	case "strcat":
		return update(func(c libcCall) { c.writeString(c.arg(0), c.string(0)+c.string(1)) })
	case "strncat":
		return update(func(c libcCall) { c.writeString(c.arg(0), c.string(0)+c.prefix(1, 2)) })
	case "strdup":
		return func(c libcCall) uint64 { return c.newString(heapObject, c.string(0)) }
	}
	return nil
}

// checkedFunction has __NAME_chk. A call that would abort counts as the overflow that it is.
func checkedFunction(name string) libcFunction {
	if known := libc.Lookup(name); known == nil || known.Traits&libc.Checks == 0 {
		return nil
	}
	return stringFunction(name[len("__") : len(name)-len("_chk")])
}

// inexactMathFunction has functions that passes know, and whose last bit is the library's own.
// That is good enough to compare two runs of the interpreter.
func inexactMathFunction(name string) libcFunction {
	t := ir.Double
	name, isFloat := strings.CutSuffix(name, "f")
	if isFloat {
		t = ir.Float
	}
	arg := func(c libcCall, i int) float64 { return value{bits: c.arg(i)}.float(t) }
	if name == "pow" {
		return func(c libcCall) uint64 { return float(t, math.Pow(arg(c, 0), arg(c, 1))).bits }
	}
	if f := inexactFunctions[name]; f != nil {
		return func(c libcCall) uint64 { return float(t, f(arg(c, 0))).bits }
	}
	return nil
}

var inexactFunctions = map[string]func(float64) float64{
	"sin": math.Sin, "cos": math.Cos, "tan": math.Tan, "asin": math.Asin, "acos": math.Acos, "atan": math.Atan,
	"exp": math.Exp, "exp2": math.Exp2, "log": math.Log, "log2": math.Log2, "log10": math.Log10,
}

// mathFunction has only the functions whose results IEEE 754 fixes to the bit.
func mathFunction(name string) libcFunction {
	t := ir.Double
	name, isFloat := strings.CutSuffix(name, "f")
	if isFloat {
		t = ir.Float
	}
	op, arity := ir.OpFRem, 2
	if unary := slices.Index([]string{"fabs", "sqrt", "floor", "ceil", "trunc", "round", "rint"}, name); unary >= 0 {
		op, arity = [...]ir.Op{ir.OpFAbs, ir.OpSqrt, ir.OpFloor, ir.OpCeil, ir.OpFTrunc, ir.OpRound, ir.OpRint}[unary], 1
	} else if binary := slices.Index([]string{"fmod", "fmin", "fmax", "copysign"}, name); binary >= 0 {
		op = [...]ir.Op{ir.OpFRem, ir.OpMinNum, ir.OpMaxNum, ir.OpCopySign}[binary]
	} else if name == "ldexp" {
		return func(c libcCall) uint64 {
			return float(t, math.Ldexp(value{bits: c.arg(0)}.float(t), int(int32(c.arg(1))))).bits
		}
	} else {
		return nil
	}
	return func(c libcCall) uint64 {
		args := []value{{bits: c.arg(0)}, {bits: c.arg(arity - 1)}}
		return c.scalar(operation{op: op, result: t, operand: t}, args[:arity]...).bits
	}
}
