#pragma once

// The outcome of a search, and its forms as text.

#include <algorithm>
#include <map>
#include <memory>
#include <ostream>
#include <utility>
#include <vector>

#include <vexlite/errors.hpp>
#include <vexlite/runtime/formats.hpp>
#include <vexlite/tune/trial.hpp>

namespace vexlite {

namespace detail {

/// The time or the cause, on one line.
inline std::string outcome_of(const trial& tried) {
    if (tried.ok()) return duration_text(tried.seconds);
    std::string line = concat(to_string(tried.status), ": ", tried.failure);
    std::replace_if(
        line.begin(), line.end(), [](unsigned char letter) { return letter < ' '; }, ' ');
    return line;
}

/// A line for each kind of failure, with its count and its first case.
inline std::string failure_summary(const std::vector<trial>& trials) {
    std::map<trial_status, std::pair<std::size_t, const trial*>> kinds;
    for (const trial& each : trials) {
        if (!each.ok()) ++kinds.try_emplace(each.status, 0, &each).first->second.first;
    }
    std::string lines;
    for (const auto& [status, kind] : kinds) {
        lines += concat(kind.first, " ", to_string(status), ", such as ", kind.second->config.text(), ": ",
                        kind.second->failure, "\n");
    }
    return lines;
}

}  // namespace detail

/// No configuration gave a right result, or one left the device unusable.
class tuning_error : public error {
public:
    tuning_error(const std::string& message, std::vector<trial> trials)
        : error(message), trials_(std::make_shared<const std::vector<trial>>(std::move(trials))) {}

    const std::vector<trial>& trials() const noexcept { return *trials_; }

private:
    // Shared, because copying an exception must not throw.
    std::shared_ptr<const std::vector<trial>> trials_;
};

class tuning_report {
public:
    /// `is_checked` says whether results were compared with anything.
    tuning_report(std::string kernel, std::string device, std::vector<trial> trials, bool is_checked)
        : kernel_(std::move(kernel)),
          device_(std::move(device)),
          trials_(std::move(trials)),
          is_checked_(is_checked) {
        for (std::size_t k = 0; k < trials_.size(); ++k) {
            if (trials_[k].ok()) order_.push_back(k);
        }
        if (order_.empty()) {
            throw tuning_error(detail::concat("vexlite: no configuration of kernel ", kernel_, " works on ",
                                              device_, ":\n", detail::failure_summary(trials_),
                                              "Mend the kernel or its launch, or offer other values"),
                               trials_);
        }
        std::sort(order_.begin(), order_.end(), [&](std::size_t a, std::size_t b) {
            return std::pair(trials_[a].seconds, a) < std::pair(trials_[b].seconds, b);
        });
        // If time ran out, a faster one may be left that was timed only once.
        const auto winner =
            std::find_if(order_.begin(), order_.end(), [&](std::size_t k) { return trials_[k].is_finalist; });
        if (winner != order_.end()) std::rotate(order_.begin(), winner, winner + 1);
    }

    const trial& best() const { return trials_[order_.front()]; }

    /// In the order in which they were tried, failures included.
    const std::vector<trial>& trials() const { return trials_; }

    /// Those that are `ok`, the best first.
    std::vector<trial> ranking() const {
        std::vector<trial> ranked;
        ranked.reserve(order_.size());
        for (const std::size_t k : order_) ranked.push_back(trials_[k]);
        return ranked;
    }

    /// The best `rows` configurations, then each kind of failure.
    void write_table(std::ostream& out, std::size_t rows = 10) const {
        std::vector<std::vector<std::string>> cells = {best().config.names()};
        cells[0].emplace_back("time");
        for (std::size_t rank = 0; rank < std::min(rows, order_.size()); ++rank) {
            const trial& each = trials_[order_[rank]];
            std::vector<std::string>& row = cells.emplace_back();
            for (const std::size_t value : each.config.values()) row.push_back(std::to_string(value));
            row.push_back(detail::duration_text(each.seconds));
        }
        std::vector<std::size_t> widths(cells[0].size());
        for (const auto& row : cells) {
            for (std::size_t k = 0; k < row.size(); ++k) widths[k] = std::max(widths[k], row[k].size());
        }
        out << detail::concat(kernel_, " on ", device_, ": ", order_.size(), " of ", trials_.size(),
                              is_checked_ ? " configurations gave the right result\n"
                                          : " configurations ran; their results were not checked\n");
        for (const auto& row : cells) {
            for (std::size_t k = 0; k < row.size(); ++k)
                out << std::string(widths[k] + 2 - row[k].size(), ' ') << row[k];
            out << '\n';
        }
        out << detail::failure_summary(trials_);
    }

    /// A row for each trial: its values, then status, seconds and failure. A parameter of one of those names
    /// gets the prefix `config.`.
    void write_csv(std::ostream& out) const {
        for (const std::string& name : best().config.names())
            out << (name == "status" || name == "seconds" || name == "failure" ? "config." : "") << name
                << ',';
        out << "status,seconds,failure\n";
        for (const trial& each : trials_) {
            for (const std::size_t value : each.config.values()) out << std::to_string(value) << ',';
            out << to_string(each.status) << ','
                << (each.ok() ? detail::decimal(each.seconds) + ',' : ',' + detail::csv_string(each.failure))
                << '\n';
        }
    }

    void write_json(std::ostream& out) const {
        out << "{\n  \"kernel\": " << detail::json_string(kernel_)
            << ",\n  \"device\": " << detail::json_string(device_)
            << ",\n  \"checked\": " << (is_checked_ ? "true" : "false")
            << ",\n  \"best\": " << json_of(best()) << ",\n  \"trials\": [";
        for (const trial& each : trials_)
            out << (&each == trials_.data() ? "\n    " : ",\n    ") << json_of(each);
        out << "\n  ]\n}\n";
    }

    friend std::ostream& operator<<(std::ostream& out, const tuning_report& report) {
        report.write_table(out);
        return out;
    }

private:
    static std::string json_of(const trial& tried) {
        using detail::concat;
        std::string values;
        for (const std::string& name : tried.config.names())
            values += concat(values.empty() ? "" : ", ", detail::json_string(name), ": ", tried.config[name]);
        return concat("{\"config\": {", values, "}, \"status\": \"", to_string(tried.status),
                      "\", \"seconds\": ", tried.ok() ? detail::decimal(tried.seconds) : "null",
                      ", \"failure\": ", tried.ok() ? "null" : detail::json_string(tried.failure), "}");
    }

    std::string kernel_;
    std::string device_;
    std::vector<trial> trials_;
    bool is_checked_;
    std::vector<std::size_t> order_;
};

}  // namespace vexlite
