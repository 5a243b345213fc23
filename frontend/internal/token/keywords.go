package token

import "strconv"

// Standard is an edition of ISO C, by its year.
type Standard int

const (
	C89 Standard = 1989
	C99 Standard = 1999
	C11 Standard = 2011
	C17 Standard = 2017
	C23 Standard = 2023
	C2y Standard = 2029 // the draft of the next one
)

// Suffix returns what follows the C in the edition's name.
func (s Standard) Suffix() string {
	if s == C2y {
		return "2y"
	}
	return strconv.Itoa(int(s) % 100)
}

// Language is what -std= selects.
type Language struct {
	Standard Standard
	GNU      bool // gnu17 rather than c17
}

// ParseLanguage returns the language that -std=name selects.
func ParseLanguage(name string) (Language, bool) {
	switch name {
	case "c89", "c90", "iso9899:1990", "iso9899:199409", "gnu89", "gnu90":
		return Language{C89, name[0] == 'g'}, true
	case "c99", "c9x", "iso9899:1999", "gnu99", "gnu9x":
		return Language{C99, name[0] == 'g'}, true
	case "c11", "c1x", "iso9899:2011", "gnu11", "gnu1x":
		return Language{C11, name[0] == 'g'}, true
	case "c17", "c18", "iso9899:2017", "iso9899:2018", "gnu17", "gnu18":
		return Language{C17, name[0] == 'g'}, true
	case "c23", "c2x", "iso9899:2024", "gnu23", "gnu2x":
		return Language{C23, name[0] == 'g'}, true
	case "c2y", "gnu2y":
		return Language{C2y, name[0] == 'g'}, true
	}
	return Language{}, false
}

// availability says in which languages a word is a keyword.
type availability uint8

const (
	always availability = iota
	c99
	c23
	gnu
	c99OrGNU
	c23OrGNU
)

func (l Language) has(a availability) bool {
	switch a {
	case c99:
		return l.Standard >= C99
	case c23:
		return l.Standard >= C23
	case gnu:
		return l.GNU
	case c99OrGNU:
		return l.Standard >= C99 || l.GNU
	case c23OrGNU:
		return l.Standard >= C23 || l.GNU
	}
	return true
}

// keywords lists each kind's usual spelling first.
var keywords = []struct {
	spelling string
	kind     Kind
	in       availability
}{
	{"auto", Auto, always},
	{"break", Break, always},
	{"case", Case, always},
	{"char", Char, always},
	{"const", Const, always}, {"__const", Const, always}, {"__const__", Const, always},
	{"continue", Continue, always},
	{"default", Default, always},
	{"do", Do, always},
	{"double", Double, always},
	{"else", Else, always},
	{"enum", Enum, always},
	{"extern", Extern, always},
	{"float", Float, always},
	{"for", For, always},
	{"goto", Goto, always},
	{"if", If, always},
	{"int", Int, always},
	{"long", Long, always},
	{"register", Register, always},
	{"return", Return, always},
	{"short", Short, always},
	{"signed", Signed, always}, {"__signed", Signed, always}, {"__signed__", Signed, always},
	{"sizeof", Sizeof, always},
	{"static", Static, always},
	{"struct", Struct, always},
	{"switch", Switch, always},
	{"typedef", Typedef, always},
	{"union", Union, always},
	{"unsigned", Unsigned, always},
	{"void", Void, always},
	{"volatile", Volatile, always}, {"__volatile", Volatile, always}, {"__volatile__", Volatile, always},
	{"while", While, always},
	{"inline", Inline, c99OrGNU}, {"__inline", Inline, always}, {"__inline__", Inline, always},
	{"restrict", Restrict, c99}, {"__restrict", Restrict, always}, {"__restrict__", Restrict, always},
	{"_Alignas", Alignas, always}, {"alignas", Alignas, c23},
	{"_Alignof", Alignof, always}, {"alignof", Alignof, c23},
	{"_Atomic", Atomic, always},
	{"_BitInt", BitInt, always},
	{"_Bool", Bool, always}, {"bool", Bool, c23},
	{"_Complex", Complex, always}, {"__complex", Complex, always}, {"__complex__", Complex, always},
	{"constexpr", Constexpr, c23},
	{"_Countof", Countof, always},
	{"_Decimal32", Decimal, always}, {"_Decimal64", Decimal, always}, {"_Decimal128", Decimal, always},
	{"false", False, c23},
	{"_Generic", Generic, always},
	{"_Imaginary", Imaginary, always},
	{"_Noreturn", Noreturn, always},
	{"nullptr", Nullptr, c23},
	{"_Static_assert", StaticAssert, always}, {"static_assert", StaticAssert, c23},
	{"_Thread_local", ThreadLocal, always}, {"thread_local", ThreadLocal, c23}, {"__thread", ThreadLocal, always},
	{"true", True, c23},
	{"typeof", Typeof, c23OrGNU}, {"__typeof", Typeof, always}, {"__typeof__", Typeof, always},
	{"typeof_unqual", TypeofUnqual, c23}, {"__typeof_unqual", TypeofUnqual, always}, {"__typeof_unqual__", TypeofUnqual, always},
	{"asm", Asm, gnu}, {"__asm", Asm, always}, {"__asm__", Asm, always},
	{"__attribute__", Attribute, always}, {"__attribute", Attribute, always},
	{"__auto_type", AutoType, always},
	{"__extension__", Extension, always},
	{"_Float16", Float16, always},
	{"__float128", Float128, always},
	{"__alignof__", GNUAlignof, always}, {"__alignof", GNUAlignof, always},
	{"__imag__", Imag, always}, {"__imag", Imag, always},
	{"__int128", Int128, always}, {"__int128__", Int128, always},
	{"__label__", Label, always},
	{"_Nonnull", Nullability, always}, {"_Nullable", Nullability, always}, {"_Null_unspecified", Nullability, always},
	{"__real__", Real, always}, {"__real", Real, always},
}
