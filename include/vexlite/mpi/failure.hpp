#pragma once

// An exception as plain data, so that one rank can hand it to the others.

#include <exception>
#include <vector>

#include <vexlite/codegen/text.hpp>
#include <vexlite/errors.hpp>

namespace vexlite::detail::ranks {

enum class error_kind : std::uint8_t {
    other,
    no_device,
    size,
    argument,
    unsupported,
    execution,
    build,
    file
};

struct failure {
    error_kind kind = error_kind::other;
    /// The message; for a failed build also the log, the source and each shim tried.
    std::vector<std::string> texts = {};

    /// The message without the library's name in front.
    std::string_view cause() const {
        constexpr std::string_view prefix = "vexlite: ";
        return std::string_view(texts[0]).substr(texts[0].starts_with(prefix) ? prefix.size() : 0);
    }

    [[noreturn]] void raise() const {
        switch (kind) {
            case error_kind::no_device: throw no_device_error(texts[0]);
            case error_kind::size: throw size_error(texts[0]);
            case error_kind::argument: throw argument_error(texts[0]);
            case error_kind::unsupported: throw unsupported_error(texts[0]);
            case error_kind::execution: throw execution_error(texts[0]);
            case error_kind::file: throw file_error(texts[0]);
            case error_kind::build:
                throw build_error(texts[0], texts[1], texts[2], {texts.begin() + 3, texts.end()});
            default: throw error(texts[0]);
        }
    }
};

inline failure failure_of(const std::exception& thrown) {
    failure made = {error_kind::other, {thrown.what()}};
    if (dynamic_cast<const no_device_error*>(&thrown)) made.kind = error_kind::no_device;
    if (dynamic_cast<const size_error*>(&thrown)) made.kind = error_kind::size;
    if (dynamic_cast<const argument_error*>(&thrown)) made.kind = error_kind::argument;
    if (dynamic_cast<const unsupported_error*>(&thrown)) made.kind = error_kind::unsupported;
    if (dynamic_cast<const execution_error*>(&thrown)) made.kind = error_kind::execution;
    if (dynamic_cast<const file_error*>(&thrown)) made.kind = error_kind::file;
    if (const auto* build = dynamic_cast<const build_error*>(&thrown)) {
        made = {error_kind::build, {thrown.what(), build->log(), build->source()}};
        made.texts.insert(made.texts.end(), build->shims_tried().begin(), build->shims_tried().end());
    }
    return made;
}

}  // namespace vexlite::detail::ranks
