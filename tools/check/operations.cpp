#include <vexlite/runtime/context_state.hpp>

#include "operations.hpp"

#include <algorithm>
#include <string>

#include <vexlite/runtime/context.hpp>

#include "inputs.hpp"
#include "isolation.hpp"
#include "judge.hpp"
#include "linking.hpp"
#include "signature.hpp"

namespace check {

using namespace vexlite::detail;

namespace {

/// Each probe has a row of the buffer for each operand, and one for its results.
constexpr std::size_t result_row = 3;
constexpr std::size_t rows_per_probe = 4;
constexpr std::size_t widest_element = 16;
constexpr std::size_t group_size = 32;
/// Fills whole groups at every width.
constexpr std::size_t sample_step = 16 * group_size;

class batch_run {
public:
    batch_run(const vexlite::context& ctx, std::span<const probe> batch, std::size_t samples)
        : context_(*state_of(ctx)),
          batch_(batch),
          samples_((std::max<std::size_t>(samples, 1) + sample_step - 1) / sample_step * sample_step),
          width_(width_for(batch.front())),
          outcomes_(batch.size()),
          inputs_(batch.size()),
          memory_(batch.size() * rows_per_probe * samples_ * widest_element, std::byte{0x5a}) {}

    std::vector<outcome> run() {
        std::string statements;
        for (std::size_t k = 0; k < batch_.size(); ++k) {
            outcomes_[k] = obstacle_to(batch_[k]);
            if (outcomes_[k].result != verdict::right) continue;
            write_inputs(k);
            statements += statement(k);
        }
        if (!statements.empty()) launch(statements);
        for (std::size_t k = 0; k < batch_.size(); ++k) {
            if (outcomes_[k].result == verdict::right) outcomes_[k] = judged(k);
        }
        return outcomes_;
    }

private:
    /// The width that expressions of this type get. Packs that the usual shims rule out are not tried bare.
    int width_for(const probe& subject) const {
        if (subject.kind == probe_kind::element) return 1;
        const int natural = context_.tuned.is_gpu_shaped ? static_cast<int>(16 / bytes_of(subject.on)) : 8;
        const vexlite::device_facts& device = context_.device.facts();
        return std::min(
            {natural, context_.compiler.limits().max_width, shim_set(device).limits(device).max_width});
    }

    format format_of(type t) const {
        if (is_double(t)) return context_.compiler.limits().emulates_fp64 ? emulated_format : double_format;
        const auto abilities =
            device_value_of<cl_device_fp_config>(context_.device.handle().id(), CL_DEVICE_SINGLE_FP_CONFIG);
        format single = float_format;
        single.may_flush_subnormals = (abilities & CL_FP_DENORM) == 0;
        return single;
    }

    outcome obstacle_to(const probe& subject) const {
        const bool has_doubles = is_double(subject.on) || is_double(signature_of(subject).result);
        const bool is_emulated = has_doubles && context_.compiler.limits().emulates_fp64;
        if (subject.kind == probe_kind::pack && (width_ == 1 || is_emulated))
            return {verdict::not_applicable};
        const linker hooks = link(subject, context_.compiler.shims());
        return hooks.refusal().empty() ? outcome{} : outcome{verdict::refused, 0, hooks.refusal()};
    }

    std::size_t offset_of(std::size_t k, std::size_t row) const {
        return (k * rows_per_probe + row) * samples_ * widest_element;
    }

    void write_inputs(std::size_t k) {
        const signature types = signature_of(batch_[k]);
        inputs_[k] = make_inputs(batch_[k], format_of(batch_[k].on), samples_);
        for (int which = 0; which < types.arity; ++which) {
            const type as = types.parameters[which];
            for (std::size_t i = 0; i < samples_; ++i) {
                write_number(as, inputs_[k][i][which], &memory_[offset_of(k, which) + i * bytes_of(as)]);
            }
        }
    }

    /// The call of `how`, up to where a store takes its value.
    std::string access(std::string_view how, type as, std::size_t k, std::size_t row) const {
        return concat("vx_", how, "_", name_of(as), "n((global vx_stored_", name_of(as), "*)(rows + ",
                      offset_of(k, row) / widest_element, ") + i, 1, 1");
    }

    std::string statement(std::size_t k) const {
        const probe& subject = batch_[k];
        const signature types = signature_of(subject);
        std::string text = "    {\n";
        for (int which = 0; which < types.arity; ++which) {
            text +=
                concat("        const vx_", name_of(types.parameters[which]), "n ", parameter_names[which],
                       " = ", access("load", types.parameters[which], k, which), ");\n");
        }
        const operation* op = find_operation(subject.operation);
        const std::string_view infix = op == nullptr ? "" : typed_operation(*op, subject.on).value.infix;
        std::string value = concat(subject.hook(), "(", parameter_list(types.arity), ")");
        if (!infix.empty()) value = types.arity == 1 ? concat(infix, "x") : concat("x ", infix, " y");
        return concat(text, "        ", access("store", types.result, k, result_row), ", ", value,
                      ");\n    }\n");
    }

    void launch(const std::string& statements) {
        const std::string text =
            concat("kernel void probe(global uint4* rows) {\n",
                   "    const uint i = (uint)vx_get_global_id(0) * VX_WIDTH;\n", statements, "}\n");
        const numbered_buffer rows = context_.memory.allocate(memory_.size(), 1, memory_.data());
        // Some faults show only where a compiler runs a group's items in the lanes of a vector.
        for (const std::size_t group : {group_size, std::size_t{1}}) {
            built_kernel kernel(
                context_.compiler.build({text, {width_}, concat("#define VX_GROUP_SIZE ", group, "\n")}),
                "probe", context_.device.handle().id());
            kernel.add(rows);
            if (!context_.commands.try_launch_groups(kernel, samples_ / width_ / group, group)) continue;
            // By now PoCL has built the kernel, which runs for milliseconds unless it hangs.
            const bool is_timed = is_pocl(context_.device.facts());
            if (is_timed) expect_end_within(std::chrono::seconds(1));
            context_.commands.read(rows.handle.get(), 0, memory_.size(), memory_.data());
            if (is_timed) expect_end_within(std::chrono::hours(1));
            return;
        }
        throw vexlite::execution_error("the driver refuses to launch the kernel, even in groups of 1");
    }

    outcome judged(std::size_t k) const {
        const type gives = signature_of(batch_[k]).result;
        std::vector<number> results(samples_);
        for (std::size_t i = 0; i < samples_; ++i) {
            results[i] = read_number(gives, &memory_[offset_of(k, result_row) + i * bytes_of(gives)]);
        }
        return judge(batch_[k], format_of(gives), inputs_[k], results);
    }

    context_state& context_;
    std::span<const probe> batch_;
    std::size_t samples_;
    int width_;
    std::vector<outcome> outcomes_;
    std::vector<std::vector<operands>> inputs_;
    std::vector<std::byte> memory_;
};

}  // namespace

std::vector<outcome> run_operations(const vexlite::context& ctx, std::span<const probe> batch,
                                    std::size_t samples) {
    return batch_run(ctx, batch, samples).run();
}

}  // namespace check
