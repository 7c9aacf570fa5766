#include "odd.h"

int odd_counter = 1;
const int odd_fixed = 2;

int odd_gap_sum(odd_gap gap) { return gap.a + gap.b + gap.c; }
