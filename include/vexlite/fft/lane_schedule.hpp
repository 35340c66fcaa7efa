#pragma once

// How each work-item does a pass alone, as suits a CPU: neighbouring lines lie side by side in SIMD lanes, in
// a private array that stays in the cache. Stages go depth first and in place, which leaves the spectrum in
// digit-reversed order; a second transform starts from that order and undoes it.

#include <algorithm>
#include <bit>
#include <utility>
#include <vector>

#include <vexlite/fft/factors.hpp>
#include <vexlite/fft/pass_numbers.hpp>

namespace vexlite::detail {

struct lane_budget {
    int width;
    int largest_radix;
    /// The packs of neighbouring strided lines that a work-item should take.
    std::uint64_t strided_packs;
    /// The packs of values that it should hold at least, and may hold of strided lines.
    std::uint64_t least_values;
    std::uint64_t strided_values;
};

VEXLITE_LAZY port_access lane_access(const fft_pass& pass, const port& end, int width) {
    using enum port_sequence;
    const auto lanes = static_cast<std::uint64_t>(width);
    const bool has_packs_on_axis = end.form != port_form::half &&
                                   (end.sequence == plain || end.sequence == folded ||
                                    end.sequence == blocks || (end.sequence == even_odd && &end == &pass.in));
    port_access access;
    const line_dimension fastest = pass.dimensions.empty() ? line_dimension{} : pass.dimensions[0];
    if (width == 1) return access;
    if (pass.stride_of(fastest, end) == 1 && fastest.extent >= lanes &&
        (fastest.is_on_axis ? has_packs_on_axis : end.sequence < blocks)) {
        access = {pack_direction::across_lines, fastest.is_on_axis};
    } else if (has_packs_on_axis && end.step * end.axis_stride == 1 && pass.length >= lanes) {
        access = {pack_direction::along_line, true};
    }
    access.is_aligned =
        access.direction != pack_direction::none && packs_are_aligned(pass, end, access, width);
    return access;
}

VEXLITE_LAZY class lane_schedule {
public:
    lane_schedule(pass_program<>& out, const lane_budget& budget) : out_(out), pass_(out.pass) {
        out.is_in_lanes = true;
        out.width = budget.width;
        out.radices = radices_of(pass_, budget.largest_radix);
        out.loads = lane_access(pass_, pass_.in, out.width);
        out.stores = lane_access(pass_, pass_.out, out.width);
        const bool is_across = out.loads.direction == pack_direction::across_lines ||
                               out.stores.direction == pack_direction::across_lines;
        run_ = is_across ? pass_.dimensions[0].extent : pass_.line_count();
        // Short lines are bundled so that starting a work-item does not dominate.
        const std::uint64_t for_runs =
            is_across ? std::min(budget.strided_packs * pass_.work_length, budget.strided_values) : 0;
        packs_ = std::bit_floor(std::max(budget.least_values, for_runs) / pass_.work_length);
        packs_ = std::clamp<std::uint64_t>(packs_, 1, divide_up(run_, out.width));

        // Blocks a multiple of the page size apart would all fall into one set of the cache.
        spans_.assign(out.radices.size() + 1, 1);
        for (std::size_t s = out.radices.size(); s-- > 0;) {
            spans_[s] = spans_[s + 1] * out.radices[s];
            if (spans_[s] % 16 == 0) ++spans_[s];
        }
    }

    void define() {
        const std::uint64_t bundles = divide_up(run_, packs_ * out_.width);
        const std::uint64_t fine = std::uint64_t{1} << (std::bit_width(pass_.length) / 2);
        out_.groups = pass_.line_count() / run_ * bundles;
        out_.define("BUNDLES", concat(bundles, "u"));
        out_.define("RUN", concat(run_, "u"));
        out_.define("LINES", packs_ * out_.width);
        out_.define("PACKS", packs_);
        out_.define("PITCH", spans_[0] + 2);
        out_.define("FINE", fine);
        out_.define("COARSE", divide_up(pass_.length + (pass_.untangles ? 1 : 0), fine));
        out_.define("RESPONSE_LANE_STEP", response_lane_step());
        // The hardware's prefetcher loses the trail at each step along a strided line.
        constexpr std::uint64_t packs_in_flight = 48;
        out_.define("IN_FETCH_LEAD", pass_.in.is_plain() ? divide_up(packs_in_flight, packs_) : 0);
        out_.define("OUT_FETCH_LEAD", pass_.out.is_plain() ? divide_up(packs_in_flight, packs_) : 0);
        define_stages();
        add_slot_table();
    }

private:
    /// Above 1, each lane looks up its own value.
    std::uint64_t response_lane_step() const {
        if (pass_.response_step == 1 && pass_.response_rows == 1) return 0;
        const line_dimension& fastest = pass_.dimensions[0];
        const bool packs_stay_in_row =
            fastest.extent % out_.width == 0 || (run_ == fastest.extent && fastest.response_weight == 0);
        return packs_stay_in_row ? fastest.response_weight : 2;
    }

    void define_stages() {
        const std::size_t count = out_.radices.size();
        const std::uint64_t columns = pass_.work_length / pass_.plane_rows;
        std::uint64_t part = pass_.work_length;
        std::string list;
        for (std::size_t s = 0; s < count; ++s) {
            const int radix = out_.radices[s];
            part /= radix;
            list += concat(" X(", s, ", ", s + 1, ", ", count - 1 - s, ")");
            out_.define("RADIX", s, radix);
            out_.define("PART", s, part);
            out_.define("SPAN", s, spans_[s + 1]);
            out_.define("TWIDDLES", s, out_.tables.size());
            // A plane's first stages go down its columns, which share their twiddles.
            for (std::uint64_t j = 0; j < part; ++j)
                out_.tables.add_roots(radix, part >= columns ? j / columns * columns : j, part * radix);
        }
        out_.define("STAGES(X)", list);
    }

    void add_slot_table() {
        const std::uint64_t length = pass_.work_length, columns = length / pass_.plane_rows;
        std::vector<std::uint32_t> slots(2 * length + 2);
        for (std::uint64_t k = 0; k < length; ++k) {
            std::uint64_t low_first = k % columns * pass_.plane_rows + k / columns;
            std::uint64_t below = length;
            for (std::size_t s = 0; s < out_.radices.size(); ++s) {
                const int radix = out_.radices[s];
                below /= radix;
                slots[k] += static_cast<std::uint32_t>(k / below % radix * spans_[s + 1]);
                slots[length + 1 + k] += static_cast<std::uint32_t>(low_first % radix * spans_[s + 1]);
                low_first /= radix;
            }
        }
        // A half spectrum has one value more.
        slots[length] = slots[2 * length + 1] = static_cast<std::uint32_t>(spans_[0]);
        out_.tables.set_indices(std::move(slots));
    }

    pass_program<>& out_;
    const fft_pass& pass_;
    /// The lines that lie in a row; no work-item takes lines from two rows.
    std::uint64_t run_ = 1;
    std::uint64_t packs_ = 1;
    /// The slots of a block of each stage.
    extents spans_;
};

}  // namespace vexlite::detail
