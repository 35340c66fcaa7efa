#pragma once

// A group's schedule as the numbers that group_text.hpp reads.

#include <algorithm>

#include <vexlite/fft/group_schedule.hpp>
#include <vexlite/fft/pass_numbers.hpp>

namespace vexlite::detail {

VEXLITE_LAZY void define_stage(pass_program<>& out, const group_schedule& schedule, std::size_t s) {
    const group_stage& stage = schedule.stages[s];
    const bool has_twiddles = stage.role == stage_role::butterfly && stage.done > stage.unit;
    out.radices.push_back(stage.radix);
    out.define("RADIX", s, stage.radix);
    out.define("ROLE", s, static_cast<int>(stage.role));
    out.define("DONE", s, stage.done);
    out.define("UNIT", s, stage.unit);
    out.define("BUTTERFLIES", s, stage.butterflies);
    out.define("TURNS", s, schedule.turns(stage));
    out.define("LINES_FASTEST", s, stage.lines_fastest);
    out.define("RESTARTS", s, stage.restarts);
    out.define("TRANSPOSES", s, stage.transposes);
    out.define("BLOCK", s, stage.arrival.block);
    out.define("PADDING", s, stage.arrival.padding);
    out.define("PITCH", s, stage.arrival.pitch);
    out.define("TWIDDLES", s,
               out.tables.add_root_rows(has_twiddles ? stage.radix : 0, stage.done / stage.unit, stage.unit,
                                        stage.done * stage.radix));
}

VEXLITE_LAZY void define_group(pass_program<>& out, const group_schedule& schedule, int max_width) {
    const fft_pass& pass = out.pass;
    const auto access_to = [&](const port& end) {
        port_access access = {.follows_axis = true};
        const bool packs = max_width >= 2 && end.form == port_form::pairs &&
                           end.sequence == port_sequence::plain && end.axis_stride == 1;
        return port_access{.is_aligned = packs && packs_are_aligned(pass, end, access, 2),
                           .pair_is_pack = packs};
    };
    out.loads = access_to(pass.in);
    out.stores = access_to(pass.out);
    out.width = out.loads.pair_is_pack || out.stores.pair_is_pack ? 2 : 1;
    out.group_size = schedule.items;
    out.groups = divide_up(pass.line_count(), schedule.lines);

    const std::size_t last = schedule.stages.size() - 1;
    std::string list = "FIRST(0)";
    for (std::size_t s = 0; s <= last; ++s) {
        define_stage(out, schedule, s);
        list += s < last ? concat(" NEXT(", s, ", ", s + 1, ")") : concat(" LAST(", s, ")");
    }
    out.define("STAGES", list);
    out.define("FIRST_EXCHANGE", last > 0 && schedule.stages[1].restarts ? 2 : 1);
    out.define("LINES", schedule.lines);

    out.define("VALUES", schedule.values_per_item());
    out.define("EXCHANGES_PARTS", schedule.exchanges_parts);
    out.define("LOCAL_SLOTS", std::max<std::uint64_t>(schedule.local_slots, 1));
    if (!pass.has_twiddle()) return;
    out.define("LAST_TWIDDLES", out.tables.add_root_rows(schedule.stages[last].radix, pass.next_length,
                                                         pass.done_length * schedule.stages[last].butterflies,
                                                         pass.twiddle_length()));
}

}  // namespace vexlite::detail
