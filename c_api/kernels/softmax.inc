/* A NaN need not win the maximum: it reaches every result through the sum. */

#include "exp.inc"

/* Loads as v_load_some does, but with -infinity in the lanes beyond `count`. */
NDK_INLINE vfloat V(load_scores)(const float *from, int64_t count) {
    static const float lanes[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    if (count >= NDK_LANES) return v_load(from);
    return v_select(v_load(lanes) < (float)count, v_load_some(from, count), v_splat(-INFINITY));
}

NDK_INLINE float V(greatest)(const float *x, int64_t count) {
    vfloat a = v_splat(-INFINITY), b = a;
    int64_t i = 0;
    for (; i + 2 * NDK_LANES <= count; i += 2 * NDK_LANES) {
        a = v_max(v_load(x + i), a);
        b = v_max(v_load(x + i + NDK_LANES), b);
    }
    for (; i < count; i += NDK_LANES) a = v_max(V(load_scores)(x + i, count - i), a);
    float lanes[NDK_LANES], most = -INFINITY;
    v_store(lanes, v_max(a, b));
    for (int lane = 0; lane < NDK_LANES; lane++) most = lanes[lane] > most ? lanes[lane] : most;
    return most;
}

NDK_FUNCTION void V(softmax_rows)(const void *argument, int64_t begin, int64_t end) {
    const softmax_job *job = argument;
    const int64_t count = job->count;
    const int logarithm = job->logarithm;
    for (int64_t row = begin; row < end; row++) {
        const float *x = job->x + row * count;
        float *y = job->y + row * count;
        const float most = V(greatest)(x, count);
        double total = 0.0;
        for (int64_t i = 0; i < count;) {
            vfloat sum = v_splat(0.0f);
            for (const int64_t stop = ndk_min(count, i + 64 * NDK_LANES); i < stop; i += NDK_LANES) {
                const vfloat e = V(v_exp_negative)(V(load_scores)(x + i, count - i) - most);
                if (!logarithm) v_store_some(y + i, e, count - i);
                sum += e;
            }
            total += v_sum(sum);
        }
        const float last = logarithm ? logf((float)total) : 1.0f / (float)total;
        for (int64_t i = 0; i < count; i += NDK_LANES)
            v_store_some(y + i,
                         logarithm ? v_load_some(x + i, count - i) - most - last
                                   : v_load_some(y + i, count - i) * last,
                         count - i);
    }
}

/* With an inner axis, each lane is a line of its own. An item is one panel of that axis. */
NDK_FUNCTION void V(softmax_columns)(const void *argument, int64_t begin, int64_t end) {
    const softmax_job *job = argument;
    const int64_t inner = job->inner, size = job->count * inner, panels = ndk_ceil_div(inner, NDK_PANEL);
    for (int64_t item = begin; item < end; item++) {
        const int64_t first = item % panels * NDK_PANEL;
        for (int64_t column = first; column < ndk_min(first + NDK_PANEL, inner); column += NDK_LANES) {
            const int64_t rest = inner - column;
            const float *x = job->x + item / panels * size + column;
            float *y = job->y + item / panels * size + column;
            vfloat most = v_splat(-INFINITY), sum = v_splat(0.0f), lost = sum;
            for (int64_t i = 0; i < size; i += inner) most = v_max(v_load_some(x + i, rest), most);
            for (int64_t i = 0; i < size; i += inner) {
                const vfloat shifted = v_load_some(x + i, rest) - most, e = V(v_exp_negative)(shifted);
                const vfloat term = e - lost, next = sum + term; /* Kahan's compensated sum. */
                v_store_some(y + i, job->logarithm ? shifted : e, rest);
                lost = (next - sum) - term;
                sum = next;
            }
            float lanes[NDK_LANES];
            v_store(lanes, sum);
            for (int lane = 0; job->logarithm && lane < NDK_LANES; lane++) lanes[lane] = logf(lanes[lane]);
            const vfloat last = job->logarithm ? v_load(lanes) : 1.0f / sum;
            for (int64_t i = 0; i < size; i += inner) {
                const vfloat value = v_load_some(y + i, rest);
                v_store_some(y + i, job->logarithm ? value - last : value * last, rest);
            }
        }
    }
}
