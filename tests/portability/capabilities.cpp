// Vendors' fast paths and their switches, and the ends of a device's memory.

#include <initializer_list>

#include <vexlite/runtime/context_state.hpp>

#include "jobs.hpp"

BOOST_AUTO_TEST_SUITE(repairs)

BOOST_AUTO_TEST_CASE(capabilities_are_switched_as_shims_are_but_only_where_they_apply) {
    const auto limits_with = [](const char* platform, std::initializer_list<const char*> choices) {
        vx::device_facts device;
        device.platform = platform;
        device.nvidia_generation = 9;
        vx::detail::shim_set shims(device);
        for (const char* item : choices) BOOST_TEST_REQUIRE(shims.choose(item));
        for (const vx::shim_info& shim : shims.active()) BOOST_TEST(shim.name != "nvidia-warps");
        return shims.limits(device);
    };
    BOOST_TEST(limits_with("NVIDIA CUDA", {}).has_warps);
    BOOST_TEST(!limits_with("NVIDIA CUDA", {"-nvidia-warps"}).has_warps);
    BOOST_TEST(limits_with("NVIDIA CUDA", {"-nvidia-warps"}).combines_in_last_group);
    BOOST_TEST(!limits_with("NVIDIA CUDA", {"none"}).needs_no_events);
    BOOST_TEST(limits_with("NVIDIA CUDA", {}).has_tensor_cores);
    BOOST_TEST(!limits_with("NVIDIA CUDA", {"-nvidia-tensor-cores"}).has_tensor_cores);
    BOOST_TEST(!limits_with("Clover", {"all", "+nvidia-warps"}).has_warps);
}

BOOST_AUTO_TEST_CASE(local_memory_beyond_the_report_is_left_alone_if_its_trial_fails) {
    const portability::scoped_model model("uhd-630");
    const vx::context ctx;
    BOOST_TEST(vx::detail::runs_with_local_memory(ctx.device(), 64 << 10));
    BOOST_TEST(!vx::detail::runs_with_local_memory(ctx.device(), vx::detail::large_local_bytes));

    // With 96 KiB this would take one pass.
    const auto signal = support::random_values<std::complex<double>>(8192, 1);
    vx::vector<std::complex<double>> x(ctx, signal);
    const_cast<vx::detail::device_limits&>(state_of(ctx)->limits()).understates_local_memory = true;
    x = vx::fft(x);
    BOOST_TEST(state_of(ctx)->tried_local_memory == ctx.device().facts().local_memory);
    std::complex<double> expected;
    for (std::size_t j = 0; j < signal.size(); ++j)
        expected += signal[j] / portability::root_of_unity(37 * j, 8192);
    BOOST_TEST(std::abs(x.at(37) - expected) < 1e-11);
}

BOOST_AUTO_TEST_CASE(a_prime_whose_padding_cannot_fit_is_refused_before_any_work) {
    const portability::scoped_model model("uhd-630");
    const vx::context ctx;
    vx::vector<std::complex<float>> x(ctx, 1000003, 1);
    const_cast<vx::device_facts&>(state_of(ctx)->device.facts()).max_allocation = 12 << 20;
    const long work = driver_model_programs_built() + driver_model_launches();
    BOOST_TEST(support::throws<vx::size_error>([&] { x = vx::fft(x); }, {"12582912"}));
    BOOST_TEST(driver_model_programs_built() + driver_model_launches() == work);
    BOOST_TEST(x.at(5) == std::complex<float>(1));
}

BOOST_AUTO_TEST_SUITE_END()
