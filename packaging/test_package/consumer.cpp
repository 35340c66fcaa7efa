// Runs saxpy, a reduction and an FFT, and fails if a result is wrong.

#include <algorithm>
#include <complex>
#include <exception>
#include <iostream>
#include <stdexcept>
#include <string>
#include <vector>

#include <boost/config.hpp>
#include <boost/version.hpp>

#include <vexlite.hpp>
#ifdef WITH_OPTIONAL_HEADERS
#include <vexlite/npy.hpp>
#include <vexlite/odeint.hpp>
#include <vexlite/solvers.hpp>
#include <vexlite/tuner.hpp>
#endif
#ifdef WITH_MPI
#include <vexlite/mpi.hpp>
#endif

namespace vx = vexlite;

namespace {

#ifdef EXPECTED_BOOST
static_assert(BOOST_VERSION == EXPECTED_BOOST);
#endif

void expect(bool right, const std::string& what) {
    if (!right) throw std::runtime_error(what + " is wrong");
}

void check_core(const vx::context& ctx) {
    vx::vector<float> x(ctx, {1, 2, 3, 4}), y(ctx, 4, 10);
    y = 2 * x + y;
    expect(y.to_host() == std::vector<float>{12, 14, 16, 18}, "saxpy");
    expect(vx::sum(y) == 60, "the sum");

    const vx::vector<std::complex<float>> spectrum = vx::rfft(y);
    const std::vector<std::complex<float>> bins = spectrum.to_host(), expected = {{60, 0}, {-4, 4}, {-4, 0}};
    const auto agree = [](std::complex<float> a, std::complex<float> b) { return std::abs(a - b) < 1e-4F; };
    expect(std::equal(bins.begin(), bins.end(), expected.begin(), expected.end(), agree), "the FFT");
}

#ifdef WITH_OPTIONAL_HEADERS
void check_odeint(const vx::context& ctx) {
    using state = vx::vector<float>;
    state x(ctx, {1, 2});
    const auto decay = [](const state& now, state& slope, float /*time*/) { slope = -now; };
    boost::numeric::odeint::euler<state, float>().do_step(decay, x, 0.0F, 0.5F);
    expect(x.to_host() == std::vector<float>{0.5, 1}, "Euler's step");
}
#endif

#ifdef WITH_MPI
void check_mpi() {
    MPI_Init(nullptr, nullptr);
    {
        const vx::mpi::context world(MPI_COMM_WORLD);
        vx::mpi::vector<float> x(world, 10);
        x = vx::element_index();
        expect((world.size() == 1 || x.local().size() < 10) && vx::sum(x) == 45, "the sum across ranks");
    }
    MPI_Finalize();
}
#endif

}  // namespace

int main() {
    try {
        const vx::context ctx;
        check_core(ctx);
#ifdef WITH_OPTIONAL_HEADERS
        check_odeint(ctx);
#endif
#ifdef WITH_MPI
        check_mpi();
#endif
        std::cout << "consumer: right with " BOOST_COMPILER ", " BOOST_STDLIB ", C++ " << __cplusplus
                  << ", Boost " BOOST_LIB_VERSION "\n";
        return 0;
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
