NDK_FUNCTION void V(normalize_channels)(const void *argument, int64_t begin, int64_t end) {
    const batch_norm_job *job = argument;
    const int64_t inner = job->inner;
    for (int64_t channel = begin; channel < end; channel++) {
        const vfloat mean = v_splat(job->mean[channel]),
                     shift = v_splat(job->beta ? job->beta[channel] : 0.0f);
        const vfloat scale =
            v_splat(inverse_deviation(job, channel) * (job->gamma ? job->gamma[channel] : 1.0f));
        for (int64_t item = 0; item < job->batch; item++) {
            const float *x = job->x + (item * job->channels + channel) * inner;
            float *y = job->out + (item * job->channels + channel) * inner;
            for (int64_t i = 0; i < inner; i += NDK_LANES)
                v_store_some(y + i, v_fma(v_load_some(x + i, inner - i) - mean, scale, shift), inner - i);
        }
    }
}

NDK_FUNCTION void V(differentiate_channels)(const void *argument, int64_t begin, int64_t end) {
    const batch_norm_job *job = argument;
    const int64_t inner = job->inner, stride = job->channels * inner;
    const double count = (double)(job->batch * inner);
    for (int64_t channel = begin; channel < end; channel++) {
        const float *x = job->x + channel * inner, *dy = job->dy + channel * inner;
        const float mean = job->mean[channel], inverse = inverse_deviation(job, channel);
        const double dbeta = ndk_sum_rows(job->batch, inner, dy, stride);
        const double dgamma = ndk_sum_products(job->batch, inner, x, mean, dy, 0.0f, stride) * inverse;
        if (job->dgamma) job->dgamma[channel] = (float)dgamma;
        if (job->dbeta) job->dbeta[channel] = (float)dbeta;
        if (!job->out) continue;
        const float scale = inverse * (job->gamma ? job->gamma[channel] : 1.0f);
        const float level = (float)(dbeta / count), slope = (float)(dgamma * inverse / count);
        float *dx = job->out + channel * inner;
        for (int64_t item = 0; item < job->batch; item++)
            for (int64_t i = 0; i < inner; i += NDK_LANES) {
                const int64_t at = item * stride + i;
                vfloat gradient = v_load_some(dy + at, inner - i);
                if (job->training)
                    gradient -= v_fma(v_load_some(x + at, inner - i) - mean, v_splat(slope), v_splat(level));
                v_store_some(dx + at, gradient * scale, inner - i);
            }
    }
}
