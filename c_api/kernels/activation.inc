/* The elementwise functions. Their polynomials are minimax fits of the relative error. */

#include "exp.inc"

NDK_INLINE vfloat V(v_clamp)(vfloat x, float low, float high) {
    return v_min(v_splat(high), v_max(v_splat(low), x));
}

NDK_INLINE vfloat V(v_with_sign)(vfloat magnitude, vfloat sign) {
    return v_from_bits(v_to_bits(magnitude) | (v_to_bits(sign) & 0x80000000u));
}

NDK_INLINE vfloat V(v_sigmoid)(vfloat x) {
    const vfloat e = V(v_exp_negative)(-v_abs(x));
    return v_select(x < 0.0f, e, v_splat(1.0f)) / (e + 1.0f);
}

/* x * gate for a gate that is 0 far to the left, where -infinity must not make the product NaN. */
NDK_INLINE vfloat V(v_gated)(vfloat x, vfloat gate) { return v_max(v_splat(-1000.0f), x) * gate; }

NDK_INLINE vfloat V(v_tanh)(vfloat x) {
    const vfloat t = v_abs(x), s = t * t, e = V(v_exp_negative)(t * -2.0f);
    vfloat p = v_splat(-0.00571703656f);
    NDK_HORNER(p, s, 0.020650579f);
    NDK_HORNER(p, s, -0.0537434953f);
    NDK_HORNER(p, s, 0.133314912f);
    NDK_HORNER(p, s, -0.333332839f);
    return V(v_with_sign)(v_select(t < 0.625f, v_fma(p * s, t, t), (1.0f - e) / (1.0f + e)), x);
}

/* The chance that a standard normal variable exceeds t >= 0. */
NDK_INLINE vfloat V(v_normal_tail)(vfloat t) {
    const vfloat u = 1.0f / v_fma(t, v_splat(0.3f), v_splat(1.0f));
    vfloat p = v_splat(0.0354238593f);
    NDK_HORNER(p, u, -0.156158935f);
    NDK_HORNER(p, u, 0.204557569f);
    NDK_HORNER(p, u, -0.0520346839f);
    NDK_HORNER(p, u, 0.127692094f);
    NDK_HORNER(p, u, 0.100175859f);
    NDK_HORNER(p, u, 0.120712149f);
    NDK_HORNER(p, u, 0.119632007f);
    return p * u * V(v_exp_negative)(t * t * -0.5f);
}

NDK_INLINE vfloat V(v_erf)(vfloat x) {
    const vfloat t = v_abs(x), s = t * t;
    const vfloat far = v_fma(V(v_normal_tail)(t * 1.41421356f), v_splat(-2.0f), v_splat(1.0f));
    vfloat p = v_splat(7.88911954e-05f);
    NDK_HORNER(p, s, -0.000802084128f);
    NDK_HORNER(p, s, 0.00518953534f);
    NDK_HORNER(p, s, -0.0268544446f);
    NDK_HORNER(p, s, 0.112836002f);
    NDK_HORNER(p, s, -0.376126271f);
    NDK_HORNER(p, s, 0.128379166f);
    return V(v_with_sign)(v_select(t < 1.0f, v_fma(p, t, t), far), x);
}

NDK_INLINE vfloat V(v_gelu)(vfloat x) {
    const vfloat t = v_min(v_splat(14.0f), v_abs(x));
    return v_fma(-t, V(v_normal_tail)(t), v_max(v_splat(0.0f), x));
}

NDK_INLINE vfloat V(v_gelu_tanh)(vfloat x) {
    return V(v_gated)(x, V(v_sigmoid)(x * v_fma(x * x, v_splat(0.0713548163f), v_splat(1.59576912f))));
}

#define NDK_MAP(expression)                                                                                  \
    for (int64_t row = 0; row < rows; row++)                                                                 \
        for (int64_t i = 0; i < columns; i += NDK_LANES) {                                                   \
            const vfloat x = v_load_some(from + row * stride + i, columns - i);                              \
            v_store_some(to + row * stride + i, expression, columns - i);                                    \
        }                                                                                                    \
    break

NDK_FUNCTION void V(activate)(const ndk_activation *activation, int64_t rows, int64_t columns, int64_t stride,
                              const float *from, float *to) {
    const float alpha = activation->alpha, beta = activation->beta;
    switch (activation->function) {
    case NDK_IDENTITY: NDK_MAP(x);
    case NDK_RELU: NDK_MAP(v_max(v_splat(0.0f), x));
    case NDK_CLIP: NDK_MAP(V(v_clamp)(x, alpha, beta));
    case NDK_LEAKY_RELU: NDK_MAP(v_select(x < 0.0f, x * alpha, x));
    case NDK_HARD_SIGMOID: NDK_MAP(V(v_clamp)(v_fma(x, v_splat(alpha), v_splat(beta)), 0.0f, 1.0f));
    case NDK_HARD_SWISH: NDK_MAP(V(v_gated)(x, V(v_clamp)(x + 3.0f, 0.0f, 6.0f) * (1.0f / 6.0f)));
    case NDK_SIGMOID: NDK_MAP(V(v_sigmoid)(x));
    case NDK_SILU: NDK_MAP(V(v_gated)(x, V(v_sigmoid)(x)));
    case NDK_TANH: NDK_MAP(V(v_tanh)(x));
    case NDK_GELU: NDK_MAP(V(v_gelu)(x));
    case NDK_GELU_TANH: NDK_MAP(V(v_gelu_tanh)(x));
    case NDK_EXP: NDK_MAP(V(v_exp)(x));
    case NDK_ERF: NDK_MAP(V(v_erf)(x));
    }
}
