#pragma once

// Probes of each kind of kernel, through the public interface.

#include <string_view>

#include "probe.hpp"

namespace vexlite {
class context;
}

namespace check {

/// Each is probed in floats and in doubles.
inline constexpr std::string_view families[] = {"elementwise", "reduction", "fft", "function", "kernel"};

/// A function of a long, called on ints: a fault that no single operation shows.
inline constexpr probe widening = {"widening", type::i32, probe_kind::family};

/// Throws what the library throws.
outcome run_family(const vexlite::context& ctx, const probe& family);

}  // namespace check
