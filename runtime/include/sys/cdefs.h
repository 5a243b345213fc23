/* From 2.40 on, glibc fortifies functions for clang by overloading them, which
   gocc cannot do. It chooses that way here, by __clang_major__ alone. Without
   the macro it uses inline wrappers that make the same checks at run time. */
#if defined _FORTIFY_SOURCE && !defined _FEATURES_H
#include <features.h> /* which must see the macro, and comes back here */
#endif

#if defined _FORTIFY_SOURCE && defined __GLIBC__
#pragma push_macro("__clang_major__")
#pragma push_macro("__glibc_clang_prereq")
#undef __clang_major__
#undef __glibc_clang_prereq
#define __glibc_clang_prereq(major, minor) 1
#include_next <sys/cdefs.h>
#pragma pop_macro("__glibc_clang_prereq")
#pragma pop_macro("__clang_major__")
#else
#include_next <sys/cdefs.h>
#endif
