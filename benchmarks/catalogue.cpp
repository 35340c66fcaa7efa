#include "catalogue.hpp"

#include <algorithm>
#include <stdexcept>

namespace compare {
namespace {

constexpr const char* sweep_group = "fft-sweep";
constexpr const char* named_group = "shape";

std::vector<extents> one_dimensional(const extents& lengths) {
    std::vector<extents> shapes;
    for (const std::size_t length : lengths) shapes.push_back({length});
    return shapes;
}

std::vector<extents> baseline_shapes(bool is_gpu) {
    auto shapes = one_dimensional({64, 256, 1024, 4096, 8192, 65536, 1 << 20, 1 << 22, 1000, 1009});
    shapes.push_back({1024, 1024});
    if (is_gpu) shapes.push_back({256, 256, 256});
    return shapes;
}

std::vector<extents> other_shapes() {
    auto shapes = one_dimensional({
        4,
        13,
        16,
        30,  // tiny
        2187,
        531441,  // 3^k
        3125,
        390625,  // 5^k
        2401,
        823543,  // 7^k
        1536,
        30030,
        1000000,  // mixed
        10007,
        65537,
        1000003,  // prime
        1 << 24,
        1 << 26,
    });
    shapes.insert(shapes.end(), {{243, 625}, {1080, 1920}, {127, 251}, {45, 63, 75}, {100, 100, 100}});
    return shapes;
}

std::vector<extents> sweep_shapes() {
    extents lengths{12,     60,     243,     625,  1000, 2401,  6561,  15625,  44100,
                    100000, 531441, 1000000,                                              // smooth
                    17,     127,    509,     1009, 4099, 16381, 65537, 262139, 1000003};  // prime
    for (int log2 = 3; log2 <= 22; ++log2) lengths.push_back(std::size_t{1} << log2);
    std::sort(lengths.begin(), lengths.end());
    return one_dimensional(lengths);
}

class catalogue {
public:
    catalogue(const device_facts& device, const options& chosen)
        : chosen_(chosen),
          total_points_(std::size_t{1} << chosen.fft_log2.value_or(device.is_gpu ? 25 : 22)) {}

    void add_vector(const char* group, operation op, std::size_t size, int calls_per_sample = 1) {
        cases.push_back({.group = group,
                         .name = operation_name(op),
                         .op = op,
                         .shape = {size},
                         .calls_per_sample = calls_per_sample,
                         .seed = chosen_.seed});
    }

    struct traits {
        bool is_double = false;
        bool is_baseline = false;
    };

    void add_transforms(const std::string& group, operation op, const std::vector<extents>& shapes,
                        traits kind) {
        const std::string prefix = op == operation::fft ? "" : operation_name(op) + std::string("-");
        for (const extents& shape : shapes) {
            problem task{.group = group,
                         .name = prefix + shape_name(shape),
                         .op = op,
                         .shape = shape,
                         .is_double = kind.is_double,
                         .is_baseline = kind.is_baseline,
                         .seed = chosen_.seed};
            task.batch = std::max<std::size_t>(1, total_points_ / task.points());
            cases.push_back(task);
        }
    }

    std::vector<problem> cases;

private:
    const options& chosen_;
    std::size_t total_points_;
};

// A whole name means just that group or case, or "fft" would select nearly everything.
bool word_selects(const std::string& word, const problem& task, const std::vector<problem>& cases) {
    const auto is_named = [&](const problem& other) { return other.group == word || other.id() == word; };
    if (std::any_of(cases.begin(), cases.end(), is_named)) return is_named(task);
    if (task.group == sweep_group && word.find("sweep") == std::string::npos) return false;
    return task.id().find(word) != std::string::npos;
}

}  // namespace

std::vector<problem> all_cases(const device_facts& device, const options& chosen) {
    using enum operation;
    catalogue list(device, chosen);
    for (const operation op : {saxpy, combination, copy, sine, sum, dot}) {
        list.add_vector("vector", op, std::size_t{1} << chosen.vector_log2);
    }
    list.add_vector("latency", saxpy, 1024, 1000);
    list.add_vector("latency", sum, 1024);

    const std::vector<extents> baseline = baseline_shapes(device.is_gpu);
    list.add_transforms("fft", fft, baseline, {.is_baseline = true});
    list.add_transforms("fft", fft, one_dimensional({512, 2048}), {});
    if (device.has_fp64) {
        list.add_transforms("fft-double", fft, baseline, {.is_double = true, .is_baseline = true});
    }
    for (const operation op : {rfft, irfft})
        list.add_transforms("fft-real", op, baseline, {.is_baseline = true});
    for (const operation op : {convolution, spectrogram}) {
        list.add_transforms("fused", op, one_dimensional({1024, 4096}), {});
    }
    list.add_transforms("fft-other", fft, other_shapes(), {});
    list.add_transforms(sweep_group, fft, sweep_shapes(), {});

    if (chosen.shapes_in_double && !device.has_fp64) {
        throw std::invalid_argument("--double: " + device.name + " has no double precision");
    }
    for (const operation op : chosen.shape_operations) {
        list.add_transforms(named_group, op, chosen.shapes, {.is_double = chosen.shapes_in_double});
    }
    return list.cases;
}

std::vector<problem> select_cases(const std::vector<problem>& cases, const options& chosen) {
    for (const std::string& word : chosen.only) {
        const auto matches = [&](const problem& task) { return word_selects(word, task, cases); };
        if (std::none_of(cases.begin(), cases.end(), matches)) {
            throw std::invalid_argument("--only " + word + " matches no case on this device; see --list");
        }
    }
    const auto is_selected = [&](const problem& task) {
        if (task.group == named_group) return true;
        if (task.has_transform() && task.points() > std::size_t{1} << chosen.longest_log2) return false;
        if (chosen.only.empty()) return chosen.shapes.empty() && task.group != sweep_group;
        return std::any_of(chosen.only.begin(), chosen.only.end(),
                           [&](const std::string& word) { return word_selects(word, task, cases); });
    };
    std::vector<problem> selected;
    std::copy_if(cases.begin(), cases.end(), std::back_inserter(selected), is_selected);
    return selected;
}

}  // namespace compare
