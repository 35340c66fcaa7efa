// Runs clang as a child process.
#pragma once

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "interpose.hpp"

namespace driver_model {

struct clang_result {
    bool accepted = false;
    std::string output;
    std::string diagnostics;
};

// Unlike a pipe it cannot fill up and block the child.
class temporary_file {
public:
    explicit temporary_file(const std::string& text = "") : file_(std::tmpfile()) {
        if (!file_ || std::fwrite(text.data(), 1, text.size(), file_) != text.size())
            fail_setup("cannot write a temporary file");
        std::rewind(file_);
    }
    temporary_file(const temporary_file&) = delete;
    temporary_file& operator=(const temporary_file&) = delete;
    ~temporary_file() { std::fclose(file_); }

    int descriptor() const { return fileno(file_); }
    std::string text() const {
        std::string text(lseek(descriptor(), 0, SEEK_END), '\0');
        if (pread(descriptor(), text.data(), text.size(), 0) < 0) fail_setup("cannot read a temporary file");
        return text;
    }

private:
    std::FILE* file_;
};

inline clang_result spawn_clang(std::vector<std::string> arguments, const std::string& source) {
    arguments.insert(arguments.begin(), {DRIVER_MODEL_CLANG, "-x", "cl", "-", "-o", "-"});
    std::vector<char*> argv, environment;
    argv.reserve(arguments.size() + 1);
    for (std::string& argument : arguments) argv.push_back(argument.data());
    argv.push_back(nullptr);
    for (char** entry = environ; *entry; ++entry)
        if (!std::string_view(*entry).starts_with("LD_PRELOAD=")) environment.push_back(*entry);
    environment.push_back(nullptr);

    const temporary_file input(source), output, diagnostics;
    posix_spawn_file_actions_t redirections;
    posix_spawn_file_actions_init(&redirections);
    posix_spawn_file_actions_adddup2(&redirections, input.descriptor(), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&redirections, output.descriptor(), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&redirections, diagnostics.descriptor(), STDERR_FILENO);
    pid_t child = 0;
    const int error = posix_spawn(&child, argv[0], &redirections, nullptr, argv.data(), environment.data());
    posix_spawn_file_actions_destroy(&redirections);
    if (error != 0) fail_setup("cannot run " + arguments[0] + ": " + std::strerror(error));

    int status = 0;
    while (waitpid(child, &status, 0) < 0)
        if (errno != EINTR) fail_setup("cannot wait for clang");
    if (!WIFEXITED(status) || WEXITSTATUS(status) > 1) fail_setup("clang crashed:\n" + diagnostics.text());
    return {WEXITSTATUS(status) == 0, output.text(), diagnostics.text()};
}

// Remembers its results, since tests build the same source in many contexts.
inline clang_result run_clang(const std::vector<std::string>& arguments, const std::string& source) {
    struct result_cache {
        std::mutex mutex;
        std::map<std::pair<std::vector<std::string>, std::string>, clang_result> results;
    };
    auto& cache = process_wide<result_cache>();
    const std::lock_guard lock(cache.mutex);
    const auto [entry, is_new] = cache.results.try_emplace({arguments, source});
    if (is_new) entry->second = spawn_clang(arguments, source);
    return entry->second;
}

}  // namespace driver_model
