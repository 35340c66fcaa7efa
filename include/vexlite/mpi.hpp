#pragma once

// The same expressions, reductions and transforms across the ranks of an MPI communicator.

#include <vexlite/push_macros.hpp>

#include <vexlite.hpp>
#include <vexlite/mpi/array.hpp>
#include <vexlite/mpi/context.hpp>
#include <vexlite/mpi/csr_matrix.hpp>
#include <vexlite/mpi/fft.hpp>
#include <vexlite/mpi/histogram.hpp>
#include <vexlite/mpi/looking.hpp>
#include <vexlite/mpi/npy.hpp>
#include <vexlite/mpi/stencil.hpp>
#include <vexlite/mpi/vector.hpp>

#include <vexlite/pop_macros.hpp>
