package lto

import (
	"bytes"
	"compress/gzip"
	"testing"

	"gocc/ir"
	"gocc/ir/diag"
)

func TestOnlyVersion1LosesItsInferences(t *testing.T) {
	const contents = `{}
define i1 @same(ptr captures(none) %p, ptr %q) willreturn memory(none) {
  %r = icmp eq ptr %p, %q
  ret i1 %r
}`
	for header, trusted := range map[string]bool{headerOfVersion1: false, header: true} {
		data := bytes.NewBufferString(header)
		w := gzip.NewWriter(data)
		if _, err := w.Write([]byte(contents)); err != nil || w.Close() != nil {
			t.Fatal("cannot compress", err)
		}
		m, err := decode("a.o", data.Bytes()).Parse(new(diag.Reporter))
		if err != nil {
			t.Fatal(err)
		}
		attrs := m.Lookup("same").Func.Attrs
		for fact, kept := range map[string]bool{
			"captures(none)": attrs.Param(0).Flags&ir.NoCapture != 0,
			"willreturn":     attrs.Func&ir.WillReturn != 0,
			"memory(none)":   attrs.Memory != 0,
		} {
			if kept != trusted {
				t.Errorf("%q: %s kept: %v", header, fact, kept)
			}
		}
	}
}
