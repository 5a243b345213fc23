package bitcode

import (
	"math"
	"strings"
	"testing"
)

// Package text tests both directions against LLVM. These tests make files that no tool would write.

// fileWith returns a module that has one variable, of its last type, and with its first constant if it has any.
func fileWith(types, constants []record) string {
	variable := make(operands, variableAlign)
	variable[symbolType], variable[variableInit] = uint64(len(types)-1), 2*bit(len(constants) > 0)
	w := &bitWriter{out: []byte(magic)}
	w.block(blockModule, func() {
		w.blockOf(blockTypes, types)
		w.record(moduleVariable, variable...)
		w.blockOf(blockConstants, constants)
	})
	return string(w.out)
}

func TestHostileFiles(t *testing.T) {
	const doublings = 60
	byteType := []record{{typeInteger, operands{8}}}
	doublingTypes := byteType
	for i := range uint64(doublings) {
		doublingTypes = append(doublingTypes, record{typeStruct, operands{0, i, i}})
	}
	pairType := []record{{typeNamedStruct, operands{0, 0, 0}}}
	doublingConstants := []record{{constantSetType, operands{0}}}
	for i := range uint64(doublings) {
		doublingConstants = append(doublingConstants, record{constantAggregate, operands{i + 2, i + 2}})
	}
	doublingConstants = append(doublingConstants, record{code: constantZero})

	longRecord := &bitWriter{out: []byte(magic)}
	longRecord.block(blockModule, func() {
		longRecord.entry(entryPlainRecord)
		longRecord.variable(moduleTriple, plainBits)
		longRecord.variable(math.MaxInt64, plainBits)
	})

	for name, c := range map[string]struct{ data, want string }{
		"only the magic":            {magic, "holds no module"},
		"too large":                 {magic + strings.Repeat("\x00", maxFileSize), "too large"},
		"endless record":            {string(longRecord.out), "cut short"},
		"two modules":               {fileWith(byteType, nil) + fileWith(byteType, nil)[len(magic):], "several modules"},
		"unknown type":              {fileWith([]record{{code: 99}}, nil), "unknown type 99"},
		"missing type":              {fileWith([]record{{typeArray, operands{1, 5}}}, nil), "there is no type 5"},
		"type within itself":        {fileWith([]record{{typeArray, operands{1, 0}}}, nil), "contains itself"},
		"constant within itself":    {fileWith(byteType, []record{{constantCast, operands{0, 0, 1}}}), "contains itself"},
		"type of 2^60 integers":     {fileWith(doublingTypes, nil), "out of all proportion"},
		"constant of 2^60 integers": {fileWith(pairType, doublingConstants), "out of all proportion"},
	} {
		if _, err := Disassemble(c.data); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %s", name, err, c.want)
		}
	}
}

func TestNumbersSurviveTheStream(t *testing.T) {
	numbers := []int64{0, 1, -1, 31, 32, math.MaxInt32, math.MinInt64, math.MaxInt64}
	w := &bitWriter{out: []byte(magic)}
	w.block(blockConstants, func() {
		for _, n := range numbers {
			w.record(constantInteger, signInLowBit(n))
		}
	})
	file := openStream(string(w.out))
	file.fixed(topLevelBits)
	b := file.child()
	b.each(func(r record) {
		if got := signed(r.ops.next()); got != numbers[0] {
			t.Errorf("got %d, want %d", got, numbers[0])
		}
		numbers = numbers[1:]
	})
	if len(numbers) > 0 {
		t.Errorf("%d were lost", numbers)
	}
}

// What the printer learns to say must be taught here too, and until then is not dropped in silence.
func TestUnknownTextIsAnError(t *testing.T) {
	for _, text := range []string{
		"declare void @f() novel\n",
		"@g = global i8 0, novel\n",
		"define void @f() {\n  novel\n}\n",
		"!list = !{!0}\n!0 = !DIFile(novel: 1)\n",
	} {
		if _, err := Assemble(text); err == nil || !strings.Contains(err.Error(), "cannot write bitcode for 'novel'") {
			t.Errorf("%q: got %v", text, err)
		}
	}
}
