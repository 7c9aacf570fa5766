#include "meter.h"

#include <stdlib.h>

struct meter {
    double count, mean;
};

meter *meter_new(void) { return calloc(1, sizeof(meter)); }
void meter_free(meter *self) { free(self); }
void meter_add(meter *self, double value) { self->mean += (value - self->mean) / ++self->count; }
double meter_mean(const meter *self) { return self->mean; }
