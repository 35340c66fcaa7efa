#pragma once

// Every kernel of a statement goes through here. An algorithm shapes a program and launches its kernels; the
// launcher describes the operands, builds, caches, and has the algorithm try smaller groups if it must.

#include <algorithm>
#include <bit>
#include <list>

#include <vexlite/errors.hpp>
#include <vexlite/runtime/bound_statement.hpp>
#include <vexlite/runtime/operands.hpp>
#include <vexlite/runtime/packs.hpp>
#include <vexlite/runtime/readable.hpp>
#include <vexlite/runtime/replay.hpp>

namespace vexlite::detail {

class launcher {
public:
    /// For stage `owner`, or with the last target for the statement's own kernels.
    launcher(bound_statement& running, int owner, bool may_store_targets)
        : statement(running), context(running.context), k(owner), stores_targets(may_store_targets) {
        if (!stores_targets) store_in_scratch();
    }

    bound_statement& statement;
    context_state& context;
    const int k;
    /// Whether VX_WRITE evaluates the rest of the statement, rather than stores in scratch.
    bool stores_targets;
    bool has_launched = false;

    const node& own() const { return statement.nodes[k]; }
    /// Of the stage's result.
    std::uint64_t size() const { return statement.plans[k].elements.size(); }
    bool is_gpu() const { return context.tuned.is_gpu_shaped; }

    void store_in_scratch() {
        stores_targets = false;
        statement.plans[k].memory = &statement.borrow(own().result, size());
    }

    /// The largest group that the driver is not known to refuse.
    std::size_t group_limit() const {
        const device_facts& device = context.device.facts();
        const auto learned = context.kernels.group_limits.find(step_);
        return std::min({learned == context.kernels.group_limits.end() ? no_limit : learned->second,
                         device.max_group_size, device.max_item_sizes[0]});
    }

    /// The same, if each item takes this much local memory. Half is left, because drivers keep some.
    std::size_t group_limit(std::size_t local_bytes) const {
        const std::uint64_t fitting = context.device.facts().local_memory / 2 / local_bytes;
        return static_cast<std::size_t>(std::clamp<std::uint64_t>(fitting, 1, group_limit()));
    }

    /// Calls `attempt` until the driver accepts its launches, with a lower `group_limit` each time. A stage's
    /// whole `run` is one attempt; a launch that follows one which wrote the targets needs its own.
    template <std::invocable Attempt>
    void fit(const Attempt& attempt, const digest& step = {}) {
        for ((step_ = statement.code.identity) << k << step;;) {
            try {
                return attempt();
            } catch (const refusal& refused) {
                const std::size_t group_size = context.inputs.shape.group_size;
                if (group_size <= 1) context.commands.throw_unlaunchable();
                // Each size is a build, so those beyond the kernel's own limit are skipped.
                context.kernels.group_limits[step_] =
                    std::min(std::bit_floor(group_size - 1), refused.kernel_limit);
            }
        }
    }

    /// Starts a program. The result takes its further macros.
    kernel_inputs& begin(program_shape shape = {}) {
        if (shape.group_size == 0)
            shape.group_size = std::bit_floor(std::min<std::size_t>(is_gpu() ? 128 : 1, group_limit()));
        shape.long_indices |= needs_long_indices(statement);
        trace_alignment(statement, shape, main_frame, k);
        program_ = nullptr;
        kernel_inputs& inputs = context.inputs;
        inputs.start(digest(statement.code.identity) << k << shape.group_size, shape);
        operand_describer(inputs, statement, k).describe();
        inputs.define("VX_UNROLL", shape.unroll);
        if (own().is_target()) return inputs;
        if (stores_targets)
            return inputs.write("#define VX_WRITE(i, x) fused_store(VX_ARGUMENTS, i, x)\n#define "
                                "VX_WRITE_PACK(i, x) fused_storen(VX_ARGUMENTS, i, x)\n");
        return inputs.write("#define VX_WRITE(i, x) vx_store_$scalar(VX_BUFFER_$k + (i), 1, 1, x)\n#define "
                            "VX_WRITE_PACK(i, x) vx_store_$pack(VX_BUFFER_$k + (i), 1, VX_ALIGNED_$k, x)\n");
    }

    /// Builds the program unless the cache has it. `more` gives text that follows the stage's own; the inputs
    /// must tell its variants apart. Only a stage that has such text needs to call this.
    template <std::invocable More = std::string (*)()>
    void build(const More& more = +[] { return std::string(); }) {
        program_ = &context.kernels.find(context.inputs.key, [&] { return cache_entry{compile(more())}; });
    }

    /// Launches `items` work-items, rounded up to whole groups. The kernel takes as many as it has parameters
    /// for of `arguments` and then VX_PARAMETERS.
    void launch(std::string_view name, std::uint64_t items,
                std::initializer_list<kernel_value> arguments = {}) {
        if (program_ == nullptr) build();
        std::list<built_kernel>& kernels = program_->kernels;
        const auto found = std::find_if(kernels.begin(), kernels.end(),
                                        [&](const built_kernel& each) { return each.name() == name; });
        built_kernel& kernel =
            found != kernels.end()
                ? *found
                : kernels.emplace_back(program_->program, std::string(name), context.device.handle().id());
        kernel.rewind();
        for (const kernel_value& each : arguments) add(kernel, each);
        for (const kernel_inputs::entry& each : context.inputs.parameters()) add(kernel, each.value);
        const std::size_t group_size = context.inputs.shape.group_size;
        if (!context.commands.try_launch_groups(kernel, divide_up(items, group_size), group_size))
            throw refusal{kernel.group_limit()};
        has_launched = true;
        if (statement.is_repeatable) record_launch(statement, kernel, divide_up(items, group_size));
    }

private:
    struct refusal {
        std::size_t kernel_limit;
    };

    void add(built_kernel& kernel, const kernel_value& value) const {
        const auto short_index = static_cast<cl_uint>(value.bits[0]);
        if (kernel.has_all_arguments()) return;
        if (value.holds == kernel_value::held::buffer)
            return kernel.add(value.pointer != nullptr ? *static_cast<const numbered_buffer*>(value.pointer)
                                                       : context.commands.unused_buffer());
        value.holds == kernel_value::held::index && !context.inputs.shape.long_indices
            ? kernel.add(&short_index, sizeof short_index)
            : kernel.add(value.data(), value.bytes);
    }

    built_program compile(std::string_view more) const {
        const kernel_inputs& inputs = context.inputs;
        for (const node& n : statement.nodes) {
            if (is_double(n.result) || is_double(n.used_as)) context.compiler.require_doubles();
        }
        // The kernels' own parameters take at most this.
        std::size_t bytes = 64;
        for (const kernel_inputs::entry& each : inputs.parameters())
            bytes += each.value.holds == kernel_value::held::index && !inputs.shape.long_indices
                         ? 4
                         : each.value.bytes;
        const device_facts& device = context.device.facts();
        if (bytes > device.max_parameter_bytes) {
            throw size_error(concat("vexlite: the statement's operands need ", bytes,
                                    " bytes of kernel arguments and ", device.name, " allows ",
                                    device.max_parameter_bytes, "; split the statement"));
        }
        const statement_code& code = statement.code;
        const std::string text = concat(value_macros(statement), inputs.prelude(statement.nodes),
                                        code.functions, code.kernels_of(k), more,
                                        own().is_target() ? code.source.substr(code.functions.size()) : "");
        // Vendors' profilers show only the names of kernels, so those tell the statements apart.
        const std::string suffix = kernel_suffix(code, statement.bindings, k);
        std::string settings = concat("#define VX_GROUP_SIZE ", inputs.shape.group_size, "\n");
        constexpr std::string_view head = "kernel void vx_fixed_group ";
        for (std::size_t at = 0; (at = text.find(head, at)) != std::string::npos;) {
            const std::string_view name = next_word(text, at += head.size());
            settings += concat("#define ", name, " ", name, suffix, "\n");
        }
        built_program built =
            context.compiler.build({text, {inputs.shape.width, inputs.shape.long_indices}, settings});
        built.suffix = suffix;
        return built;
    }

    digest step_;
    cache_entry* program_ = nullptr;
};

}  // namespace vexlite::detail
