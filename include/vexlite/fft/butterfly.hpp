#pragma once

// The straight-line forward DFT of each radix, from one generator.
//
// The text works on `fft_value`, which is one complex number or a pack of them, through macros that a
// pass defines: ADD, SUB, TURN (times -i), SCALE, SCALE_ADD, ROTATE and CONSTANT.

#include <numeric>
#include <utility>

#include <vexlite/codegen/text.hpp>
#include <vexlite/fft/unit_root.hpp>

namespace vexlite::detail {

inline constexpr std::array<int, 20> radices = {2,  3,  4,  5,  6,  7,  8,  9,  10, 11,
                                                12, 13, 14, 15, 16, 18, 20, 25, 27, 32};
inline constexpr int max_radix = radices.back();

class butterfly_emitter {
public:
    constexpr butterfly_emitter(text_writer& out, int radix) : out_(out), radix_(radix) {}

    /// Writes `void fftR(fft_value* v)`, which transforms `v[0]` to `v[R - 1]` in place.
    constexpr void write() {
        out_ << "vx_inline void fft" << radix_ << "(fft_value* v) {\n";
        names inputs = {};
        for (int i = 0; i < radix_; ++i) {
            inputs[i] = begin_value();
            out_ << "v[" << i << "];\n";
        }
        const names outputs = transform(radix_, inputs);
        for (int i = 0; i < radix_; ++i) out_ << "    v[" << i << "] = t" << outputs[i] << ";\n";
        out_ << "}\n\n";
    }

private:
    /// Numbers of temporaries.
    using names = std::array<int, max_radix>;

    constexpr int begin_value() {
        out_ << "    const fft_value t" << count_ << " = ";
        return count_++;
    }

    constexpr int apply(std::string_view macro, int a, int b = -1) {
        const int result = begin_value();
        out_ << macro << "(t" << a;
        if (b >= 0) out_ << ", t" << b;
        out_ << ");\n";
        return result;
    }

    /// Names cos(2 pi k / radix), defining it at its first use.
    constexpr int cosine(int k) { return constant(k % radix_, root_of_unity(k, radix_).re); }

    /// Names -sin(2 pi k / radix).
    constexpr int minus_sine(int k) { return constant(radix_ + k % radix_, root_of_unity(k, radix_).im); }

    constexpr int constant(int name, fixed value) {
        if (!std::exchange(is_defined_[name], true)) {
            out_ << "    const fft_real k" << name << " = CONSTANT(";
            write_literal(out_, to_double(value));
            out_ << ");\n";
        }
        return name;
    }

    /// `value` times the constant, plus `sum` if there is one.
    constexpr int scale_add(int value, int factor, int sum) {
        const int result = begin_value();
        out_ << std::string_view(sum < 0 ? "SCALE" : "SCALE_ADD") << "(t" << value << ", k" << factor;
        if (sum >= 0) out_ << ", t" << sum;
        out_ << ");\n";
        return result;
    }

    /// `value` times exp(-2 pi i k / n).
    constexpr int rotate(int value, int k, int n) {
        if (k == 0) return value;
        if (4 * k == n) return apply("TURN", value);
        const int re = cosine(k * (radix_ / n));
        const int im = minus_sine(k * (radix_ / n));
        const int result = begin_value();
        out_ << "ROTATE(t" << value << ", k" << re << ", k" << im << ");\n";
        return result;
    }

    /// Outputs k and n - k share their sums over the even and the odd part of the input.
    constexpr names odd_prime(int n, const names& x) {
        names even = {};
        names odd = {};
        names y = {x[0]};
        for (int j = 1; 2 * j < n; ++j) {
            even[j] = apply("ADD", x[j], x[n - j]);
            odd[j] = apply("SUB", x[j], x[n - j]);
            y[0] = apply("ADD", y[0], even[j]);
        }
        for (int k = 1; 2 * k < n; ++k) {
            int cosines = x[0];
            int sines = -1;
            for (int j = 1; 2 * j < n; ++j) {
                cosines = scale_add(even[j], cosine(j * k * (radix_ / n)), cosines);
                sines = scale_add(odd[j], minus_sine(j * k * (radix_ / n)), sines);
            }
            const int turned = apply("TURN", sines);
            y[k] = apply("SUB", cosines, turned);
            y[n - k] = apply("ADD", cosines, turned);
        }
        return y;
    }

    /// Coprime factors need no twiddles between them (Good and Thomas); others do (Cooley and Tukey).
    constexpr names composite(int a, int b, const names& x) {
        const int n = a * b;
        const bool coprime = std::gcd(a, b) == 1;
        names middle = {};
        for (int j = 0; j < b; ++j) {
            names column = {};
            for (int i = 0; i < a; ++i) column[i] = x[(b * i + (coprime ? a * j : j)) % n];
            column = transform(a, column);
            for (int k = 0; k < a; ++k) middle[k * b + j] = coprime ? column[k] : rotate(column[k], j * k, n);
        }
        names y = {};
        for (int low = 0; low < a; ++low) {
            names row = {};
            for (int j = 0; j < b; ++j) row[j] = middle[low * b + j];
            row = transform(b, row);
            for (int k = low; k < n; k += a) y[k] = row[coprime ? k % b : k / a];
        }
        return y;
    }

    constexpr names transform(int n, const names& x) {
        if (n == 2) return {apply("ADD", x[0], x[1]), apply("SUB", x[0], x[1])};
        int prime = 2;
        while (n % prime != 0) ++prime;
        if (prime == n) return odd_prime(n, x);
        int power = prime;
        while (n % (power * prime) == 0) power *= prime;
        const int first = power < n ? power : prime == 2 && n > 4 ? 4 : prime;
        return composite(first, n / first, x);
    }

    text_writer& out_;
    int radix_;
    int count_ = 0;
    std::array<bool, 2 * max_radix> is_defined_ = {};
};

template <int Radix, class Lazy = void>
struct butterfly {
    static constexpr void write(text_writer& out) { butterfly_emitter(out, Radix).write(); }
};

}  // namespace vexlite::detail
