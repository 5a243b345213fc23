static inline double larger(double a, double b) { return a > b ? a : b; }
