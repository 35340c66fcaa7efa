#pragma once

// Hooks whose text follows from a rule rather than a table: lane lists, conversions and plain builtins.
// Each function returns a pattern, or nothing if the hook is not of its kind.

#include <vexlite/codegen/operations.hpp>
#include <vexlite/dialect/hook.hpp>

namespace vexlite::detail {

inline std::string lane_list_pattern(std::string_view name, int width) {
    constexpr std::string_view digits = "0123456789abcdef";
    std::string list;
    for (int lane = 0; lane < width; ++lane) {
        if (name == "reversed_lanes") {
            list += digits[width - 1 - lane];
        } else {
            list += concat(lane > 0 && name == "lane_list" ? ", F(" : " F(", digits.substr(lane, 1), ")");
        }
    }
    if (name == "reversed_lanes") return concat("#define $self(x) ((x).s", list, ")");
    return name == "lane_list" || name == "each_lane" ? concat("#define $self(F)", list) : "";
}

inline std::string conversion_pattern(const hook_use& use, const kernel_layout& layout) {
    const type to = use.name.starts_with("to_") ? type_named(use.name.substr(3)) : type::invalid;
    if (to == type::invalid) return {};
    if (to == use.on) return "#define $self(x) (x)";
    if (to == type::boolean) return "#define $self(x) vx_not_equal_$type(x, vx_zero_$type)";
    if (is_complex(to)) {
        const std::string_view part = name_of(real_of(to));
        return concat("$head { return vx_complex_", part, "$n(vx_to_", part,
                      "_$part(vx_real_$type(x)), vx_to_", part, "_$part(vx_imag_$type(x))); }");
    }
    // Without saturation, each device has its own result for a value out of range.
    const bool saturates = is_floating(use.on) && !is_floating(to);
    const std::string native = native_name(to, use.is_pack ? layout.width : 1, layout);
    if (!use.is_pack && !saturates) return concat("#define $self(x) ((", native, ")(x))");
    // OpenCL C makes NaN saturate to 0, but Mesa, Oclgrind and Intel give 2^31 or the least integer.
    return concat("$head { return convert_", native, saturates ? "_sat(x == x ? x : vx_zero_$type)" : "(x)",
                  "; }");
}

inline std::string parameter_list(int arity) {
    return concat(std::string_view("x, y, z").substr(0, 3 * arity - 2));
}

/// The function's typed parameters leave no overload ambiguous.
inline std::string builtin_pattern(const hook_use& use) {
    const operation* builtin = find_builtin(use.name);
    if (builtin == nullptr || use.on == type::invalid) return {};
    const std::string arguments = parameter_list(builtin->arity);
    if (use.name.starts_with("native_") && use.on == type::f64) {
        return concat("$head { return vx_", use.name.substr(7), "_$type(", arguments, "); }");
    }
    if (classifies(builtin->typing)) return concat("$head { return vx_truth_bool$n(", use.name, "(x)); }");
    return concat("$head { return ", use.name, "(", arguments, "); }");
}

/// A pack's version of a hook that is written for one element.
inline std::string lane_by_lane_pattern(const hook_use& use) {
    const hook_signature signature = signature_of(use).value();
    std::string arguments;
    for (int i = 0; i < signature.arity; ++i) {
        arguments += concat(i > 0 ? ", " : "", "vx_lane_", name_of(signature.parameters[i]), "n(",
                            parameter_names[i], ", lane)");
    }
    return concat("#define LANE_OF_$self(lane) vx_", use.name, "_$scalar(", arguments,
                  ")\n$head { return vx_lanes_", name_of(signature.result), "n(LANE_OF_$self); }");
}

}  // namespace vexlite::detail
