package interp

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"

	"gocc/ir"
)

// The streams are not objects, so that a program that looks inside one is stopped.
const (
	stdoutHandle = 1
	stderrHandle = 2
)

func (vm *machine) libraryVariable(name string) uint64 {
	handle := map[string]uint64{"stdout": stdoutHandle, "stderr": stderrHandle}[name]
	if handle == 0 {
		vm.unsupported("the external variable %s", name)
	}
	address := vm.allocate(staticObject, 8, 8)
	vm.objectAt(address).set(ir.Ptr, 0, 0, value{bits: handle})
	vm.objectAt(address).serial = -1
	return address
}

// print writes s to a stream, and returns its length.
func (vm *machine) print(stream uint64, s string) uint64 {
	vm.spend(int64(len(s)))
	vm.affect(hiddenEffects, "prints")
	switch {
	case vm.world != nil:
		vm.world.print(stream, s)
	case stream == stdoutHandle:
		vm.Stdout = append(vm.Stdout, s...)
	case stream == stderrHandle:
		vm.Stderr = append(vm.Stderr, s...)
	default:
		vm.undefined("output to what is not a stream")
	}
	return uint64(len(s))
}

func (vm *machine) printByte(stream, c uint64) uint64 {
	vm.print(stream, string([]byte{byte(c)}))
	return uint64(byte(c))
}

func stdio(name string) libcFunction {
	name, hasList := strings.CutPrefix(name, "v")
	switch name {
	case "printf":
		return func(c libcCall) uint64 { return c.print(stdoutHandle, c.format(0, hasList)) }
	case "fprintf":
		return func(c libcCall) uint64 { return c.print(c.arg(0), c.format(1, hasList)) }
	case "sprintf":
		return func(c libcCall) uint64 { return c.printToBuffer(c.format(1, hasList), maxMemory) }
	case "snprintf":
		return func(c libcCall) uint64 { return c.printToBuffer(c.format(2, hasList), c.arg(1)) }
	case "puts":
		return func(c libcCall) uint64 { return c.print(stdoutHandle, c.string(0)+"\n") }
	case "fputs":
		return func(c libcCall) uint64 { return c.print(c.arg(1), c.string(0)) }
	case "putchar":
		return func(c libcCall) uint64 { return c.printByte(stdoutHandle, c.arg(0)) }
	case "putc", "fputc":
		return func(c libcCall) uint64 { return c.printByte(c.arg(1), c.arg(0)) }
	case "fwrite":
		return func(c libcCall) uint64 {
			return c.print(c.arg(3), string(c.read(c.arg(0), c.arg(1)*c.arg(2)))) / max(c.arg(1), 1)
		}
	case "fflush":
		return action(func(libcCall) {})
	}
	return nil
}

func (c libcCall) printToBuffer(s string, size uint64) uint64 {
	if size > 0 {
		c.writeString(c.arg(0), s[:min(uint64(len(s)), size-1)])
	}
	return uint64(len(s))
}

// format applies the format in argument i to the arguments after it, or to the va_list there.
func (c libcCall) format(i int, hasList bool) string {
	f := formatter{machine: c.machine, rest: c.string(i)}
	if hasList {
		f.list = c.loadVAList(c.pointer(i + 1))
	} else if c.site != nil {
		f.list = c.layOutVarargs(c.site, c.args)
	}
	var out strings.Builder
	for {
		literal, rest, found := strings.Cut(f.rest, "%")
		if out.WriteString(literal); !found {
			return out.String()
		}
		f.rest = rest
		out.WriteString(f.convert(f.parse()))
	}
}

// A formatter follows C17 7.21.6.1.
type formatter struct {
	*machine
	rest string
	list vaList
}

type conversion struct {
	flags, length    string
	width, precision int // a precision below 0 is absent
	verb             byte
}

func (c conversion) has(flag string) bool { return strings.Contains(c.flags, flag) }

func (f *formatter) next(t *ir.Type) value {
	x := f.load(t, value{bits: f.list.next(t, 0)}, 1, nil)
	f.defined(x, "printf is given")
	return x
}

// take consumes the characters of set at the start of the format.
func (f *formatter) take(set string) string {
	rest := strings.TrimLeft(f.rest, set)
	taken := f.rest[:len(f.rest)-len(rest)]
	f.rest = rest
	return taken
}

func (f *formatter) number() int {
	const limit = 1 << 20
	n, _ := strconv.Atoi(f.take("0123456789"))
	if f.take("*") != "" {
		n = int(int32(f.next(ir.I32).bits))
	}
	if n > limit || n < -limit {
		f.unsupported("a field of %d characters", n)
	}
	return n
}

func (f *formatter) parse() conversion {
	c := conversion{flags: f.take("-+ #0"), precision: -1}
	if c.width = f.number(); c.width < 0 {
		c.flags, c.width = c.flags+"-", -c.width
	}
	if f.take(".") != "" {
		c.precision = f.number()
	}
	if c.length = f.take("hlLjzt"); f.rest == "" {
		f.undefined("a format ends inside a conversion")
	}
	c.verb, f.rest = f.rest[0], f.rest[1:]
	return c
}

func (f *formatter) convert(c conversion) string {
	switch {
	case c.verb == '%':
		return "%"
	case c.verb == 'c' && c.length == "":
		return c.pad("", string([]byte{byte(f.next(ir.I32).bits)}), false)
	case c.verb == 's' && c.length == "":
		return c.pad("", f.readUntil(f.next(ir.Ptr).bits, 0, uint64(c.precision)), false)
	case c.verb == 'p':
		if address := f.next(ir.Ptr).bits; address != 0 {
			return c.pad("0x", strconv.FormatUint(address, 16), false)
		}
		return c.pad("", "(nil)", false)
	case strings.IndexByte("diouxX", c.verb) >= 0:
		return f.integer(c)
	case strings.IndexByte("eEfFgG", c.verb) < 0:
		f.unsupported("the conversion %%%s%c", c.length, c.verb)
	}
	x := f.float(c)
	if c.verb < 'a' {
		return strings.ToUpper(x)
	}
	return x
}

func (c conversion) sign(negative bool) string {
	switch {
	case negative:
		return "-"
	case c.has("+"):
		return "+"
	case c.has(" "):
		return " "
	}
	return ""
}

func (c conversion) pad(prefix, body string, mayUseZeros bool) string {
	room := max(c.width-len(prefix)-len(body), 0)
	switch {
	case c.has("-"):
		return prefix + body + strings.Repeat(" ", room)
	case c.has("0") && mayUseZeros:
		return prefix + strings.Repeat("0", room) + body
	}
	return strings.Repeat(" ", room) + prefix + body
}

func (f *formatter) integer(c conversion) string {
	t, ok := map[string]*ir.Type{"hh": ir.I8, "h": ir.I16, "": ir.I32}[c.length]
	if !ok {
		t = ir.I64
	}
	n, prefix, verb := f.next(t).bits, "", c.verb
	switch s := signed(t, n); {
	case verb == 'd' || verb == 'i':
		n, prefix, verb = uint64(max(s, -s)), c.sign(s < 0), 'd'
	case verb == 'u':
		verb = 'd'
	case verb != 'o' && c.has("#") && n != 0:
		prefix = "0" + string(verb)
	}
	digits := fmt.Sprintf("%.*"+string(verb), max(c.precision, 0), n)
	if digits == "" && c.precision < 0 || verb == 'o' && c.has("#") && !strings.HasPrefix(digits, "0") {
		digits = "0" + digits
	}
	return c.pad(prefix, digits, c.precision < 0)
}

func (f *formatter) float(c conversion) string {
	t := ir.Double
	if c.length == "L" {
		t = ir.X86FP80
	}
	arg := f.next(t)
	var x *big.Float
	if t != ir.Double {
		x = arg.wide.BigFloat()
	} else if d := arg.float(t); !math.IsNaN(d) {
		x = big.NewFloat(d)
	}
	switch {
	case x == nil: // the sign of a NaN is not fixed
		return c.pad(c.sign(false), "nan", false)
	case x.IsInf():
		return c.pad(c.sign(x.Signbit()), "inf", false)
	case c.has("#"):
		f.unsupported("the conversion %%#%c", c.verb)
	case c.precision < 0:
		c.precision = 6
	}
	return c.pad(c.sign(x.Signbit()), digitsOf(new(big.Float).Abs(x), c.verb|' ', c.precision), true)
}

func digitsOf(x *big.Float, verb byte, precision int) string {
	if verb != 'g' {
		return x.Text(verb, precision)
	}
	precision = max(precision, 1)
	digits, suffix, _ := strings.Cut(x.Text('e', precision-1), "e")
	exponent, _ := strconv.Atoi(suffix)
	if suffix = "e" + suffix; exponent >= -4 && exponent < precision {
		digits, suffix = x.Text('f', precision-1-exponent), ""
	}
	if strings.Contains(digits, ".") {
		digits = strings.TrimSuffix(strings.TrimRight(digits, "0"), ".")
	}
	return digits + suffix
}
