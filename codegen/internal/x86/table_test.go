package x86

import (
	"debug/elf"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/arch/x86/x86asm"
	"golang.org/x/arch/x86/x86csv"

	"gocc/mir"
)

// A sample is one form of a row of the table, as printed.
type sample struct {
	desc *mir.Desc
	// form says which operand is in memory, if any; some width of each form must assemble.
	form, text string
}

func samplesOf(t *testing.T, cpu string) (samples []sample) {
	target, err := New(Config{CPU: cpu})
	if err != nil {
		t.Fatal(err)
	}
	for op := mir.FirstTargetOpcode; op < wide(mir.FirstTargetOpcode); op++ {
		d := &target.machine.Instrs[op]
		if d.Spelling == "" || d.Is(mir.Variadic) || op == TLSCALL {
			continue
		}
		for inMemory := -1; inMemory < len(d.Operands); inMemory++ {
			if inMemory >= 0 && (d.Operands[inMemory].Kinds&mir.Memory == 0 || d.Operands[inMemory].Role == mir.Tied) {
				continue
			}
			for _, width := range []uint8{1, 2, 4, 8} {
				if text, ok := spellSample(target, mir.Instr{Op: op, Width: width, Cond: condE, Ops: sampleOperands(d, inMemory)}); ok {
					samples = append(samples, sample{d, fmt.Sprint(d.Name, " with operand ", inMemory, " in memory"), text})
				}
			}
		}
	}
	return samples
}

func sampleOperands(d *mir.Desc, inMemory int) (ops []mir.Operand) {
	for i, o := range d.Operands {
		switch {
		case o.Role == mir.Tied:
			ops = append(ops, ops[0])
		case i == inMemory || o.Kinds == mir.Memory:
			ops = append(ops, at(mir.RegOp(rbx), 8))
		case o.Kinds == mir.Immediate:
			ops = append(ops, mir.ImmOp(1))
		case o.Fixed != mir.NoReg:
			ops = append(ops, mir.RegOp(o.Fixed))
		default:
			ops = append(ops, mir.RegOp([]mir.Reg{gpr: r8, xmm: xmm0 + 8}[o.Class]+mir.Reg(i)))
		}
	}
	return ops
}

// spellSample reports false if the spelling has no form for the width.
func spellSample(target *Target, in mir.Instr) (text string, ok bool) {
	defer func() { ok = recover() == nil }()
	p := &functionPrinter{printer: printer{Target: target}, f: &mir.Func{Target: target.machine}}
	p.spell(p.f.Desc(&in).Spelling, &in)
	return strings.ReplaceAll(strings.TrimSpace(string(p.out)), "\n\t", "; "), true
}

// assemble returns the code of each sample that as accepts, and nil for the others.
func assemble(t *testing.T, samples []sample) [][]byte {
	object, refused := filepath.Join(t.TempDir(), "samples.o"), map[int]bool{}
	for range 2 {
		var source strings.Builder
		for i, s := range samples {
			if !refused[i] {
				fmt.Fprintf(&source, `.section s%d,"ax"; %s`, i, s.text)
			}
			source.WriteString("\n")
		}
		as := exec.Command("as", "-o", object)
		as.Stdin = strings.NewReader(source.String())
		complaints, _ := as.CombinedOutput()
		for _, match := range regexp.MustCompile(`:(\d+): (Error|Warning)`).FindAllSubmatch(complaints, -1) {
			line, _ := strconv.Atoi(string(match[1]))
			refused[line-1] = true
		}
	}
	file, err := elf.Open(object)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = file.Close() })
	code := make([][]byte, len(samples))
	for i := range samples {
		if section := file.Section(fmt.Sprint("s", i)); section != nil {
			code[i], _ = section.Data()
		}
	}
	return code
}

// manualActions returns, for each mnemonic, what its forms do to their first operand: r, w or rw.
func manualActions(t *testing.T) map[string][]string {
	dir, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "golang.org/x/arch").Output()
	if err != nil {
		t.Fatal(err)
	}
	data, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(dir)), "x86", "x86.v0.2.csv"))
	if err != nil {
		t.Fatal(err)
	}
	rows, err := x86csv.NewReader(strings.NewReader(string(data))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	actions := map[string][]string{}
	for _, row := range rows {
		first, _, _ := strings.Cut(row.Action, ",")
		actions[row.IntelOpcode()] = append(actions[row.IntelOpcode()], first)
	}
	return actions
}

// TestTable holds each row to the assembler, and what it says of operand 0 to the decoder and the processor's manual.
func TestTable(t *testing.T) {
	// These have implicit or reordered operands, several instructions, or a result that we treat as wholly new.
	exceptions := strings.Fields("MULWIDE IMULWIDE DIV IDIV ZERO XZERO XONES XCHG XADD CMPXCHG REPMOVS SETSP PROBESP CVTSI2SS CVTSI2SD " +
		"SQRTS ROUNDS CVTSS2SD CVTSD2SS MERGES FLD FSTP FILD FISTP FNSTCW FLDCW")
	// For these, the data that was extracted from the manual is wrong.
	exceptions = append(exceptions, "IMULI", "ROL", "ROR", "SHLD", "SHRD", "SETCC", "PINSRW")
	actions := manualActions(t)
	for _, cpu := range []string{"x86-64", "x86-64-v3"} {
		samples := samplesOf(t, cpu)
		assembles := map[string]bool{}
		for i, code := range assemble(t, samples) {
			s := samples[i]
			if len(code) > 0 && code[0] == 0x62 { // a width that only AVX-512 has
				continue
			}
			if assembles[s.form] = assembles[s.form] || code != nil; code == nil || len(s.desc.Operands) == 0 || slices.Contains(exceptions, s.desc.Name) {
				continue
			}
			mnemonic := strings.ToUpper(strings.Fields(s.text)[0])
			// The decoder knows little of the VEX prefix.
			if decoded, err := x86asm.Decode(code, 64); code[0] != 0xc4 && code[0] != 0xc5 {
				if mnemonic = strings.TrimSuffix(decoded.Op.String(), "_XMM"); err != nil || decoded.Len != len(code) {
					t.Errorf("%s is not one instruction: %v", s.text, err)
				}
			} else if actions[mnemonic] == nil {
				mnemonic = mnemonic[:len(mnemonic)-1]
			}
			want := "r"
			if s.desc.Operands[0].Role == mir.Def {
				if want = "w"; len(s.desc.Operands) > 1 && s.desc.Operands[1].Role == mir.Tied {
					want = "rw"
				}
			}
			if !slices.Contains(actions[mnemonic], want) {
				t.Errorf("%s: the table says %q of operand 0, and the manual says %q of %s", s.text, want, actions[mnemonic], mnemonic)
			}
		}
		for form, ok := range assembles {
			if !ok {
				t.Errorf("%s: as accepts %s at no width", cpu, form)
			}
		}
	}
}
