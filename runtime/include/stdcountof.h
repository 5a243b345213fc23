/* The number of elements of an array (C2y 7.20). */
#ifndef __GOCC_STDCOUNTOF_H
#define __GOCC_STDCOUNTOF_H

#define countof _Countof

#endif
