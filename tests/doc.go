// Package tests holds the tests that need the whole compiler.
//
//   - testdata/programs: NAME.c must print NAME.expected at every optimization
//     level. A line "// flags: ..." in it adds to the command line, and one
//     "// not for clang: ..." says why clang's IR for it is not tried.
//   - testdata/scripts: testscript files that run the tools as a user would. One
//     that needs more than binutils starts with "need PROGRAM PACKAGE".
//   - TestABI: random signatures, called between gocc and gcc. -abi.signatures=N runs more.
//   - bench: a command that measures gocc against other compilers.
package tests
