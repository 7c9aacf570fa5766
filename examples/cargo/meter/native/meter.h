#ifndef METER_H
#define METER_H

/** A running mean. */
typedef struct meter meter;

/** Makes an empty meter, or gives NULL if there is no memory. */
meter *meter_new(void);
void meter_free(meter *self);

/** Counts one more value. */
void meter_add(meter *self, double value);

/** The mean of the values so far, which is 0 for none. */
double meter_mean(const meter *self);

#endif
