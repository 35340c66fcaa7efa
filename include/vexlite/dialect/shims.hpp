#pragma once

// Every shim, and which of them one context has turned on.

#include <utility>
#include <vector>

#include <vexlite/dialect/back_end_shims.hpp>
#include <vexlite/dialect/capabilities.hpp>
#include <vexlite/dialect/cast_shims.hpp>
#include <vexlite/dialect/driver_shims.hpp>
#include <vexlite/dialect/embedded_shims.hpp>
#include <vexlite/dialect/language_shims.hpp>
#include <vexlite/dialect/miscompile_shims.hpp>
#include <vexlite/dialect/numeric_shims.hpp>
#include <vexlite/dialect/pointer_builtin_shims.hpp>
#include <vexlite/dialect/replacements/all.hpp>
#include <vexlite/dialect/shim.hpp>
#include <vexlite/dialect/user_calls.hpp>
#include <vexlite/dialect/work_item_shims.hpp>

namespace vexlite::detail {

inline constexpr std::span<const shim> shim_tables[] = {
    embedded_shims, back_end_shims,   numeric_shims,  work_item_shims, pointer_builtin_shims,
    cast_shims,     miscompile_shims, language_shims, driver_shims,    capabilities};

/// Adds the hooks that any shim may call, whichever others are on.
inline void add_helper_hooks(std::vector<hook>& list) {
    for (const std::span<const hook> table :
         {std::span<const hook>(builtin_replacements), {work_item_hooks}, {clang_hooks}}) {
        for (const hook& each : table) {
            if (find_builtin(each.name) == nullptr) list.push_back(each);
        }
    }
}

/// A user's shim, with the hook that is made of its body.
struct stored_shim {
    stored_shim(custom_shim wanted, bool emulates_fp64)
        : given(std::move(wanted)), text("$head {\n    typedef $T T;\n    ") {
        for (const char letter : concat(given.body, "\n}")) letter == '$' ? text += "$$" : text += letter;
        const operation* builtin = find_builtin(given.builtin);
        // The body would take an emulated double for a pair of numbers.
        const type_set usable = emulates_fp64 ? reals & ~only(type::f64) : reals;
        if (builtin != nullptr) replacement = {given.builtin, domain_of(*builtin) & usable, text, pack};
        given.applies = nullptr;
    }

    stored_shim(const stored_shim&) = delete;
    stored_shim& operator=(const stored_shim&) = delete;

    custom_shim given;
    std::string text;
    std::string pack{lane_by_lane};
    hook replacement = {};
};

/// A barred shim was turned off by the user, and stays off when a build fails.
enum class shim_state : std::uint8_t { off, on, barred };

struct shim_slot {
    shim entry;
    /// For a shim made of `builtin_replacements`: the builtin, which names it.
    std::string_view builtin = {};
    /// Owns the text that `entry` views, for a user's shim.
    const custom_shim* custom = nullptr;
    shim_state state = shim_state::off;

    /// False for a capability of another vendor's.
    bool is_available = true;

    bool is_on() const { return state == shim_state::on && is_available; }
    std::string name() const { return concat(entry.name, builtin); }
    std::string reason() const { return concat(entry.reason, builtin); }
};

/// A value: a failed build tries changes on a copy. Where two shims define a hook, the earlier wins.
class shim_set {
public:
    explicit shim_set(const device_facts& device) {
        for (const shim& entry : numeric_shims) {
            if (entry.name == emulation_shim) slots_.push_back({entry});
        }
        for (const hook& each : builtin_replacements) {
            if (find_builtin(each.name) == nullptr || find(concat("builtin-", each.name)) != nullptr)
                continue;
            slots_.push_back({{"builtin-", "the driver lacks or cannot build "}, each.name});
            // The one builtin on offer that OpenCL C 1.1 does not have.
            if (each.name == "popcount" && mentions(device.language_version, "OpenCL C 1.1"))
                slots_.back().state = shim_state::on;
        }
        for (const std::span<const shim> table : shim_tables) {
            for (const shim& entry : table) {
                if (entry.name == emulation_shim) continue;
                const bool applies = entry.applies != nullptr && entry.applies(device);
                slots_.push_back({.entry = entry,
                                  .state = applies ? shim_state::on : shim_state::off,
                                  .is_available = applies || !entry.is_capability});
            }
        }
    }

    std::span<shim_slot> slots() { return slots_; }
    std::span<const shim_slot> slots() const { return slots_; }

    shim_slot* find(std::string_view name) {
        for (shim_slot& slot : slots_) {
            if (name.starts_with(slot.entry.name) && name.substr(slot.entry.name.size()) == slot.builtin)
                return &slot;
        }
        return nullptr;
    }

    /// Obeys one item of a list such as `none,+name,-name`. False if it is not understood.
    bool choose(std::string_view item) {
        if (item == "all" || item == "none") {
            for (shim_slot& slot : slots_) {
                if (slot.entry.narrows_what_runs) continue;
                slot.state = item == "all" ? shim_state::on : shim_state::barred;
            }
            return true;
        }
        const bool bars = item.starts_with('-');
        shim_slot* slot = find(item.substr(bars || item.starts_with('+') ? 1 : 0));
        if (slot != nullptr) slot->state = bars ? shim_state::barred : shim_state::on;
        return slot != nullptr;
    }

    /// Puts a user's shim before all others.
    void add(const stored_shim& stored, bool is_on) {
        const custom_shim& given = stored.given;
        const shim entry = {given.name, given.reason, nullptr, given.log_text, {&stored.replacement, 1}};
        slots_.insert(slots_.begin(), {entry, {}, &given, is_on ? shim_state::on : shim_state::off});
    }

    /// The same choices, on the tables of the module that calls this. Its own may have been unloaded.
    shim_set rebound(const device_facts& device) const {
        shim_set fresh(device);
        fresh.slots_.insert(fresh.slots_.begin(), slots_.begin(), slots_.end() - std::ssize(fresh.slots_));
        for (std::size_t k = 0; k < slots_.size(); ++k) fresh.slots_[k].state = slots_[k].state;
        return fresh;
    }

    /// The shims that are on, or the capabilities.
    std::vector<shim_info> active(bool of_capabilities = false) const {
        std::vector<shim_info> list;
        for (const shim_slot& slot : slots_) {
            if (slot.is_on() && slot.entry.is_capability == of_capabilities)
                list.push_back({slot.name(), slot.reason()});
        }
        return list;
    }

    device_limits limits(const device_facts& device) const {
        device_limits limits;
        // PoCL's compiler prints its count of warnings on the program's standard error.
        limits.build_options = "-w";
        // Otherwise 6.0f / 3.0f need not be 2.
        if (device.rounds_divide_and_sqrt) limits.build_options += " -cl-fp32-correctly-rounded-divide-sqrt";
        for (const shim_slot& slot : slots_) {
            if (slot.is_on() && slot.entry.adjust != nullptr) slot.entry.adjust(limits);
        }
        for (const shim_slot& slot : slots_) {
            if (slot.is_on() && slot.custom != nullptr && !slot.custom->build_options.empty())
                limits.build_options += concat(" ", slot.custom->build_options);
        }
        return limits;
    }

    /// The hooks of the active shims.
    std::vector<hook> hooks() const {
        std::vector<hook> list;
        for (const shim_slot& slot : slots_) {
            if (!slot.is_on()) continue;
            for (const hook& each : slot.entry.hooks) list.push_back(each);
            for (const hook& each : builtin_replacements) {
                if (!slot.builtin.empty() && each.name == slot.builtin) list.push_back(each);
            }
        }
        return list;
    }

private:
    std::vector<shim_slot> slots_;
};

}  // namespace vexlite::detail
