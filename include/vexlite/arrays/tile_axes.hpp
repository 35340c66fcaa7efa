#pragma once

// The three axes on which all the maps of a statement are linear.

#include <algorithm>
#include <cstdlib>
#include <vector>

#include <vexlite/runtime/bound_statement.hpp>

namespace vexlite::detail {

/// Its strides count the statement's positions.
VEXLITE_LAZY class tile_axes {
public:
    /// Cuts the positions wherever some map does. The rows are the next axis, or one down which a node is
    /// turned.
    explicit tile_axes(const bound_statement& statement) : statement_(statement) {
        const std::vector<std::uint64_t> cuts = find_cuts();
        std::size_t chosen = 1;
        for (std::size_t c = 1; c + 1 < cuts.size(); ++c) {
            if (cuts[c + 1] % cuts[c] != 0) return;
            for (int k = 0; k < statement.length() && !has_turned && cuts[c + 1] / cuts[c] >= 8; ++k) {
                if ((has_turned = turns(k, cuts[c]))) chosen = c;
            }
        }
        for (std::size_t c = cuts.size() - 1; c-- > 1;) {
            const axis each = {cuts[c + 1] / cuts[c], static_cast<std::int64_t>(cuts[c])};
            c == chosen ? void(rows = each) : slabs.axes.push_back(each);
        }
        slabs = merged(slabs);
        columns = cuts.size() > 2 ? cuts[1] : 0;
    }

    bool is_turned(int k) const { return has_turned && turns(k, rows.stride); }

    /// 0 if there are no such axes, or only one.
    std::uint64_t columns = 0;
    axis rows = {};
    layout slabs;
    bool has_turned = false, has_nearby_rows = false;

private:
    /// Null for a node that the tiles do not address themselves.
    const layout* map_of(int k) const {
        const map_handle& map = statement_.plans[k].map;
        return statement_.nodes[k].frame == main_frame && !statement_.repeats(k) && map &&
                       map->chain.size() == 1
                   ? &map->chain[0]
                   : nullptr;
    }

    bool turns(int k, std::uint64_t pitch) const {
        const layout* map = statement_.nodes[k].is_target() ? nullptr : map_of(k);
        return map != nullptr && std::abs(map->axes.back().stride) > 1 && map->at(pitch) == map->offset + 1;
    }

    std::vector<std::uint64_t> find_cuts() {
        std::vector<std::uint64_t> cuts = {1};
        for (int k = 0; k < statement_.length(); ++k) {
            const node_plan& own = statement_.plans[k];
            const bool reads_nearby = statement_.shape && statement_.nodes[k].frame == main_frame &&
                                      own.is_inline && !own.map &&
                                      statement_.bindings[k].request->reads_nearby_rows();
            has_nearby_rows |= reads_nearby;
            const layout* map = reads_nearby ? &statement_.shape->chain[0] : map_of(k);
            std::uint64_t block = 1;
            for (std::size_t a = map ? map->axes.size() : 0; a-- > 0;) {
                const auto at = std::lower_bound(cuts.begin(), cuts.end(), block *= map->axes[a].extent);
                if (at == cuts.end() || *at != block) cuts.insert(at, block);
            }
        }
        return cuts;
    }

    const bound_statement& statement_;
};

}  // namespace vexlite::detail
