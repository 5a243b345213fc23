package dwarf

import (
	"debug/dwarf"
	"encoding/binary"

	"gocc/ir"
)

// describeMacros returns the section that lists the unit's macros. Its entries are the same in every version (DWARF 5 6.3).
func (u *Unit) describeMacros() (b []byte) {
	const define, undefine, startFile, endFile = 1, 2, 3, 4
	if len(u.module.Unit.Macros) == 0 {
		return nil
	}
	var data []byte
	for _, m := range u.module.Unit.Macros {
		switch m.Kind {
		case ir.MacroDefine:
			data = append(append(binary.AppendUvarint(append(data, define), uint64(m.Line)), m.Text...), 0)
		case ir.MacroUndefine:
			data = append(append(binary.AppendUvarint(append(data, undefine), uint64(m.Line)), m.Text...), 0)
		case ir.MacroEnterFile:
			data = binary.AppendUvarint(binary.AppendUvarint(append(data, startFile), uint64(m.Line)), uint64(u.file(m.Text)))
		case ir.MacroLeaveFile:
			data = append(data, endFile)
		}
	}
	// The header has the version, and says that the offset of the line table follows.
	switch {
	case u.version < 5:
		b = append(appendSection(b, "debug_macinfo", false), ".Ldebug_macro:\n"...)
		u.root.symbolic(dwarf.AttrMacroInfo, formSecOffset, ".Ldebug_macro")
	case u.splitFile != "":
		b = append(appendSection(b, "debug_macro", true), "\t.short\t5\n\t.byte\t2\n\t.long\t0\n"...)
		u.root.symbolic(dwarf.AttrMacros, formSecOffset, "0")
	default:
		b = append(appendSection(b, "debug_macro", false), ".Ldebug_macro:\n\t.short\t5\n\t.byte\t2\n\t.long\t.Ldebug_line\n"...)
		u.root.symbolic(dwarf.AttrMacros, formSecOffset, ".Ldebug_macro")
	}
	return appendData(b, append(data, 0), relocatable{})
}
