#include <algorithm>
#include <cctype>
#include <string>

#include <driver_model.hpp>

#include "common.hpp"

BOOST_FIXTURE_TEST_SUITE(devices, on_device)

namespace {

using driver_model::scoped_variable;

bool finds(const vx::device_filter& wanted, const vx::device& device) {
    const std::vector<vx::device> found = vx::devices(wanted);
    return std::find(found.begin(), found.end(), device) != found.end();
}

/// Without its first letter, and in the other case.
std::string garbled(const std::string& text) {
    std::string part = text.substr(1);
    for (char& c : part) {
        const auto letter = static_cast<unsigned char>(c);
        c = static_cast<char>(std::isupper(letter) != 0 ? std::tolower(letter) : std::toupper(letter));
    }
    return part;
}

}  // namespace

BOOST_AUTO_TEST_CASE(the_default_is_a_gpu_if_there_is_one) {
    BOOST_TEST(ctx.device().is_gpu() == !vx::devices(vx::filter::gpu).empty());
    BOOST_TEST(finds(vx::filter::any, ctx.device()));
}

BOOST_AUTO_TEST_CASE(facts_are_the_drivers) {
    const boost::compute::device& handle = ctx.device().handle();
    BOOST_TEST(handle.name().find(ctx.device().name()) == 0U);
    BOOST_TEST(ctx.device().has_fp64() == handle.supports_extension("cl_khr_fp64"));
    BOOST_TEST(ctx.device().facts().max_allocation == handle.max_memory_alloc_size());
}

BOOST_AUTO_TEST_CASE(text_matches_as_a_substring_ignoring_case) {
    const vx::device& device = ctx.device();
    BOOST_TEST(finds(vx::filter::name(garbled(device.name())), device));
    BOOST_TEST(finds(vx::filter::vendor(garbled(device.vendor())), device));
    BOOST_TEST(finds(vx::filter::platform(garbled(device.platform())), device));
    BOOST_TEST(finds(vx::filter::extension(garbled(device.facts().extensions.at(0))), device));
    BOOST_TEST(!finds(vx::filter::name(device.name() + "?"), device));
    BOOST_TEST(!finds(vx::filter::extension("cl_no_such_extension"), device));
}

BOOST_AUTO_TEST_CASE(filters_combine) {
    namespace filter = vx::filter;
    const vx::device& device = ctx.device();
    BOOST_TEST(finds(filter::gpu, device) == device.is_gpu());
    BOOST_TEST(finds(filter::cpu, device) == device.is_cpu());
    BOOST_TEST(finds(filter::fp64, device) == device.has_fp64());
    BOOST_TEST(finds(filter::gpu || !filter::gpu, device));
    BOOST_TEST(finds(filter::any && !filter::name("abacus"), device));
    BOOST_TEST(vx::devices(filter::any && filter::name("abacus")).empty());
    BOOST_TEST(vx::devices(!filter::any).empty());
}

BOOST_AUTO_TEST_CASE(a_filter_that_matches_nothing_lists_the_devices) {
    BOOST_TEST(throws<vx::no_device_error>([] { vx::context{vx::filter::name("abacus")}; },
                                           {"abacus", ctx.device().name()}));
}

BOOST_AUTO_TEST_CASE(the_environment_narrows_the_choice) {
    const vx::device& device = ctx.device();
    for (const auto& [variable, value] : {std::pair{"OCL_PLATFORM", device.platform()},
                                          {"OCL_VENDOR", device.vendor()},
                                          {"OCL_DEVICE", device.name()}}) {
        const scoped_variable right(variable, garbled(value));
        BOOST_TEST((vx::best_device() == device));
        const scoped_variable wrong(variable, "abacus");
        BOOST_TEST(throws<vx::no_device_error>([] { vx::context{}; }, {variable, "abacus"}));
    }
    const scoped_variable kind("OCL_TYPE", "gpu");
    BOOST_TEST(finds(vx::filter::any, device) == device.is_gpu());
}

BOOST_AUTO_TEST_CASE(a_position_picks_one_of_the_matches) {
    const scoped_variable unset("OCL_POSITION", "");
    const std::vector<vx::device> all = vx::devices();
    const scoped_variable last("OCL_POSITION", std::to_string(all.size() - 1));
    BOOST_TEST((vx::devices() == std::vector{all.back()}));
    const scoped_variable beyond("OCL_POSITION", std::to_string(all.size()));
    BOOST_TEST(throws<vx::no_device_error>([] { vx::context{}; }, {"OCL_POSITION"}));
}

BOOST_AUTO_TEST_CASE(a_value_that_is_not_understood_lists_the_valid_ones) {
    for (const auto& [variable, valid] : {std::pair{"OCL_TYPE", "GPU, CPU"},
                                          {"OCL_POSITION", "0, 1, 2"},
                                          {"VEXLITE_SHAPE", "cpu, gpu"},
                                          {"VEXLITE_SHOW_KERNELS", "0, 1"}}) {
        const scoped_variable wrong(variable, "maybe");
        BOOST_TEST(throws<vx::argument_error>([] { vx::context{}; }, {variable, "maybe", valid}));
    }
}

BOOST_AUTO_TEST_CASE(a_broken_platform_is_skipped) {
    const std::vector<vx::device> before = vx::devices();
    const driver_model::scoped_model model("broken-platform");
    BOOST_TEST((vx::devices() == before));
    BOOST_TEST((vx::context().device() == ctx.device()));
}

BOOST_AUTO_TEST_CASE(a_context_is_a_shared_handle_that_vectors_keep_alive) {
    vx::vector<int> x;
    {
        const vx::context own(ctx.device());
        BOOST_TEST((own != ctx));
        x = vx::vector<int>(own, {1, 2, 3});
        BOOST_TEST((x.context() == own));
    }
    x += x;
    BOOST_TEST(holds(x, {2, 4, 6}));
    BOOST_TEST(x.context().stats().launches == 1U);
    BOOST_TEST(x.context().stats().source_builds + x.context().stats().cache_loads == 1U);
}

BOOST_AUTO_TEST_CASE(a_context_works_on_the_callers_queue) {
    const boost::compute::device& handle = ctx.device().handle();
    boost::compute::command_queue queue(boost::compute::context(handle), handle);
    const vx::context own(queue);
    BOOST_TEST(own.queue().get() == queue.get());
    vx::vector<int> x(own, 2);
    const int values[] = {7, 8};
    queue.enqueue_write_buffer_async(x.buffer(), 0, sizeof values, values);
    BOOST_TEST(holds(x, {7, 8}));
    BOOST_TEST(throws<vx::argument_error>([] { vx::context{boost::compute::command_queue()}; }, {"null"}));
}

BOOST_AUTO_TEST_SUITE_END()
