#pragma once

// What the tables of replacements are made with.

#include <iterator>

#include <vexlite/dialect/hook.hpp>

namespace vexlite::detail {

/// An operation that is written for one element; a pack calls it for each lane.
constexpr hook scalar_hook(std::string_view name, type_set types, std::string_view text) {
    return {name, types, text, lane_by_lane};
}

/// The tables, one after another.
template <const auto&... Tables>
inline constexpr auto joined_hooks = [] {
    std::array<hook, (std::size(Tables) + ...)> all = {};
    hook* next = all.data();
    const auto append = [&](const auto& table) {
        for (const hook& entry : table) *next++ = entry;
    };
    (append(Tables), ...);
    return all;
}();

}  // namespace vexlite::detail
