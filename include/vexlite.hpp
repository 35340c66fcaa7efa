#pragma once

// Vector expressions, reductions and FFTs for OpenCL.

#include <vexlite/push_macros.hpp>

#include <vexlite/array.hpp>
#include <vexlite/axis_reductions.hpp>
#include <vexlite/borders.hpp>
#include <vexlite/convolution.hpp>
#include <vexlite/csr_matrix.hpp>
#include <vexlite/errors.hpp>
#include <vexlite/expr/functions.hpp>
#include <vexlite/expr/let.hpp>
#include <vexlite/expr/random.hpp>
#include <vexlite/expr/user_function.hpp>
#include <vexlite/expr/views.hpp>
#include <vexlite/fft.hpp>
#include <vexlite/fft_helpers.hpp>
#include <vexlite/histogram.hpp>
#include <vexlite/joining.hpp>
#include <vexlite/kernel.hpp>
#include <vexlite/keyed.hpp>
#include <vexlite/matmul.hpp>
#include <vexlite/order.hpp>
#include <vexlite/pinned_vector.hpp>
#include <vexlite/pointer.hpp>
#include <vexlite/printing.hpp>
#include <vexlite/reductions.hpp>
#include <vexlite/runtime/context.hpp>
#include <vexlite/scalar.hpp>
#include <vexlite/scan.hpp>
#include <vexlite/scatter.hpp>
#include <vexlite/selection.hpp>
#include <vexlite/sort.hpp>
#include <vexlite/stencil.hpp>
#include <vexlite/transfer.hpp>
#include <vexlite/vector.hpp>
#include <vexlite/views.hpp>
#include <vexlite/writable.hpp>

#include <vexlite/pop_macros.hpp>
