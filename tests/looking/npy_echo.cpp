// For against_numpy.py. Loads each file given as the type that starts its name, such as f4-cube.npy, and
// writes FILE.txt with its printed form or the error, and FILE.saved. Each file is a region of that name.

#include <filesystem>
#include <fstream>

#include <boost/test/unit_test.hpp>

#include <vexlite/npy.hpp>

namespace {

template <class... Types>
void echo(const vexlite::context& ctx, const std::filesystem::path& file) {
    namespace vx = vexlite;
    const std::string name = file.filename().string();
    const vx::region named = ctx.region(name);
    std::ofstream text(file.string() + ".txt");
    text.precision(8);
    const auto try_type = [&]<class T>(T /*type*/) {
        if (name.substr(0, name.find('-')) != vx::detail::npy_type_of(vx::detail::stored_type<T>).code)
            return;
        const vx::array<T> values = vx::load_npy<T>(ctx, file);
        text << values;
        vx::save_npy(file.string() + ".saved", values);
    };
    try {
        (try_type(Types()), ...);
    } catch (const vx::file_error& refusal) {
        text << refusal.what();
    }
}

}  // namespace

BOOST_AUTO_TEST_CASE(npy_echo, *boost::unit_test::disabled()) {
    const vexlite::context ctx;
    const int argc = boost::unit_test::framework::master_test_suite().argc;
    char** const argv = boost::unit_test::framework::master_test_suite().argv;
    BOOST_TEST(argc > 1);
    for (int k = 1; k < argc; ++k) {
        echo<bool, std::int8_t, std::uint8_t, std::int16_t, std::uint16_t, std::int32_t, std::uint32_t,
             std::int64_t, std::uint64_t, vexlite::half, float, double, std::complex<float>,
             std::complex<double>>(ctx, argv[k]);
    }
}
