// What differs between hosts: the sizes of types, the names of files, and the macros of system headers.

#ifdef _WIN32
#include <windows.h>
// Microsoft's headers define these too, and MinGW's do not.
#define small char
#define hyper __int64
#undef max
#define max(a, b) (((a) > (b)) ? (a) : (b))
#endif

#include <vexlite.hpp>

#undef small
#undef hyper
#undef max

#include <algorithm>
#include <complex>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <vector>

#include <vexlite/fft/unit_root.hpp>
#include <vexlite/npy.hpp>
#include <vexlite/odeint.hpp>
#include <vexlite/solvers.hpp>
#include <vexlite/tuner.hpp>
#ifdef WITH_MPI
#include <vexlite/mpi.hpp>
#endif

#include "support/checks.hpp"

namespace {

// These are correctly rounded whatever the host's long double is.
static_assert(vx::detail::to_double(vx::detail::root_of_unity(1, 8).re) == 0x1.6a09e667f3bcdp-1);
static_assert(vx::detail::to_double(vx::detail::root_of_unity(1, 12).re) == 0x1.bb67ae8584caap-1);
static_assert(vx::detail::to_double(vx::detail::root_of_unity(1, 12).im) == -0.5);

void set_cache_folder(const std::filesystem::path& folder) {
#ifdef _WIN32
    _wputenv_s(L"VEXLITE_CACHE_DIR", folder.c_str());
#else
    setenv("VEXLITE_CACHE_DIR", folder.c_str(), 1);
#endif
}

#ifdef WITH_MPI
[[maybe_unused]] float use_every_layer(const vx::mpi::context& world) {
    vx::mpi::vector<float> x(world, 100, 1);
    const std::vector<int> starts = {0};
    const vx::mpi::csr_matrix<float> matrix(world, 100, 100, starts, starts, std::vector<float>());
    x = matrix * x + vx::stencil(x, {1, 2}, 0) + real(vx::fft(x, {.shape = {10, 10}}));
    return vx::sum(x) + x.at(vx::argmax(x)) + vx::mpi::gather(x, 0).size();
}
#endif

}  // namespace

BOOST_AUTO_TEST_SUITE(host)

BOOST_AUTO_TEST_CASE(a_mapping_has_every_element) {
    vx::vector<int> x(support::shared_context(), {1, 2, 3});
    BOOST_TEST(x.map().size() == 3U);
    BOOST_TEST(x.map()[2] == 3);
}

BOOST_AUTO_TEST_CASE(a_count_is_right_or_refused) {
    const vx::vector<std::int8_t> ones(support::shared_context(), 1 << 16, 1);
    const auto many = vx::tile(ones, (1 << 16) + 1);
    if (sizeof(std::size_t) == 4) {
        BOOST_TEST(support::throws<vx::size_error>([&] { many.size(); }, {"4295032832", "size_t"}));
        BOOST_TEST(support::throws<vx::size_error>([&] { vx::count(many); }, {"4295032832", "size_t"}));
    } else {
        BOOST_TEST(many.size() == 4295032832U);
    }
}

BOOST_AUTO_TEST_CASE(the_cache_works_in_a_folder_of_any_name) {
    auto folder = std::filesystem::temp_directory_path() / u8"Кэш 缓存";
    folder += std::to_string(vx::detail::clock_ticks());
    set_cache_folder(folder);
    for (const bool is_kept : {false, true}) {
        const vx::context ctx;
        BOOST_TEST(vx::vector<int>(2 * vx::vector<int>(ctx, 1, 21)).at(0) == 42);
        BOOST_TEST((ctx.stats().source_builds == 0) == is_kept);
    }
    set_cache_folder({});
    BOOST_TEST(std::filesystem::remove_all(folder) > 1U);
}

BOOST_AUTO_TEST_SUITE_END()
