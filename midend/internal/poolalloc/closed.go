package poolalloc

import (
	"slices"
	"strings"

	"gocc/ir"
	"gocc/ir/libc"
	"gocc/ir/pass"
	"gocc/midend/analysis"
	"gocc/midend/internal/match"
	"gocc/midend/internal/symbol"
)

// A program is closed if all the code that can get hold of its objects is in the module, or is a part of the
// C library that only borrows them. Then it does not matter where a pointer goes, be it through integers,
// bytes or function pointers:
//
//   - Whatever frees it is a call in this module, and all of those are rewritten.
//   - There is one thread, since nothing can start another that runs this code.
//
// So any object may come from a pool that lasts as long as the program, and is aligned as malloc is.

// findOpening returns why m is not a closed program, or "".
func (p Pass) findOpening(m *ir.Module, am *pass.ModuleAnalyses) string {
	switch {
	case !p.Alone:
		return "the program may have code that is not in its IR"
	case match.HasOwnAllocator(m):
		return "the program has an allocator of its own"
	case m.Asm != "":
		return "the program has inline assembly"
	}
	var foreign []*ir.Global // what is used, and may free or lead to code that does
	use := func(g *ir.Global) {
		if g.IsDeclaration() && !onlyBorrows(g.Name()) {
			foreign = append(foreign, g)
		}
	}
	for _, g := range m.Globals() {
		// The library might call this in place of its own, and free the result.
		if !g.IsDeclaration() && !g.IsLocal() && libc.Lookup(g.Name()) != nil {
			return "the program replaces '" + g.Name() + "'"
		}
		if g.Init != nil {
			g.Init.References(use)
		}
	}
	for f := range m.Funcs() {
		if hasAssembly(f) {
			return "the program has inline assembly"
		}
		for _, mention := range symbol.Mentions.Result(f, am.Function(f)) {
			isRewritten := mention.Index == 0 && match.UsesHeap(analysis.LibraryCall(mention.User))
			if !isRewritten {
				mention.Constant.References(use)
			}
		}
	}
	if len(foreign) > 0 {
		return "the program uses '" + foreign[0].Name() + "'"
	}
	return ""
}

func hasAssembly(f *ir.Func) bool {
	for v := range f.Instrs() {
		if v.Op.IsCall() && v.Arg(0).Op == ir.OpInlineAsm && strings.TrimSpace(v.Arg(0).InlineAsm().Template) != "" {
			return true
		}
	}
	return false
}

// onlyBorrows reports whether a name is that of a part of the C library which neither frees, resizes nor measures
// a block that it is given, nor starts a thread, nor leads to other code than the program's.
func onlyBorrows(name string) bool {
	if known := libc.Lookup(name); known != nil && slices.Contains(borrowingHeaders, known.Header) {
		return true
	}
	// glibc's headers rename some functions, for a dialect, for _FORTIFY_SOURCE or for large files.
	for _, prefix := range []string{"__isoc99_", "__isoc23_", "__", "_"} {
		name = strings.TrimPrefix(name, prefix)
	}
	name = strings.TrimSuffix(strings.TrimSuffix(name, "_chk"), "64")
	return strings.Contains(borrowers, " "+name+" ")
}

var borrowingHeaders = []string{"string", "strings", "ctype", "inttypes", "math", "complex"}

// borrowers has a space on either side of each name. Among those that must not be here are getline,
// reallocarray, malloc_usable_size, dlsym, syscall and pthread_create.
const borrowers = " stdin stdout stderr printf fprintf sprintf snprintf vprintf vfprintf vsprintf vsnprintf" +
	" scanf fscanf sscanf vscanf vfscanf vsscanf puts fputs putchar putc fputc getchar getc fgetc ungetc fgets fread fwrite" +
	" fopen freopen fdopen fclose fflush fseek fseeko ftell ftello rewind fgetpos fsetpos feof ferror clearerr fileno" +
	" setbuf setvbuf perror remove rename tmpfile tmpnam mkstemp popen pclose getc_unlocked putc_unlocked flockfile funlockfile uflow overflow" +
	" malloc calloc aligned_alloc memalign posix_memalign valloc abort exit Exit atexit getenv system qsort bsearch" +
	" atoi atol atoll atof strtol strtoul strtoll strtoull strtof strtod strtold abs labs llabs div ldiv lldiv" +
	" rand srand rand_r random srandom drand48 erand48 lrand48 nrand48 mrand48 jrand48 srand48 seed48" +
	" strtok strtok_r strerror strcoll strxfrm setlocale localeconv ctype_b_loc ctype_tolower_loc ctype_toupper_loc" +
	" time clock difftime mktime gmtime gmtime_r localtime localtime_r ctime asctime strftime gettimeofday clock_gettime getrusage" +
	" setjmp sigsetjmp longjmp siglongjmp signal sysv_signal sigaction sigemptyset raise assert_fail errno_location stack_chk_fail" +
	" open close read write lseek stat fstat unlink isatty getpid sleep usleep getopt getopt_long optarg optind opterr optopt "
