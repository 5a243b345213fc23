package tests

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gocc/tests/internal/browser"
)

var screenshots = flag.String("screenshots", "", "save how each test in a browser leaves its page, in this directory")

// A visit is a test of a page in a browser.
type visit struct {
	name          string
	address       string
	width, height int
	use           func(*browser.Page)
}

// inBrowsers makes the visits in each kind of browser, which it starts once.
func inBrowsers(t *testing.T, visits []visit) {
	for _, kind := range browser.Kinds {
		t.Run(kind.Name, func(t *testing.T) {
			need(t, kind.Program, kind.Package)
			b := kind.Start(t)
			for _, v := range visits {
				t.Run(v.name, func(t *testing.T) {
					p := b.Open(t, v.address, v.width, v.height)
					if *screenshots != "" {
						defer p.Screenshot(filepath.Join(*screenshots, kind.Name+"-"+v.name+".png"))
					}
					v.use(p)
				})
			}
		})
	}
}

// explore compiles at -O2, and returns the address of the page.
func explore(t testing.TB, compiler string, args ...string) string {
	dir := t.TempDir()
	run(t, compiler, append(args, "-O2", "-o", dir+"/output", "--explore="+dir+"/page.html")...)
	return "file://" + dir + "/page.html"
}

// longFile writes a file that has a function of thousands of instructions, in which inlining changes little, and hundreds of small ones.
func longFile(t *testing.T) string {
	var c strings.Builder
	c.WriteString("static int twice(int x) { return 2 * x; }\nvolatile int port;\nvoid lengthy(void) {\n")
	for i := range 3000 {
		fmt.Fprintf(&c, "\tport = %d;\n", i)
	}
	c.WriteString("\tport = twice(port);\n}\n")
	for i := range 200 {
		fmt.Fprintf(&c, "int small%d(void) { return %[1]d; }\n", i)
	}
	return writeFile(t, filepath.Join(t.TempDir(), "long.c"), c.String())
}

func TestExploringLeavesTheCodeAlone(t *testing.T) {
	compile := []string{"-O2", "-S", "-o", "-", "testdata/explorer/histogram.c"}
	if run(t, "gocc", compile...) != run(t, "gocc", append(compile, "--explore="+os.DevNull)...) {
		t.Error("exploring changes the code")
	}
}

func TestExplorer(t *testing.T) {
	const dir = "testdata/explorer/"
	histogram, tables := explore(t, "gocc", "-S", dir+"histogram.c"), explore(t, "gocc", "-S", dir+"tables.c")
	crowded, long := explore(t, "gocc", "-S", dir+"crowded.c"), explore(t, "gocc", "-S", longFile(t))
	lists := explore(t, "gocc", "-fpoolalloc", dir+"lists.c", dir+"cons.c")
	inBrowsers(t, []visit{
		{"views", histogram + "#function=histogram&view=graph", 1400, 800, seeEachView},
		{"whole-program", lists + "#function=main&view=drawing&step=poolalloc", 1400, 800, seeTheWholeProgram},
		{"back", histogram, 1400, 800, goBack},
		{"long-function", long + "#function=lengthy&step=inline", 1400, 800, seeALongFunction},
		{"own-functions-first", tables, 1400, 800, seeOwnFunctionsFirst},
		{"analyses-and-attributes", histogram + "#function=clamp&step=function-attrs", 1400, 800, seeAnalysesAndAttributes},
		{"broken-links", histogram + "#function=absent", 1400, 800, followBrokenLinks},
		{"machine-branches", histogram + "#function=histogram&step=block-placement", 1400, 800, seeMachineBranches},
		{"data-in-assembly", tables + "#function=scale&view=source", 1400, 1000, seeDataInAssembly},
		{"line-directives", tables + "#function=renumbered&view=source", 1400, 1000, seeLineDirectives},
		{"registers", crowded + "#view=registers", 800, 500, scrollRegisters},
		{"drawing-elsewhere", lists + "#function=cons.pooled", 1400, 800, findTheDrawing},
		{"marked-line", long + "#function=lengthy&view=source&line=1500", 1400, 800, seeTheMarkedLine},
		{"keyboard", histogram, 1400, 800, useTheKeyboard},
		{"telephone", histogram, 390, 800, useATelephone},
	})
}

// withEveryRow starts a condition that reads rows which may be out of sight, and so not drawn yet.
const withEveryRow = `all('.chunk').forEach(drawChunk), `

func tab(view string) string { return fmt.Sprintf(`one('[data-view="%s"]')`, view) }

func listedPass(name string) string {
	return fmt.Sprintf(`all('.pass').find(p => p.firstChild.textContent === '%s')`, name)
}

// showing is the condition that the page shows a function, after a pass, in a view.
func showing(function, pass, view string) string {
	return fmt.Sprintf(`one('#function').value === '%s' && text('#summary code') === '%s' && %s.ariaCurrent === 'true'`, function, pass, tab(view))
}

func seeEachView(p *browser.Page) {
	p.Expect("the link opens the graph", showing("histogram", "input", "graph")+` && all('svg .node').length > 5`)
	p.Expect("both loops are marked", `all('.node.header').length === 2 && all('.edge.back').length === 2`)
	p.Expect("the back end is set apart", `all('.stage').length === 2 && text('.stage.backend').includes('machine-function')`)
	p.Expect("it has its stages", `text('.part') === 'ISel passes\nCore ISel\nMachine passes\nAsm printer'`)

	p.Type(browser.Left)
	p.Click(listedPass("sroa"))
	p.Expect("the diff shows what sroa did", `text('.removed').includes('alloca') && text('.added').includes('phi') && one('mark')`)
	p.Expect("sroa computed the dominators", `text('.chip.computed').includes('domtree') && !one('.pass.idle')`)
	p.Click(`one('#all')`)
	p.Expect("idle passes can be shown", `one('.pass.idle')`)

	p.Click(tab("cache"))
	p.Expect("the cache has a history", `text('.cache thead').includes('domtree') && all('td.reused').length > 5 && all('td.invalidated').length > 5`)
	p.Click(`withText('.cache tbody th', 'licm')`)
	p.Expect("a row of it leads to its pass", showing("histogram", "licm", "cache"))

	p.Click(tab("source"))
	p.Click(`withText('.row .number', '17')`)
	p.Expect("a line leads to its bytes", `/printf\("<script>.*call .*@printf.*CALL.*printf.*e8 00 00 00 00 +call printf/s.test(text('.chosen'))`)
	p.Expect("the address holds the line", `location.hash.includes('line=17')`)
	p.Type(browser.Right)
	p.Expect("live ranges are drawn", `all('.range').length > 10 && text('svg').includes('rdi')`)

	p.Eval(`location.hash = 'function=clamp&step=globaldce'`)
	p.Expect("the end of an inlined function is shown", `text('#summary').includes('removes the function')`)
}

func seeTheWholeProgram(p *browser.Page) {
	const pooled = `all('svg .node').filter(n => n.textContent.includes('heap') && n.getAttribute('style') !== '--depth: 0')`
	p.Expect("two lists have a pool each", pooled+`.length === 2 && all('.edge').length === 2`)
	p.Expect("the graph names values as the code does", pooled+`.every(n => n.textContent.match(/%\w+/g).every(name => text('.code').includes(name + ' =')))`)
	p.Eval(`location.hash = 'function=cons.pooled&view=source'`)
	p.Expect("a function that a pass made is shown beside its own file", `one('#function').value === 'cons.pooled' && text('.row').includes('malloc(sizeof *n)')`)
}

func goBack(p *browser.Page) {
	p.Expect("the page opens on the busiest function", showing("histogram", "input", "diff"))
	p.Eval(`one('#function').focus()`)
	p.Type("c")
	p.Expect("a function is chosen", showing("clamp", "input", "diff"))
	p.Click(listedPass("sroa"))
	p.Click(tab("graph"))
	p.Type(browser.Down + browser.Down)
	p.Expect("the keys move on", `text('#summary code') !== 'sroa'`)
	for _, before := range []string{
		showing("clamp", "sroa", "graph"), showing("clamp", "sroa", "diff"), showing("clamp", "input", "diff"), showing("histogram", "input", "diff"),
	} {
		p.Back()
		p.Expect("Back undoes a choice, or a run of keys", before)
	}
}

func seeALongFunction(p *browser.Page) {
	const few = `all('.row').length < 900`
	p.Expect("every function is there", `all('#function option').length === 202 && text('#omitted') === ''`)
	p.Expect("unchanged lines are folded", `/^\d{4} unchanged lines/.test(text('.fold')) && text('.removed').includes('@twice') && `+few)
	p.Click(`one('.fold')`)
	p.Expect("they unfold as far as they are seen", `text('.row').includes('i32 20,') && `+few)
	p.Eval(`one('#view').scrollTop = one('#view').scrollHeight / 2`)
	p.Expect("scrolling draws more", `text('.row').includes('i32 1500,') && `+few)
	for _, view := range []string{"source", "registers"} {
		p.Click(tab(view))
		p.Expect("only what is in sight is drawn", showing("lengthy", "inline", view)+` && one('.row') && `+few)
	}
}

func seeOwnFunctionsFirst(p *browser.Page) {
	p.Expect("the header's function comes last", `text('#function option') === 'scale\nrenumbered\nlarger' && one('#function').value === 'scale'`)
	p.Expect("the list names the files", `all('optgroup').map(group => group.label.split('/').at(-1)).join() === 'tables.c,wrappers.h'`)
}

func seeAnalysesAndAttributes(p *browser.Page) {
	p.Expect("function-attrs is seen to change the function", showing("clamp", "function-attrs", "diff")+` && !text('#summary').includes('no change')`)
	p.Expect("its attributes are in the diff", `/define .*memory\(none\)/.test(text('.added')) && !text('.removed').includes('memory')`)
	p.Eval(`location.hash = 'function=histogram&all=1'`)
	p.Expect("another function is shown", showing("histogram", "input", "diff"))
	p.Click(`one('.stage.backend .pass')`)
	p.Expect("the back end starts with no analyses", `one('.stage.backend .pass').ariaCurrent === 'true' && !one('.chip.preserved, .chip.reused')`)
}

func followBrokenLinks(p *browser.Page) {
	p.Expect("a missing function is named", `text('[role="alert"]').includes("no function 'absent'")`)
	for fragment, complaint := range map[string]string{"step=absent": "no step 'absent'", "step=9999": "no step '9999'", "view=absent": "no view 'absent'"} {
		p.Eval(fmt.Sprintf(`location.hash = %q`, fragment))
		p.Expect("what is missing is named", fmt.Sprintf(`text('[role="alert"]').includes(%q)`, complaint))
	}
	p.Click(tab("cache"))
	p.Expect("a choice ends the complaint", `!one('[role="alert"]')`)
}

func seeMachineBranches(p *browser.Page) {
	p.Expect("a branch shows its targets", withEveryRow+`/BRANCH.* -> bb\.\d+, bb\.\d/.test(text('.row'))`)
	// If blocks were renumbered, the lines that name them would differ, and not only move.
	p.Expect("blocks keep their numbers when they are moved",
		withEveryRow+`one('.added') && text('.added').split('\n').sort().join() === text('.removed').split('\n').sort().join()`)
}

func seeDataInAssembly(p *browser.Page) {
	const assembly = `text('.columns > :last-child .row')`
	p.Expect("the jump table is there", withEveryRow+`/^\.L\S+:\n.*\.long \.LBB\w+-\.L/m.test(`+assembly+`)`)
	p.Expect("the constant 2.54 is there, with its bytes", `/^\.LCPI\w+:\n52 b8 1e 85 eb 51 04 40 +\.quad/m.test(`+assembly+`)`)
	p.Expect("the inline assembly is there", `/^90 +\.byte 0x90/m.test(`+assembly+`)`)
	p.Expect("the table belongs to no line", `!withText('.row', '.long').dataset.source`)
}

func seeLineDirectives(p *browser.Page) {
	p.Expect("the function is found where it is written", `text('.row.start').includes('int renumbered')`)
	p.Click(`withText('.row .text', 'a * b')`)
	p.Expect("a renumbered line leads to its code", `/a \* b.*= mul .*imul/s.test(text('.chosen')) && !text('.chosen').includes('sar')`)
	p.Click(`withText('.columns > :last-child .row', 'sar')`)
	p.Expect("code leads to a line that is said to be in another file", `text('.chosen .text').includes('product >> 3')`)
}

func scrollRegisters(p *browser.Page) {
	p.Expect("spilled values are drawn under their slots, after the registers", `one('.range.spilled') && /^r.*slot\.0slot\.1/.test(text('.headings'))`)
	p.Eval(`one('#view').scrollTo(100, 100)`)
	p.Expect("the view scrolls both ways", `one('#view').scrollTop > 0 && one('#view').scrollLeft > 0`)
	p.Expect("the headings stay", `Math.abs(box('.headings').top - box('#view').top) < 1`)
	p.Expect("the code stays", `Math.abs(box('.ranges .code').left - box('#view').left) < 1`)
}

func findTheDrawing(p *browser.Page) {
	p.Click(`withText('#tabs button', 'Points-to graph')`)
	p.Expect("a function without a graph names one that has", `/Nothing was drawn for cons.pooled, but there is a drawing for (main|cons)/.test(text('#view'))`)
}

func seeTheMarkedLine(p *browser.Page) {
	const isClear = `all('.columns > *').length > 1 && all('.columns > *').every(pane => {
		const top = pane.querySelector('.chosen').getBoundingClientRect().top;
		return top >= pane.querySelector('.title').getBoundingClientRect().bottom && top < pane.getBoundingClientRect().bottom;
	})`
	p.Expect("each pane shows the line", isClear)
	// Put the next line just under the title of the IR, and choose it in the source.
	p.Eval(`(pane => pane.scrollTop += pane.querySelector('[data-source="1501"]').getBoundingClientRect().top - pane.getBoundingClientRect().top - 2)(all('.columns > *')[1])`)
	p.Click(`one('[data-source="1501"] .number')`)
	p.Expect("a marked line comes out from under the title", `one('.chosen').dataset.source === '1501' && `+isClear)
}

func useTheKeyboard(p *browser.Page) {
	p.Expect("the page is ready", showing("histogram", "input", "diff"))
	p.Click(`one('h1')`)
	p.Type(browser.Tab + browser.Tab + browser.Tab + browser.Enter)
	p.Expect("a tab keeps the focus", showing("histogram", "input", "graph")+` && document.activeElement.dataset.view === 'graph'`)
	p.Type(browser.Tab + browser.Enter)
	p.Expect("the next is chosen from there", showing("histogram", "input", "cache"))
	p.Eval(listedPass("sroa") + `.focus()`)
	p.Type(browser.Enter + browser.Down + browser.Up)
	p.Expect("a pass keeps the focus", showing("histogram", "sroa", "cache")+` && document.activeElement === `+listedPass("sroa"))
	p.Eval(`one('#function').focus()`)
	p.Type(browser.Up)
	p.Expect("the list of functions keeps it", showing("clamp", "input", "cache")+` && document.activeElement.id === 'function'`)
}

func useATelephone(p *browser.Page) {
	p.Expect("the page is ready", showing("histogram", "input", "diff"))
	p.Type(strings.Repeat(browser.Down, 8))
	p.Expect("the short list of passes follows the keys", `one('#pipeline').scrollTop > 0 && box('.pass[aria-current="true"]').bottom <= box('#pipeline').bottom + 1`)
	p.Click(listedPass("sroa"))
	for _, view := range []string{"registers", "source", "cache", "graph", "diff"} {
		p.Click(tab(view))
		p.Expect("the view can be reached", showing("histogram", "sroa", view))
		p.Expect("it has the window's width and much of its height",
			`document.documentElement.scrollWidth <= 390 && box('#view').width === 390 && box('#view').height > 300`)
	}
}

var exploringCompiler = flag.String("explore-with", "gocc", "the compiler whose page BenchmarkExplorerStep times")

// BenchmarkExplorerStep times a press of Down, until the frame that shows its result, on the function of stb_image that
// is largest after inlining. An operation is one of the ten steps that follow that pass.
func BenchmarkExplorerStep(b *testing.B) {
	const header, function, steps = "/usr/include/stb/stb_image.h", "stbi__load_main", 10
	need(b, header, "libstb-dev")
	address := explore(b, *exploringCompiler, "-S", "-DSTB_IMAGE_IMPLEMENTATION", "-xc", header, "--explore-func="+function)
	for _, kind := range browser.Kinds {
		b.Run(kind.Name, func(b *testing.B) {
			need(b, kind.Program, kind.Package)
			p := kind.Start(b).Open(b, address+"#step=inline", 1400, 800)
			// A second frame starts only once the first is painted, and has any rows that came into sight in the first.
			const painted = `new Promise(requestAnimationFrame).then(() => new Promise(requestAnimationFrame)).then(() => new Promise(done => setTimeout(done)))`
			for n := 0; b.Loop(); n++ {
				if n%steps == 0 {
					b.StopTimer()
					p.Eval(`location.hash = 'step=inline'`)
					p.Expect("the page is at inline", `text('#summary code') === 'inline'`)
					p.Eval(painted)
					b.StartTimer()
				}
				p.Type(browser.Down)
				p.Eval(painted)
			}
		})
	}
}
