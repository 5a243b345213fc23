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
	inMacros bool   // shown in a system header's macro, since its user is at fault
	// isViolation says that the standard forbids the program, so that -pedantic-errors makes this an error.
	isViolation bool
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

	// Profiles.
	"profile-instr-missing":     {group: "missing-profile"},
	"profile-instr-out-of-date": {group: "coverage-mismatch"},

	// The preprocessor.
	"#pragma-messages":            {inSystem: true},
	"#warnings":                   {group: "cpp", inSystem: true},
	"backslash-newline-escape":    {},
	"builtin-macro-redefined":     {isViolation: true},
	"comment":                     {level: inAll, group: "comments"},
	"date-time":                   {level: byName},
	"extra-tokens":                {group: "endif-labels", isViolation: true},
	"ignored-pragmas":             {group: "pragmas"},
	"invalid-pp-token":            {isViolation: true},
	"macro-redefined":             {isViolation: true},
	"null-character":              {},
	"trigraphs":                   {},
	"undef":                       {level: byName},
	"unicode-whitespace":          {isViolation: true},
	"unknown-pragmas":             {level: inAll, group: "pragmas"},
	"whitespace-after-macro-name": {group: "c99-extensions", isViolation: true},

	// Declarations and types.
	"attribute-warning":              {inSystem: true},
	"missing-semicolon":              {isViolation: true},
	"tentative-definition-array":     {},
	"undefined-internal":             {isViolation: true},
	"deprecated-declarations":        {group: "deprecated"},
	"duplicate-decl-specifier":       {},
	"deprecated-non-prototype":       {},
	"missing-braces":                 {level: inAll},
	"missing-field-initializers":     {level: inExtra},
	"string-concatenation":           {level: inExtra},
	"excess-initializers":            {isViolation: true},
	"ignored-attributes":             {group: "attributes"},
	"implicit-function-declaration":  {group: "implicit", inMacros: true, isViolation: true},
	"implicit-int":                   {group: "implicit", isViolation: true},
	"initializer-overrides":          {level: inExtra, group: "override-init"},
	"missing-declarations":           {isViolation: true},
	"missing-prototypes":             {level: byName},
	"main":                           {},
	"main-return-type":               {group: "main", isViolation: true},
	"many-braces-around-scalar-init": {isViolation: true},
	"static-local-in-inline":         {isViolation: true},
	"undefined-inline":               {},
	"shadow":                         {level: byName},
	"strict-prototypes":              {level: byName},
	"unknown-attributes":             {group: "attributes"},
	"visibility":                     {},
	"vla":                            {level: byName},

	// Expressions.
	"address":                                        {},
	"char-subscripts":                                {level: inAll},
	"literal-conversion":                             {},
	"logical-not-parentheses":                        {group: "parentheses"},
	"atomic-access":                                  {},
	"ordered-compare-function-pointers":              {isViolation: true},
	"shift-op-parentheses":                           {group: "parentheses"},
	"sizeof-array-argument":                          {},
	"sizeof-pointer-memaccess":                       {},
	"sizeof-pointer-div":                             {},
	"tautological-constant-out-of-range-compare":     {group: "type-limits"},
	"string-compare":                                 {group: "address"},
	"tautological-compare":                           {level: inAll},
	"unsequenced":                                    {level: inAll, group: "sequence-point"},
	"array-bounds":                                   {},
	"compare-distinct-pointer-types":                 {isViolation: true},
	"constant-conversion":                            {group: "overflow"},
	"division-by-zero":                               {group: "div-by-zero"},
	"format":                                         {inMacros: true},
	"format-extra-args":                              {group: "format", inMacros: true},
	"format-security":                                {group: "format"},
	"implicitly-unsigned-literal":                    {isViolation: true},
	"incompatible-pointer-types":                     {inMacros: true, isViolation: true},
	"incompatible-pointer-types-discards-qualifiers": {group: "discarded-qualifiers", inMacros: true, isViolation: true},
	"int-conversion":                                 {inMacros: true, isViolation: true},
	"int-to-pointer-cast":                            {},
	"int-to-void-pointer-cast":                       {group: "int-to-pointer-cast"},
	"void-pointer-to-int-cast":                       {group: "pointer-to-int-cast"},
	"integer-overflow":                               {group: "overflow"},
	"literal-range":                                  {group: "overflow"},
	"logical-op-parentheses":                         {level: inAll, group: "parentheses"},
	"multichar":                                      {},
	"parentheses":                                    {},
	"pointer-integer-compare":                        {isViolation: true},
	"pointer-sign":                                   {isViolation: true},
	"pointer-to-int-cast":                            {},
	"pointer-type-mismatch":                          {isViolation: true},
	"shift-count-negative":                           {},
	"shift-count-overflow":                           {},
	"sign-compare":                                   {level: inExtra},
	"varargs":                                        {},
	"unknown-escape-sequence":                        {isViolation: true},

	"address-of-packed-member":     {},
	"bitwise-instead-of-logical":   {level: inAll},
	"bitwise-op-parentheses":       {level: inAll},
	"enum-compare":                 {},
	"parentheses-equality":         {},
	"self-assign":                  {level: inAll},
	"shift-negative-value":         {},
	"tautological-overlap-compare": {level: inAll},

	// Calls of the C library.
	"absolute-value":         {},
	"fortify-source":         {},
	"free-nonheap-object":    {},
	"memset-transposed-args": {},
	"nonnull":                {inMacros: true},

	// Conversions.
	"cast-qual":                 {level: byName},
	"enum-conversion":           {},
	"float-conversion":          {level: byName},
	"implicit-float-conversion": {level: byName},
	"implicit-int-conversion":   {level: byName},
	"sign-conversion":           {level: byName},

	// What ISO C forbids.
	"bit-int-extension":                    {level: inPedantic},
	"c11-extensions":                       {level: inPedantic},
	"c23-extensions":                       {level: inPedantic, group: "c2x-extensions"},
	"c2y-extensions":                       {level: inPedantic},
	"c99-extensions":                       {level: inPedantic},
	"empty-translation-unit":               {level: inPedantic},
	"extra-semi":                           {level: inPedantic},
	"flexible-array-extensions":            {level: inPedantic},
	"gnu-alignof-expression":               {level: inPedantic, group: "gnu"},
	"gnu-case-range":                       {level: inPedantic, group: "gnu"},
	"gnu-complex-integer":                  {level: inPedantic, group: "gnu"},
	"gnu-compound-literal-initializer":     {level: inPedantic, group: "gnu"},
	"gnu-conditional-omitted-operand":      {level: inPedantic, group: "gnu"},
	"gnu-designator":                       {level: inPedantic, group: "gnu"},
	"gnu-empty-struct":                     {level: inPedantic, group: "gnu"},
	"gnu-flexible-array-initializer":       {level: inPedantic, group: "gnu"},
	"gnu-flexible-array-union-member":      {level: inPedantic, group: "gnu"},
	"gnu-folding-constant":                 {level: inPedantic, group: "gnu"},
	"gnu-imaginary-constant":               {level: inPedantic, group: "gnu"},
	"gnu-label-as-value":                   {level: inPedantic, group: "gnu"},
	"gnu-statement-expression":             {level: inPedantic, group: "gnu"},
	"gnu-union-cast":                       {level: inPedantic, group: "gnu"},
	"knr-promoted-parameter":               {level: inPedantic},
	"pedantic":                             {level: inPedantic},
	"pointer-arith":                        {level: inPedantic},
	"static-in-inline":                     {level: inPedantic},
	"tentative-definition-incomplete-type": {level: inPedantic},
	"variadic-macros":                      {level: inPedantic},
	"zero-length-array":                    {level: inPedantic, group: "gnu"},

	// Statements and flow.
	"dangling-else":            {group: "parentheses"},
	"empty-body":               {},
	"implicit-fallthrough":     {level: byName},
	"infinite-recursion":       {level: inAll},
	"unused-but-set-parameter": {level: inExtra},
	"invalid-noreturn":         {},
	"misleading-indentation":   {level: inAll},
	"return-mismatch":          {group: "return-type", inMacros: true, isViolation: true},
	"sometimes-uninitialized":  {level: inAll, group: "uninitialized"},
	"return-stack-address":     {group: "return-local-addr"},
	"return-type":              {},
	"switch":                   {},
	"uninitialized":            {level: inAll},
	"unused-but-set-variable":  {level: inAll, group: "unused"},
	"unused-function":          {level: inAll, group: "unused"},
	"unused-label":             {level: inAll, group: "unused"},
	"unused-local-typedef":     {level: inAll, group: "unused-local-typedefs"},
	"unused-parameter":         {level: inExtra},
	"unused-result":            {group: "unused"},
	"unused-value":             {group: "unused"},
	"unused-variable":          {level: inAll, group: "unused"},
}
