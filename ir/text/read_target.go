package text

import (
	"slices"
	"strconv"
	"strings"

	"gocc/ir"
)

// targetProperty reads the rest of "target triple" or "target datalayout".
func (r *reader) targetProperty() {
	property := r.expect(wordToken)
	r.expect('=')
	value := r.expect(stringToken)
	if property.text == "triple" && !suitsTarget(value.text) {
		r.failAt(value.start, "unsupported target '%s': gocc compiles only for %s", value.text, triple)
	}
	if property.text != "datalayout" {
		return
	}
	for part := range strings.SplitSeq(value.text, "-") {
		if !suitsLayout(part) {
			r.failAt(value.start, "unsupported data layout: '%s' does not hold for %s", part, triple)
		}
	}
}

// suitsTarget reports whether IR for a triple follows the System V ABI of x86-64 with ELF objects, or no ABI in particular.
func suitsTarget(triple string) bool {
	architecture, system, _ := strings.Cut(triple, "-")
	isForeign := slices.ContainsFunc([]string{"windows", "win32", "mingw", "cygwin", "uefi", "apple", "darwin", "x32"},
		func(word string) bool { return strings.Contains(system, word) })
	return slices.Contains([]string{"", "unknown", "x86_64", "amd64"}, architecture) && !isForeign
}

// suitsLayout reports whether one part of a data layout agrees with how package ir lays types out.
// What a layout leaves unsaid is taken to agree, as LLVM does when it upgrades an old one.
func suitsLayout(part string) bool {
	head, rest, _ := strings.Cut(part, ":")
	first, _, _ := strings.Cut(rest, ":")
	switch head {
	case "", "e":
		return true
	case "m":
		return rest == "e"
	case "p", "p0":
		fields := strings.Split(rest, ":")
		return !slices.ContainsFunc(fields, func(bits string) bool { return bits != "64" })
	case "a", "a0":
		return first == "0" || first == "8"
	}
	bits, err := strconv.Atoi(head[1:])
	switch kind := head[0]; {
	case kind == 'n':
		return part == "n8:16:32:64" || head == "ni"
	case err != nil || bits < 0 || bits > maxIntBits:
		return false
	case kind == 'p' || kind == 's': // another address space, which is refused where it is used; and an obsolete hint
		return true
	case kind == 'S':
		return bits == 0 || bits == 128
	case kind == 'A' || kind == 'G' || kind == 'P': // the address spaces of the stack, of variables and of code
		return bits == 0
	case bits == 0:
		return false
	case kind == 'i' || kind == 'f':
		return first == strconv.FormatInt(8*ir.Int(bits).Align(), 10)
	case kind == 'v':
		return first == strconv.FormatInt(8*ir.Vector(ir.I1, bits).Align(), 10)
	}
	return false
}
