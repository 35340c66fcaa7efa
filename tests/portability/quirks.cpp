// Code that trips one real driver or another, a case for each shim. Every driver runs every case.
// The controls then repeat a case with its shim off, in a child process because most of them crash.

#include <algorithm>
#include <cstdlib>
#include <limits>

#include "jobs.hpp"
#include "support/recorded_drivers.hpp"

BOOST_AUTO_TEST_SUITE(quirks)

using namespace portability;
using support::shared_context;

/// `body` has the output `o`, the work-item's number `i`, and a `one` that the compiler cannot see.
verdict body_gives(const std::string& body, std::size_t items, const std::vector<int>& expected) {
    return kernel_gives(shared_context(),
                        "kernel void k(global int* o, int one) { int i = get_global_id(0);\n" + body + "\n}",
                        items, expected, 1);
}

BOOST_AUTO_TEST_CASE(loop_cap) {
    VEXLITE_FUNCTION(uint, scramble, (uint trips), uint s = 1; while (trips-- > 0) s = s * 3 + (s >> 7);
                     return s;);
    const auto scrambled = [](unsigned trips) {
        unsigned s = 1;
        while (trips-- > 0) s = s * 3 + (s >> 7);
        return std::vector<unsigned>(2, s);
    };
    const vx::context& ctx = shared_context();
    vx::vector<unsigned> x = scramble(vx::vector<unsigned>(ctx, 2, 60000));
    BOOST_TEST(support::holds(x, scrambled(60000)));

    x = scramble(vx::vector<unsigned>(ctx, 2, 70000));
    try {
        BOOST_TEST(support::holds(x, scrambled(70000)));
        return;
    } catch (const vx::execution_error& refusal) {
        BOOST_TEST(ctx.device().name().find("llvmpipe") != std::string::npos);
        BOOST_TEST(std::string(refusal.what()).find("65,535") != std::string::npos);
    }
    BOOST_TEST(support::throws<vx::execution_error>([&] { x.to_host(); }, {"lost"}));
    BOOST_TEST(support::throws<vx::execution_error>(
        [] {
            body_gives("for (int k = 0; k < 70000 * one; ++k) o[k & 1] += k; if (one) return; else o[0] = 0;",
                       1, {0, 0});
        },
        {"65,535"}));
    BOOST_TEST(saxpy_is_right<float>(ctx));
}

BOOST_AUTO_TEST_CASE(finish_by_reading) {
    namespace compute = boost::compute;
    const vx::context& ctx = shared_context();
    const std::size_t items = ctx.device().platform() == "Oclgrind" ? 1 : 4096;
    const vx::vector<unsigned> x(ctx, items);
    compute::kernel slow = compute::kernel::create_with_source(
        "kernel void k(global uint* x) { uint s = 1; for (int k = 0; k < 50000; ++k) s = s * 3 + (s >> 7);"
        "x[get_global_id(0)] = s; }",
        "k", ctx.queue().get_context());
    slow.set_arg(0, x.buffer());
    // Without the shim it is a race, which a busy host sometimes loses.
    for (int round = 0; round < 10; ++round) {
        const compute::event launch = ctx.queue().enqueue_1d_range_kernel(slow, 0, items, 0);
        ctx.queue().flush();
        ctx.finish();
        BOOST_TEST_REQUIRE(launch.status() == CL_COMPLETE);
    }
}

BOOST_AUTO_TEST_CASE(no_optimiser) {
    BOOST_TEST(body_gives("o[i] = i == 0 ? 5 : i == 1 ? 9 : i == 2 ? 2 : 77;", 4, {5, 9, 2, 77}));
    BOOST_TEST(body_gives("uint x = 0x80000000u + one; o[0] = x << 5 | x >> 27;", 1, {48}));
}

BOOST_AUTO_TEST_CASE(no_hints) {
    BOOST_TEST(kernel_gives(shared_context(), R"(
        __attribute__((always_inline)) void put(global int* restrict to, int value) { *to = value; }
        kernel void k(global int* o) { put(o, 4); })",
                            1, {4}));
}

BOOST_AUTO_TEST_CASE(private_limit) {
    const vx::context& ctx = shared_context();
    const auto filling = [&](const std::string& length) {
        return vx::kernel(ctx, "#define N " + length + R"(
            kernel void k(global int* o, int one) {
                int a[4 * N], i = get_global_id(0);
                for (int k = 0; k < 4 * N; ++k) a[k * one] = k + i;
                o[i] = a[i * one];
            })",
                          "k");
    };
    const bool is_pocl = ctx.device().platform() == "Portable Computing Language";
    vx::vector<int> out(ctx, is_pocl ? 512 : 32);
    const vx::kernel large = filling(is_pocl ? "8192" : "8");
    large(out.size(), out, 1);
    BOOST_TEST(support::matches(out.to_host(), [](std::size_t i) { return 2 * i; }));
    if (!is_pocl) return;
    BOOST_TEST(support::throws<vx::size_error>([&] { large({.global = {512}, .local = {512}}, out, 1); }));
    BOOST_TEST(support::throws<vx::unsupported_error>([&] { filling("1000000"); }, {"4 MiB"}));
}

BOOST_AUTO_TEST_CASE(native_double) {
    VEXLITE_FUNCTION(float, root_error, (float x), const double r = native_sqrt((double)x);
                     return r * r - x;);
    const vx::vector<float> x(shared_context(), 3, 2.0F);
    const auto errors = [&] { return vx::vector<float>(root_error(x)); };
    if (shared_context().device().has_fp64()) {
        BOOST_TEST(support::holds(errors(), {0, 0, 0}, 1e-15));
    } else {
        BOOST_TEST(support::throws<vx::unsupported_error>(errors, {"uses double"}));
    }
}

BOOST_AUTO_TEST_CASE(mixed_types_in_builtin_calls) {
    BOOST_TEST(body_gives(R"(
        const float x = 3 * one;
        const float4 v = fmax((float4)(x), 4.0f);
        o[0] = pow(x, 2.0) + 0.5f;
        o[1] = sqrt(16 * one) + 0.5f;
        o[2] = min(get_global_size(0) + 8, (uint)(5 * one));
        o[3] = rotate(0x80000001u * one, 1);
        o[4] = clamp(v, 0, one).w + fma(x, 2.0, one) + ldexp(one, 4);)",
                          1, {9, 4, 5, 3, 24}));
}

BOOST_AUTO_TEST_CASE(plain_helpers) {
    BOOST_TEST(kernel_gives(shared_context(), R"(
        static int twice(int x) { return 2 * x; }
        inline int next(int x) { return x + 1; }
        static inline int both(int x) { return next(twice(x)); }
        kernel void k(global int* o) { o[get_global_id(0)] = both(get_global_id(0)); })",
                            3, {1, 3, 5}));
}

BOOST_AUTO_TEST_CASE(element_loads) {
    BOOST_TEST(body_gives(R"(
        uchar bytes[8];
        for (int k = 0; k < 8; ++k) bytes[k] = k + one;
        vstore3(convert_int3(vload3(1, bytes + 1)), 0, o + 1);
        vstore2(vload2(1, o) * 10, 2, o);)",
                          1, {0, 5, 6, 7, 60, 70}));
}

BOOST_AUTO_TEST_CASE(split_results) {
    BOOST_TEST(body_gives(R"(
        const float x = -5.25f * one;
        float whole;
        int2 exponents;
        int quotient;
        o[0] = 100 * modf(x, &whole);
        o[1] = whole;
        o[2] = 100 * fract(x, &whole);
        o[3] = whole;
        o[4] = 64 * frexp((float2)(x, 0.25f), &exponents).x;
        o[5] = 10 * exponents.x + exponents.y;
        o[6] = 100 * remquo(x, 2.0f, &quotient);
        o[7] = quotient % 8;)",
                          1, {-25, -5, 75, -6, -42, 29, 75, -3}));
    // Clover needs many seconds for the sine and cosine of a float, and none for its doubles' replacements.
    const std::string real = shared_context().device().has_fp64() ? "double" : "float";
    BOOST_TEST(
        body_gives(real + " c, x = one; o[0] = 1000 * sincos(x, &c); o[1] = 1000 * c;", 1, {841, 540}));
}

BOOST_AUTO_TEST_CASE(clang_atomics) {
    BOOST_TEST(body_gives(R"(
        atomic_inc(o);
        atomic_dec(o + 1);
        atomic_add(o + 2, i);
        atomic_sub(o + 3, i);
        atomic_or(o + 4, 1 << i);
        atomic_xor(o + 5, i + 1);
        atomic_min(o + 6, -i);
        atomic_max((global uint*)o + 7, (uint)-i);
        atomic_xchg(o + 8, 3);)",
                          16, {16, -16, 120, -120, 65535, 16, -15, -1, 3}));
}

/// At this length the last group reads backwards with guarded indices that would be negative.
BOOST_AUTO_TEST_CASE(opaque_mirrored_index) {
    // Only NVIDIA has the fault, and simulators would take long.
    const std::size_t n = vx::detail::is_nvidia(shared_context().device().facts()) ? 23328 : 8;
    const vx::vector<float> ones(shared_context(), n, 1.0f);
    BOOST_TEST(std::abs(vx::vector(vx::rfft(ones)).at(0) / static_cast<float>(n) - 1.0f) < 1e-5f);
}

BOOST_AUTO_TEST_CASE(copy_loops) {
    const vx::vector<int> in(shared_context(), std::vector<int>{1, 2, 3, 4, 5, 6});
    BOOST_TEST(kernel_gives(shared_context(), R"(
        kernel void k(global int* o, global const int* in) {
            local int tile[3];
            prefetch(in, 6);
            event_t done = async_work_group_strided_copy(tile, in, 3, 2, 0);
            wait_group_events(1, &done);
            event_t both[2];
            both[0] = async_work_group_copy(o, tile, 3, 0);
            both[1] = async_work_group_strided_copy(o + 3, tile, 2, 2, 0);
            wait_group_events(2, both);
        })",
                            2, {1, 3, 5, 1, 0, 3}, in));
}

BOOST_AUTO_TEST_CASE(refuse_pointer_builtins) {
    const auto swaps = [] { return body_gives("atomic_cmpxchg(o, 0, 4);", 1, {4}); };
    if (has_shim(shared_context(), "refuse-pointer-builtins")) {
        BOOST_TEST(support::throws<vx::unsupported_error>(swaps, {"atomic_cmpxchg"}));
    } else {
        BOOST_TEST(swaps());
    }
    BOOST_TEST(body_gives("#if 0\n atomic_cmpxchg(o, 0, 4);\n#endif\n o[0] = 2;", 1, {2}));
}

BOOST_AUTO_TEST_CASE(opaque_zero) {
    BOOST_TEST(kernel_gives(shared_context(), R"(
        kernel void k(global int* o, float x) {
            o[0] = isnan(x * 0.0f);
            o[1] = isnan(0.f * x);
            x *= 0.0f;
            o[2] = isnan(x);
        })",
                            1, {1, 1, 1}, std::numeric_limits<float>::infinity()));
}

BOOST_AUTO_TEST_CASE(assigned_arrays) {
    BOOST_TEST(body_gives(R"(
        typedef struct { int x, y; } point;
        const int listed[] = {1, 2, max(3, one), -4,}, partial[32] = {0, 7};
        float2 zeros[4] = {0}, pairs[2] = {(float2)(1, 2), (float2)(3, 4)};
        int rows[2][4] = {{10, 20}, {30, 40, 50, 60}};
        point points[2] = {{100, 200}, {300, 400}};
        o[i] = listed[i] + partial[i] + zeros[i].y + rows[i / 2][i] + points[i & 1].y + 1000 * pairs[i / 2].y;)",
                          4, {2211, 2429, 4253, 4456}));
}

BOOST_AUTO_TEST_CASE(a_macro_for_several_elements_is_right_or_refused) {
    const auto indexes = [] {
        return body_gives("#define LIST 1, 2, 3\n int a[3] = {LIST}; o[i] = a[i];", 3, {1, 2, 3});
    };
    if (has_shim(shared_context(), "assigned-arrays")) {
        BOOST_TEST(support::throws<vx::build_error>(indexes));
    } else {
        BOOST_TEST(indexes());
    }
}

BOOST_AUTO_TEST_CASE(struct_copies) {
    BOOST_TEST(kernel_gives(shared_context(), R"(
        typedef struct { int values[4]; } table;
        kernel void k(global int* o, const table t) { o[get_global_id(0)] = t.values[3 - get_global_id(0)]; })",
                            4, {8, 7, 6, 5}, std::array<int, 4>{5, 6, 7, 8}));
}

BOOST_AUTO_TEST_CASE(local_padding) {
    BOOST_TEST(kernel_gives(shared_context(), R"(
        kernel void k(global int* o, local int* given) {
            local char flag;
            local int own[100];
            const int i = get_local_id(0);
            if (i == 0) flag = 3;
            own[i] = own[99 - i] = 1;
            barrier(CLK_LOCAL_MEM_FENCE);
            for (int k = i; k < 128; k += 4) given[k] = 2;
            barrier(CLK_LOCAL_MEM_FENCE);
            o[i] = 1000 * flag + 100 * own[96 + i] + 10 * own[3 - i] + given[3 - i];
        })",
                            4, std::vector<int>(4, 3112), vx::local_memory<int>{128}));
}

BOOST_AUTO_TEST_CASE(builtin_popcount) {
    BOOST_TEST(
        body_gives("o[0] = popcount(7 * one); o[1] = popcount((uchar3)(1, 3, 255 * one)).z;", 1, {3, 8}));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(controls)

BOOST_AUTO_TEST_CASE(each_case_fails_without_the_shim_that_this_driver_has_for_it) {
    namespace framework = boost::unit_test::framework;
    const auto& program = framework::master_test_suite();
    const auto& cases = framework::get<boost::unit_test::test_suite>(program.get("quirks"));
    const auto passes = [&](const std::string& name, const std::string& shims) {
        const portability::scoped_variable chosen("VEXLITE_SHIMS", shims);
        const std::string command =
            "ulimit -c 0; '" + std::string(program.argv[0]) + "' --run_test=quirks/" + name;
        return std::system(("(" + command + ") >/dev/null 2>&1").c_str()) == 0;
    };
    // A child that failed whatever its shims would make every control pass.
    BOOST_TEST_REQUIRE(passes("opaque_zero", ""));
    int controls = 0;
    for (const vx::shim_info& shim : support::shared_context().shims()) {
        std::string name = shim.name;
        std::replace(name.begin(), name.end(), '-', '_');
        if (cases.get(name) == boost::unit_test::INV_TEST_UNIT_ID) continue;
        // NVIDIA's native functions of doubles have full precision as they are.
        if (name == "native_double" && vx::detail::is_nvidia(support::shared_context().device().facts()))
            continue;
        if (support::is_recorded_driver(support::shared_context().device().facts().driver_version)) {
            BOOST_TEST(!passes(name, "-" + shim.name), name << " passes without its shim");
        } else {
            BOOST_WARN_MESSAGE(!passes(name, "-" + shim.name), name << " passes without its shim");
        }
        ++controls;
    }
    BOOST_TEST(controls > 0);
}

BOOST_AUTO_TEST_SUITE_END()
