#pragma once

// Checking and launching a kernel that the user wrote.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <vexlite/errors.hpp>
#include <vexlite/runtime/built_kernel.hpp>
#include <vexlite/runtime/launch.hpp>
#include <vexlite/runtime/storage.hpp>

namespace vexlite {

/// Work-items in one to three dimensions. Without `local`, vexlite chooses groups that the kernel allows.
struct launch_size {
    std::vector<std::size_t> global = {};
    std::vector<std::size_t> local = {};
};

namespace detail {

struct kernel_argument {
    storage* memory = nullptr;
    const void* value = nullptr;
    std::size_t bytes = 0;
    std::size_t local_count = 0;
    bool is_buffer = false;
    bool is_local = false;
    bool is_written = false;
};

class user_kernel {
public:
    user_kernel(std::shared_ptr<context_state> home, std::string source, const std::string& name)
        : home_(std::move(home)), source_(std::move(source)), built_(build(name)) {}

    std::size_t max_group_size() const { return built_.group_limit(); }

    void launch(const launch_size& size, std::span<const kernel_argument> arguments) {
        const std::lock_guard lock(home_->mutex);
        check_size(size);
        check_arguments(arguments);
        if (std::find(size.global.begin(), size.global.end(), 0) != size.global.end()) return;
        built_.rewind();
        for (const kernel_argument& each : arguments) add(each);
        if (size.local.empty()) {
            launch_in_any_groups(size.global);
        } else if (!home_->commands.try_launch(built_, size.global, size.local)) {
            throw size_error(concat("vexlite: ", home_->device.name(), " refuses groups of ",
                                    items_in(size.local), " for kernel ", built_.name(),
                                    "; use smaller ones, or leave .local out"));
        }
        for (const kernel_argument& each : arguments) {
            if (each.memory != nullptr && each.is_written) each.memory->mark_written();
        }
    }

private:
    built_kernel build(const std::string& name) {
        const std::lock_guard lock(home_->mutex);
        return {home_->compiler.build({source_}), name, home_->device.handle().id()};
    }

    static std::size_t items_in(std::span<const std::size_t> sizes) {
        std::size_t items = 1;
        for (const std::size_t size : sizes) items *= size;
        return items;
    }

    void check_size(const launch_size& size) const {
        const std::size_t rank = size.global.size();
        if (rank < 1 || rank > 3 || (!size.local.empty() && size.local.size() != rank)) {
            throw size_error(concat("vexlite: a launch has ", rank, " global and ", size.local.size(),
                                    " local sizes; give 1 to 3 global ones, and as many local ones or none"));
        }
        for (std::size_t d = 0; d < size.local.size(); ++d) {
            if (size.local[d] == 0 || size.global[d] % size.local[d] != 0) {
                throw size_error(concat("vexlite: the global size ", size.global[d],
                                        " is no multiple of the local size ", size.local[d]));
            }
        }
        if (items_in(size.local) > home_->device.facts().max_group_size) {
            throw size_error(concat("vexlite: groups of ", items_in(size.local), " exceed the ",
                                    home_->device.facts().max_group_size, " that ", home_->device.name(),
                                    " allows"));
        }
    }

    void check_arguments(std::span<const kernel_argument> arguments) const {
        if (arguments.size() != built_.arity()) {
            throw argument_error(concat("vexlite: kernel ", built_.name(), " takes ", built_.arity(),
                                        " arguments, not ", arguments.size()));
        }
        const std::uint64_t limit = home_->device.facts().local_memory;
        std::uint64_t local_bytes = built_.local_bytes();
        for (const kernel_argument& each : arguments) {
            local_bytes += std::min<std::uint64_t>(each.local_count, max_elements) * each.bytes;
            if (each.memory == nullptr) continue;
            if (each.memory->home != home_) {
                throw argument_error(
                    concat("vexlite: kernel ", built_.name(), " is given a vector of another context"));
            }
            each.is_written ? each.memory->check_unmapped() : each.memory->check_readable();
        }
        // NVIDIA's driver accepts such a launch, then fails it and every command after it.
        if (local_bytes > limit) {
            throw size_error(concat("vexlite: kernel ", built_.name(), " needs ", local_bytes,
                                    " bytes of local memory and ", home_->device.name(), " has ", limit));
        }
    }

    void add(const kernel_argument& each) {
        if (each.is_buffer) {
            const bool is_empty = each.memory == nullptr || each.memory->size == 0;
            built_.add(is_empty ? home_->commands.unused_buffer() : each.memory->buffer);
        } else if (each.is_local) {
            built_.add_local(std::max<std::size_t>(each.local_count, 1) * each.bytes);
        } else {
            built_.add(each.value, each.bytes);
        }
    }

    /// The driver's own choice first, then ever smaller divisors of the first dimension.
    void launch_in_any_groups(std::span<const std::size_t> global) {
        if (home_->commands.try_launch(built_, global, {})) return;
        std::vector<std::size_t> local(global.size(), 1);
        for (std::size_t limit = built_.group_limit(); limit > 0; limit = local[0] / 2) {
            for (local[0] = limit; global[0] % local[0] != 0;) --local[0];
            if (home_->commands.try_launch(built_, global, local)) return;
        }
        throw_unlaunchable(*home_);
    }

    std::shared_ptr<context_state> home_;
    std::string source_;
    built_kernel built_;
};

}  // namespace detail
}  // namespace vexlite
