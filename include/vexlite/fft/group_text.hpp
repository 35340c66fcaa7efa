#pragma once

// The kernel of a pass that a work-group does together.

#include <utility>
#include <vector>

#include <vexlite/fft/group_schedule.hpp>
#include <vexlite/fft/pass_text.hpp>
#include <vexlite/fft/port_text.hpp>

namespace vexlite::detail {

VEXLITE_LAZY class group_emitter {
public:
    group_emitter(pass_text out, const group_schedule& schedule, int max_width)
        : out_(std::move(out)), pass_(out_.pass), schedule_(schedule), max_width_(max_width) {}

    pass_program write() && {
        std::vector<int> used;
        used.reserve(schedule_.stages.size());
        for (const group_stage& stage : schedule_.stages) used.push_back(stage.radix);
        add_vocabulary(out_, lanes::one, used);
        const port_access loads = access_to(pass_.in);
        const port_access stores = access_to(pass_.out);
        port_emitter(out_, loads, stores).write();
        add_line_steps(out_);
        add_kernel();
        const std::uint64_t groups = divide_up(pass_.line_count(), schedule_.lines);
        const int width = loads.pair_is_pack || stores.pair_is_pack ? 2 : 1;
        return {std::move(out_.text), std::move(out_.tables), width, schedule_.items, groups,
                loads.is_aligned,     stores.is_aligned};
    }

private:
    port_access access_to(const port& end) const {
        const bool packs = max_width_ >= 2 && end.form == port_form::pairs && end.axis_stride == 1;
        return {pack_direction::none, packs && packs_are_aligned(pass_, end, pack_direction::along_line, 2),
                packs};
    }

    /// Runs `body` for each of a work-item's butterflies: number `j` of line `l` of the group, in `b[]`.
    void each_butterfly(const group_stage& stage, const std::string& body) {
        const std::uint64_t count = schedule_.lines * stage.butterflies;
        std::string is_idle = count % schedule_.items == 0 ? "" : concat("id >= ", count);
        if (pass_.line_count() % schedule_.lines != 0) {
            is_idle += concat(is_idle.empty() ? "" : " || ", "first_line + l >= ", pass_.line_count(), "u");
        }
        out_.add(R"(    vx_unroll for (uint turn = 0; turn < $turns; ++turn) {
        const uint id = member + turn * VX_GROUP_SIZE;
        const uint l = $line;
        const uint j = $butterfly;
$skip        fft_value* b = v + turn * $radix;
$body    }
)",
                 {{"turns", schedule_.turns(stage)},
                  {"line", stage.lines_fastest ? concat("id % ", schedule_.lines)
                                               : concat("id / ", stage.butterflies)},
                  {"butterfly", stage.lines_fastest ? concat("id / ", schedule_.lines)
                                                    : concat("id % ", stage.butterflies)},
                  {"skip", is_idle.empty() ? "" : concat("        if (", is_idle, ") continue;\n")},
                  {"radix", stage.radix},
                  {"body", body}});
    }

    /// Runs `body` for each value `b[q]` of a butterfly. In a first or last stage it is value `k` of the
    /// line.
    std::string each_value(const group_stage& stage, std::string_view body) const {
        return out_.expand(R"(        vx_unroll for (uint q = 0; q < $radix; ++q) {
            const uint k = j + q * $butterflies;
            $body
        }
)",
                           {{"radix", stage.radix}, {"butterflies", stage.butterflies}, {"body", body}});
    }

    std::string loads(const group_stage& stage) const {
        const std::string_view value = "ENTER(load(ARGUMENTS, first_line + l, k), k)";
        return each_value(stage, pass_.is_bluestein()
                                     ? concat("b[q] = k < ", pass_.length, " ? ", value, " : ZERO;")
                                     : concat("b[q] = ", value, ";"));
    }

    void add_exchange(const group_stage& from, const group_stage& to) {
        const exchange_layout& layout = to.arrival;
        const std::string written =
            concat("exchange[l * ", layout.pitch, " + j / ", from.done, " * ", layout.block + layout.padding,
                   " + j % ", from.done, " + q * ", from.done, "]");
        const std::string position =
            to.untangles ? concat("(q == 0 || j == 0 ? j : vx_guarded_index(", pass_.length, " - j))")
                         : concat("j + j / ", layout.block, " * ", layout.padding, " + q * ",
                                  layout.slot(to.butterflies));
        const std::string read = concat("exchange[l * ", layout.pitch, " + ", position, "]");
        for (const std::string_view part : schedule_.exchanges_parts
                                               ? std::vector<std::string_view>{".lo", ".hi"}
                                               : std::vector<std::string_view>{""}) {
            if (has_exchanged_) out_.add("    barrier(CLK_LOCAL_MEM_FENCE);\n");
            each_butterfly(from, each_value(from, concat(written, " = b[q]", part, ";")));
            // In place, the group's loads must come before its stores.
            out_.add("    barrier(CLK_LOCAL_MEM_FENCE$global);\n",
                     {{"global", has_exchanged_ ? "" : " | CLK_GLOBAL_MEM_FENCE"}});
            each_butterfly(to, each_value(to, concat("b[q]", part, " = ", read, ";")));
            has_exchanged_ = true;
        }
    }

    /// Loading a twiddle costs more than a product, so most are made from the first and every fourth.
    std::string butterfly(const group_stage& stage) {
        std::string call = concat("        fft", stage.radix, "(b);\n");
        if (stage.done == 1 || stage.radix == 1) return call;
        return out_.expand(
            R"(        fft_value w[$radix];
        vx_unroll for (uint q = 1; q < $radix; ++q) {
            w[q] = q > 4 && q % 4 != 0 ? MULTIPLY(w[q - q % 4], w[q % 4]) : TABLE($start + (q - 1) * $done + j % $done);
            b[q] = MULTIPLY(b[q], w[q]);
        }
$call)",
            {{"radix", stage.radix},
             {"start", out_.tables.add_root_rows(stage.radix, stage.done, 1, stage.done * stage.radix)},
             {"done", stage.done},
             {"call", call}});
    }

    /// The twiddle between passes is one factor for the butterfly times one for the value.
    std::string stores(const group_stage& stage) {
        std::string head;
        std::string value = "LEAVE(b[q], k)";
        if (pass_.has_twiddle()) {
            const std::uint64_t n = pass_.twiddle_length();
            head = out_.expand(
                R"(        const vx_index next = next_digit(first_line + l);
        const fft_value turned = twiddle(ARGUMENTS, next * (done_digits(first_line + l) + $j * ${done}u));
)",
                {{"done", pass_.done_length},
                 {"j", stage.butterflies > pass_.length ? concat("(j % ", pass_.length, ")") : "j"}});
            const std::size_t start = out_.tables.add_root_rows(stage.radix, pass_.next_length,
                                                                pass_.done_length * stage.butterflies, n);
            value = concat("MULTIPLY(", value, ", q == 0 ? turned : MULTIPLY(turned, TABLE(", start,
                           " + (q - 1) * ", pass_.next_length, " + next)))");
        }
        const std::string guard = pass_.is_bluestein() ? concat("if (k < ", pass_.length, ") ") : "";
        return head.append(
            each_value(stage, concat(guard, "store(ARGUMENTS, first_line + l, k, ", value, ");")));
    }

    std::string untangled_stores() const {
        return out_.expand(R"(        const vx_index mirror = vx_guarded_index($length - j);
        b[0] = LEAVE(b[0], j);
        b[1] = LEAVE(b[1], j == 0 ? 0 : mirror);
        untangle(ARGUMENTS, j, b);
        store(ARGUMENTS, first_line + l, j, b[0]);
        if (2 * j != $length) store(ARGUMENTS, first_line + l, mirror, b[1]);
)",
                           {{"length", pass_.length}});
    }

    void add_kernel() {
        out_.add("kernel void vx_fixed_group transform(PARAMETERS) {\n");
        if (schedule_.local_slots > 0) {
            out_.add("    local $type exchange[$slots];\n",
                     {{"type", schedule_.exchanges_parts ? "fft_real" : "fft_value"},
                      {"slots", schedule_.local_slots}});
        }
        out_.add(R"(    const uint member = (uint)(vx_get_global_id(0) % VX_GROUP_SIZE);
    const vx_index first_line = (vx_index)(vx_get_global_id(0) / VX_GROUP_SIZE) * $lines;
    fft_value v[$values];
)",
                 {{"lines", schedule_.lines}, {"values", schedule_.values_per_item()}});
        const std::vector<group_stage>& stages = schedule_.stages;
        each_butterfly(stages.front(), loads(stages.front()));
        for (std::size_t s = 0; s < stages.size(); ++s) {
            const group_stage& stage = stages[s];
            if (stage.restarts) {
                each_butterfly(
                    stage, each_value(stage, pass_.is_bluestein()
                                                 ? "b[q] = FILTER(b[q], k);"
                                                 : "b[q] = between(ARGUMENTS, first_line + l, k, b[q]);"));
            } else if (s > 0) {
                add_exchange(stages[s - 1], stage);
            }
            if (stage.radix > 1 && !stage.untangles) each_butterfly(stage, butterfly(stage));
        }
        each_butterfly(stages.back(), pass_.untangles ? untangled_stores() : stores(stages.back()));
        out_.add("}\n");
    }

    pass_text out_;
    const fft_pass& pass_;
    const group_schedule& schedule_;
    int max_width_;
    bool has_exchanged_ = false;
};

}  // namespace vexlite::detail
