#include <algorithm>
#include <bit>
#include <cstdint>
#include <stdexcept>

#include "references.hpp"

namespace check {

namespace {

__extension__ using wide = __int128;
__extension__ using unsigned_wide = unsigned __int128;

class integer_arithmetic {
public:
    explicit integer_arithmetic(type on)
        : on_(on),
          bits_(8 * static_cast<int>(bytes_of(on))),
          lowest_(static_cast<wide>(lowest_integer(on))),
          highest_(static_cast<wide>(highest_integer(on))) {}

    real apply(std::string_view name, wide x, wide y, wide z) const {
        const int count = static_cast<int>(y & (bits_ - 1));
        if (name == "add") return wrapped(x + y);
        if (name == "subtract") return wrapped(x - y);
        if (name == "negate") return wrapped(-x);
        if (name == "multiply" || name == "mul24") return wrapped(low_half(x, y));
        if (name == "mad24") return wrapped(x * y + z);
        if (name == "divide") return y == 0 ? 0 : wrapped(x / y);
        if (name == "modulo") return y == 0 ? 0 : wrapped(x % y);
        if (name == "bit_and") return wrapped(x & y);
        if (name == "bit_or") return wrapped(x | y);
        if (name == "bit_xor") return wrapped(x ^ y);
        if (name == "complement") return wrapped(~x);
        if (name == "shift_left") return wrapped(pattern(x) << count);
        if (name == "shift_right") return wrapped(x >> count);
        if (name == "rotate") return wrapped(pattern(x) << count | pattern(x) >> (bits_ - count));
        if (name == "abs") return wrapped(x < 0 ? -x : x);
        if (name == "abs_diff") return real(x < y ? y - x : x - y);
        if (name == "upsample") return real(x * (wide{1} << bits_) + y);
        if (name == "add_sat") return saturated(x + y);
        if (name == "sub_sat") return saturated(x - y);
        if (name == "mad_sat") return saturated(bounded_product(x, y) + z);
        if (name == "hadd") return real((x + y) >> 1);
        if (name == "rhadd") return real((x + y + 1) >> 1);
        if (name == "mul_hi") return wrapped(high_half(x, y));
        if (name == "mad_hi") return wrapped(high_half(x, y) + z);
        if (name == "popcount") return std::popcount(static_cast<std::uint64_t>(pattern(x)));
        if (name == "clz") return std::countl_zero(static_cast<std::uint64_t>(pattern(x))) - (64 - bits_);
        throw std::logic_error("no reference for integer " + std::string(name));
    }

    bool fits_24_bits(wide x) const { return lowest_ >> 8 <= x && x <= highest_ >> 8; }

private:
    wide pattern(wide x) const { return x & ((wide{1} << bits_) - 1); }
    real wrapped(wide x) const { return narrowed(on_, real(pattern(x))).real(); }
    real saturated(wide x) const { return real(std::clamp(x, lowest_, highest_)); }

    static unsigned_wide product(wide x, wide y) { return unsigned_wide(x) * unsigned_wide(y); }
    wide low_half(wide x, wide y) const { return pattern(static_cast<wide>(product(x, y))); }
    wide high_half(wide x, wide y) const { return pattern(static_cast<wide>(product(x, y) >> bits_)); }

    /// Exact wherever an addend could bring it back into range.
    static wide bounded_product(wide x, wide y) {
        const real rough = real(x) * real(y);
        return std::abs(rough) < 0x1p100L ? x * y : static_cast<wide>(std::clamp(rough, -0x1p100L, 0x1p100L));
    }

    type on_;
    int bits_;
    wide lowest_;
    wide highest_;
};

}  // namespace

std::optional<expectation> expect_of_integers(std::string_view operation, type on, real x, real y, real z) {
    const integer_arithmetic arithmetic(on);
    const auto a = static_cast<wide>(x), b = static_cast<wide>(y);
    if (operation.ends_with("24") && !(arithmetic.fits_24_bits(a) && arithmetic.fits_24_bits(b))) {
        return std::nullopt;
    }
    return expectation{arithmetic.apply(operation, a, b, static_cast<wide>(z))};
}

}  // namespace check
