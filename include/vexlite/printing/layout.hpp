#pragma once

// Which elements are printed, and the brackets and lines around them, by NumPy's defaults.

#include <string>
#include <vector>

#include <vexlite/expr/shape.hpp>

namespace vexlite::detail {

inline constexpr std::uint64_t shown_at_edge = 3;

VEXLITE_LAZY bool is_abbreviated(const extents& shape) { return product_of(shape) > 1000; }

/// In row-major order, for a shape that is abbreviated.
VEXLITE_LAZY std::vector<std::int64_t> shown_positions(const extents& shape) {
    layout corners;
    for (const auto& [extent, stride] : row_major(shape).axes) {
        const bool is_cut = extent > 2 * shown_at_edge;
        if (is_cut) corners.axes.push_back({2, static_cast<std::int64_t>(extent - shown_at_edge) * stride});
        corners.axes.push_back({is_cut ? shown_at_edge : extent, stride});
    }
    std::vector<std::int64_t> positions(host_size(corners.size()));
    for (std::size_t k = 0; k < positions.size(); ++k)
        positions[k] = static_cast<std::int64_t>(corners.at(k));
    return positions;
}

/// Appends the block at `depth`, taking its texts from `next` on.
VEXLITE_LAZY void lay_out_block(std::string& out, const std::string*& next, const extents& shape,
                                std::size_t depth) {  // NOLINT(misc-no-recursion)
    const std::size_t inner = shape.size() - depth - 1, line_width = 75 - shape.size();
    const bool is_cut = is_abbreviated(shape) && shape[depth] > 2 * shown_at_edge;
    const std::string indent(depth + 1, ' ');
    out += '[';
    for (std::uint64_t k = 0; k < (is_cut ? 2 * shown_at_edge + 1 : shape[depth]); ++k) {
        const bool is_gap = is_cut && k == shown_at_edge;
        const std::string word = is_gap ? "..." : inner == 0 ? *next++ : "";
        if (k > 0 && inner == 0 && out.size() - out.rfind('\n') + word.size() <= line_width) {
            out += ' ';
        } else if (k > 0) {
            out.erase(out.find_last_not_of(' ') + 1).append(std::max<std::size_t>(inner, 1), '\n') += indent;
        }
        word.empty() ? lay_out_block(out, next, shape, depth + 1) : void(out += word);
    }
    out += ']';
}

VEXLITE_LAZY std::string laid_out(const std::vector<std::string>& texts, const extents& shape) {
    if (texts.empty()) return "[]";
    if (shape.empty()) return texts[0].substr(texts[0].find_first_not_of(' '));
    std::string out;
    const std::string* next = texts.data();
    lay_out_block(out, next, shape, 0);
    return out;
}

}  // namespace vexlite::detail
