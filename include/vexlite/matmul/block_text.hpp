#pragma once

// The product on a CPU, blocked for its caches (Goto and van de Geijn, 2008).

#include <string_view>

namespace vexlite::detail {

/// An item makes a block of results. DEPTH rows of the right factor stay in the second cache, as panels of
/// PANEL_PACKS; a STRIP of rows of the left stays in the first; and their sums in the registers.
inline constexpr std::string_view blocked_product_text = R"(
#define PANEL (PANEL_PACKS * VX_WIDTH)
#define HELD (STRIP * PANEL_PACKS)
#define FROM_SQUARE(lane) square[0x##lane * VX_WIDTH + l]
#define TO_SQUARE(lane) square[l * VX_WIDTH + 0x##lane] = LANE_OF(x, lane);
#define TO_STRIP(lane) left[row * DEPTH + deep + 0x##lane] = LANE_OF(x, lane);
// The pack between panels keeps them apart in the cache's sets.
#define RIGHT(pack, deep) right[(pack) / PANEL_PACKS * (DEPTH * PANEL_PACKS + 2) + (deep) * PANEL_PACKS + (pack) % PANEL_PACKS]

kernel void vx_fixed_group multiply_blocks(const vx_index block_rows, const vx_index block_columns, VX_PARAMETERS) {
    PACK block[STRIPS * PANELS * HELD];
    PACK right[PANELS * DEPTH * PANEL_PACKS + 2 * PANELS];
    VALUE left[STRIP * DEPTH];
    const share own = locate(VX_ARGUMENTS, block_rows, block_columns);
    const uint strips = (LEAST(own.lines_0, block_rows) + STRIP - 1) / STRIP, panels = (LEAST(own.lines_1, block_columns) + PANEL - 1) / PANEL;
    for (uint at = 0; at < strips * panels * HELD; ++at) block[at] = ZEROS;

    for (vx_index done = 0; done < own.depth; done += DEPTH) {
        const uint terms = LEAST(own.depth - done, DEPTH);
#if ALONG_DEPTH_1
        for (uint pack = 0; pack < panels * PANEL_PACKS; ++pack) for (uint deep = 0; deep < terms; deep += VX_WIDTH) {
            VALUE square[VX_WIDTH * VX_WIDTH];
            vx_rolled for (uint l = 0; l < VX_WIDTH; ++l) {
                const PACK x = fetch(VX_ARGUMENTS, own, 1, 1, pack * VX_WIDTH + l, done + deep);
                vx_each_lane(TO_SQUARE)
            }
            EACH(l, VX_WIDTH) RIGHT(pack, deep + l) = FROM_LANES(FROM_SQUARE);
        }
#else
        for (uint deep = 0; deep < terms; ++deep) vx_rolled for (uint pack = 0; pack < panels * PANEL_PACKS; ++pack)
            RIGHT(pack, deep) = fetch(VX_ARGUMENTS, own, 1, 0, pack * VX_WIDTH, done + deep);
#endif
        for (uint strip = 0; strip < strips; ++strip) {
#if ALONG_DEPTH_0
            vx_rolled for (uint deep = 0; deep < terms; deep += VX_WIDTH) vx_rolled for (uint row = 0; row < STRIP; ++row) {
                const PACK x = fetch(VX_ARGUMENTS, own, 0, 1, strip * STRIP + row, done + deep);
                vx_each_lane(TO_STRIP)
            }
#else
            vx_rolled for (uint deep = 0; deep < terms; ++deep) vx_rolled for (uint row = 0; row < STRIP; ++row)
                left[row * DEPTH + deep] = strip * STRIP + row < own.lines_0 ? READ(0, POSITION(0, strip * STRIP + row, done + deep)) : ZERO;
#endif
            for (uint panel = 0; panel < panels; ++panel) {
                PACK sums[HELD];
                EACH(at, HELD) sums[at] = ZEROS;
                const PACK* terms_1 = &RIGHT(panel * PANEL_PACKS, 0);
                for (const VALUE* terms_0 = left; terms_0 < left + terms; ++terms_0, terms_1 += PANEL_PACKS) {
                    EACH(at, HELD) sums[at] = ADD_PRODUCTS(sums[at], SPREAD(terms_0[at / PANEL_PACKS * DEPTH]), terms_1[at % PANEL_PACKS]);
                }
                PACK* kept = block + (strip * panels + panel) * HELD;
                EACH(at, HELD) kept[at] = ADD_PACKS(kept[at], sums[at]);
            }
        }
    }

    for (uint row = 0; row < strips * STRIP; ++row) vx_rolled for (uint pack = 0; pack < panels * PANEL_PACKS; ++pack)
        deliver(VX_ARGUMENTS, own, row, pack * VX_WIDTH, block[(row / STRIP * panels + pack / PANEL_PACKS) * HELD + row % STRIP * PANEL_PACKS + pack % PANEL_PACKS]);
}
)";

}  // namespace vexlite::detail
