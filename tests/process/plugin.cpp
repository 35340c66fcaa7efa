#include "plugin.hpp"

#ifdef SIGN_minus
#define COMBINED(x) ((x)-3)
#else
#define COMBINED(x) ((x) + 3)
#endif

extern "C" [[gnu::visibility("default")]] void step(plugin_data& data) {
    if (!data.ctx) {
        data.ctx.emplace().add_shim({.name = "own-cbrt", .builtin = "cbrt", .body = "return x;"});
        data.x = vexlite::vector<float>(*data.ctx, 8, 10);
        data.matrix.emplace(*data.ctx, 1, 8, std::vector{0, 1}, std::vector{7}, std::vector{2.0F});
        data.kernel.emplace(*data.ctx, "kernel void clear(global float* x) { x[0] = 0; }", "clear");
    }
    data.y = COMBINED(data.x);
    data.spectrum = vexlite::fft(COMBINED(data.x));
}
