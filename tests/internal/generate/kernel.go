package generate

import (
	_ "embed"
	"fmt"
	"math/rand/v2"
	"strings"
)

//go:embed kernel.h
var kernelPrelude string

// KernelProgram returns a program of small functions in the shapes that the optimizer reorders or copies:
// nests of loops and straight lines over arrays that may overlap, searches, recursions, and callees that are given constants.
func KernelProgram(seed uint64) string {
	g := &kernels{Rand: rand.New(rand.NewPCG(seed, 3))}
	g.out.WriteString(kernelPrelude)
	for range 12 {
		g.name = fmt.Sprint("k", len(g.calls))
		g.element = pick(g, "double", "double", "float", "unsigned")
		pick(g, g.nest, g.nest, g.nest, g.nest, g.sweeps, g.sweeps, g.sumIntoMemory, g.sumIntoMemory,
			g.straightLine, g.recursion, g.configurable, g.lateConstants, g.descent)()
	}
	g.printf("int main(void) {\n")
	for _, call := range g.calls {
		g.printf("\t%s\n", call)
	}
	g.printf("}\n")
	return g.out.String()
}

type kernels struct {
	*rand.Rand
	out           strings.Builder
	name, element string // of the function being written
	calls         []string
}

func (g *kernels) printf(format string, args ...any) { fmt.Fprintf(&g.out, format, args...) }

// arithmetic combines some of terms. Floating-point results stay finite, since each operation shrinks them.
func (g *kernels) arithmetic(terms ...string) string {
	x, y := pick(g, terms...), pick(g, terms...)
	if g.element == "unsigned" {
		return fmt.Sprintf(pick(g, "(%s * 3 + %s)", "(%s ^ %s)", "(%s * %s)"), x, y)
	}
	return fmt.Sprintf(pick(g, "(%s * 0.25f + %s * 0.5f)", "((%s - %s) * 0.25f)", "(%s / (2 + SQUARE(%s)))"), x, y)
}

// overArrays starts a function of three arrays, two counts and a stride, and calls it on arrays that are apart, the same or close.
func (g *kernels) overArrays() {
	g.printf("OPAQUE void %s(%s *a, %[2]s *b, %[2]s *c, int m, int n, %s w) {\n", g.name, g.element, pick(g, "int", "long"))
	for range 8 {
		var arrays []string
		for i := range 3 {
			offset := pick(g, 0, 0, 0, 1, -1, 3, 24, -24, 25, g.IntN(600))
			arrays = append(arrays, fmt.Sprintf("ARRAY(%s, %d) + %d", g.element, pick(g, i, i, i, 0), offset))
		}
		count := func() int { return pick(g, 0, 1, 8, 16, 24, g.IntN(25), g.IntN(25)) }
		call := fmt.Sprintf("%s(%s, %d, %d, %d)", g.name, strings.Join(arrays, ", "), count(), count(), pick(g, 24, 24, 24, 16, 9, 1, 0, -24))
		g.calls = append(g.calls, fmt.Sprintf("RUN(%s, %s);", g.element, call))
	}
}

func (g *kernels) nest() {
	g.overArrays()
	width := pick(g, "w", "w", "24", "16")
	shapes := []string{"k * W + i", "k * W + i", "i * W + k", "i + k", "k", "i", "i * W - k", "k * W - i"}
	usual := pick(g, shapes[:3]...)
	cell := func(array string, shapes ...string) string {
		shift := pick(g, "", "", "", "", "", " + 1", " - 1", " + W", " - W", " - W + 1", " + W - 1", " - 2 * W + 3")
		return array + "[" + strings.ReplaceAll(pick(g, shapes...)+shift, "W", width) + "]"
	}
	g.printf("\t%s *rows[25];\n\tfor (int i = 0; i < 25; i++) rows[i] = %s;\n", g.element,
		pick(g, "b + i * w", "b + i * 7 % 25 * w", "i == n / 2 ? a - 3 : b + i * w", "i == m - 1 ? a : c - i"))
	inner := func() string {
		if g.IntN(5) == 0 {
			return pick(g, "rows[k][i]", "rows[k][i + 1]", "rows[i][k]", "rows[n][k]")
		}
		return cell(pick(g, "a", "b", "c"), usual, usual, pick(g, shapes...))
	}
	outer := func() string { return cell(pick(g, "a", "a", "b"), "i", "i", "i * W") }
	header := func(i, limit string) string {
		limit = pick(g, limit, limit, limit, "16", "17", "24")
		return fmt.Sprintf(pick(g, "for (int %s = 0; %[1]s < %s; %[1]s++)", "for (long %s = 0; %[1]s < %s; %[1]s++)",
			"for (int %s = 1; %[1]s <= %s; %[1]s++)", "for (int %s = %s - 1; %[1]s >= 0; %[1]s--)"), i, limit)
	}
	g.printf("\t%s total = 0, s = 0;\n\t%s {\n", g.element, header("i", "m"))
	switch g.IntN(5) {
	case 2: // a recurrence down each column
		back := pick(g, 1, 1, 2)
		g.printf("\t\t%s\n\t\t\ta[k * 24 + i] = %s;\n", header("k", "n"), g.arithmetic(fmt.Sprintf("a[(k - %d) * 24 + i]", back), "b[k * 24 + i]"))
	case 0: // a sum in a variable
		g.printf("\t\ts = %s;\n\t\t%s s += %s;\n", pick(g, "0", "0", outer(), "total"), header("k", "n"), g.arithmetic(inner(), inner()))
		g.printf("\t\t%s = %s;\n\t\t%s\n", outer(), g.arithmetic("s"), pick(g, "", "total = "+g.arithmetic("total", "s")+";"))
	case 1: // a sum in memory
		sum := outer()
		g.printf("\t\t%s\n", pick(g, "", sum+" = 0;"))
		g.printf("\t\t%s %s = %s;\n", header("k", "n"), sum, g.arithmetic(sum, sum, g.arithmetic(inner(), inner())))
	default:
		g.printf("\t\ts = %s;\n\t\t%s {\n", pick(g, "1", "1", "i & 7", outer()), header("k", "n"))
		for range 1 + g.IntN(2) {
			g.printf("\t\t\t%s = %s;\n", cell("a", usual), g.arithmetic(cell("a", usual), inner(), "s"))
		}
		g.printf("\t\t}\n")
	}
	g.printf("\t}\n\tc[0] = total + s;\n}\n")
}

// sweeps writes a loop around a few others, which go over one row or column of the matrix b, and keep totals in a and c.
func (g *kernels) sweeps() {
	g.overArrays()
	width := pick(g, "w", "24")
	usual := pick(g, "i * W + k", "k * W + i")
	cell := func() string {
		return "b[" + strings.ReplaceAll(usual+pick(g, "", "", "", "", "", " + 1", " - 1", " + W", " - W"), "W", width) + "]"
	}
	total := func(place string, terms ...string) string {
		return fmt.Sprintf("s = %s; %[1]s = s / 2 + %s / 2;", place, g.arithmetic(terms...))
	}
	g.printf("\t%s s = 0;\n\tfor (int i = %d; i < m; i++) {\n\t\ts = 1;\n\t\t%s\n", g.element, pick(g, 0, 0, 1), pick(g, "", "a[i] = 0;"))
	for range pick(g, 1, 1, 1, 2, 2, 3) {
		g.printf("\t\tfor (int k = %s) {\n", pick(g, "0; k < n; k++", "0; k < n; k++", "n - 1; k >= 0; k--", "1; k < 20; k++",
			"0; k < i; k++", "0; k < i; k++", "0; k <= i; k++", "n; k < i; k++"))
		for range pick(g, 1, 1, 2) {
			g.printf("\t\t\t%s\n", pick(g, total("a[i]", cell()), total("c[k]", cell(), "a[i]"), total("c[k]", cell()),
				total("a[i]", cell(), pick(g, "a[k]", "a[k]", "a[k + 1]", "a[k - 1]")), total(cell(), "a[i]", "c[k]")))
		}
		g.printf("\t\t}\n\t\t%s\n", pick(g, "", "", "a[i] = "+g.arithmetic("a[i]", "s")+";"))
	}
	g.printf("\t\t%s\n\t}\n\tc[0] = s;\n}\n", pick(g, "", "", "a[i * "+width+"] = a[i];"))
}

func (g *kernels) sumIntoMemory() {
	g.overArrays()
	bound := "m + n"
	if g.element == "unsigned" && g.IntN(2) == 0 {
		bound = pick(g, "(c[1] & 63)", "(a[3] & 63)") // which the loop may overwrite
	}
	g.printf("\t%s s = 0;\n\tfor (int k = 0; k < %s; k++) {\n", g.element, bound)
	for range 1 + g.IntN(2) {
		g.printf("\t\t%s += %s;\n", pick(g, "a[0]", "a[1]", "a[w]", "a[k]", "s"), g.arithmetic("b[k]", "c[k]", "c[2]", "b[k + 1]"))
	}
	g.printf("\t\t%s\n\t}\n\tb[0] = s;\n}\n", pick(g, "", "", "c[k] = b[k];", "a[2] = b[k];", "c[k] = "+g.arithmetic("c[k - 1]", g.arithmetic("c[k - 2]", "c[k - 3]"))+";"))
}

// straightLine writes a product of small matrices, or quotients that feed one sum.
func (g *kernels) straightLine() {
	g.overArrays()
	side := pick(g, 2, 4, 4)
	count, result := side*pick(g, 2, side), pick(g, "a", "r")
	g.printf("\t%s r[16];\n", g.element)
	for i := range count {
		var terms []string
		for k := range side {
			terms = append(terms, fmt.Sprintf("b[%d] * c[%d]", i/side*side+k, k*side+i%side))
		}
		if g.element != "unsigned" {
			terms[0] = "(" + terms[0]
			terms[side-1] += ") / 4096"
		}
		g.printf("\t%s[%d] = %s;\n", result, i, strings.Join(terms, " + "))
	}
	if result == "r" {
		g.printf("\tfor (int i = 0; i < %d; i++) a[i] = r[i];\n", count)
	}
	if g.element != "unsigned" && g.IntN(2) == 0 {
		g.printf("\tc[0] = b[1] / (2 + SQUARE(c[3])) + b[5] / (3 + SQUARE(a[2])) - b[2] / (n + 1) + 1 / (4 + SQUARE(b[7]));\n")
	}
	g.printf("}\n")
}

// descent writes a binary search or a walk down a heap. Its range may be far longer than the array, which it then wraps around.
func (g *kernels) descent() {
	g.overArrays()
	g.printf("\t%s lo = %s, hi = m << n, steps = 0;\n\twhile (lo %s hi) {\n", pick(g, "int", "long", "unsigned"), pick(g, "0", "1", "m"), pick(g, "<", "<="))
	if g.IntN(2) == 0 {
		g.printf("\t\tlong mid = %s;\n", pick(g, "lo + (hi - lo) / 2", "(lo + hi) >> 1"))
		g.printf("\t\t%s\n", pick(g, "if (!mid) break;", "if (!mid || a[mid & 511] == n) break;"))
		g.printf("\t\tif (a[mid & 511] < %s) lo = mid + 1%s; else hi = mid - 1;\n", pick(g, "n", "b[mid & 255]"), pick(g, "", ", steps++"))
	} else {
		g.printf("\t\tlo = 2 * lo + 1;\n\t\tif (%sa[lo & 511] < b[(lo + 1) & 511]) lo++;\n", pick(g, "", "lo < hi && "))
		g.printf("\t\t%s\n", pick(g, "", "a[steps++] = c[lo & 511];", "if (c[lo & 511] == n) break;"))
	}
	g.printf("\t}\n\tc[0] = lo;\n\tc[1] = hi;\n\tc[2] = steps;\n}\n")
}

func (g *kernels) recursion() {
	self := func() string {
		return fmt.Sprintf("%s(n - %d, %s)", g.name, 1+g.IntN(2), pick(g, "x", "x + 1", "x * 3", "x ^ n"))
	}
	g.printf("%sunsigned %s(int n, unsigned x) {\n", pick(g, "", "static "), g.name)
	large := strings.Repeat("mix(x ^ checksum >> 3); ", 20)
	g.printf("\tif (n <= 0) return %s;\n\t%s\n", pick(g, "x", "1", "checksum"), pick(g, "", "", "mix(x);", large))
	g.printf("\tunsigned r = %s;\n\t%s\n", self(), pick(g, "", "", "mix(r);", "if (r % 5 == 0) return x;"))
	g.printf("\treturn %s;\n}\n", pick(g, "r + "+self(), "r * 5 - "+self(), "r * 7 + x", self(), g.name+"(n - 2, r)"))
	for range 3 {
		g.calls = append(g.calls, fmt.Sprintf("SHOW(%s(opaque(%d), %d));", g.name, g.IntN(10), g.IntN(9)))
	}
}

// configurable writes a function that is too large to inline, and whose callers pass it functions, modes and divisors.
func (g *kernels) configurable() {
	g.printf("%sunsigned %s(int n, unsigned (*f)(unsigned), int mode, unsigned d) {\n", pick(g, "", "static "), g.name)
	g.printf("\tunsigned x = 1, y = n;\n\tif (n > 40) return %s;\n\tfor (int i = 0; i < n; i++) {\n", pick(g, "0", "d", "checksum"))
	for range 12 {
		g.printf("\t\t%s\n", pick(g, "x = f(x) + i;", "y += x % d;", "if (mode) mix(y); else x ^= y;", "if (mode == 2) y = f(y);",
			"if (x & 4) mix(x * y); else y++; mix(x * y);", "if (y & 1) mix(x / d); else x += 2; y += x / d;"))
	}
	g.printf("\t}\n\t%s\n", pick(g, "", fmt.Sprintf("if (n > 0) x -= %s(n / 2, f, %s, d);", g.name, pick(g, "mode", "!mode"))))
	g.printf("\treturn x + y;\n}\n")
	for range 4 {
		g.calls = append(g.calls, fmt.Sprintf("SHOW(%s(opaque(%d), %s, %s, %s));", g.name, g.IntN(50),
			pick(g, "twice", "flip", "opaque(1) ? flip : twice"), pick(g, "0", "2", "opaque(1)"), pick(g, "7", "16", "opaque(5)")))
	}
}

// lateConstants writes a bound and a string that are known only once their stores have been followed.
func (g *kernels) lateConstants() {
	g.printf("OPAQUE unsigned %s(int *p, int *q, int n) {\n\tchar s[16] = \"0123456789\";\n\tunsigned x = 0;\n", g.name)
	g.printf("\t*p = %d;\n\t%s\n", g.IntN(6), pick(g, "", "", "*q = 2;"))
	g.printf("\t%s\n", pick(g, `strcpy(s, "late");`, `memcpy(s, "late", 4);`, `memcpy(s + 2, "late", 5);`, ""))
	g.printf("\t%s\n", pick(g, "", "", "s[n] = 0;", "if (n > 1) s[1] = 'x';"))
	g.printf("\tfor (int i = 0; i < *p; i++) %s x = x * 3 + s[i];\n", pick(g, "", "for (int j = i; j <= n; j++)"))
	g.printf("\treturn x + strlen(s + %d) + (strcmp(s, \"late\") > 0);\n}\n", g.IntN(4))
	for range 2 {
		g.calls = append(g.calls, fmt.Sprintf("SHOW(%s(cells, cells + %d, %d));", g.name, g.IntN(2), g.IntN(4)))
	}
}
