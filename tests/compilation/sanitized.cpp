// With -fsanitize=undefined, g++ takes no comparison of addresses for a constant. These statements need none.

#include <vexlite/mpi.hpp>

namespace vx = vexlite;

void on_one_device(vx::array<float>& a, vx::vector<float>& x) {
    VEXLITE_FUNCTION(float, first, (global const float* values), return values[0];);
    x *= first(vx::pointer(x));
    a = vx::matmul(vx::roll(vx::roll(a, 1, 0), 1, 1), vx::transpose(vx::stencil(a, a)));
}

void across_ranks(vx::mpi::array<float>& a) { a = vx::cumsum(a, {.axes = {0}}); }
