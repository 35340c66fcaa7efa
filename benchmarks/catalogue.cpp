#include "catalogue.hpp"

#include <algorithm>
#include <stdexcept>

#include "sparse_matrix.hpp"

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

// With those of the baseline: 2^6 to 2^24, 32^2 to 4,096^2 and 32^3 to 256^3.
std::vector<extents> other_powers_of_two(const std::vector<extents>& baseline) {
    std::vector<extents> shapes;
    for (const std::size_t rank : {1, 2, 3}) {
        for (std::size_t log2 = rank == 1 ? 6 : 5; rank * log2 <= 24; ++log2) {
            const extents shape(rank, std::size_t{1} << log2);
            if (std::count(baseline.begin(), baseline.end(), shape) == 0) shapes.push_back(shape);
        }
    }
    return shapes;
}

std::vector<extents> other_shapes() {
    auto shapes = one_dimensional({
        4,       8,       13,      16, 32,
        30,  // tiny
        2187,
        531441,  // 3^k
        3125,
        390625,  // 5^k
        2401,
        823543,  // 7^k
        1536,    30030,
        1000000,  // mixed
        10007,   65537,   1000003,
        4099,  // prime
        1 << 25, 1 << 26,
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
          is_gpu_(device.is_gpu),
          total_points_(std::size_t{1} << chosen.fft_log2.value_or(device.is_gpu ? 25 : 22)) {}

    void add_vector(const char* group, operation op, std::size_t size, int calls_per_sample = 1) {
        add(group, operation_name(op), op, {size}).calls_per_sample = calls_per_sample;
    }

    void add_axis_sums(const std::string& name, const extents& shape) {
        for (const int axis : {0, 1}) {
            problem& task = add("axes", name + "-" + std::to_string(axis), operation::axis_sum, shape);
            task.summed_axis = axis;
            task.is_baseline = name == "square";
        }
    }

    void add_stencil(const extents& shape, const extents& window) {
        problem& task = add("stencil", shape_name(window), operation::stencil, shape);
        task.window = window;
        task.is_baseline = task.stencil_weights().size() <= 9;
    }

    void add_filter(std::size_t size, std::size_t taps) {
        add("fused", "filter-" + std::to_string(taps), operation::filter, {size}).window = {taps};
    }

    problem& add_array_job(const std::string& name, array_job job, const extents& shape) {
        problem& task = add("arrays", name, operation::array_statement, shape);
        task.job = job;
        task.calls_per_sample = is_gpu_ ? 10 : 1;
        return task;
    }

    problem& add_grouping(const std::string& name, grouping_job job, const extents& shape, int bins = 0) {
        problem& task = add("grouping", name, operation::grouping, shape);
        task.grouping = job;
        task.bins = bins;
        return task;
    }

    problem& add_matrix(const char* group, const char* name, operation op, matrix_kind kind,
                        const extents& shape) {
        problem& task = add(group, name, op, shape);
        task.matrix = kind;
        task.matrix_entries = count_entries(task);
        return task;
    }

    void add_solver(const extents& grid, bool is_double) {
        problem& task = add_matrix("solver", is_double ? "cg-double" : "cg-float",
                                   operation::conjugate_gradient, matrix_kind::poisson, grid);
        task.is_double = is_double;
        task.calls_per_sample = 20;
    }

    struct traits {
        bool is_double = false;
        bool is_baseline = false;
        bool is_single = false;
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
            task.batch = kind.is_single ? 1 : std::max<std::size_t>(1, total_points_ / task.points());
            cases.push_back(task);
            if (!kind.is_single) continue;
            task.name += "-queued";
            task.calls_per_sample = 20;
            cases.push_back(task);
        }
    }

    std::vector<problem> cases;

private:
    problem& add(const char* group, const std::string& name, operation op, const extents& shape) {
        return cases.emplace_back(
            problem{.group = group, .name = name, .op = op, .shape = shape, .seed = chosen_.seed});
    }

    const options& chosen_;
    bool is_gpu_;
    std::size_t total_points_;
};

extents nearly_square(int log2) {
    return {std::size_t{1} << (log2 / 2), std::size_t{1} << (log2 - log2 / 2)};
}

void add_arrays(catalogue& list, int log2) {
    using enum array_job;
    const extents matrix = nearly_square(log2 / 2 * 2), face = nearly_square(log2 - log2 / 3);
    const extents box = {std::size_t{1} << log2 / 3, face[0], face[1]};
    list.add_array_job("transpose", permute, matrix).order = {1, 0};
    list.add_array_job("transpose-odd", permute, {matrix[0] - 1, matrix[1] + 1}).order = {1, 0};
    for (extents order = {0, 1, 2}; std::next_permutation(order.begin(), order.end());)
        list.add_array_job("permute-" + shape_name(order), permute, box).order = order;
    list.add_array_job("add-transpose", add_transpose, matrix);
    list.add_array_job("laplacian-views", laplacian_of_views, box);
    list.add_array_job("laplacian-stencil", laplacian_stencil, box);
    list.add_array_job("softmax", softmax, matrix);
    list.add_array_job("standardise", standardise, matrix);
    for (const int axis : {1, 0})
        list.add_array_job(axis == 0 ? "cumsum-columns" : "cumsum-rows", running_sums, matrix).summed_axis =
            axis;
    list.add_array_job("lattice", lattice_step, {9, matrix[0] / 2, matrix[1] / 2});
}

void add_groupings(catalogue& list, int log2) {
    using enum grouping_job;
    const extents flat = {std::size_t{1} << log2};
    for (const int bins : {256, 4096}) {
        const std::string name = "histogram-" + std::to_string(bins);
        list.add_grouping(name, histogram, flat, bins);
        problem& crowded = list.add_grouping(name + "-in-one", histogram, flat, bins);
        crowded.low = -2;
        crowded.high = static_cast<float>(4 * bins - 2);
    }
    list.add_grouping("compress", compress, flat);
    list.add_grouping("compress-computed", compress_computed, flat);
    list.add_grouping("reduce-by-key", reduce_by_key, flat);
    list.add_grouping("scan-by-key", scan_by_key, flat);
    list.add_grouping("scatter-loosely", scatter_loosely, flat, 1 << (log2 - 6));
    list.add_grouping("scatter-repeatably", scatter_repeatably, flat, 1 << (log2 - 6));
    list.add_grouping("sort-rows", sort_rows, nearly_square(log2));
    list.add_grouping("median", median, flat);
}

// Every size follows that of the vectors.
void add_algorithms(catalogue& list, int log2, bool has_fp64) {
    using enum operation;
    const std::size_t size = std::size_t{1} << log2;
    list.add_axis_sums("square", nearly_square(log2));
    list.add_axis_sums("tall", {size / 16, 16});
    list.add_axis_sums("wide", {16, size / 16});
    for (const std::size_t width : {5, 21}) list.add_stencil({size}, {width});
    for (const std::size_t width : {3, 5}) list.add_stencil(nearly_square(log2), {width, width});
    list.add_vector("sorting", scan, size);
    list.add_vector("sorting", sort, size / 4);
    list.add_matrix("sparse", "poisson", sparse_product, matrix_kind::poisson, nearly_square(log2 - 4));
    list.add_matrix("sparse", "power-law", sparse_product, matrix_kind::power_law, {size / 32});
    list.add_matrix("sparse", "power-law-queued", sparse_product, matrix_kind::power_law, {size / 32})
        .calls_per_sample = 20;
    // A smaller grid would be solved within a sample.
    const extents grid = nearly_square(std::max(log2 - 6, 12));
    list.add_solver(grid, false);
    if (has_fp64) list.add_solver(grid, true);
    list.add_vector("random", uniform, size);
}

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
    add_arrays(list, chosen.vector_log2);
    add_algorithms(list, chosen.vector_log2, device.has_fp64);
    add_groupings(list, chosen.vector_log2);

    const std::vector<extents> baseline = baseline_shapes(device.is_gpu);
    list.add_transforms("fft", fft, baseline, {.is_baseline = true});
    list.add_transforms("fft", fft,
                        device.is_gpu ? other_powers_of_two(baseline) : one_dimensional({512, 2048}), {});
    if (device.has_fp64) {
        list.add_transforms("fft-double", fft, baseline, {.is_double = true, .is_baseline = true});
    }
    for (const operation op : {rfft, irfft})
        list.add_transforms("fft-real", op, baseline, {.is_baseline = true});
    for (const operation op : {convolution, spectrogram}) {
        list.add_transforms("fused", op, one_dimensional({1024, 4096}), {});
    }
    list.add_filter(std::size_t{1} << chosen.vector_log2, 257);
    for (const operation op : {dct2, dct3})
        list.add_transforms("cosine", op, {{256}, {1024}, {4096}, {8192}, {1024, 1024}}, {});
    list.add_transforms("fft-single", fft,
                        {{1024}, {4096}, {16384}, {65536}, {1 << 18}, {1 << 20}, {256, 256}, {1024, 1024}},
                        {.is_single = true});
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
