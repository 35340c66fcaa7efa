// Vendors' fast paths, and their switches.

#include <initializer_list>

#include <vexlite/runtime/compiler.hpp>

#include "support/checks.hpp"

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

BOOST_AUTO_TEST_SUITE_END()
