package diag

// A level says what turns a warning on.
type level uint8

const (
	byDefault  level = iota
	isError          // on, and an error unless -Wno-error=NAME says otherwise
	inAll            // -Wall
	inExtra          // -Wextra
	inPedantic       // -Wpedantic
	byName           // only its own flag or its group's
)

type warning struct {
	level    level
	group    string // a second name that controls it
	inSystem bool   // shown in system headers too
}

func (w warning) belongsTo(group string) bool {
	switch group {
	case "everything":
		return true
	case "all", "most":
		return w.level == inAll
	case "extra":
		return w.level == inExtra
	case "pedantic":
		return w.level == inPedantic
	}
	return group != "" && group == w.group
}

// warnings holds every warning by the name that follows -W, which is clang's.
var warnings = map[string]warning{
	// The command line.
	"unknown-warning-option":        {},
	"unused-command-line-argument":  {},
	"ignored-optimization-argument": {},

	// The preprocessor.
	"#pragma-messages":         {inSystem: true},
	"#warnings":                {group: "cpp", inSystem: true},
	"backslash-newline-escape": {},
	"builtin-macro-redefined":  {},
	"comment":                  {level: inAll, group: "comments"},
	"date-time":                {level: byName},
	"extra-tokens":             {group: "endif-labels"},
	"ignored-pragmas":          {group: "pragmas"},
	"invalid-pp-token":         {},
	"macro-redefined":          {},
	"null-character":           {},
	"trigraphs":                {},
	"undef":                    {level: byName},
	"unknown-pragmas":          {level: inAll, group: "pragmas"},

	// Declarations and types.
	"attribute-warning":             {inSystem: true},
	"missing-semicolon":             {},
	"tentative-definition-array":    {},
	"undefined-internal":            {},
	"deprecated-declarations":       {group: "deprecated"},
	"duplicate-decl-specifier":      {},
	"excess-initializers":           {},
	"ignored-attributes":            {group: "attributes"},
	"implicit-function-declaration": {group: "implicit"},
	"implicit-int":                  {group: "implicit"},
	"initializer-overrides":         {level: inExtra, group: "override-init"},
	"missing-declarations":          {},
	"missing-prototypes":            {level: byName},
	"pedantic":                      {level: inPedantic},
	"shadow":                        {level: byName},
	"strict-prototypes":             {level: byName},
	"unknown-attributes":            {group: "attributes"},
	"visibility":                    {},
	"vla":                           {level: byName},

	// Expressions.
	"address":                        {},
	"char-subscripts":                {level: inAll},
	"literal-conversion":             {},
	"logical-not-parentheses":        {group: "parentheses"},
	"pointer-arith":                  {level: inPedantic},
	"shift-op-parentheses":           {group: "parentheses"},
	"sizeof-array-argument":          {},
	"sizeof-pointer-memaccess":       {},
	"string-compare":                 {group: "address"},
	"tautological-compare":           {level: inAll},
	"unsequenced":                    {level: inAll, group: "sequence-point"},
	"array-bounds":                   {},
	"compare-distinct-pointer-types": {},
	"constant-conversion":            {group: "overflow"},
	"division-by-zero":               {group: "div-by-zero"},
	"format":                         {},
	"format-extra-args":              {group: "format"},
	"format-security":                {group: "format"},
	"implicitly-unsigned-literal":    {},
	"incompatible-pointer-types":     {},
	"incompatible-pointer-types-discards-qualifiers": {group: "discarded-qualifiers"},
	"int-conversion":          {},
	"int-to-pointer-cast":     {},
	"integer-overflow":        {group: "overflow"},
	"literal-range":           {group: "overflow"},
	"logical-op-parentheses":  {level: inAll, group: "parentheses"},
	"multichar":               {},
	"parentheses":             {},
	"pointer-integer-compare": {},
	"pointer-sign":            {level: inAll},
	"pointer-to-int-cast":     {},
	"pointer-type-mismatch":   {},
	"shift-count-negative":    {},
	"shift-count-overflow":    {},
	"sign-compare":            {level: inExtra},
	"varargs":                 {},
	"unknown-escape-sequence": {},

	// Statements and flow.
	"dangling-else":           {group: "parentheses"},
	"empty-body":              {},
	"invalid-noreturn":        {},
	"return-mismatch":         {group: "return-type"},
	"sometimes-uninitialized": {level: inAll, group: "uninitialized"},
	"return-stack-address":    {group: "return-local-addr"},
	"return-type":             {},
	"switch":                  {},
	"uninitialized":           {level: inAll},
	"unused-but-set-variable": {level: inAll, group: "unused"},
	"unused-function":         {level: inAll, group: "unused"},
	"unused-label":            {level: inAll, group: "unused"},
	"unused-parameter":        {level: inExtra},
	"unused-result":           {group: "unused"},
	"unused-value":            {group: "unused"},
	"unused-variable":         {level: inAll, group: "unused"},
}

// unimplementedWarnings are names that build files commonly pass. They are
// accepted without comment and turn nothing on.
var unimplementedWarnings = []string{
	"aggregate-return", "bad-function-cast", "c++-compat", "cast-align",
	"cast-function-type", "cast-qual", "conversion",
	"declaration-after-statement", "disabled-optimization", "double-promotion", "fatal-errors",
	"float-conversion", "float-equal", "format-nonliteral", "format-overflow", "format-truncation",
	"format-y2k", "implicit-fallthrough", "init-self", "inline", "invalid-pch", "logical-op",
	"long-long", "main", "maybe-uninitialized", "misleading-indentation", "missing-braces",
	"missing-field-initializers", "missing-format-attribute", "missing-include-dirs",
	"missing-noreturn", "nested-externs", "nonnull", "null-dereference", "old-style-definition",
	"overlength-strings", "packed", "padded", "redundant-decls",
	"shorten-64-to-32", "sign-conversion", "strict-aliasing", "strict-overflow", "switch-default",
	"switch-enum", "type-limits", "unreachable-code", "unused-const-variable",
	"unused-local-typedefs", "unused-macros", "variadic-macros", "write-strings",
}
