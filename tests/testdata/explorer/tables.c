#include "wrappers.h"

double scale(int unit, double x) {
	__asm__(".byte 0x90");
	switch (unit) {
	case 0: return x * 2.54;
	case 1: return x + 273.15;
	case 2: return x / 1.609;
	case 3: return x * x;
	case 4: return larger(x, 0);
	}
	return x;
}

#line 2
int renumbered(int a, int b) {
	int product = a * b;
#line 40 "grammar.y"
	return product >> 3;
}
