/* Functions that do next to nothing, so that a benchmark measures the call alone. */
#ifndef TALLY_H
#define TALLY_H

#include <stdint.h>

#define TALLY_OK 0
#define TALLY_NO_MEMORY 1

/** A number that any one thread may use at a time. */
typedef struct tally_counter tally_counter;

/** A number that stays on the thread that made it. */
typedef struct tally_local tally_local;

/** Returns the sum, which wraps. */
int32_t tally_add(int32_t a, int32_t b);

/** The same as `tally_add`. The contract marks it short. */
int32_t tally_add_short(int32_t a, int32_t b);

/** Returns the first byte of the text. */
int32_t tally_initial(const char *text);

/** Makes a counter. */
int tally_counter_new(int64_t value, tally_counter **out);

/** Frees a counter. */
void tally_counter_free(tally_counter *counter);

/** Returns its value. */
int64_t tally_counter_value(const tally_counter *counter);

/** The same as `tally_counter_value`. The contract marks it short. */
int64_t tally_counter_value_short(const tally_counter *counter);

/** Writes its value. */
int tally_counter_read(const tally_counter *counter, int64_t *out);

/** Lends the counter itself. */
int tally_counter_view(tally_counter *counter, tally_counter **out);

/** Makes a counter with the same value. */
int tally_counter_copy(const tally_counter *counter, tally_counter **out);

/** Makes a local counter. */
int tally_local_new(int64_t value, tally_local **out);

/** Frees a local counter. */
void tally_local_free(tally_local *local);

/** Returns its value. */
int64_t tally_local_value(const tally_local *local);

#endif
