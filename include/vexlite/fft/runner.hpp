#pragma once

// Running the passes of one transform: where its buffers lie, and which builds it needs.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include <vexlite/fft/geometry.hpp>
#include <vexlite/fft/pass_builder.hpp>
#include <vexlite/fft/plan_cache.hpp>
#include <vexlite/runtime/aliasing.hpp>
#include <vexlite/runtime/launch.hpp>

namespace vexlite::detail {

/// One transform of a statement, or two that share a pass.
struct transform_job {
    int node;
    /// The transform whose input it reads: `node` itself, or the one before it in a shared pass.
    int first_node;
    cached_plan* plan;
};

class transform_runner {
public:
    transform_runner(bound_statement& statement, const transform_job& job, const butterfly_texts& butterflies)
        : statement_(statement),
          home_(statement.home),
          job_(job),
          chain_(job.plan->chain),
          butterflies_(butterflies),
          element_(statement.nodes[job.node].works_on) {}

    void run_into_scratch() {
        argument& own = statement_.arguments[job_.node];
        storage& result = statement_.borrow(statement_.nodes[job_.node].result, own.size);
        if (own.size > 0) {
            if (job_.plan->has_gaps) fill_with_zeros(result);
            output_ = &result.buffer;
            run_passes(chain_.can_work_in_output());
        }
        own.memory = &result;
    }

    void run_into_targets() {
        if (statement_.size == 0) return;
        stores_targets_ = true;
        const int last = length_of(statement_.nodes) - 1;
        const node& target = statement_.nodes[last];
        bool works_in_target = chain_.can_work_in_output() && target.first == 0 &&
                               target.kind == node_kind::array && target.result == element_ &&
                               statement_.arguments[last].memory->is_aligned &&
                               statement_.arguments[last].memory->allows(access::kernel_read);
        for (int k = 0; k < last; ++k) {
            if (!is_vector_operand(statement_.nodes[k]) || !meets_target(statement_, k, false)) continue;
            const int reader = stage_around(statement_, k);
            if (reader < 0) works_in_target = false;
            if ((reader != job_.node && reader != job_.first_node) || is_read_in_place(k)) continue;
            works_in_target = false;
            // With more passes, the first has read everything before the last writes.
            if (chain_.passes.size() == 1) snapshot(statement_, k);
        }
        if (works_in_target) output_ = &statement_.arguments[last].memory->buffer;
        run_passes(works_in_target);
    }

private:
    bool is_read_in_place(int k) const {
        const int frame = statement_.nodes[k].frame;
        return chain_.passes[0].keeps_positions() && (frame == job_.node || frame == job_.first_node) &&
               !meets_target(statement_, k, true);
    }

    void fill_with_zeros(const storage& memory) {
        const std::complex<double> zero = 0;
        fill_locked(home_.commands, memory, 0, &zero);
    }

    /// Successive buffers take turns in two pieces of scratch.
    std::vector<const numbered_buffer*> place_buffers(bool works_in_output) {
        const std::size_t in_scratch = chain_.buffer_sizes.size() - (works_in_output ? 1 : 0);
        std::vector<const numbered_buffer*> buffers(chain_.buffer_sizes.size(), output_);
        for (std::size_t parity = 0; parity < std::min<std::size_t>(in_scratch, 2); ++parity) {
            std::uint64_t size = 0;
            for (std::size_t b = parity; b < in_scratch; b += 2)
                size = std::max(size, chain_.buffer_sizes[b]);
            const numbered_buffer& scratch = home_.memory.borrow(size, bytes_of(element_));
            for (std::size_t b = parity; b < in_scratch; b += 2) buffers[b] = &scratch;
        }
        return buffers;
    }

    /// Everything besides the plan that the kernels' text depends on.
    extents build_key(bool works_in_output, bool long_indices) {
        trace_alignment(statement_, widest_fft_pack);
        home_.variant_key.clear();
        append_operand_key(home_.variant_key, statement_);
        extents key = {statement_.code.identity.first,
                       statement_.code.identity.second,
                       static_cast<std::uint64_t>(job_.node),
                       stores_targets_,
                       works_in_output,
                       long_indices};
        key.insert(key.end(), home_.variant_key.begin(), home_.variant_key.end());
        for (int k = 0; k < length_of(statement_.nodes); ++k) {
            if (statement_.nodes[k].kind == node_kind::tile) key.push_back(statement_.arguments[k].extent);
        }
        return key;
    }

    pass_binding bind(const fft_pass& pass, bool works_in_output) const {
        pass_binding binding = {element_, concat("frame", job_.first_node), concat("fused", job_.node),
                                stores_targets_};
        binding.input_fetches = for_each_address(statement_, job_.first_node, "vx_fetch_early");
        if (stores_targets_)
            binding.target_fetches = for_each_address(statement_, main_frame, "vx_fetch_early");
        // One pointer for the target's memory keeps `restrict` true.
        if (stores_targets_ && works_in_output) {
            const std::string target = concat("x", length_of(statement_.nodes) - 1);
            const int last_buffer = static_cast<int>(chain_.buffer_sizes.size()) - 1;
            if (pass.in.buffer == last_buffer) binding.source = target;
            if (pass.out.buffer == last_buffer) binding.sink = target;
        }
        return binding;
    }

    void run_passes(bool works_in_output) {
        const std::vector<const numbered_buffer*> buffers = place_buffers(works_in_output);
        share_pointers(statement_);
        bool long_indices = needs_long_indices(statement_);
        for (const std::uint64_t size : chain_.buffer_sizes) long_indices |= size >= short_index_limit;
        long_indices |= statement_.arguments[job_.node].size >= short_index_limit;
        auto& builds = plan_cache::builds_of(*job_.plan, build_key(works_in_output, long_indices));

        const numbered_buffer* unused = &home_.commands.unused_buffer();
        const numbered_buffer* last_sink = stores_targets_ ? unused : output_;
        const auto build = [&](std::size_t p, std::size_t group_limit) {
            const fft_pass& pass = chain_.passes[p];
            builds[p] = build_pass(statement_, pass, bind(pass, works_in_output), butterflies_, long_indices,
                                   group_limit, job_.plan->buffers[p]);
        };
        // All are built before any runs, so that a refused build leaves the targets untouched.
        for (std::size_t p = 0; p < builds.size(); ++p) {
            if (!builds[p]) build(p, fft_group_limit(home_));
        }
        for (std::size_t p = 0; p < builds.size(); ++p) {
            const fft_pass& pass = chain_.passes[p];
            const numbered_buffer* source = pass.in.buffer == outside ? unused : buffers[pass.in.buffer];
            const numbered_buffer* sink = pass.out.buffer == outside ? last_sink : buffers[pass.out.buffer];
            while (!try_launch(*builds[p], *source, *sink, long_indices)) {
                if (builds[p]->group_size == 1) throw_unlaunchable(home_);
                build(p,
                      std::min(builds[p]->kernel.group_limit(), std::bit_floor(builds[p]->group_size - 1)));
            }
        }
    }

    bool try_launch(built_pass& pass, const numbered_buffer& source, const numbered_buffer& sink,
                    bool long_indices) {
        const pass_buffers& tables = pass.buffers;
        pass.kernel.rewind();
        for (const numbered_buffer* buffer : {&tables.table, &tables.indices, &source, &sink}) {
            pass.kernel.add(*buffer);
        }
        set_operands(pass.kernel, statement_, long_indices);
        return home_.commands.try_launch_groups(pass.kernel, pass.groups, pass.group_size);
    }

    bound_statement& statement_;
    context_state& home_;
    const transform_job& job_;
    const pass_chain& chain_;
    const butterfly_texts& butterflies_;
    type element_;
    bool stores_targets_ = false;
    const numbered_buffer* output_ = nullptr;
};

}  // namespace vexlite::detail
