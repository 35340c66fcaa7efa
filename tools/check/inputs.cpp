#include "inputs.hpp"

#include <cmath>
#include <cstdint>
#include <numbers>
#include <random>
#include <utility>

#include "signature.hpp"

namespace check {

namespace {

class generator {
public:
    explicit generator(const format& floating) : format_(floating) {}

    // The standard's distributions differ between libraries; its engine does not.
    std::uint64_t below(std::uint64_t limit) { return engine_() % limit; }

    /// The most telling values come first, for operations whose operands are tried in every combination.
    std::vector<number> edges(type of) const {
        if (of == type::boolean) return {0, 1};
        std::vector<number> values;
        if (is_complex(of)) {
            for (const real im : {0.0L, 1.0L, -0.0L, -2.5L}) {
                for (const real re : {1.0L, -1.0L, 0.0L, 3.0L}) values.emplace_back(re, im);
            }
            return values;
        }
        for (const real size : is_integer(of) ? integer_edges(of) : floating_edges()) {
            for (const real value : {size, -size}) values.push_back(narrowed(of, fitted(of, value)));
        }
        return values;
    }

    number random(type of) {
        if (of == type::boolean) return real(below(2));
        if (is_complex(of)) return {fitted(of, moderate()), fitted(of, moderate())};
        if (!is_integer(of)) return narrowed(of, fitted(of, floating()));
        const std::uint64_t bits = 8 * bytes_of(of);
        const real size = engine_() >> (64 - bits) >> (below(2) * below(bits));
        return narrowed(of, is_signed_integer(of) && below(2) == 0 ? -size : size);
    }

    /// Keeps the format's digits, and an emulated double within its range.
    real fitted(type of, real value) const {
        if (is_integer(of) || !std::isfinite(value) || value == 0) return value;
        const int exponent = std::ilogb(value);
        if (format_.is_emulated && exponent > format_.max_exponent - 2) return std::copysign(0x1p125L, value);
        if (format_.may_flush_subnormals && exponent < format_.min_exponent)
            return std::copysign(0.0L, value);
        const int shift = format_.digits - 1 - exponent;
        return std::ldexp(std::rint(std::ldexp(value, shift)), -shift);
    }

private:
    static std::vector<real> integer_edges(type of) {
        const real top = highest_integer(of);
        return {1, top, top + 1,     2,          top - 1, 3, std::floor(top / 2), std::ceil(top / 2),
                0, 7,   0x1p23L - 1, 0x1p24L + 1};
    }

    std::vector<real> floating_edges() const {
        const real last = std::ldexp(1.0L, 1 - format_.digits),
                   least = std::ldexp(1.0L, format_.min_exponent);
        const real greatest = std::ldexp(2 - last, format_.max_exponent);
        std::vector<real> sizes = {0, 1,        infinity, not_a_number, 0.5L, 2,
                                   3, greatest, least,    least * last, 1.5L};
        sizes.insert(sizes.end(), {2.5L, 5.5L, 0.25L, 0.001L, 0.7L, 1000.3L, 1 + last, 1 - last / 2, last,
                                   0.5L - last / 4, least / 3, greatest / 3, 1 / last, 1 / last + 1,
                                   1 / last - 0.5L, 2 / last, 0x1p24L + 1.25L, 1e10L, 1e22L});
        // Where the exponential and gamma functions overflow or underflow.
        sizes.insert(sizes.end(), {34.5L, 88.5L, 89.25L, 100, 171.5L, 709.5L, 710.25L, 740});
        for (const int bits : {7, 8, 15, 16, 31, 32, 63, 64}) {
            for (const real factor : {1.0L, 1 - last / 2}) sizes.push_back(std::ldexp(factor, bits));
        }
        return sizes;
    }

    /// In (-1, 1).
    real unit() { return std::ldexp(real(static_cast<std::int64_t>(engine_())), -63); }

    real within_exponents(int least, int greatest) {
        const real value = unit();
        return std::ldexp(value + std::copysign(1.0L, value),
                          least + static_cast<int>(below(greatest - least)));
    }

    real moderate() { return below(2) == 0 ? 4 * unit() : within_exponents(-24, 24); }

    real floating() {
        switch (below(10)) {
            case 0: return unit();
            case 1: return 10 * unit();
            case 2: return 100 * unit();
            case 3: return format_.max_exponent * unit();
            case 4: return std::rint(40 * unit()) / 2;
            case 5: return 1 + within_exponents(-format_.digits, -1);
            case 6: return std::rint(within_exponents(0, 30)) * std::numbers::pi_v<real> / 2;
            case 7: return within_exponents(format_.min_exponent, format_.max_exponent);
            case 8: return within_exponents(0, 66);
            default: return within_exponents(-30, 8);
        }
    }

    format format_;
    std::mt19937_64 engine_{1};  // NOLINT(bugprone-random-generator-seed): a finding must be repeatable
};

/// Every combination of each operand's leading edges, in at most `limit` cases.
std::vector<operands> edge_cases(const signature& types, const generator& source, std::size_t limit) {
    const auto per_operand = static_cast<std::size_t>(std::pow(limit + 0.5, 1.0 / types.arity));
    std::vector<operands> cases(1);
    for (int which = 0; which < types.arity; ++which) {
        std::vector<number> edges = source.edges(types.parameters[which]);
        edges.resize(std::min(edges.size(), per_operand));
        for (operands each : std::exchange(cases, {})) {
            for (const number& edge : edges) {
                each[which] = edge;
                cases.push_back(each);
            }
        }
    }
    return cases;
}

}  // namespace

std::vector<operands> make_inputs(const probe& subject, const format& floating, std::size_t count) {
    const signature types = signature_of(subject);
    generator source(floating);
    std::vector<operands> inputs = edge_cases(types, source, count / 4);
    while (inputs.size() < count) {
        operands each;
        for (int which = 0; which < types.arity; ++which)
            each[which] = source.random(types.parameters[which]);
        // Only cancellation shows whether a product was rounded, and only near values test comparisons.
        if (is_floating(subject.on) && types.parameters[1] == subject.on && source.below(4) == 0) {
            const real x = each[0].real(), nudge = 1 + std::ldexp(real(source.below(3)), 1 - floating.digits);
            const real related = types.arity == 3 ? -x * each[1].real() : source.below(2) == 0 ? x : -x;
            each[types.arity - 1] = narrowed(subject.on, source.fitted(subject.on, related * nudge));
        }
        inputs.push_back(each);
    }
    for (std::size_t i = count - 1; i > 0; --i) std::swap(inputs[i], inputs[source.below(i + 1)]);
    return inputs;
}

}  // namespace check
