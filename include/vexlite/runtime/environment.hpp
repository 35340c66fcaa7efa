#pragma once

#include <cstdlib>
#include <optional>

#include <vexlite/codegen/text.hpp>
#include <vexlite/dialect/facts.hpp>
#include <vexlite/errors.hpp>

namespace vexlite::detail {

/// Empty if the variable is not set.
inline std::string environment_text(const char* name) {
    const char* value = std::getenv(name);
    return value == nullptr ? "" : value;
}

/// Unless the user has set it. Setting races with other threads' getenv, so it happens once at most.
inline void default_to_zero(const char* name) {
    if (std::getenv(name) != nullptr) return;
#if defined(_WIN32)
    _putenv_s(name, "0");
#else
    setenv(name, "0", 0);
#endif
}

/// Which of `valid` the variable names, ignoring case.
inline std::optional<std::size_t> environment_choice(const char* name,
                                                     std::initializer_list<std::string_view> valid) {
    const std::string value = environment_text(name);
    if (value.empty()) return std::nullopt;
    std::string list;
    std::size_t index = 0;
    for (const std::string_view choice : valid) {
        if (value.size() == choice.size() && mentions(value, choice)) return index;
        list += concat(index++ > 0 ? ", " : "", choice);
    }
    throw argument_error(
        concat("vexlite: ", name, "=", value, " is not understood; the valid values are ", list));
}

}  // namespace vexlite::detail
