/* The exponential function on vectors. */

#define NDK_HORNER(sum, x, coefficient) sum = v_fma(sum, x, v_splat(coefficient))

/* Splits exp(x) into the result times 2^power, where `power` is in two's complement. */
NDK_INLINE vfloat V(v_exp_parts)(vfloat x, vbits *power) {
    /* Adding 1.5 * 2^23 rounds to an integer, which is then in the low bits. */
    const vfloat shift = v_splat(12582912.0f), shifted = v_fma(x, v_splat(1.44269504f), shift);
    const vfloat n = shifted - shift;
    /* log(2) in two parts, of which the first multiplies exactly. */
    const vfloat r = v_fma(n, v_splat(2.12194440e-4f), v_fma(n, v_splat(-0.693359375f), x));
    vfloat p = v_splat(0.00139505218f);
    NDK_HORNER(p, r, 0.00836890842f);
    NDK_HORNER(p, r, 0.0416662053f);
    NDK_HORNER(p, r, 0.166665187f);
    NDK_HORNER(p, r, 0.5f);
    NDK_HORNER(p, r, 1.0f);
    NDK_HORNER(p, r, 1.0f);
    *power = v_to_bits(shifted) - v_to_bits(shift);
    return p;
}

NDK_INLINE vfloat V(v_exp)(vfloat x) {
    vbits power;
    const vfloat p = V(v_exp_parts)(v_min(v_splat(89.0f), v_max(v_splat(-104.0f), x)), &power);
    /* Two factors, so that results overflow and become subnormal where they should. */
    const vbits biased = power + 254u, half = biased >> 1;
    return p * v_from_bits(half << 23) * v_from_bits((biased - half) << 23);
}

/* exp(x) for x <= 0. Below -87.7 it is 0, which spares later arithmetic most subnormal numbers. */
NDK_INLINE vfloat V(v_exp_negative)(vfloat x) {
    vbits power;
    const vfloat p = V(v_exp_parts)(v_max(v_splat(-88.0f), x), &power);
    return p * v_from_bits((power + 127u) << 23);
}
