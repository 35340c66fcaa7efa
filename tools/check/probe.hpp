#pragma once

// A probe runs one operation on one type, or one family of kernels, and checks the values.

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <vexlite/codegen/types.hpp>

namespace check {

using vexlite::detail::type;

enum class probe_kind : std::uint8_t { element, pack, family };

struct probe {
    std::string_view operation;
    type on;
    probe_kind kind;

    /// `sin.float`, `sin.floatn` for packs, `to_long.double`, `fft.double`.
    std::string name() const;

    /// The hook that it calls, unless it is a family.
    std::string hook() const;
};

/// The probes that match any of the shell patterns, or all if there is none. `sin` stands for `sin.*`.
/// Throws if a pattern matches nothing.
std::vector<probe> find_probes(const std::vector<std::string>& patterns);

/// Those from `wrong` on are faults.
enum class verdict : std::uint8_t { right, not_applicable, refused, wrong, failed, crashed, hung };

struct outcome {
    verdict result = verdict::right;
    /// The worst error in ulps; for emulated doubles and for families, the worst relative error.
    double error = 0;
    /// One line: the worst case, or what went wrong.
    std::string detail = {};

    bool is_fault() const { return result >= verdict::wrong; }
};

std::string_view describe(verdict result);

std::vector<std::string> split(const std::string& text, char separator);

}  // namespace check
