#pragma once

// What `kernel` needs of the runtime.

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <vexlite/codegen/handle.hpp>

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
    /// For a view: its elements, which follow each other. A count of 0 means all.
    std::uint64_t first = 0, count = 0;
};

class user_kernel;
void intrusive_ptr_add_ref(user_kernel* kernel) noexcept;
void intrusive_ptr_release(user_kernel* kernel) noexcept;

handle<user_kernel> build_user_kernel(context_state& context, std::string_view source, std::string name);
void launch_user_kernel(user_kernel& kernel, const launch_size& size,
                        std::span<const kernel_argument> arguments);
std::size_t max_group_size_of(const user_kernel& kernel);

}  // namespace detail

}  // namespace vexlite
