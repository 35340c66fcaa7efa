#pragma once

// From a device's facts and its active shims to the source that its compiler sees.

#include <utility>
#include <vector>

#include <vexlite/dialect/facts.hpp>
#include <vexlite/dialect/linker.hpp>
#include <vexlite/dialect/shims.hpp>
#include <vexlite/dialect/source_editor.hpp>
#include <vexlite/dialect/user_calls.hpp>

namespace vexlite::detail {

/// The sizes of one launch, for a device whose kernels cannot ask for them.
struct launch_shape {
    std::array<std::size_t, 3> global = {1, 1, 1};
    std::array<std::size_t, 3> local = {1, 1, 1};
    std::size_t rank = 1;
};

/// A kernel's text, with what one launch puts in front of it.
struct kernel_request {
    std::string_view text;
    kernel_layout layout = {};
    /// Macros for sizes and operands.
    std::string settings = {};
    /// Given for a text that the user wrote. The library's own kernels have groups of VX_GROUP_SIZE.
    const launch_shape* users_launch = nullptr;
    /// Built once and thrown away, as a tuner's candidates are, so the disk cache leaves it alone.
    bool is_throwaway = false;
};

struct device_source {
    std::string text;
    std::string options;
    launch_notes notes = {};
    /// Why the device cannot run it; empty if it can.
    std::string refusal = {};
    /// The same for parts that the preprocessor may drop, numbered as in `source_editor::refuse`.
    std::vector<std::string> refusals_if_built = {};
};

/// The macros through which hooks learn of the device and the launch, if `definitions` use any.
inline std::string fact_macros(std::string_view definitions, const launch_shape* launch, bool has_doubles,
                               launch_notes& notes) {
    const auto uses = [&](std::string_view name) { return definitions.find(name) != std::string_view::npos; };
    notes.fixes_local_size = uses("VX_LOCAL_0");
    notes.fixes_global_size = launch != nullptr && (uses("VX_GLOBAL_0") || uses("VX_GLOBAL_RANK"));
    std::string text =
        uses("VX_HAS_DOUBLES") ? concat("#define VX_HAS_DOUBLES ", has_doubles ? 1 : 0, "\n") : "";
    if (notes.fixes_global_size) text += concat("#define VX_GLOBAL_RANK ", launch->rank, "\n");
    for (std::size_t d = 0; d < 3; ++d) {
        if (notes.fixes_global_size) text += concat("#define VX_GLOBAL_", d, " ", launch->global[d], "\n");
        if (!notes.fixes_local_size) continue;
        const std::string size = launch != nullptr ? concat(launch->local[d])
                                 : d == 0          ? "VX_GROUP_SIZE"
                                                   : "1";
        text += concat("#define VX_LOCAL_", d, " ", size, "\n");
    }
    return text;
}

inline device_source complete_source(const kernel_request& request, const device_facts& device,
                                     const shim_set& shims) {
    const device_limits limits = shims.limits(device);
    const bool is_users = request.users_launch != nullptr;
    // Emulated doubles are pairs of floats between hooks, which users' code would take for numbers.
    const bool has_doubles = device.has_fp64 && !limits.emulates_fp64;
    const type_set usable = has_doubles ? reals : reals & ~only(type::f64);
    std::vector<hook> replacements = shims.hooks();

    source_editor editor(request.text, is_users, device);
    if (!has_doubles) refuse_doubles(editor);
    route_calls(editor, replacements, usable);
    for (const shim_slot& slot : shims.slots()) {
        if (slot.is_on() && slot.entry.edit != nullptr) slot.entry.edit(editor);
    }
    const std::string text = editor.result();

    add_helper_hooks(replacements);
    linker hooks(std::move(replacements), request.layout, usable);
    hooks.define_hooks_of(request.settings);
    hooks.define_hooks_of(text);
    const std::string facts =
        fact_macros(hooks.definitions(), request.users_launch, has_doubles, editor.notes);
    device_source source = {concat(device.has_fp64 ? "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n" : "",
                                   "#define VX_WIDTH ", request.layout.width, "\n", request.settings, facts,
                                   hooks.definitions(), is_users ? "#line 1\n" : "\n", text),
                            limits.build_options, std::move(editor.notes), hooks.refusal(),
                            editor.refusals()};
    std::size_t position = 0;
    while (limits.emulates_int64 && position < hooks.definitions().size()) {
        if (names_longs(next_word(hooks.definitions(), position)))
            source.refusal = lacks_longs.substr(refusal_mark.size());
    }
    for (const shim_slot& slot : shims.slots()) {
        if (!slot.is_on()) continue;
        if (slot.entry.rewrite != nullptr) slot.entry.rewrite(source.text);
        if (slot.custom != nullptr && slot.custom->rewrite) source.text = slot.custom->rewrite(source.text);
    }
    return source;
}

}  // namespace vexlite::detail
