#pragma once

// Conversions from double that work on its bits, for real doubles and emulated ones alike.

#include <vexlite/dialect/replacements/table.hpp>

namespace vexlite::detail {

// clang-format off
inline constexpr hook double_to_integers[] = {
    scalar_hook("to_char", only(type::f64), "$H { return vx_from_ieee_char(as_ulong(vx_encode_double(x))); }"),
    scalar_hook("to_uchar", only(type::f64), "$H { return vx_from_ieee_uchar(as_ulong(vx_encode_double(x))); }"),
    scalar_hook("to_short", only(type::f64), "$H { return vx_from_ieee_short(as_ulong(vx_encode_double(x))); }"),
    scalar_hook("to_ushort", only(type::f64), "$H { return vx_from_ieee_ushort(as_ulong(vx_encode_double(x))); }"),
    scalar_hook("to_int", only(type::f64), "$H { return vx_from_ieee_int(as_ulong(vx_encode_double(x))); }"),
    scalar_hook("to_uint", only(type::f64), "$H { return vx_from_ieee_uint(as_ulong(vx_encode_double(x))); }"),
    scalar_hook("to_long", only(type::f64), "$H { return vx_from_ieee_long(as_ulong(vx_encode_double(x))); }"),
    scalar_hook("to_ulong", only(type::f64), "$H { return vx_from_ieee_ulong(as_ulong(vx_encode_double(x))); }"),
};
// clang-format on

}  // namespace vexlite::detail
