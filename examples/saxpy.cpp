#include <iostream>
#include <vexlite.hpp>
namespace vx = vexlite;
int main() {
    vx::context ctx;  // the best device; a GPU if there is one
    vx::vector<float> x(ctx, {1, 2, 3, 4}), y(ctx, 4, 10);
    y = 2 * x + y;  // one kernel, written at compile time
    for (float value : y.to_host()) std::cout << value << '\n';
    return 0;
}
