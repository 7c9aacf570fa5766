#define EACH_VECTOR_OF_ROW for (int64_t i = 0, rest = columns; rest > 0; i += NDK_LANES, rest -= NDK_LANES)

NDK_FUNCTION void V(normalize_rows)(const void *argument, int64_t begin, int64_t end) {
    const layer_norm_job *job = argument;
    const int64_t columns = job->columns;
    const float *gamma = job->gamma, *beta = job->beta;
    for (int64_t row = begin; row < end; row++) {
        const float *x = job->x + row * columns, *residual = ndk_at(job->residual, row * columns);
        float *y = job->y + row * columns;
        if (residual) {
            EACH_VECTOR_OF_ROW v_store_some(y + i, v_load_some(x + i, rest) + v_load_some(residual + i, rest),
                                            rest);
            x = y;
        }
        const float mean = (float)(ndk_sum_rows(1, columns, x, 0) / (double)columns);
        const float variance = (float)(ndk_sum_products(1, columns, x, mean, x, mean, 0) / (double)columns);
        const float inverse = 1.0f / sqrtf(variance + job->epsilon);
        if (job->mean) job->mean[row] = mean;
        if (job->inverse_deviation) job->inverse_deviation[row] = inverse;
        EACH_VECTOR_OF_ROW {
            vfloat normal = (v_load_some(x + i, rest) - mean) * inverse;
            if (gamma) normal *= v_load_some(gamma + i, rest);
            if (beta) normal += v_load_some(beta + i, rest);
            v_store_some(y + i, normal, rest);
        }
    }
}

NDK_FUNCTION void V(differentiate_rows)(const void *argument, int64_t begin, int64_t end) {
    const layer_gradient_job *job = argument;
    const int64_t columns = job->columns;
    for (int64_t row = begin; row < end; row++) {
        const float *x = job->x + row * columns, *scaled = job->dy + row * columns;
        const float mean = job->mean[row], inverse = job->inverse_deviation[row];
        float *dx = job->dx + row * columns;
        if (job->gamma) {
            EACH_VECTOR_OF_ROW v_store_some(
                dx + i, v_load_some(scaled + i, rest) * v_load_some(job->gamma + i, rest), rest);
            scaled = dx;
        }
        const vfloat level = v_splat((float)(ndk_sum_rows(1, columns, scaled, 0) / (double)columns));
        const vfloat slope = v_splat((float)(ndk_sum_products(1, columns, x, mean, scaled, 0.0f, 0) *
                                             inverse * inverse / (double)columns));
        EACH_VECTOR_OF_ROW {
            const vfloat trend = v_fma(v_load_some(x + i, rest) - mean, slope, level);
            v_store_some(dx + i, (v_load_some(scaled + i, rest) - trend) * inverse, rest);
        }
    }
}

/* The parameters' gradients for a range of panels, summed a strip of rows at a time. */
NDK_FUNCTION void V(differentiate_columns)(const void *argument, int64_t begin, int64_t end) {
    const layer_gradient_job *job = argument;
    const int64_t columns = job->columns, last = ndk_min(end * NDK_PANEL, columns);
    for (int64_t strip = 0; strip < job->rows; strip += 32)
        for (int64_t i = begin * NDK_PANEL; i < last; i += NDK_LANES) {
            const int64_t rest = columns - i;
            vfloat dgamma = v_splat(0.0f), dbeta = dgamma;
            for (int64_t row = strip; row < ndk_min(strip + 32, job->rows); row++) {
                const vfloat dy = v_load_some(job->dy + row * columns + i, rest);
                const vfloat centered = v_load_some(job->x + row * columns + i, rest) - job->mean[row];
                dgamma = v_fma(centered * job->inverse_deviation[row], dy, dgamma);
                dbeta += dy;
            }
            if (job->dgamma) v_store_some(job->dgamma + i, v_load_some(job->dgamma + i, rest) + dgamma, rest);
            if (job->dbeta) v_store_some(job->dbeta + i, v_load_some(job->dbeta + i, rest) + dbeta, rest);
        }
}
