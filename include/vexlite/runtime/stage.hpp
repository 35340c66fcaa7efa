#pragma once

// Running a statement's transforms and stages in order, and what their kernels have in common.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

#include <vexlite/runtime/aliasing.hpp>
#include <vexlite/runtime/launch.hpp>
#include <vexlite/runtime/operands.hpp>

namespace vexlite::detail {

inline bool same_node(const node& a, const node& b) {
    return a.kind == b.kind && a.result == b.result && a.works_on == b.works_on && a.folds == b.folds &&
           a.arity == b.arity && a.name == b.name && a.function == b.function && a.stage == b.stage;
}

inline bool same_argument(const argument& a, const argument& b) {
    if (a.request != nullptr) return a.request->equals(*b.request);
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): 0.0 and -0.0 are different operands
    const bool same_number = std::memcmp(&a.number, &b.number, sizeof a.number) == 0;
    return same_number && a.memory == b.memory && a.size == b.size && a.start == b.start &&
           a.step == b.step && a.integer == b.integer && a.holds == b.holds;
}

/// The first stage before `k` that has the same operand and request, or -1.
inline int find_twin(const bound_statement& statement, int k) {
    const node_list nodes = statement.nodes;
    const int length = k - nodes[k].first + 1;
    for (int other = 0; other < nodes[k].first; ++other) {
        bool is_same = other - nodes[other].first + 1 == length;
        for (int back = 0; is_same && back < length; ++back) {
            is_same = same_node(nodes[k - back], nodes[other - back]) &&
                      same_argument(statement.arguments[k - back], statement.arguments[other - back]);
        }
        if (is_same) return other;
    }
    return -1;
}

inline void plan_stages(bound_statement& statement) {
    // Stages may build a kernel for each shape, so a long run would otherwise keep them without end.
    constexpr std::size_t max_variants = 128;
    statement_builds& builds = statement.builds();
    if (builds.variants.size() > max_variants) {
        builds.variants.clear();
        builds.programs.clear();
    }

    statement.has_stages = true;
    for (argument& each : statement.arguments) each.is_inline = each.is_absorbed = false;
    for (int k = length_of(statement.nodes) - 1; k >= 0; --k) {
        argument& own = statement.arguments[k];
        if (own.request == nullptr) continue;
        own.memory = nullptr;
        if (statement.nodes[k].kind == node_kind::stage) own.twin = find_twin(statement, k);
        if (!own.is_absorbed) own.request->plan(statement, k);
    }
}

inline void run_stages(bound_statement& statement) {
    plan_stages(statement);
    protect_operands(statement);
    const auto run = [&](int k, bool may_store_targets) {
        argument& own = statement.arguments[k];
        if (own.request == nullptr || own.is_absorbed) return false;
        if (own.twin < 0) return own.request->run(statement, k, may_store_targets);
        own.memory = statement.arguments[own.twin].memory;
        return false;
    };
    int last = fusable_stage(statement.nodes, main_frame);
    // A value that is needed twice goes through scratch.
    for (const argument& each : statement.arguments) {
        if (each.twin == last) last = -1;
    }
    for (int k = 0; k < length_of(statement.nodes); ++k) {
        if (k != last) run(k, false);
    }
    if (last < 0 || !run(last, true)) statement_launcher(statement).run();
}

/// The base of every request. It is apart from `stage_request`, so that only their users compile the above.
struct stage : stage_request {
    void run_statement(bound_statement& statement) const final { run_stages(statement); }
};

/// Whether an operand of the stage `reader` would be overwritten if the stage stored the targets.
/// A stage `reads_in_step` if it has done with a position of its input before it stores that position.
inline bool input_meets_target(const bound_statement& statement, int reader, bool reads_in_step = false) {
    for (int k = statement.nodes[reader].first; k < reader; ++k) {
        if (!is_vector_operand(statement.nodes[k]) || stage_around(statement, k) != reader) continue;
        if (meets_target(statement, k, reads_in_step && statement.nodes[k].frame == reader)) return true;
    }
    return false;
}

/// Borrows scratch for the result of stage `k`. Its kernels write it through a parameter of their own.
inline const numbered_buffer& borrow_result(bound_statement& statement, int k) {
    argument& own = statement.arguments[k];
    own.memory = &statement.borrow(statement.nodes[k].result, own.size);
    return own.memory->buffer;
}

/// The kernel `name` from the text of stage `k`, which follows the statement's functions and `settings`.
/// Call `share_pointers` and `trace_alignment` before, and end its arguments with `set_operands`.
inline built_kernel& build_stage_kernel(bound_statement& statement, int k, const std::string& name,
                                        const kernel_layout& layout, const std::string& settings) {
    context_state& home = statement.home;
    std::string& key = home.variant_key;
    // The statement's own keys start with a width, which is never 0.
    key.assign({'\0', static_cast<char>(k), static_cast<char>(k >> 8), static_cast<char>(layout.width),
                static_cast<char>(layout.long_indices)});
    append_operand_key(key, statement);
    key.append(settings);
    const std::size_t program_key_size = key.size();
    key.append(name);
    statement_builds& builds = statement.builds();
    if (const auto found = builds.variants.find(key); found != builds.variants.end())
        return found->second.evaluate;

    const std::string program_key = key.substr(0, program_key_size);
    if (!builds.programs.contains(program_key)) {
        check_buildable(statement);
        const statement_code& code = statement.code;
        const std::size_t start = code.stage_offsets[k];
        const std::string text =
            concat(code.functions, code.stage_kernels.substr(start, code.stage_offsets[k + 1] - start));
        builds.programs.emplace(
            program_key,
            home.compiler.build({text, layout, concat(settings, operand_settings(statement, false))}));
    }
    statement_build built = {built_kernel(builds.programs.at(program_key), name, home.device.handle().id()),
                             nullptr};
    return builds.variants.emplace(key, std::move(built)).first->second.evaluate;
}

}  // namespace vexlite::detail
