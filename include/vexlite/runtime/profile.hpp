#pragma once

// What a context has measured of its statements.

#include <cstdint>
#include <ostream>
#include <string>
#include <utility>
#include <vector>

#include <vexlite/codegen/handle.hpp>

namespace vexlite {

/// The totals of one statement, on one number of elements, in one region. Copies and your own kernels count
/// too.
struct statement_profile {
    /// As in `a = 2 * b + sin(a)`. Letters stand for memory, and `#` for a number that has changed.
    std::string statement = {};
    /// The names of the regions around it, joined by `/`.
    std::string region = {};
    /// As vendors' profilers show them.
    std::vector<std::string> kernels = {};
    std::uint64_t elements = 0;
    std::uint64_t calls = 0;
    double seconds = 0;
    double build_seconds = 0;
    /// Of its operands and targets, each counted once in each call.
    std::uint64_t bytes = 0;
    /// The most scratch buffers that a call has needed, and their size together.
    std::uint64_t temporaries = 0, temporary_bytes = 0;
};

struct profile {
    std::string device;
    /// Whether the host waited for each command and timed it, for want of true times from the driver.
    bool uses_host_clock = false;
    /// The slowest is first.
    std::vector<statement_profile> statements = {};

    std::string table() const;

    friend std::ostream& operator<<(std::ostream& out, const profile& measured) {
        return out << measured.table();
    }
};

/// Until it is destroyed, it names the statements that its thread runs on one context.
class [[nodiscard]] region {
public:
    /// One that names nothing.
    region() = default;
    /// For `context::region`.
    region(detail::handle<detail::context_state> context, std::uint64_t number)
        : context_(std::move(context)), number_(number) {}

    region(region&& other) noexcept = default;
    region& operator=(region other) noexcept {
        context_.swap(other.context_);
        std::swap(number_, other.number_);
        return *this;
    }

    ~region() {
        if (context_ != nullptr) end();
    }

private:
    void end() const noexcept;

    detail::handle<detail::context_state> context_;
    std::uint64_t number_ = 0;
};

}  // namespace vexlite
