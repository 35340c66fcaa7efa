#pragma once

// Running the passes of one transform: where its buffers lie, and which programs it needs.

#include <algorithm>
#include <any>
#include <complex>
#include <utility>
#include <vector>

#include <vexlite/fft/pass_builder.hpp>
#include <vexlite/runtime/launcher.hpp>

namespace vexlite::detail {

/// What running a pass needs to know of it. Planning is slow, so the cache keeps these.
struct pass_outline {
    int source, sink;
    std::uint64_t sink_size;
    bool keeps_positions;
};

/// One transform of a statement, or two that share a pass.
struct transform_plan {
    /// Of all that the passes depend on.
    digest key;
    std::vector<pass_outline> passes;
    /// The transform whose input it reads: its own node, or the one before it in a shared pass.
    int first_node;
    bool has_gaps = false;
};

VEXLITE_LAZY fft_geometry geometry_of(const bound_statement& statement, int k) {
    const fft_call& call = static_cast<const stage_with<fft_call>&>(*statement.bindings[k].request).options;
    return make_geometry(call.kind, call.options, statement.operand_size(k));
}

/// Has no passes if `first_node` is another transform, with which no pass can be shared.
VEXLITE_LAZY pass_chain chain_of(const bound_statement& statement, int k, int first_node) {
    const fft_limits limits = limits_of(statement.context, statement.nodes[k].works_on);
    if (first_node == k) return plan_passes(geometry_of(statement, k), limits);
    return plan_both(geometry_of(statement, first_node), geometry_of(statement, k), limits)
        .value_or(pass_chain{});
}

VEXLITE_LAZY class transform_runner {
public:
    transform_runner(launcher& kernels, const butterfly_texts& butterflies)
        : kernels_(kernels),
          statement_(kernels.statement),
          context_(kernels.context),
          plan_(std::any_cast<const transform_plan&>(statement_.plans[kernels.k].notes)),
          butterflies_(butterflies),
          element_(kernels.own().works_on),
          works_in_output_(plan_.passes.size() > 1 && plan_.passes.back().keeps_positions) {}

    void run() {
        if (plan_.has_gaps && kernels_.stores_targets) kernels_.store_in_scratch();
        if (kernels_.stores_targets) protect_input();
        const storage* output =
            statement_.plans[kernels_.stores_targets ? statement_.length() - 1 : kernels_.k].memory;
        constexpr std::complex<double> zero = 0;
        if (plan_.has_gaps) fill_locked(context_, *output, 0, &zero);
        const std::vector<const numbered_buffer*> buffers = place_buffers(output->buffer);

        // All are built before any runs, so that a refused build leaves the targets untouched.
        for (std::size_t p = 1; p < plan_.passes.size(); ++p)
            kernels_.fit([&] { prepare(p); }, digest(plan_.key) << p);
        for (std::size_t p = 0; p < plan_.passes.size(); ++p) {
            const pass_outline& pass = plan_.passes[p];
            const numbered_buffer* sink = pass.sink != outside      ? buffers[pass.sink]
                                          : kernels_.stores_targets ? nullptr
                                                                    : &output->buffer;
            kernels_.fit(
                [&] {
                    const auto [tables, items] = prepare(p);
                    kernels_.launch("transform", items,
                                    {tables[0], tables[1],
                                     pass.source == outside ? nullptr : buffers[pass.source], sink});
                },
                digest(plan_.key) << p);
        }
    }

private:
    struct schedule {
        program_shape shape;
        std::uint64_t items;
    };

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

    pass_program write(std::size_t p, std::size_t group_limit, bool with_tables) {
        if (chain_.passes.empty()) chain_ = chain_of(statement_, kernels_.k, plan_.first_node);
        const fft_pass& pass = chain_.passes[p];
        pass_binding binding = {element_, concat("frame", plan_.first_node), concat("fused", kernels_.k),
                                kernels_.stores_targets};
        // One pointer for the target's memory keeps `restrict` true.
        if (kernels_.stores_targets && works_in_output_) {
            const std::string target = concat("VX_BUFFER_", statement_.length() - 1);
            if (pass.in.buffer == plan_.passes.back().source) binding.source = target;
            if (pass.out.buffer == plan_.passes.back().source) binding.sink = target;
        }
        return write_pass(context_, {pass, binding, butterflies_, pass_tables(element_, !with_tables)},
                          group_limit);
    }

    /// The tables and the schedule of a pass, which all statements share.
    cache_entry schedule_pass(std::size_t p, std::size_t group_limit) {
        const pass_program program = write(p, group_limit, true);
        const pass_tables<>& tables = program.tables;
        const auto upload = [&](const void* data, std::size_t count, std::size_t bytes) {
            return count == 0 ? context_.commands.unused_buffer()
                              : context_.memory.allocate(count, bytes, data);
        };
        cache_entry entry = {
            .tables = {upload(tables.data(), tables.size(), bytes_of(element_)),
                       upload(tables.indices().data(), tables.indices().size(), sizeof(std::uint32_t))},
            .table_bytes = tables.size() * bytes_of(element_)};
        const bool has_long_buffer =
            std::any_of(plan_.passes.begin(), plan_.passes.end(),
                        [](const pass_outline& each) { return each.sink_size >= short_index_limit; });
        entry.note(schedule{
            {.width = program.width,
             .group_size = program.group_size,
             .long_indices = has_long_buffer,
             .results_aligned = program.stores_aligned,
             .operands_aligned = program.loads_aligned &&
                                 (!chain_.passes[p].has_expression_between || program.stores_aligned),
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
        inputs.key << key << works_in_output_;
        write_fetches(inputs.write("#define VX_FETCH_INPUT(i)"), statement_, plan_.first_node, false);
        write_fetches(inputs.write("#define VX_FETCH_TARGETS(i)"), statement_, main_frame, false);
        kernels_.build([&] { return write(p, group_limit, false).text; });
        return {shared.tables, scheduled.items};
    }

    launcher& kernels_;
    bound_statement& statement_;
    context_state& context_;
    const transform_plan& plan_;
    const butterfly_texts& butterflies_;
    type element_;
    /// Whether the last buffer is the transform's own output.
    bool works_in_output_;
    /// Planned again only for a build.
    pass_chain chain_;
};

}  // namespace vexlite::detail
