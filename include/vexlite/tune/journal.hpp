#pragma once

// The record of trials from which a search resumes after its process has died.
//
// After the heading, a line is `key <tab> status <tab> nanoseconds <tab> cause`, and the last for a key
// counts. After the nanoseconds, ` against N` identifies the values that the result was checked against.
// A trial is entered as crashed before it starts, so that nothing need be written when it does crash.

#include <algorithm>
#include <charconv>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <map>
#include <optional>
#include <system_error>
#include <utility>

#include <boost/crc.hpp>

#include <vexlite/dialect/build_log.hpp>
#include <vexlite/errors.hpp>
#include <vexlite/runtime/files.hpp>
#include <vexlite/tune/trial.hpp>

namespace vexlite::detail {

class journal {
public:
    /// Without a path nothing is kept. `subject` is all that the trials depend on, apart from their keys.
    journal(std::filesystem::path path, std::string_view subject) : path_(std::move(path)) {
        if (path_.empty()) return;
        boost::crc_32_type checksum;
        checksum.process_bytes(subject.data(), subject.size());
        const std::string heading = concat(format, " of ", checksum.checksum());

        std::string text;
        std::error_code failure = read_file(path_, text, max_bytes);
        if (failure && failure != std::errc::no_such_file_or_directory) fail("read", failure);
        // A kill may have cut the last line short. With all its tabs it is whole, as an editor may leave it.
        const std::string_view last = std::string_view(text).substr(text.find_last_of("\r\n") + 1);
        const bool lacks_newline =
            std::count(last.begin(), last.end(), '\t') >= 3 || trimmed(without_bom(last)) == heading;
        const std::string_view whole =
            std::string_view(text).substr(0, text.size() - (lacks_newline ? 0 : last.size()));
        const bool is_new = without_bom(text).find_first_not_of(" \t\r\n") == std::string_view::npos;
        if (!is_new) read(without_bom(whole), heading);
        if (whole.size() < text.size()) std::filesystem::resize_file(path_, whole.size(), failure);
        file_.open(path_, std::ios::app | std::ios::binary);
        if (is_new) append(heading);
        if (lacks_newline) append("");
    }

    /// Trials that were checked against other values than these are tried again.
    void expect(std::uint64_t digest) { against_ = concat(" against ", digest); }

    std::optional<trial> find(const std::string& key) const {
        const auto found = earlier_.find(key);
        if (found == earlier_.end()) return std::nullopt;
        const auto& [tried, against] = found->second;
        // Without a digest, nothing says that a wrong result is still wrong.
        const bool is_stale = against != against_ && (tried.status == trial_status::wrong_result ||
                                                      (tried.ok() && !against.empty()));
        return is_stale ? std::nullopt : std::optional(tried);
    }

    void begin(const std::string& key) {
        record(key, {{}, trial_status::crashed, "an earlier run crashed or was killed while it tried this"});
    }

    void record(const std::string& key, const trial& tried) {
        if (path_.empty()) return;
        std::string cause = tried.failure;
        std::erase(cause, '\r');
        std::replace(cause.begin(), cause.end(), '\n', line_break);
        append(concat(key, "\t", to_string(tried.status), "\t",
                      tried.ok() ? std::llround(tried.seconds * 1e9) : 0, against_, "\t", cause));
    }

private:
    static constexpr std::string_view format = "vexlite journal 1";
    static constexpr std::size_t max_bytes = std::size_t{256} << 20;
    /// Stands for a newline within a cause.
    static constexpr char line_break = '\v';

    [[noreturn]] void fail(std::string_view action, std::error_code why) const {
        throw argument_error(concat("vexlite: cannot ", action, " the journal ", text_of(path_), " (",
                                    why.message(), "); name another"));
    }

    [[noreturn]] void refuse(std::string_view why) const {
        throw argument_error(concat("vexlite: ", text_of(path_), " ", why,
                                    ". It was left as it is; remove it, or name another journal"));
    }

    /// Lines end in LF, CRLF or CR.
    static std::string_view take_line(std::string_view& text) {
        const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
        text.remove_prefix(line.size());
        text.remove_prefix(text.starts_with("\r\n") ? 2 : text.empty() ? 0 : 1);
        return trimmed(line);
    }

    void read(std::string_view text, std::string_view heading) {
        std::size_t number = 1;
        std::string_view first = take_line(text);
        for (; first.empty() && !text.empty(); ++number) first = take_line(text);
        if (!first.starts_with(concat(format, " "))) refuse("is not a journal that this release reads");
        if (first != heading) refuse("is the journal of another source, device, check or set of arguments");
        for (++number; !text.empty(); ++number) {
            std::string_view line = take_line(text);
            if (line.empty()) continue;
            const std::string key(take_until(line, '\t'));
            const auto status = static_cast<std::size_t>(
                std::find(trial_status_names.begin(), trial_status_names.end(), take_until(line, '\t')) -
                trial_status_names.begin());
            const std::string_view time = take_until(line, '\t');
            std::uint64_t nanoseconds = 0;
            const char* const against =
                std::from_chars(time.data(), time.data() + time.size(), nanoseconds).ptr;
            trial tried = {{}, static_cast<trial_status>(status), std::string(line)};
            if (status == trial_status_names.size() || (tried.ok() && nanoseconds == 0))
                refuse(concat("is damaged in line ", number));
            if (tried.ok()) tried.seconds = static_cast<double>(nanoseconds) / 1e9;
            std::replace(tried.failure.begin(), tried.failure.end(), line_break, '\n');
            earlier_.insert_or_assign(
                key, std::pair(std::move(tried), std::string(against, time.data() + time.size())));
        }
    }

    void append(const std::string& line) {
        if (!(file_ << line << '\n' << std::flush)) fail("write", last_file_error());
    }

    std::filesystem::path path_;
    std::ofstream file_;
    std::string against_;
    std::map<std::string, std::pair<trial, std::string>> earlier_;
};

}  // namespace vexlite::detail
