#pragma once

#include <utility>

#include <vexlite/runtime/user_kernel.hpp>

namespace vexlite::detail {

VEXLITE_DECL void intrusive_ptr_add_ref(user_kernel* kernel) noexcept { kernel->retain(); }
VEXLITE_DECL void intrusive_ptr_release(user_kernel* kernel) noexcept {
    intrusive_ptr_release<user_kernel>(kernel);
}

VEXLITE_DECL handle<user_kernel> build_user_kernel(context_state& context, std::string_view source,
                                                   std::string name) {
    return make_handle<user_kernel>(&context, std::string(without_bom(source)), std::move(name));
}

VEXLITE_DECL void launch_user_kernel(user_kernel& kernel, const launch_size& size,
                                     std::span<const kernel_argument> arguments) {
    kernel.launch(size, arguments);
}

VEXLITE_DECL std::size_t max_group_size_of(const user_kernel& kernel) { return kernel.max_group_size(); }

}  // namespace vexlite::detail
