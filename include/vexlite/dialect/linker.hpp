#pragma once

// Finds the hooks that a kernel's text uses, and defines each after the hooks that it uses in turn.

#include <algorithm>
#include <utility>
#include <vector>

#include <vexlite/dialect/complex_functions.hpp>
#include <vexlite/dialect/complex_hooks.hpp>
#include <vexlite/dialect/derived_hooks.hpp>
#include <vexlite/dialect/hook.hpp>
#include <vexlite/dialect/narrow_hooks.hpp>
#include <vexlite/dialect/random_hooks.hpp>
#include <vexlite/dialect/scaling_hooks.hpp>
#include <vexlite/dialect/shim.hpp>
#include <vexlite/dialect/standard_hooks.hpp>
#include <vexlite/dialect/user_calls.hpp>

namespace vexlite::detail {

class linker {
public:
    /// `replacements` are searched before the standard hooks. Users' code may have the `usable` types.
    linker(std::vector<hook> replacements, const kernel_layout& layout, type_set usable = reals)
        : hooks_(std::move(replacements)), layout_(layout), usable_(usable) {
        for (const std::span<const hook> table : {std::span<const hook>(language_hooks),
                                                  {memory_hooks},
                                                  {real_hooks},
                                                  {scaling_hooks},
                                                  {complex_hooks},
                                                  {complex_functions},
                                                  {narrow_hooks},
                                                  {random_hooks}}) {
            hooks_.insert(hooks_.end(), table.begin(), table.end());
        }
    }

    void define_hooks_of(std::string_view text) {
        std::size_t position = 0;
        for (auto word = next_word(text, position); !word.empty(); word = next_word(text, position)) {
            if (!word.starts_with("vx_") || uses(word)) continue;
            seen_.emplace_back(word);
            const std::string definition = definition_of(parse_hook(word));
            if (definition.starts_with(refusal_mark)) refusal_ = definition.substr(refusal_mark.size());
            define_hooks_of(definition);
            if (!definition.empty()) definitions_ += concat(definition, "\n");
        }
    }

    bool uses(std::string_view name) const {
        return std::find(seen_.begin(), seen_.end(), name) != seen_.end();
    }

    const std::string& definitions() const { return definitions_; }

    /// Why a hook that is used cannot be defined; empty if all can.
    const std::string& refusal() const { return refusal_; }

private:
    /// Empty for a name that is no hook, such as a user's own.
    std::string definition_of(const hook_use& use) const {
        if (use.is_pack && layout_.width == 1) {
            return concat("#define ", use.full_name, " ", use.full_name.substr(0, use.full_name.size() - 1));
        }
        return expand(pattern_of(use), use, layout_);
    }

    std::string pattern_of(const hook_use& use) const {
        for (const hook& entry : hooks_) {
            if ((entry.types & only(use.on)) == 0) continue;
            const bool is_any =
                entry.name == any_operation && signature_of(use) && !is_narrow(signature_of(use)->result);
            if (entry.name != use.name && !is_any) continue;
            if (!use.is_pack || entry.pack.empty()) return std::string(entry.text);
            return entry.pack == lane_by_lane ? lane_by_lane_pattern(use) : std::string(entry.pack);
        }
        if (is_narrow(use.on))
            return concat("#define $self vx_", use.name, use.name.empty() ? "" : "_",
                          name_of(computed_as(use.on)), "$n");
        if (use.name.starts_with("any_")) return overloads_pattern(use.name.substr(4), usable_);
        if (use.on == type::invalid) return lane_list_pattern(use.name, layout_.width);
        return use.name.starts_with("to_") ? conversion_pattern(use, layout_) : builtin_pattern(use);
    }

    std::vector<hook> hooks_;
    kernel_layout layout_;
    type_set usable_;
    std::vector<std::string> seen_;
    std::string definitions_;
    std::string refusal_;
};

}  // namespace vexlite::detail
