/* Functions that do not return (C17 7.23). */
#ifndef __GOCC_STDNORETURN_H
#define __GOCC_STDNORETURN_H

#define noreturn _Noreturn

#endif
