#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace vexlite {

/// The base of everything vexlite throws.
class error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// No device matches the filter and the environment.
class no_device_error : public error {
public:
    using error::error;
};

/// Sizes or shapes disagree, or exceed the device's limit.
class size_error : public error {
public:
    using error::error;
};

/// An argument or environment variable makes no sense, as with vectors of two contexts in one statement.
class argument_error : public error {
public:
    using error::error;
};

/// The device cannot do what was asked.
class unsupported_error : public error {
public:
    using error::error;
};

/// A command failed on the device.
class execution_error : public error {
public:
    using error::error;
};

/// A file cannot be read or written, or does not hold what it should.
class file_error : public error {
public:
    using error::error;
};

/// The device's compiler refused a kernel, with every shim that could help.
class build_error : public error {
public:
    template <std::convertible_to<std::string> Message = std::string>
    build_error(const Message& message, std::string log, std::string source,
                std::vector<std::string> shims_tried)
        : error(message), details_(new details{std::move(log), std::move(source), std::move(shims_tried)}) {}

    const std::string& log() const noexcept { return details_->log; }
    const std::string& source() const noexcept { return details_->source; }
    const std::vector<std::string>& shims_tried() const noexcept { return details_->shims_tried; }

private:
    struct details {
        std::string log;
        std::string source;
        std::vector<std::string> shims_tried;
    };
    // Shared, because copying an exception must not throw.
    std::shared_ptr<const details> details_;
};

namespace detail {

/// An expression may have more elements than a 32-bit host can count.
inline std::size_t host_size(std::uint64_t count) {
    if (count == static_cast<std::size_t>(count)) return static_cast<std::size_t>(count);
    throw size_error("vexlite: a size, count or position of " + std::to_string(count) +
                     " does not fit this host's std::size_t; take the job in parts, or build for 64 bits");
}

}  // namespace detail
}  // namespace vexlite
