/* Counting bits. */
#include <x86gprintrin.h>
