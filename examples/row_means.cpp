#include <iostream>
#include <vexlite.hpp>
namespace vx = vexlite;
int main() {
    vx::context ctx;  // the best device; a GPU if there is one
    vx::array<float> a(ctx, {2, 3}, {1, 2, 3, 4, 5, 6});
    a(vx::range(), -1) *= 2;                             // a[:, -1] *= 2
    a -= vx::mean(a, {.axes = {1}, .keep_dims = true});  // one kernel, written at compile time
    std::cout << a(1) << '\n';                           // prints [-3. -2.  5.], shape {3}
    return 0;
}
