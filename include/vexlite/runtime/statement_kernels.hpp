#pragma once

// Shaping and launching a statement's own kernels: the element-wise loop, and the ends of its reductions.

#include <algorithm>
#include <bit>

#include <vexlite/codegen/emit_reductions.hpp>
#include <vexlite/runtime/launcher.hpp>

namespace vexlite::detail {

class statement_kernels {
public:
    explicit statement_kernels(bound_statement& statement)
        : kernels_(statement, statement.length() - 1, true),
          statement_(statement),
          context_(statement.context),
          has_scalars_(has_final_frame(statement.nodes)),
          reductions_(has_scalars_ ? reduction_count(statement.nodes) : 0),
          loop_(has_scalars_ ? context_.tuned.reduction : context_.tuned.elementwise) {}

    void run() {
        if (statement_.size == 0 && !has_scalars_) return;
        choose_shape();
        kernels_.fit([&] { evaluate(); });
        while (partial_count_ > 1) kernels_.fit([&] { combine(); });
    }

private:
    bool needs_combine() const { return has_scalars_ && !context_.limits().combines_in_last_group; }

    /// Whether an element costs little more than its loads.
    bool is_light() const {
        constexpr int max_nodes = 16;
        return statement_.length() <= max_nodes &&
               std::all_of(statement_.nodes.begin(), statement_.nodes.end(), [](const node& n) {
                   return n.frame == final_frame ||
                          (n.price() <= cost::plain &&
                           (n.kind != node_kind::operation || n.works_on <= type::f32));
               });
    }

    /// A GPU's work-item that loads nothing, as for random numbers, spreads the cost of its start over
    /// several packs.
    bool only_computes() const {
        return kernels_.is_gpu() && !has_scalars_ && count_costing(statement_, cost::heavy) > 0 &&
               std::none_of(statement_.nodes.begin(), statement_.nodes.end(),
                            [](const node& n) { return n.takes(takes_buffer) && !n.is_target(); });
    }

    void choose_shape() {
        const bool stores_lines = !kernels_.is_gpu() && !has_scalars_ && has_many_targets(statement_.nodes);
        // Unrolled, they would take so many registers that a GPU's groups no longer all run at once.
        const bool has_many_sums = kernels_.is_gpu() && reductions_ > 3;
        shape_ = {.width = pack_width(context_, statement_.nodes, stores_lines),
                  .unroll = stores_lines || has_many_sums ? 1 : loop_.unroll,
                  .streams_results = true};
        // Packs that are put together from single elements would not coalesce on a GPU.
        if (kernels_.is_gpu() && !trace_alignment(statement_, shape_)) {
            shape_.width = 1;
            shape_.unroll = single_unroll(statement_);
        }
        shape_.unroll = std::min(shape_.unroll, max_unroll(statement_));
        max_iterations_ =
            std::min(only_computes() ? 16 : loop_.max_iterations, context_.limits().max_iterations);
        if (needs_whole_loop_budget(statement_)) max_iterations_ = shape_.width = shape_.unroll = 1;
    }

    void begin() {
        const std::size_t fitting =
            context_.device.facts().local_memory / (std::max(reductions_, 1) * partial_state_bytes);
        shape_.group_size = std::bit_floor(std::clamp<std::size_t>(
            reductions_ > 0 ? fitting : no_limit, 1, std::min(loop_.group_size, kernels_.group_limit())));
        kernel_inputs& inputs = kernels_.begin(shape_).define("VX_IS_ONE_ITERATION", max_iterations_ == 1);
        if (has_scalars_ && !needs_combine()) inputs.write(nvidia_arrival);
    }

    std::uint64_t groups_per_unit() const {
        if (only_computes()) return 16;
        // The sums of narrow elements have more lanes, whose registers leave a GPU room for fewer groups.
        return kernels_.is_gpu() && shape_.width > 4 ? divide_up(3 * loop_.groups_per_unit, 4)
                                                     : loop_.groups_per_unit;
    }

    /// With enough groups to fill the device, within the bounds on a work-item's iterations.
    void evaluate() {
        begin();
        const std::uint64_t all = std::max<std::uint64_t>(
            divide_up(statement_.size / shape_.width, shape_.group_size * shape_.unroll), 1);
        const std::uint64_t filling =
            divide_up(all, groups_per_unit() * context_.device.facts().compute_units);
        const std::uint64_t least =
            loop_.min_iterations * (loop_.light_factor > 1 && is_light() ? loop_.light_factor : 1);
        const std::uint64_t iterations = std::min<std::uint64_t>(std::max(filling, least), max_iterations_);
        const std::uint64_t groups = divide_up(all, iterations);
        if (!has_scalars_)
            return kernels_.launch("evaluate", groups * shape_.group_size,
                                   {statement_.size, iterations, groups});
        // Each round of combining leaves at most half, rounded up, so all rounds fit in twice the first.
        if (groups > 1)
            partials_ =
                &context_.memory.borrow(2 * groups + 64, std::max(reductions_, 1) * partial_state_bytes);
        fold("evaluate", statement_.size, iterations, groups, 0);
    }

    void combine() {
        constexpr std::uint64_t iterations = 4096;
        begin();
        fold("combine", partial_count_, iterations, divide_up(partial_count_, iterations * shape_.group_size),
             partials_start_ + partial_count_);
    }

    void fold(std::string_view name, std::uint64_t count, std::uint64_t iterations, std::uint64_t groups,
              std::uint64_t to) {
        const numbered_buffer* arrivals = !needs_combine() && groups > 1 ? &context_.arrivals : nullptr;
        kernels_.launch(name, groups * shape_.group_size,
                        {count, iterations, groups, partials_, partials_start_, to, arrivals});
        partials_start_ = to;
        partial_count_ = needs_combine() ? groups : 0;
    }

    launcher kernels_;
    bound_statement& statement_;
    context_state& context_;
    bool has_scalars_;
    int reductions_;
    const loop_tuning& loop_;
    program_shape shape_;
    std::size_t max_iterations_ = no_limit;
    const numbered_buffer* partials_ = nullptr;
    std::uint64_t partials_start_ = 0;
    std::uint64_t partial_count_ = 0;
};

}  // namespace vexlite::detail
