#pragma once

// Checking and launching a kernel that the user wrote.

#include <algorithm>
#include <list>
#include <memory>
#include <mutex>
#include <numeric>
#include <utility>
#include <vector>

#include <vexlite/errors.hpp>
#include <vexlite/runtime/built_kernel.hpp>
#include <vexlite/runtime/context_state.hpp>
#include <vexlite/runtime/storage.hpp>
#include <vexlite/runtime/user_launch.hpp>

namespace vexlite::detail {

inline std::size_t items_in(std::span<const std::size_t> sizes) {
    return std::accumulate(sizes.begin(), sizes.end(), std::size_t{1}, std::multiplies<>());
}

/// Why no kernel can be launched so on the device. Empty if one can.
inline std::string objection_to(const launch_size& size, const device_facts& device) {
    const std::size_t rank = size.global.size();
    if (rank < 1 || rank > 3 || (!size.local.empty() && size.local.size() != rank)) {
        return concat("a launch has ", rank, " global and ", size.local.size(),
                      " local sizes; give 1 to 3 global ones, and as many local ones or none");
    }
    for (std::size_t d = 0; d < size.local.size(); ++d) {
        if (size.local[d] == 0 || size.global[d] % size.local[d] != 0)
            return concat("the global size ", size.global[d], " is no multiple of the local size ",
                          size.local[d]);
        if (size.local[d] > device.max_item_sizes[d]) {
            return concat("groups of ", size.local[d], " exceed the ", device.max_item_sizes[d], " that ",
                          device.name, " allows in dimension ", d);
        }
    }
    if (items_in(size.local) <= device.max_group_size) return {};
    return concat("groups of ", items_in(size.local), " exceed the ", device.max_group_size, " that ",
                  device.name, " allows");
}

inline std::uint64_t local_bytes_of(std::span<const kernel_argument> arguments) {
    std::uint64_t bytes = 0;
    for (const kernel_argument& each : arguments)
        bytes += std::min<std::uint64_t>(each.local_count, max_elements) * each.bytes;
    return bytes;
}

class user_kernel : public counted {
public:
    /// A throwaway is kept out of the disk cache.
    user_kernel(handle<context_state> context, std::string source, std::string name,
                bool is_throwaway = false)
        : context_(std::move(context)),
          source_(std::move(source)),
          name_(std::move(name)),
          is_throwaway_(is_throwaway) {
        const context_lock lock(*context_);
        const built_kernel& first = build({}).kernel;
        arity_ = first.arity();
        group_limit_ = first.group_limit();
        clGetKernelWorkGroupInfo(first.handle(), context_->device.handle().id(),
                                 CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof required_group_,
                                 required_group_.data(), nullptr);
    }

    std::size_t max_group_size() const { return group_limit_; }
    std::uint64_t digest() const { return text_hash(name_, text_hash(source_)); }
    /// That of its own variables, without its arguments'.
    std::uint64_t local_bytes() const { return variants_.front().kernel.local_bytes(); }

    void launch(const launch_size& size, std::span<const kernel_argument> arguments) {
        const context_lock lock(*context_);
        const struct lender {
            context_state& context;
            ~lender() { context.end_call(); }
        } until_launched{*context_};
        if (const std::string why = objection_to(size, context_->device.facts()); !why.empty())
            throw size_error(concat("vexlite: ", why));
        const std::uint64_t suspects = check_arguments(arguments);
        if (std::find(size.global.begin(), size.global.end(), 0) != size.global.end()) return;
        if (context_->profiling != nullptr) open_account(items_in(size.global), arguments);
        lend_views(arguments);
        std::span<const std::size_t> local = size.local;
        if (local.empty() && required_group_[0] > 0) local = {required_group_.data(), size.global.size()};
        if (local.empty()) {
            launch_in_any_groups(size.global, arguments);
        } else if (!try_launch(size.global, local, arguments)) {
            throw size_error(concat("vexlite: ", context_->device.name(), " refuses ", items_in(size.global),
                                    " work-items in groups of ", items_in(local), " for kernel ", name_,
                                    "; use smaller groups, or leave .local out"));
        }
        for (const kernel_argument& each : arguments) {
            if (each.memory == nullptr || !each.is_written) continue;
            if (each.first > 0) copy_view(each, *lent_[&each - arguments.data()], false);
            each.memory->mark_written(suspects);
        }
    }

private:
    /// There is one, unless shims write the sizes of a launch into the source.
    struct variant {
        launch_shape shape;
        bool fixes_local_size;
        bool fixes_global_size;
        built_kernel kernel;
    };

    static constexpr std::size_t max_variants = 32;

    void open_account(std::uint64_t items, std::span<const kernel_argument> arguments) const {
        std::uint64_t bytes = 0;
        for (const kernel_argument& each : arguments) {
            if (each.memory != nullptr)
                bytes += (each.count > 0 ? each.count : each.memory->size) * bytes_of(each.memory->element);
        }
        context_->profiling->open(detail::digest() << digest(), items, bytes).statement =
            concat("kernel ", name_);
    }

    void copy_view(const kernel_argument& view, const numbered_buffer& copy, bool is_lent) {
        const std::size_t bytes = bytes_of(view.memory->element);
        is_lent ? context_->commands.copy(view.memory->handle(), view.first * bytes, copy.handle.get(), 0,
                                          view.count * bytes)
                : context_->commands.copy(copy.handle.get(), 0, view.memory->handle(), view.first * bytes,
                                          view.count * bytes);
    }

    /// OpenCL has no pointer into a buffer, so a view that starts within one goes through scratch.
    void lend_views(std::span<const kernel_argument> arguments) {
        lent_.assign(arguments.size(), nullptr);
        for (const kernel_argument& each : arguments) {
            if (each.first == 0) continue;
            for (const kernel_argument& other : arguments) {
                if (&other != &each && other.memory == each.memory && (each.is_written || other.is_written) &&
                    other.first < each.first + each.count &&
                    (other.count == 0 || each.first < other.first + other.count))
                    throw argument_error(concat(
                        "vexlite: kernel ", name_,
                        " is given a view that overlaps another argument, and one of them is not const"));
            }
            copy_view(each,
                      *(lent_[&each - arguments.data()] =
                            &context_->memory.borrow(each.count, bytes_of(each.memory->element))),
                      true);
        }
    }

    variant& build(const launch_shape& shape) {
        for (variant& each : variants_) {
            const bool has_global = each.shape.global == shape.global && each.shape.rank == shape.rank;
            if ((!each.fixes_local_size || each.shape.local == shape.local) &&
                (!each.fixes_global_size || has_global))
                return each;
        }
        const built_program program = context_->compiler.build(
            {.text = source_, .users_launch = &shape, .is_throwaway = is_throwaway_});
        variants_.push_front({shape, program.notes.fixes_local_size, program.notes.fixes_global_size,
                              built_kernel(program, name_, context_->device.handle().id())});
        if (variants_.size() > max_variants) variants_.pop_back();
        return variants_.front();
    }

    bool try_launch(std::span<const std::size_t> global, std::span<const std::size_t> local,
                    std::span<const kernel_argument> arguments) {
        launch_shape shape = {.rank = global.size()};
        std::copy(global.begin(), global.end(), shape.global.begin());
        std::copy(local.begin(), local.end(), shape.local.begin());
        built_kernel& built = build(shape).kernel;
        if (items_in(local) > built.safe_group_size()) return false;
        built.rewind();
        for (const kernel_argument& each : arguments)
            each.first > 0 ? built.add(*lent_[&each - arguments.data()]) : add(built, each);
        return context_->commands.try_launch(built, global, local);
    }

    /// Returns their suspects. Only the kernel's text knows whether it keeps to a buffer's flags.
    std::uint64_t check_arguments(std::span<const kernel_argument> arguments) const {
        std::uint64_t suspects = 0;
        if (arguments.size() != arity_) {
            throw argument_error(
                concat("vexlite: kernel ", name_, " takes ", arity_, " arguments, not ", arguments.size()));
        }
        const std::uint64_t limit = context_->device.facts().local_memory;
        const std::uint64_t needed = local_bytes() + local_bytes_of(arguments);
        for (const kernel_argument& each : arguments) {
            if (each.memory == nullptr) continue;
            if (each.memory->context != context_) {
                throw argument_error(
                    concat("vexlite: kernel ", name_, " is given a vector of another context"));
            }
            each.memory->check_allows(access::copy);
            suspects |= each.is_written ? each.memory->live_suspects() : each.memory->checked_suspects();
        }
        // NVIDIA's driver accepts such a launch, then fails it and every command after it.
        if (needed > limit) {
            throw size_error(concat("vexlite: kernel ", name_, " needs ", needed,
                                    " bytes of local memory and ", context_->device.name(), " has ", limit));
        }
        return suspects;
    }

    void add(built_kernel& built, const kernel_argument& each) {
        if (each.is_buffer) {
            const bool is_empty = each.memory == nullptr || each.memory->size == 0;
            built.add(is_empty ? context_->commands.unused_buffer() : each.memory->buffer);
        } else if (each.is_local) {
            built.add_local(std::max<std::size_t>(each.local_count, 1) * each.bytes);
        } else {
            built.add(each.value, each.bytes);
        }
    }

    /// The driver's own choice first, then ever smaller divisors of the first dimension.
    void launch_in_any_groups(std::span<const std::size_t> global,
                              std::span<const kernel_argument> arguments) {
        const variant& latest = variants_.front();
        const bool driver_may_choose =
            !latest.fixes_local_size &&
            latest.kernel.safe_group_size() >= context_->device.facts().max_group_size;
        if (driver_may_choose && try_launch(global, {}, arguments)) return;
        std::vector<std::size_t> local(global.size(), 1);
        const std::size_t most = std::min(group_limit_, context_->device.facts().max_item_sizes[0]);
        for (std::size_t limit = most; limit > 0; limit = local[0] / 2) {
            for (local[0] = limit; global[0] % local[0] != 0;) --local[0];
            if (try_launch(global, local, arguments)) return;
        }
        context_->commands.throw_unlaunchable();
    }

    handle<context_state> context_;
    std::string source_;
    std::string name_;
    bool is_throwaway_;
    std::list<variant> variants_;
    std::vector<const numbered_buffer*> lent_;
    std::size_t arity_ = 0;
    std::size_t group_limit_ = 1;
    /// From `reqd_work_group_size`, else zeros.
    std::array<std::size_t, 3> required_group_ = {};
};

}  // namespace vexlite::detail
