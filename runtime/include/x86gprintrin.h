/* The intrinsics on integers and on the machine's state.

   The compiler declares each intrinsic when it is first used, in a file that has this typedef. The headers hold only types and macros. */
#ifndef __GOCC_X86GPRINTRIN_H
#define __GOCC_X86GPRINTRIN_H

typedef void __gocc_intrinsics;

#define _XCR_XFEATURE_ENABLED_MASK 0

#endif
