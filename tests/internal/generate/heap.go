package generate

import (
	_ "embed"
	"fmt"
	"math/rand/v2"
	"strings"
)

//go:embed heap.h
var heapPrelude string

// A heapGenerator writes a program that builds, moves and frees trees of structs. Each object has one owner, so
// nothing is used after it is freed. Now and then a pointer takes a route that a points-to analysis could miss.
type heapGenerator struct {
	*generator
	shapes  []shape
	movers  []mover
	owners  []owner
	oddness int // one route in this many is unusual
}

// A shape is a struct type. Its name is also the suffix of the functions that make, mix, copy and drop it.
type shape struct {
	name  string
	links []link
}

// A link is a member that owns an object, and the family of macros in heap.h that stores and loads it.
type link struct {
	name, form string
	to         int
}

// A mover is a function that takes over one object and returns another.
type mover struct {
	name           string
	from, to, cost int
}

// An owner is a pointer variable.
type owner struct {
	name  string
	shape int
}

// HeapProgram returns the program about heap structures for a seed.
func HeapProgram(seed uint64) string {
	g := &heapGenerator{generator: &generator{Rand: rand.New(rand.NewPCG(seed, 2))}}
	g.oddness = pick(g.generator, 3, 10, 30)
	g.out.WriteString(prelude + heapPrelude)
	g.declareShapes()
	for _, s := range g.shapes {
		g.defineMake(s)
		g.defineWalks(s)
	}
	for range g.IntN(3) {
		global := owner{g.fresh("global"), g.IntN(len(g.shapes))}
		g.line("static %s *%s;", g.shapes[global.shape].name, global.name)
		g.owners = append(g.owners, global)
	}
	for range 3 + g.IntN(6) {
		g.defineMover()
	}
	g.block("int main(void) ", 1, func() {
		for _, m := range g.movers {
			g.line("for (int i = 0; i < 3; i++) drop_%s(mix_%[1]s(churn_after(%s(make_%s(2)))));", g.shapes[m.to].name, m.name, g.shapes[m.from].name)
			g.line(`printf("%%016lx\n", checksum);`)
		}
		g.release(g.owners)
		g.line(`printf("%%016lx\n", checksum);`)
	})
	return g.out.String()
}

// usually returns the first choice, or at times one of the others.
func (g *heapGenerator) usually(choices ...string) string {
	if g.oneIn(g.oddness) {
		return pick(g.generator, choices[1:]...)
	}
	return choices[0]
}

func (g *heapGenerator) declareShapes() {
	g.shapes = make([]shape, 1+g.IntN(4))
	for i := range g.shapes {
		g.shapes[i].name = g.fresh("T")
		g.line("typedef struct %s %[1]s; static %[1]s *make_%[1]s(int), *mix_%[1]s(%[1]s *), *copy_%[1]s(%[1]s *); static void drop_%[1]s(%[1]s *);", g.shapes[i].name)
	}
	for i := range g.shapes {
		s := &g.shapes[i]
		members := []string{"long key;", "char *text;", pick(g.generator, "int", "short", "long double", "lanes", "double") + " extra;"}
		for range 1 + g.IntN(2) {
			form := g.usually(pick(g.generator, "PLAIN", "PLAIN", "BOUNDED", "INDEXED"),
				"NUMBER", "UNION", "BYTES", "WORD", "WORDS", "OVERLAID", "INTERIOR", "BOXED", "BOXED")
			l := link{g.fresh("m"), form, pick(g.generator, i, g.IntN(len(g.shapes)))}
			s.links, members = append(s.links, l), append(members, fmt.Sprintf("%s(%s, %s);", l.form, g.shapes[l.to].name, l.name))
		}
		g.Shuffle(len(members), func(i, j int) { members[i], members[j] = members[j], members[i] })
		g.line("struct %s { %s };", s.name, strings.Join(members, " "))
	}
}

func (g *heapGenerator) get(object string, l link) string {
	return fmt.Sprintf("GET_%s(%s, %s->%s)", l.form, g.shapes[l.to].name, object, l.name)
}

func (g *heapGenerator) set(object string, l link, value string) {
	g.line("{ %s *child = %s; SET_%s(%[1]s, %[4]s->%[5]s, child); }", g.shapes[l.to].name, value, l.form, object, l.name)
}

func (g *heapGenerator) allocate(s shape) {
	g.line("%s *n = %s;", s.name, g.usually(pick(g.generator, "malloc(sizeof *n)", "calloc(1, sizeof *n)", "checked_malloc(sizeof *n)"),
		"realloc(malloc(1), sizeof *n)", "checked_aligned_alloc(16 << next() % 6, sizeof *n)", "malloc_pointer(sizeof *n)", "malloc(sizeof *n + next() % 400)"))
}

func (g *heapGenerator) prepareLinks(s shape) {
	for _, l := range s.links {
		if l.form == "BOXED" {
			g.line("n->%s = malloc(2 * sizeof(void *));", l.name)
		}
	}
}

func (g *heapGenerator) defineMake(s shape) {
	g.block(fmt.Sprintf("static %s *make_%[1]s(int depth) ", s.name), 1, func() {
		g.line("if (depth < 0) return NULL;")
		g.allocate(s)
		g.line("n->key = next(), n->extra = (__typeof__(n->extra)){1}, n->text = %s;", pick(g.generator, "NULL", `strdup("some text" + (n->key & 7))`))
		g.prepareLinks(s)
		for _, l := range s.links {
			g.set("n", l, fmt.Sprintf("make_%s(depth - 1)", g.shapes[l.to].name))
		}
		g.line("return n;")
	})
}

func (g *heapGenerator) defineWalks(s shape) {
	children := func(verb string) {
		for _, l := range s.links {
			g.line("%s_%s(%s);", verb, g.shapes[l.to].name, g.get("p", l))
		}
	}
	g.block(fmt.Sprintf("static %s *mix_%[1]s(%[1]s *p) ", s.name), 1, func() {
		g.line("if (!p) return p;")
		g.line("mix(p->key), mix(p->text ? strlen(p->text) : 0), p->extra = p->extra * p->extra;")
		children("mix")
		g.line("return p;")
	})
	g.block(fmt.Sprintf("static %s *copy_%[1]s(%[1]s *p) ", s.name), 1, func() {
		g.line("if (!p) return NULL;")
		g.allocate(s)
		// A copy of the whole takes the members' types away, and one by members does not.
		g.line("%s, n->text = p->text ? strdup(p->text) : NULL;", pick(g.generator, "*n = *p", "n->key = p->key, n->extra = p->extra"))
		g.prepareLinks(s)
		for _, l := range s.links {
			g.set("n", l, fmt.Sprintf("copy_%s(%s)", g.shapes[l.to].name, g.get("p", l)))
		}
		g.line("return n;")
	})
	g.block(fmt.Sprintf("static void drop_%s(%[1]s *p) ", s.name), 1, func() {
		if g.oneIn(4) {
			return // it leaks, which suits a pool that only bumps a pointer
		}
		g.line("if (!p) return;")
		children("drop")
		for _, l := range s.links {
			if l.form == "BOXED" {
				g.line("free(p->%s);", l.name)
			}
		}
		g.line("free(p->text), %s(p);", g.usually("free", "free_pointer", "free_in_library"))
	})
}

func (g *heapGenerator) defineMover() {
	m, globals := mover{name: g.fresh("f"), from: g.IntN(len(g.shapes))}, len(g.owners)
	m.to, g.cost, g.repeats = pick(g.generator, m.from, g.IntN(len(g.shapes))), 0, 1
	g.block(fmt.Sprintf("%s%s *%s(%s *p) ", pick(g.generator, "static ", "", "__attribute__((noinline)) static "), g.shapes[m.to].name, m.name, g.shapes[m.from].name), 1, func() {
		g.owners = append(g.owners, owner{"p", m.from})
		for i, s := range g.shapes {
			for range 1 + g.IntN(2) {
				g.owners = append(g.owners, owner{g.fresh("v"), i})
				g.line("%s *%s = make_%[1]s(%[3]d);", s.name, g.owners[len(g.owners)-1].name, g.IntN(3))
			}
		}
		for range 1 + g.IntN(6) {
			g.move()
		}
		g.line("%s *result = %s;", g.shapes[m.to].name, g.take(m.to))
		g.release(g.owners[globals:])
		g.line("return result;")
	})
	m.cost, g.owners = g.cost, g.owners[:globals]
	g.movers = append(g.movers, m)
}

func (g *heapGenerator) release(owners []owner) {
	for _, o := range owners {
		g.line("drop_%s(mix_%[1]s(%s));", g.shapes[o.shape].name, o.name)
	}
}

// take returns an expression that empties some owner of the given shape, and yields what it had.
func (g *heapGenerator) take(shape int) string {
	for {
		if o := pick(g.generator, g.owners...); o.shape == shape {
			route := g.usually(pick(g.generator, "", "", "via_struct", "via_slot", "via_offset"),
				"via_global", "via_varargs", "via_pointer", "via_text", "via_asm", "via_bytes", "via_words", "via_number", "via_sort", "via_jump")
			return fmt.Sprintf("%s(TAKE(%s))", route, o.name)
		}
	}
}

// move gives an owner, or one of its links, a new object.
func (g *heapGenerator) move() {
	const maxMoves = 400
	o := pick(g.generator, g.owners...)
	s := g.shapes[o.shape]
	replace := func(value string) {
		g.line("{ %s *new = %s; drop_%[1]s(mix_%[1]s(%[3]s)); %[3]s = new; }", s.name, value, o.name)
	}
	switch g.IntN(6) {
	case 0:
		replace(g.take(o.shape))
	case 1:
		replace(fmt.Sprintf("copy_%s(%s)", s.name, o.name))
	case 2:
		g.block("for (int i = 0; i < 3; i++) ", 3, g.move)
	case 3:
		l := pick(g.generator, s.links...)
		g.line("{ %s *new = %s;", g.shapes[l.to].name, g.take(l.to))
		g.line("if (!%s) %[1]s = make_%s(0);", o.name, s.name)
		g.line("drop_%s(%s);", g.shapes[l.to].name, g.get(o.name, l))
		g.set(o.name, l, "new")
		g.line("}")
	default:
		for _, i := range g.Perm(len(g.movers)) {
			if m := g.movers[i]; m.to == o.shape && g.cost+g.repeats*m.cost < maxMoves {
				g.cost += g.repeats * m.cost
				replace(fmt.Sprintf("churn_after(%s(%s))", m.name, g.take(m.from)))
				return
			}
		}
	}
}
