package browser

import (
	"fmt"
	"os"
	"strconv"
	"testing"
)

// Keys that have no character, as WebDriver codes them.
const (
	Tab   = "\ue004"
	Enter = "\ue007"
	Left  = "\ue012"
	Up    = "\ue013"
	Right = "\ue014"
	Down  = "\ue015"
)

// vocabulary is what the tests' JavaScript may use. until waits, a frame at a time, for an expression to be
// true; its patience only ends a test that has failed.
const vocabulary = `
	const all = selector => [...document.querySelectorAll(selector)];
	const one = selector => document.querySelector(selector);
	const text = selector => all(selector).map(e => e.textContent).join('\n');
	const withText = (selector, part) => all(selector).find(e => e.textContent.includes(part));
	const box = selector => one(selector).getBoundingClientRect();
	const until = async value => {
		const patience = performance.now() + 30000;
		for (;; await new Promise(requestAnimationFrame)) {
			let fault = 'it stays false';
			try {
				if (value()) return value();
			} catch (error) {
				fault = error;
			}
			if (performance.now() > patience) throw new Error(fault);
		}
	};`

// A Page is a tab.
type Page struct {
	t       testing.TB
	browser *Browser
	context string
}

// Open loads an address in a window of the given size. The test fails if the page throws an exception.
func (b *Browser) Open(t testing.TB, address string, width, height int) *Page {
	t.Helper()
	var tab struct{ Context string }
	b.call(t, "browsingContext.create", object{"type": "tab"}, &tab)
	p := &Page{t, b, tab.Context}
	p.call("browsingContext.setViewport", object{"viewport": object{"width": width, "height": height}}, nil)
	t.Cleanup(func() {
		for _, fault := range b.faults {
			t.Errorf("the page reports: %s", fault)
		}
		b.faults = nil
	})
	p.call("browsingContext.navigate", object{"url": address, "wait": "complete"}, nil)
	p.call("browsingContext.activate", object{}, nil)
	return p
}

func (p *Page) call(method string, params object, result any) {
	p.t.Helper()
	params["context"] = p.context
	p.browser.call(p.t, method, params, result)
}

// Back presses the browser's Back button.
func (p *Page) Back() {
	p.t.Helper()
	p.call("browsingContext.traverseHistory", object{"delta": -1}, nil)
}

// A remoteValue is the protocol's form of a JavaScript value.
type remoteValue struct {
	Value    any
	SharedID string // of an element
}

func (p *Page) evaluate(purpose, expression string) remoteValue {
	p.t.Helper()
	var reply struct {
		Result           remoteValue
		ExceptionDetails *struct{ Text string }
	}
	program := fmt.Sprintf("(async () => {%s\nreturn %s;\n})()", vocabulary, expression)
	p.browser.call(p.t, "script.evaluate", object{"expression": program, "target": object{"context": p.context}, "awaitPromise": true}, &reply)
	if reply.ExceptionDetails != nil {
		p.t.Fatalf("%s: %s\n%s", purpose, reply.ExceptionDetails.Text, expression)
	}
	return reply.Result
}

// Eval returns the value of a JavaScript expression: a string, a float64 or a bool. It may await.
func (p *Page) Eval(expression string) any {
	p.t.Helper()
	return p.evaluate("evaluating", expression).Value
}

// Expect waits for a JavaScript condition, and ends the test if it does not come to hold.
func (p *Page) Expect(what, condition string) {
	p.t.Helper()
	p.evaluate("expected that "+what, "until(() => Boolean(("+condition+")))")
}

// Click scrolls to the element that a JavaScript expression finds, and clicks it with the mouse.
func (p *Page) Click(element string) {
	p.t.Helper()
	// The page may have yet to redraw for the last action, which would replace the element.
	const settled = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"
	found := p.evaluate("clicking", settled+".then(() => until(() => "+element+")).then(e => (e.scrollIntoView({block: 'center'}), e))")
	p.perform("pointer",
		object{"type": "pointerMove", "x": 0, "y": 0, "origin": object{"type": "element", "element": object{"sharedId": found.SharedID}}},
		object{"type": "pointerDown", "button": 0},
		object{"type": "pointerUp", "button": 0})
}

// Type presses a key for each character.
func (p *Page) Type(keys string) {
	p.t.Helper()
	var actions []object
	for _, key := range keys {
		actions = append(actions, object{"type": "keyDown", "value": string(key)}, object{"type": "keyUp", "value": string(key)})
	}
	p.perform("key", actions...)
}

// Replace selects the first old in the field that selector finds, or with "" all of it, and types over that.
func (p *Page) Replace(selector, old, keys string) {
	p.t.Helper()
	p.Eval(fmt.Sprintf(`(field => {
		const old = %s || field.value, start = field.value.indexOf(old);
		if (start < 0) throw new Error('the field lacks ' + old);
		field.focus();
		field.setSelectionRange(start, start + old.length);
	})(one(%q))`, strconv.Quote(old), selector))
	p.Type(keys)
}

func (p *Page) perform(device string, actions ...object) {
	p.t.Helper()
	p.call("input.performActions", object{"actions": []object{{"type": device, "id": device, "actions": actions}}}, nil)
}

// Screenshot writes what is in the window to a PNG file.
func (p *Page) Screenshot(path string) {
	p.t.Helper()
	var shot struct{ Data []byte }
	p.call("browsingContext.captureScreenshot", object{}, &shot)
	check(p.t, os.WriteFile(path, shot.Data, 0o666))
}
