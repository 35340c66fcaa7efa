#pragma once

// A context's profile, its regions, and the table.

#include <algorithm>
#include <array>

#include <vexlite/runtime/context.hpp>
#include <vexlite/runtime/context_state.hpp>

namespace vexlite {

VEXLITE_DECL profile context::profile() const {
    if (state_->profiling == nullptr)
        throw argument_error("vexlite: this context keeps no profile; make it with {.profile = true}, or set "
                             "VEXLITE_PROFILE=1");
    const detail::context_lock lock(*state_);
    state_->commands.drain();
    return state_->profiling->report();
}

VEXLITE_DECL region context::region(std::string_view name) const {
    if (state_->profiling == nullptr) return {};
    const detail::context_lock lock(*state_);
    return {state_, state_->profiling->begin_region(name)};
}

VEXLITE_DECL void region::end() const noexcept {
    if (detail::is_forked) return;
    const std::lock_guard lock(context_->mutex);
    context_->profiling->end_region(number_);
}

VEXLITE_DECL std::string profile::table() const {
    using namespace detail;
    constexpr std::size_t numbers = 8, longest_statement = 120;
    using row = std::array<std::string, numbers + 2>;
    double total = 0;
    for (const statement_profile& each : statements) total += each.seconds;
    std::vector<row> rows = {{"time", "share", "calls", "each", "GB/s", "build", "temporaries", "elements",
                              "region", "statement"}};
    for (const statement_profile& each : statements) {
        const bool has_run = each.seconds > 0;
        const double rate = has_run ? 1e-9 * static_cast<double>(each.bytes) / each.seconds : 0;
        rows.push_back({duration_text(each.seconds),
                        concat(has_run ? std::lround(100 * each.seconds / total) : 0, "%"),
                        concat(each.calls), duration_text(each.seconds / static_cast<double>(each.calls)),
                        rate >= 100 ? concat(std::lround(rate)) : decimal(rate < 0.001 ? 0 : rate, 3),
                        each.build_seconds > 0 ? duration_text(each.build_seconds) : "",
                        each.temporaries > 0
                            ? concat(each.temporaries, " (", divide_up(each.temporary_bytes, 1000), " kB)")
                            : "",
                        each.elements > 0 ? concat(each.elements) : "", each.region,
                        each.statement.size() > longest_statement
                            ? each.statement.substr(0, longest_statement - 3) + "..."
                            : each.statement});
    }
    std::array<std::size_t, numbers + 2> widths = {};
    for (const row& each : rows) {
        for (std::size_t column = 0; column <= numbers; ++column)
            widths[column] = std::max(widths[column], each[column].size());
    }
    std::string text = concat(
        "vexlite's profile of ", device, ": ", duration_text(total),
        uses_host_clock ? " by the host's clock, as the queue gives no true times\n" : " on the device\n");
    for (const row& each : rows) {
        for (std::size_t column = 0; column <= numbers; ++column) {
            const std::string gap(widths[column] - each[column].size(), ' ');
            text += column < numbers ? concat(gap, each[column], "  ") : concat(each[column], gap, "  ");
        }
        text += each.back() + '\n';
    }
    return text;
}

}  // namespace vexlite
