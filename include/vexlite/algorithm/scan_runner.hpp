#pragma once

// Shaping and launching the kernels of a scan.

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>

#include <vexlite/algorithm/scan_team_text.hpp>
#include <vexlite/errors.hpp>
#include <vexlite/runtime/stage.hpp>

namespace vexlite::detail {

struct scan_settings {
    bool is_exclusive = false;
    /// Bound as a host value. Adding -0 changes no sum.
    argument init = {.number = {-0.0, -0.0}, .holds = argument::held::as_number};
};

class scan_runner {
public:
    scan_runner(bound_statement& statement, int k, const scan_settings& settings, bool may_store_targets)
        : statement_(statement),
          home_(statement.home),
          node_(k),
          settings_(settings),
          sum_(statement.nodes[k].result),
          size_(statement.arguments[k].size),
          is_fused_(may_store_targets && !input_meets_target(statement, k, true)),
          result_(is_fused_ ? home_.commands.unused_buffer() : borrow_result(statement, k)) {}

    /// Returns whether it stored the targets.
    bool run() {
        if (size_ == 0) return is_fused_;
        share_pointers(statement_);
        if (is_fused_) choose_streaming(statement_);
        choose_streaming(statement_, node_);
        for (choose_shape(); !try_launches(); choose_shape())
            note_refused_group(home_, statement_.builds(), group_size_);
        return is_fused_;
    }

private:
    void choose_shape() {
        const device_facts& device = home_.device.facts();
        const device_habits& habits = home_.compiler.habits();
        const bool is_gpu = home_.tuned.is_gpu_shaped;
        // Local memory holds two sums for each item.
        const std::uint64_t fitting = std::max<std::uint64_t>(device.local_memory / (4 * bytes_of(sum_)), 1);
        group_size_ = std::bit_floor(std::min<std::uint64_t>(
            {is_gpu ? 256U : 1U, group_limit_of(home_, statement_.builds()), fitting}));
        team_ = has_warps(device) && group_size_ >= 4 * warp_size ? warp_size : 1;

        const node_list evaluated =
            is_fused_ ? statement_.nodes
                      : statement_.nodes.first(node_ + 1).subspan(statement_.nodes[node_].first);
        int width = pack_width(home_, evaluated);
        max_trips_ = habits.max_trips;
        const bool takes_one = needs_whole_loop_budget(statement_);
        const bool is_aligned = trace_alignment(statement_, width, true, true, node_) &&
                                (!is_fused_ || trace_alignment(statement_, width));
        // Packs that are put together from single elements would not coalesce on a GPU.
        if (takes_one || (is_gpu && !is_aligned)) width = 1;
        unroll_ = std::min(is_gpu && width > 1 ? 2 : 4, habits.max_unroll);
        // Long tiles hide the wait for earlier ones, as long as two groups fit an H100's registers.
        if (team_ > 1) unroll_ = bytes_of(sum_) <= 4 && evaluated.size() <= 8 ? 16 : 8;
        if (takes_one) max_trips_ = unroll_ = 1;
        layout_ = {width, needs_long_indices(statement_)};
    }

    /// The tiles of one group.
    std::uint64_t trips_for(std::uint64_t tiles) const {
        if (team_ > 1) return 1;
        const loop_tuning& tuned = (home_.tuned.is_gpu_shaped ? gpu_tuning : cpu_tuning).reduction;
        const std::uint64_t wanted_groups = tuned.groups_per_unit * home_.device.facts().compute_units;
        const std::uint64_t trips = std::max<std::uint64_t>(divide_up(tiles, wanted_groups), tuned.min_trips);
        return std::min<std::uint64_t>({trips, max_trips_, short_index_limit});
    }

    built_kernel& kernel(const std::string& name) {
        built_kernel& built =
            build_stage_kernel(statement_, node_, name, layout_,
                               concat("#define VX_GROUP_SIZE ", group_size_, "\n#define VX_TEAM ", team_,
                                      "\n#define VX_UNROLL ", unroll_, "\n#define VX_EXCLUSIVE ",
                                      settings_.is_exclusive, "\n#define VX_FUSED ", is_fused_, "\n"));
        built.rewind();
        return built;
    }

    bool launch(built_kernel& built, std::uint64_t groups) {
        return home_.commands.try_launch_groups(built, groups, group_size_);
    }

    bool try_clear(const numbered_buffer& board, std::uint64_t words) {
        built_kernel& clear = kernel("clear_board");
        clear.add_index(words, layout_.long_indices);
        clear.add(board);
        return launch(clear, divide_up(words, group_size_));
    }

    bool try_sum_chunks(const numbered_buffer& board, std::uint64_t trips, std::uint64_t chunks) {
        built_kernel& sum = kernel("sum_chunks");
        sum.add_index(size_, layout_.long_indices);
        sum.add_uint(trips);
        sum.add(board);
        set_operands(sum, statement_, layout_.long_indices);
        if (!launch(sum, chunks)) return false;

        built_kernel& scan = kernel("scan_chunks");
        scan.add_index(chunks, layout_.long_indices);
        add_host_value(scan, settings_.init, sum_);
        scan.add(board);
        return launch(scan, 1);
    }

    bool try_launches() {
        const std::uint64_t tiles =
            std::max<std::uint64_t>(divide_up(size_ / layout_.width, group_size_ * unroll_), 1);
        const std::uint64_t trips = trips_for(tiles);
        const std::uint64_t groups = divide_up(tiles, trips);
        const numbered_buffer* board = &home_.commands.unused_buffer();
        if (groups > 1 && team_ > 1) {
            const std::uint64_t words =
                (groups + groups / 32 + groups / 1024 * 2) * divide_up(bytes_of(sum_), 4);
            board = &home_.memory.borrow(words, sizeof(std::uint64_t));
            if (!try_clear(*board, words)) return false;
        } else if (groups > 1) {
            board = &home_.memory.borrow(groups - 1, bytes_of(sum_));
            if (!try_sum_chunks(*board, trips, groups - 1)) return false;
        }
        built_kernel& scan = kernel("scan");
        scan.add_index(size_, layout_.long_indices);
        scan.add_uint(trips);
        scan.add_index(groups, layout_.long_indices);
        add_host_value(scan, settings_.init, sum_);
        scan.add(*board);
        scan.add(result_);
        set_operands(scan, statement_, layout_.long_indices);
        return launch(scan, groups);
    }

    bound_statement& statement_;
    context_state& home_;
    int node_;
    const scan_settings& settings_;
    type sum_;
    std::uint64_t size_;
    bool is_fused_;
    const numbered_buffer& result_;
    kernel_layout layout_;
    std::size_t group_size_ = 1;
    std::size_t team_ = 1;
    int unroll_ = 1;
    std::size_t max_trips_ = no_limit;
};

class scan_request final : public stage {
public:
    /// `size` stands in for that of an operand without one.
    scan_request(const scan_settings& settings, std::uint64_t size) : settings_(settings), size_(size) {}

    std::pair<std::uint64_t, std::uint64_t> sizes(std::uint64_t given) const override {
        const std::uint64_t size = given == unsized ? size_ : given;
        if (size == unsized) {
            throw size_error(
                "vexlite: cumsum needs an operand with a size. Use inclusive_scan(e, out), which "
                "takes the size of out");
        }
        return {size, size};
    }

    bool run(bound_statement& statement, int k, bool may_store_targets) const override {
        return scan_runner(statement, k, settings_, may_store_targets).run();
    }

    /// Only `cumsum` can be named twice in a statement, and it has no settings.
    bool equals(const stage_request& /*other*/) const override { return true; }

private:
    scan_settings settings_;
    std::uint64_t size_;
};

}  // namespace vexlite::detail
