/* For assembly files: tells the linker that this object keeps the promises of -fcf-protection. */
#ifndef __GOCC_CET_H
#define __GOCC_CET_H
#ifdef __ASSEMBLER__

/* Goes wherever an indirect call or jump may land. */
#if defined __CET__ && __CET__ & 1
#define _CET_ENDBR endbr64
#else
#define _CET_ENDBR
#endif

#ifdef __CET__
	.pushsection .note.gnu.property, "a", @note
	.p2align 3
	.long 4, 16, 5 /* the sizes of the name and the property; NT_GNU_PROPERTY_TYPE_0 */
	.asciz "GNU"
	.long 0xc0000002, 4 /* GNU_PROPERTY_X86_FEATURE_1_AND, and its size */
	.long __CET__, 0 /* whose bits for IBT and SHSTK are those of __CET__; padding */
	.popsection
#endif

#endif
#endif
