package dwarf

import (
	"bytes"
	"debug/dwarf"
	"debug/elf"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"reflect"
	"testing"
)

// A modelEntry is what a reader should find: each attribute's value, where an entry stands for its offset.
type modelEntry struct {
	entry  *entry
	values map[dwarf.Attr]any
}

// grow gives e random attributes and descendants, and lists them in preorder.
func grow(r *rand.Rand, e *entry, depth int, list *[]modelEntry) {
	values := map[dwarf.Attr]any{}
	*list = append(*list, modelEntry{e, values})
	magnitude := func() int64 { return r.Int64() >> r.IntN(64) }
	for name := range dwarf.Attr(r.IntN(6)) {
		name += 0x2000 + dwarf.Attr(r.IntN(4))*8 // a vendor's, of which the reader expects nothing
		switch r.IntN(6) {
		case 0:
			text := fmt.Sprintf("a\"\\\n\xff%c%d", 1+r.IntN(255), r.IntN(9))
			e.text(name, text)
			values[name] = text
		case 1:
			n := magnitude()
			e.number(name, n)
			values[name] = n
		case 2:
			n := magnitude() * int64(1-2*r.IntN(2))
			e.signed(name, n)
			values[name] = n
		case 3:
			e.flag(name, true)
			values[name] = true
		case 4:
			ops := appendSigned([]byte{opBreg0}, -magnitude())
			e.expression(name, relocatable{data: ops})
			values[name] = ops
		default:
			target := (*list)[r.IntN(len(*list))].entry
			e.refer(name, target)
			values[name] = target
		}
	}
	for range r.IntN(7-2*depth) + max(4-4*depth, 0) {
		grow(r, e.add(dwarf.Tag(0x4100+r.IntN(3))), depth+1, list)
	}
}

func assemble(t *testing.T, text []byte) *dwarf.Data {
	object := filepath.Join(t.TempDir(), "unit.o")
	as := exec.Command("as", "-o", object)
	as.Stdin = bytes.NewReader(text)
	if out, err := as.CombinedOutput(); err != nil {
		t.Fatalf("as: %v\n%s", err, out)
	}
	file, err := elf.Open(object)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = file.Close() })
	data, err := file.DWARF()
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func readEntries(t *testing.T, data *dwarf.Data) (entries []*dwarf.Entry) {
	for reader := data.Reader(); ; {
		e, err := reader.Next()
		if err != nil {
			t.Fatal(err)
		}
		if e == nil {
			return entries
		}
		if e.Tag != 0 {
			entries = append(entries, e)
		}
	}
}

// TestEntriesSurviveTheAssembler reads random trees back with Go's own reader, in each version.
func TestEntriesSurviveTheAssembler(t *testing.T) {
	for seed := range 12 {
		r, version := rand.New(rand.NewPCG(uint64(seed), 0)), earliest+seed%(latest-earliest+1)
		var root *entry
		var want []modelEntry
		for len(want) < 400 { // enough for abbreviations of two bytes
			root, want = newEntry(dwarf.TagCompileUnit, version), nil
			grow(r, root, -1, &want)
		}
		got := readEntries(t, assemble(t, encodeEntries(root, unitCompile)))
		if len(got) != len(want) {
			t.Fatalf("version %d: read %d entries of %d", version, len(got), len(want))
		}
		offsets := map[*entry]dwarf.Offset{}
		for i, model := range want {
			offsets[model.entry] = got[i].Offset
			if got[i].Tag != model.entry.tag || got[i].Children != (model.entry.firstChild != nil) || len(got[i].Field) != len(model.values) {
				t.Fatalf("version %d: entry %d is %+v", version, i, got[i])
			}
			for name, value := range model.values {
				if target, refers := value.(*entry); refers {
					value = offsets[target]
				}
				if !reflect.DeepEqual(got[i].Val(name), value) {
					t.Fatalf("version %d: attribute %v of entry %d is %v, want %v", version, name, i, got[i].Val(name), value)
				}
			}
		}
	}
}
