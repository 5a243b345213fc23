long next(void);

/* Eight values live across calls, and there are six registers that calls preserve. */
long crowded(void) {
	long a = next(), b = next(), c = next(), d = next(), e = next(), f = next(), g = next(), h = next();
	return next() * a / b / c / d / e / f / g / h;
}
