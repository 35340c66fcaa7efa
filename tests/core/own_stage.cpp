// A stage of two operands that the library does not know, as docs/architecture.md describes it.

#include <vexlite/runtime/launcher.hpp>

#include "common.hpp"

namespace {
namespace added {

using namespace vexlite::detail;

constexpr std::string_view outer_kernel = R"(
kernel void vx_fixed_group outer(const vx_index n, const vx_index columns, VX_PARAMETERS) {
    const vx_index i = (vx_index)vx_get_global_id(0);
    if (i < n) VX_WRITE(i, vx_multiply_$scalar(frame$k(VX_ARGUMENTS, i / columns), frame$k_1(VX_ARGUMENTS, i % columns)));
})";

constexpr stage_text outer_text = {.write_kernels = write_pattern<outer_kernel>};

struct outer_stage final : stage {
    std::uint64_t size(std::span<std::uint64_t> operands) const override { return operands[0] * operands[1]; }

    void run(launcher& kernels) const override {
        kernels.begin();
        kernels.launch("outer", kernels.size(),
                       {kernels.size(), kernels.statement.operand_size(kernels.k, 1)});
    }
};

auto outer(const auto& a, const auto& b) {
    return make_node<stage_tag<outer_text>>(a, b, stage_setting{std::make_shared<outer_stage>()});
}

}  // namespace added
}  // namespace

BOOST_FIXTURE_TEST_CASE(a_stage_of_two_operands_fuses_on_both_sides, on_device) {
    const sample<float> a(ctx, 13, 1), b(ctx, 7, 2);
    const auto t = 2 * a;
    const std::uint64_t before = ctx.stats().launches;
    sample<float> y(ctx, 91, 3);
    y = added::outer(t, b + 1) - y;
    BOOST_TEST(ctx.stats().launches - before == 1U);
    BOOST_TEST(matches(
        y, 91, [&](std::size_t i) { return 2 * a[i / 7] * (b[i % 7] + 1) - y[i]; }, 1e-6));

    // One named value at two positions, and operands that the targets overwrite.
    const vx::vector<float> square = added::outer(t, t);
    BOOST_TEST(matches(
        square, 169, [&](std::size_t i) { return 4 * a[i / 13] * a[i % 13]; }, 1e-6));
    sample<float> z(ctx, 91, 4);
    z = added::outer(z.slice(0, 13), z.slice(84, 91));
    BOOST_TEST(matches(
        z, 91, [&](std::size_t i) { return z[i / 7] * z[84 + i % 7]; }, 1e-6));
}
