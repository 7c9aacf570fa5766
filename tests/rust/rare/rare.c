#include "rare.h"

#include <stdlib.h>
#include <string.h>

struct rare_tensor {
    float value;
};

struct rare_count {
    int value;
};

rare_tensor *rare_tensor_of(float value) { return memcpy(malloc(sizeof value), &value, sizeof value); }
void rare_tensor_free(rare_tensor *x) { free(x); }
float rare_tensor_value(const rare_tensor *x) { return x->value; }
float rare_tensor_minus(const rare_tensor *x, const rare_tensor *other) { return x->value - other->value; }
void rare_tensor_grow(rare_tensor *x, const rare_tensor *other) { x->value += other->value; }

rare_count *rare_count_new(uint8_t value) { return memcpy(malloc(sizeof(int)), &(int){value}, sizeof(int)); }
void rare_count_free(rare_count *x) { free(x); }
int rare_count_shift(const rare_count *x, const rare_count *other) { return x->value << other->value; }

double rare_types_mix(const char *text, const char *file, rare_mode mode, int flag, float limit,
                      const uint8_t *bytes, size_t bytes_count, const rare_tensor *extra) {
    double sum =
        (double)(strlen(text) + strlen(file)) + (int)mode + flag + limit + (extra ? extra->value : 0);
    while (bytes_count--) sum += bytes[bytes_count];
    return sum;
}

/* The first element of `self` is the size that it claims for `fn`. */
int rare_type_run(const int8_t *self, const uint64_t *type, int64_t result, float **fn, uint32_t **code,
                  int64_t *text) {
    *text = self[0];
    *fn = self[0] > 0 ? calloc(self[0], sizeof(float)) : NULL;
    *code = calloc(2, sizeof(uint32_t));
    (*code)[1] = (uint32_t)type[result - 1];
    return self[0] == 9;
}

void rare_type_deep(const bool *x, double *match) { match[1] = x[1]; }
