#pragma once

// All that a user has told a tuner.

#include <filesystem>
#include <functional>
#include <memory>
#include <vector>

#include <vexlite/runtime/user_kernel.hpp>
#include <vexlite/tune/expectation.hpp>
#include <vexlite/tune/space.hpp>
#include <vexlite/tune/trial.hpp>

namespace vexlite::detail {

/// A kernel's argument that owns what it points to.
struct held_argument {
    kernel_argument bound;
    std::shared_ptr<const void> owner = {};
    /// Tells a journal of other arguments from this one's.
    std::string identity = {};
    /// If it is set, it gives the argument in place of all the above.
    std::function<held_argument(const config&)> of_config = {};
};

struct expectation {
    handle<storage> output;
    double tolerance = 0;
    /// Called before the first trial, with what the reference left in the output if there is one.
    std::function<result_check()> make_check;
    handle<user_kernel> reference = {};
    launch_size reference_size = {};
    /// Of the expected values, or of the reference.
    std::uint64_t digest = 0;
};

struct tuning_job {
    handle<context_state> context;
    std::string source;
    std::string name;
    parameter_space space = {};
    std::vector<std::function<bool(const config&)>> constraints = {};
    std::function<launch_size(const config&)> launch = {};
    std::function<std::size_t(const config&)> declared_local_bytes = {};
    std::vector<held_argument> arguments = {};
    std::vector<expectation> expectations = {};
    std::filesystem::path journal_path = {};
    std::function<void(const trial&)> on_trial = {};
};

}  // namespace vexlite::detail
