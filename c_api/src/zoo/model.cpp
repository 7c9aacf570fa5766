#include "zoo/model.h"

#include <algorithm>
#include <cmath>

#include "math/math.h"
#include "ndcore/zoo.h"

namespace nd {
namespace {

std::vector<double> numbers_from(const double *values, size_t count, const char *name) {
    if (count > 1 << 24) fail(ND_ERROR_VALUE, "`", name, "` cannot have ", count, " numbers");
    return count ? std::vector<double>(required(values, name), values + count) : std::vector<double>();
}

// The numbers along axis 1, to go with `x`.
Array by_channel(const std::vector<double> &numbers, const Array &x) {
    if (numbers.size() == 1) return scalar(numbers[0]);
    if (x.length(1) != int64_t(numbers.size()))
        fail(ND_ERROR_SHAPE, "the model has ", numbers.size(), " channels, and axis 1 has ", x.length(1));
    Dims shape = Dims::filled(x.ndim() - 1, 1);
    shape[0] = numbers.size();
    Array made = empty(shape, ND_DTYPE_FLOAT64);
    std::copy(numbers.begin(), numbers.end(), made.data<double>());
    return cast(made, x.dtype());
}

const nd_model &model_from(const nd_model *model) { return *required(model, "model"); }

} // namespace

Processing::Processing(std::vector<std::string> names, std::vector<double> centres,
                       std::vector<double> spreads)
    : labels(std::move(names)), mean(std::move(centres)), deviation(std::move(spreads)) {
    if (mean.size() != deviation.size())
        fail(ND_ERROR_VALUE, "`mean` has ", mean.size(), " numbers, and `std` has ", deviation.size());
    for (size_t i = 0; i < mean.size(); ++i)
        if (!std::isfinite(mean[i]) || !std::isfinite(deviation[i]) || deviation[i] <= 0)
            fail(ND_ERROR_VALUE, "`mean` and `std` must be finite, and `std` positive");
}

Processing Processing::from(const Json &json) {
    std::vector<std::string> labels;
    std::vector<double> mean, deviation;
    for (const Json &each : json.at("labels").items()) labels.push_back(each.text());
    for (const Json &each : json.at("mean").items()) mean.push_back(each.real());
    for (const Json &each : json.at("std").items()) deviation.push_back(each.real());
    try {
        return {labels, mean, deviation};
    } catch (Error &error) {
        error.status = ND_ERROR_FORMAT;
        throw;
    }
}

Json Processing::written() const {
    return Json::Members{{"labels", Json::Items(labels.begin(), labels.end())},
                         {"mean", Json::Items(mean.begin(), mean.end())},
                         {"std", Json::Items(deviation.begin(), deviation.end())}};
}

} // namespace nd

using namespace nd;

nd_status nd_model_new(const char *name, const char *version, const char *task, const nd_cached_op *graph,
                       const char *const *labels, size_t labels_count, const double *mean, size_t mean_count,
                       const double *std, size_t std_count, nd_model **out) {
    return answer(__func__, {}, out, [&] {
        Identity identity{required(name, "name"), required(version, "version"), required(task, "task")};
        require_plain(identity);
        Processing processing(texts_from(labels, labels_count), numbers_from(mean, mean_count, "mean"),
                              numbers_from(std, std_count, "std"));
        return new nd_model{identity, *required(graph, "graph"), processing};
    });
}

void nd_model_free(nd_model *model) { delete model; }

nd_status nd_model_name(const nd_model *model, const char **out) {
    return give_text(__func__, {}, out, [&] { return model_from(model).identity.name; });
}

nd_status nd_model_version(const nd_model *model, const char **out) {
    return give_text(__func__, {}, out, [&] { return model_from(model).identity.version; });
}

nd_status nd_model_task(const nd_model *model, const char **out) {
    return give_text(__func__, {}, out, [&] { return model_from(model).identity.task; });
}

nd_status nd_model_labels(const nd_model *model, const char *const **out, size_t *out_count) {
    return guard(__func__, {}, [&] {
        require_outputs({out, out_count});
        *out = lend_texts(model_from(model).processing.labels);
        *out_count = model->processing.labels.size();
    });
}

nd_status nd_model_normalization(const nd_model *model, const double **mean, size_t *mean_count,
                                 const double **std, size_t *std_count) {
    return guard(__func__, {}, [&] {
        require_outputs({mean, mean_count, std, std_count});
        const Processing &processing = model_from(model).processing;
        static const double none = 0;
        *mean_count = *std_count = processing.mean.size();
        *mean = *mean_count ? processing.mean.data() : &none;
        *std = *std_count ? processing.deviation.data() : &none;
    });
}

nd_status nd_model_graph(const nd_model *model, nd_cached_op **out) {
    return answer(__func__, {}, out, [&] { return new nd_cached_op(model_from(model).graph); });
}

nd_status nd_model_normalize(const nd_model *model, const nd_array *x, nd_array **out) {
    return give(__func__, {x}, out, [&] {
        const Processing &processing = model_from(model).processing;
        require_kind(required(x, "x")->dtype, ORDERED);
        Array real = astype(x, parameter_type(x));
        if (processing.mean.empty()) return real;
        return (real - by_channel(processing.mean, real)) / by_channel(processing.deviation, real);
    });
}

nd_status nd_model_predict(const nd_model *model, const nd_array *const *inputs, size_t inputs_count,
                           nd_array *const **out, size_t *out_count) {
    return give_list(__func__, {inputs, inputs_count}, out, out_count, [&] {
        WithModes inferring({false, false, modes().tracer});
        return model_from(model).graph.block->forward_all(arrays_from(inputs, inputs_count));
    });
}
