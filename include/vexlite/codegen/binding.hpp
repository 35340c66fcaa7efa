#pragma once

// What a node is bound to when a statement runs: the meeting point of expressions and the runtime.

#include <atomic>
#include <complex>

#include <vexlite/codegen/handle.hpp>
#include <vexlite/codegen/index_map.hpp>
#include <vexlite/codegen/types.hpp>

namespace vexlite::detail {

struct stage;

/// A number of any host type.
struct host_number {
    enum class held : std::uint8_t { as_signed, as_unsigned, as_complex } holds = held::as_unsigned;
    /// Sign-extended.
    std::uint64_t integer = 0;
    std::complex<double> value = {};

    template <class T>
    static host_number of(const T& number) {
        if constexpr (std::integral<T>) {
            // NOLINTNEXTLINE(bugprone-signed-char-misuse): a number
            return {std::is_signed_v<T> ? held::as_signed : held::as_unsigned,
                    static_cast<std::uint64_t>(number)};
        } else {
            return {held::as_complex, 0, static_cast<computed_t<T>>(number)};
        }
    }

    /// For a type that it converts to without a cast.
    template <class T>
    T as() const {
        if constexpr (std::integral<T>) {
            return static_cast<T>(integer);
        } else if (holds != held::as_complex) {
            using real = decltype(std::real(T()));
            return holds == held::as_signed ? static_cast<real>(static_cast<std::int64_t>(integer))
                                            : static_cast<real>(integer);
        } else if constexpr (std::floating_point<T>) {
            return static_cast<T>(value.real());
        } else {
            return static_cast<T>(value);
        }
    }

    bool operator==(const host_number& other) const {
        // 0.0 and -0.0 are different operands.
        using bits = std::array<std::uint64_t, 2>;
        const auto bits_of = [](std::complex<double> z) {
            return bits{std::bit_cast<std::uint64_t>(z.real()), std::bit_cast<std::uint64_t>(z.imag())};
        };
        return holds == other.holds && integer == other.integer && bits_of(value) == bits_of(other.value);
    }
};

/// The runtime only reads it; what it works out is in `node_plan`.
struct binding {
    storage* memory = nullptr;
    /// For a whole vector as target: where new memory goes if the vector is empty.
    handle<storage>* owner = nullptr;
    context_state* context = nullptr;
    const stage* request = nullptr;
    line elements = {};
    /// For a view of memory, or of the result of a stage, which gives that a shape.
    const index_map* map = nullptr;
    host_number number = {};
    /// The same in all copies of one host scalar, or of one name of `let`.
    std::uint64_t token = 0;
};

inline std::uint64_t new_token() {
    static std::atomic<std::uint64_t> last = 0;
    return last.fetch_add(1, std::memory_order_relaxed) + 1;
}

}  // namespace vexlite::detail
