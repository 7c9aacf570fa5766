#include "helpers.hpp"
#include "signal_ops.h"

double sig_mix(int8_t a, float b, bool negate) { return negate ? -(a + b) : a + b; }
uint64_t sig_all_ones(void) { return UINT64_MAX; }
char *sig_shout(const char *text) { return strdup((std::string(text) + "!").c_str()); }
void sig_free(void *memory) { free(memory); }

uint32_t sig_checksum(const void *data, size_t size) {
    const auto *bytes = static_cast<const uint8_t *>(data);
    return std::accumulate(bytes, bytes + size, 0u);
}

void sig_scale(float *values, size_t count, float factor) {
    for (size_t at = 0; at < count; at++) values[at] *= factor;
}

int sig_range(const double *values, size_t count, double *lowest, double *highest) {
    if (!count) return 7;
    *lowest = *std::min_element(values, values + count), *highest = *std::max_element(values, values + count);
    return 0;
}

const char *sig_explain(int) { return "there are no values"; }

void sig_transpose(const uint8_t *image, int64_t height, int64_t width, float *flipped) {
    for (int64_t y = 0; y < height; y++)
        for (int64_t x = 0; x < width; x++) flipped[x * height + y] = image[y * width + x];
}

void sig_ramp(int32_t *steps, size_t count) { std::iota(steps, steps + count, 0); }
const char *sig_echo(const char *text) { return text ? "yes" : nullptr; }
