package driver

import (
	"fmt"
	"math/bits"
	"strconv"
	"strings"

	"gocc/cmd/internal/flags"
	"gocc/frontend"
)

func (o *ccOptions) codeFlags() []flags.Flag {
	f, code := &o.frontend, &o.code
	model := func(pic, pie bool) func(string) { return func(string) { f.PIC, f.PIE = pic, pie } }
	return []flags.Flag{
		flags.Do("-fPIE | -fpie", "Make position-independent code for an executable, as by default.", model(true, true)),
		flags.Do("-fPIC | -fpic", "Make position-independent code for a shared library.", model(true, false)),
		flags.Do("-fno-pic | -fno-PIC | -fno-pie | -fno-PIE", "Make code for a fixed address.", model(false, false)),
		flags.Toggle("-fsemantic-interposition", "With -fPIC, assume nothing of a function that another library could replace.", &code.SemanticInterposition, true),
		flags.Toggle("-fno-plt", "Call other libraries through the global offset table.", &code.NoPLT, true),
		flags.Choice("-fvisibility=<default,hidden,protected>", "Set the visibility of definitions.", &f.Visibility),
		flags.Set("-fvisibility=internal", "", &f.Visibility, "hidden"),
		flags.Set("-mcmodel=medium", "Keep large variables apart, so that they may come to more than 2 GiB.", &code.MediumCodeModel, true),
		flags.Set("-mcmodel=small", "", &code.MediumCodeModel, false),
		flags.Set("-fno-omit-frame-pointer", "Keep a frame pointer in every function, as by default at -O0.", &o.framePointer, new(true)),
		flags.Set("-fomit-frame-pointer", "", &o.framePointer, new(false)),
		flags.Toggle("-mno-red-zone", "Keep nothing below the stack pointer.", &code.NoRedZone, true),
		flags.Toggle("-mstackrealign", "Do not trust callers to have aligned the stack.", &code.RealignStack, true),
		flags.Toggle("-fno-jump-tables", "Make no switch an indirect jump.", &code.NoJumpTables, true),
		flags.New("-falign-functions=<N>", "Start each function at a multiple of N, rounded up to a power of two.", setAlignment(&code.FunctionAlign)),
		flags.Set("-falign-functions | -fno-align-functions", "Leave that to gocc, as by default.", &code.FunctionAlign, 0),
		flags.New("-falign-loops=<N>", "Do the same for loops, up to 128.", setAlignment(&code.LoopAlign)),
		flags.Set("-falign-loops | -fno-align-loops", "", &code.LoopAlign, 0),
		flags.Toggle("-ffunction-sections", "Give each function a section of its own.", &code.FunctionSections, true),
		flags.Toggle("-fdata-sections", "Give each variable a section of its own.", &code.DataSections, true),
		flags.Toggle("-femulated-tls", "Reach thread-local variables through libgcc.", &code.EmulatedTLS, true),
		flags.Choice("-ftls-model=<global-dynamic,local-dynamic,initial-exec,local-exec>", "Reach thread-local variables at least as directly as that.", &o.tlsModel),
		flags.Set("-mtls-dialect=gnu2", "Reach those of shared libraries through descriptors.", &code.TLSDescriptors, true),
		flags.Set("-mtls-dialect=gnu", "", &code.TLSDescriptors, false),
		flags.Toggle("-fno-ident", "Do not name gocc in the object's .comment section.", &o.pipeline.anonymous, true),
	}
}

// setAlignment returns the action of a flag such as -falign-functions=N. An N of 0 leaves the choice to the back end.
func setAlignment(align *int) func(flag, value string) error {
	const most = 1 << 16
	return func(flag, value string) error {
		n, err := strconv.ParseUint(value, 10, 64)
		if err != nil || n > most {
			return fmt.Errorf("'%s' needs a number from 0 to %d, not '%s'", flag, most, value)
		}
		*align = 0
		if n > 0 {
			*align = 1 << bits.Len64(n-1)
		}
		return nil
	}
}

func (o *ccOptions) hardeningFlags() []flags.Flag {
	f, code := &o.frontend, &o.code
	protect := func(branches, returns bool) func(string) {
		return func(string) { code.BranchProtection, code.ReturnProtection = branches, returns }
	}
	return []flags.Flag{
		flags.Set("-fstack-protector", "Guard the frames that hold character arrays of 8 bytes or more.", &f.StackProtector, 1),
		flags.Set("-fstack-protector-strong", "Guard the frames that hold any array, or a local whose address is taken.", &f.StackProtector, 2),
		flags.Set("-fstack-protector-all", "Guard every frame.", &f.StackProtector, 3),
		flags.Set("-fno-stack-protector", "Guard no frame, as by default.", &f.StackProtector, 0),
		flags.New("--param=<NAME=N>", "With ssp-buffer-size, put N in the place of those 8 bytes. Other names tune gcc, and are inert.", o.setParameter),
		flags.Toggle("-fstack-clash-protection", "Touch each page of a large frame in turn.", &code.StackClashProtection, true),
		flags.Do("-fcf-protection=branch", "Mark the targets of indirect branches.", protect(true, false)),
		flags.Do("-fcf-protection=return", "Mark the object as fit for shadow stacks.", protect(false, true)),
		flags.Do("-fcf-protection | -fcf-protection=full", "Do both.", protect(true, true)),
		flags.Do("-fcf-protection=none", "", protect(false, false)),
		flags.Choice("-fzero-call-used-regs=<skip,used-gpr-arg,used-gpr,used-arg,used,all-gpr-arg,all-gpr,all-arg,all>",
			"Clear those registers as each function returns.", &code.ZeroRegisters),
		flags.Choice("-ftrivial-auto-var-init=<uninitialized,zero,pattern>", "Fill the automatic variables that have no initializer.", &f.AutoInit),
		flags.New("-fstrict-flex-arrays=<LEVEL>", "Say which last members of structures may be longer than their types: "+
			"with 0, any array; with 1, only [], [0] and [1]; with 2, [] and [0]; with 3, only [].", o.setFlexibleArrays),
	}
}

func (o *ccOptions) setFlexibleArrays(flag, level string) error {
	n, err := strconv.ParseUint(level, 10, 2)
	if err != nil {
		return fmt.Errorf("'%s' needs a number from 0 to 3, not '%s'", flag, level)
	}
	o.frontend.StrictFlexArrays = int(n)
	return nil
}

func (o *ccOptions) setParameter(flag, setting string) error {
	value, ok := strings.CutPrefix(setting, "ssp-buffer-size=")
	if !ok {
		return nil
	}
	size, err := strconv.ParseUint(value, 10, 31)
	if err != nil {
		return fmt.Errorf("'%s ssp-buffer-size' needs a number, not '%s'", flag, value)
	}
	o.code.StackProtectorBuffer = max(int(size), 1) // to the back end, 0 is the default
	return nil
}

// codeMacros returns the predefined macros that tell of the back end's options.
func (o *ccOptions) codeMacros() (macros []frontend.Macro) {
	macros = featureMacros(o.code)
	protection := 0
	if o.code.BranchProtection {
		protection |= 1
	}
	if o.code.ReturnProtection {
		protection |= 2
	}
	if protection != 0 {
		macros = append(macros, frontend.Macro{Text: "__CET__=" + strconv.Itoa(protection)})
	}
	if o.code.MediumCodeModel {
		macros = append(macros, frontend.Macro{Text: "__code_model_small__", Undefine: true}, frontend.Macro{Text: "__code_model_medium__"})
	}
	return macros
}
