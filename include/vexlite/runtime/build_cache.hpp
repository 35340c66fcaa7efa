#pragma once

// What a driver's compiler made of each source, kept for later processes: a binary, or a refusal.

#include <functional>

#include <vexlite/codegen/text.hpp>
#include <vexlite/dialect/dialect.hpp>
#include <vexlite/runtime/device.hpp>
#include <vexlite/runtime/disk_cache.hpp>
#include <vexlite/runtime/environment.hpp>
#include <vexlite/runtime/files.hpp>
#include <vexlite/runtime/opencl.hpp>

namespace vexlite::detail {

/// Whether the build may read other files or the clock, so that the text does not decide its result.
inline bool depends_on_surroundings(const device_source& source) {
    const std::string_view text = source.text;
    std::size_t position = 0;
    for (auto word = next_word(text, position); !word.empty(); word = next_word(text, position)) {
        if (word == "__has_include" || word == "__DATE__" || word.starts_with("__TIME")) return true;
        if (!word.starts_with("include") && word != "import") continue;
        const std::string_view before =
            text.substr(0, text.find_last_not_of(" \t\\\r\n", position - word.size() - 1) + 1);
        if (before.ends_with('#') || before.ends_with("*/")) return true;
    }
    return mentions(source.options, "-include") || mentions(source.options, "-imacros");
}

/// With POCL_KERNEL_CACHE=0, PoCL unpacks a binary into the folder that its header names, and deletes that
/// with the program. Another process that is using the same binary aborts: "Final linking of kernel failed".
inline void give_own_folder(std::string& binary) {
    constexpr std::string_view mark = "_UNCACHED_";
    constexpr std::size_t header_bytes = 64;
    constexpr std::size_t random_letters = 6;
    const std::size_t at = std::string_view(binary).substr(0, header_bytes).find(mark);
    if (at == std::string_view::npos) return;
    std::size_t bits =
        std::hash<std::string>()(concat(clock_ticks(), reinterpret_cast<std::uintptr_t>(binary.data())));
    for (std::size_t k = 0; k < random_letters; ++k, bits /= 26)
        binary[at + mark.size() + k] = static_cast<char>('a' + bits % 26);
}

struct build_outcome {
    cl_int status = CL_SUCCESS;
    compute::program program = {};
    std::string log = {};
};

class build_cache {
public:
    /// Both handles outlive the cache.
    build_cache(cl_context context, const vexlite::device& device)
        : context_(context), device_(device.handle().id()) {
        if (!disk_.is_on()) return;
        const device_facts& facts = device.facts();
        // PoCL names its LLVM only here.
        const std::string platform_version =
            query_text([&](std::size_t size, void* value, std::size_t* needed) {
                return clGetPlatformInfo(device_value_of<cl_platform_id>(device_, CL_DEVICE_PLATFORM),
                                         CL_PLATFORM_VERSION, size, value, needed);
            });
        driver_ = concat("vexlite build 2\n", facts.platform, "\n", platform_version, "\n", facts.vendor,
                         "\n", facts.name, "\n", facts.version, "\n", facts.driver_version, "\n",
                         facts.address_bits, "\n", device_text(device_, CL_DEVICE_EXTENSIONS), "\n");
        for (const char* variable : driver_settings) driver_ += concat(environment_text(variable), "\n");
    }

    /// Empty if the cache is off.
    std::string key_of(const device_source& source) const {
        return disk_.is_on() ? concat(driver_, source.options, "\n", source.text) : "";
    }

    /// False if nothing is kept, or the driver no longer takes its own binary.
    bool recall(const std::string& key, const std::string& options, build_outcome& outcome) const {
        const std::string value = disk_.find(key);
        if (value.empty()) return false;
        // The first byte is the negated status.
        outcome.status = -value[0];
        if (outcome.status != CL_SUCCESS) {
            outcome.log.assign(value, 1);
            return true;
        }
        // A copy, because LLVM reads bitcode only from an aligned address.
        std::string binary = value.substr(1);
        give_own_folder(binary);
        const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
        const std::size_t size = binary.size();
        cl_int status = CL_SUCCESS;
        outcome.program = compute::program(
            clCreateProgramWithBinary(context_, 1, &device_, &size, &bytes, nullptr, &status), false);
        return status == CL_SUCCESS && clBuildProgram(outcome.program.get(), 1, &device_, options.c_str(),
                                                      nullptr, nullptr) == CL_SUCCESS;
    }

    void keep(const std::string& key, const build_outcome& outcome) {
        // Any other failure, such as a lack of memory, says nothing of the source.
        const bool is_refusal =
            outcome.status == CL_BUILD_PROGRAM_FAILURE || outcome.status == CL_INVALID_BUILD_OPTIONS;
        if (!disk_.accepts_more() || (outcome.status != CL_SUCCESS && !is_refusal)) return;
        std::string value = is_refusal ? outcome.log : binary_of(outcome.program.get());
        if (is_refusal || !value.empty())
            disk_.store(key, value.insert(0, 1, static_cast<char>(-outcome.status)));
    }

private:
    /// Through these, drivers change what every build gives.
    static constexpr const char* driver_settings[] = {
        "POCL_KERNEL_CACHE",           "POCL_EXTRA_BUILD_FLAGS",
        "CLOVER_EXTRA_BUILD_OPTIONS",  "CLOVER_EXTRA_COMPILE_OPTIONS",
        "OCLGRIND_BUILD_OPTIONS",      "AMD_OCL_BUILD_OPTIONS",
        "AMD_OCL_BUILD_OPTIONS_APPEND"};

    /// Empty if the driver has none to give, or if a user's context has other devices: drivers disagree on
    /// the places of those that nothing was built for, and rusticl aborts on a wrong count.
    static std::string binary_of(cl_program program) {
        cl_uint devices = 0;
        std::size_t size = 0;
        clGetProgramInfo(program, CL_PROGRAM_NUM_DEVICES, sizeof devices, &devices, nullptr);
        if (devices == 1) clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, nullptr);
        std::string binary(size, '\0');
        char* place = binary.data();
        if (size > 0 &&
            clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof place, &place, nullptr) != CL_SUCCESS)
            binary.clear();
        return binary;
    }

    cl_context context_;
    cl_device_id device_;
    disk_cache disk_;
    /// The start of every key.
    std::string driver_;
};

}  // namespace vexlite::detail
