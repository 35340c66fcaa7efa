#pragma once

// Choosing between the direct sum and overlap-save, and launching either.

#include <algorithm>
#include <bit>
#include <limits>
#include <memory>

#include <vexlite/convolution/text.hpp>
#include <vexlite/fft/runner.hpp>

namespace vexlite::detail {

/// Overlap-save transforms blocks of `length` samples, of which the last `hop` are kept.
struct block_layout {
    std::uint64_t length = 0, hop = 0;
    /// The complex lines of a row.
    std::uint64_t lines = 0;
    /// In the time of one term of a direct sum, for one row.
    double cost = std::numeric_limits<double>::max();
};

VEXLITE_LAZY block_layout cheapest_blocks(const convolution_sizes& sizes, bool is_real,
                                          std::uint64_t one_pass) {
    block_layout best;
    for (std::uint64_t length = std::bit_ceil(sizes.taps + 1), lines = 0; lines != 1; length *= 2) {
        const std::uint64_t hop = length - sizes.taps + 1;
        lines = divide_up(sizes.count, hop * (is_real ? 2 : 1));
        // Lines shorter than 1,024 go no faster than memory, and a long one takes three passes.
        const double cost = static_cast<double>(lines * length) *
                            static_cast<double>(std::max<std::uint64_t>(std::bit_width(length), 11)) *
                            (is_real ? 2 : 1) * (length > one_pass ? 3 : 1);
        if (cost < best.cost) best = {length, hop, lines, cost};
    }
    return best;
}

VEXLITE_LAZY pass_chain plan_blocks(const convolution_sizes& sizes, const block_layout& blocks, bool is_real,
                                    const fft_limits& limits) {
    const std::uint64_t step = blocks.hop * (is_real ? 2 : 1);
    tensor from = {{.sequence = port_sequence::blocks,
                    .holds_reals = is_real,
                    .stored_length = sizes.length,
                    .lead = sizes.taps - 1 - sizes.first,
                    .hop = blocks.hop,
                    .pitch = blocks.lines * step},
                   {blocks.lines * step, step, 1}};
    tensor to = from;
    to.end.conjugates = true;
    to.end.stored_length = sizes.count;
    to.end.lead = sizes.taps - 1;
    fft_planner planner(limits);
    planner.add_filtering({sizes.rows, blocks.lines, blocks.length}, 2, from, to);
    return planner.finish();
}

template <class Lazy>
class convolution_stage final : public stage_with<convolution_sizes> {
public:
    using stage_with::stage_with;

    std::string_view name() const override { return "convolve"; }

    std::uint64_t size(std::span<std::uint64_t> operands) const override {
        common_size(operands[0], options.rows * options.length);
        common_size(operands[1], options.taps);
        return options.rows * options.count;
    }

    void run(launcher& kernels) const override {
        // A longer plain sum would lose accuracy. A short job costs more in launches and builds than in
        // terms.
        constexpr std::uint64_t most_terms = 64;
        constexpr double terms_of_a_launch = 1 << 20;
        const bool is_real = !is_complex(kernels.own().result);
        const std::uint64_t terms = std::min(options.length, options.taps);
        const block_layout blocks =
            cheapest_blocks(options, is_real, limits_of(kernels.context, kernels.own().works_on).contiguous);
        const double saving =
            (static_cast<double>(options.count * terms) - blocks.cost) * static_cast<double>(options.rows);
        terms <= most_terms&& saving < terms_of_a_launch ? sum_directly(kernels)
                                                         : overlap_save(kernels, blocks, is_real);
    }

private:
    void sum_directly(launcher& kernels) const {
        const int width = kernels.is_gpu() ? 1 : pack_width(kernels.context, kernels.statement.nodes);
        const std::uint64_t steps =
            kernels.is_gpu() || kernels.context.limits().loop_budget != no_limit ? 4 : 1024;
        const std::uint64_t items = divide_up(options.count, steps * width);
        kernels.begin({.width = width, .results_aligned = false, .operands_aligned = false})
            .define("SUMS_DIRECTLY", 1);
        kernels.launch(
            "convolve", options.rows * items,
            {options.length, options.taps, options.first, options.count, options.rows, items, steps});
    }

    void overlap_save(launcher& kernels, const block_layout& blocks, bool is_real) const {
        const type element = kernels.own().works_on;
        const numbered_buffer& response = kernels.context.memory.borrow(blocks.length, bytes_of(element));
        const digest key = digest() << static_cast<int>(kernels.own().result) << options.rows
                                    << options.length << options.taps << options.first << options.count
                                    << blocks.length;
        const transform_plan plan =
            outlined(kernels.statement, kernels.k, kernels.k, key,
                     [&](const fft_limits& limits) { return plan_blocks(options, blocks, is_real, limits); });
        transform_runner<Lazy>::make_response(
            kernels, {.sequence = port_sequence::taps, .holds_reals = is_real, .stored_length = options.taps},
            blocks.length, plan.passes[0].response_rows, response);
        transform_runner<Lazy>(kernels, plan, &response).run();
    }
};

template <class Lazy>
stage_setting make_stage(const convolution_sizes& sizes) {
    return {std::make_shared<convolution_stage<Lazy>>(sizes)};
}

}  // namespace vexlite::detail
