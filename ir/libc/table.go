package libc

import "gocc/ir"

// A row lists functions that have all but their names in common. One whose prototype mentions
// F or C stands for three families: for double, float and long double, or their complex types.
type row struct {
	header, prototype, names string
	facts
}

// The zero facts claim nothing.
type facts struct {
	memory ir.Memory
	traits Traits
	size   ir.AllocSize
}

// heap is what the allocator leaves alone. Its hidden memory includes errno.
const heap = ir.NoOtherRead | ir.NoOtherWrite

var (
	unknown   = facts{}
	computes  = facts{memory: ir.NoMemory}
	setsErrno = facts{memory: ir.NoReads}
	scans     = facts{memory: ir.NoMemory &^ ir.NoArgRead, traits: Bytewise}
	searches  = facts{memory: scans.memory, traits: Bytewise | ReturnsInside}
)

func writes(traits Traits) facts { return facts{memory: ir.ArgMemOnly, traits: traits} }

// does is for a function that may also use a stream or the locale, or abort.
func does(traits Traits) facts { return facts{traits: traits} }

func allocates(traits Traits, size, count int) facts {
	return facts{heap, Allocates | traits, ir.AllocSize{Size: size, Count: count}}
}

// sized claims no more than how large the result is.
func sized(size, count int) facts { return facts{size: ir.AllocSize{Size: size, Count: count}} }

var table = []row{
	{"string", "ptr(ptr cptr size)", "memcpy memmove", writes(Copies | ReturnsFirst)},
	{"string", "ptr(ptr cptr size)", "mempcpy", writes(Copies | ReturnsInside)},
	{"string", "ptr(ptr int size)", "memset", writes(Fills | ReturnsFirst)},
	{"string", "str(str cstr)", "strcpy strcat", writes(Bytewise | ReturnsFirst)},
	{"string", "str(str cstr)", "stpcpy", writes(Bytewise | ReturnsInside)},
	{"string", "str(str cstr size)", "strncpy strncat", writes(Bytewise | ReturnsFirst)},
	{"string", "str(str cstr size)", "stpncpy", writes(Bytewise | ReturnsInside)},
	{"string", "ptr(ptr cptr size size)", "__memcpy_chk __memmove_chk", does(Checks | Copies | ReturnsFirst)},
	{"string", "ptr(ptr cptr size size)", "__mempcpy_chk", does(Checks | Copies | ReturnsInside)},
	{"string", "ptr(ptr int size size)", "__memset_chk", does(Checks | Fills | ReturnsFirst)},
	{"string", "str(str cstr size)", "__strcpy_chk __strcat_chk", does(Checks | Bytewise | ReturnsFirst)},
	{"string", "str(str cstr size)", "__stpcpy_chk", does(Checks | Bytewise | ReturnsInside)},
	{"string", "str(str cstr size size)", "__strncpy_chk __strncat_chk", does(Checks | Bytewise | ReturnsFirst)},
	{"string", "str(str cstr size size)", "__stpncpy_chk", does(Checks | Bytewise | ReturnsInside)},
	{"string", "int(cptr cptr size)", "memcmp bcmp", scans},
	{"string", "size(cstr)", "strlen", scans},
	{"string", "size(cstr size)", "strnlen", scans},
	{"string", "size(cstr cstr)", "strspn strcspn", scans},
	{"string", "int(cstr cstr)", "strcmp", scans},
	{"string", "int(cstr cstr size)", "strncmp", scans},
	{"string", "ptr(cptr int size)", "memchr", searches},
	{"string", "str(cstr int)", "strchr strrchr", searches},
	{"string", "str(cstr cstr)", "strstr strpbrk", searches},
	{"string", "str(cstr)", "strdup", allocates(Bytewise, 0, 0)},
	{"string", "str(cstr size)", "strndup", unknown},
	{"string", "int(cstr cstr)", "strcasecmp", unknown},
	{"string", "int(cstr cstr size)", "strncasecmp", unknown},
	{"string", "str(cstr int)", "index rindex", unknown},
	{"strings", "void(ptr size)", "bzero", unknown},
	{"strings", "void(cptr ptr size)", "bcopy", unknown},

	// The pool allocator's runtime has a counterpart of each function that allocates or frees.
	{"stdlib", "ptr(size)", "malloc", allocates(0, 1, 0)},
	{"stdlib", "ptr(size size)", "calloc", allocates(0, 1, 2)},
	{"stdlib", "ptr(size size)", "aligned_alloc", allocates(0, 2, 0)},
	{"malloc", "ptr(size size)", "memalign", allocates(0, 2, 0)},
	{"stdlib", "ptr(ptr size)", "realloc", allocates(Frees, 2, 0)},
	{"stdlib", "void(ptr)", "free", facts{memory: heap, traits: Frees}},
	{"stdlib", "ptr(ptr size size)", "reallocarray", sized(2, 3)},
	{"stdlib", "ptr(size)", "valloc", sized(1, 0)},
	{"stdlib", "ptr(size)", "alloca", unknown},
	{"stdlib", "void()", "abort", unknown},
	{"stdlib", "void(int)", "exit _Exit _exit", unknown},
	{"stdlib", "int(int)", "abs", computes},
	{"stdlib", "long(long)", "labs", computes},
	{"stdlib", "llong(llong)", "llabs", computes},
	{"inttypes", "long(long)", "imaxabs", unknown},
	{"wchar", "size(cptr)", "wcslen", unknown},
	{"ctype", "int(int)", "isalnum isalpha isblank iscntrl isdigit isgraph islower isprint ispunct isspace isupper isxdigit " +
		"tolower toupper", unknown},

	{"stdio", "int(cstr ...)", "printf", does(Bytewise | Formats)},
	{"stdio", "int(stream cstr ...)", "fprintf", does(Bytewise | Formats)},
	{"stdio", "int(str cstr ...)", "sprintf", does(Bytewise | Formats)},
	{"stdio", "int(str size cstr ...)", "snprintf", does(Bytewise | Formats)},
	{"stdio", "int(cstr)", "puts", does(Bytewise)},
	{"stdio", "size(cptr size size stream)", "fwrite", does(Bytewise)},
	{"stdio", "size(ptr size size stream)", "fread", does(Bytewise)},
	{"stdio", "int(cstr ...)", "scanf", unknown},
	{"stdio", "int(stream cstr ...)", "fscanf", unknown},
	{"stdio", "int(cstr cstr ...)", "sscanf", unknown},
	{"stdio", "int(cstr valist)", "vprintf", unknown},
	{"stdio", "int(stream cstr valist)", "vfprintf", unknown},
	{"stdio", "int(str cstr valist)", "vsprintf", unknown},
	{"stdio", "int(str size cstr valist)", "vsnprintf", unknown},
	{"stdio", "int(int)", "putchar", does(Bytewise)},
	{"stdio", "int(cstr stream)", "fputs", unknown},
	{"stdio", "int(int stream)", "fputc putc", unknown},
	{"stdio", "int(int cstr ...)", "__printf_chk", unknown},
	{"stdio", "int(stream int cstr ...)", "__fprintf_chk", unknown},
	{"stdio", "int(str int size cstr ...)", "__sprintf_chk", unknown},
	{"stdio", "int(str size int size cstr ...)", "__snprintf_chk", unknown},
	{"stdio", "int(int cstr valist)", "__vprintf_chk", unknown},
	{"stdio", "int(stream int cstr valist)", "__vfprintf_chk", unknown},
	{"stdio", "int(str int size cstr valist)", "__vsprintf_chk", unknown},
	{"stdio", "int(str size int size cstr valist)", "__vsnprintf_chk", unknown},

	{"math", "F(F)", "ceil fabs floor round trunc", computes},
	{"math", "F(F F)", "copysign fmax fmin", computes},
	{"math", "F(F)", "acos asin atan cos exp exp2 log log10 log2 sin sqrt tan", setsErrno},
	{"math", "F(F F)", "atan2 fmod pow", setsErrno},
	{"math", "F(F)", "acosh asinh atanh cbrt cosh erf erfc exp10 expm1 lgamma log1p logb nearbyint rint roundeven sinh tanh tgamma", unknown},
	{"math", "F(F F)", "fdim hypot nextafter remainder", unknown},
	{"math", "F(F F F)", "fma", unknown},
	{"math", "F(F int)", "ldexp scalbn", unknown},
	{"math", "F(F long)", "scalbln", unknown},
	{"math", "F(F ptr)", "frexp modf", unknown},
	{"math", "void(F ptr ptr)", "sincos", unknown},
	{"math", "F(F F ptr)", "remquo", unknown},
	{"math", "F(F ldouble)", "nexttoward", unknown},
	{"math", "int(F)", "ilogb", unknown},
	{"math", "long(F)", "lrint lround", unknown},
	{"math", "llong(F)", "llrint llround", unknown},
	{"complex", "F(C)", "cabs carg cimag creal", unknown},
	{"complex", "C(C)", "cacos cacosh casin casinh catan catanh ccos ccosh cexp clog conj cproj csin csinh csqrt ctan ctanh", unknown},
	{"complex", "C(C C)", "cpow", unknown},
}
