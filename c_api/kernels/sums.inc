/* The sum of x or, if the constant `products` is set, of (x - x_center) * (y - y_center). */
NDK_INLINE double V(sum_terms)(const int products, int64_t rows, int64_t columns, const float *x,
                               float x_center, const float *y, float y_center, int64_t stride) {
#define TERM(i) (products ? (v_load(x + (i)) - x_center) * (v_load(y + (i)) - y_center) : v_load(x + (i)))
    double total = 0.0;
    for (int64_t row = 0; row < rows; row++) {
        const int64_t end = row * stride + columns;
        int64_t i = row * stride;
        while (i + NDK_LANES <= end) {
            const int64_t stop = ndk_min(end, i + 128 * NDK_LANES);
            vfloat a = v_splat(0.0f), b = a, c = a, d = a;
            for (; i + 4 * NDK_LANES <= stop; i += 4 * NDK_LANES) {
                a += TERM(i);
                b += TERM(i + NDK_LANES);
                c += TERM(i + 2 * NDK_LANES);
                d += TERM(i + 3 * NDK_LANES);
            }
            for (; i + NDK_LANES <= stop; i += NDK_LANES) a += TERM(i);
            total += v_sum((a + b) + (c + d));
        }
        float rest = 0.0f;
        for (; i < end; i++) rest += products ? (x[i] - x_center) * (y[i] - y_center) : x[i];
        total += rest;
    }
    return total;
}

NDK_FUNCTION double V(sum_rows)(int64_t rows, int64_t columns, const float *x, int64_t stride) {
    return V(sum_terms)(0, rows, columns, x, 0.0f, x, 0.0f, stride);
}

NDK_FUNCTION double V(sum_products)(int64_t rows, int64_t columns, const float *x, float x_center,
                                    const float *y, float y_center, int64_t stride) {
    return V(sum_terms)(1, rows, columns, x, x_center, y, y_center, stride);
}

NDK_FUNCTION void V(add_to)(float *to, const float *from, int64_t count) {
    for (int64_t i = 0; i < count; i += NDK_LANES)
        v_store_some(to + i, v_load_some(to + i, count - i) + v_load_some(from + i, count - i), count - i);
}
