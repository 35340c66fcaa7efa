#include "isolation.hpp"

#include <poll.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <exception>
#include <mutex>
#include <system_error>

namespace check {

namespace {

/// Exit statuses that a driver calling exit() is unlikely to use.
constexpr int returned_status = 100;
constexpr int threw_status = 101;

int checked(int status, const char* call) {
    if (status < 0) throw std::system_error(errno, std::generic_category(), call);
    return status;
}

class channel {
public:
    channel() { checked(pipe(ends_.data()), "pipe"); }
    channel(const channel&) = delete;
    channel& operator=(const channel&) = delete;
    ~channel() {
        close(ends_[0]);
        close_writer();
    }

    int reader() const { return ends_[0]; }
    int writer() const { return ends_[1]; }

    void close_writer() {
        if (ends_[1] >= 0) close(ends_[1]);
        ends_[1] = -1;
    }

private:
    std::array<int, 2> ends_ = {};
};

/// In a child. What it sends comes first, and a zero byte before the rest.
int answer_pipe = -1;
unsigned patience = 0;

[[noreturn]] void be_the_child(const std::function<std::string()>& work, int answer, int noise) {
    dup2(noise, STDOUT_FILENO);
    dup2(noise, STDERR_FILENO);
    answer_pipe = answer;
    // A test framework's handlers would carry on with the parent's work.
    for (const int fatal : {SIGSEGV, SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGALRM}) std::signal(fatal, SIG_DFL);
    const rlimit no_core = {0, 0};
    setrlimit(RLIMIT_CORE, &no_core);

    int status = threw_status;
    std::string text = "an unknown exception";
    try {
        text = work();
        status = returned_status;
    } catch (const std::exception& failure) {
        text = failure.what();
    } catch (...) {
        status = threw_status;
    }
    send_to_parent('\0' + text);
    _exit(status);
}

/// Reads both until they end. False if the time ran out first.
bool drain(const std::array<int, 2>& sources, std::array<std::string, 2>& texts, std::chrono::seconds limit) {
    using clock = std::chrono::steady_clock;
    clock::time_point deadline = clock::now() + limit;
    std::array<pollfd, 2> open = {{{sources[0], POLLIN, 0}, {sources[1], POLLIN, 0}}};
    while (open[0].fd >= 0 || open[1].fd >= 0) {
        if (clock::now() >= deadline) return false;
        if (poll(open.data(), open.size(), 100) <= 0) continue;
        for (std::size_t i = 0; i < open.size(); ++i) {
            if (open[i].revents == 0) continue;
            std::array<char, 4096> block = {};
            const ssize_t count = read(open[i].fd, block.data(), block.size());
            if (count > 0) texts[i].append(block.data(), static_cast<std::size_t>(count));
            if (count > 0 && i == 0) deadline = clock::now() + limit;
            if (count == 0 || (count < 0 && errno != EINTR)) open[i].fd = -1;
        }
    }
    return true;
}

child_result result_of(int status, const std::string& text, const std::string& printed) {
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM) return {verdict::hung, "the kernel does not end"};
    if (WIFEXITED(status) && WEXITSTATUS(status) == returned_status) return {verdict::right, text};
    if (WIFEXITED(status) && WEXITSTATUS(status) == threw_status) return {verdict::failed, text};
    const std::string cause = WIFSIGNALED(status) ? strsignal(WTERMSIG(status))
                                                  : "exit status " + std::to_string(WEXITSTATUS(status));
    constexpr std::size_t last_words = 300;
    if (printed.empty()) return {verdict::crashed, cause};
    return {verdict::crashed,
            cause + ": " + printed.substr(printed.size() - std::min(printed.size(), last_words))};
}

}  // namespace

void send_to_parent(const std::string& text) {
    alarm(patience);
    for (std::size_t sent = 0; sent < text.size();) {
        const ssize_t count = write(answer_pipe, text.data() + sent, text.size() - sent);
        if (count < 0 && errno != EINTR) _exit(1);
        sent += static_cast<std::size_t>(std::max<ssize_t>(count, 0));
    }
}

void expect_end_within(std::chrono::seconds limit) { alarm(static_cast<unsigned>(limit.count())); }

child_result run_in_child(const std::function<std::string()>& work, std::chrono::seconds limit) {
    // A child that inherited another's pipes would hold them open.
    static std::mutex forking;
    std::unique_lock lock(forking);
    channel answer, noise;
    std::fflush(nullptr);
    const pid_t child = checked(fork(), "fork");
    if (child == 0) {
        // Ends a hung child even if its parent has been killed.
        alarm(patience = static_cast<unsigned>(limit.count()) + 60);
        be_the_child(work, answer.writer(), noise.writer());
    }
    answer.close_writer();
    noise.close_writer();
    lock.unlock();

    std::array<std::string, 2> texts;
    const bool has_ended = drain({answer.reader(), noise.reader()}, texts, limit);
    if (!has_ended) kill(child, SIGKILL);
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;

    const std::size_t end = std::min(texts[0].find('\0'), texts[0].size());
    child_result result =
        has_ended ? result_of(status, texts[0].substr(std::min(end + 1, texts[0].size())), texts[1])
                  : child_result{verdict::hung, "no answer in " + std::to_string(limit.count()) + " s"};
    result.sent = texts[0].substr(0, end);
    return result;
}

}  // namespace check
