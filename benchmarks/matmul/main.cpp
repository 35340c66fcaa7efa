// Times matmul beside cuBLAS, CLBlast and OpenBLAS, and arithmetic on halves beside that on floats.

#include <algorithm>
#include <complex>
#include <cstdio>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include <CLI/CLI.hpp>

#include <vexlite.hpp>

#include "job.hpp"

namespace vx = vexlite;

namespace products {
namespace {

enum class peer : std::uint8_t { cublas, clblast, openblas };

struct product_case {
    std::string name;
    peer rival;
    double target;
    job task;
};

std::vector<product_case> catalogue(bool is_gpu) {
    using enum number;
    const auto cube = [](number kind, std::size_t n) { return job{kind, n, n, n}; };
    if (!is_gpu)
        return {{"float-1024", peer::openblas, 0.7, cube(real_float, 1024)},
                {"double-1024", peer::openblas, 0.7, cube(real_double, 1024)}};
    std::vector<product_case> all = {{"float-1000", peer::cublas, 0.9, cube(real_float, 1000)},
                                     {"float-4097", peer::cublas, 0.9, cube(real_float, 4097)},
                                     {"float-deep", peer::cublas, 0.9, {real_float, 64, 1000000, 64}},
                                     {"bfloat16-4096", peer::cublas, 0.55, cube(bfloat, 4096)},
                                     {"batch-4", peer::cublas, 10, {real_float, 4, 4, 4, 1 << 20}},
                                     {"batch-32", peer::cublas, 1, {real_float, 32, 32, 32, 1 << 15}},
                                     {"matrix-vector", peer::cublas, 1, {real_float, 8192, 8192, 1}},
                                     {"vector-matrix", peer::cublas, 1, {real_float, 1, 8192, 8192}},
                                     {"portable-float", peer::clblast, 1.3, cube(real_float, 4096)},
                                     {"portable-double", peer::clblast, 1.3, cube(real_double, 4096)},
                                     {"portable-cfloat", peer::clblast, 1.3, cube(complex_float, 2048)},
                                     {"portable-cdouble", peer::clblast, 1.3, cube(complex_double, 2048)}};
    for (const std::size_t n : {2048, 4096, 8192}) {
        all.push_back({"float-" + std::to_string(n), peer::cublas, 1.1, cube(real_float, n)});
        all.push_back({"double-" + std::to_string(n), peer::cublas, 0.85, cube(real_double, n)});
        all.push_back({"half-" + std::to_string(n), peer::cublas, 0.55, cube(half, n)});
        all.push_back({"tf32-" + std::to_string(n), peer::cublas, 0.55, cube(tf32, n)});
    }
    return all;
}

std::optional<entrant> rival_of([[maybe_unused]] const product_case& each,
                                [[maybe_unused]] const vx::context& ctx) {
#ifdef HAS_CUBLAS
    if (each.rival == peer::cublas && ctx.device().facts().nvidia_generation > 0)
        return with_cublas(each.task);
#endif
#ifdef HAS_CLBLAST
    if (each.rival == peer::clblast) return with_clblast(each.task, ctx.queue().get());
#endif
#ifdef HAS_OPENBLAS
    if (each.rival == peer::openblas)
        return with_openblas(each.task, static_cast<unsigned>(ctx.device().facts().compute_units));
#endif
    return std::nullopt;
}

template <class T>
std::complex<long double> widened(const T& value) {
    if constexpr (std::is_convertible_v<T, long double>) {
        return static_cast<long double>(value);
    } else {
        return value;
    }
}

/// The L2 error of 512 results over their norm, against sums in long double.
template <class T>
double error_of(const job& task, const std::vector<T>& c) {
    const auto *a = static_cast<const T*>(task.a), *b = static_cast<const T*>(task.b);
    long double error = 0, norm = 0;
    for (std::size_t sample = 0; sample < std::min<std::size_t>(512, (1 << 24) / task.k); ++sample) {
        const std::size_t at = c.size() - 1 - sample * 2654435761U % c.size(), line = at / task.n;
        std::complex<long double> sum = 0;
        for (std::size_t t = 0; t < task.k; ++t)
            sum += widened(a[line * task.k + t]) *
                   widened(b[(line / task.m * task.k + t) * task.n + at % task.n]);
        error += std::norm(widened(c[at]) - sum);
        norm += std::norm(sum);
    }
    return static_cast<double>(std::sqrt(error / norm));
}

template <class T>
vx::array<T> random_matrices(const vx::context& ctx, const vx::extents& shape, std::uint64_t seed) {
    const auto part = [](std::uint64_t own) {
        return 2 * vx::random::uniform<std::conditional_t<sizeof(T) < 8, float, double>>(own) - 1;
    };
    if constexpr (std::is_convertible_v<T, double>) {
        return {ctx, shape, part(seed)};
    } else {
        return {ctx, shape, vx::make_complex(part(seed), part(seed + 2))};
    }
}

template <class T>
void measure(const vx::context& ctx, product_case each, double turn) {
    job& task = each.task;
    const vx::array<T> a = random_matrices<T>(ctx, {task.batch, task.m, task.k}, 1),
                       b = random_matrices<T>(ctx, {task.batch, task.k, task.n}, 2);
    const std::vector<T> host_a = a.to_host(), host_b = b.to_host();
    task.a = host_a.data(), task.b = host_b.data(), task.bytes = sizeof(T);
    vx::array<T> c = vx::zeros<T>(ctx, {task.batch, task.m, task.n});
    const vx::matmul_options options = {task.kind == number::tf32 ? vx::matmul_precision::tf32
                                                                  : vx::matmul_precision::full};
    std::vector<entrant> all = {
        {{"vexlite", [&] { c = vx::matmul(a, b, options); }, [&] { ctx.finish(); }}, [&](void* to) {
             vx::copy(c, {static_cast<T*>(to), c.size()});
         }}};
    if (std::optional<entrant> rival = rival_of(each, ctx)) all.push_back(*rival);

    const double tolerance = sizeof(T) == 2 || task.kind == number::tf32         ? 1e-2
                             : task.kind == number::real_double || sizeof(T) > 8 ? 1e-13
                                                                                 : 1e-4;
    std::vector<timing::contender> timed;
    std::vector<double> errors;
    std::vector<T> result(c.size());
    for (const entrant& one : all) {
        timing::seconds_of(timed.emplace_back(one.timed), 1);
        one.read(result.data());
        if (!(errors.emplace_back(error_of(task, result)) < tolerance))
            throw vx::error(one.timed.name + " is wrong for " + each.name);
    }
    timing::race(timed, turn);
    const double operations =
        (std::is_convertible_v<T, double> ? 2e-9 : 8e-9) * static_cast<double>(c.size() * task.k);
    std::printf("%-17s", each.name.c_str());
    for (std::size_t k = 0; k < timed.size(); ++k)
        std::printf(" %8s %8.3f ms %8.0f GFLOP/s, error %.1e;", timed[k].name.c_str(), 1e3 * timed[k].seconds,
                    operations / timed[k].seconds, errors[k]);
    timed.size() > 1
        ? std::printf(" ratio %.2f, target %.2f\n", timed[1].seconds / timed[0].seconds, each.target)
        : std::puts(" no peer");
}

template <class T>
void add_vector_jobs(const vx::context& ctx, std::vector<timing::contender>& all) {
    constexpr std::size_t size = 1 << 27;
    const auto x = std::make_shared<vx::vector<T>>(ctx, size, 1),
               y = std::make_shared<vx::vector<T>>(ctx, size, 2);
    all.push_back({"saxpy", [=] { *y = 0.5F * *x + *y; }, [=] { ctx.finish(); }});
    all.back().run();
    if (vx::sum(*y) != 2.5F * size) throw vx::error("saxpy or sum is wrong");
    all.push_back({"sum", [=] { vx::sum(*x); }, [] {}});
}

void measure_halves(const vx::context& ctx, double turn) {
    std::vector<timing::contender> all;
    add_vector_jobs<vx::half>(ctx, all);
    add_vector_jobs<float>(ctx, all);
    timing::race(all, turn);
    for (const std::size_t k : {0, 1})
        std::printf("halves-%-10s half %.3f ms; float %.3f ms; ratio %.2f, target 1.80\n",
                    all[k].name.c_str(), 1e3 * all[k].seconds, 1e3 * all[k + 2].seconds,
                    all[k + 2].seconds / all[k].seconds);
}

void compare(const std::vector<std::string>& only) {
    const vx::context ctx;
    const bool is_gpu = ctx.device().is_gpu();
    const std::vector<vx::shim_info> fast_paths = ctx.capabilities();
    const bool has_tensor_cores =
        std::ranges::count(fast_paths, "nvidia-tensor-cores", &vx::shim_info::name) > 0;
    const auto is_wanted = [&](const std::string& name) {
        return only.empty() ||
               std::ranges::any_of(only, [&](const std::string& start) { return name.starts_with(start); });
    };
    // OpenBLAS's threads spin for a while after a call, so a CPU's turns are long.
    const double turn = is_gpu ? 0.004 : 0.6;
    std::printf("%s; a ratio is the peer's time over vexlite's\n", ctx.device().name().c_str());
    for (const product_case& each : catalogue(is_gpu)) {
        if (!is_wanted(each.name)) continue;
        if (each.rival == peer::clblast && has_tensor_cores) {
            std::printf("%-17s needs VEXLITE_SHIMS=-nvidia-tensor-cores\n", each.name.c_str());
            continue;
        }
        switch (each.task.kind) {
            case number::real_double: measure<double>(ctx, each, turn); break;
            case number::half: measure<vx::half>(ctx, each, turn); break;
            case number::bfloat: measure<vx::bfloat16>(ctx, each, turn); break;
            case number::complex_float: measure<std::complex<float>>(ctx, each, turn); break;
            case number::complex_double: measure<std::complex<double>>(ctx, each, turn); break;
            default: measure<float>(ctx, each, turn);
        }
    }
    if (is_gpu && is_wanted("halves")) measure_halves(ctx, turn);
}

}  // namespace
}  // namespace products

int main(int argc, char** argv) try {
    CLI::App app("Times products of matrices on the default device.");
    std::vector<std::string> only;
    app.add_option("--only", only, "The cases whose names start with one of these")->delimiter(',');
    CLI11_PARSE(app, argc, argv);
    products::compare(only);
    return 0;
} catch (const std::exception& failure) {
    std::fprintf(stderr, "%s\n", failure.what());
    return 1;
}
