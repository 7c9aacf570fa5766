#include "train/rules.h"

#include <limits>

namespace nd::ND_ISA {
namespace {

float root(float x) { return __builtin_sqrtf(x); }
double root(double x) { return __builtin_sqrt(x); }
float magnitude(float x) { return __builtin_fabsf(x); }
double magnitude(double x) { return __builtin_fabs(x); }

// Without a gradient a moment decays into the subnormal numbers and stays there, and many processors are a
// hundred times slower on those.
template <class T> T unless_below(T least, T x) { return magnitude(x) < least ? 0 : x; }

template <class T> void take_step(const Rule &rule, const Step<T> &step, int64_t begin, int64_t end) {
    T *__restrict value = step.value, *__restrict first = step.first, *__restrict second = step.second;
    const T *grad = step.grad;
    const T rate = rule.learning_rate, decay = rule.kind == Rule::ADAMW ? 0 : rule.weight_decay,
            beta1 = rule.beta1;
    // This leaves room to multiply by the learning rate.
    constexpr T least_first = std::numeric_limits<T>::min() / std::numeric_limits<T>::epsilon();
    if (!first) {
        for (int64_t i = begin; i < end; ++i) value[i] -= rate * (grad[i] + decay * value[i]);
    } else if (rule.kind == Rule::SGD) {
        const T direct = rule.nesterov, carried = rule.nesterov ? beta1 : 1;
        for (int64_t i = begin; i < end; ++i) {
            T g = grad[i] + decay * value[i];
            first[i] = unless_below(least_first, beta1 * first[i] + g);
            value[i] -= rate * (direct * g + carried * first[i]);
        }
    } else {
        const T kept = rule.kind == Rule::ADAMW ? 1 - rule.learning_rate * rule.weight_decay : 1;
        const T size = rule.learning_rate / (1 - __builtin_pow(rule.beta1, step.number));
        const T correction = 1 / root(1 - __builtin_pow(rule.beta2, step.number));
        const T beta2 = rule.beta2, new1 = 1 - rule.beta1, new2 = 1 - rule.beta2, eps = rule.eps;
        const T least_second = eps * eps > 0 ? std::numeric_limits<T>::min() : 0;
        for (int64_t i = begin; i < end; ++i) {
            T g = grad[i] + decay * value[i];
            first[i] = unless_below(least_first, beta1 * first[i] + new1 * g);
            second[i] = unless_below(least_second, beta2 * second[i] + new2 * g * g);
            value[i] = kept * value[i] - size * first[i] / (root(second[i]) * correction + eps);
        }
    }
}

} // namespace

void follow(const Rule &rule, const Step<float> &step, int64_t begin, int64_t end) {
    take_step(rule, step, begin, end);
}
void follow(const Rule &rule, const Step<double> &step, int64_t begin, int64_t end) {
    take_step(rule, step, begin, end);
}

} // namespace nd::ND_ISA
