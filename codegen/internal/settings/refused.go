package settings

import (
	"slices"
	"strconv"

	"gocc/ir"
	"gocc/ir/pass"
)

// A refusal names a setting, and the value, if there is one, with which it asks for nothing.
type refusal struct{ key, harmless string }

func harmlessValue(refused []refusal, key string) (value string, isRefused bool) {
	for _, r := range refused {
		if r.key == key {
			return r.harmless, true
		}
	}
	return "", false
}

// refusedAttributes ask for an ABI, a hardening or an instrumentation that the back end does not have.
var refusedAttributes = []refusal{
	{"fentry-call", "false"},
	{"function-instrument", "xray-never"},
	{"indirect-tls-seg-refs", "false"},
	{"mnop-mcount", "false"},
	{"mrecord-mcount", "false"},
	{"no_callee_saved_registers", "false"},
	{"no_caller_saved_registers", "false"},
	{"patchable-function", "false"},
	{"patchable-function-entry", "0"},
	{"patchable-function-prefix", "0"},
	{"split-stack", "false"},
	{"use-soft-float", "false"},
	{"xray-instruction-threshold", "false"},
}

// refusedFlags are the same for a module. There the number 0 asks for nothing too.
var refusedFlags = []refusal{
	{"Cross-DSO CFI", ""},
	{"function_return_thunk_extern", ""},
	{"indirect_branch_cs_prefix", ""},
	{"kcfi", ""},
	{"override-stack-alignment", ""},
	{"stack-protector-guard", "tls"},
	{"stack-protector-guard-offset", ""},
	{"stack-protector-guard-reg", "fs"},
	{"stack-protector-guard-symbol", ""},
}

// refusedMetadata asks for data in front of a function, or for a symbol that is kept out of the program or is no address.
var refusedMetadata = []string{"absolute_symbol", "exclude", "kcfi_type", "pcsections"}

// Check fails if m asks for code that the back end cannot make.
func Check(m *ir.Module) {
	if model := m.Flag(CodeModel); model != 0 && model != SmallModel && model != MediumModel {
		pass.Fail(ir.Loc{}, "only the small and the medium code model are supported")
	}
	for _, flag := range m.Flags {
		harmless, isRefused := harmlessValue(refusedFlags, flag.Key)
		if isRefused && (flag.Value != 0 || flag.Node != nil && flag.Node.Text != harmless) {
			pass.Fail(ir.Loc{}, "the module flag '%s' is not supported", flag.Key)
		}
	}
	for _, g := range m.Globals() {
		for _, a := range g.Metadata {
			if slices.Contains(refusedMetadata, a.Name) && (!g.IsDeclaration() || a.Name == "absolute_symbol") {
				pass.Fail(ir.Loc{}, "the metadata '!%s' of '%s' is not supported", a.Name, g.Name())
			}
		}
	}
	for f := range m.Funcs() {
		checkFunction(f)
	}
}

func checkFunction(f *ir.Func) {
	const page = 4096 // the distance between probes, which serves any guard at least that large
	if value, ok := f.Attrs.Strings.Lookup("stack-probe-size"); ok && ProbesStack(f) {
		if size, _ := strconv.Atoi(value); size < page {
			pass.Fail(f.Loc, "the stack of '%s' cannot be probed more often than every %d bytes", f.Name(), page)
		}
	}
	for key, value := range f.Attrs.Strings.All() {
		if harmless, isRefused := harmlessValue(refusedAttributes, key); isRefused && value != harmless {
			pass.Fail(f.Loc, "the attribute '%s' of '%s' is not supported", key, f.Name())
		}
	}
}
