// What needs no NumPy: damaged files, and saves that fail.

#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>

#include <vexlite/npy.hpp>

#include "support/checks.hpp"

struct npy_folder {
    npy_folder() { std::filesystem::create_directories(path); }
    ~npy_folder() {
        std::error_code ignored;
        std::filesystem::remove_all(path, ignored);
    }

    std::string bytes() const {
        return (std::ostringstream() << std::ifstream(file, std::ios::binary).rdbuf()).str();
    }

    vx::array<float> load(const std::string& content) const {
        std::ofstream(file, std::ios::binary) << content;
        return vx::load_npy<float>(ctx, file);
    }

    const vx::context& ctx = support::shared_context();
    std::filesystem::path path = "npy-" + std::to_string(getpid()), file = path / u8"größe.npy";
    vx::array<float> values{ctx, {2, 3}, std::vector<float>{1, 2, 3, 4, 5, 6}};
};

BOOST_FIXTURE_TEST_SUITE(npy, npy_folder)

using support::throws;

BOOST_AUTO_TEST_CASE(expressions_scalars_and_bfloats_are_saved) {
    vx::save_npy(file, 2 * vx::transpose(values));
    BOOST_TEST((vx::load_npy<double>(ctx, file).to_host() == std::vector<double>{2, 8, 4, 10, 6, 12}));
    vx::save_npy(file, vx::scalar<int>(ctx, 4));
    BOOST_TEST(vx::load_npy<int>(ctx, file).at({}) == 4);
    vx::save_npy(file, vx::array<vx::bfloat16>(values));
    BOOST_TEST(static_cast<float>(vx::load_npy<vx::bfloat16>(ctx, file).to_host()[5]) == 6);
    vx::save_npy(file, values / 7);
    BOOST_TEST(throws<vx::file_error>([&] { vx::load_npy<vx::bfloat16>(ctx, file); }, {"no bfloat16"}));
}

BOOST_AUTO_TEST_CASE(a_cut_or_absurd_file_names_the_cause) {
    vx::save_npy(file, values);
    const std::string good = bytes();
    for (std::size_t length = 1; length < good.size(); ++length)
        BOOST_TEST(throws<vx::file_error>([&] { load(good.substr(0, length)); }, {"größe.npy", "cut short"}));
    const auto with_shape = [&](const std::string& shape) {
        return std::string(good).replace(good.find("(2"), shape.size(), shape);
    };
    BOOST_TEST(throws<vx::file_error>([&] { load(with_shape("(99999, 999999)}")); },
                                      {"cut short", "{99999, 999999}"}));
    BOOST_TEST(throws<vx::file_error>([&] { load(with_shape("(4294967296, 4294967296)}")); }, {"limit"}));
    BOOST_TEST(throws<vx::file_error>([&] { load(with_shape("(-2, -3), }")); }, {"damaged"}));
    BOOST_TEST(throws<vx::file_error>([&] { vx::load_npy<float>(ctx, path / "none"); }, {"No such file"}));
    BOOST_TEST(throws<vx::file_error>([&] { vx::load_npy<float>(ctx, path); }, {"cannot load"}));
}

BOOST_AUTO_TEST_CASE(a_mutated_header_is_refused_or_describes_the_data) {
    vx::save_npy(file, values);
    const std::string good = bytes(), letters = "{}()[]:,'\" 0123456789-<>|fiucbOTL\n\\";
    std::mt19937 random(1);
    int refused = 0;
    for (int trial = 0; trial < 5000; ++trial) {
        std::string changed = good;
        for (auto edits = 1 + random() % 3; edits > 0; --edits) {
            const std::size_t at = random() % 75;
            const char letter =
                random() % 4 == 0 ? static_cast<char>(random()) : letters[random() % letters.size()];
            random() % 2 == 0 ? changed.replace(at, 1, 1, letter)
                              : changed.insert(at, 1, letter).erase(100, 1);
        }
        try {
            BOOST_TEST_REQUIRE(load(changed).size() == 6U, changed);
        } catch (const vx::file_error&) {
            ++refused;
        }
    }
    BOOST_TEST((refused > 4000 && refused < 5000), refused);
}

BOOST_AUTO_TEST_CASE(a_save_that_fails_leaves_the_earlier_file) {
    vx::save_npy(file, values);
    const std::string good = bytes();
    const vx::vector<float> large(ctx, 100'000);
    // As on a full disk.
    rlimit usual = {};
    getrlimit(RLIMIT_FSIZE, &usual);
    const rlimit small = {10'000, usual.rlim_max};
    const auto handler = std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &small);
    const support::verdict refusal =
        throws<vx::file_error>([&] { vx::save_npy(file, large); }, {"cannot save", "too large"});
    setrlimit(RLIMIT_FSIZE, &usual);
    std::signal(SIGXFSZ, handler);
    BOOST_TEST(refusal);
    BOOST_TEST(bytes() == good);
    BOOST_TEST(std::distance(std::filesystem::directory_iterator(path), {}) == 1);
    BOOST_TEST(throws<vx::file_error>([&] { vx::save_npy(path, values); }, {"no regular file"}));
    BOOST_TEST(
        throws<vx::file_error>([&] { vx::save_npy(path / "none" / "a.npy", values); }, {"No such file"}));
}

BOOST_AUTO_TEST_CASE(a_save_goes_through_links_and_to_the_longest_name) {
    const std::filesystem::path link = path / "latest.npy", loop = path / "loop.npy";
    std::filesystem::create_symlink(file.filename(), link);
    // First the link has no file.
    for (const float value : {1.0F, 2.0F}) {
        vx::save_npy(link, values * value);
        BOOST_TEST((is_symlink(link) && vx::load_npy<float>(ctx, file).at({0, 0}) == value));
    }
    std::filesystem::create_symlink(loop.filename(), loop);
    BOOST_TEST(throws<vx::file_error>([&] { vx::save_npy(loop, values); }, {"symbolic links"}));
    const std::filesystem::path longest = path / std::string(255, 'n');
    vx::save_npy(longest, values);
    BOOST_TEST((vx::load_npy<float>(ctx, longest).to_host() == values.to_host()));
}

BOOST_AUTO_TEST_SUITE_END()
