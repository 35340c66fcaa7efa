#pragma once

// Work-item functions for a driver whose library lacks them, as when libclc does not match its LLVM.
// Each rung needs less of the library than the one before; with all of them on, nothing.

#include <vexlite/dialect/shim.hpp>

namespace vexlite::detail {

inline constexpr hook work_item_hooks[] = {
    {"get_group_id", untyped, "#define $self(d) get_group_id(d)"},
    {"get_local_id", untyped, "#define $self(d) get_local_id(d)"},
    {"get_local_size", untyped, "#define $self(d) get_local_size(d)"},
    {"axis", untyped, R"(vx_inline size_t $self(uint d, size_t x, size_t y, size_t z, size_t beyond) {
    return d == 0 ? x : d == 1 ? y : d == 2 ? z : beyond;
})"},
    {"target_id", untyped, R"(#if defined(__AMDGCN__)
#define $self(d, builtin, amdgcn, r600) vx_axis(d, amdgcn##x(), amdgcn##y(), amdgcn##z(), 0)
#elif defined(__R600__)
#define $self(d, builtin, amdgcn, r600) vx_axis(d, r600##x(), r600##y(), r600##z(), 0)
#else
#define $self(d, builtin, amdgcn, r600) builtin(d)
#endif)"},
};

inline constexpr hook global_id_hooks[] = {
    {"get_global_id", untyped,
     "vx_inline size_t $self(uint d) { return vx_get_group_id(d) * vx_get_local_size(d) + "
     "vx_get_local_id(d); "
     "}"},
};

inline constexpr hook target_id_hooks[] = {
    {"get_group_id", untyped,
     "#define $self(d) vx_target_id(d, get_group_id, __builtin_amdgcn_workgroup_id_, "
     "__builtin_r600_read_tgid_)"},
    {"get_local_id", untyped,
     "#define $self(d) vx_target_id(d, get_local_id, __builtin_amdgcn_workitem_id_, "
     "__builtin_r600_read_tidig_)"},
};

inline constexpr hook local_size_hooks[] = {
    {"get_local_size", untyped, "#define $self(d) vx_axis(d, VX_LOCAL_0, VX_LOCAL_1, VX_LOCAL_2, 1)"},
};

inline constexpr hook global_size_hooks[] = {
    {"get_global_size", untyped, "#define $self(d) vx_axis(d, VX_GLOBAL_0, VX_GLOBAL_1, VX_GLOBAL_2, 1)"},
    {"get_num_groups", untyped,
     "vx_inline size_t $self(uint d) { return vx_get_global_size(d) / vx_axis(d, VX_LOCAL_0, VX_LOCAL_1, "
     "VX_LOCAL_2, 1); }"},
    {"get_work_dim", untyped, "#define $self() ((uint)VX_GLOBAL_RANK)"},
    {"get_global_offset", untyped, "#define $self(d) ((size_t)0)"},
};

inline constexpr shim work_item_shims[] = {
    {.name = "global-id",
     .reason = "the driver cannot call get_global_id",
     .log_text = "get_global_id",
     .hooks = global_id_hooks},
    {.name = "target-ids",
     .reason = "the driver cannot call get_group_id or get_local_id",
     .log_text = "get_group_id|get_local_id",
     .hooks = target_id_hooks},
    {.name = "host-local-size",
     .reason = "the driver cannot call get_local_size",
     .log_text = "get_local_size",
     .hooks = local_size_hooks},
    {.name = "host-global-size",
     .reason = "the driver cannot call get_global_size, get_num_groups, get_work_dim or get_global_offset",
     .log_text = "get_global_size|get_num_groups|get_work_dim|get_global_offset",
     .hooks = global_size_hooks},
};

}  // namespace vexlite::detail
