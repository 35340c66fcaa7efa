#pragma once

// The runtime, for a program that defines VEXLITE_SEPARATE_COMPILATION in all its files. One includes this.

#ifdef VEXLITE_DETAIL_IS_HEADER_ONLY
#error \
    "vexlite: define VEXLITE_SEPARATE_COMPILATION for every file of a program that includes <vexlite/src.hpp>"
#elif !defined(VEXLITE_SEPARATE_COMPILATION)
#define VEXLITE_SEPARATE_COMPILATION
#endif

#include <vexlite/push_macros.hpp>

#include <vexlite/arrays/steps.hpp>
#include <vexlite/axes/stage.hpp>
#include <vexlite/borders/stage.hpp>
#include <vexlite/convolution/stage.hpp>
#include <vexlite/fft/stage.hpp>
#include <vexlite/groups/bin_stage.hpp>
#include <vexlite/groups/edges.hpp>
#include <vexlite/groups/run_stage.hpp>
#include <vexlite/joining/stage.hpp>
#include <vexlite/matmul/stage.hpp>
#include <vexlite/runtime/impl/context.hpp>
#include <vexlite/runtime/impl/discovery.hpp>
#include <vexlite/runtime/impl/execute.hpp>
#include <vexlite/runtime/impl/profile.hpp>
#include <vexlite/runtime/impl/storage.hpp>
#include <vexlite/runtime/impl/user_kernel.hpp>
#include <vexlite/scan/lines.hpp>
#include <vexlite/scan/stage.hpp>
#include <vexlite/sort/stage.hpp>
#include <vexlite/sparse/stage.hpp>
#include <vexlite/stencil/stage.hpp>
#include <vexlite/terms/stage.hpp>
#include <vexlite/views/stage.hpp>

#include <vexlite/pop_macros.hpp>

namespace vexlite::detail {

template const array_steps& steps_for_arrays<void>();
template stage_setting joining_stage<void>(std::uint64_t, const extents&);
template stage_setting make_stage<void>(std::vector<moved_axis>);
template stage_setting line_scan_stage<void>(const chosen_axes&);
template fft_geometry make_geometry<void>(transform_kind, const fft_options&, std::uint64_t);
template stage_setting fold_stage<void>(const chosen_axes&);
template stage_setting make_stage<void>(const convolution_sizes&);
template stage_setting make_stage<void>(const fft_call&);
template stage_setting make_stage<void>(const handle<const device_matrix>&);
template stage_setting make_stage<void>(const product_geometry&);
template stage_setting make_stage<void>(const scan_options&);
template stage_setting make_stage<void>(stencil_taps);
template stage_setting make_stage<void>(view_options);
template stage_setting make_stage<void>(const run_options&);
template stage_setting make_stage<void>(context_state&, const bin_job&);
template handle<storage> edges_on_device<void>(context_state&, const equal_bins&);
template std::vector<double> edges_of<void>(const equal_bins&);
template stage_setting sort_stage<void>(bool, std::uint64_t);
template bool sorts_rows<void>(context_state&, std::uint64_t, std::uint64_t, std::size_t, std::size_t);
template stage_setting storing_stage<void>(std::uint64_t);

}  // namespace vexlite::detail
