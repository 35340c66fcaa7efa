#pragma once

// Building a kernel's text for one device, and learning from the builds that fail.

#include <algorithm>
#include <cstdio>
#include <forward_list>
#include <optional>
#include <utility>
#include <vector>

#include <vexlite/dialect/repair.hpp>
#include <vexlite/errors.hpp>
#include <vexlite/runtime/build_cache.hpp>
#include <vexlite/runtime/built_kernel.hpp>
#include <vexlite/runtime/device.hpp>
#include <vexlite/runtime/environment.hpp>
#include <vexlite/runtime/files.hpp>
#include <vexlite/runtime/opencl.hpp>
#include <vexlite/runtime/options.hpp>
#include <vexlite/runtime/profiler.hpp>

namespace vexlite::detail {

/// The shims that the device's facts, the options and the environment ask for.
inline shim_set initial_shims(const device_facts& device, const context_options& options) {
    shim_set shims(device);
    const bool may_emulate = environment_choice("VEXLITE_FP64", {"require", "emulate"}) == 1U ||
                             options.fp64 == fp64_mode::emulate;
    if (may_emulate && !device.has_fp64) shims.choose(emulation_shim);

    const std::string list = environment_text("VEXLITE_SHIMS");
    for (std::size_t start = 0; start < list.size();) {
        const std::string item = list.substr(start, list.find_first_of(", ", start) - start);
        start += item.size() + 1;
        if (item.empty() || shims.choose(item)) continue;
        std::string names;
        for (const shim_slot& slot : shims.slots()) names += concat(", ", slot.name());
        throw argument_error(
            concat("vexlite: ", item,
                   " in VEXLITE_SHIMS is not understood; the valid values are all, none, and "
                   "+name or -name for any of",
                   names.substr(1)));
    }
    return shims;
}

/// A failed build calls for narrower packs or a plainer path, so the caller must plan the launch again and
/// rebuild.
class outdated_plan : public error {
public:
    outdated_plan() : error("vexlite: the device turned out to need narrower kernels; repeat the call") {}
};

class compiler {
public:
    compiler(compute::context context, vexlite::device device, const context_options& options)
        : context_(std::move(context)),
          device_(std::move(device)),
          shims_(initial_shims(device_.facts(), options)),
          limits_(shims_.limits(device_.facts())),
          cache_(context_.get(), device_),
          shows_kernels_(environment_choice("VEXLITE_SHOW_KERNELS", {"0", "1"}) == 1U) {
        if (!limits_.switched_off.empty()) default_to_zero(limits_.switched_off.c_str());
    }

    /// Told of each build, if there is one.
    profiler* profiling = nullptr;

    shim_set shims() const { return shims_.rebound(device_.facts()); }
    const device_limits& limits() const { return limits_; }
    std::uint64_t source_builds() const { return source_builds_; }
    std::uint64_t cache_loads() const { return cache_loads_; }

    void require_doubles() const {
        if (device_.has_fp64() || limits_.emulates_fp64) return;
        throw unsupported_error(concat("vexlite: ", device_.name(),
                                       " has no double precision. Use float, or emulate doubles with "
                                       "{.fp64 = vx::fp64_mode::emulate} or VEXLITE_FP64=emulate"));
    }

    void add_shim(custom_shim given) {
        shims_ = shims();
        if (given.name.empty() || shims_.find(given.name) != nullptr) {
            throw argument_error(
                concat("vexlite: a shim needs a name that no other has, not \"", given.name, "\""));
        }
        const operation* builtin = find_builtin(given.builtin);
        if (given.builtin.empty() ? !given.body.empty() : builtin == nullptr || given.body.empty()) {
            throw argument_error(concat("vexlite: shim ", given.name,
                                        " must give both an OpenCL C builtin and its body, or neither"));
        }
        const bool is_on = given.applies ? given.applies(device_.facts()) : given.log_text.empty();
        suspended_.reset();
        shims_.add(custom_shims_.emplace_front(std::move(given), limits_.emulates_fp64), is_on);
        limits_ = shims_.limits(device_.facts());
    }

    /// Shims that a failure calls for stay on only if the kernel then builds. The disk cache answers for
    /// the driver, refusals included, so a later process learns the same shims at the same kernel.
    built_program build(const kernel_request& request) {
        trial state = suspended_ ? std::move(*suspended_) : trial{shims_};
        const bool resumes = !state.tried.empty();
        suspended_.reset();
        repair attempts(request, device_.facts(), shims(), resumes);
        adopt(state.before);
        for (int count = 0; count < max_attempts; ++count) {
            const double start = host_time();
            attempt latest = try_build(attempts.source(), request.is_throwaway, state);
            if (profiling != nullptr) profiling->note_build(start);
            if (latest.status == CL_SUCCESS) {
                for (const attempt& each : state.unsaved) cache_.keep(each.key, each);
                adopt(attempts.shims());
                return {std::move(latest.program), attempts.source().notes};
            }
            const std::string complaints = concat(complaints_in(latest.log), describe_status(latest.status));
            check_refusals(attempts.source(), latest.log);
            if (request.users_launch == nullptr) drop_capabilities(complaints);
            // A guess that fails tells less than the failure that led to it.
            if (!attempts.is_guessing()) state.reported = std::move(latest);
            if (!attempts.advance(complaints, state.tried)) break;
            if (attempts.width() == request.layout.width) continue;
            adopt(attempts.shims());
            suspended_ = std::move(state);
            throw outdated_plan();
        }
        if (!state.has_recalled_refusal) give_up(state);
        // The driver may have been mended since, so only its own word is final.
        suspended_ = trial{.before = state.before, .is_afresh = true};
        return build(request);
    }

private:
    /// A log may name only one missing function at a time.
    static constexpr int max_attempts = 24;

    struct attempt : build_outcome {
        std::string source = {};
        std::string key = {};
    };

    /// The search for shims that let one kernel build.
    struct trial {
        shim_set before;
        attempt reported = {};
        std::vector<std::string> tried = {};
        /// For the disk cache, once the kernel builds. A mistake in a user's source is not worth keeping.
        std::forward_list<attempt> unsaved = {};
        bool has_recalled_refusal = false;
        bool is_afresh = false;
    };

    void adopt(const shim_set& shims) {
        shims_ = shims.rebound(device_.facts());
        limits_ = shims_.limits(device_.facts());
    }

    /// A fast path that does not build gives way to its portable twin.
    void drop_capabilities(std::string_view complaints) {
        bool changed = false;
        for (shim_slot& slot : shims_.slots()) {
            if (!slot.entry.is_capability || !slot.is_on() || !has_any_of(complaints, slot.entry.log_text))
                continue;
            slot.state = shim_state::barred;
            changed = true;
        }
        if (changed) adopt(shims_), throw outdated_plan();
    }

    [[noreturn]] void give_up(const trial& state) const {
        const attempt& reported = state.reported;
        std::string tried;
        for (const std::string& name : state.tried) tried += concat(tried.empty() ? "" : ", ", name);
        // NVIDIA and Oclgrind ignore #line, and count from the start of the prelude.
        const std::size_t prelude = reported.source.find("#line 1\n");
        std::string lines;
        if (prelude != std::string::npos) {
            const auto first = std::count(reported.source.data(), reported.source.data() + prelude, '\n') + 2;
            lines =
                concat("\nYour line 1 is line ", first, " of source(), and some compilers count that way.");
        }
        throw build_error(
            concat(
                "vexlite: the compiler of ", device_.name(), " refused a kernel (",
                describe_status(reported.status), ")", reported.log.empty() ? " and left no log" : ":",
                summary_of(complaints_in(reported.log)), lines,
                "\nShims tried: ", tried.empty() ? "none" : tried,
                ". See log() and source(); if the code is right, devlist --check finds the driver's fault"),
            reported.log, reported.source, state.tried);
    }

    [[noreturn]] void refuse(std::string_view why) const {
        throw unsupported_error(concat("vexlite: on ", device_.name(), ", ", why));
    }

    void check_refusals(const device_source& source, std::string_view log) const {
        for (std::size_t k = 0; k < source.refusals_if_built.size(); ++k) {
            if (log.empty() || mentions(log, concat(source_editor::refused_name, k, "_")))
                refuse(source.refusals_if_built[k]);
        }
    }

    attempt try_build(const device_source& source, bool is_throwaway, trial& state) {
        if (!source.refusal.empty()) refuse(source.refusal);
        if (shows_kernels_)
            std::fprintf(stderr, "// vexlite: for %s\n%s\n", device_.name().c_str(), source.text.c_str());
        attempt made;
        made.source = source.text;
        if (depends_on_surroundings(source)) {
            // Mesa's own cache also goes by the text alone, and would give the code of an old header.
            made.source += concat("\n\n// Built at ", clock_ticks(), "\n");
        } else if (!is_throwaway) {
            made.key = cache_.key_of(source);
        }
        if (!made.key.empty() && !state.is_afresh && cache_.recall(made.key, source.options, made)) {
            if (made.status == CL_SUCCESS) ++cache_loads_;
            state.has_recalled_refusal |= made.status != CL_SUCCESS;
            return made;
        }
        compile(source.options, made);
        // PoCL fails without a reason when processes, such as MPI's ranks, build one source at once.
        // Believing it would leave this context, and through the disk cache all later ones, with the plainest
        // dialect.
        if (made.status == CL_BUILD_PROGRAM_FAILURE && !has_any_of(made.log, "error|unsupported"))
            compile(source.options, made);
        if (!made.key.empty()) state.unsaved.push_front(made);
        return made;
    }

    void compile(const std::string& options, attempt& made) {
        const char* text = made.source.c_str();
        made.program = compute::program(
            clCreateProgramWithSource(context_.get(), 1, &text, nullptr, &made.status), false);
        cl_device_id id = device_.handle().id();
        if (made.status == CL_SUCCESS) {
            ++source_builds_;
            made.status = clBuildProgram(made.program.get(), 1, &id, options.c_str(), nullptr, nullptr);
        }
        if (made.status == CL_SUCCESS) return;
        made.log = query_text([&](std::size_t size, void* value, std::size_t* needed) {
            return clGetProgramBuildInfo(made.program.get(), id, CL_PROGRAM_BUILD_LOG, size, value, needed);
        });
    }

    compute::context context_;
    vexlite::device device_;
    /// A list, because `shims_` points into it.
    std::forward_list<stored_shim> custom_shims_;
    shim_set shims_;
    device_limits limits_;
    build_cache cache_;
    /// Goes on in the next build, which is of the same kernel planned for narrower packs.
    std::optional<trial> suspended_;
    bool shows_kernels_;
    std::uint64_t source_builds_ = 0;
    std::uint64_t cache_loads_ = 0;
};

}  // namespace vexlite::detail
