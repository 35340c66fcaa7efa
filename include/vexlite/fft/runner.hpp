#pragma once

// Running the passes of one transform: where its buffers lie, and which programs it needs.

#include <algorithm>
#include <complex>
#include <functional>
#include <utility>
#include <vector>

#include <vexlite/fft/pass_builder.hpp>
#include <vexlite/fft/pass_text.hpp>
#include <vexlite/runtime/launcher.hpp>

namespace vexlite::detail {

/// What running a pass needs to know of it. Planning is slow, so the cache keeps these.
struct pass_outline {
    int source, sink;
    std::uint64_t sink_size;
    bool keeps_positions, stores_plainly;
    /// Those of its port with a chirp, if it has one.
    std::uint64_t chirp_length, padded_length;
    std::uint64_t response_rows;
};

/// One transform of a statement, or two that share a pass.
struct transform_plan {
    /// Of all that the passes depend on.
    digest key;
    std::vector<pass_outline> passes;
    /// The transform whose input it reads: its own node, or the one before it in a shared pass.
    int first_node;
    /// Called again only for a build.
    std::function<pass_chain(const fft_limits&)> plan;
    bool has_gaps = false;
};

VEXLITE_LAZY transform_plan outlined(bound_statement& statement, int k, int first_node, const digest& key,
                                     std::function<pass_chain(const fft_limits&)> plan) {
    const auto outline = [&] {
        const pass_chain chain = best_chain(statement.context, statement.nodes[k].works_on, plan);
        cache_entry entry;
        for (const fft_pass& pass : chain.passes) {
            const port& chirped = pass.in.chirp_length > 0 ? pass.in : pass.out;
            entry.note(pass_outline{pass.in.buffer, pass.out.buffer,
                                    pass.out.buffer == outside ? 0 : chain.buffer_sizes[pass.out.buffer],
                                    pass.keeps_positions(), pass.out.is_plain(), chirped.chirp_length,
                                    chirped.padded_length, pass.response_rows});
        }
        return entry;
    };
    const cache_entry& entry = statement.context.kernels.find(key, outline);
    return {key, entry.noted<pass_outline>(), first_node, std::move(plan)};
}

template <class Lazy = void>
class transform_runner {
public:
    /// `response` is what a convolution multiplies its spectra by.
    transform_runner(launcher& kernels, const transform_plan& plan, const numbered_buffer* response = nullptr)
        : kernels_(kernels),
          statement_(kernels.statement),
          context_(kernels.context),
          plan_(plan),
          response_(response),
          element_(kernels.own().works_on),
          works_in_output_(plan_.passes.size() > 1 && plan_.passes.back().keeps_positions &&
                           plan_.passes.back().stores_plainly) {}

    /// Gives the stage its result.
    void run() {
        if (plan_.has_gaps && kernels_.stores_targets) kernels_.store_in_scratch();
        stores_targets_ = kernels_.stores_targets;
        if (stores_targets_) protect_input();
        const storage* output =
            statement_.plans[stores_targets_ ? statement_.length() - 1 : kernels_.k].memory;
        constexpr std::complex<double> zero = 0;
        if (plan_.has_gaps) fill_locked(context_, *output, 0, &zero);
        run_into(output->buffer);
    }

    /// Leaves in `response` the spectrum of a sequence that is no operand of the transform.
    static void make_response(launcher& kernels, const port& source, std::uint64_t length, std::uint64_t rows,
                              const numbered_buffer& response) {
        const digest key = digest() << static_cast<int>(kernels.own().works_on)
                                    << static_cast<int>(source.sequence) << source.holds_reals
                                    << source.stored_length << length << rows;
        const transform_plan plan =
            outlined(kernels.statement, kernels.k, kernels.k, key,
                     [&](const fft_limits& limits) { return plan_response(source, length, rows, limits); });
        transform_runner(kernels, plan, &response).run_into(response);
    }

private:
    struct schedule {
        program_shape shape;
        std::uint64_t items;
    };

    void run_into(const numbered_buffer& output) {
        const std::vector<const numbered_buffer*> buffers = place_buffers(output);
        // All are built before any runs, so that a refused build leaves the targets untouched.
        for (std::size_t p = 1; p < plan_.passes.size(); ++p) {
            response_for(plan_.passes[p]);
            kernels_.fit([&] { prepare(p); }, digest(plan_.key) << p);
        }
        for (std::size_t p = 0; p < plan_.passes.size(); ++p) {
            const pass_outline& pass = plan_.passes[p];
            const numbered_buffer* response = response_for(pass);
            const numbered_buffer* sink = pass.sink != outside ? buffers[pass.sink]
                                          : stores_targets_    ? nullptr
                                                               : &output;
            kernels_.fit(
                [&] {
                    const auto [tables, items] = prepare(p);
                    kernels_.launch("transform", items,
                                    {tables[0], tables[1], response,
                                     pass.source == outside ? nullptr : buffers[pass.source], sink});
                },
                digest(plan_.key) << p);
            statement_.has_half_written |= stores_targets_ && sink == &output;
        }
    }

    /// The device makes the filter of a long Bluestein convolution, and the cache keeps it.
    const numbered_buffer* response_for(const pass_outline& pass) {
        if (pass.chirp_length == 0) return response_;
        statement_.is_repeatable = false;
        const std::uint64_t count = pass.padded_length + pass.chirp_length;
        cache_entry& entry = context_.kernels.find(
            digest() << static_cast<int>(element_) << pass.chirp_length << pass.padded_length
                     << pass.response_rows,
            [&] {
                return cache_entry{.tables = {context_.memory.allocate(count, bytes_of(element_))},
                                   .table_bytes = count * bytes_of(element_)};
            });
        if (entry.notes.empty() || context_.commands.is_spoiled(entry.noted<std::uint64_t>().back())) {
            make_response(kernels_, {.sequence = port_sequence::chirp, .stored_length = pass.chirp_length},
                          pass.padded_length, pass.response_rows, entry.tables[0]);
            entry.note(context_.commands.sequence());
        }
        return entry.tables.data();
    }

    /// Decides whether the target can hold the last buffer, and copies input that the only pass would
    /// overwrite.
    void protect_input() {
        const int last = statement_.length() - 1;
        const node& target = statement_.nodes[last];
        const storage& memory = *statement_.plans[last].memory;
        works_in_output_ &= target.first == 0 && target.kind == node_kind::array &&
                            !statement_.plans[last].map && target.result == element_ && memory.is_aligned &&
                            memory.allows(access::kernel_read);
        const auto is_own = [&](int frame) { return frame == kernels_.k || frame == plan_.first_node; };
        for (int k = 0; k < last; ++k) {
            if (!meets_target(statement_, k, false)) continue;
            const int reader = stage_around(statement_, k);
            if (reader < 0) works_in_output_ = false;
            const bool is_read_in_place = plan_.passes[0].keeps_positions &&
                                          is_own(statement_.nodes[k].frame) &&
                                          !meets_target(statement_, k, true);
            if (!is_own(reader) || is_read_in_place) continue;
            works_in_output_ = false;
            // With more passes, the first has read everything before the last writes.
            if (plan_.passes.size() == 1) snapshot(statement_, k);
        }
    }

    /// Successive buffers take turns in two pieces of scratch.
    std::vector<const numbered_buffer*> place_buffers(const numbered_buffer& output) {
        std::vector<const numbered_buffer*> buffers(plan_.passes.back().source + 1, &output);
        const int in_scratch = static_cast<int>(buffers.size()) - (works_in_output_ ? 1 : 0);
        for (int parity = 0; parity < std::min(in_scratch, 2); ++parity) {
            std::uint64_t size = 0;
            for (const pass_outline& pass : plan_.passes)
                size = std::max(size, pass.sink < in_scratch && pass.sink % 2 == parity ? pass.sink_size : 0);
            const numbered_buffer& scratch = context_.memory.borrow(size, bytes_of(element_));
            for (int b = parity; b < in_scratch; b += 2) buffers[b] = &scratch;
        }
        return buffers;
    }

    pass_program<> program_of(std::size_t p, std::size_t group_limit, bool with_tables) {
        if (chain_.passes.empty()) chain_ = best_chain(context_, element_, plan_.plan);
        return program_for(context_, chain_.passes[p], element_, group_limit, with_tables);
    }

    /// The numbers, and the parts of the constant text that they call for.
    std::string text_of(pass_program<> program, std::size_t p) const {
        const fft_pass& pass = program.pass;
        const int in_target = stores_targets_ && works_in_output_ ? plan_.passes.back().source : outside - 1;
        program.define("IN_IS_OUTSIDE", pass.in.buffer == outside);
        program.define("OUT_IS_TARGETS", pass.out.buffer == outside && stores_targets_);
        program.define("SOURCE_IS_TARGET", pass.in.buffer == in_target);
        program.define("SINK_IS_TARGET", pass.out.buffer == in_target);
        // What the pass before wrote last is still in the cache.
        program.define("GOES_BACKWARDS", p % 2);
        const port_sequence sequence = std::max(pass.in.sequence, pass.out.sequence);
        const auto is_used = [&](const pass_part& part) {
            switch (part.needed_for) {
                case pass_part::use::cosines: return is_cosine(sequence);
                case pass_part::use::filtering: return sequence >= port_sequence::blocks;
                case pass_part::use::radix:
                    return std::count(program.radices.begin(), program.radices.end(), part.radix) > 0;
                case pass_part::use::groups: return !program.is_in_lanes;
                case pass_part::use::lanes: return program.is_in_lanes;
                default: return true;
            }
        };
        for (const pass_part& part : pass_parts<Lazy>::all) program.macros += is_used(part) ? part.text : "";
        return std::move(program.macros);
    }

    /// The tables and the schedule of a pass, which all statements share.
    cache_entry schedule_pass(std::size_t p, std::size_t group_limit) {
        const pass_program program = program_of(p, group_limit, true);
        const pass_tables<>& tables = program.tables;
        const auto upload = [&](const void* data, std::size_t count, std::size_t bytes) {
            return count == 0 ? context_.commands.unused_buffer()
                              : context_.memory.allocate(count, bytes, data);
        };
        cache_entry entry = {
            .tables = {upload(tables.data(), tables.size(), bytes_of(element_)),
                       upload(tables.indices().data(), tables.indices().size(), sizeof(std::uint32_t))},
            .table_bytes = tables.size() * bytes_of(element_)};
        const fft_pass& pass = program.pass;
        // Padding and overlap make the positions of a pass outnumber its operand's elements.
        const bool has_long_buffer =
            pass.line_count() * pass.length * (pass.in.holds_reals ? 2 : 1) >= short_index_limit ||
            std::any_of(plan_.passes.begin(), plan_.passes.end(),
                        [](const pass_outline& each) { return each.sink_size >= short_index_limit; });
        entry.note(schedule{
            {.width = program.width,
             .group_size = program.group_size,
             .long_indices = has_long_buffer || gains_by_long_indices(context_, pass, element_),
             .results_aligned = program.stores.is_aligned,
             .operands_aligned =
                 program.loads.is_aligned && (!pass.has_expression_between || program.stores.is_aligned),
             .streams_results = program.stores.direction == pack_direction::along_line,
             .streams_operands = program.loads.direction == pack_direction::along_line,
             .fixes_maps = true},
            program.groups * program.group_size});
        return entry;
    }

    /// Builds pass `p`, and returns its tables and its work-items.
    std::pair<std::span<const numbered_buffer>, std::uint64_t> prepare(std::size_t p) {
        const std::size_t group_limit = std::min(fft_group_limit(context_), kernels_.group_limit());
        const digest key = digest(plan_.key) << p << group_limit;
        const cache_entry& shared = context_.kernels.find(key, [&] { return schedule_pass(p, group_limit); });
        const schedule scheduled = shared.noted<schedule>()[0];
        kernel_inputs& inputs = kernels_.begin(scheduled.shape);
        inputs.key << key << works_in_output_ << stores_targets_;
        write_fetches(inputs.write("#define VX_FETCH_INPUT(i)"), statement_, plan_.first_node, false);
        write_fetches(inputs.write("#define VX_FETCH_TARGETS(i)"), statement_, main_frame, false);
        kernels_.build([&] { return text_of(program_of(p, group_limit, false), p); });
        return {shared.tables, scheduled.items};
    }

    launcher& kernels_;
    bound_statement& statement_;
    context_state& context_;
    const transform_plan& plan_;
    const numbered_buffer* response_;
    type element_;
    /// Whether the last buffer is the transform's own output.
    bool works_in_output_;
    bool stores_targets_ = false;
    pass_chain chain_;
};

}  // namespace vexlite::detail
