#pragma once

// What a node is bound to when a statement runs: the meeting point of expressions and the runtime.

#include <complex>
#include <cstdint>
#include <limits>

#include <vexlite/codegen/handle.hpp>

namespace vexlite::detail {

struct stage_request;

/// The size of a value that is the same at every position, or takes its size from its neighbours.
inline constexpr std::uint64_t unsized = std::numeric_limits<std::uint64_t>::max();

/// The most elements of any expression. A negative count that wrapped around is far beyond it.
inline constexpr std::uint64_t max_elements = std::uint64_t{1} << 40;

constexpr std::uint64_t divide_up(std::uint64_t a, std::uint64_t b) { return (a + b - 1) / b; }

/// How a frame's positions follow the statement's.
enum class traversal : std::uint8_t { forward, backward, scattered };

struct argument {
    storage* memory = nullptr;
    /// For a whole vector as target: where new memory goes if the vector is empty.
    handle<storage>* owner = nullptr;
    context_state* home = nullptr;
    const stage_request* request = nullptr;
    std::uint64_t size = unsized;
    std::uint64_t start = 0;
    std::uint64_t step = 1;
    /// A host integer, sign-extended, or the count of a tile.
    std::uint64_t integer = 0;
    std::complex<double> number = {};
    enum class held : std::uint8_t { as_signed, as_unsigned, as_number } holds = held::as_unsigned;

    // Worked out by the runtime.
    /// For an operation that mixes signs: how it reads them, and 1 or -1 if a scalar beyond its type makes a
    /// comparison's right side the greater or the less.
    bool is_signed = false;
    int verdict = 0;
    traversal order = traversal::forward;
    bool aligned = false;
    /// Whether its loads read ahead, or its stores bypass the caches.
    bool streams = false;
    /// The node whose pointer reaches this node's memory.
    int pointer = 0;
    /// For a node that opens a frame, the size of that frame.
    std::uint64_t extent = 0;

    // Set when a transform or stage is planned.
    /// Whether its users call its functions, rather than load its result.
    bool is_inline = false;
    /// Whether the transform around it computes it too.
    bool is_absorbed = false;
    /// An earlier stage with the same value, or -1.
    int twin = -1;
    /// Whatever its request keeps from planning to running.
    void* plan = nullptr;
};

}  // namespace vexlite::detail
