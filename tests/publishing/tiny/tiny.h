/** The sum of `a` and `b`. */
int tiny_add(int a, int b);
