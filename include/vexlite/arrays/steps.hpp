#pragma once

// The steps that runtime/array_steps.hpp declares.

#include <vexlite/arrays/maps.hpp>
#include <vexlite/arrays/shapes.hpp>
#include <vexlite/arrays/tiles.hpp>
#include <vexlite/runtime/array_steps.hpp>

namespace vexlite::detail {

template <class Lazy>
const array_steps& steps_for_arrays() {
    static constexpr array_steps steps = {shape_pass<Lazy>::resolve, map_describer<Lazy>::describe,
                                          tile_launch<Lazy>::run};
    return steps;
}

}  // namespace vexlite::detail
