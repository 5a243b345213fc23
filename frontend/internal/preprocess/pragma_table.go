package preprocess

import "slices"

// A pragmaRow says what becomes of some pragmas. One that no row names draws -Wunknown-pragmas.
type pragmaRow struct {
	names     []string
	treatment treatment
	stage     pragmaStage
	obey      func(*Preprocessor, pragmaLine) // set if they are honoured
	help      string                          // what they do, or why they are inert or refused
}

type treatment uint8

const (
	honoured treatment = iota
	inert              // no program, linker or security check could tell if it were honoured
	refused
)

// A pragmaStage says what -E does with a pragma.
type pragmaStage uint8

const (
	compiling  pragmaStage = iota // it is printed, for the compiler that reads the output
	usedUp                        // it is obeyed, and not printed
	bothStages                    // it is obeyed and printed
)

// pragmas is filled by init, since its actions lead back to it.
var pragmas []pragmaRow

func init() {
	type pp = Preprocessor
	names := func(list ...string) []string { return list }
	pragmas = []pragmaRow{
		{names("once"), honoured, usedUp, (*pp).oncePragma, "Includes the file only once"},
		{names("push_macro", "pop_macro"), honoured, usedUp, (*pp).macroStackPragma, "Saves or restores a macro"},
		{names("GCC system_header", "clang system_header"), honoured, usedUp, (*pp).systemHeaderPragma, "Silences the rest of a header"},
		{names("GCC poison", "clang poison"), honoured, usedUp, (*pp).poisonPragma, "Forbids identifiers"},
		{names("GCC warning", "GCC error"), honoured, usedUp, (*pp).messagePragma, "Reports a warning or an error"},
		{names("message"), honoured, compiling, (*pp).messagePragma, "Reports a message"},
		{names("GCC diagnostic", "clang diagnostic"), honoured, bothStages, (*pp).diagnosticPragma, "Changes which warnings are reported"},
		{names("pack"), honoured, compiling, (*pp).expandedToParser, "Limits the alignment of members"},
		{names("weak"), honoured, compiling, (*pp).toParser, "Makes a symbol weak, or a weak alias"},
		{names("redefine_extname"), honoured, compiling, (*pp).toParser, "Renames a symbol"},
		{names("GCC visibility"), honoured, compiling, (*pp).toParser, "Sets the visibility of declarations"},
		{names("clang attribute"), honoured, compiling, (*pp).toParser, "Gives functions a `target`. It takes inert attributes too, and refuses the others"},
		{names("GCC target", "GCC push_options", "GCC pop_options", "GCC reset_options"), honoured, compiling, (*pp).toParser,
			"Gives functions a `target`, or saves or restores it. No macro changes"},
		{names("clang loop"), honoured, compiling, (*pp).expandedToParser, "Forces or forbids vectorization, and forbids unrolling"},
		{names("nounroll", "GCC nounroll", "GCC novector"), honoured, compiling, (*pp).toParser, "Forbids unrolling or vectorization"},
		{names("omp"), honoured, compiling, (*pp).expandedToParser, "Under `-fopenmp-simd`, `omp simd` forces vectorization. The program runs in one thread"},
		{names("STDC", "clang fp"), honoured, compiling, (*pp).toParser, "Changes the rules of floating point"},
		{names("float_control"), honoured, compiling, (*pp).expandedToParser, "Changes, saves or restores those rules"},

		{names("unroll", "unroll_and_jam", "nounroll_and_jam", "GCC unroll", "GCC ivdep"), inert, compiling, nil, "Hints about a loop"},
		{names("region", "endregion", "mark"), inert, compiling, nil, "Marks for an editor"},
		{names("GCC dependency", "clang assume_nonnull", "clang deprecated", "clang final", "clang restrict_expansion", "clang unsafe_buffer_usage"),
			inert, compiling, nil, "They only ask for warnings"},

		{names("scalar_storage_order", "ms_struct", "options", "align"), refused, compiling, nil, "gocc lays out structures only as the System V ABI does"},
		{names("clang section"), refused, compiling, nil, "only the attribute `section` places a definition"},
	}
}

func lookupPragma(name string) *pragmaRow {
	for i := range pragmas {
		if slices.Contains(pragmas[i].names, name) {
			return &pragmas[i]
		}
	}
	return nil
}
