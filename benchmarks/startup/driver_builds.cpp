// What the driver's compiler takes for a heavy statement, against the same written by hand.
// It turns the caches off. OCL_DEVICE chooses the device.

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include <vexlite.hpp>

namespace {

/// `source` has a kernel `by_hand(result, p, q, n)`. The times are of the first run, and the least of later
/// ones.
template <class T>
void compare_build(const vexlite::context& ctx, const char* name, const std::string& source,
                   const std::function<void(vexlite::vector<T>&, const vexlite::vector<T>&,
                                            const vexlite::vector<T>&)>& statement) {
    const std::size_t size = ctx.device().is_gpu() ? 1 << 24 : 1 << 17;
    const vexlite::vector<T> p = vexlite::random::uniform<T>(1, vexlite::element_index(ctx, size)), q = 1 - p;
    vexlite::vector<T> ours(ctx, size), theirs(ctx, size);
    const auto seconds = [&](const std::function<void()>& action) {
        ctx.finish();
        const auto start = std::chrono::steady_clock::now();
        action();
        ctx.finish();
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    };
    std::optional<vexlite::kernel> by_hand;
    const auto run_ours = [&] { statement(ours, p, q); };
    const auto run_theirs = [&] {
        if (!by_hand) by_hand.emplace(ctx, source, "by_hand");
        (*by_hand)(size, theirs, p, q, static_cast<cl_int>(size));
    };
    const double our_build = seconds(run_ours), their_build = seconds(run_theirs);
    if (!(vexlite::max(abs(ours - theirs)) < 1e-4)) throw std::runtime_error("a result is wrong");
    double our_run = our_build, their_run = their_build;
    for (int round = 0; round < 5; ++round) {
        our_run = std::min(our_run, seconds(run_ours));
        their_run = std::min(their_run, seconds(run_theirs));
    }
    std::printf("%-28s %8.2f %8.2f %6.1f %9.2f %9.2f\n", name, our_build - our_run, their_build - their_run,
                (our_build - our_run) / (their_build - their_run), 1e3 * our_run, 1e3 * their_run);
}

template <class T>
void compare_filter_build(const vexlite::context& ctx, const char* name, int taps) {
    const std::string source = std::string("typedef ") + (sizeof(T) == 4 ? "float" : "double") +
                               " T;\n#define TAPS " + std::to_string(taps) + R"(
        kernel void by_hand(global T* r, global const T* p, global const T* q, const int n) {
            T sum = 0;
            for (int j = 0; j < TAPS; ++j) sum += q[j] * p[clamp((int)get_global_id(0) + j - TAPS / 2, 0, n - 1)];
            r[get_global_id(0)] = sum;
        })";
    std::vector<T> weights;
    compare_build<T>(ctx, name, source, [&](auto& r, const auto& p, const auto& q) {
        while (std::ssize(weights) < taps) weights.push_back(q.at(weights.size()));
        r = vexlite::stencil(p, weights, taps / 2);
    });
}

void compare_driver_builds() {
    const vexlite::context ctx;
    std::printf("Driver's builds on %s; the target is at most 3 times that by hand\n"
                "                              build s  by hand  ratio    run ms   by hand\n",
                ctx.device().name().c_str());
    const auto by_hand = [](const std::string& value) {
        return "kernel void by_hand(global float* r, global const float* p, global const float* q, const int "
               "n) {\n"
               "const size_t i = get_global_id(0); r[i] = " +
               value + "; }";
    };
    compare_build<float>(ctx, "a sum", by_hand("p[i] + q[i]"), [](auto& r, auto& p, auto& q) { r = p + q; });
    compare_build<float>(ctx, "one sine", by_hand("sin(p[i])"), [](auto& r, auto& p, auto&) { r = sin(p); });
    compare_build<float>(ctx, "four sines and cosines",
                         by_hand("sin(p[i]) * cos(q[i]) - cos(2 * p[i]) * sin(3 * q[i])"),
                         [](auto& r, auto& p, auto& q) { r = sin(p) * cos(q) - cos(2 * p) * sin(3 * q); });
    compare_filter_build<float>(ctx, "a filter of 5 floats", 5);
    compare_filter_build<float>(ctx, "a filter of 21 floats", 21);
    compare_filter_build<float>(ctx, "a filter of 80 floats", 80);
    compare_filter_build<float>(ctx, "a filter of 82 floats", 82);
    if (ctx.device().has_fp64()) compare_filter_build<double>(ctx, "a filter of 64 doubles", 64);
}

}  // namespace

int main() try {
    for (const char* off : {"VEXLITE_CACHE_DIR=", "POCL_KERNEL_CACHE=0", "MESA_SHADER_CACHE_DISABLE=true",
                            "CUDA_CACHE_DISABLE=1"})
        putenv(const_cast<char*>(off));
    compare_driver_builds();
    return 0;
} catch (const std::exception& failure) {
    std::fprintf(stderr, "%s\n", failure.what());
    return 1;
}
