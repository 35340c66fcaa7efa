#pragma once

#include <memory>
#include <utility>
#include <vector>

#include <vexlite/codegen/text.hpp>
#include <vexlite/errors.hpp>

namespace vexlite {

/// One value for each of a tuner's parameters.
class config {
public:
    config() = default;

    config(std::shared_ptr<const std::vector<std::string>> names, std::vector<std::size_t> values)
        : names_(std::move(names)), values_(std::move(values)) {}

    std::size_t operator[](std::string_view name) const {
        for (std::size_t k = 0; k < values_.size(); ++k) {
            if ((*names_)[k] == name) return values_[k];
        }
        throw argument_error(
            detail::concat("vexlite: no parameter is named ", name, "; the configuration is ", text()));
    }

    /// In the order in which the parameters were added.
    const std::vector<std::string>& names() const { return *names_; }
    const std::vector<std::size_t>& values() const { return values_; }

    /// As in `WPT=4 LS=64`.
    std::string text() const {
        std::string out;
        for (std::size_t k = 0; k < values_.size(); ++k)
            out += detail::concat(k > 0 ? " " : "", (*names_)[k], "=", values_[k]);
        return out;
    }

    /// The `#define` lines to put in front of the kernel's source.
    std::string macros() const {
        std::string out;
        for (std::size_t k = 0; k < values_.size(); ++k)
            out += detail::concat("#define ", (*names_)[k], " ", values_[k], "\n");
        return out + "#line 1\n";
    }

    friend bool operator==(const config& a, const config& b) {
        return a.values_ == b.values_ && a.names() == b.names();
    }

private:
    std::shared_ptr<const std::vector<std::string>> names_ = std::make_shared<std::vector<std::string>>();
    std::vector<std::size_t> values_;
};

}  // namespace vexlite
