#include "array_sorting.h"

typedef struct keyed {
    uint64_t key;
    int64_t at;
} keyed;

static uint64_t key_of(const py_dtype *dtype, const char *from) {
    const uint64_t sign = UINT64_C(1) << 63;
    py_slot value = py_element(dtype, from);
    if (dtype->letter != 'f') return (uint64_t)value.i ^ (dtype->letter == 'i' ? sign : 0);
    return value.f != value.f ? UINT64_MAX : value.f < 0 ? ~(uint64_t)value.i : (uint64_t)value.i | sign;
}

static void merge(const keyed *a, const keyed *middle, const keyed *end, keyed *to) {
    const keyed *b = middle;
    while (a < middle && b < end) {
        bool second = b->key < a->key;
        *to++ = *(second ? b : a);
        a += !second, b += second;
    }
    while (a < middle) *to++ = *a++;
    while (b < end) *to++ = *b++;
}

void py_sort_run(py_context *cx, const py_dtype *dtype, bool positions, char *const *data,
                 const int64_t *steps, int64_t count) {
    size_t bytes = 2 * (size_t)count * sizeof(keyed);
    keyed *memory = py_allocate(cx, bytes), *from = memory;
    if (!memory) return;
    for (int64_t at = 0; at < count; at++) from[at] = (keyed){key_of(dtype, data[1] + at * steps[1]), at};
    for (int64_t width = 1; width < count; width *= 2) {
        keyed *to = from == memory ? memory + count : memory;
        for (int64_t at = 0; at < count; at += 2 * width)
            merge(from + at, from + (at + width < count ? at + width : count),
                  from + (at + 2 * width < count ? at + 2 * width : count), to + at);
        from = to;
    }
    for (int64_t at = 0; at < count; at++)
        if (positions)
            *(int64_t *)(data[0] + at * steps[0]) = from[at].at;
        else
            memcpy(data[0] + at * steps[0], data[1] + from[at].at * steps[1], (size_t)dtype->size);
    py_free(cx, memory, bytes);
}
