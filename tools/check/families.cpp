#include "families.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <numbers>
#include <random>
#include <string>
#include <vector>

#include <vexlite.hpp>

#include "number.hpp"

namespace check {

namespace vx = vexlite;
using vx::detail::concat;

namespace {

VEXLITE_FUNCTION(float, probed_square, (float x), return x * x;);
VEXLITE_FUNCTION(float, probed_float_radius, (float x, float y),
                 return sqrt(probed_square(x) + probed_square(y)););
VEXLITE_FUNCTION(double, probed_double_radius, (double x, double y), return sqrt(x * x + y * y););

VEXLITE_FUNCTION(int, probed_is_negative, (long x), return x < 0;);

/// Has a helper, a barrier and local memory, as hand-written kernels do.
constexpr std::string_view group_reversal = R"(
inline REAL doubled(REAL x) { return x + x; }

kernel void reverse_groups(global const REAL* in, global REAL* out, local REAL* shared) {
    const size_t member = get_local_id(0);
    shared[member] = doubled(in[get_global_id(0)]);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = shared[get_local_size(0) - 1 - member];
})";

/// Keeps the worst of the errors, each relative to the larger of 1 and the right value.
class tally {
public:
    explicit tally(real tolerance) : tolerance_(tolerance) {}

    void compare(const std::string& what, const number& result, const number& wanted) {
        const real distance = std::abs(result - wanted) / std::max(std::abs(wanted), 1.0L);
        const auto error = static_cast<double>(std::isnan(distance) ? infinity : distance);
        if (error <= found_.error) return;
        found_.error = error;
        if (error <= tolerance_) return;
        const type shown = wanted.imag() == 0 ? type::f64 : type::c64;
        found_.result = verdict::wrong;
        found_.detail = concat(what, " is ", to_text(shown, result), ", not ", to_text(shown, wanted));
    }

    template <class T, class Reference>
    void compare_each(const std::string& what, const vx::vector<T>& results, const Reference& wanted) {
        const std::vector<T> values = results.to_host();
        for (std::size_t i = 0; i < values.size(); ++i) {
            compare(concat("element ", i, " of ", what), number(values[i]), wanted(i));
        }
    }

    const outcome& found() const { return found_; }

private:
    real tolerance_;
    outcome found_;
};

template <class T>
class family_run {
public:
    explicit family_run(const vx::context& ctx) : ctx_(ctx), errors_(sizeof(T) == 4 ? 1e-5L : 1e-12L) {}

    outcome run(std::string_view family) {
        if (family == "elementwise") elementwise();
        if (family == "reduction") reduction();
        if (family == "fft") fft();
        if (family == "function") function();
        if (family == "kernel") kernel();
        return errors_.found();
    }

private:
    /// Odd, so that packs leave a tail, and enough for several groups.
    static constexpr std::size_t length = 20011;

    std::vector<T> noise(std::size_t count) {
        std::vector<T> values(count);
        for (T& value : values) value = std::ldexp(T(static_cast<std::int64_t>(engine_())), -63);
        return values;
    }

    void elementwise() {
        const std::vector<T> a = noise(length), b = noise(length);
        const vx::vector<T> x(ctx_, a);
        vx::vector<T> y(ctx_, b);
        y = T(0.1) * vx::reverse(x) + vx::where(x < y, y, x * y);
        errors_.compare_each("an expression", y, [&](std::size_t i) {
            return real(T(0.1)) * a[length - 1 - i] + (a[i] < b[i] ? b[i] : real(a[i]) * b[i]);
        });
    }

    void reduction() {
        const std::vector<T> a = noise(length);
        real sum = 0;
        for (const T value : a) sum += std::fabs(value);
        const vx::vector<T> x(ctx_, a);
        errors_.compare("a sum", vx::sum(abs(x)), sum);
        errors_.compare("argmax", real(vx::argmax(x)), real(std::ranges::max_element(a) - a.begin()));
    }

    /// A power of two, and a prime that no butterfly covers.
    void fft() {
        for (const std::size_t n : {256, 67}) {
            const std::vector<T> a = noise(n);
            const vx::vector<std::complex<T>> x(ctx_, std::vector<std::complex<T>>(a.begin(), a.end()));
            const vx::vector<std::complex<T>> spectrum = vx::fft(x);
            errors_.compare_each(concat("an FFT of ", n, " points"), spectrum, [&](std::size_t k) {
                number sum = 0;
                for (std::size_t j = 0; j < n; ++j) {
                    sum += real(a[j]) * std::polar(1.0L, -2 * std::numbers::pi_v<real> * (j * k % n) / n);
                }
                return sum;
            });
        }
    }

    void function() {
        const std::vector<T> a = noise(length);
        vx::vector<T> x(ctx_, a);
        if constexpr (sizeof(T) == 4) {
            x = probed_float_radius(x, x + 1);
        } else {
            x = probed_double_radius(x, x + 1);
        }
        errors_.compare_each("a function's results", x,
                             [&](std::size_t i) { return std::hypot(real(a[i]), a[i] + 1.0L); });
    }

    void kernel() {
        const vx::kernel reverse_groups(
            ctx_, concat("typedef ", sizeof(T) == 4 ? "float" : "double", " REAL;", group_reversal),
            "reverse_groups");
        const std::size_t group = std::min<std::size_t>(16, reverse_groups.max_group_size());
        const std::vector<T> a = noise(8 * group);
        const vx::vector<T> in(ctx_, a);
        vx::vector<T> out(ctx_, a.size());
        reverse_groups({.global = {a.size()}, .local = {group}}, in, out, vx::local_memory<T>{group});
        errors_.compare_each("a kernel's results", out, [&](std::size_t i) {
            return 2.0L * a[i / group * group + group - 1 - i % group];
        });
    }

    const vx::context& ctx_;
    tally errors_;
    std::mt19937_64 engine_{1};
};

outcome run_widening(const vx::context& ctx) {
    const std::vector<int> values = {-1, 0, 1, -70000, 70000, -2, 2, -3, 3};
    const vx::vector<int> x(ctx, values), signs = probed_is_negative(x);
    tally errors(0);
    errors.compare_each("(long)x < 0", signs, [&](std::size_t i) { return real(values[i] < 0); });
    return errors.found();
}

}  // namespace

outcome run_family(const vx::context& ctx, const probe& family) {
    if (family.operation == widening.operation) return run_widening(ctx);
    if (family.on == type::f32) return family_run<float>(ctx).run(family.operation);
    return family_run<double>(ctx).run(family.operation);
}

}  // namespace check
