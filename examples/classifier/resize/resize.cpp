#include "resize.h"

#include <algorithm>
#include <cmath>
#include <new>
#include <vector>

namespace {

enum Status { OK, EMPTY, NO_MEMORY };

// Scales the middle axis of an array whose shape is [outer][from][inner].
template <typename T>
void scale(const T *source, int64_t outer, int64_t from, int64_t to, int64_t inner, float *target) {
    const double step = double(from) / to, radius = std::max(step, 1.0);
    std::fill_n(target, outer * to * inner, 0.0f);
    for (int64_t at = 0; at < to; at++) {
        const double centre = (at + 0.5) * step - 0.5;
        const int64_t first = std::max<int64_t>(std::ceil(centre - radius), 0);
        const int64_t last = std::min<int64_t>(std::floor(centre + radius), from - 1);
        std::vector<double> weights;
        double total = 0;
        for (int64_t tap = first; tap <= last; tap++) {
            weights.push_back(radius - std::abs(tap - centre));
            total += weights.back();
        }
        for (int64_t row = 0; row < outer; row++) {
            float *sums = target + (row * to + at) * inner;
            for (int64_t tap = first; tap <= last; tap++) {
                const T *values = source + (row * from + tap) * inner;
                const float weight = weights[tap - first] / total;
                for (int64_t k = 0; k < inner; k++) sums[k] += weight * values[k];
            }
        }
    }
}

} // namespace

int resize_rgb(const uint8_t *image, int64_t height, int64_t width, int64_t size, float *resized) {
    if (height < 1 || width < 1 || size < 1) return EMPTY;
    try {
        std::vector<float> rows(size * width * 3);
        scale(image, 1, height, size, width * 3, rows.data());
        scale(rows.data(), size, width, size, 3, resized);
        return OK;
    } catch (const std::bad_alloc &) {
        return NO_MEMORY;
    }
}

const char *resize_explain(int status) { return status == EMPTY ? "the image is empty" : "out of memory"; }
