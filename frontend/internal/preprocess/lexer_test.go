package preprocess

import (
	"testing"

	"gocc/frontend/internal/token"
	"gocc/ir/diag"
)

// TestShortcutAgreesWithScan gives next and scanNext every text of three pieces.
func TestShortcutAgreesWithScan(t *testing.T) {
	pieces := []string{"", "u8", "é", `\u00e9`, "\\\n"}
	for _, c := range "aL1$ \t\n\"'@[](){}.~?;,:#=!*%^/+-&|<>" {
		pieces = append(pieces, string(c))
	}
	scanner, table := newScanner(&Config{Language: gnu23}), token.NewTable(gnu23)
	for i := range len(pieces) * len(pieces) * len(pieces) {
		n := len(pieces)
		text := pieces[i%n] + pieces[i/n%n] + pieces[i/n/n]
		for _, inDirective := range []bool{false, true} {
			quick := lexer{scanner: scanner, table: table, rep: new(diag.Reporter), text: text, inDirective: inDirective}
			quick.base = quick.rep.Sources.AddFile("t.c", text, diag.NoPos, false)
			for careful := quick; ; {
				got, want := quick.next(), careful.scanNext()
				if got != want {
					t.Fatalf("%q: got %+v, want %+v", text, got, want)
				}
				if got.Kind == token.EOF {
					break
				}
			}
		}
	}
}
