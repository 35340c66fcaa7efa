#pragma once

// The configurations that parameters span. They are numbered, never listed.

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include <vexlite/codegen/text.hpp>
#include <vexlite/errors.hpp>
#include <vexlite/tune/config.hpp>

namespace vexlite::detail {

/// A configuration's number. Its digits, the last parameter's lowest, are places in the lists of values.
using space_point = std::uint64_t;

class parameter_space {
public:
    static constexpr std::uint64_t max_size = 1'000'000'000'000'000'000;

    void add(const std::string& name, std::vector<std::size_t> values) {
        const auto refuse = [&](std::string_view why) {
            throw argument_error(concat("vexlite: the parameter \"", name, "\" ", why));
        };
        if (std::find(names_->begin(), names_->end(), name) != names_->end()) refuse("is given twice");
        if (values.empty()) refuse("has no values; give at least one");
        std::vector<std::size_t> sorted = values;
        std::sort(sorted.begin(), sorted.end());
        if (const auto twice = std::adjacent_find(sorted.begin(), sorted.end()); twice != sorted.end())
            refuse(concat("has the value ", *twice, " twice"));
        if (values.size() > max_size / size_) {
            throw size_error(concat("vexlite: with the parameter ", name,
                                    " there are over 10^18 configurations; tune fewer at a time"));
        }
        // Configurations that were handed out keep the names that they had.
        auto names = std::make_shared<std::vector<std::string>>(*names_);
        names->push_back(name);
        names_ = std::move(names);
        for (std::uint64_t& weight : weights_) weight *= values.size();
        weights_.push_back(1);
        size_ *= values.size();
        values_.push_back(std::move(values));
    }

    std::uint64_t size() const { return size_; }
    std::size_t dimensions() const { return values_.size(); }
    std::size_t choices(std::size_t dimension) const { return values_[dimension].size(); }

    std::size_t place(space_point point, std::size_t dimension) const {
        return point / weights_[dimension] % choices(dimension);
    }

    space_point moved(space_point point, std::size_t dimension, std::size_t to) const {
        return point - place(point, dimension) * weights_[dimension] + to * weights_[dimension];
    }

    config at(space_point point) const {
        std::vector<std::size_t> chosen(dimensions());
        for (std::size_t d = 0; d < chosen.size(); ++d) chosen[d] = values_[d][place(point, d)];
        return {names_, std::move(chosen)};
    }

private:
    std::shared_ptr<const std::vector<std::string>> names_ = std::make_shared<std::vector<std::string>>();
    std::vector<std::vector<std::size_t>> values_;
    std::vector<std::uint64_t> weights_;
    std::uint64_t size_ = 1;
};

}  // namespace vexlite::detail
