#pragma once

#include <algorithm>
#include <array>
#include <string_view>

namespace support {

/// Whether the faults that the shims mend were recorded on this version of PoCL, Mesa, Oclgrind, NVIDIA's
/// driver or Intel's. Only then must a control find them: Mesa 25, for one, has mended four.
inline bool is_recorded_driver(std::string_view driver_version) {
    constexpr std::array<std::string_view, 5> recorded = {"3.1", "22.3", "Oclgrind 21.10", "580.", "2026."};
    return std::ranges::any_of(recorded,
                               [&](std::string_view each) { return driver_version.starts_with(each); });
}

}  // namespace support
