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
	desc  *mir.Desc
	needs features
	// form says which operand is in memory, if any; and the width, if the row lists them. Each form must assemble.
	form, text string
}

func samplesOf(t *testing.T) (samples []sample) {
	target, err := New(Config{CPU: "x86-64-v4"})
	if err != nil {
		t.Fatal(err)
	}
	for op := mir.FirstTargetOpcode; int(op) < len(instructions); op++ {
		d := &instructions[op]
		if d.Is(mir.Variadic|mir.Pseudo|mir.Silent) || strings.Contains(d.Spelling, ":L}") {
			continue
		}
		for inMemory := -1; inMemory < len(d.Operands); inMemory++ {
			if inMemory >= 0 && (d.Operands[inMemory].Kinds&mir.Memory == 0 || d.Operands[inMemory].Role == mir.Tied) {
				continue
			}
			for _, width := range []uint8{1, 2, 4, 8} {
				text, ok := spellSample(target, mir.Instr{Op: op, Width: width, Cond: condE, Ops: sampleOperands(d, inMemory)})
				if ok && needsOf(op, width)&never == 0 {
					form := fmt.Sprint(d.Name, " with operand ", inMemory, " in memory")
					if slices.Contains(featureLists[encodings[op].needs][:], never) {
						form += fmt.Sprint(" at width ", width)
					}
					samples = append(samples, sample{d, needsOf(op, width), form, text})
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
			ops = append(ops, mir.RegOp([]mir.Reg{gpr: r8, xmm: xmm0 + 8, kreg: k0 + 1}[o.Class]+mir.Reg(i)))
		}
	}
	return ops
}

// spellSample reports false if the spelling has no form for the width.
func spellSample(target *Target, in mir.Instr) (text string, ok bool) {
	defer func() { ok = recover() == nil }()
	p := &functionPrinter{printer: printer{Target: target}, f: &mir.Func{Target: target.Machine()}}
	p.spell(p.f.Desc(&in).Spelling, &in)
	return strings.ReplaceAll(strings.TrimSpace(string(p.out)), "\n\t", "; "), true
}

var assemblerNames = strings.NewReplacer("vnni", "_vnni", "vbmi2", "_vbmi2", "vpopcntdq", "_vpopcntdq", "bitalg", "_bitalg", "crc32", "sse4.2")

// onlyWith returns the directives after which the assembler knows only the baseline and the given features.
func onlyWith(needs features) string {
	directives := ".arch generic64; .arch .ibt; .arch .rdtscp; "
	for _, f := range featureTable {
		if needs&^x87&f.own != 0 {
			directives += ".arch ." + assemblerNames.Replace(f.name) + "; "
		}
	}
	return directives
}

// assemble returns the code of each sample that as accepts, and nil for the others.
func assemble(t *testing.T, samples []sample) [][]byte {
	object, refused := filepath.Join(t.TempDir(), "samples.o"), map[int]bool{}
	for range 2 {
		var source strings.Builder
		for i, s := range samples {
			if !refused[i] {
				fmt.Fprintf(&source, `.section s%d,"ax"; %s%s`, i, onlyWith(s.needs), s.text)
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

// TestTable holds each row and its features to the assembler, and what it says of operand 0 to the decoder and the processor's manual.
func TestTable(t *testing.T) {
	// These have implicit or reordered operands, or a result that we treat as wholly new.
	exceptions := strings.Fields("MULWIDE IMULWIDE DIVWIDE IDIVWIDE SIGNFILL ZERO XZERO XONES XCHG XADD CMPXCHG REPMOVS SETSP TLSLEA TLSGET TLSRESOLVE " +
		"SQRTS ROUNDS CVTSS2SD CVTSD2SS INTTOSS INTTOSD MERGES FLD FSTP FILD FISTP FNSTCW FLDCW")
	// For these, the data that was extracted from the manual is wrong.
	exceptions = append(exceptions, "IMULI", "ROL", "ROR", "SHLD", "SHRD", "SETCC")
	wrongInManual := regexp.MustCompile(`^(v?pinsr|v?insertps|vphsub|vpgather|rcpss|rsqrtss|clflush)`)
	// Neither the decoder nor that manual knows these.
	const newer = avx512f | gfni | sha | rdseed | rdpid | clwb | avxvnni
	actions, samples := manualActions(t), samplesOf(t)
	assembles := map[string]bool{}
	for i := range samples {
		if samples[i].desc.Name == "TZCNT" {
			samples[i].needs = bmi // for the assembler's sake; older processors run it as bsf
		}
	}
	for i, code := range assemble(t, samples) {
		s := samples[i]
		assembles[s.form] = assembles[s.form] || code != nil
		name := s.desc.Name
		if s.needs&(avx|avx2) != 0 && slices.Contains(exceptions, name[1:]) {
			name = name[1:]
		}
		spellsFirst := strings.Contains(s.desc.Spelling, "$0") || strings.Contains(s.desc.Spelling, "${0")
		if code == nil || s.needs.withImplied()&newer != 0 || !spellsFirst || slices.Contains(exceptions, name) || wrongInManual.MatchString(s.text) {
			continue
		}
		mnemonic := mnemonicOf(t, s, code, actions)
		if want := actionOf(s.desc); !slices.Contains(actions[mnemonic], want) {
			t.Errorf("%s: the table says %q of operand 0, and the manual says %q of %s", s.text, want, actions[mnemonic], mnemonic)
		}
	}
	for form, ok := range assembles {
		if !ok {
			t.Errorf("as does not accept %s with the features that the table lists", form)
		}
	}
}

// mnemonicOf returns the manual's name for a sample.
func mnemonicOf(t *testing.T, s sample, code []byte, actions map[string][]string) string {
	if isVEX := code[0] == 0xc4 || code[0] == 0xc5; isVEX { // of which the decoder knows little
		mnemonic := strings.ToUpper(strings.Fields(s.text)[0])
		if actions[mnemonic] == nil {
			return mnemonic[:len(mnemonic)-1]
		}
		return mnemonic
	}
	decoded, err := x86asm.Decode(code, 64)
	if err != nil || decoded.Len != len(code) {
		t.Errorf("%s is not one instruction: %v", s.text, err)
	}
	return strings.TrimSuffix(decoded.Op.String(), "_XMM")
}

func actionOf(d *mir.Desc) string {
	switch {
	case d.Operands[0].Role != mir.Def:
		return "r"
	case len(d.Operands) > 1 && d.Operands[1].Role == mir.Tied:
		return "rw"
	}
	return "w"
}
