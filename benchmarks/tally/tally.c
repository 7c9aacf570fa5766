#include "tally.h"

#include <stdlib.h>

struct tally_counter {
    int64_t value;
};

struct tally_local {
    int64_t value;
};

int32_t tally_add(int32_t a, int32_t b) { return (int32_t)((uint32_t)a + (uint32_t)b); }

int32_t tally_add_short(int32_t a, int32_t b) { return (int32_t)((uint32_t)a + (uint32_t)b); }

int32_t tally_initial(const char *text) { return (unsigned char)text[0]; }

int tally_counter_new(int64_t value, tally_counter **out) {
    if (!(*out = malloc(sizeof **out))) {
        return TALLY_NO_MEMORY;
    }
    (*out)->value = value;
    return TALLY_OK;
}

void tally_counter_free(tally_counter *counter) { free(counter); }

int64_t tally_counter_value(const tally_counter *counter) { return counter->value; }

int64_t tally_counter_value_short(const tally_counter *counter) { return counter->value; }

int tally_counter_read(const tally_counter *counter, int64_t *out) {
    *out = counter->value;
    return TALLY_OK;
}

int tally_counter_view(tally_counter *counter, tally_counter **out) {
    *out = counter;
    return TALLY_OK;
}

int tally_counter_copy(const tally_counter *counter, tally_counter **out) {
    return tally_counter_new(counter->value, out);
}

int tally_local_new(int64_t value, tally_local **out) {
    if (!(*out = malloc(sizeof **out))) {
        return TALLY_NO_MEMORY;
    }
    (*out)->value = value;
    return TALLY_OK;
}

void tally_local_free(tally_local *local) { free(local); }

int64_t tally_local_value(const tally_local *local) { return local->value; }
