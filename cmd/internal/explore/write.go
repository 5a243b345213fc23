package explore

import (
	"bytes"
	"compress/gzip"
	"embed"
	"encoding/json"
	"errors"
	"html/template"
	"io"
	"slices"
)

var (
	//go:embed page/page.html
	skeleton string
	//go:embed page/style.css
	style string
	//go:embed page/*.js
	scripts embed.FS
)

// Write writes the page.
func (r *Recorder) Write(w io.Writer) error {
	packer := gzip.NewWriter(nil)
	for _, fn := range r.page.Functions {
		if err := fn.pack(packer); err != nil {
			return err
		}
		r.page.Files[fn.File] = fn.source
	}
	for _, file := range r.page.Files {
		file.excerpt()
	}
	return write(w, r.page.Title, &r.page, Frame{Script: "show(JSON.parse($('data').textContent));"})
}

// pack compresses the function's history, and notes what the page must know without unpacking it.
func (fn *function) pack(packer *gzip.Writer) error {
	fn.Changes = len(fn.Snapshots) - 1
	if i := slices.IndexFunc(fn.Steps, func(s *step) bool { return s.Drawing != nil }); i >= 0 {
		fn.Drawn = &fn.Steps[i].Drawing.Kind
	}
	var packed bytes.Buffer
	packer.Reset(&packed)
	err := errors.Join(json.NewEncoder(packer).Encode(fn.history), packer.Close())
	fn.Packed = packed.Bytes()
	return err
}

// A Frame is what surrounds the views of a page, and gives them something to show.
type Frame struct {
	Panel  template.HTML // goes before the views
	Style  template.CSS
	Script template.JS // runs after the page's own, whose function show it calls
}

func write(w io.Writer, title string, data *page, frame Frame) error {
	var script []byte
	for _, name := range []string{"dom.js", "rows.js", "diff.js", "layout.js", "graph.js", "views.js", "main.js"} {
		text, err := scripts.ReadFile("page/" + name)
		if err != nil {
			return err
		}
		script = append(script, text...)
	}
	t, err := template.New("page").Parse(skeleton)
	if err != nil {
		return err
	}
	return t.Execute(w, map[string]any{
		"Title": title, "Data": data, "Panel": frame.Panel,
		"Style": template.CSS(style) + frame.Style, "Script": template.JS(script) + frame.Script,
	})
}

// Write writes a page that has no data of its own.
func (f Frame) Write(w io.Writer, title string) error { return write(w, title, nil, f) }

// DataOf returns the JSON in a page that a [Recorder] wrote, for a frame's script to show.
func DataOf(page []byte) json.RawMessage {
	// The JSON has no < of its own, since the template escapes it.
	_, rest, _ := bytes.Cut(page, []byte(`<script type="application/json" id="data">`))
	data, _, _ := bytes.Cut(rest, []byte("<"))
	return data
}
