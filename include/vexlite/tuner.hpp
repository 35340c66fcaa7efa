#pragma once

// Finding the fastest configuration of a kernel that the user wrote. See docs/tuning.md.

#include <vexlite/push_macros.hpp>

#include <algorithm>
#include <cmath>
#include <functional>
#include <memory>
#include <ostream>
#include <utility>
#include <vector>

#include <vexlite/errors.hpp>
#include <vexlite/expr/shape.hpp>
#include <vexlite/kernel.hpp>
#include <vexlite/tune/searches.hpp>
#include <vexlite/tune/session.hpp>

namespace vexlite {

/// Gives a value or `local_memory` for each configuration.
template <class F>
concept configured_parameter = std::invocable<const F&, const config&> &&
    detail::plain_value<std::invoke_result_t<const F&, const config&>>;

/// What `kernel` takes, or a function of the configuration.
template <class T>
concept tuner_parameter = configured_parameter<std::decay_t<T>> || kernel_parameter<T>;

/// A vector or a device scalar.
template <class T>
concept kernel_output =
    std::same_as<T, vector<typename T::value_type>> || std::same_as<T, scalar<typename T::value_type>>;

class tuner {
public:
    /// `name` is a kernel in `source`. Nothing is built before `run`.
    tuner(const context& ctx, const std::string& source, std::string name)
        : job_{state_of(ctx), std::string(detail::without_bom(source)), std::move(name)} {}

    /// The source sees `name` as a macro. Searches take values that are listed side by side to be alike.
    void parameter(const std::string& name, const integer_list<std::int64_t>& values) {
        const bool is_identifier = !name.empty() && (name[0] < '0' || name[0] > '9') &&
                                   std::all_of(name.begin(), name.end(), detail::is_word_letter);
        if (!is_identifier || name.starts_with("vx_") || name.starts_with("VX_")) {
            throw argument_error(
                detail::concat("vexlite: \"", name,
                               "\" cannot name a parameter; use letters, digits and _, and start "
                               "with neither a digit nor vx_ or VX_"));
        }
        if (std::any_of(values.begin(), values.end(), [](std::int64_t value) { return value < 0; }))
            throw argument_error(detail::concat("vexlite: the parameter ", name,
                                                " has a value below 0; subtract in the kernel instead"));
        job_.space.add(name, {values.begin(), values.end()});
    }

    /// Only configurations that meet every constraint are tried.
    void constraint(std::function<bool(const config&)> holds) {
        if (!holds) throw argument_error("vexlite: a tuner's constraint is an empty function");
        job_.constraints.push_back(std::move(holds));
    }

    void launch(std::function<launch_size(const config&)> size_of) { job_.launch = std::move(size_of); }

    /// The bytes of the kernel's `local` variables. It spares building configurations that cannot fit.
    void local_memory(std::function<std::size_t(const config&)> bytes_of) {
        job_.declared_local_bytes = std::move(bytes_of);
    }

    /// Values are copied now. Vectors are shared, and every trial starts from what they hold at `run`.
    template <tuner_parameter... Arguments>
    void arguments(Arguments&&... values) {
        job_.arguments = {hold(values, !std::is_const_v<std::remove_reference_t<Arguments>>)...};
    }

    /// After a launch `output`, one of the arguments, must hold these values. Each may be off by `tolerance`
    /// times the larger of its own magnitude and the median one.
    template <element T, host_range<T> Range>
    void expect(const vector<T>& output, const Range& values, double tolerance = 0) {
        const std::span<const T> elements = values;
        if (elements.size() != output.size()) {
            throw size_error(detail::concat("vexlite: ", elements.size(),
                                            " values are expected in a vector of ", output.size(),
                                            "; give one for each element"));
        }
        expect_values<T>(output.terminal().memory, {elements.begin(), elements.end()}, tolerance);
    }

    template <element T>
    void expect(const scalar<T>& output, std::type_identity_t<T> value, double tolerance = 0) {
        expect_values<T>(output.terminal().memory, {value}, tolerance);
    }

    /// As above, with the values that `reference` computes. It is launched with the same arguments, less
    /// those that are functions of the configuration.
    template <kernel_output Output>
    void expect(const Output& output, const kernel& reference, const launch_size& size,
                double tolerance = 0) {
        using T = typename Output::value_type;
        const detail::handle<detail::storage> memory = output.terminal().memory;
        const auto make_check = [memory, tolerance] {
            return detail::expected_values<T>(detail::elements_of<T>(*memory), tolerance);
        };
        add({memory, tolerance, make_check, build_of(reference), size, build_of(reference)->digest()});
    }

    /// Keeps the trials in this file. A later run takes them from it, and skips the one that was under way.
    void journal(std::filesystem::path path) { job_.journal_path = std::move(path); }

    /// `observer` sees each trial as it ends. If it throws, the run ends with the arguments restored.
    void progress(std::function<void(const trial&)> observer) { job_.on_trial = std::move(observer); }

    /// Writes a line for each trial to a stream that outlives the run.
    void progress(std::ostream& out) {
        progress([&out](const trial& tried) {
            out << tried.config.text() << "  " << detail::outcome_of(tried) << '\n' << std::flush;
        });
    }

    /// Throws `tuning_error` if no configuration works.
    template <search_method Search = search::full>
    tuning_report run(const Search& method = {}) const {
        check_job();
        detail::tuning_session session(job_, detail::budget_of(method), std::same_as<Search, search::full>);
        return session.run([&](detail::exploration& run) { detail::explore(run, method); });
    }

    /// The kernel in one configuration, such as the best.
    kernel build(const config& values) const {
        return {context(job_.context), values.macros() + job_.source, job_.name};
    }

private:
    template <class T>
    static detail::held_argument hold(const T& value, bool is_written) {
        if constexpr (configured_parameter<std::decay_t<const T>>) {
            return {.bound = {},
                    .of_config = [function = std::decay_t<const T>(value)](const config& values) {
                        return hold(function(values), false);
                    }};
        } else if constexpr (kernel_output<T>) {
            const auto owner =
                std::make_shared<const detail::handle<detail::storage>>(value.terminal().memory);
            detail::held_argument held = {detail::kernel_argument_of(value), owner};
            held.bound.is_written = is_written;
            held.identity = detail::concat("bytes ", *owner ? held.bound.memory->bytes() : 0);
            return held;
        } else {
            const auto copy = std::make_shared<const T>(value);
            detail::held_argument held = {detail::kernel_argument_of(*copy), copy};
            // Not the bytes of a struct, whose padding differs from run to run.
            if constexpr (std::is_arithmetic_v<T>)
                held.identity.assign(reinterpret_cast<const char*>(&value), sizeof value);
            return held;
        }
    }

    template <element T>
    void expect_values(detail::handle<detail::storage> memory, std::vector<T> values, double tolerance) {
        const std::uint64_t digest =
            detail::text_hash({reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)});
        const auto wanted = std::make_shared<const detail::expected_values<T>>(std::move(values), tolerance);
        add({std::move(memory),
             tolerance,
             [wanted] { return [wanted](const detail::storage& got) { return (*wanted)(got); }; },
             {},
             {},
             digest});
    }

    void add(detail::expectation wanted) {
        if (!detail::is_finite(wanted.tolerance) || wanted.tolerance < 0)
            throw argument_error("vexlite: a tolerance must be a finite number, 0 or more");
        if (wanted.output == nullptr || wanted.output->size == 0)
            throw size_error("vexlite: the vector given to expect is empty, so nothing would be checked");
        std::erase_if(job_.expectations,
                      [&](const detail::expectation& old) { return old.output == wanted.output; });
        job_.expectations.push_back(std::move(wanted));
    }

    void check_job() const {
        if (!job_.launch)
            throw argument_error("vexlite: the tuner has no launch sizes; call launch() before run()");
        for (const detail::held_argument& each : job_.arguments) {
            if (each.bound.memory != nullptr && each.bound.memory->context != job_.context)
                throw argument_error("vexlite: the tuner is given a vector of another context");
        }
        for (const detail::expectation& wanted : job_.expectations) {
            if (std::none_of(job_.arguments.begin(), job_.arguments.end(),
                             [&](const detail::held_argument& each) {
                                 return each.bound.memory == wanted.output.get();
                             }))
                throw argument_error("vexlite: a vector given to expect is not among the tuner's arguments");
        }
    }

    detail::tuning_job job_;
};

}  // namespace vexlite

#include <vexlite/pop_macros.hpp>
