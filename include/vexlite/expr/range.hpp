#pragma once

// What stands between the parentheses of an array.

#include <limits>
#include <optional>
#include <utility>

#include <vexlite/codegen/text.hpp>

namespace vexlite {

/// NumPy's `start:stop:step`. Negative ends count from the end of the axis, and `{}` leaves one out.
struct range {
    struct end : std::optional<std::int64_t> {
        end() = default;

        template <std::integral T>
        end(T given)
            : optional(std::is_unsigned_v<T> && static_cast<std::int64_t>(given) < 0
                           ? std::numeric_limits<std::int64_t>::max()
                           : static_cast<std::int64_t>(given)) {}

        template <std::floating_point T, detail::literal Why = "vexlite: the ends of a range are integers">
        end(T) = delete;
    };

    range() = default;
    range(end from, end to, std::int64_t by = 1) : start(from), stop(to), step(by) {}

    template <std::integral T,
              detail::literal Why = "vexlite: a range has two ends; write range(0, stop) or range(start, {})">
    explicit range(T) = delete;

    end start, stop;
    std::int64_t step = 1;
};

struct newaxis_t {};

/// As an index, it inserts an axis of length 1.
inline constexpr newaxis_t newaxis;

template <class T>
concept array_index = std::integral<T> || std::same_as<T, range> || std::same_as<T, newaxis_t>;

namespace detail {

/// What has no shape needs a `range` or `newaxis`, or generic code would take it for a function of an index.
template <bool IsShaped, class... Indices>
concept indices_for = (array_index<Indices> && ...) && (IsShaped || (!std::integral<Indices> || ...));

}  // namespace detail

}  // namespace vexlite
