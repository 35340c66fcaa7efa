#pragma once

// Shaping, building and launching a statement's own kernels.

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

#include <vexlite/codegen/emit_reductions.hpp>
#include <vexlite/runtime/aliasing.hpp>
#include <vexlite/runtime/group_limit.hpp>
#include <vexlite/runtime/operands.hpp>

namespace vexlite::detail {

inline std::array<std::uint64_t, 5> identity_of(const argument& operand) {
    return {operand.memory == nullptr ? 0 : operand.memory->buffer.number, operand.start, operand.step,
            operand.size,
            operand.extent + static_cast<std::uint64_t>(2 * operand.verdict + operand.is_signed)};
}

inline void begin_arguments(built_kernel& kernel, std::uint64_t count, std::uint64_t trips,
                            std::uint64_t groups, bool long_indices) {
    kernel.rewind();
    kernel.add_index(count, long_indices);
    kernel.add_uint(trips);
    kernel.add_index(groups, long_indices);
}

/// Repeats the statement's last launch if it is on the same elements. For short vectors, working out
/// overlaps and alignment again would cost a tenth of the launch.
inline bool try_relaunch(bound_statement& statement) {
    const remembered_launch& last = statement.builds().last;
    if (last.kernel == nullptr) return false;
    for (std::size_t k = 0; k < last.operands.size(); ++k) {
        if (identity_of(statement.arguments[k]) != last.operands[k].identity) return false;
        statement.arguments[k].pointer = last.operands[k].pointer;
    }
    begin_arguments(*last.kernel, statement.size, last.trips, last.groups, last.long_indices);
    set_operands(*last.kernel, statement, last.long_indices);
    return statement.home.commands.try_launch_groups(*last.kernel, last.groups, last.group_size);
}

/// The elements in a pack of these nodes, if their memory is aligned.
inline int pack_width(const context_state& home, node_list nodes) {
    std::size_t widest = 1;
    bool has_complex = false;
    for (const node& n : nodes) {
        if (n.frame != final_frame && (n.has_buffer() || n.kind == node_kind::position)) {
            widest = std::max(widest, n.kind == node_kind::position ? 4 : bytes_of(n.result));
        }
        has_complex |= is_complex(n.result) || is_complex(n.used_as);
    }
    constexpr int access_bytes = 16;
    constexpr int cpu_width = 8;
    const int width = home.tuned.is_gpu_shaped ? access_bytes / static_cast<int>(widest) : cpu_width;
    // A complex pack has twice the lanes, and OpenCL's vectors end at 16.
    return std::min({width, home.compiler.habits().max_width, has_complex ? 8 : 16});
}

/// A user's function or an inline stage may have loops, so under a cap each call gets a work-item to itself.
inline bool needs_whole_loop_budget(const bound_statement& statement) {
    if (statement.home.compiler.habits().loop_budget == no_limit) return false;
    for (int k = 0; k < length_of(statement.nodes); ++k) {
        if (statement.nodes[k].kind == node_kind::call || statement.arguments[k].is_inline) return true;
    }
    return false;
}

/// Whether an element costs little more than its loads.
inline bool is_light(node_list nodes) {
    constexpr std::size_t max_nodes = 16;
    for (const node& n : nodes) {
        const bool is_plain_operator = (!n.infix.empty() || n.typing == rule::arithmetic) &&
                                       n.works_on <= type::f32 && n.name != "divide";
        if (n.frame != final_frame && n.kind > node_kind::position && n.kind != node_kind::cast &&
            n.kind != node_kind::reduce && !is_plain_operator && n.name != "conj" && n.name != "abs2")
            return false;
    }
    return nodes.size() <= max_nodes;
}

class statement_launcher {
public:
    explicit statement_launcher(bound_statement& statement)
        : statement_(statement),
          home_(statement.home),
          builds_(statement.builds()),
          has_scalars_(has_final_frame(statement.nodes)),
          reductions_(has_scalars_ ? reduction_count(statement.nodes) : 0),
          loop_(has_scalars_ ? home_.tuned.reduction : home_.tuned.elementwise) {
        share_pointers(statement);
        choose_streaming(statement);
        choose_layout();
    }

    void run() {
        if (statement_.size == 0 && !has_scalars_) return;
        while (!try_evaluate()) {
        }
        while (partial_count_ > 1) try_combine();
    }

private:
    struct grid {
        std::uint64_t trips;
        std::uint64_t groups;
    };

    bool needs_combine() const { return has_scalars_ && !home_.nvidia; }

    void choose_layout() {
        const device_habits& habits = home_.compiler.habits();
        const bool is_gpu = home_.tuned.is_gpu_shaped;
        int width = pack_width(home_, statement_.nodes);
        unroll_ = loop_.unroll;
        // Packs that are put together from single elements would not coalesce on a GPU.
        if (!trace_alignment(statement_, width) && is_gpu) {
            width = 1;
            unroll_ = std::max(unroll_, 4);
        }
        unroll_ = std::min(unroll_, habits.max_unroll);
        max_trips_ = habits.max_trips;
        if (needs_whole_loop_budget(statement_)) max_trips_ = width = unroll_ = 1;
        layout_ = {width, needs_long_indices(statement_)};
    }

    std::size_t group_size() const {
        std::size_t size = std::min(loop_.group_size, group_limit_of(home_, builds_));
        if (reductions_ > 0) {
            size = std::min<std::size_t>(
                size, home_.device.facts().local_memory / (reductions_ * partial_state_bytes));
        }
        return std::bit_floor(std::max<std::size_t>(size, 1));
    }

    /// Enough groups to fill the device, within the bounds on a work-item's trips.
    grid spread(std::uint64_t packs_per_trip, std::uint64_t packs) const {
        const std::uint64_t all_trips = std::max<std::uint64_t>(divide_up(packs, packs_per_trip), 1);
        if (loop_.max_trips == 1) return {1, all_trips};
        const std::uint64_t wanted_groups = loop_.groups_per_unit * home_.device.facts().compute_units;
        const std::uint64_t least = loop_.min_trips * (is_light(statement_.nodes) ? loop_.light_factor : 1);
        std::uint64_t trips = std::max(divide_up(all_trips, wanted_groups), least);
        trips = std::min<std::uint64_t>({trips, loop_.max_trips, max_trips_});
        return {trips, divide_up(all_trips, trips)};
    }

    statement_build& build(std::size_t group) {
        std::string& key = home_.variant_key;
        key.assign({static_cast<char>(layout_.width), static_cast<char>(layout_.long_indices),
                    static_cast<char>(unroll_), static_cast<char>(std::countr_zero(group))});
        append_operand_key(key, statement_);
        const auto found = builds_.variants.find(key);
        if (found != builds_.variants.end()) return found->second;

        check_buildable(statement_);
        const built_program program =
            home_.compiler.build({statement_.code.source, layout_,
                                  concat("#define VX_GROUP_SIZE ", group, "\n#define VX_UNROLL ", unroll_,
                                         "\n", home_.nvidia ? nvidia_shortcuts::arrival_setting : "",
                                         operand_settings(statement_, false))});
        cl_device_id device = home_.device.handle().id();
        statement_build built = {
            built_kernel(program, "evaluate", device),
            needs_combine() ? std::make_unique<built_kernel>(program, "combine", device) : nullptr};
        return builds_.variants.emplace(key, std::move(built)).first->second;
    }

    bool try_launch(built_kernel& kernel, std::uint64_t count, const grid& shape, std::uint64_t to) {
        begin_arguments(kernel, count, shape.trips, shape.groups, layout_.long_indices);
        if (has_scalars_) {
            kernel.add(partials_ == nullptr ? home_.commands.unused_buffer() : *partials_);
            kernel.add_index(partials_start_, layout_.long_indices);
            kernel.add_index(to, layout_.long_indices);
            kernel.add(home_.nvidia && shape.groups > 1 ? home_.nvidia->arrivals
                                                        : home_.commands.unused_buffer());
        }
        set_operands(kernel, statement_, layout_.long_indices);
        if (!home_.commands.try_launch_groups(kernel, shape.groups, group_size())) {
            note_refused_group(home_, builds_, group_size(), kernel.group_limit());
            return false;
        }
        if (!has_scalars_ && statement_.borrowed.empty() && !statement_.has_stages) remember(kernel, shape);
        partials_start_ = to;
        partial_count_ = needs_combine() ? shape.groups : 0;
        return true;
    }

    void remember(built_kernel& kernel, const grid& shape) {
        remembered_launch& last = builds_.last;
        last = {std::move(last.operands), &kernel, shape.trips, shape.groups, group_size(),
                layout_.long_indices};
        last.operands.clear();
        for (const argument& each : statement_.arguments)
            last.operands.push_back({identity_of(each), each.pointer});
    }

    bool try_evaluate() {
        const std::size_t group = group_size();
        statement_build& built = build(group);
        const grid shape = spread(group * unroll_, statement_.size / layout_.width);
        // Each round of combining leaves at most half, rounded up, so all rounds fit in twice the first.
        if (has_scalars_ && shape.groups > 1) {
            partials_ =
                &home_.memory.borrow(2 * shape.groups + 64, std::max(reductions_, 1) * partial_state_bytes);
        }
        return try_launch(built.evaluate, statement_.size, shape, 0);
    }

    bool try_combine() {
        constexpr std::uint64_t trips = 4096;
        const std::size_t group = group_size();
        return try_launch(*build(group).combine, partial_count_,
                          {trips, divide_up(partial_count_, trips * group)},
                          partials_start_ + partial_count_);
    }

    bound_statement& statement_;
    context_state& home_;
    statement_builds& builds_;
    bool has_scalars_;
    int reductions_;
    const loop_tuning& loop_;
    kernel_layout layout_;
    int unroll_ = 1;
    std::size_t max_trips_ = no_limit;
    const numbered_buffer* partials_ = nullptr;
    std::uint64_t partials_start_ = 0;
    std::uint64_t partial_count_ = 0;
};

}  // namespace vexlite::detail
