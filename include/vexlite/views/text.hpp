#pragma once

// A view of an expression is only its operand. The node's index map does the rest.

#include <vexlite/codegen/stage.hpp>

namespace vexlite::detail {

inline constexpr std::string_view view_functions = "#define stage$k frame$k\n#define stage${k}n frame${k}n\n";

inline constexpr stage_text view_text = {
    .write_functions = write_pattern<view_functions>, .fuses = fusion::never, .is_view = true};

}  // namespace vexlite::detail
