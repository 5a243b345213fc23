package explore

import (
	"bytes"
	"debug/elf"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"golang.org/x/arch/x86/x86asm"

	"gocc/ir"
	"gocc/mir"
)

// An allocation is the register allocator's result, beside the code as it was then.
type allocation struct {
	Code   snapshot    `json:"code"`
	Ranges []liveRange `json:"ranges"`
}

func (fn *function) allocation(f *mir.Func, ranges mir.Allocation) *allocation {
	numbers := map[*mir.Instr]int{}
	for _, b := range f.Blocks {
		for i := range b.Instrs {
			numbers[&b.Instrs[i]] = len(numbers)
		}
	}
	shown := &allocation{Code: fn.snapshotMachine(f), Ranges: []liveRange{}}
	for _, live := range ranges {
		place := f.Target.Regs[live.Place]
		if live.Place == mir.NoReg {
			place = fmt.Sprint("slot.", -live.Slot-1) // as machine IR names it
		}
		shown.Ranges = append(shown.Ranges, liveRange{f.FormatReg(live.Value), place, live.Place == mir.NoReg, numbers[live.From], numbers[live.To]})
	}
	return shown
}

var dataDirective = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\.(byte|short|word|int|long|quad|zero|ascii|asciz|string)\b`)
})

// recordListing keeps the lines of a function's assembly, but for the directives that make no bytes.
func (fn *function) recordListing(listing mir.Listing) {
	fn.assembly = string(listing.Text)
	offset, marks, loc := 0, listing.Marks, ir.Loc{}
	for text := range strings.Lines(fn.assembly) {
		for ; len(marks) > 0 && marks[0].Offset <= offset; marks = marks[1:] {
			loc = marks[0].Loc
		}
		code := codeLine{line: line{Text: strings.TrimSpace(text)}, start: offset, end: offset + len(text)}
		offset = code.end
		switch {
		case text[0] != '\t':
		case code.Text == ".cfi_endproc":
			loc = ir.Loc{} // the tables and constants that follow belong to no one line
			continue
		case strings.HasPrefix(code.Text, ".") && !dataDirective().MatchString(code.Text):
			continue
		default:
			code.line = line{"  " + code.Text, fn.source.lineOf(loc)}
		}
		fn.Code = append(fn.Code, code)
	}
}

// labelPrefix starts the names of the labels that mark where each line's bytes are.
const labelPrefix = "gocc.explore."

// Label returns the module's assembly with labels around each line that the page shows.
func (r *Recorder) Label(assembly string) string {
	for i, fn := range r.page.Functions {
		var labelled strings.Builder
		copied := 0
		for j, code := range fn.Code {
			fmt.Fprintf(&labelled, "%s%s%d.%d:\n%s%[2]s%[3]d.%[4]d.end:\n", fn.assembly[copied:code.start], labelPrefix, i, j, fn.assembly[code.start:code.end])
			copied = code.end
		}
		assembly = strings.Replace(assembly, fn.assembly, labelled.String()+fn.assembly[copied:], 1)
	}
	return assembly
}

// AddBytes takes each line's bytes from the object that was assembled from what [Recorder.Label] returned.
func (r *Recorder) AddBytes(object []byte) error {
	file, err := elf.NewFile(bytes.NewReader(object))
	if err != nil {
		return err
	}
	symbols, err := file.Symbols()
	if err != nil {
		return err
	}
	labels, sections := map[string]elf.Symbol{}, map[elf.SectionIndex][]byte{}
	for _, s := range symbols {
		name, ok := strings.CutPrefix(s.Name, labelPrefix)
		if !ok || int(s.Section) >= len(file.Sections) {
			continue
		}
		if labels[name] = s; sections[s.Section] == nil {
			if sections[s.Section], err = file.Sections[s.Section].Data(); err != nil {
				return err
			}
		}
	}
	for i, fn := range r.page.Functions {
		for j := range fn.Code {
			start, end := labels[fmt.Sprint(i, ".", j)], labels[fmt.Sprint(i, ".", j, ".end")]
			if start.Section != end.Section || start.Value >= end.Value {
				continue
			}
			encoding := sections[start.Section][start.Value:end.Value]
			fn.Code[j].Bytes = fmt.Sprintf("% x", encoding)
			if decoded, err := x86asm.Decode(encoding, 64); err == nil && decoded.Len == len(encoding) {
				fn.Code[j].Decoded = fmt.Sprintf("At %#x, before linking: %s", start.Value, x86asm.GNUSyntax(decoded, start.Value, nil))
			}
		}
	}
	return nil
}
