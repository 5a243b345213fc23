package codegen

// A PassInfo names and describes a pass of the back end.
type PassInfo struct {
	Name, Description string
	// Stage is the part of the pipeline that the pass is in: "ISel passes", "Core ISel", "Machine passes" or "Asm printer".
	Stage string
}

// Passes returns the passes of the pipeline in order. A plugin's have no description.
func (b *PassBuilder) Passes() ([]PassInfo, error) {
	s, err := b.stages()
	if err != nil {
		return nil, err
	}
	var infos []PassInfo
	descriptions := passDescriptions()
	add := func(stage string, names ...string) {
		for _, name := range names {
			infos = append(infos, PassInfo{name, descriptions[name], stage})
		}
	}
	add("ISel passes", append(namesOf(s.module), namesOf(s.function)...)...)
	add("Core ISel", s.machine[0].Name())
	add("Machine passes", namesOf(s.machine[1:])...)
	add("Asm printer", printFunction{}.Name())
	return infos, nil
}

func passDescriptions() map[string]string {
	return map[string]string{
		"demote-results":              "Gives a function whose result does not fit the registers a pointer to store it through",
		"demote-calls":                "Passes that pointer in the calls of such functions",
		"lower-emutls":                "Reaches thread-local variables through calls to libgcc",
		"unreachableblockelim":        "Removes the blocks that cannot be reached",
		"pre-isel-intrinsic-lowering": "Replaces the intrinsics that have no instruction by code or library calls",
		"x86-lower-intrinsics":        "Replaces the calls of x86's own intrinsics, and masked accesses, by the machine's operations",
		"atomic-expand":               "Turns the atomic operations that have no instruction into compare-and-swap loops",
		"expand-large-div-rem":        "Divides integers of more than 128 bits in a loop",
		"merge-indirectbr":            "Sends all computed gotos through one block",
		"lower-switch":                "Splits each switch into jump tables and comparisons",
		"divide-by-constants":         "Turns division by a constant into multiplication",
		"bypass-slow-division":        "Divides in 32 bits when the operands of a 64-bit division turn out to fit",
		"balance-trees":               "Regroups sums and the like so that the operands that are ready last come in last",
		"partially-inline-libcalls":   "Does the usual case of a square root, or of a comparison with a literal, without the call",
		"stack-coloring":              "Lets allocas whose lifetimes never overlap share one",
		"codegenprepare":              "Reshapes the IR so that more of it folds into instructions",
		"lower-constrained":           "Pins in place the operations that see the floating-point environment",
		"lower-invoke":                "Makes calls of each resume, and of the invokes that cannot unwind",
		"stack-protector":             "Puts a guard value in the frame, and checks it before returning",
		"legalize":                    "Promotes, expands, widens, splits or scalarizes the types that the machine lacks",
		"split-geps":                  "Breaks address arithmetic into steps that fit an addressing mode",
		"x86-lower-vectors":           "Builds the vector operations that the processor lacks from those that it has",
		"x86-demote-x87-phis":         "Keeps long double values that cross blocks in stack slots",
		"x86-isel":                    "Selects machine instructions, by matching trees of IR",
		"machine-licm":                "Hoists invariant instructions out of loops",
		"machine-cse":                 "Reuses the results of equal instructions",
		"x86-peephole":                "Improves short sequences of instructions in SSA form",
		"dead-mi-elimination":         "Removes the instructions whose results are not used",
		"separate-blocks":             "After a plugin's passes, makes sure that no block can grow into another's memory",
		"regalloc":                    "Gives each value a register or a stack slot, splitting live ranges where that helps",
		"x86-vzeroupper":              "Clears the upper halves of the AVX registers before calls and returns",
		"prologepilog":                "Lays out the frame, and adds the prologue and the epilogues",
		"hoist-edge-moves":            "Moves the copies on an edge to before the branch, which saves a jump",
		"branch-folder":               "Removes empty blocks and needless jumps",
		"tail-merge":                  "Keeps one copy of the instructions with which several blocks end",
		"block-placement":             "Orders the blocks so that likely edges fall through",
		"tailduplication":             "Copies short blocks into the predecessors that jump to them",
		"x86-late-peephole":           "Improves short sequences of instructions once registers are known",
		"x86-zero-registers":          "Clears registers before each return, in the functions that ask for that",
		"x86-expand-pseudos":          "Replaces copies and the other pseudo-instructions by real ones",
		"x86-lower-branches":          "Picks the jumps that end each block, given what follows it",
		"x86-mark-entries":            "Aligns the function, and marks the targets of indirect branches",
		"cfi-fixup":                   "Corrects the unwinder's picture of the frame where the layout has broken the flow",
		"asm-printer":                 "Prints the function as assembly",
	}
}
