#pragma once

// The kernel of a pass that each work-item does alone, as suits a CPU: neighbouring lines lie side by side
// in SIMD lanes, in a private array that stays in the cache. Stages go depth first and in place, which
// leaves the spectrum in digit-reversed order; a second transform starts from that order and undoes it.

#include <algorithm>
#include <bit>
#include <utility>
#include <vector>

#include <vexlite/fft/factors.hpp>
#include <vexlite/fft/lane_transfers.hpp>
#include <vexlite/fft/pass_text.hpp>
#include <vexlite/fft/port_text.hpp>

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

VEXLITE_LAZY class lane_emitter {
public:
    lane_emitter(pass_text out, const lane_budget& budget)
        : out_(std::move(out)),
          pass_(out_.pass),
          width_(budget.width),
          radices_(choose_radices(pass_.work_length, budget.largest_radix)),
          loads_(access_to(pass_.in)),
          stores_(access_to(pass_.out)) {
        const bool is_across = loads_.direction == pack_direction::across_lines ||
                               stores_.direction == pack_direction::across_lines;
        run_ = is_across ? pass_.dimensions[0].extent : pass_.line_count();
        // Short lines are bundled so that starting a work-item does not dominate.
        const std::uint64_t for_runs =
            is_across ? std::min(budget.strided_packs * pass_.work_length, budget.strided_values) : 0;
        packs_ = std::bit_floor(std::max(budget.least_values, for_runs) / pass_.work_length);
        packs_ = std::clamp<std::uint64_t>(packs_, 1, divide_up(run_, width_));

        // Blocks a multiple of the page size apart would all fall into one set of the cache.
        spans_.assign(radices_.size() + 1, 1);
        for (std::size_t s = radices_.size(); s-- > 0;) {
            spans_[s] = spans_[s + 1] * radices_[s];
            if (spans_[s] % 16 == 0) ++spans_[s];
        }
    }

    pass_program write() && {
        add_vocabulary(out_, lanes::pack, radices_);
        port_emitter(out_, loads_, stores_).write();
        add_line_steps(out_);
        if (loads_.direction == pack_direction::along_line ||
            stores_.direction == pack_direction::along_line) {
            add_lane_transpose(out_, width_);
        }
        add_slot_table();
        add_kernel();
        const std::uint64_t items = pass_.line_count() / run_ * bundles_per_run();
        return {std::move(out_.text), std::move(out_.tables), width_, 1, items,
                loads_.is_aligned,    stores_.is_aligned};
    }

private:
    port_access access_to(const port& end) const {
        const pack_direction direction = direction_of(pass_, end, width_);
        return {.direction = direction,
                .is_aligned =
                    direction != pack_direction::none && packs_are_aligned(pass_, end, direction, width_),
                .fetches_early = direction == pack_direction::across_lines && end.is_plain()};
    }

    std::uint64_t bundles_per_run() const { return divide_up(run_, packs_ * width_); }

    /// NATURAL(k) is the slot of sample k, and SPECTRAL(k) that of frequency k after the first transform.
    void add_slot_table() {
        const std::uint64_t length = pass_.work_length;
        std::vector<std::uint32_t> slots(2 * length + 2);
        for (std::uint64_t k = 0; k < length; ++k) {
            std::uint64_t low_first = k;
            std::uint64_t below = length;
            for (std::size_t s = 0; s < radices_.size(); ++s) {
                below /= radices_[s];
                slots[k] += static_cast<std::uint32_t>(k / below % radices_[s] * spans_[s + 1]);
                slots[length + 1 + k] += static_cast<std::uint32_t>(low_first % radices_[s] * spans_[s + 1]);
                low_first /= radices_[s];
            }
        }
        // A half spectrum has one value more.
        slots[length] = slots[2 * length + 1] = static_cast<std::uint32_t>(spans_[0]);
        out_.tables.set_indices(std::move(slots));
        out_.add("#define NATURAL(k) order[k]\n#define SPECTRAL(k) order[$start + (k)]\n#define RESULT "
                 "$result\n\n",
                 {{"start", length + 1}, {"result", pass_.transforms_twice() ? "NATURAL" : "SPECTRAL"}});
    }

    void add_transfer(std::string_view function, const port_access& access, std::uint64_t count, bool gets,
                      bool puts) {
        // The hardware's prefetcher loses the trail at each step along a strided line.
        constexpr std::uint64_t packs_in_flight = 48;
        const std::uint64_t lead =
            access.fetches_early && gets != puts ? divide_up(packs_in_flight, packs_) : 0;
        add_lane_transfer(out_, {function, access.direction, count, gets, puts, lead}, width_, run_);
    }

    void define_access(std::string_view order, std::string_view get, std::string_view put) {
        out_.add(R"(#undef SLOT
#undef GET
#undef PUT
#define SLOT(k) work[pack][$order(k)]
#define GET(k) $get
#define PUT(k, z) SLOT(k) = $put
)",
                 {{"order", order}, {"get", get}, {"put", put}});
    }

    /// Stage `s` on the block at `block<s>`, and the later stages on each of its parts.
    std::string stages_from(std::size_t s, bool from_spectral_order) {
        if (s == radices_.size()) return {};
        std::uint64_t part = pass_.work_length;
        for (std::size_t earlier = 0; earlier <= s; ++earlier) part /= radices_[earlier];
        if (twiddle_starts_.size() == s) {
            twiddle_starts_.push_back(out_.tables.size());
            for (std::uint64_t j = 0; j < part; ++j)
                out_.tables.add_roots(radices_[s], j, part * radices_[s]);
        }
        const std::string twiddles = part == 1 ? ""
                                               : "    vx_unroll for (uint q = 1; q < $radix; ++q) b[q] = "
                                                 "MULTIPLY(b[q], SPREAD(TABLE($start + j * $radix + q)));\n";
        constexpr std::string_view own = R"(for (uint j = 0; j < $part; ++j) {
    fft_value* column = block$s + $slot;
    fft_value b[$radix];
    vx_unroll for (uint q = 0; q < $radix; ++q) b[q] = column[q * $span];
$before    fft$radix(b);
$after    vx_unroll for (uint q = 0; q < $radix; ++q) column[q * $span] = b[q];
}
)";
        const std::string inner = part == 1
                                      ? ""
                                      : concat("for (uint part$s = 0; part$s < $radix; ++part$s) {\n"
                                               "    fft_value* block$next = block$s + part$s * $span;\n",
                                               indented(stages_from(s + 1, from_spectral_order)), "}\n");
        return out_.expand(from_spectral_order ? concat(inner, own) : concat(own, inner),
                           {{"before", from_spectral_order ? twiddles : ""},
                            {"after", from_spectral_order ? "" : twiddles},
                            {"slot", spans_[s + 1] <= part + 1 ? "j" : "NATURAL(j)"},
                            {"s", s},
                            {"next", s + 1},
                            {"part", part},
                            {"radix", radices_[s]},
                            {"span", spans_[s + 1]},
                            {"start", twiddle_starts_[s]}});
    }

    static std::string indented(std::string_view lines) {
        std::string text;
        for (std::size_t end = lines.find('\n'); end != std::string_view::npos; end = lines.find('\n')) {
            text += concat("    ", lines.substr(0, end + 1));
            lines.remove_prefix(end + 1);
        }
        return text;
    }

    void for_each_pack(const std::string& body) {
        out_.add("    for (uint pack = 0; pack < packs; ++pack) {\n        fft_value* block0 = "
                 "work[pack];\n$body    }\n",
                 {{"body", indented(indented(body))}});
    }

    /// The twiddle between passes differs in each lane, so it is a product from two short tables of packs.
    void add_twiddles() {
        const std::uint64_t fine = std::uint64_t{1} << (std::bit_width(pass_.length) / 2);
        out_.add(R"(    fft_value turns[$packs][$fine + $coarse];
    for (uint pack = 0; pack < packs; ++pack) {
        for (uint t = 0; t < $fine + $coarse; ++t) {
            vx_$complex singles[VX_WIDTH];
            for (uint lane = 0; lane < VX_WIDTH; ++lane) {
                const vx_index line = first_line + LINE(lane);
                const vx_index done = t < $fine ? t * ${done}u + done_digits(line) : (t - $fine) * $fine * ${done}u;
                singles[lane] = twiddle(ARGUMENTS, next_digit(line) * done);
            }
            turns[pack][t] = vx_lanes_${complex}n(SINGLE);
        }
    }
#define TWIDDLE(z, k) MULTIPLY(z, MULTIPLY(turns[pack][(k) % $fine], turns[pack][$fine + (k) / $fine]))
)",
                 {{"packs", packs_},
                  {"fine", fine},
                  {"coarse", divide_up(pass_.length, fine)},
                  {"done", pass_.done_length}});
    }

    void add_transforms() {
        const std::initializer_list<placeholder> lengths = {{"length", pass_.length},
                                                            {"padded", pass_.work_length}};
        if (pass_.is_bluestein()) {
            for_each_pack(concat(
                out_.expand("for (uint k = $length; k < $padded; ++k) block0[NATURAL(k)] = ZERO;\n", lengths),
                stages_from(0, false),
                out_.expand("for (uint k = 0; k < $padded; ++k) block0[SPECTRAL(k)] = "
                            "FILTER(block0[SPECTRAL(k)], k);\n",
                            lengths),
                stages_from(0, true)));
        } else {
            for_each_pack(stages_from(0, false));
        }
        if (pass_.has_expression_between) {
            define_access("SPECTRAL", "SLOT(k)", "z");
            add_transfer("between", stores_, pass_.length, true, true);
            for_each_pack(stages_from(0, true));
        }
        if (!pass_.untangles) return;
        for_each_pack(out_.expand(R"(for (uint k = 0; 2 * k <= $length; ++k) {
    const uint mirror = k == 0 ? 0 : $length - k;
    fft_value b[2];
    b[0] = LEAVE(block0[RESULT(k)], k);
    b[1] = LEAVE(block0[RESULT(mirror)], mirror);
    untangle(ARGUMENTS, k, b);
    block0[RESULT($length - k)] = b[1];
    block0[RESULT(k)] = b[0];
}
)",
                                  lengths));
    }

    void add_kernel() {
        out_.add(R"(#undef SINGLE
#define SINGLE(lane) singles[0x##lane]
#define TO_SINGLE(lane) SINGLE(lane) = vx_lane_${complex}n(z, lane);
// Lanes past the last line repeat it.
#define LINE(lane) (pack * VX_WIDTH + (lane) < lines ? pack * VX_WIDTH + (lane) : lines - 1)

kernel void vx_fixed_group transform(PARAMETERS) {
    const vx_index item = (vx_index)vx_get_global_id(0);
    const vx_index within_run = item % ${bundles}u * $lines;
    const vx_index first_line = item / ${bundles}u * ${run}u + within_run;
    const uint lines = $count;
    const uint packs = (lines + VX_WIDTH - 1) / VX_WIDTH;
    fft_value work[$packs][$pitch];
)",
                 {{"bundles", bundles_per_run()},
                  {"lines", packs_ * width_},
                  {"run", run_},
                  {"count", run_ % (packs_ * width_) == 0
                                ? concat(packs_ * width_)
                                : concat("within_run + ", packs_ * width_, " <= ", run_, "u ? ",
                                         packs_ * width_, " : ", run_ % (packs_ * width_))},
                  {"packs", packs_},
                  {"pitch", spans_[0] + 2}});
        define_access("NATURAL", "", "ENTER(z, k)");
        add_transfer("load", loads_, pass_.length, false, true);
        add_transforms();
        const std::string_view result = pass_.untangles ? "SLOT(k)" : "LEAVE(SLOT(k), k)";
        if (pass_.has_twiddle()) add_twiddles();
        define_access("RESULT", pass_.has_twiddle() ? concat("TWIDDLE(", result, ", k)") : concat(result),
                      "");
        add_transfer("store", stores_, pass_.output_count(), true, false);
        out_.add("}\n");
    }

    pass_text out_;
    const fft_pass& pass_;
    int width_;
    std::vector<int> radices_;
    port_access loads_;
    port_access stores_;
    /// The lines that lie in a row; no work-item takes lines from two rows.
    std::uint64_t run_ = 1;
    std::uint64_t packs_ = 1;
    /// The slots of a block of each stage.
    extents spans_;
    std::vector<std::size_t> twiddle_starts_;
};

}  // namespace vexlite::detail
