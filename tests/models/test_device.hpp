// A device under one model, driven through the plain OpenCL API.
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <boost/test/unit_test.hpp>
#include <driver_model.hpp>
#include <memory>
#include <optional>
#include <string>
#include <vector>

template <class Handle>
using owned = std::unique_ptr<std::remove_pointer_t<Handle>, cl_int (*)(Handle)>;

template <class T, class Getter, class... Arguments>
T info(Getter get, Arguments... arguments) {
    T value{};
    BOOST_REQUIRE_EQUAL(get(arguments..., sizeof value, &value, nullptr), CL_SUCCESS);
    return value;
}

template <class Getter, class... Arguments>
std::string text_info(Getter get, Arguments... arguments) {
    size_t size = 0;
    BOOST_REQUIRE_EQUAL(get(arguments..., 0, nullptr, &size), CL_SUCCESS);
    std::vector<char> text(size + 1);
    BOOST_REQUIRE_EQUAL(get(arguments..., size, text.data(), nullptr), CL_SUCCESS);
    return text.data();
}

inline std::vector<cl_platform_id> platforms() {
    cl_uint count = 0;
    clGetPlatformIDs(0, nullptr, &count);
    std::vector<cl_platform_id> all(count);
    clGetPlatformIDs(count, all.data(), nullptr);
    return all;
}

// Runs kernels named "k" on one buffer that starts as 0, 1, 2 and so on.
struct test_device {
    static constexpr size_t length = 512;

    driver_model::scoped_model model;
    cl_platform_id platform = nullptr;
    cl_device_id id = nullptr;
    owned<cl_context> context{nullptr, clReleaseContext};
    owned<cl_command_queue> queue{nullptr, clReleaseCommandQueue};
    owned<cl_mem> buffer{nullptr, clReleaseMemObject};
    owned<cl_program> program{nullptr, clReleaseProgram};
    owned<cl_kernel> kernel{nullptr, clReleaseKernel};
    owned<cl_event> event{nullptr, clReleaseEvent};

    explicit test_device(const std::string& name) : model(name) {
        for (cl_platform_id candidate : platforms())
            if (!id && clGetDeviceIDs(candidate, CL_DEVICE_TYPE_ALL, 1, &id, nullptr) == CL_SUCCESS)
                platform = candidate;
        BOOST_REQUIRE_MESSAGE(platform, "no OpenCL device");
        context.reset(clCreateContext(nullptr, 1, &id, nullptr, nullptr, nullptr));
        queue.reset(clCreateCommandQueue(context.get(), id, 0, nullptr));
        buffer.reset(
            clCreateBuffer(context.get(), CL_MEM_READ_WRITE, length * sizeof(float), nullptr, nullptr));
        BOOST_REQUIRE(context && queue && buffer);
    }

    // The log if the build fails.
    std::optional<std::string> refusal(const std::string& source, const char* options = nullptr) {
        const char* text = source.c_str();
        program.reset(clCreateProgramWithSource(context.get(), 1, &text, nullptr, nullptr));
        if (clBuildProgram(program.get(), 1, &id, options, nullptr, nullptr) == CL_SUCCESS)
            return std::nullopt;
        BOOST_TEST(info<cl_build_status>(clGetProgramBuildInfo, program.get(), id, CL_PROGRAM_BUILD_STATUS) ==
                   CL_BUILD_ERROR);
        return text_info(clGetProgramBuildInfo, program.get(), id, CL_PROGRAM_BUILD_LOG);
    }

    void expect_refusal(const std::string& source, const std::string& message) {
        const std::string log = refusal(source).value_or("(the build succeeded)");
        BOOST_TEST(log.find(message) != std::string::npos,
                   source << "\nlacks '" << message << "' in: " << log);
    }

    void build(const std::string& source, const char* options = nullptr) {
        const auto log = refusal(source, options);
        BOOST_REQUIRE_MESSAGE(!log, source << "\nwas refused: " << log.value_or(""));
        kernel.reset(clCreateKernel(program.get(), "k", nullptr));
        cl_mem argument = buffer.get();
        BOOST_REQUIRE_EQUAL(clSetKernelArg(kernel.get(), 0, sizeof(cl_mem), &argument), CL_SUCCESS);
    }

    // A group size of 0 leaves the choice to the driver.
    cl_int launch(size_t group) {
        const std::vector<float> input = multiples_of(1);
        clEnqueueWriteBuffer(queue.get(), buffer.get(), CL_TRUE, 0, length * sizeof(float), input.data(), 0,
                             nullptr, nullptr);
        cl_event launched = nullptr;
        const cl_int status = clEnqueueNDRangeKernel(queue.get(), kernel.get(), 1, nullptr, &length,
                                                     group ? &group : nullptr, 0, nullptr, &launched);
        event.reset(launched);
        return status;
    }

    void expect_scaling(float factor, size_t group = 64) {
        BOOST_REQUIRE_EQUAL(launch(group), CL_SUCCESS);
        std::vector<float> output(length);
        BOOST_TEST(clEnqueueReadBuffer(queue.get(), buffer.get(), CL_TRUE, 0, length * sizeof(float),
                                       output.data(), 0, nullptr, nullptr) == CL_SUCCESS);
        BOOST_TEST(output == multiples_of(factor));
    }

    void expect_doubling(const std::string& source, size_t group = 64) {
        build(source);
        expect_scaling(2, group);
    }

    size_t kernel_group_limit() const {
        return info<size_t>(clGetKernelWorkGroupInfo, kernel.get(), id, CL_KERNEL_WORK_GROUP_SIZE);
    }

    static std::vector<float> multiples_of(float factor) {
        std::vector<float> values(length);
        for (size_t i = 0; i < length; ++i) values[i] = factor * static_cast<float>(i);
        return values;
    }
};
