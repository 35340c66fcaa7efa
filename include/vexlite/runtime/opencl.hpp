#pragma once

// The OpenCL API and Boost.Compute's handles, and the wording of OpenCL's error codes.

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif

// Apple's framework marks all of OpenCL deprecated, which would warn at every call.
#if defined(__APPLE__) && !defined(CL_SILENCE_DEPRECATION)
#define CL_SILENCE_DEPRECATION
#endif

// Without this, Boost 1.74 fails with "no template named 'unary_function'", which libc++ has removed.
#if defined(_LIBCPP_VERSION) && !defined(BOOST_NO_CXX98_FUNCTION_BASE)
#define BOOST_NO_CXX98_FUNCTION_BASE
#endif

#include <boost/compute/buffer.hpp>
#include <boost/compute/command_queue.hpp>
#include <boost/compute/context.hpp>
#include <boost/compute/device.hpp>
#include <boost/compute/event.hpp>
#include <boost/compute/exception/opencl_error.hpp>
#include <boost/compute/kernel.hpp>
#include <boost/compute/program.hpp>

#include <vexlite/codegen/text.hpp>

// Marks a function that <vexlite/src.hpp> compiles for the whole program, if the program asks for that.
#ifdef VEXLITE_SEPARATE_COMPILATION
#define VEXLITE_DECL
#else
#define VEXLITE_DECL inline
#define VEXLITE_DETAIL_IS_HEADER_ONLY
#endif

namespace vexlite::detail {

namespace compute = boost::compute;

/// A buffer with a number that, unlike its handle, no later buffer of the context reuses.
struct numbered_buffer {
    compute::buffer handle;
    std::uint64_t number = 0;
};

/// Negative for a command that failed.
inline cl_int status_of(cl_event event) noexcept {
    cl_int status = CL_COMPLETE;
    const cl_int asked =
        clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr);
    return asked == CL_SUCCESS ? status : asked;
}

VEXLITE_LAZY std::string describe_status(cl_int status) {
    // Boost.Compute has no name for this one.
    const std::string name = status == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST
                                 ? "Execution Failed For An Event"
                                 : compute::opencl_error::to_string(status);
    return concat("OpenCL error ", status, ", ", name);
}

/// Reads a string of any length through `query(size, value, size_needed)`. Empty if the query fails.
template <std::invocable<std::size_t, void*, std::size_t*> Query>
std::string query_text(const Query& query) {
    std::size_t size = 0;
    if (query(0, nullptr, &size) != CL_SUCCESS) return {};
    std::string text(size, '\0');
    if (query(size, text.data(), nullptr) != CL_SUCCESS) return {};
    text.erase(text.find_last_not_of(std::string_view(" \n\0", 3)) + 1);
    return text;
}

}  // namespace vexlite::detail
