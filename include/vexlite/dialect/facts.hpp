#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace vexlite {

/// What a device and its driver report of themselves.
struct device_facts {
    std::string name;
    std::string vendor;
    std::string platform;
    std::string version;
    std::string driver_version;
    std::string language_version;
    std::vector<std::string> extensions;
    bool is_gpu = false;
    bool is_cpu = false;
    bool is_accelerator = false;
    bool has_fp64 = false;
    bool rounds_divide_and_sqrt = false;
    std::size_t compute_units = 1;
    std::size_t max_group_size = 1;
    std::array<std::size_t, 3> max_item_sizes = {1, 1, 1};
    std::size_t max_parameter_bytes = 256;
    std::size_t address_bits = 64;
    std::uint64_t global_memory = 0;
    std::uint64_t local_memory = 0;
    std::uint64_t max_allocation = 0;
    /// The major number of an NVIDIA GPU's compute capability, and otherwise 0.
    unsigned nvidia_generation = 0;
    /// What a device of the embedded profile may lack. The last two are of floats.
    bool has_compiler = true;
    bool has_int64 = true;
    bool has_infinities = true;
    bool rounds_to_nearest = true;
    bool is_little_endian = true;
};

namespace detail {

/// Whether `part` occurs in `text`, ignoring the case of ASCII letters.
inline bool mentions(std::string_view text, std::string_view part) {
    const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; };
    const auto same = [&](char a, char b) { return lower(a) == lower(b); };
    return part.empty() ||
           std::search(text.begin(), text.end(), part.begin(), part.end(), same) != text.end();
}

inline bool is_nvidia(const device_facts& device) { return mentions(device.platform, "NVIDIA CUDA"); }

inline bool is_clover(const device_facts& device) { return mentions(device.platform, "Clover"); }
inline bool is_rusticl(const device_facts& device) { return mentions(device.platform, "rusticl"); }
inline bool is_llvmpipe(const device_facts& device) { return mentions(device.name, "llvmpipe"); }
inline bool is_clover_on_llvmpipe(const device_facts& device) {
    return is_clover(device) && is_llvmpipe(device);
}
/// AMD's GPUs before GCN, for which Clover has LLVM's R600 back end.
inline bool is_clover_on_r600(const device_facts& device) {
    return is_clover(device) && mentions(device.vendor, "AMD") && device.address_bits == 32;
}
inline bool is_panfrost_on_midgard(const device_facts& device) {
    return is_rusticl(device) && mentions(device.name, "Mali-T");
}
inline bool is_oclgrind(const device_facts& device) { return mentions(device.platform, "Oclgrind"); }
inline bool is_vivante(const device_facts& device) { return mentions(device.vendor, "Vivante"); }
inline bool is_pocl(const device_facts& device) {
    return mentions(device.platform, "Portable Computing Language");
}

/// Drivers that run kernels in a simulator or a software rasteriser, for testing rather than speed.
inline bool is_simulated(const device_facts& device) { return is_llvmpipe(device) || is_oclgrind(device); }

/// Why no kernel can run on the device; empty if they can.
inline std::string_view why_unusable(const device_facts& device) {
    if (!device.has_compiler) return "its driver has no compiler, and vexlite builds its kernels from source";
    const bool shares_byte_order = device.is_little_endian == (std::endian::native == std::endian::little);
    return shares_byte_order ? "" : "its byte order is not the host's";
}

/// The greatest is the default device.
inline std::pair<int, std::uint64_t> merit(const device_facts& facts) {
    if (!why_unusable(facts).empty()) return {-1, 0};
    if (is_simulated(facts)) return {0, facts.has_fp64 ? 1 : 0};
    // An integrated GPU reports the host's memory as its own, so a discrete one is told by its vendor.
    const bool is_discrete = mentions(facts.vendor, "NVIDIA") || mentions(facts.vendor, "Advanced Micro") ||
                             mentions(facts.vendor, "AMD");
    if (facts.is_gpu) return {is_discrete ? 4 : 3, facts.global_memory};
    return {facts.is_accelerator ? 2 : 1, facts.compute_units};
}

}  // namespace detail
}  // namespace vexlite
