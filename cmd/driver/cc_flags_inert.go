package driver

import "gocc/cmd/internal/flags"

// inertFlags are those that ask for what gocc does anyway, or for what no program, linker or security check can observe.
func inertFlags() []flags.Flag {
	return []flags.Flag{
		flags.Ignore("-m64 | -mfpmath=sse | -masm=att | -mlong-double-80 | -mno-ms-bitfields"+
			" | -mstack-protector-guard=tls | -fuse-init-array | -fzero-initialized-in-bss",
			"gocc's target is this already."),
		flags.Ignore("-fdollars-in-identifiers | -fsigned-bitfields | -fasm | -fgnu-keywords"+
			" | -flax-vector-conversions | -finput-charset=utf-8 | -finput-charset=UTF-8 | -fexec-charset=utf-8 | -fexec-charset=UTF-8",
			"gocc's C is this already."),
		flags.Ignore("-ffloat-store | -fno-float-store | -fexcess-precision=<STYLE> | -ffp-eval-method=source | -fno-protect-parens"+
			" | -fno-signaling-nans | -fdenormal-fp-math=ieee | -mieee-fp",
			"Each floating type is computed in its own precision, as IEEE 754 says."),
		flags.Ignore("-fno-sanitize-<PART> | -fno-profile-<KIND> | -fno-openmp | -fno-stack-check"+
			" | -fno-split-stack | -fno-blocks | --no-default-config",
			"They turn off what is never on."),
		flags.Ignore("-fprofile-correction | -fprofile-values", "gocc's profiles do this already."),
		flags.Ignore("-fsanitize-address-use-after-scope | -fsanitize-address-use-after-return=runtime | -shared-libsan | -shared-libasan",
			"gocc's sanitizers do this already."),
		flags.Ignore(flagsOf("-mno-", absentExtensions), "gocc never uses these extensions."),
		flags.Ignore("-funwind-tables | -fno-unwind-tables | -fasynchronous-unwind-tables | -fno-asynchronous-unwind-tables",
			"Unwind tables are always written, so exceptions pass through C."),
		flags.Ignore("-pipe | --pipe | -integrated-as | -no-integrated-as | -fintegrated-as | -fno-integrated-as | -no-canonical-prefixes"+
			" | -rtlib=libgcc | --rtlib=libgcc | -unwindlib=libgcc | --unwindlib=libgcc | -shared-libgcc | -fuse-linker-plugin"+
			" | -fno-use-linker-plugin | -ffat-lto-objects | -fno-fat-lto-objects | -flto-partition=<KIND> | -flto-jobs=<N>"+
			" | -frandom-seed=<TEXT> | -fpch-<DETAIL> | -fno-pch-<DETAIL> | -no-cpp-precomp | -fbracket-depth=<N>",
			"They change how a compiler gets to its result, and not the result."),
		flags.Ignore("-fverbose-asm | -fno-verbose-asm | -fdiscard-value-names | -fno-discard-value-names | -fno-working-directory"+
			" | -faddrsig | -fno-addrsig",
			"They change only comments, names or hints."),
		flags.Ignore("-gcolumn-info | -gno-column-info | -fstandalone-debug | -fno-standalone-debug | -fno-limit-debug-info"+
			" | -grecord-gcc-switches | -gno-record-gcc-switches | -gstrict-dwarf | -gno-strict-dwarf | -gdwarf32 | -gpubnames | -ggnu-pubnames"+
			" | -fdebug-types-section | -fno-debug-types-section | -feliminate-unused-debug-<WHAT> | -fno-eliminate-unused-debug-<WHAT>"+
			" | -fvar-tracking[<WHAT>] | -fno-var-tracking[<WHAT>]",
			"They change only the detail of debugging information."),
		flags.Ignore("-fshow-column | -fno-show-column | -fmessage-length=<N> | -fmacro-backtrace-limit=<N> | -ftabstop=<N>"+
			" | -fdiagnostics-show-option | -fno-diagnostics-show-option | -fdiagnostics-plain-output | -fdiagnostics-absolute-paths"+
			" | -fdiagnostics-show-location=<WHEN> | -fdiagnostics-show-note-include-stack | -fno-diagnostics-fixit-info"+
			" | -fno-spell-checking | -fansi-escape-codes | --start-no-unused-arguments | --end-no-unused-arguments",
			"They change only the form of messages."),
		flags.Ignore("-frtti | -fno-rtti | -fvisibility-inlines-hidden | -fstrict-enums | -fno-strict-enums | -fpermissive | -fno-threadsafe-statics"+
			" | -fno-use-cxa-atexit | -fno-check-new | -fno-gnu-unique | -ftemplate-depth=<N> | -stdlib=<NAME> | -static-libstdc++"+
			" | -nostdlib++ | -nostdinc++",
			"They concern C++."),
		flags.Ignore("-fmerge-constants | -fno-merge-constants | -fmerge-all-constants | -fno-merge-all-constants | -ffinite-loops"+
			" | -fwhole-program | -momit-leaf-frame-pointer | -mno-omit-leaf-frame-pointer",
			"They permit what gocc does not do, or forbid it."),
		flags.Ignore("-mtune=<CPU> | -fexpensive-optimizations | -fno-expensive-optimizations | -finline-limit=<N>"+
			" | -finline-hint-functions | -finline-small-functions | -finline-functions-called-once | -fno-inline-functions-called-once"+
			" | -funroll-all-loops | -fpeel-loops | -funswitch-loops | -fno-unswitch-loops | -fprefetch-loop-arrays | -fivopts | -fno-ivopts"+
			" | -fstrength-reduce | -fno-strength-reduce | -fgcse[<PART>] | -fno-gcse[<PART>] | -fschedule-insns[<2>] | -fno-schedule-insns[<2>]"+
			" | -frename-registers | -fweb | -ftracer | -fcaller-saves | -fno-caller-saves | -fno-defer-pop | -fforce-addr | -freorder-blocks"+
			" | -fno-reorder-blocks | -fno-tree-vrp | -fno-tree-dce | -fno-tree-ter | -fvect-cost-model[<KIND>] | -funit-at-a-time"+
			" | -minline-all-stringops | -falign-jumps[<N>] | -fno-align-jumps | -falign-labels[<N>] | -fno-align-labels",
			"They tune other compilers' optimizers."),
	}
}

// refusedFlags are those that promise something gocc does not do.
func refusedFlags() []flags.Flag {
	return []flags.Flag{
		flags.Refuse("-fsanitize-<PART> | -fno-sanitize-address-use-after-scope", "gocc's sanitizers have no such setting"),
		flags.Refuse("-fprofile-<KIND> | -fcoverage-mapping | -p | -mfentry | -finstrument-functions-<KIND> | -fpatchable-function-entry=<N>"+
			" | -fstack-usage", "gocc measures programs only with --coverage, -fprofile-generate, -pg and -finstrument-functions"),
		flags.Refuse("-fopenmp[<RUNTIME>]", "gocc does not implement OpenMP"),
		flags.Refuse("-m32 | -m16 | -mx32", "gocc compiles only for x86-64"),
		flags.Refuse(flagsOf("-m", absentExtensions), "gocc has no intrinsics for that extension"),
		flags.Refuse("-fpack-struct[<N>]"+
			" | -mms-bitfields | -funsigned-bitfields | -mlong-double-<BITS> | -mabi=<ABI> | -fpcc-struct-return",
			"gocc follows only the standard System V ABI"),
		flags.Refuse("-mcmodel=large | -mcmodel=kernel", "gocc has only the small and the medium code model"),
		flags.Refuse("-mretpoline[<KIND>] | -mindirect-branch=<KIND> | -mfunction-return=<KIND> | -mharden-sls=<KIND> | -mspeculative-load-hardening",
			"gocc does not guard against speculative execution"),
		flags.Refuse("-fstack-check[<KIND>] | -fsplit-stack", "gocc guards the stack only with -fstack-clash-protection and -fstack-protector"),
		flags.Refuse("-ffp-eval-method=<METHOD> | -mfpmath=<UNIT> | -fsingle-precision-constant", "gocc computes each floating type in its own precision"),
		flags.Refuse("-fprotect-parens", "gocc reorders across parentheses wherever it may reorder"),
		flags.Refuse("-fplan9-extensions | -fblocks | -fnested-functions", "gocc has only the extensions that gcc and clang share"),
		flags.Refuse("-fno-toplevel-reorder | -fkeep-inline-functions | -fkeep-static-consts | -fno-zero-initialized-in-bss",
			"gocc chooses which definitions to keep, and where; see the attributes used and section"),
		flags.Refuse("-masm=<SYNTAX>", "gocc reads and writes only AT&T syntax"),
		flags.Refuse("-gdwarf64", "gocc writes only 32-bit DWARF"),
		flags.Refuse("-traditional-cpp | -traditional | -I-", "gocc's preprocessor is the standard one"),
		flags.Refuse("-finput-charset=<NAME> | -fexec-charset=<NAME>", "gocc reads and writes only UTF-8"),
		flags.Refuse("-rtlib=<NAME> | --rtlib=<NAME> | -unwindlib=<NAME> | --unwindlib=<NAME>", "gocc links only with libgcc"),
	}
}
