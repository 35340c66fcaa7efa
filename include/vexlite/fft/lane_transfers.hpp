#pragma once

// Moving lines between memory and the SIMD lanes of a work-item's private array.

#include <vexlite/fft/pass_text.hpp>
#include <vexlite/fft/port_text.hpp>

namespace vexlite::detail {

/// Each round swaps one bit of the row's number with that bit of the lane's.
VEXLITE_LAZY void add_lane_transpose(pass_text& out, int width) {
    out.add("vx_inline void transpose(fft_value* rows) {\n    fft_value a, b;\n");
    for (int bit = 1; bit < width; bit *= 2) {
        for (int row = 0; row < width; ++row) {
            if ((row & bit) != 0) continue;
            out.add("    a = rows[$a];\n    b = rows[$b];\n", {{"a", row}, {"b", row + bit}});
            for (const int half : {0, bit}) {
                std::string lanes;
                for (int lane = 0; lane < 2 * width; ++lane) {
                    lanes += concat(lane > 0 ? ", " : "", (lane & bit) == 0 ? "a.s" : "b.s",
                                    std::string_view("0123456789abcdef").substr((lane & ~bit) | half, 1));
                }
                out.add("    rows[$row] = (fft_value)($lanes);\n", {{"row", row + half}, {"lanes", lanes}});
            }
        }
    }
    out.add("}\n\n");
}

/// Moves the first `count` values of each line through the port's `function`. GET(k) gives a value from the
/// private array and PUT(k, z) takes one; either may be absent.
struct lane_transfer {
    std::string_view function;
    pack_direction direction;
    std::uint64_t count;
    bool gets;
    bool puts;
    /// How many values ahead of each access the caches are asked; 0 for none.
    std::uint64_t lead;
};

/// `run` is the number of lines that lie in a row.
VEXLITE_LAZY void add_lane_transfer(pass_text& out, const lane_transfer& transfer, int width,
                                    std::uint64_t run) {
    const std::uint64_t count = transfer.count;
    const bool gets = transfer.gets;
    const bool puts = transfer.puts;
    const auto call = [&](std::string_view n, std::string_view line, std::string_view value) {
        return concat(puts ? concat(value, " = ") : "", transfer.function, n, "(ARGUMENTS, first_line + ",
                      line, ", j", gets ? concat(", ", value) : "", ");");
    };
    const auto each_lane = [&](std::string_view is_used, std::string_view line) {
        return out.expand(
            R"({
            vx_$complex singles[VX_WIDTH];
            $get
            for (uint lane = 0; lane < VX_WIDTH; ++lane) {
                if ($used) $call$other
            }
            $put
        })",
            {{"get", gets ? "const fft_value z = GET(j);\n            vx_each_lane(TO_SINGLE)" : ""},
             {"used", is_used},
             {"call", call("", line, "singles[lane]")},
             {"other", gets ? "" : " else singles[lane] = vx_zero_$complex;"},
             {"put", puts ? "PUT(j, vx_lanes_${complex}n(SINGLE));" : ""}});
    };
    const std::string by_lane = each_lane(puts ? "1" : "pack * VX_WIDTH + lane < lines", "LINE(lane)");

    if (transfer.direction == pack_direction::along_line) {
        const auto transposed = [&](std::string_view from, std::string_view to) {
            return out.expand(R"(            for (uint j = start; j < end; j += VX_WIDTH) {
                fft_value rows[VX_WIDTH];
                vx_unroll for (uint k = 0; k < VX_WIDTH; ++k) rows[k] = $from(j + k);
                transpose(rows);
                vx_unroll for (uint k = 0; k < VX_WIDTH; ++k) $to;
            }
)",
                              {{"from", from}, {"to", to}});
        };
        // The hardware prefetches one stream for each page, so lines that share pages go one after the
        // other.
        out.add(R"(    for (uint pack = 0; pack < packs; ++pack) {
        for (uint start = 0; start < $whole; start += $stretch) {
            const uint end = start + $stretch < $whole ? start + $stretch : $whole;
$get            for (uint lane = 0; lane < VX_WIDTH && ($always || pack * VX_WIDTH + lane < lines); ++lane) {
                for (uint j = start; j < end; j += VX_WIDTH) $call
            }
$put        }
        for (uint j = $whole; j < $count; ++j) $singly
    }
)",
                {{"count", count},
                 {"get", gets ? transposed("GET", "SLOT(j + k) = rows[k]") : ""},
                 {"always", puts ? 1 : 0},
                 {"call", call("n", "LINE(lane)", "SLOT(j + lane)")},
                 {"put", puts ? transposed("SLOT", "PUT(j + k, rows[k])") : ""},
                 {"singly", by_lane},
                 {"whole", count / width * width},
                 {"stretch", count <= 256 ? 256 : 16}});
        return;
    }
    std::string body = by_lane;
    if (transfer.direction == pack_direction::across_lines) {
        // The lanes of a row's last pack are known here, which keeps them in registers.
        body = out.expand(
            R"({
            $fetch
            if ($rest == 0 || (pack + 1) * VX_WIDTH <= lines) {
                fft_value z$get;
                $call
                $put
            } else $ragged
        })",
            {{"fetch", transfer.lead == 0
                           ? ""
                           : concat("before_", transfer.function,
                                    "(ARGUMENTS, first_line + pack * VX_WIDTH, j + ", transfer.lead, ");")},
             {"rest", run % width},
             {"get", gets ? " = GET(j)" : ""},
             {"call", call("n", "pack * VX_WIDTH", "z")},
             {"put", puts ? "PUT(j, z);" : ""},
             {"ragged", each_lane(concat("lane < ", run % width), "pack * VX_WIDTH + lane")}});
    }
    out.add("    for (uint j = 0; j < $count; ++j) {\n        for (uint pack = 0; pack < packs; ++pack) "
            "$body\n    }\n",
            {{"count", count}, {"body", body}});
}

}  // namespace vexlite::detail
