#pragma once

// A statement that came to launches alone repeats them whenever it is on the same elements again. For short
// vectors, working out sizes, common values, overlaps and alignment would take as long as a launch.

#include <optional>
#include <utility>

#include <vexlite/runtime/bound_statement.hpp>

namespace vexlite::detail {

/// Of all that the plans depend on. There is none for a statement that cannot be repeated.
inline std::optional<digest> replay_key(const bound_statement& statement) {
    digest key = statement.code.identity;
    for (int k = 0; k < statement.length(); ++k) {
        const node& n = statement.nodes[k];
        const binding& bound = statement.bindings[k];
        if (n.takes(takes_bounds) || (bound.request != nullptr && !bound.request->identify(key)))
            return std::nullopt;
        if (n.in_memory() && (bound.memory == nullptr || bound.memory->size == 0)) return std::nullopt;
        if (n.in_memory()) key << bound.memory->buffer.number << bound.memory->size;
        if (n.is_shaped && n.kind == node_kind::array) key << key_of(bound.memory->shape);
        if (n.is_shaped && n.kind == node_kind::position) key << bound.number.integer;
        if (bound.map != nullptr) key << bound.map->key;
        if (n.takes(takes_stride)) key << bound.elements.offset << bound.elements.stride();
        if (n.takes(takes_stride) || n.kind == node_kind::position) key << bound.elements.size();
        if (n.takes(takes_number) && statement.code.weighs_integers)
            key << bound.number.integer << static_cast<int>(bound.number.holds);
    }
    return key;
}

inline bool try_replay(bound_statement& statement, const digest& key) {
    const auto found = statement.context.kernels.recordings.find(key);
    if (found == statement.context.kernels.recordings.end()) return false;
    recording& last = found->second;
    if (last.scratch_changes != statement.context.memory.scratch_changes()) return false;
    const std::span<const binding> bindings = statement.bindings;
    for (const auto& [k, first] : last.repeats) {
        if (bindings[k].token != bindings[first].token || bindings[k].number != bindings[first].number)
            return false;
    }
    statement.size = last.size;
    for (recorded_launch& launch : last.launches) {
        for (const auto& [k, position] : launch.numbers) {
            const kernel_value value(bindings[k].number, statement.nodes[k].result);
            launch.arguments[position] = {value.bits[0], value.bits[1], value.bytes};
        }
        launch.kernel->rewind();
        for (const built_kernel::remembered& each : launch.arguments) launch.kernel->add(each);
        if (!statement.context.commands.try_launch_groups(*launch.kernel, launch.groups, launch.group_size)) {
            if (&launch == last.launches.data()) return false;
            statement.context.commands.throw_unlaunchable();
        }
        statement.has_half_written = last.works_in_target;
    }
    return true;
}

inline void record_launch(bound_statement& statement, built_kernel& kernel, std::uint64_t groups) {
    const kernel_inputs& inputs = statement.context.inputs;
    recorded_launch& made = statement.launches.emplace_back(
        recorded_launch{&kernel, kernel.arguments(), groups, inputs.shape.group_size});
    int position = static_cast<int>(made.arguments.size() - inputs.parameters().size());
    for (const kernel_inputs::entry& each : inputs.parameters()) {
        const node& n = statement.nodes[each.k];
        // An integer that is part of the key may have been saturated.
        if (n.takes(takes_number) &&
            !(statement.code.weighs_integers &&
              statement.bindings[each.k].number.holds != host_number::held::as_complex))
            made.numbers.emplace_back(each.k, position);
        ++position;
    }
}

inline void keep_recording(bound_statement& statement, const digest& key) {
    recording made = {std::move(statement.launches), statement.size,
                      statement.context.memory.scratch_changes(), statement.has_half_written};
    for (int k = 0; k < statement.length(); ++k) {
        const int first = statement.plans[k].same_as;
        // Stages are the same if their scalars are merely equal, so those must stay equal too.
        const int length = statement.nodes[k].kind == node_kind::stage ? k - statement.nodes[k].first : 0;
        for (int back = 0; first >= 0 && back <= length; ++back) {
            if (statement.bindings[k - back].token != 0) made.repeats.emplace_back(k - back, first - back);
        }
    }
    statement.context.kernels.recordings.insert_or_assign(key, std::move(made));
}

}  // namespace vexlite::detail
