/* CRC-32C. */
#include <x86gprintrin.h>
